"""Solves a problem among moving walls without some rules, and keeps that route if it is legal.

No bound sees moving walls, but with few other rules they have very fast sweeps.
"""

from __future__ import annotations

from rulepath._kernel import Outcome, Status
from rulepath.copying import copy_with
from rulepath.model.modes import Modes
from rulepath.model.transition import Model, Refusal
from rulepath.search.limits import Limits
from rulepath.search.plan import BY_FRAMES, Attempt
from rulepath.search.planner import Planner
from rulepath.search.query import TO_CELLS, TO_OUTSIDE, Query
from rulepath.search.strategies import MOST_LAYERS, Strategy, applicable, has_dense_clocks
from rulepath.search.verdicts import DECIDED, report


def by_clocks_alone(planner: Planner, query: Query, states: int, limits: Limits) -> Outcome | None:
    """The real problem's answer, or None if so many states of that search do not give it."""
    model = planner.model
    if not (has_dense_clocks(model) and query.goal_kind is TO_CELLS):
        return None
    modes, has_others = model.modes, model.budgets or model.modes.automata
    # What is left out must have no say in which route is best.
    if not has_others or model.has_tiebreak or modes.has_costs or modes.has_forced_moves:
        return None
    relaxed = copy_with(model, modes=Modes([], model.board.moves), budgets=[])
    origin = query.origin._replace(mode=(), amounts=())
    strategy = applicable(relaxed, model.board.moves)[0]
    if strategy not in (Strategy.BIT_ROWS, Strategy.TICK_SWEEP):
        return None
    simpler = Planner(relaxed)
    compiled = simpler.compile(copy_with(query, origin=origin))
    outcome = simpler.search(Attempt(strategy, state_limit=states), compiled, limits)
    if outcome.status not in DECIDED:
        return None
    return if_legal("the clocks alone", outcome, model, query, limits)


def without_large_budgets(planner: Planner, query: Query) -> tuple[Model, Query] | None:
    """None unless those budgets are all that keeps the sweeps by frames from the problem."""
    model, origin = planner.model, query.origin
    has_sweep = not set(BY_FRAMES).isdisjoint(planner.strategies)
    if has_sweep or not (has_dense_clocks(model) and query.goal_kind is not TO_OUTSIDE):
        return None
    counted = [rule for rule, d in zip(model.rules, model.descriptions, strict=True) if d.tiebreak]
    kept = [
        number
        for number, (rule, budget) in enumerate(model.budgets)
        if budget.cap < MOST_LAYERS or any(rule is other for other in counted)
    ]
    relaxed = copy_with(model, budgets=[model.budgets[number] for number in kept])
    is_alone = not (kept or model.modes.automata)  # and so is for `by_clocks_alone`
    if is_alone or set(BY_FRAMES).isdisjoint(applicable(relaxed, planner.moves)):
        return None
    amounts = tuple(origin.amounts[number] for number in kept)
    return relaxed, copy_with(query, origin=origin._replace(amounts=amounts))


def if_legal(
    name: str, loose: Outcome, model: Model, query: Query, limits: Limits
) -> Outcome | None:
    """A looser model's answer, if it is also that of the real one."""
    holds = loose.status is Status.EXHAUSTED or _is_legal(loose, model, query, limits)
    report(name, settled=holds)
    return loose if holds else None


def _is_legal(route: Outcome, model: Model, query: Query, limits: Limits) -> bool:
    state = query.origin._replace(cell=model.tilemap.cell(route.start))
    for move in limits.timed(route.moves):
        if isinstance(result := model.attempt(state, move), Refusal):
            return False
        state = result[0]
    return query.any_mode or not model.modes.objector(state.mode)
