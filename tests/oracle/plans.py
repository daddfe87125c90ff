"""Every way of running the kernel on a problem, and the reference search's answers to it."""

import copy
import functools
import itertools
import math

import numpy as np

import rulepath as rp
from oracle import reference
from oracle.world import TooLargeError
from rulepath._kernel import Status
from rulepath.model.transition import Refusal
from rulepath.search.limits import Limits
from rulepath.search.plan import Attempt, Plan, options, plan_of
from rulepath.search.planner import Planner
from rulepath.search.strategies import Strategy


def with_plan(planner, plan):
    """A planner that shares the tables of this one."""
    other = copy.copy(planner)
    other.plan = plan
    return other


def only(planner, strategy):
    """A planner with one strategy, and the general search for when that gives up."""
    assert strategy in planner.strategies
    return with_plan(planner, plan_of(list(dict.fromkeys([strategy, Strategy.BEST_FIRST]))))


def each_plan(planner):
    """Named planners for the same model. All but the unpruned one share their tables."""
    yield "default plan", planner
    for strategy in planner.strategies:
        yield strategy.name.lower(), only(planner, strategy)
    yield "no pruning", Planner(planner.model, prune=False)
    if planner.plan.on_open_board:
        yield "open board", with_plan(planner, planner.plan._replace(route=(), skips_trails=False))
    if planner.plan.rounds:
        yield "rounds", in_rounds(planner)
    if planner.plan.rounds and planner.table:
        yield "rounds, no tables at first", in_rounds(planner, first_entries=0)


def in_rounds(planner, share=2, **changes):
    """A planner that goes straight to the rounds, which only far larger problems would need."""
    rounds = planner.plan.rounds._replace(first_share=share, layers=math.inf, **changes)
    return with_plan(planner, Plan((), (), rounds))


def forced(problem, strategy):
    """The problem, left with one strategy. If that gives up, the query ends in a LimitError."""
    assert strategy in problem.planner.strategies
    problem.planner.plan = plan_of([strategy])
    return problem


def run_alone(planner, strategy, query, **settings):
    """The outcome of one run of the kernel, or None if the strategy gave up."""
    outcome = planner.search(
        Attempt(strategy, options(**settings)), planner.compile(query), Limits()
    )
    return None if outcome.status is Status.GAVE_UP else outcome


def reference_answers(problem, most):
    """The least cost or None, and the distances. Refuses a problem of `most` states."""
    model, goal = _remembering(problem.model), problem.goal
    starts = [model.start_at(cell) for cell in problem.start]
    reached = list(itertools.islice(reference.cheapest_first(model, starts), most))
    if len(reached) == most:
        raise TooLargeError
    distances = np.full(model.grid.shape, math.inf)
    for cost, state in reversed(reached):
        distances[state.cell] = cost
    if goal is rp.OUTSIDE:
        return reference.least_cost(model, starts, goal), distances
    return next((cost for cost, state in reached if model.is_goal(state, goal)), None), distances


def _remembering(model):
    """The same model, working out the map's part in each move only once."""
    model = copy.copy(model)
    model.board = copy.copy(model.board)
    model.board.tile = functools.cache(model.board.tile)
    if not model.actors:
        arrival = model._arrival
        from_cell = functools.cache(lambda cell, *move: arrival(model.start_at(cell), *move))
        model._arrival = lambda state, *move: from_cell(state.cell, *move)
    model.rise = functools.cache(model.rise)
    return model


def rounding(cost):
    """Sums of fractions depend on their order in the last few bits. Whole costs are exact."""
    return np.minimum(np.multiply(cost, 1e-12), 0.25)


def same_cost(found, expected):
    if found is None or expected is None:
        return found is expected
    return found == expected or abs(found - expected) <= rounding(expected)


def same_distances(found, expected):
    is_equal = found.tobytes() == expected.tobytes()
    return is_equal or np.allclose(found, expected, rtol=0, atol=rounding(expected))


def replay(model, state, route, goal):
    """Makes each of the route's moves in the model, checking all that it reports."""
    total = 0
    assert route.cells[0] == state.cell
    for step in route.steps:
        result = model.attempt(state, model.board.moves.index(step.move), goal is rp.OUTSIDE)
        assert not isinstance(result, Refusal), (step, result)
        state, total = result[0], total + result[1]
        assert (step.cell, step.tick) == (state.cell, state.tick)
        assert step.states == model.rule_states(state)
        assert same_cost(step.cost, total), (step, total)
    assert model.is_goal(state, goal)
    assert same_cost(route.cost, total), (route, total)
    assert route.cells[1:] == [step.cell for step in route.steps if step.cell is not None]
