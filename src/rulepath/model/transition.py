"""A problem's meaning in plain Python: its states, and what each move does to one."""

from __future__ import annotations

import math
import operator
from collections.abc import Collection, Container, Hashable, Mapping
from functools import cached_property

from rulepath.arguments import Cell
from rulepath.array_types import Mask
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.layout import AS_DRAWN, NO_LAYOUT, CellMap, Layout
from rulepath.model.board import Board
from rulepath.model.modes import Mode, Modes
from rulepath.model.primitives import ModeAndAmount
from rulepath.model.rule import BLOCKED, FATAL, Rule, declaration_of
from rulepath.moves import WAIT, Move, Moves
from rulepath.quick_typing import TYPE_CHECKING, NamedTuple
from rulepath.route import ANYWHERE, OUTSIDE, Goal, RuleStates, Step
from rulepath.snapshot import BoardStates

if TYPE_CHECKING:  # most problems have no board rule, and a judge must start quickly
    from rulepath.model.actors import Actors
    from rulepath.model.live_board import LiveBoard

# Past this period a state's phase is simply its tick.
MAX_PERIOD = 2**31
# Every step tests each cell of the walker against the clocks.
MAX_BODY = 1024


class State(NamedTuple):
    cell: Cell | None  # None is off the map
    tick: int
    mode: Mode
    amounts: tuple[int, ...]  # one per budget
    layout: Layout = NO_LAYOUT


class Refusal(NamedTuple):
    """Why a move is illegal."""

    rule: object  # None when the map itself forbids it
    reason: str  # empty for an automaton, which gives none


class Arrival(NamedTuple):
    """Where a move ends, once board rules and the map have had their say."""

    target: Cell | None
    enters: bool  # false for a move on the spot, a bump, and a step off the map
    layout: Layout
    paid: float = 0
    spent: Mapping[int, int] = {}  # by budget, beyond what the move and the tile spend
    killer: Rule | None = None


