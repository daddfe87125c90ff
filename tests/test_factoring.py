"""Users' rules whose states hold a counter, or more than matters, are rewritten exactly."""

import logging
import random
from collections import Counter
from hashlib import blake2s

import numpy as np
import pytest
from oracle.plans import in_rounds, reference_answers, replay, same_cost, same_distances
from oracle.product_twins import Boots, OwnKeys, TicketAndFuel, Turns
from oracle.world import TooLargeError
from test_shortcuts import LITTLE_MEMORY, SIDE, open_map

import rulepath as rp
from rulepath.search.factoring import NumericFields, ranked
from rulepath.search.limits import Limits
from rulepath.search.tabulation import Tabulation


class Compound(rp.Rule):
    """A random small automaton beside a counter. With a flaw, one answer breaks that pattern."""

    tiles = "xy"

    def __init__(self, seed):
        rng = random.Random(seed)
        self.seed, self.size, self.limit = seed, rng.randint(1, 3), rng.choice([2, 8, 9, 11])
        self.sign, self.unit = rng.choice([1, -1]), rng.choice([1, 1, 3, 0.5])
        self.prices = {tile: rng.choice([0, 0, 1, 3]) for tile in "xy"}
        self.refills = {tile: rng.choice([0, 0, 0, 2, 99]) for tile in "xy"}
        self.spending, self.charges = rng.choice(["all", "move", "state"]), rng.random() < 0.3
        self.flaw = rng.choice([None, None, "count", "block", "cost", "accepts"])
        self.flawed = 0, rng.randrange(1, self.limit)
        self.landmarks = rng.choice(["", "", "y"])
        self.initial = self.state(0, rng.choice([0, 0, 1]), False)

    def state(self, mode, spent, has_seen_x):
        return has_seen_x, self.sign * self.unit * spent, mode

    def parts(self, state):
        return state[2], round(abs(state[1]) / self.unit)

    def drawn(self, *key):
        digest = blake2s(repr((self.seed, *key)).encode(), digest_size=4).digest()
        return int.from_bytes(digest) / 2**32

    def step(self, state, move, tile):
        (mode, spent), way = self.parts(state), move.offset
        flaw = self.flaw if (mode, spent) == self.flawed and way[0] >= 0 else None
        key = {"all": None, "move": (way,), "state": (way, mode)}[self.spending]
        spent += (key is None or self.drawn(key) < 0.6) + self.prices.get(tile, 0)
        draw = self.drawn(mode, way, tile, move.target)
        if spent > self.limit or draw < 0.05 or flaw == "block":
            return rp.BLOCKED
        spent = max(spent - self.refills.get(tile, 0) - 2 * (flaw == "count"), 0)
        return self.state(int(draw * self.size), spent, state[0] or tile == "x")

    def cost(self, state, move, tile):
        is_flawed = self.flaw == "cost" and self.parts(state) == self.flawed
        return 5 * is_flawed + self.charges * int(3 * self.drawn(state[2], tile))

    def accepts(self, state):
        return state[2] < 2 and not (self.flaw == "accepts" and self.parts(state) == self.flawed)


class Restless(Compound):
    def wait(self, state):
        return self.step(state, rp.WAIT, ".")


class Timer(Compound):
    """Its count never runs out, but "y" needs some of it left, and steps cost more without any."""

    def __init__(self, seed):
        super().__init__(seed)
        self.size, self.limit, self.pace = min(self.size, 2), 17, 1 + 2 * (seed % 3)
        self.flawed, self.initial = (0, seed % 17), self.state(0, 0, False)

    def step(self, state, move, tile):
        mode, spent = self.parts(state)
        flaw = self.flaw if (mode, spent) == self.flawed else None
        if (tile == "y" and spent > 8) or flaw == "block":
            return rp.BLOCKED
        spent += self.pace if move.offset[0] else 1
        spent = 0 if flaw == "count" else max(spent - 7 * (tile == "x"), 0)
        mode = int(self.drawn(mode, move.offset, tile, move.target) * self.size)
        return self.state(mode, min(spent, self.limit), False)

    def cost(self, state, move, tile):
        return super().cost(state, move, tile) + self.parts(state)[1] // 6


class RestlessTimer(Timer, Restless):
    pass


