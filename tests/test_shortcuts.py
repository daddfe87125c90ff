"""The general search's shortcuts: they are exact, and they keep mixes of rules small."""

import logging

import numpy as np
import pytest
from oracle.plans import in_rounds
from oracle.product_twins import Tank
from soak_shortcuts import EXPECTED, compare
from workloads import serpentine

import rulepath as rp
from rulepath.search.guidance import Guidance
from rulepath.search.limits import Limits
from rulepath.search.pricing import Corridor, Prices, Pricing
from rulepath.search.strategies import Strategy
from rulepath.search.tabulation import Tabulation

SIDE = 150
# Far too little for the states that these mixes have when nothing guides the search.
LITTLE_MEMORY = 2**25


# They bring out the verdicts that the first few miss.
RARE_SEEDS = (69, 73, 100, 121, 139, 143, 179, 221, 263, 286, 299, 516, 1271)


def test_answers_agree_with_the_product_graph_and_each_shortcut_both_holds_and_fails():
    tally = compare([*range(60), *RARE_SEEDS], most_states=12_000)
    assert [verdict for verdict in EXPECTED if not tally[verdict]] == []


def open_map(things="", costs=None):
    """S and G in opposite corners of an empty room, with things along its top row."""
    top = "S" + "".join(f"..{thing}" for thing in things)
    rows = [top.ljust(SIDE, "."), *["." * SIDE] * (SIDE - 2), "G".rjust(SIDE, ".")]
    return rp.Grid.from_text(rows, costs=costs)


class StepLimit(rp.Rule):
    initial = 0

    def __init__(self, most):
        self.most = most

    def step(self, steps, move, tile):
        return steps + 1 if steps < self.most else rp.BLOCKED


def test_sixteen_items_take_a_table_and_not_a_map_for_each_subset():
    items = [cell for n in range(1, 9) for cell in ((0, 10 * n), (5 * n, 0))]
    route = rp.find_path(open_map(), rules=[rp.Collect(items)], max_memory=4 * LITTLE_MEMORY)
    assert set(items) <= set(route.cells)
    assert route.cost == 2 * (SIDE - 1) + 2 * 40  # down the side and back, then along the top


class OwnKeys(rp.Rule):
    initial, tiles = frozenset(), "abcdefhijklmnopqrtuvA"

    def step(self, held, move, tile):
        if tile == "A" and "a" not in held:
            return rp.BLOCKED
        return held | {tile} if tile.islower() else held


class KeyAndEndlessFuel(rp.Rule):
    initial, tiles = (False, 10**9), "aA"

    def step(self, state, move, tile):
        has_key, fuel = state
        return rp.BLOCKED if tile == "A" and not has_key else (has_key or tile == "a", fuel - 1)


def locked_room(keys):
    """The goal is behind the door "A". The key "a" lies ten cells off every straight way."""
    tiles = np.full((SIDE, SIDE), ".")
    tiles[20, 20], tiles[-1, -1], tiles[-2, -2:], tiles[-1, -2] = "S", "G", "#", "A"
    for number, key in enumerate(keys):
        tiles[10 + 5 * number, 40 + (37 * number) % 90] = key
    return rp.Grid.from_text(list(map("".join, tiles)))


@pytest.mark.parametrize("rule", [OwnKeys(), KeyAndEndlessFuel()], ids=["sets", "counter"])
def test_a_users_rule_of_too_many_states_is_searched_only_where_they_matter(rule):
    grid = locked_room(rule.tiles[:-1])
    route = rp.find_path(grid, rules=[rule], max_memory=8 * LITTLE_MEMORY)
    assert route.cost == len(route.steps) == 2 * (SIDE - 21) + 20
    assert (10, 40) in route.cells


