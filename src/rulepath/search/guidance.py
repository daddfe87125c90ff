"""Lower bounds for one query, improved one relaxation at a time.

The first relaxation is the bare board. Each later one repairs what the last one's route got wrong:
it takes in the automata that object to that route, or prices the budgets that it overspends.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulepath._kernel import Abstraction, Bound, CompiledQuery, set_bounds
from rulepath.search.abstraction import Design, cheapest_design
from rulepath.search.limits import Limits
from rulepath.search.planner import Planner
from rulepath.search.pricing import Corridor, Prices, Pricing
from rulepath.search.tabulation import Tabulation, TransitionTable

# Older bounds are dropped once all together take more than this.
_BYTES_KEPT = 2**27
_EFFORT_FOR_THE_REST = 1.5


def bound_bytes(limits: Limits) -> int:
    """The most that a query's bounds may take."""
    return limits.bytes // 3


class Improvement(NamedTuple):
    name: str
    effort: int  # in states of a backward search
    route_states: int  # that a search would make along the bound's own route, with a few detours
    counts_costs: bool


class Guidance:
    def __init__(
        self, planner: Planner, query: CompiledQuery, tabulation: Tabulation, limits: Limits
    ) -> None:
        self._planner, self._query, self._tabulation = planner, query, tabulation
        self._limits, self._most_bytes = limits, bound_bytes(limits)
        self._reserved_by_others = limits.reserved
        self._design, self._abstraction = Design(len(planner.model.tilemap.codes)), Abstraction()
        self._prices = Prices((0.0,) * (len(planner.model.budgets) + 1))
        self._pricing: Pricing | None = None
        self._corridor = Corridor(planner.model.grid.shape)
        self._gave_up = self._design.bytes_needed > self._most_bytes
        self.bounds: list[Bound] = []
        self.put_off = False  # whether more effort would buy a better bound

    @property
    def has_found_a_rule_that_binds(self) -> bool:
        """Whether the bounds have had to take in some automaton, or to price some budget."""
        return bool(self._design.tables) or any(self._prices.each)

    @property
    def route_cost(self) -> float:
        """That of the last bound's own route."""
        return self.bounds[-1].cost if self.bounds else 0

    def improve(
        self, most_effort: int, *, with_all_tables: bool, allow_partial: bool = True
    ) -> Improvement | None:
        """Adds a bound, if there is a better one that takes no more effort than that.

        With `allow_partial`, the bound may leave out some automata to keep within that effort.
        """
        self.put_off = False
        if self._gave_up:
            return None
        if not self.bounds:
            return self._add("the bare board")
        if design := self._larger_design(most_effort, with_all_tables, allow_partial):
            self.drop_bounds()
            self._design, self._abstraction = design, design.build(self._limits)
            self._pricing = None
            self._prices = self._prices._replace(counts_costs=True)
            return self._add("events" if design.staged else "layers")
        if self._pricing and (prices := self._next_prices(self._pricing)):
            self._prices = prices
            return self._add("prices" if prices.counts_costs else "least spending")
        self._pricing = None
        return None

    def drop_bounds(self) -> None:
        self.bounds.clear()
        self._publish()

    def _next_prices(self, pricing: Pricing) -> Prices | None:
        while (prices := pricing.next_prices()) and pricing.needs_trial(prices):
            trial = self._solve(prices, self._corridor.cells.view(np.uint8))
            if trial is None or not trial.moves:
                break
            pricing.record(prices, trial.cost, trial.spent, is_trial=True)
            # Least spending is meant to prove that no route keeps to the budgets.
            if not (prices.counts_costs or pricing.is_affordable(prices)):
                break
        return prices

    def _larger_design(
        self, most_effort: int, with_all_tables: bool, allow_partial: bool
    ) -> Design | None:
        moves = np.frombuffer(self.bounds[-1].moves, np.uint8)
        entered = np.frombuffer(self.bounds[-1].entered, np.uint32)
        have, tables = self._design.tables, list(self._tabulation.tables.values())
        missing = [table for table in tables if table not in have and not table.is_harmless]
        wanted = [
            table
            for table in self._limits.timed(missing, every=8)
            if with_all_tables or table.objects_to(moves, entered)
        ]
        # All at once is the usual case. Failing that, as many as can be had.
        if wanted and (design := self._design_with([*have, *wanted], most_effort)):
            return self._with_the_rest(design, missing)
        design = None
        for table in self._limits.timed(wanted if allow_partial else [], every=8):
            tables = [*(design or self._design).tables, table]
            design = self._design_with(tables, most_effort) or design
        return design

    def _with_the_rest(self, design: Design, missing: list[TransitionTable]) -> Design:
        """The next route may well break the others, and a second bound would cost far more."""
        whole = cheapest_design(design.cells, [*self._design.tables, *missing])
        if whole is None or whole.bytes_needed > self._most_bytes:
            return design
        return whole if whole.effort <= _EFFORT_FOR_THE_REST * design.effort else design

    def _design_with(self, tables: list[TransitionTable], most_effort: int) -> Design | None:
        design = cheapest_design(self._design.cells, tables)
        if design is None or design.bytes_needed > self._most_bytes:
            return None
        self.put_off |= design.effort > most_effort
        return design if design.effort <= most_effort else None

    def _add(self, name: str) -> Improvement | None:
        room = min(self._most_bytes, _BYTES_KEPT) - self._design.bytes_needed
        while self.bounds and sum(bound.bytes for bound in self.bounds) > room:
            del self.bounds[0]
        self._publish()
        planner = self._planner
        if (bound := self._solve(self._prices)) is None:
            self._gave_up = True
            return None
        self.bounds.append(bound)
        self._publish()
        if self._pricing is None:
            budgets = zip(planner.model.budgets, self._query.amounts, strict=True)
            amounts = [math.inf if budget.refills else left for (_, budget), left in budgets]
            self._pricing = Pricing([*amounts, bound.ticks_left])
            self._corridor.cells.fill(False)
        self._pricing.record(self._prices, bound.cost, bound.spent)
        if self._pricing.is_overspent:
            self._corridor.add(np.frombuffer(bound.entered, np.uint32))
        route_states = 2 * len(bound.moves) * len(planner.model.board.moves)
        if self._pricing.last_is_far_over:
            route_states = 0
        return Improvement(name, self._design.effort, route_states, self._prices.counts_costs)

    def _solve(self, prices: Prices, corridor: NDArray[np.uint8] | None = None) -> Bound | None:
        """None if it needs too much memory."""
        planner, relaxation = self._planner, (self._query, self._abstraction, *prices, corridor)
        return planner.solve_relaxed(planner.world.bound, self._limits, *relaxation)

    def _publish(self) -> None:
        set_bounds(self._query, self.bounds, self._costs_are_whole())
        self._limits.reserved = self._reserved_by_others + sum(bound.bytes for bound in self.bounds)

    def _costs_are_whole(self) -> bool:
        query, tables = self._query, self._tabulation.tables
        return (
            self._planner.model.whole
            and all(cost % 1 == 0 for cost in [*query.start_costs, *query.goal_costs])
            and all(
                number in tables and not (tables[number].cost % 1).any()
                for number, part in enumerate(self._tabulation.parts)
                if part.automaton.cost
            )
        )