def random_problem(seed, kinds):
    rng = random.Random(seed)
    rows, cols = rng.randint(3, 5), rng.randint(4, 6)
    tiles = np.array(rng.choices(".#xy", [12, 2, 2, 1], k=rows * cols)).reshape(rows, cols)
    tiles[:2, :2], tiles[-2:, -2:] = ".", "."
    other = rng.choice(
        [
            [],
            [rp.BreakWalls(1)],
            [rp.BreakWalls(None)],
            [rp.SpecialMoves(1, rp.Moves.knight())],
            [rp.Stamina(rows + cols)],
            [rp.Collect([(0, 1), (rows - 1, cols - 2)])],
            [rp.Guards([[(1, 1), (1, 0)]])],
            [rp.Facing()],
            [rp.WrapEdges()],
            [rp.Size(1, 2)],
            [Turns.Own(8)],
        ]
    )
    rules = [*other, rng.choice(kinds)(seed)]
    rng.shuffle(rules)
    costs = rng.choice([None, np.reshape(rng.choices([1, 2, 7], k=rows * cols), (rows, cols))])
    grid = rp.Grid.from_text(["".join(row) for row in tiles], costs=costs)
    moves = rng.choice(
        [rp.Moves.four(), rp.Moves.four(), rp.Moves.eight(), rp.Moves.hexagonal("odd-r")]
    )
    goal = rng.choice([(rows - 1, cols - 2)] * 5 + [rp.OUTSIDE])
    return rp.Problem(grid, (0, 0), goal, moves, rules)


def compare(seeds, caplog, kinds):
    """Counts the rewrites that were made."""
    for seed in seeds:
        try:
            problem = random_problem(seed, kinds)
            cost, distances = reference_answers(problem, 1000)
        except (rp.InputError, TooLargeError):
            continue
        problem.planner = in_rounds(problem.planner)
        with caplog.at_level(logging.DEBUG, "rulepath.search"):
            route = problem.solve()
            assert same_distances(problem.distances(), distances), seed
        assert same_cost(None if route is None else route.cost, cost), seed
        if route is not None:
            replay(problem.model, problem.model.start_at((0, 0)), route, problem.goal)
    return Counter(record.args[0] for record in caplog.records)


def test_random_rules_with_counters_agree_with_the_reference_search(caplog):
    tally = compare(range(120), caplog, [Compound, Compound, Restless])
    assert min(tally[n] for n in ("a counter as a budget", "counted copies of moves")) >= 5
    assert tally["fewer states"] >= 5


def test_random_rules_with_timers_agree_with_the_reference_search(caplog):
    assert compare(range(100), caplog, [Timer, Timer, RestlessTimer])["ranked states"] >= 20


@pytest.mark.parametrize("flaw", [None, "step", "block", "cost", "accepts"])
def test_states_are_ranked_only_if_none_is_worse_than_a_lower_one(flaw):
    class Worn(rp.Rule):
        initial = 20

        def step(self, left, move, tile):
            if left == 5 and flaw in ("step", "block") and move.offset == (0, 1):
                return 0 if flaw == "step" else rp.BLOCKED
            return max(left - 1, 0)

        def cost(self, left, move, tile):
            return int(left == 0 or (left, flaw) == (5, "cost"))

        def accepts(self, left):
            return (left, flaw) != (5, "accepts")

    model = rp.Problem("S.G", rules=[Worn()]).model
    tabulation = Tabulation(model, model.modes.initial, any_mode=False)
    tabulation.extend(10**4, Limits())
    table = ranked(tabulation.tables[0], NumericFields(tabulation.tables[0]), Limits())
    assert (table is None) == bool(flaw)
    assert flaw or table.standings == [(0, left) for left in table.states]


TERRAIN = np.random.default_rng(0).integers(1, 30, (SIDE, SIDE))


def test_a_limit_on_turns_needs_no_map_for_each_count():
    grid = open_map(costs=TERRAIN)
    free, limited = (
        rp.find_path(grid, rules=rules, max_memory=LITTLE_MEMORY) for rules in ([], [Turns.Own(60)])
    )
    ways = np.diff(limited.cells, axis=0)
    assert (ways[1:] != ways[:-1]).any(axis=1).sum() <= 60
    assert limited.cost == least_cost_with_turns(TERRAIN, 60) > free.cost