def test_a_route_beyond_the_cut_is_found_if_it_is_cheaper():
    class Toll(KeyAndEndlessFuel):
        """The door costs nothing once the fuel is low enough."""

        def cost(self, state, move, tile):
            return 10**4 * (tile == "A" and state[1] > 10**9 - 3000)

    problem = rp.Problem("Sa" + "." * 20 + "AG", rules=[Toll()])
    problem.planner = in_rounds(problem.planner, 64)
    assert problem.solve().cost == 3003


def test_keys_without_a_door_are_dropped_but_still_shown():
    keys = "abcdefhijklmnopqrtuv"
    problem = rp.Problem(open_map(keys), rules=[rp.Keys(keys)])
    assert (problem.distances(max_memory=LITTLE_MEMORY) == np.indices((SIDE, SIDE)).sum(0)).all()
    assert problem.solve(goal=(0, 9)).steps[-1].states == (frozenset("abc"),)


def test_distances_past_many_doors_take_no_map_for_each_set_of_keys():
    keys = "abcdefhijklm"
    tiles = np.array([list(row) for row in str(open_map(keys)).splitlines()])
    for number, key in enumerate(keys, 1):
        tiles[10 * number], tiles[10 * number, 0] = "#", key.upper()
    problem = rp.Problem("\n".join(map("".join, tiles)), rules=[rp.Keys(keys)])
    field = problem.distances(max_memory=LITTLE_MEMORY)
    # The keys lie three cells apart, and each door needs the way to one more of them and back.
    assert field[10:130:10, 0].tolist() == [10 * n + 2 * 3 * n for n in range(1, 13)]
    assert field[-1, -1] == 2 * (SIDE - 1) + 2 * 3 * 12


def test_a_superset_of_keys_dominates_where_doors_are_everywhere():
    keys, rng = "abcdefhijklm", np.random.default_rng(0)
    tiles = np.array([list(row) for row in str(open_map(keys)).splitlines()])
    tiles[1:-1] = rng.choice(list(keys.upper()), tiles[1:-1].shape)
    tiles[1:-1, 3 * len(keys) :] = "M"
    tiles[1, : 3 * len(keys)] = "."
    costs = rng.integers(1, 9, tiles.shape)
    costs[0], costs[1] = 1, 50  # so the cheapest route passes every key
    grid = rp.Grid.from_text(list(map("".join, tiles)), costs=costs)
    route = rp.find_path(grid, rules=[rp.Keys(keys)], max_memory=LITTLE_MEMORY)
    assert route.cost == rp.find_path(rp.Grid(costs=costs), (0, 0), (SIDE - 1, SIDE - 1)).cost


def test_a_users_counter_on_terrain_costs_what_stamina_does():
    grid = open_map(costs=np.random.default_rng(0).integers(1, 30, (SIDE, SIDE)) ** 2)
    costs = [
        rp.find_path(grid, rules=rules, max_memory=LITTLE_MEMORY).cost
        for rules in ([StepLimit(2 * SIDE - 2)], [rp.Stamina(2 * SIDE - 2)], [])
    ]
    assert costs[0] == costs[1] > costs[2]


def test_a_users_tank_on_terrain_costs_what_stamina_with_refills_does():
    grid = open_map("." * 29 + "=", costs=np.random.default_rng(0).integers(1, 9, (SIDE, SIDE)))
    costs = [
        rp.find_path(grid, rules=rules, max_memory=LITTLE_MEMORY).cost
        for rules in (
            [Tank.Own(220, refill=999)],
            [rp.Stamina(220, refills={"=": 999})],
            [rp.Stamina(999, refills={"=": 999})],
        )
    ]
    assert costs[0] == costs[1] > costs[2]


def test_a_guard_that_seals_a_corner_does_not_bring_in_the_other_guards_periods():
    patrols = [[(9 * n, col) for col in range(9, 9 + n)] for n in (7, 11, 13, 16)]
    patrols += [[(SIDE - 1, SIDE - 2)], [(SIDE - 2, SIDE - 1)]]
    problem = rp.Problem(open_map(), rules=[rp.Guards(patrols)])
    assert problem.solve(max_memory=LITTLE_MEMORY) is None
    assert np.isinf(problem.distances(max_memory=LITTLE_MEMORY)).sum() == 3


