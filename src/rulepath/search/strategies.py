"""The kernel's strategies, and when each applies."""

from __future__ import annotations

import math
from collections.abc import Sequence

from rulepath._kernel import Strategy as Strategy
from rulepath.model.clocks import Frames, Gate, Loop, Opening, Shifted, Spread
from rulepath.model.primitives import Resource
from rulepath.model.transition import Model
from rulepath.moves import WAIT, Move
from rulepath.search.lowering import terrain_of

# Only these can give the cost to every cell.
FIELD_STRATEGIES = (
    Strategy.EVENT_SEARCH,
    Strategy.BIT_ROWS,
    Strategy.COST_BUCKETS,
    Strategy.BREADTH_FIRST,
    Strategy.DELTA_STEPPING,
    Strategy.TICK_SWEEP,
    Strategy.COST_SWEEP,
    Strategy.BEST_FIRST,
)

MOST_LAYERS = 256  # as in state_layers.hpp
_FOUR = [(0, -1), (-1, 0), (0, 1), (1, 0)]
_EIGHT = [*_FOUR, (-1, -1), (-1, 1), (1, 1), (1, -1)]


def applicable(model: Model, moves: Sequence[Move]) -> list[Strategy]:
    """The strategies whose demands (see search.hpp) hold, fastest first. The last always does."""
    if model.actors:
        plain = not (model.budgets or model.clocks or model.has_tiebreak)
        return [Strategy.EVENT_SEARCH] * plain + [Strategy.BEST_FIRST]
    facts = _Facts(model, moves)
    holds = {
        Strategy.BIT_BLOCKS: facts.suit_bit_blocks,
        Strategy.TWO_STACKS: facts.suit_two_stacks,
        Strategy.JUMP_POINTS: facts.suit_jump_points,
        Strategy.BIT_ROWS: facts.suit_bit_rows,
        Strategy.LAYERED_FRAMES: facts.suit_layered_frames,
        Strategy.TICK_SWEEP: facts.suit_tick_sweep,
        Strategy.COST_BUCKETS: facts.suit_cost_buckets,
        Strategy.BREADTH_FIRST: facts.suit_breadth_first,
        Strategy.DELTA_STEPPING: facts.suit_delta_stepping,
        Strategy.COST_SWEEP: facts.suit_cost_sweep,
    }
    return [*(strategy for strategy, test in holds.items() if test()), Strategy.BEST_FIRST]


def costs_are_equal(model: Model, moves: Sequence[Move]) -> bool:
    """Whether every action costs the same, so that a search by cost is breadth-first."""
    return _Facts(model, moves).uniform and not (model.actors and model.actors.may_pay)


def has_dense_clocks(model: Model) -> bool:
    """Whether clocks may block most cells, so that nearly every tick of each is a state."""
    return any(isinstance(clock, Shifted | Frames) for _, clock in model.clocks)


def has_only_local_periods(model: Model) -> bool:
    """Whether the clocks that open cells again are patrols and gates, which most cells ignore."""
    kinds = {type(clock) for _, clock in model.clocks} - {Spread}
    return bool(kinds) and kinds <= {Loop, Gate}


def fit_breadth_first(caps: list[int]) -> bool:
    """Whether budgets with these caps fit its one 32-bit number per state."""
    return len(caps) <= 1 and all(cap < 2**32 - 1 for cap in caps)


