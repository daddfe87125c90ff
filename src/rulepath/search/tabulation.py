"""Writes out the rules' automata as tables, so that a plan can see what each of them does."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from itertools import filterfalse
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulepath.arguments import Cell
from rulepath.array_types import Array, Floats, Mask
from rulepath.errors import LimitError
from rulepath.model.answers import Answers, Input
from rulepath.model.board import Board
from rulepath.model.modes import Mode
from rulepath.model.primitives import Automaton
from rulepath.model.rule import BLOCKED, Rule
from rulepath.model.transition import Model
from rulepath.moves import WAIT, Move
from rulepath.search.limits import Limits

NO_STATE = -1
_SHARE_OF_MEMORY = 1 / 8  # for the rules' answers, and again for the tables
_BYTES_PER_ENTRY = 32  # of a table, with the arrays that are worked out from it
_ENTRIES_PER_STATE = 32  # a row's own overhead takes as long as this many entries
_FEWEST_ROWS = 8  # a table is not begun unless the entries are enough for so many
_STATES_PER_MOVE = 64  # a beginning that widens faster holds no counter
_BYTES_KEPT = 2**24  # of the answers of an automaton that got no table


class Symbols:
    """What the automata can tell apart on a board: the tiles that can be entered, as rules see
    them. The first is floor, which also stands for entering nothing."""

    def __init__(self, model: Model) -> None:
        board = model.board
        met = board.footing.tilemap  # a wide walker meets a wall wherever it would touch one
        seen = {code: board.as_seen(t) for t, code in met.alphabet.items() if t in board.enterable}
        self.tiles = list(dict.fromkeys([board.floor, *seen.values()]))
        by_code = np.zeros(256, np.uint16)
        by_code[list(seen)] = [self.tiles.index(tile) for tile in seen.values()]
        self.of_cell = by_code.take(np.frombuffer(met.codes, np.uint8))
        self.moves_enter = np.array([move.enters for move in board.moves], bool)
        self._cells: dict[int, NDArray[np.intp]] = {}

    def cells_of(self, symbol: int) -> NDArray[np.intp]:
        if symbol not in self._cells:
            self._cells[symbol] = np.flatnonzero(self.of_cell == symbol)
        return self._cells[symbol]


class TransitionTable:
    """One automaton, from state 0. Its columns are the symbols and then its own landmarks."""

    def __init__(
        self,
        symbols: Symbols,
        landmarks: list[int],
        states: list[Hashable],
        after: NDArray[np.int32],
        cost: Floats,
        accepts: Mask,
    ) -> None:
        self.symbols, self.landmarks, self.states = symbols, landmarks, states
        self.after, self.cost = after, cost  # by state, move and column
        self.accepts = accepts
        self.standings: list[tuple[int, int]] = []  # by state, if known; see `Automaton`
        stays = np.arange(len(after))[:, None, None]
        self._matters = ((after != stays) | (cost > 0)).any(axis=0)  # by move and column
        self.has_costs, self.can_block = bool(cost.any()), bool(after.min(initial=0) == NO_STATE)

    def __len__(self) -> int:
        return len(self.after)

    @property
    def is_harmless(self) -> bool:
        """Whether it allows every route at no cost."""
        return bool(self.accepts.all()) and not (self.can_block or self.has_costs)

    def columns(self, cells: Array) -> NDArray[np.intp]:
        columns: NDArray[np.intp] = self.symbols.of_cell[cells].astype(np.intp)
        if self.landmarks:
            at = np.searchsorted(self.landmarks, cells).clip(max=len(self.landmarks) - 1)
            named = np.take(self.landmarks, at) == cells
            columns[named] = len(self.symbols.tiles) + at[named]
        return columns

    @cached_property
    def events(self) -> NDArray[np.intp] | None:
        """The cells on entering which it acts. None if it looks at the move, or has costs."""
        enters, tiles = self.symbols.moves_enter, len(self.symbols.tiles)
        entering = self.after[:, enters]
        if self.has_costs or self._matters[:, 0].any() or (entering != entering[:, :1]).any():
            return None
        matters = self._matters.any(axis=0)
        by_tile = map(self.symbols.cells_of, np.flatnonzero(matters[:tiles]).tolist())
        return np.concatenate([np.array(self.landmarks, np.intp)[matters[tiles:]], *by_tile])

    def objects_to(self, moves: NDArray[np.uint8], entered: NDArray[np.uint32]) -> bool:
        """Whether it blocks a route, charges for it, or does not let it end."""
        on_map = entered < len(self.symbols.of_cell)
        columns = np.zeros(len(moves), np.intp)
        columns[on_map] = self.columns(entered[on_map])
        state, acts = 0, self._matters[moves, columns]
        for move, column in zip(moves[acts].tolist(), columns[acts].tolist(), strict=True):
            if self.cost[state, move, column] or self.after[state, move, column] == NO_STATE:
                return True
            state = self.after[state, move, column]
        return not self.accepts[state]


def as_automaton(table: TransitionTable, board: Board) -> Automaton:
    """An automaton that reads its answers from the table."""
    states = table.states
    numbers, moves = ({key: n for n, key in enumerate(keys)} for keys in (states, board.moves))
    landmarks = list(map(board.tilemap.cell, table.landmarks))
    columns = {key: n for n, key in enumerate([*table.symbols.tiles, *landmarks])}

    def entry(state: Hashable, move: Move, tile: str) -> tuple[int, int, int]:
        return numbers[state], moves[move], columns[move.target or tile]

    def step(state: Hashable, move: Move, tile: str) -> Hashable:
        after = table.after.item(entry(state, move, tile))
        return BLOCKED if after == NO_STATE else states[after]

    sees_waits = WAIT in moves and (table.after[:, moves[WAIT], 0] != range(len(table))).any()
    return Automaton(
        states[0],
        step,
        cost=(lambda *case: table.cost.item(entry(*case))) if table.has_costs else None,
        accepts=lambda state: table.accepts.item(numbers[state]),
        wait=(lambda state: step(state, WAIT, board.floor)) if sees_waits else None,
        landmarks=frozenset(landmarks),
        standing=(lambda state: table.standings[numbers[state]]) if table.standings else None,
    )


def _make_sure_of_memory(size: int) -> None:
    """NumPy crashes if a small buffer is refused in the midst of a sum. This raises instead."""
    np.empty(size + 2**20, np.uint8)


class Part(NamedTuple):
    """An automaton of a rule, or one of the independent parts that it splits into."""

    rule: Rule
    whole: int  # the index of the rule's automaton
    automaton: Automaton
    answers: Answers


class Beginning(NamedTuple):
    """The table of an automaton's first states. It blocks every step to a later one."""

    table: TransitionTable
    moves: int  # a route with at most so many moves takes no such step