def test_a_long_wait_for_a_cell_to_open_is_one_step_of_the_search():
    ticks = np.zeros((SIDE, SIDE), int)
    ticks[-1, -1] = 100_000
    route = rp.find_path(open_map(), rules=[rp.OpensAt(ticks)], max_memory=LITTLE_MEMORY)
    assert (route.cost, len(route.cells), route.cells[-1]) == (100_000, 100_001, (149, 149))


@pytest.mark.parametrize(("tick", "sweeps"), [(500, True), (10**6, False)])
def test_ticks_are_not_swept_through_a_long_wait(tick, sweeps):
    ticks = np.full((SIDE, SIDE), tick)
    grid = open_map(costs=np.random.default_rng(0).integers(1, 9, (SIDE, SIDE)))
    strategies = rp.Problem(grid, rules=[rp.OpensAt(ticks)]).planner.strategies
    assert (Strategy.TICK_SWEEP in strategies) == sweeps


@pytest.mark.parametrize("moves", [rp.Moves.four(), rp.Moves.eight()], ids=["four", "eight"])
def test_a_search_that_is_well_on_its_way_is_not_stopped_for_a_bound(moves):
    costs = 1 + (np.random.default_rng(2).random((1000, 1000)) < 0.03)
    problem = rp.Problem(rp.Grid(costs=costs), (0, 0), (999, 999), moves, [rp.BreakWalls(1)])
    (opening,) = problem.planner.plan.route
    outcome = problem.planner.search(opening, problem.planner.compile(problem.query()), Limits())
    assert outcome.states > opening.state_limit
    assert outcome.cost == pytest.approx(rp.distances(problem.grid, (0, 0), moves)[-1, -1])


def test_a_corridor_that_fills_the_map_is_swept(caplog):
    caplog.set_level(logging.DEBUG, "rulepath.search")
    route = rp.find_path(serpentine(301), (0, 0), (300, 300), rp.Moves.eight(), [rp.BreakWalls(1)])
    assert route.cost == 101 * 300 + 300  # along every row of the corridor, and down
    assert caplog.messages[-1].startswith("cost_sweep: settled it")


def test_a_rule_that_never_lets_a_route_end_is_a_bound_with_no_events():
    class Unsatisfied(rp.Rule):
        initial = 0

        def accepts(self, state):
            return False

    grid = open_map(costs=np.random.default_rng(0).integers(1, 9, (SIDE, SIDE)))
    problem = rp.Problem(grid, rules=[Unsatisfied()])
    problem.planner = in_rounds(problem.planner, SIDE**2)
    assert problem.solve() is None