class _Facts:
    def __init__(self, model: Model, moves: Sequence[Move]) -> None:
        self.model, self.board, self.moves = model, model.board, moves
        self.budgets = [budget for _, budget in model.budgets]
        self.clock_kinds = {type(clock) for _, clock in model.clocks}
        self.offsets = [move.offset for move in moves if move is not WAIT]
        self.terrain = terrain_of(model.grid)
        costs = {self.board.own_cost(move) for move in moves}
        self.one_cost = len(costs) == 1 and all(cost > 0 and cost % 1 == 0 for cost in costs)
        self.uniform = self.one_cost and not self.terrain and not model.modes.has_costs
        # Those of rules with no budget to keep. Only best_first and bit_blocks honour them.
        self.own_tiebreaks = [
            d.tiebreak[1] for d in model.descriptions if d.tiebreak and not d.budget
        ]
        self.simple = not (model.modes.automata or any(self.board.wraps))
        self.static = self.simple and not model.clocks and all(any(m.offset) for m in moves)

    def suit_breadth_first(self) -> bool:
        fits = fit_breadth_first([budget.cap for budget in self.budgets])
        return self.uniform and fits and not self.own_tiebreaks

    def suit_two_stacks(self) -> bool:
        return self._steps_four_ways() and any(
            all(move in budget.spend.moves for move in self.moves) for budget in self.budgets
        )

    def suit_bit_blocks(self) -> bool:
        return (
            self._steps_four_ways()
            and not any(budget.spend.moves or budget.climbs for budget in self.budgets)
            and not any(counted.moves for counted in self.own_tiebreaks)
        )

    def suit_cost_buckets(self) -> bool:
        if not (self.terrain and self.suit_delta_stepping()) or self.board.average_costs:
            return False
        if self.terrain.format == "B":
            return self.one_cost
        cost, low, high = self.board.own_cost(self.moves[0]), self.terrain.low, self.terrain.high
        alike = all(self.board.own_cost(move) == cost for move in self.moves)
        return alike and cost * low > 1e-100 and high <= 250 * low

    def suit_delta_stepping(self) -> bool:
        return (
            self.static and not (self.budgets or self.own_tiebreaks) and 0 < len(self.moves) <= 32
        )

    def suit_jump_points(self) -> bool:
        if not (self.static and self.offsets == _EIGHT and self._has_only_walls()):
            return False
        straight, diagonal = self.moves[0].cost, self.moves[4].cost
        sides = [{(drow, 0), (0, dcol)} if drow and dcol else set() for drow, dcol in _EIGHT]
        plain = [(diagonal if passed else straight, passed, 0) for passed in sides]
        return (
            straight < diagonal < 2 * straight
            and plain == [(move.cost, set(move.through), move.walls_passed) for move in self.moves]
            and not self.board.solid & self.board.enterable
        )

    def suit_bit_rows(self) -> bool:
        clocks, shape = [clock for _, clock in self.model.clocks], self.model.grid.shape
        # Along a narrow strip, frames hold few cells for their size and there are many of them.
        narrow = max(shape) > 32 * max(min(shape), 64)
        return (
            bool(clocks)
            and len(self.board.body) == 1
            and not narrow
            and self.simple
            and self.uniform
            and self.offsets in (_FOUR, _EIGHT)
            and not any(move.through for move in self.moves)
            and self._has_only_walls()
            and all(isinstance(clock, Shifted) and clock.extent == shape for clock in clocks)
        )

    def suit_layered_frames(self) -> bool:
        return (
            {Shifted} <= self.clock_kinds <= {Shifted, Loop}
            and self.uniform
            and self._fit_layers(self.budgets)
            and not (any(self.board.wraps) or any(move.links for move in self.moves))
        )

    def suit_tick_sweep(self) -> bool:
        kinds, layered = self.clock_kinds, list(self.budgets)
        if deadline := next(filter(self._counts_ticks, layered), None):
            layered.remove(deadline)
        # The sweep makes a frame for every tick of a wait, where the general search makes one step.
        if Opening in kinds and self.model.horizon > 4 * sum(self.model.grid.shape):
            return False
        # At equal costs, the earliest arrival is also the cheapest.
        trades_cost_for_time = bool(deadline or kinds & {Opening, Spread})
        return (
            (has_dense_clocks(self.model) or (trades_cost_for_time and not self.uniform))
            and self._fit_layers(layered)
            and bool(self.moves)
            and not self.board.average_costs
        )

    def suit_cost_sweep(self) -> bool:
        modes = self.model.modes
        return (
            bool(self.budgets or modes.automata)
            and not (self.model.clocks or modes.has_forced_moves or self.own_tiebreaks)
            and all(fit_breadth_first([budget.cap]) for budget in self.budgets)
        )

    def _fit_layers(self, budgets: list[Resource]) -> bool:
        """Whether a sweep can move all the cells of a mode and these budgets at once."""
        # Even a deadline, which needs no layers, would differ by cell if it paid for climbs.
        climbs = self.model.tilemap.heights and any(budget.climbs for budget in self.budgets)
        return (
            math.prod(budget.cap + 1 for budget in budgets) <= MOST_LAYERS
            and len(self.board.body) == 1
            and not (self.model.modes.has_forced_moves or self.own_tiebreaks or climbs)
        )

    def _counts_ticks(self, budget: Resource) -> bool:
        by_tiles = budget.spend.tiles or budget.spend.prices or budget.refills
        return not by_tiles and all(move in budget.spend.moves for move in self.moves)

    def _steps_four_ways(self) -> bool:
        one_budget = len(self.budgets) + bool(self.own_tiebreaks) <= 1 and not any(
            b.refills or b.spend.prices for b in self.budgets
        )
        return self.static and self.uniform and self.offsets == _FOUR and one_budget

    def _has_only_walls(self) -> bool:
        """Whether tiles alone decide where a move can go, and it alone what that costs."""
        cuts = self.board.max_rise < math.inf or any(self.board.cut(move) for move in self.moves)
        return not (cuts or self.terrain or self.budgets or self.own_tiebreaks)
