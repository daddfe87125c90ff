"""Holds the product's answers against the brute force's."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import settings

import rulepath as rp
from oracle.build import problem_of, world_of
from oracle.plans import each_plan, rounding, same_distances
from oracle.world import TooLargeError


def close(cost):
    return None if cost is None else pytest.approx(cost, rel=0, abs=max(rounding(cost), 1e-12))


def cost_of(route):
    return None if route is None else route.cost


def for_random_cases(draw, check, share=1.0):
    """Runs `check(draw(rng))` on seeded cases. It returns a cost, or None for no route."""
    found = Counter()

    # Hypothesis's draws depend on which modules are loaded, so plain seeds are used.
    wanted = max(40, int(settings().max_examples * share))
    for seed in range(10 * wanted):
        case = draw(random.Random(seed))
        try:
            found[check(case) is not None] += 1
        except TooLargeError:
            continue
        except BaseException as error:
            error.add_note(f"seed {seed}: {case!r}")
            raise
        if found.total() == wanted:
            break
    assert found.total() >= wanted / 2, "too many of the cases are too large"
    assert found[True] >= found.total() / 10, "too few of the cases have a route"
    assert found[False] >= found.total() / 40, "too few of the cases have no route"


def agrees_with_brute_force(case, most=2500):
    world, problem = world_of(case), problem_of(case)
    cost, distances = world.answers(most)
    route = problem.solve(timeout=20)
    assert cost_of(route) == close(cost)
    assert same_distances(problem.distances(timeout=20), distances)
    if route is not None:
        replay(world, route)
    return cost


def agrees_under_every_plan(case):
    world, problem = world_of(case), problem_of(case)
    cost, distances = world.answers(2500)
    for name, planner in each_plan(problem.planner):
        problem.planner = planner
        route = problem.solve(timeout=20)
        assert cost_of(route) == close(cost), name
        assert same_distances(problem.distances(timeout=20), distances), name
        if route is not None:
            replay(world, route)
    return cost


def replay(world, route):
    """Makes each of the route's moves in the brute force's world, checking all that it reports."""
    assert route.cells[0] in world.case.starts
    state, total = world.start_at(route.cells[0]), world.case.start_cost(route.cells[0])
    spent = {rule.spends: 0 for rule in world.rules if rule.spends}
    for tick, step in enumerate(route.steps, 1):
        legal = world.successors(state, world.case.goal == "OUTSIDE")
        matches = [option for option in legal if _is_step(option[0], step)]
        assert matches, f"{step} is illegal"
        # A named action is told apart from a standard one with the same offset.
        event, state, cost = max(matches, key=lambda option: option[0].action.name is not None)
        total += cost + (world.case.goal_cost(state.cell) if tick == len(route.steps) else 0)
        shown = tuple(r.shown(own) for r, own in zip(world.rules, state.states, strict=True))
        assert (step.tick, step.cost, shown) == (tick, close(total), step.states)
        for rule in world.rules:
            if rule.spends:
                spent[rule.spends] += rule.charge(event)
    assert world.may_end(state)
    assert route.cost == close(total + (0 if route.steps else world.case.goal_cost(state.cell)))
    assert route.spent == spent
    assert route.cells[1:] == [step.cell for step in route.steps if step.cell is not None]
    assert np.asarray(route).tolist() == [list(cell) for cell in route.cells]
    if world.whole:
        assert {type(route.cost), *(type(step.cost) for step in route.steps)} == {int}


def _is_step(event, step):
    action, move = event.action, step.move
    if action.kind == "wait" or move is rp.WAIT:
        return action.kind == "wait" and move is rp.WAIT and step.cell == event.end
    return (
        (action.offset, event.end) == (move.offset, step.cell)
        and math.isclose(action.cost, move.cost)
        and action.name in (None, move.name)
    )