class Tabulation:
    """The parts of a model's automata from one mode on, and the tables of those that are small."""

    def __init__(self, model: Model, mode: Mode, *, any_mode: bool) -> None:
        self.model, self.any_mode, modes = model, any_mode, model.modes
        self.parts: list[Part] = []
        for whole, (rule, automaton) in enumerate(zip(modes.rules, modes.automata, strict=True)):
            if automaton.split is None:
                resumed = automaton._replace(initial=mode[whole])
                self.parts.append(Part(rule, whole, resumed, modes.answers[whole]))
            else:
                for part in automaton.split(mode[whole]):
                    answers = Answers(rule, part, model.board.moves)
                    self.parts.append(Part(rule, whole, part, answers))
        self.tables: dict[int, TransitionTable] = {}  # by index in `parts`
        self.beginnings: dict[int, Beginning] = {}  # likewise, of some that have no table
        self._failed: set[int] = set()

    @cached_property
    def symbols(self) -> Symbols:
        return Symbols(self.model)

    @property
    def is_complete(self) -> bool:
        return len(self.tables) == len(self.parts)

    @property
    def could_grow(self) -> bool:
        return len(self.tables) + len(self._failed) < len(self.parts)

    def extend(self, entries: int, limits: Limits, most_states: float = np.inf) -> bool:
        """Spends that many entries on the parts that have no table. True if some now have."""
        waiting = [n for n in range(len(self.parts)) if not (n in self.tables or n in self._failed)]
        before = len(self.tables)
        # The first tries are short, so that one endless part cannot starve the others.
        for share in (entries // max(len(waiting), 1), entries):
            for n in waiting:
                if n in self.tables or n in self._failed or entries <= 0:
                    continue
                try:
                    table, spent = self._write(
                        self.parts[n], min(share, entries), most_states, limits
                    )
                except LimitError:
                    raise
                except MemoryError:
                    # Small objects have filled it, so there is no room even to report that.
                    self.parts[n].answers.forget_at_once()
                    raise
                except Exception:  # a case that no route may meet; if one does, the search raises
                    self._failed.add(n)
                    continue
                entries -= spent
                if isinstance(table, TransitionTable):
                    self.tables[n] = table
                    self.beginnings.pop(n, None)
                elif table and table.moves >= self.beginnings.get(n, table).moves:
                    self.beginnings[n] = table
        return len(self.tables) > before

    def give_up(self, number: int) -> None:
        """Drops that part's table for good."""
        del self.tables[number]
        self._failed.add(number)

    def forget_unfinished(self) -> None:
        """Frees what was spent on automata that may be endless."""
        for number, part in enumerate(self.parts):
            if number not in self.tables and part.answers.row_bytes > _BYTES_KEPT:
                part.answers.forget()

    def _write(
        self, part: Part, most_entries: int, most_states: float, limits: Limits
    ) -> tuple[TransitionTable | Beginning | None, int]:
        """The table if it is small enough, or else a long beginning; and the entries spent."""
        board, symbols = self.model.board, self.symbols
        landmarks, most_bytes = sorted(part.automaton.landmarks), limits.bytes * _SHARE_OF_MEMORY
        width = len(board.moves) * (len(symbols.tiles) + len(landmarks))
        per_state = width + _ENTRIES_PER_STATE
        if _FEWEST_ROWS * width > most_entries:
            return None, 0
        most_states = min(
            most_states, most_entries / per_state, most_bytes / (_BYTES_PER_ENTRY * width)
        )
        inputs, places = self._inputs(landmarks)

        def is_within_limits() -> bool:
            limits.check_time()
            return part.answers.bytes_used <= most_bytes

        row_of = part.answers.rows_for(inputs, is_within_limits)
        states: list[Hashable] = [part.automaton.initial]
        numbers: dict[Hashable, int] = {BLOCKED: NO_STATE, states[0]: 0}
        after, costs = array("i"), array("d")
        within = [0]  # by a number of moves: how many states are reached by fewer

        def table_of(count: int) -> TransitionTable:
            def shaped(entries: array[Any]) -> Array:
                return np.asarray(entries).reshape(-1, len(inputs))[:count].take(places, axis=1)

            _make_sure_of_memory(2 * _BYTES_PER_ENTRY * count * width)
            later, accepts = shaped(after), None if self.any_mode else part.automaton.accepts
            later[later >= count] = NO_STATE
            return TransitionTable(
                symbols,
                list(map(self.model.tilemap.index, landmarks)),
                states[:count],
                later,
                shaped(costs) if costs else np.broadcast_to(0.0, later.shape),
                np.array([not accepts or bool(accepts(state)) for state in states[:count]]),
            )

        for done, state in enumerate(states):
            limits.check_time()
            if done == within[-1]:
                within.append(len(states))
            row = row_of(state) if len(states) <= most_states else None
            if row is None:
                spent = done * per_state if len(states) > most_states else most_entries
                # The last level is unfinished. Only a step from the one before it can be cut.
                moves = len(within) - 3
                is_long = 0 < within[-2] <= _STATES_PER_MOVE * moves
                return Beginning(table_of(within[-2]), moves) if is_long else None, spent
            reached, extra_costs = row
            for new in filterfalse(numbers.__contains__, reached):
                numbers[new] = len(states)
                states.append(new)
            after.fromlist(list(map(numbers.__getitem__, reached)))
            costs.fromlist(extra_costs or [])
        return table_of(len(states)), len(states) * per_state

    def _inputs(self, landmarks: list[Cell]) -> tuple[list[Input], Array]:
        """What a row asks, and the place in that of each move and column."""
        board = self.model.board
        columns: list[tuple[str, Cell | None]] = [(tile, None) for tile in self.symbols.tiles]
        columns += [(board.as_seen(board.tile(cell)), cell) for cell in landmarks]
        # Asking about a tile that only landmarks have would add states that no route reaches.
        if landmarks and not (board.can_change or board.footing.grown):
            symbols = self.symbols.of_cell[list(map(board.tilemap.index, landmarks))].tolist()
            for symbol, count in Counter(symbols).items():
                if symbol and count == len(self.symbols.cells_of(symbol)):
                    columns[symbol] = columns[len(self.symbols.tiles) + symbols.index(symbol)]
        inputs: dict[Input, int] = {}
        places = [
            inputs.setdefault((index, *(column if move.enters else columns[0]), False), len(inputs))
            for index, move in enumerate(board.moves)
            for column in columns
        ]
        return list(inputs), np.reshape(places, (len(board.moves), len(columns)))