@pytest.mark.parametrize("when", [(False,), (False, False)])
def test_walls_that_may_never_be_broken_stay_shut_while_waits_are_put_off(when):
    grid = open_map(costs=np.random.default_rng(0).integers(1, 9, (SIDE, SIDE)))
    grid = grid.replace({(SIDE // 2, col): "#" for col in range(SIDE)})
    problem = rp.Problem(grid, rules=[rp.BreakWalls(1, when=when), rp.Guards([[(9, 9), (9, 8)]])])
    assert problem.solve() is None
    assert np.isinf(problem.distances()[SIDE // 2 :]).all()


def test_a_rule_may_fail_on_a_case_that_no_route_meets():
    class Fussy(rp.Rule):
        initial, tiles = 0, "x"

        def step(self, count, move, tile):
            assert tile != "x"
            return (count + 1) % 100

    rows = [row.ljust(SIDE, ".") for row in ["x#S", "##", *["."] * (SIDE - 2)]]
    grid = rp.Grid.from_text(rows, costs=np.random.default_rng(0).integers(1, 9, (SIDE, SIDE)))
    costs = [
        rp.find_path(grid, goal=(SIDE - 1, 0), rules=rules).cost
        for rules in ([Fussy()], [rp.Collect([]), rp.Keys({"x": "X"})])
    ]
    assert costs[0] == costs[1]


def test_the_route_does_not_depend_on_earlier_queries(caplog):
    grid = open_map("$$$$$$$", costs=np.random.default_rng(0).integers(1, 3, (SIDE, SIDE)))
    problem = rp.Problem(grid, rules=[rp.Collect("$"), StepLimit(1000)])
    with caplog.at_level(logging.DEBUG, "rulepath.search"):
        assert problem.solve().cells == problem.solve().cells
    half = len(caplog.messages) // 2
    assert caplog.messages[:half] == caplog.messages[half:] != []


def test_prices_peak_where_two_routes_cost_the_same():
    pricing = Pricing([4, np.inf])
    pricing.record(Prices((0, 0)), cost=100, spent=[10, 100])
    pricing.record(pricing.next_prices(), cost=116, spent=[2, 100])
    peak = pricing.next_prices()
    assert peak.each == pytest.approx((2, 0))
    pricing.record(peak, cost=100, spent=[10, 100])
    assert pricing.next_prices() is None


def test_trials_go_on_until_no_route_in_the_corridor_beats_the_peak():
    pricing = Pricing([4, np.inf])
    pricing.record(Prices((0, 0)), cost=100, spent=[10, 100])
    pricing.record(pricing.next_prices(), cost=116, spent=[2, 100], is_trial=True)
    peak = pricing.next_prices()
    assert pricing.needs_trial(peak)
    pricing.record(peak, cost=100, spent=[10, 100], is_trial=True)
    assert pricing.next_prices() == peak  # a trial is no bound, so one is still to be made
    assert not pricing.needs_trial(peak)


def test_a_trial_that_keeps_to_the_budget_shows_that_least_spending_proves_nothing():
    pricing, spending = Pricing([4, np.inf]), Prices((1, 0), counts_costs=False)
    pricing.record(Prices((0, 0)), cost=100, spent=[90, 100])
    assert pricing.last_is_far_over
    assert pricing.needs_trial(spending)
    assert not pricing.is_affordable(spending)
    pricing.record(spending, cost=300, spent=[4, 100], is_trial=True)
    assert pricing.is_affordable(spending)
    assert not pricing.last_is_far_over


def test_a_corridor_covers_the_cells_near_a_route():
    corridor, expected = Corridor((160, 160)), np.zeros((160, 160), bool)
    corridor.add(np.array([0, 80 * 160 + 90, 2**32 - 1], np.uint32))
    expected[:6, :6] = expected[75:86, 85:96] = True
    assert (corridor.cells == expected).all()


@pytest.mark.parametrize(
    "slow", [(Tabulation, "extend"), (Guidance, "improve")], ids=["table", "bound"]
)
def test_a_timeout_between_searches_names_the_rule_too(slow, monkeypatch):
    limits = Limits(timeout=60)

    def take_too_long(*_, **__):
        raise limits.out_of_time()

    monkeypatch.setattr(*slow, take_too_long)
    problem = rp.Problem(open_map(), moves=rp.Moves.eight(), rules=[rp.Stamina(400)])
    problem.planner = in_rounds(problem.planner)
    with pytest.raises(rp.LimitError, match=r"60 s; Stamina multiplied the states by up to 401$"):
        problem.solve_within(None, None, None, limits)


def test_a_limit_names_the_rules_that_multiplied_the_states():
    items = [(row, col) for row in range(1, 40, 5) for col in range(1, 40, 5)]
    rules = [rp.Guards([[(0, 9), (0, 10), (0, 11)]]), rp.Collect(items)]
    message = r"Collect multiplied the states by [\d,]+ or more, and Guards by up to 3"
    with pytest.raises(rp.LimitError, match=f"max_memory of 1,000,000 bytes; {message}"):
        rp.find_path(open_map(), rules=rules, max_memory=10**6)
