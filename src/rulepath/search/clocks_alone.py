"""Solves a problem without its budgets and automata, and keeps that route if it is legal.

No bound sees moving walls, but without other rules they have very fast sweeps.
"""

from __future__ import annotations

import logging

from rulepath._kernel import Outcome, Status
from rulepath.model.transition import Model, Refusal
from rulepath.search.limits import Limits
from rulepath.search.plan import Attempt
from rulepath.search.planner import Planner
from rulepath.search.query import TO_CELLS, Query
from rulepath.search.simplifying import unrestricted
from rulepath.search.strategies import Strategy, applicable, has_dense_clocks

_log = logging.getLogger("rulepath.search")


def by_clocks_alone(planner: Planner, query: Query, states: int, limits: Limits) -> Outcome | None:
    """The real problem's answer, or None if so many states of that search do not give it."""
    model = planner.model
    if not (has_dense_clocks(model) and query.goal_kind is TO_CELLS):
        return None
    if not (found := unrestricted(model, query.origin)):
        return None
    relaxed, origin = found
    strategy = applicable(relaxed, model.board.moves)[0]
    if strategy not in (Strategy.BIT_ROWS, Strategy.TICK_SWEEP):
        return None
    simpler = Planner(relaxed)
    compiled = simpler.compile(query._replace(origin=origin))
    outcome = simpler.search(Attempt(strategy, state_limit=states), compiled, limits)
    if outcome.status not in (Status.FOUND, Status.EXHAUSTED):
        return None
    holds = outcome.status is Status.EXHAUSTED or _is_legal(outcome, model, query, limits)
    _log.debug("%s: %s", "the clocks alone", "settled it" if holds else "was not enough")
    return outcome if holds else None


def _is_legal(route: Outcome, model: Model, query: Query, limits: Limits) -> bool:
    state = query.origin._replace(cell=model.tilemap.cell(route.start))
    for move in limits.timed(route.moves):
        if isinstance(result := model.attempt(state, move), Refusal):
            return False
        state = result[0]
    return query.any_mode or not model.modes.objector(state.mode)
