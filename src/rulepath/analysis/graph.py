"""A listing of the state graph, read in the model's terms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulepath.analysis.study import Study
from rulepath.array_types import Mask
from rulepath.layout import NO_LAYOUT, Layout
from rulepath.model.modes import Mode
from rulepath.model.trace import BoardTrace, Trace
from rulepath.model.transition import Model, State
from rulepath.moves import WAIT
from rulepath.route import Route, Step
from rulepath.search.answering import with_end_costs
from rulepath.search.lowering import MAX_AMOUNT
from rulepath.search.planner import Planner
from rulepath.search.query import FIRST_MODE, TO_OUTSIDE, Query
from rulepath.search.state_graph import (
    FIRST_RESOURCE,
    MODE,
    PHASE,
    TAKEN,
    AtGoal,
    Listed,
    Listing,
    Measure,
    Scope,
    Use,
)

__all__ = ["FIRST_RESOURCE", "MODE", "PHASE", "TAKEN", "AtGoal", "Findings", "Listing", "Use"]


def uses_within(model: Model, cost: float, origin: State | None = None) -> list[Use]:
    """For routes up to a cost: a budget that lasts through any of them tells no states apart."""
    board, grid = model.board, model.grid
    cheapest = min(map(board.own_cost, board.moves), default=1) * min(board.cost_range()[0], 1)
    actions = cost / cheapest + 1 if cheapest else math.inf
    climb = grid.tilemap.heights.high - grid.tilemap.heights.low if grid.tilemap.heights else 0
    uses = [
        Use.IGNORED
        if amount > actions + climb * budget.climbs and not (budget.spend.prices or model.actors)
        else Use.COMPARED
        for (_, budget), amount in zip(model.budgets, (origin or model.origin).amounts, strict=True)
    ]
    return [*uses, Use.COMPARED]


class Findings(Listed):
    """`uses` has an entry for each budget, and a last one for the time that hazards leave."""

    def __init__(
        self,
        study: Study,
        listing: Listing,
        query: Query,
        uses: Sequence[Use],
        *,
        at_goal: AtGoal = AtGoal.END_ROUTE,
        bound: float = math.inf,
        last_tick: int = -1,
        every_wait: bool = False,
        worst_step: tuple[Measure, float] = (Measure.COST, math.inf),
        swept: tuple[int, int] = (0, 1),  # for LOST_LEVELS: the resource, and the most to list
    ) -> None:
        planner, limits = study.problem.planner, study.limits
        if every_wait and planner.moves != planner.model.board.moves:
            planner = Planner(planner.model, prune=False)
        self.problem, self.model, self.origin = study.problem, study.model, query.origin
        self._listing = listing
        self.may_leave = query.goal_kind == TO_OUTSIDE
        origin, table = query.origin, planner.table
        self._query, scope = query, Scope(uses, at_goal, bound, last_tick)
        scope.measure, scope.worst_step = worst_step
        scope.swept_resource, scope.most_listed = swept
        super().__init__(planner, listing, query, scope, limits)
        self._modes = dict(table.by_number) if table else {FIRST_MODE: ()}
        self._trees = planner.trees
        # What the kernel never saw of a budget beyond its range.
        self.surplus = [max(0, amount - MAX_AMOUNT) for amount in origin.amounts]
        planner.refuse_rounded(self.nodes["cost"][-1] if len(self.nodes) else 0)

    def route(self, *, ends_at_goal: bool) -> Route | None:
        planner = self.problem.planner
        if self.model.board.moves != planner.moves and len(planner.moves) in self.outcome.moves:
            planner = Planner(self.model, prune=False)  # the route waits
        route = planner.as_route(self.outcome, self.origin, leaves=ends_at_goal and self.may_leave)
        return route and with_end_costs(route, self._query, route.cost)

    def route_along(self, start: int, edges: list[int]) -> Route:
        """The route from a node to a goal by these edges of `pairs`."""
        model, cell = self.model, int(self.nodes[start]["cell"])
        answer = cell, self.moves[edges].tobytes(), self.may_leave
        trace = (BoardTrace if model.actors else Trace)(model, self.origin, *answer)
        with_end_costs(Route(0, trace), self.problem.query(), 0)
        return Route(model.reported(trace.costs[-1] if edges else sum(trace.end_costs)), trace)

    def with_key(self, key: int) -> NDArray[np.uint32]:
        """The indices of the nodes that were sorted under `key`."""
        return self.order[self.offsets[key] : self.offsets[key + 1]]

    def cell_mask(self) -> Mask:
        mask = np.zeros(self.model.grid.shape, bool)
        mask.ravel()[self.nodes["cell"]] = True
        return mask

    def contents(self, number: int) -> tuple[Mode, Layout]:
        """What a number in the column `MODE` stands for."""
        if self._trees is None or self.layouts is None:
            return self._modes[number], NO_LAYOUT
        compiled = self.layouts.at(number)
        return self._modes[compiled.mode], self._trees.layout_of(compiled)

    def number_of(self, state: State) -> int:
        """The inverse of `contents`; -1 if no layer has it."""
        return self._numbers.get((state.mode, state.layout), -1)

    @cached_property
    def _numbers(self) -> dict[tuple[Mode, Layout], int]:
        numbers = np.unique(self.layers[:, MODE]).tolist()
        return {self.contents(number): number for number in numbers}

    def state(self, index: int) -> State:
        node = self.nodes[index]
        _, number, *amounts, _ = self.layers[node["layer"]].tolist()
        if self._listing is Listing.LOST_LEVELS:
            *amounts, _ = self.numbers[index].tolist()
        mode, layout = self.contents(number)
        return State(
            self.model.tilemap.cell(int(node["cell"])),
            self.origin.tick + int(node["ticks"]),
            mode,
            tuple(amount + more for amount, more in zip(amounts, self.surplus, strict=True)),
            layout,
        )

    def step(self, index: int) -> Step:
        """The last step of a cheapest way to a node; for a start, a wait that takes no time."""
        node, state, model = self.nodes[index], self.state(index), self.model
        move = model.board.moves[node["move"]] if node["ticks"] else WAIT
        return model.as_step(move, state, float(node["cost"]))
