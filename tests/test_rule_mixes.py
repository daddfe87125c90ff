"""Every way of running the kernel against the reference search, on random sets of rules."""

import dataclasses

import numpy as np
import pytest
from oracle.build import problem_of
from oracle.compare import close, cost_of, for_random_cases
from oracle.generate import (
    FOUNDING,
    case_for_bitmaps,
    random_case,
    random_rules,
    simple_case,
    word_wide_shape,
)
from oracle.plans import each_plan, reference_answers, replay, same_distances
from oracle.user_rules import Crumbling, Ghost
from oracle.world import TooLargeError

import rulepath as rp
from rulepath.model.resuming import resume
from rulepath.search.planner import Planner


def check_the_remainder(problem, route):
    model, steps = problem.model, [step for step in route.steps if step.cell is not None]
    for step in steps[:: len(steps) // 4 + 1] + steps[-1:]:
        rest = problem.solve(after=step, timeout=20)
        assert rest is not None
        assert step.cost + rest.cost == close(route.cost)
        replay(model, resume(model, step), rest, problem.goal)


def agrees_with_the_reference(case, most=800):
    problem = problem_of(case)
    cost, distances = reference_answers(problem, most)
    check_every_planner(problem, cost, distances)
    return cost


def check_every_planner(problem, cost, distances):
    model = problem.model
    for name, problem.planner in each_plan(Planner(model)):
        route = problem.solve(timeout=20)
        assert cost_of(route) == close(cost), name
        assert same_distances(problem.distances(timeout=20), distances), name
        if route is not None:
            assert route.cells[0] in problem.start, name
            replay(model, model.start_at(route.cells[0]), route, problem.goal)
            check_the_remainder(problem, route)
            assert problem.solve() == route, f"{name}: earlier queries changed the route"


@pytest.mark.parametrize("plain", [False, True], ids=["any costs", "plain costs"])
def test_up_to_four_rules(plain):
    def draw(rng):
        return random_case(rng, random_rules(rng), plain=plain, huge=False)

    for_random_cases(draw, agrees_with_the_reference, share=1.5)


@pytest.mark.parametrize("often", ["Deadline", "MovingWalls", "Stamina", "Hazard", "Keys"])
def test_small_whole_costs_count_beside_huge_ones(often):
    def draw(rng):
        names = dict.fromkeys([often, *random_rules(rng)[: rng.randint(0, 2)]])
        case = random_case(rng, list(names), plain=True, huge=False)
        tiles = np.array(case.rows)
        terrain = rng.choices([1, 2, 5, 10**14], k=tiles.size * len(tiles.flat[0]))
        return dataclasses.replace(case, costs=np.reshape(terrain, (*tiles.shape, -1)).tolist())

    def check(case):
        problem = problem_of(case)
        cost, distances = reference_answers(problem, 800)
        if not problem.model.whole or distances[distances < np.inf].max() >= 2**53:
            raise TooLargeError
        check_every_planner(problem, cost, distances)
        return cost

    for_random_cases(draw, check, share=0.4)


class Digger(rp.Rule):
    """Walls can be entered, and each of the first three makes later steps cheaper."""

    initial, tiles = 0, "#"

    def step(self, dug, move, tile):
        return min(dug + (tile == "#"), 3)

    def cost(self, dug, move, tile):
        return 4 * (3 - dug)


@pytest.mark.parametrize("wide", [rp.Size(2, 3), rp.Clearance(1.1)], ids=repr)
@pytest.mark.parametrize("rules", [[Crumbling(), Ghost()], [Digger()]], ids=["events", "layers"])
def test_shortcuts_see_the_walls_that_a_wide_walker_touches(wide, rules):
    rows = [".......", ".....##", "......g", "c...#.#", "#....cc", "......."]
    if len(rules) == 1:
        rows = [row.replace("c", ".").replace("g", ".") for row in rows]
    grid, moves = rp.Grid.from_text(rows), rp.Moves.eight(1, corners="always")
    for goal in (2, 0), (0, 2), (1, 4), (4, 3):
        problem = rp.Problem(grid, (2, 1), goal, moves, [*rules, wide])
        check_every_planner(problem, *reference_answers(problem, 800))


def flat_shape(rng):
    return word_wide_shape(rng) if rng.random() < 0.15 else (rng.randint(1, 7), rng.randint(1, 8))


@pytest.mark.parametrize("names", [(), *zip(FOUNDING)], ids=lambda names: "".join(names) or "none")
def test_the_simple_problems_that_fast_strategies_take(names):
    def draw(rng):
        return simple_case(rng, names, flat_shape(rng))

    for_random_cases(draw, agrees_with_the_reference, share=0.8)


def test_the_problems_that_are_searched_as_bitmaps():
    def draw(rng):
        return case_for_bitmaps(rng, flat_shape(rng))

    for_random_cases(draw, agrees_with_the_reference, share=0.6)


def test_maps_too_large_for_the_reference_agree_with_the_unpruned_kernel():
    def draw(rng):
        names = random_rules(rng)[:3] if rng.random() < 0.5 else rng.sample(FOUNDING, 2)
        shape = rng.randint(8, 20), rng.randint(8, 32)
        return random_case(rng, names[: rng.randint(0, 6)], shape=shape, huge=False)

    def check(case):
        problem = problem_of(case)
        model = problem.model
        problem.planner = Planner(model, prune=False)
        try:
            distances = problem.distances(max_memory=2**22)
        except rp.LimitError:
            raise TooLargeError from None
        cost = cost_of(problem.solve(timeout=20))
        check_every_planner(problem, cost, distances)
        return cost

    for_random_cases(draw, check, share=0.6)
