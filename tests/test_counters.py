"""Numbers just past what a byte, two, four or a float can count, under every plan that applies."""

import math

import numpy as np
import pytest
from oracle.plans import each_plan, forced

import rulepath as rp
from rulepath.search.plan import BY_FRAMES
from rulepath.search.strategies import Strategy

FOUR = [(0, -1), (-1, 0), (0, 1), (1, 0)]
PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53)


def under_each_plan(problem, *, unpruned=True):
    for name, planner in each_plan(problem.planner):
        if unpruned or name != "no pruning":
            problem.planner = planner
            yield name


def strip(strategy, length, price=1):
    """A problem for `strategy` whose one cheapest route is `length` moves, each at `price`."""
    rows = ["S" + "." * (length - 1) + "G"]
    moves, rules, costs = [rp.Move(offset, price) for offset in FOUR], [], None
    if strategy is Strategy.TWO_STACKS:
        rules = [rp.Deadline(length)]
    elif strategy is Strategy.BIT_BLOCKS:
        rules = [rp.BreakWalls(254)]
    elif strategy is Strategy.COST_BUCKETS:
        costs = {"S": 9}
    elif strategy is Strategy.EVENT_SEARCH:
        rules = [rp.Push()]
    elif strategy is Strategy.JUMP_POINTS:
        eight = rp.Moves.eight()
        slanted = [
            rp.Move(m.offset, price * 3 // 2 if price > 1 else 1.5, through=m.through)
            for m in eight
            if m.through
        ]
        moves += slanted
    elif strategy is Strategy.COST_SWEEP:
        rules, costs = [rp.BreakWalls(1)], {"S": 9}
    elif strategy in (Strategy.BIT_ROWS, *BY_FRAMES):
        costs = {"S": 9} if strategy is Strategy.TICK_SWEEP else None
        rows.append("v" + "." * length)
        rules, moves = [rp.MovingWalls(tiles="v")], rp.Moves(moves, wait_cost=price)
    grid = rp.Grid.from_text(rows, costs=costs)
    return forced(rp.Problem(grid, moves=moves, rules=rules), strategy)


each_strategy = pytest.mark.parametrize("strategy", Strategy, ids=lambda strategy: strategy.name)


# Searches by frames are not for long routes, which the next test covers.
@pytest.mark.parametrize(
    "strategy", sorted({*Strategy} - {Strategy.BIT_ROWS, *BY_FRAMES}), ids=lambda s: s.name
)
def test_a_route_of_over_65535_steps(strategy):
    route = strip(strategy, 70_000).solve()
    assert route.cost == 70_000
    assert np.asarray(route)[:, 1].tolist() == list(range(70_001))


def test_a_winding_route_of_over_65535_ticks_among_falling_walls():
    tiles = np.full((381, 381), ".")
    tiles[1::4, :-1] = tiles[3::4, 1:] = "#"
    tiles[-1, 9] = "v"
    grid = rp.Grid.from_text(list(map("".join, tiles)))
    problem = rp.Problem(grid, (0, 0), (380, 380), rules=[rp.MovingWalls(tiles="v")])
    assert Strategy.BIT_ROWS in problem.planner.strategies
    for name in under_each_plan(problem, unpruned=False):
        assert problem.solve().cost == 191 * 380 + 380, name


@each_strategy
@pytest.mark.parametrize("price", [2**24 + 1, 2**32 + 1, 2**53 // 7])
def test_large_whole_costs_are_exact(strategy, price):
    route = strip(strategy, 7, price).solve()
    assert (route.cost, route.steps[-1].cost) == (7 * price, 7 * price)
    assert type(route.cost) is int


def test_a_later_arrival_that_saves_a_little_of_a_huge_cost_is_kept():
    grid = rp.Grid(costs=[[1, 5, 10**14], [1, 1, 1]])
    problem = rp.Problem(grid, (0, 0), (0, 2), rules=[rp.Deadline(9)])
    for name in under_each_plan(problem):
        assert problem.solve().cost == problem.distances()[0, 2] == 10**14 + 3, name


@each_strategy
def test_a_total_just_past_2_to_the_53_is_refused(strategy):
    with pytest.raises(rp.LimitError, match=r"2\*\*53"):
        strip(strategy, 3, (2**53 + 1) // 3).solve()


@pytest.mark.parametrize("entry", [255, 256, 2**24 + 1, 2**31 - 1, 2**31, 2**36 + 1])
def test_entry_costs_add_up_exactly(entry):
    problem = rp.Problem(rp.Grid(costs=np.full((1, 70_001), entry)), (0, 0), (0, 70_000))
    for name in under_each_plan(problem):
        assert problem.solve().cost == 70_000 * entry, name
        assert (problem.distances()[0] == np.arange(70_001) * entry).all(), name


@pytest.mark.parametrize("needed", [254, 255, 256, 65_535, 65_536])
@pytest.mark.parametrize("rule", [rp.BreakWalls, rp.Stamina, rp.Deadline])
def test_a_budget_that_is_just_enough(rule, needed):
    walls = np.full((1, needed + 1), rule is rp.BreakWalls)
    walls[0, 0] = False
    for amount, cost in ((needed, needed), (needed - 1, None)):
        problem = rp.Problem(walls, (0, 0), (0, needed), rules=[rule(amount)])
        for name in under_each_plan(problem, unpruned=needed <= 256):
            route = problem.solve()
            assert (route and route.cost) == cost, name


@pytest.mark.parametrize("amount", [2**31, *range(2**32 - 3, 2**32 + 2), 2**52])
def test_the_last_unit_of_a_huge_budget_counts(amount):
    # After one step, the stamina left is just enough for the cliff or just too little.
    for cliff, cost in ((amount - 1, 2), (amount, math.inf)):
        grid = rp.Grid(heights=[[0, 0, cliff]])
        problem = rp.Problem(grid, (0, 0), (0, 2), rules=[rp.Stamina(amount)])
        for name in under_each_plan(problem, unpruned=False):
            route = problem.solve()
            assert (route.cost if route else math.inf) == problem.distances()[0, 2] == cost, name


@pytest.mark.parametrize("amount", [2**32 - 2, 2**32 - 1, 2**32, 2**60 + 1, 2**63, 2**64, 10**30])
def test_a_huge_budget_is_reported_to_the_unit(amount):
    problem = rp.Problem("S##G", rules=[rp.BreakWalls(amount)])
    for name in under_each_plan(problem):
        assert problem.solve().steps[-1].states == (amount - 2,), name


@pytest.mark.parametrize("guards", [6, 9, 10, 16], ids=lambda n: f"period {math.prod(PRIMES[:n])}")
@pytest.mark.parametrize("tick", [0, 2**16 - 3, 2**31 - 3])
def test_clocks_keep_time_whatever_their_common_period(guards, tick):
    # Each guard leaves its cell of the corridor free on one tick in its period.
    periods = PRIMES[:guards]
    patrols = [[(1, n)] + [(0, 2 * n + 1)] * (period - 1) for n, period in enumerate(periods)]
    arrival = tick
    for period in periods:
        arrival += 1 + -(arrival + 1) % period + 1
    walls = [[0] * (2 * guards + 1), [1] * (2 * guards + 1)]
    problem = rp.Problem(walls, goal=(0, 2 * guards), rules=[rp.Guards(patrols)])
    after = rp.Step(rp.WAIT, (0, 0), tick, 0, (None,))
    for name in under_each_plan(problem):
        assert problem.solve(after=after).cost == arrival - tick, name


def test_a_slow_hazard_does_not_wrap_round_to_an_early_tick():
    problem = rp.Problem("*....S.G", rules=[rp.Hazard(every=2**30)])
    for name in under_each_plan(problem):
        assert problem.solve(goal=(0, 4)).cost == 1, name  # which closes at tick 2**32
