"""Python's side of the kernel's mode table: numbers the modes, and fills entries on demand."""

from __future__ import annotations

from _thread import allocate_lock  # threading.Lock, without that slow import
from collections.abc import Hashable

from rulepath._kernel import World
from rulepath.disposal import discard
from rulepath.model.modes import Mode
from rulepath.model.rule import Rule
from rulepath.model.transition import Model
from rulepath.moves import WAIT
from rulepath.search.numbering import Numbering
from rulepath.search.query import FIRST_MODE

_BLOCKED = 1  # as in modes.hpp
_BYTES_PER_MODE = 400  # besides its entries


class ModeTable:
    def __init__(self, model: Model, world: World) -> None:
        self._numbers: dict[Mode, int] = {}
        self.by_number: dict[int, Mode] = {}
        self._groups = Numbering[Mode]()  # where modes have ranks
        self._modes, self._world = model.modes, world
        self._numbering = allocate_lock()
        self.bytes_taken = 0  # roughly, in Python and the kernel together

        # Board rules may read an automaton's state, which the kernel then knows by a number.
        self.states = [Numbering[Hashable]() for _ in model.modes.automata if model.actors]

        self._board = board = model.board
        seen = {code: board.as_seen(tile) for tile, code in board.tilemap.alphabet.items()}
        tiles = list(dict.fromkeys(seen.values()))
        self._symbols = [board.floor, *tiles]  # the first is for a move that enters no cell
        self._bytes_per_mode = _BYTES_PER_MODE + world.use_modes(
            [(code, 1 + tiles.index(tile)) for code, tile in seen.items()],
            list(map(board.tilemap.index, model.modes.landmarks)),
            len(self._symbols),
            model.modes.has_costs,
            model.modes.has_forced_moves,
            model.modes.has_ranks,
        )

    def __del__(self) -> None:
        discard(self._numbers, self.by_number)

    def number(self, mode: Mode) -> int:
        if (number := self._numbers.get(mode)) is not None:
            return number
        # Users' code runs before the lock is taken, so it may itself search.
        accepts, forced = self._modes.objector(mode) is None, self._modes.forced(mode)
        states = [known.number(own) for known, own in zip(self.states, mode, strict=False)]
        with self._numbering:
            if (number := self._numbers.get(mode)) is None:
                moves = [move for _, move in forced]
                number = self._world.add_mode(accepts, moves, states, *self._standing(mode))
                self.by_number[number] = mode
                self._numbers[mode] = number
        return number

    def _standing(self, mode: Mode) -> tuple[int, int]:
        if (standing := self._modes.standing(mode)) is None:
            return 0, 0
        group, rank = standing
        return FIRST_MODE + self._groups.number(group), rank

    def tabulate(
        self, number: int, move: int, symbol: int, landmark: int
    ) -> tuple[int, float, int]:
        """Answer the kernel's question about one entry; see `World.search`."""
        modes = self._modes
        bytes_before = modes.bytes_used
        cell = None if landmark < 0 else self._board.tilemap.cell(landmark)
        carried = symbol > 0 and self._board.moves[move] is WAIT
        moved = modes.advance(
            self.by_number[number], move, self._symbols[symbol], cell, carried=carried
        )
        grown = max(0, modes.bytes_used - bytes_before)
        if isinstance(moved, Rule):
            after, extra_cost = _BLOCKED, 0.0
        elif (known := self._numbers.get(moved[0])) is not None:
            after, extra_cost = known, moved[1]
        else:
            after, extra_cost = self.number(moved[0]), moved[1]
            grown += self._bytes_per_mode
        self.bytes_taken += grown
        return after, extra_cost, grown
