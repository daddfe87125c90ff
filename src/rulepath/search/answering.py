"""Answers a query by running its planner's attempts in turn, and then the rounds.

Where starts and goals have costs, the least of each kind is taken out first and added back after.
So the search stops as early as it can, and ends that all cost the same run on every strategy.
"""

from __future__ import annotations

from rulepath._kernel import Outcome, Status
from rulepath.array_types import Floats
from rulepath.copying import copy_with
from rulepath.model.trace import BoardTrace, Trace
from rulepath.route import Route
from rulepath.search.limits import Limits
from rulepath.search.plan import best_plan
from rulepath.search.planner import Planner
from rulepath.search.query import TO_CELLS, TO_OUTSIDE, Query
from rulepath.search.strategies import applicable
from rulepath.search.trace import replay

_CELLS_PER_SLICE = 2**14
_FOUND, _EXHAUSTED = Status.FOUND, Status.EXHAUSTED


def find_route(planner: Planner, query: Query, limits: Limits) -> Route | None:
    has_costs = query.start_costs or query.goal_costs
    reduced, fixed = _without_least(query) if has_costs else (query, 0)
    outcome = _answer(planner, reduced, limits, None)
    route = planner.as_route(outcome, query.origin, leaves=query.goal_kind is TO_OUTSIDE)
    if route is not None and has_costs:
        planner.refuse_rounded(route.cost + fixed)
        route = with_end_costs(route, query, route.cost + fixed)
    if route is not None and planner.trees and isinstance(route.trace, BoardTrace):
        route.trace.cost_found = route.cost
    return route


def find_field(planner: Planner, query: Query, limits: Limits) -> Floats:
    import numpy as np

    if 8 * planner.model.tilemap.size > limits.bytes:
        raise planner.out_of_memory(limits)
    field = np.empty(planner.model.grid.shape)
    reduced, fixed = query, 0.0
    if query.start_costs:
        reduced, fixed = _without_least(copy_with(query, goal_costs=()))
    _answer(planner, reduced, limits, field)
    if fixed:
        field += fixed
    if query.start_costs or _may_round(planner):
        costs = field.ravel()
        for at in limits.timed(range(0, len(costs), _CELLS_PER_SLICE)):
            some = costs[at : at + _CELLS_PER_SLICE]
            planner.refuse_rounded(some.max(where=some < np.inf, initial=0))
    return field


def _answer(planner: Planner, query: Query, limits: Limits, field: Floats | None) -> Outcome:
    """A route or the proof that there is none. `field` receives the cost to every cell."""
    plan = planner.plan
    if plan.skips_trails and (found := _answer_without_trail(planner, query, limits, field)):
        return found
    compiled = planner.compile(query)
    if planner.table or planner.trees:
        limits.table_before = planner.table_bytes
    for attempt in plan.route if field is None else plan.field:
        if attempt.needs_goal_cells and query.goal_kind is not TO_CELLS:
            continue
        outcome = planner.search(attempt, compiled, limits, field)
        if (status := outcome.status) is _FOUND or status is _EXHAUSTED:
            return outcome
    if plan.on_open_board and field is None:
        from rulepath.search.open_board import guided_answer  # which imports NumPy

        return guided_answer(planner, query, limits)
    if plan.rounds is None:
        raise planner.out_of_memory(limits)
    from rulepath.search.rounds import SharedEffort  # which imports NumPy

    return SharedEffort(planner, plan.rounds, query, limits, field, _answer).answer()


def _answer_without_trail(
    planner: Planner, query: Query, limits: Limits, field: Floats | None
) -> Outcome | None:
    from rulepath.search.trails import avoids_its_trail, without_trail

    if not (model := without_trail(planner.model, query.origin, for_field=field is not None)):
        return None
    # The compiled world knows nothing of board rules, so it serves this model too.
    plan = best_plan(model, planner.moves, applicable(model, planner.moves))
    plain = copy_with(planner, model=model, trees=None, plan=plan)
    origin = query.origin._replace(layout=model.origin.layout)
    outcome = _answer(plain, copy_with(query, origin=origin), limits, field)
    if field is not None or outcome.status is _EXHAUSTED:
        return outcome
    leaves = query.goal_kind is TO_OUTSIDE
    trace = replay(model, planner.world, origin, outcome.start, outcome.moves, leaves)
    return outcome if avoids_its_trail(planner.model, query.origin, trace, limits) else None


def _may_round(planner: Planner) -> bool:
    model = planner.model
    dearest = max(map(model.board.own_cost, planner.moves), default=0)
    priced = model.modes.has_costs or model.actors is not None
    return priced or dearest * max(model.board.cost_range()[1], 1) > 2**20


def with_end_costs(route: Route, query: Query, total: float) -> Route:
    """A new route of the query, told what its ends cost so that its steps add up to `total`."""
    trace = route.trace
    assert isinstance(trace, Trace)
    start = goal = 0.0
    if query.start_costs:
        start = query.start_costs[query.starts.index(trace.start)]
    if query.goal_costs:
        from bisect import bisect_left

        last = memoryview(trace.coordinates()).cast("i")[-trace.axes :]
        goal = query.goal_costs[bisect_left(query.goals, trace.model.tilemap.index(tuple(last)))]
    trace.end_costs = start, goal
    return Route(trace.model.reported(total), trace)


def _without_least(query: Query) -> tuple[Query, float]:
    fixed, reduced = 0.0, []
    for costs in (query.start_costs, query.goal_costs):
        least = min(costs, default=0)
        fixed += least
        reduced.append([cost - least for cost in costs] if max(costs, default=0) > least else [])
    return copy_with(query, start_costs=reduced[0], goal_costs=reduced[1]), fixed