class Model:
    """Moves are named by their index in `board.moves`."""

    def __init__(self, grid: Grid, moves: Moves, rules: tuple[Rule, ...]) -> None:
        self.rules = rules
        self.declarations = declarations = list(map(declaration_of, rules))
        self.board = board = Board(grid, moves, rules, [each.claims(grid) for each in declarations])
        self.grid, self.tilemap = board.grid, board.tilemap  # without the pieces
        self.descriptions = [each.describe(board) for each in declarations]
        described = list(zip(rules, self.descriptions, strict=True))
        self.modes = Modes([(r, d.automaton) for r, d in described if d.automaton], board.moves)
        self.actors: Actors | None = None
        if any(d.actor for _, d in described):
            from rulepath.model import actors

            self.actors = actors.Actors(board, described)
        self.budgets = [(rule, d.budget) for rule, d in described if d.budget]
        self.clocks = [(rule, clock) for rule, d in described for clock in d.clocks]
        if self.clocks and len(board.body) > MAX_BODY:
            raise InputError(
                f"the walker covers {len(board.body):,} cells, but with {self.clocks[0][0]!r} "
                f"the limit is {MAX_BODY:,}; use a map of larger cells"
            )
        self.horizon = max([clock.horizon for _, clock in self.clocks], default=0)
        self.period = math.lcm(*[clock.period for _, clock in self.clocks])
        self.whole = all(board.own_cost(move) % 1 == 0 for move in board.moves) and (
            self.tilemap.costs is None or (self.tilemap.costs.whole and not board.average_costs)
        )
        self.links = [None if move.links is None else dict(move.links) for move in board.moves]
        amounts = tuple(budget.amount for _, budget in self.budgets)
        layout = self.actors.initial if self.actors else NO_LAYOUT
        self.origin = State(None, 0, self.modes.initial, amounts, layout)
        # Otherwise a move's outcome depends only on the mode, the amounts and the tile entered.
        self.reads_cells = bool(self.modes.landmarks or self.tilemap.costs or self.tilemap.heights)
        # Whether a state is no more than a cell.
        self.stateless = not (self.modes.automata or self.budgets or self.clocks or self.actors)
        # Tiles on which any cell is a legal start.
        differs_by_cell = self.clocks or board.footing.grown or board.pieces
        safe = () if differs_by_cell else board.enterable - board.solid
        self.safe_codes = set(grid.tilemap.codes_of(safe))

    @property
    def has_tiebreak(self) -> bool:
        """Whether some rule has a say in which of two equally cheap routes is better."""
        return any(described.tiebreak for described in self.descriptions)

    def start_at(self, cell: Cell | None) -> State:
        return self.origin._replace(cell=cell)

    def rule_states(self, state: State) -> tuple[Hashable, ...]:
        """A state as a `Step` shows it."""
        modes, amounts, layout = iter(state.mode), iter(state.amounts), state.layout
        shown, acting = [], iter(layout.states)
        for described in self.descriptions:
            own = next(acting) if described.actor else None
            own = next(modes) if described.automaton else own
            if described.budget:
                own = ModeAndAmount(own, next(amounts)) if described.has_mode else next(amounts)
            shown.append(own)
        if self.actors:
            return BoardStates(tuple(shown), self._states_type.kinds, layout.tiles, layout.pieces)
        return self._states_type(shown)

    @cached_property
    def _states_type(self) -> type[RuleStates]:
        return RuleStates.of_kinds(tuple(kinds_of(rule)[-1] for rule in self.rules))

    @cached_property
    def located_tiles(self) -> set[str]:
        """See `Declaration.located_tiles`."""
        pairs = zip(self.declarations, self.board.claims, strict=True)
        return {t for rule, claims in pairs for t in (*rule.located_tiles(claims), *claims.lifts)}

    def as_step(self, move: Move, state: State, cost: float) -> Step:
        return Step(move, state.cell, state.tick, self.reported(cost), self.rule_states(state))

    def blocked_at(self, tick: int | None) -> Mask:
        """The standing walls, and with a tick also the cells that clocks then occupy."""
        blocked = self.tilemap.mask(self.board.solid)
        if tick is not None:
            for _, clock in self.clocks:
                clock.mark(blocked, tick)
        return blocked

    def phase(self, tick: int) -> int:
        """The first tick from which the clocks go on as they do from this one."""
        if tick <= self.horizon or self.period >= MAX_PERIOD:
            return tick
        return self.horizon + (tick - self.horizon) % self.period

    def reported(self, cost: float) -> float:
        return int(cost) if self.whole and cost % 1 == 0 else float(cost)

    def is_goal(self, state: State, goal: Goal | Collection[Cell]) -> bool:
        if isinstance(goal, Goal):
            arrived = goal is ANYWHERE or state.cell is None
        else:
            arrived = state.cell in goal
        return arrived and not self.objector(state) and not self.forced(state, goal is OUTSIDE)

    def objector(self, state: State) -> Rule | None:
        """The first rule that does not let a route end in this state."""
        if (rule := self.modes.objector(state.mode)) is not None or not self.actors:
            return rule
        here = state.cell or self.board.wrapped((-1,) * len(self.grid.shape))
        live = self._live_board(state, here, here, enters=False)
        for number, own in enumerate(state.layout.states):
            if not self.actors.finished(number, own, live.begin_call()):
                return self.actors.rules[number]
        return None

    def attempt(
        self, state: State, move: int, may_leave: bool = False
    ) -> tuple[State, float] | Refusal:
        """The state after a move and its cost, or why it is illegal."""
        assert state.cell is not None
        forced = self.forced(state, may_leave)
        if forced and forced[1] != move:
            due = self.board.moves[forced[1]]
            return Refusal(forced[0], f"the next move must be {due.name or due.offset}")
        arrival = self._arrival(state, move, may_leave)
        if isinstance(arrival, Refusal):
            return arrival
        if arrival.killer:
            return Refusal(arrival.killer, "the walker is caught")
        if (target := arrival.target) is not None:
            tile = self.tile_entered(state, arrival)
            if self.clocks and (refusal := self._clash(state.cell, target, tile, state.tick)):
                return refusal
        return self._advance(state, move, arrival)

    def _clash(self, origin: Cell, target: Cell, tile: str | None, tick: int) -> Refusal | None:
        """The first clock that stops any cell of the walker."""
        for left, reached in zip(*map(self.board.covered, (origin, target)), strict=True):
            for rule, clock in self.clocks:
                if reached and clock.forbids(left or (), reached, tile, tick):
                    return Refusal(rule, f"{reached} is blocked on the way to tick {tick + 1}")
        return None

    def repeat(self, state: State, index: int, target: Cell | None) -> tuple[State, float]:
        """As `attempt`, for a move that a search has found legal and that aims at `target`."""
        return self.repeat_in_full(state, index, target)[:2]

    def repeat_in_full(
        self, state: State, index: int, target: Cell | None
    ) -> tuple[State, float, Arrival]:
        enters = target is not None and self.board.moves[index].enters
        arrival = (
            self._arrival(state, index, True) if self.actors else Arrival(target, enters, NO_LAYOUT)
        )
        result = arrival if isinstance(arrival, Refusal) else self._advance(state, index, arrival)
        if isinstance(result, Refusal):
            name = type(result.rule).__name__ if result.rule else "a rule"
            raise InputError(f"{name} changed its mind about a move; rules must be pure")
        assert isinstance(arrival, Arrival)
        return *result, arrival

    def tile_entered(self, state: State, arrival: Arrival) -> str | None:
        """As it was when the action began."""
        target = arrival.target
        return self.board.tile(target, state.layout.tiles) if arrival.enters and target else None

    def _advance(self, state: State, index: int, arrival: Arrival) -> tuple[State, float] | Refusal:
        """Lets the automata and the budgets judge an arrival."""
        move, changed = self.board.moves[index], state.layout.tiles
        entered = arrival.target if arrival.enters else None
        tile = self.tile_entered(state, arrival)
        moved = self._next_mode(state, index, arrival)
        if isinstance(moved, Rule):
            return Refusal(moved, "")
        rise = self.rise(state.cell, entered, changed)
        amounts = []
        for number, (rule, budget) in enumerate(self.budgets):
            left = state.amounts[number]
            after = budget.after(left, move, tile, rise, arrival.spent.get(number, 0))
            if after is None:
                climb = f" for a rise of {rise:g}" if budget.climbs and rise > left else ""
                return Refusal(rule, f"not enough {budget.name}{climb}: {left} left")
            amounts.append(after)
        cost = self.board.own_cost(move)
        if entered is not None:
            cost *= self.entry_cost(state.cell or (), entered, changed)
        after_it = State(arrival.target, state.tick + 1, moved[0], tuple(amounts), arrival.layout)
        return after_it, cost + (moved[1] + arrival.paid)

    def _next_mode(self, state: State, index: int, arrival: Arrival) -> tuple[Mode, float] | Rule:
        tile = self.board.as_seen(self.tile_entered(state, arrival))
        entered = arrival.target if arrival.enters else None
        carried = arrival.enters and self.board.moves[index] is WAIT
        return self.modes.advance(state.mode, index, tile, entered, carried=carried)

    def forced(self, state: State, may_leave: bool) -> tuple[Rule, int] | None:
        """The move that must come next and the rule that forces it, unless something stops it."""
        for rule, move in self.modes.forced(state.mode) if state.cell is not None else ():
            arrival = self._arrival(state, move, may_leave)
            if isinstance(arrival, Refusal) or (
                arrival.target == state.cell and not arrival.enters
            ):
                continue
            is_wall = self.tile_entered(state, arrival) in self.board.solid
            if not is_wall and not isinstance(self._next_mode(state, move, arrival), Rule):
                return rule, move
        return None

    def destination(self, cell: Cell, index: int) -> Cell | None:
        """Where a move aims, legal or not: None is off the map, and () a link that is not there."""
        move, links = self.board.moves[index], self.links[index]
        if links is not None:
            return links.get(cell, ())
        return self.board.displaced(cell, move.offset) if move.enters else cell

    def _arrival(self, state: State, index: int, may_leave: bool) -> Arrival | Refusal:
        board, move, cell = self.board, self.board.moves[index], state.cell or ()
        target, changed = self.destination(cell, index), state.layout.tiles
        if target == ():
            return Refusal(None, f"no portal leads from {cell}")
        arrival, is_redirected = Arrival(target, move.enters and bool(target), NO_LAYOUT), False
        if self.actors:
            if move.parity and cell[move.parity[0]] % 2 != move.parity[1]:
                return Refusal(None, f"this move cannot be made from {cell}")
            aim = target or board.wrapped(tuple(map(operator.add, cell, move.offset)))
            live = self._live_board(state, cell, aim, enters=move.enters)
            acted = self._let_rules_act(self.actors, state, move, live)
            if isinstance(acted, Refusal):
                return acted
            arrival, is_redirected, target = acted, live.is_redirected, acted.target
        if target is None and not may_leave:
            return Refusal(None, "the move leaves the map")
        if target and target in arrival.layout.pieces and not arrival.killer:
            return Refusal(None, f"the piece {arrival.layout.pieces[target]!r} is at {target}")
        if arrival.enters and target and board.tile(target, changed) not in board.enterable:
            if rule := board.too_large(target):
                return Refusal(rule, f"the walker does not fit at {target}")
            return Refusal(None, f"{target} is a wall")
        return (
            arrival if is_redirected else self.obstacle(cell, move, target, (), changed) or arrival
        )

    def _live_board(self, state: State, here: Cell, there: Cell, *, enters: bool) -> LiveBoard:
        from rulepath.model.live_board import LiveBoard

        return LiveBoard(self.board, state.mode, state.layout, here, there, enters=enters)

    def _let_rules_act(
        self, actors: Actors, state: State, move: Move, live: LiveBoard
    ) -> Arrival | Refusal:
        states, killer = list(state.layout.states), None
        for number, own in enumerate(states):
            after = actors.act(number, own, move, live.begin_call())
            if after is BLOCKED:
                return Refusal(actors.rules[number], "")
            if after is FATAL:
                killer = actors.rules[number]
                break
            states[number] = after
        # A budget that walking spends follows the walker: a bump is free, and being carried is not.
        for number, (_, budget) in enumerate(self.budgets):
            if budget.climbs:
                live.spend(number, live.enters() - move.enters)
        target = live.there if self.tilemap.contains(live.there) else None
        enters = target is not None and live.enters()
        return Arrival(target, enters, live.layout(tuple(states)), live.paid, live.spent, killer)

    def obstacle(
        self,
        cell: Cell,
        move: Move,
        target: Cell | None,
        opened: Container[Cell] = (),
        changed: CellMap = AS_DRAWN,
    ) -> Refusal | None:
        """What stops a move on its way to `target`, be that open or not, if `opened` are floor."""
        board = self.board
        if move.through and (wall := board.wall_in_the_way(cell, move, changed, opened)):
            if rule := board.too_large(wall):
                return Refusal(rule, f"the walker does not fit at {wall}, on the way")
            return Refusal(None, f"the wall at {wall} is in the way")
        if (cut := board.cut(move)) and cut[self.tilemap.index(cell)]:
            rule = next(rule for rule, mask in board.cuts(move) if mask[cell])
            return Refusal(rule, f"this move cannot be made from {cell}")
        if (rise := self.rise(cell, target, changed)) > board.max_rise:
            claimed = zip(self.rules, board.claims, strict=True)
            rule = next(rule for rule, claims in claimed if rise > claims.max_rise)
            return Refusal(rule, f"the move rises by {rise:g}")
        return None

    def entry_cost(self, origin: Cell, target: Cell, changed: CellMap = AS_DRAWN) -> float:
        """What a move between these cells multiplies its own cost by."""
        entered = self.board.entry_cost(target, changed)
        if not self.board.average_costs:
            return entered
        return 0.5 * (self.board.entry_cost(origin, changed) + entered)

    def rise(self, origin: Cell | None, target: Cell | None, changed: CellMap = AS_DRAWN) -> float:
        if self.tilemap.heights is None or origin is None or target is None:
            return 0
        return float(self.board.height(target, changed) - self.board.height(origin, changed))


def kinds_of(rule: Rule) -> list[str]:
    """The names of a rule's class and of its bases, down to the first that is a rule of its own."""
    ours = f"{__package__}."
    kinds = [
        k.__name__
        for k in type(rule).__mro__
        if issubclass(k, Rule) and not k.__module__.startswith(ours)
    ]
    return kinds or [type(rule).__name__]