def test_a_timer_needs_no_map_for_each_count():
    rows = str(open_map("." * 9 + "z")).splitlines()
    rows[SIDE // 2] = "^" * SIDE
    grid = rp.Grid.from_text(rows, costs=TERRAIN)
    own = rp.Problem(grid, rules=[Boots.Own(900)])
    with_doors = rp.Grid.from_text([row.replace("^", "Z") for row in rows], costs=TERRAIN)
    by_a_key = rp.Problem(with_doors, rules=[rp.Keys("z")])
    assert own.solve(max_memory=LITTLE_MEMORY).cost == by_a_key.solve().cost
    assert (own.distances(max_memory=2 * LITTLE_MEMORY) == by_a_key.distances()).all()


@pytest.mark.parametrize(
    "states",
    [[None, *range(1, 900)], [None, *range(900, 1, -1)], [(n > 0, n) for n in range(900)]],
    ids=["left", "age", "flag"],
)
def test_a_timer_may_be_written_in_other_ways(states):
    left_in = {state: left for left, state in enumerate(states)}

    class Written(Boots.Own):
        initial = states[0]

        def step(self, state, move, tile):
            left = super().step(left_in[state], move, tile)
            return left if left is rp.BLOCKED else states[left]

    grid = open_map("." * 9 + "z", TERRAIN).replace({(SIDE // 2, n): "^" for n in range(SIDE)})
    plain, written = (
        rp.distances(grid, rules=[rule(899)], max_memory=2 * LITTLE_MEMORY)
        for rule in (Boots.Own, Written)
    )
    assert (plain == written).all()


def least_cost_with_turns(costs, turns):
    """From corner to corner, by one straight run after another."""
    least = np.full(costs.shape, np.inf)
    least[0, 0] = 0
    for _ in range(turns + 1):
        before = least.copy()
        for quarter in range(4):
            sums = np.rot90(costs, quarter).cumsum(axis=1)
            after_a_run = np.minimum.accumulate(np.rot90(before, quarter) - sums, axis=1) + sums
            least = np.minimum(least, np.rot90(after_a_run, -quarter))
    return least[-1, -1]


@pytest.mark.parametrize("fuel", [2 * SIDE - 3, 2 * SIDE - 2, 2 * SIDE + 4])
def test_a_key_and_fuel_in_one_state_cost_what_two_built_in_rules_do(fuel):
    rows = str(open_map("." * 9 + "t")).splitlines()
    rows[SIDE // 2] = "T" * SIDE
    grid = rp.Grid.from_text(rows, costs=TERRAIN)
    own, built_in = (
        rp.find_path(grid, rules=rules, max_memory=LITTLE_MEMORY)
        for rules in ([TicketAndFuel.Own(fuel)], [rp.Keys("t"), rp.Stamina(fuel)])
    )
    assert (own and own.cost) == (built_in and built_in.cost)
    assert (own is None) == (fuel < 2 * SIDE - 2)


def test_a_users_keys_without_doors_are_merged_away_but_still_shown():
    keys = "abcdefhij"
    rows = str(open_map(keys)).splitlines()
    rows[SIDE // 2] = "J" * SIDE
    problem = rp.Problem(rp.Grid.from_text(rows), rules=[OwnKeys.Own(keys)])
    field = problem.distances(max_memory=LITTLE_MEMORY)
    assert (field[-1, 0], field[-1, -1]) == (SIDE - 1 + 2 * 27, 2 * SIDE - 2)
    assert problem.solve(goal=(0, 9)).steps[-1].states == (frozenset("abc"),)


@pytest.mark.parametrize(
    "counter", [Turns.Own(60), TicketAndFuel.Own(2 * SIDE)], ids=["turns", "fuel"]
)
def test_no_rule_is_asked_the_same_thing_twice(counter):
    calls = Counter()

    class Watched(rp.Rule):
        def __init__(self, rule):
            self.rule, self.initial = rule, rule.initial

        def step(self, state, move, tile):
            calls[self, state, move, tile] += 1
            return self.rule.step(state, move, tile)

    class NoLeftAfterUp(rp.Rule):
        initial = False

        def step(self, went_up, move, tile):
            return rp.BLOCKED if went_up and move.offset == (0, -1) else move.offset == (-1, 0)

    grid = open_map(costs=TERRAIN**2)
    problem = rp.Problem(grid, rules=[Watched(counter), Watched(NoLeftAfterUp())])
    assert problem.solve().steps[-1].states == problem.solve().steps[-1].states
    assert set(calls.values()) == {1}


def test_a_tile_that_only_landmarks_have_is_always_entered_with_a_target():
    class Coins(rp.Rule):
        initial, tiles, landmarks = frozenset(), "$", "$"

        def step(self, taken, move, tile):
            targets.add(move.target if tile == "$" else "floor")
            return taken | {move.target} if tile == "$" else taken

        def accepts(self, taken):
            return len(taken) == 8

    targets, grid = set(), open_map("$" * 8, costs=TERRAIN)
    own, built_in = (rp.find_path(grid, rules=[rule]) for rule in (Coins(), rp.Collect("$")))
    assert own.cost == built_in.cost
    assert targets == {"floor", *grid.find("$")}


def test_a_row_of_large_states_is_given_up_at_the_memory_limit():
    calls = Counter()

    class Bulky(rp.Rule):
        initial, landmarks = b"", tuple((row, col) for row in (70, 71) for col in range(SIDE))

        def step(self, state, move, tile):
            calls[move.target is not None] += 1
            return repr(move.target).encode() * 10**4 if move.target else state

    grid = open_map(costs=TERRAIN).replace({(69, col): "#" for col in range(SIDE)})
    assert rp.find_path(grid, rules=[Bulky()], max_memory=2**23) is None
    assert 0 < calls[True] < 100  # of 1,200, each for a state of about 100 kB
