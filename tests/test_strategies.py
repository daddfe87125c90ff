"""Each specialised strategy, and the planner's bets, against the general search on larger maps."""

import math
import os
import random
import string
import subprocess
import sys

import numpy as np
import pytest
from oracle.plans import only, run_alone

import rulepath as rp
from rulepath._kernel import Status
from rulepath.model.transition import Refusal
from rulepath.search.answering import find_route
from rulepath.search.limits import Limits
from rulepath.search.plan import BY_FRAMES, Attempt, options
from rulepath.search.strategies import FIELD_STRATEGIES, Strategy

MAPS = int(os.environ.get("EXAMPLES", "100")) // 4
# Jump points scan 56 cells at a time, and bit rows hold 64 to a word.
SIDES = (55, 56, 57, 63, 64, 65, 111, 112, 113, 127, 128, 129, 200)


class NoLongRuns(rp.Rule):
    initial = (None, 0)

    def step(self, state, move, tile):
        run = state[1] + 1 if move.offset == state[0] else 1
        return (move.offset, run) if run <= 3 else rp.BLOCKED


def draw_shape(rng, most_cells=40_000):
    long = rng.choice(SIDES)
    other = rng.choice([1, 2, rng.randint(3, 12), rng.randint(12, 40), rng.choice(SIDES)])
    other = min(other, most_cells // long)
    return (long, other) if rng.random() < 0.4 else (other, long)


def noise(rng, shape):
    return np.random.default_rng(rng.getrandbits(32)).random(shape)


def rooms(rng, shape):
    side = rng.randint(3, 20)
    walls = np.zeros(shape, bool)
    walls[side::side] = walls[:, side::side] = True
    return walls & (noise(rng, shape) > 2 / side)


def maze(rng, shape):
    """A binary-tree maze with a few loops."""
    walls = np.ones(shape, bool)
    walls[::2, ::2] = walls[0] = walls[:, 0] = False
    up = noise(rng, shape)[2::2, 2::2] < 0.5
    walls[1:-1:2, 2::2], walls[2::2, 1:-1:2] = ~up, up
    return walls & (noise(rng, shape) > rng.choice([0, 0.03]))


def serpentine(rng, shape):
    gap = rng.randint(2, 9)
    walls = np.zeros(shape, bool)
    walls[gap - 1 :: 2 * gap, :-1] = walls[2 * gap - 1 :: 2 * gap, 1:] = True
    return walls


def scattered(rng, shape):
    return noise(rng, shape) < rng.choice([0, 0.002, 0.02, 0.1, 0.2, 0.3, 0.4]) / (
        20 if min(shape) < 3 else 1
    )


def draw_tiles(rng, most_cells=40_000):
    shape = draw_shape(rng, most_cells)
    walls = rng.choice([scattered, scattered, scattered, rooms, maze, serpentine])(rng, shape)
    return np.where(walls, "#", ".")


def sprinkle(rng, tiles, tile, share):
    tiles[noise(rng, tiles.shape) < share] = tile
    tiles.flat[rng.randrange(tiles.size)] = tile


def grid_of(rng, tiles, **layers):
    tiles.flat[rng.choice([0, tiles.size - 1])] = "."  # somewhere to start
    return rp.Grid.from_text("\n".join(map("".join, tiles)), **layers)


def digits(rng, tiles, values):
    """Turns most of the floor into digits, and returns the layer that gives them `values`."""
    names = string.digits[: len(values)]
    picks = np.array(list(names))[(noise(rng, tiles.shape) * len(values)).astype(int)]
    chosen = (tiles == ".") & (noise(rng, tiles.shape) < 0.9)
    tiles[chosen] = picks[chosen]
    return dict(zip(names, values, strict=True))


def falling_walls(rng, tiles, *, sideways=False):
    rules, wrap = [], rng.random() < 0.5
    for tile in "vwx"[: rng.choice([1, 1, 2, 3])]:
        sprinkle(rng, tiles, tile, rng.choice([0.003, 0.03, 0.1]))
        shift = (
            rng.choice([1, 1, -1, -1, 0, 2, -3, 70]),
            rng.choice([0, 0, 1, -1, 5, -66]) if sideways else 0,
        )
        timing = rng.choice(["alternate", "simultaneous"])
        rules.append(rp.MovingWalls(shift, tile, wrap != (rng.random() < 0.2), timing))
    return rules


def four_ways(rng):
    cost, through = rng.choice([1, 1, 7]), rng.choice([[], [], [], [], [(1, 1)]])
    return [rp.Move(way, cost, through=through) for way in [(0, -1), (-1, 0), (0, 1), (1, 0)]]


def for_two_stacks(rng):
    tiles = draw_tiles(rng)
    heights = digits(rng, tiles, [0, 0, 0, 1, 3, 20, 90])
    rules = [rng.choice([rp.Stamina, rp.Deadline])(rng.choice([30, 90, 150, 300, 10**9]))]
    rules += [rp.ClimbLimit(20)] * (rng.random() < 0.2)
    return grid_of(rng, tiles, heights=heights), four_ways(rng), rules


def for_bit_blocks(rng):
    tiles, rules, layers = draw_tiles(rng, 13_000), [], {}
    if rng.random() < 0.7:
        breakable = rng.choice(["#", "#", "%", "#%"])
        if "%" in breakable:
            sprinkle(rng, tiles, "%", 0.2)
        limit = rng.choice([0, 1, 1, 1, 2, 3, 5, 10, 33, 254, 999, None, None])
        rules.append(rp.BreakWalls(limit, breakable))
    if rng.random() < 0.15:
        layers["heights"] = digits(rng, tiles, [0, 0, 0, 1, 3, 20, 90])
        rules.append(rp.ClimbLimit(20))
    if rng.random() < 0.15:
        sprinkle(rng, tiles, rng.choice("<>^v"), 0.05)
        rules.append(rp.OneWay())
    return grid_of(rng, tiles, **layers), four_ways(rng), rules


def over_terrain(rng, values, flat_moves, solid_moves, rules=()):
    """A map or a volume whose floor costs some of `values`, or anything in their range."""
    if rng.random() < 0.7:
        tiles, moves = draw_tiles(rng, 6000), rng.choice(flat_moves)
    else:
        shape = [rng.choice([1, 2, 3, 9, 14]) for _ in range(3)]
        tiles = np.where(noise(rng, shape) < rng.choice([0, 0.3]), "#", ".")
        moves = rng.choice(solid_moves)
    tiles.flat[0] = "."
    draws = noise(rng, tiles.shape)
    costs = np.array(values)[(draws * len(values)).astype(int)]
    if costs.dtype.kind == "f" and rng.random() < 0.6:
        costs = min(values) + draws * (max(values) - min(values))
    return rp.Grid(walls=tiles == "#", costs=costs), moves, rules


def for_cost_buckets(rng):
    in_bytes = [[0, 255], [0, 0, 0, 1], [255], [254, 255], [0], range(10), [1, 128, 255]]
    others = [[1.5, 9], [0.001, 0.25], [300, 301, 70_000], [0.7], [1, 1 + 1e-9], [0.1, 0.2, 0.3]]
    flat_moves = [
        rp.Moves.four(),
        rp.Moves.eight(1, rng.choice(["never", "one", "always"])),
        rp.Moves([rp.Move(offset, 3) for offset in [(0, 1), (1, 0), (-1, -2)]]),
        rp.Moves([(0, 1), (1, 0), (0, -1), (-1, 0), (0, 57)]),
    ]
    all_round = rp.Moves([move.offset for move in rp.Moves.twenty_six()])
    return over_terrain(rng, rng.choice(in_bytes + others), flat_moves, [rp.Moves.six(), all_round])


def for_delta_stepping(rng):
    values = [[1], [0, 1, 9], [0.0, 1], [0, 0, 0, 0.5], [1.5, 9], [1e-9, 1, 1e9], [7, 300, 10**6]]
    flat_moves = [
        rp.Moves.eight(corners=rng.choice(["never", "one", "always"])),
        rp.Moves.eight(spacing=(30, 0.02)),
        rp.Moves.four(),
        rp.Moves.knight(),
        rp.Moves([rp.Move((0, 1), 0), rp.Move((1, 0), 2.5), rp.Move((1, 0), 2), (-1, -1)]),
    ]
    solid_moves = [rp.Moves.six(spacing=(4, 1, 1)), rp.Moves.twenty_six()]
    rules = rng.choice([[], [rp.AverageCosts()]])
    return over_terrain(rng, rng.choice(values), flat_moves, solid_moves, rules)


def for_jump_points(rng):
    diagonal = rng.choice([math.sqrt(2), math.sqrt(2), 1.5, 1.001, 1.999])
    return grid_of(rng, draw_tiles(rng)), rp.Moves.eight(diagonal), []


def for_bit_rows(rng):
    tiles = draw_tiles(rng, 1600)
    rules = falling_walls(rng, tiles, sideways=True)
    wait = rng.random() < 0.6
    moves = rng.choice([rp.Moves.four(wait), rp.Moves.eight(1, "always", wait)])
    return grid_of(rng, tiles), moves, rules


class TollOnOnes(rp.Rule):
    """Every other entry into the tile "1" costs more."""

    initial, tiles = False, "1"

    def __init__(self, toll):
        self.toll = toll

    def step(self, is_due, move, tile):
        return is_due != (tile == "1")

    def cost(self, is_due, move, tile):
        return self.toll * (is_due and tile == "1")


def for_tick_sweep(rng):
    tiles = draw_tiles(rng, 600)
    costs = digits(rng, tiles, rng.choice([range(1, 10), [0, 1, 9], [0.1, 0.7, 2.5]]))
    wait = rng.random() < 0.7
    if rng.random() < 0.75:
        rules = falling_walls(rng, tiles, sideways=True)
        tiles.flat[1] = "v"
    elif rng.random() < 0.5:
        tiles.flat[rng.randrange(1, tiles.size - 1)] = "*"
        rules = [rp.Hazard(every=rng.choice([2, 5]))]
    else:
        rules = [rp.Deadline(rng.choice([20, 70, 200]))]
    if rng.random() < 0.3:
        frames = np.array([noise(rng, tiles.shape) < 0.1 * n for n in range(3)])
        rules.append(rp.Schedule(frames, repeat=rng.random() < 0.5))
    if rng.random() < 0.3:
        rules.append(rp.OpensAt((noise(rng, tiles.shape) ** 2 * 60).astype(int)))
    open_cells = [tuple(cell) for cell in np.argwhere(np.char.isdigit(tiles)).tolist()]
    one, other, third = (rng.choice(open_cells or [(0, 0)]) for _ in range(3))
    others = [
        rp.BreakWalls(2, extra_cost=rng.choice([0, 1]), when=rng.choice([None, (True, False)])),
        rng.choice([NoLongRuns(), TollOnOnes(rng.choice([3, 0.5]))]),
        rp.Collect([one, third]),
        rp.WrapEdges(),
        rp.Guards([[other]]),
    ]
    if one != other:
        others.append(rp.Portals([(one, other)]))
    rules += [rule for rule in others if rng.random() < 0.2]
    moves = rng.choice([rp.Moves.four(wait, rng.choice([0, 1, 30])), rp.Moves.eight(wait=wait)])
    return grid_of(rng, tiles, costs=costs), moves, rules


def for_layered_frames(rng):
    tiles = draw_tiles(rng, 900)
    rules = falling_walls(rng, tiles, sideways=True)
    rules += rng.choice([[], [rp.BreakWalls(2)], [NoLongRuns()]])
    floor = [tuple(cell) for cell in np.argwhere(tiles == ".").tolist()]
    if rng.random() < 0.4:
        rules.append(rp.Collect(rng.sample(floor, min(2, len(floor)))))
    wait = rng.random() < 0.7
    eight = rp.Moves.eight(1, rng.choice(["never", "always"]), wait)
    return grid_of(rng, tiles), rng.choice([rp.Moves.four(wait), eight]), rules


def for_cost_sweep(rng):
    tiles = draw_tiles(rng, 1500)
    values = [range(1, 10), [0, 1, 9], [0.1, 0.7, 2.5], [0, 0, 0.3], [1e-9, 1, 1e4]]
    layers = {"costs": digits(rng, tiles, rng.choice(values))}
    breaks = rp.BreakWalls(rng.choice([1, 4]), extra_cost=rng.choice([0, 2]))
    stamina = rp.Stamina(rng.choice([9, 60]))
    rules = rng.choice([[breaks], [stamina], [breaks, stamina], [NoLongRuns()]])
    if rng.random() < 0.3:
        layers["heights"] = digits(rng, tiles, [0, 0, 0, 1, 3, 20])
    rules += [rp.WrapEdges()] * (rng.random() < 0.2)
    return grid_of(rng, tiles, **layers), rng.choice([rp.Moves.four(), rp.Moves.eight()]), rules


def for_breadth_first(rng):
    kind = rng.choice(["bare", "breaks", "gates", "climbs", "fire", "walls", "modes"])
    tiles = draw_tiles(rng, 1200 if kind == "walls" else 5000)
    rules, layers = [], {}
    if kind == "climbs":
        layers["heights"] = digits(rng, tiles, [0, 0, 0, 1, 3, 20, 90])
        rules.append(rp.Stamina(rng.choice([60, 254, 255, 2**32 - 2])))
    elif kind == "gates":
        when = [True, *(rng.random() < 0.4 for _ in range(rng.choice([1, 2, 7, 8])))]
        rules.append(rp.BreakWalls(rng.randint(1, 4), when=rng.sample(when, len(when))))
    elif kind == "breaks" or (kind != "bare" and rng.random() < 0.4):
        rules.append(rp.BreakWalls(rng.choice([1, 3, 254, 255] if kind == "breaks" else [1, 3])))
    if kind == "fire" or rng.random() < 0.15:
        for tile in "*~"[: rng.randint(1, 2)]:
            sprinkle(rng, tiles, tile, 0.0003)
            rules.append(rp.Hazard(tile, every=rng.choice([1, 2, 5, 40])))
    if kind == "walls":
        rules += falling_walls(rng, tiles, sideways=True)[:1]
        tiles[(tiles == "w") | (tiles == "x")] = "."
    if kind == "modes":
        rules.append(NoLongRuns())
    moves = rng.choice([rp.Moves.four(), rp.Moves.four(False), rp.Moves.eight(1, wait=False)])
    return grid_of(rng, tiles, **layers), moves, rules


def for_the_planner(rng):
    """Many phases, uneven costs and loose budgets, which bring out every bet in the plan."""
    tiles = draw_tiles(rng, 600)
    layers = {"costs": digits(rng, tiles, rng.choice([[1], [0, 1, 9], [0.1, 0.7, 2.5]]))}
    rules = falling_walls(rng, tiles) if rng.random() < 0.8 else []
    rules += rng.choice([[], [rp.BreakWalls(2)], [rp.BreakWalls(33)], [rp.Stamina(70)]])
    wait = rng.random() < 0.7
    moves = rng.choice([rp.Moves.four(wait, rng.choice([0, 1, 3])), rp.Moves.eight(wait=wait)])
    return grid_of(rng, tiles, **layers), moves, rules


def draw_ends(rng, grid, *, several):
    floor = grid.find(".")

    def anywhere():
        return tuple(rng.choice([0, side - 1, rng.randrange(side)]) for side in grid.shape)

    start = rng.choice([floor[0], floor[-1], rng.choice(floor)])
    goal = rng.choice([anywhere(), anywhere(), rng.choice(floor), rng.choice(floor)])
    if several and rng.random() < 0.25:
        return [start, rng.choice(floor)], [goal, anywhere()]
    return [start], [goal]


def replay(model, query, route, goals):
    assert model.tilemap.index(route.cells[0]) in query.starts
    state, total = query.origin._replace(cell=route.cells[0]), 0
    for step in route.steps:
        result = model.attempt(state, model.board.moves.index(step.move))
        assert not isinstance(result, Refusal), (step, result)
        state, total = result[0], total + result[1]
        assert state.cell == step.cell
    assert model.is_goal(state, goals)
    assert route.cost == pytest.approx(total, rel=1e-11)


def compare(problem, strategy, seed):
    """Checks a few queries, and returns how many the strategy itself answered with a route."""
    rng = random.Random(seed)
    model = problem.model
    general, alone = only(problem.planner, Strategy.BEST_FIRST), only(problem.planner, strategy)
    several = strategy in (*FIELD_STRATEGIES, *BY_FRAMES)
    answered, after = 0, None
    for _ in range(4):
        starts, goals = draw_ends(rng, problem.grid, several=several)
        query = problem.query(None if after else starts, goals, after)
        expected = find_route(general, query, Limits())
        outcome = run_alone(alone, strategy, query)
        if outcome and expected is not None:
            assert outcome.cost == pytest.approx(expected.cost, rel=1e-11)
            answered += 1
        for planner in (alone, problem.planner):
            route = find_route(planner, query, Limits())
            assert (route is None) == (expected is None)
            if route is not None:
                assert route.cost == pytest.approx(expected.cost, rel=1e-11)
                assert route.spent.get("breaks") == expected.spent.get("breaks")
                replay(model, query, route, goals)
        resume = expected is not None and expected.steps and rng.random() < 0.5
        after = rng.choice(expected.steps) if resume else None
    return answered


def for_event_search(rng):
    rows, cols = rng.randint(2, 70), rng.randint(2, 70)
    tiles = [rng.choices(".#!|_", (20, 3, 0.2, 1, 1), k=cols) for _ in range(rows)]
    tiles[0][0] = "."
    costs = rng.choice([None, {"_": 3, "!": 0.5}])
    grid = rp.Grid.from_text(list(map("".join, tiles)), walls="#|", floor=".", costs=costs)
    return grid, rng.choice([rp.Moves.four(), rp.Moves.eight()]), [rp.Switches({"!": "|_"})]


def problems(draw, count):
    for seed in range(count):
        grid, moves, rules = draw(random.Random(f"{draw.__name__} {seed}"))
        yield seed, rp.Problem(grid, moves=moves, rules=rules)


DRAWS = {
    Strategy.TWO_STACKS: for_two_stacks,
    Strategy.BIT_BLOCKS: for_bit_blocks,
    Strategy.COST_BUCKETS: for_cost_buckets,
    Strategy.DELTA_STEPPING: for_delta_stepping,
    Strategy.JUMP_POINTS: for_jump_points,
    Strategy.BIT_ROWS: for_bit_rows,
    Strategy.EVENT_SEARCH: for_event_search,
    Strategy.TICK_SWEEP: for_tick_sweep,
    Strategy.LAYERED_FRAMES: for_layered_frames,
    Strategy.COST_SWEEP: for_cost_sweep,
    Strategy.BREADTH_FIRST: for_breadth_first,
    Strategy.BEST_FIRST: for_the_planner,
}


@pytest.mark.parametrize("strategy", Strategy, ids=lambda strategy: strategy.name)
def test_routes_are_legal_and_as_cheap_as_those_of_the_general_search(strategy):
    answered = 0
    for seed, problem in problems(DRAWS[strategy], MAPS):
        try:
            answered += compare(problem, strategy, seed)
        except AssertionError as error:
            error.add_note(f"seed {seed}: {problem!r}")
            raise
    assert answered >= MAPS // 2


@pytest.mark.parametrize("strategy", FIELD_STRATEGIES, ids=lambda strategy: strategy.name)
def test_distances_equal_those_of_the_general_search(strategy):
    for seed, problem in problems(DRAWS[strategy], MAPS // 2):
        starts, _ = draw_ends(random.Random(seed), problem.grid, several=True)
        usual = problem.planner
        problem.planner = only(usual, Strategy.BEST_FIRST)
        expected = problem.distances(starts)
        for problem.planner in (usual, only(usual, strategy)):
            np.testing.assert_allclose(
                problem.distances(starts), expected, 1e-11, err_msg=str(seed)
            )


def among_dense_clocks(rng):
    """Walls that move everywhere, with each clock or budget that a wait can run into."""
    shape = rng.choice([(9, 70), (70, 9), (12, 12)])
    tiles = np.where(noise(rng, shape) < 0.15, "#", ".")
    sprinkle(rng, tiles, "v", rng.choice([0.03, 0.15]))
    shift = rng.choice([(0, -1), (1, 0), (1, 2), (0, 0)])
    tiles[2, 1] = tiles[5, 5] = "#"  # where guards begin, and so no walker does
    others = [
        [rp.Guards([[(2, 1), (2, 2), (2, 3), (2, 2)], [(5, 5), (6, 5)]])],
        [rp.BreakWalls(1, when=(True, False))],
        [rp.OpensAt((noise(rng, shape) ** 4 * 90).astype(int))],
        [
            rp.Schedule(
                np.array([noise(rng, shape) < 0.1 * n for n in range(3)]), repeat=rng.random() < 0.5
            )
        ],
        [rp.Deadline(90)],
        [rp.Facing()],
    ]
    rules = [rp.MovingWalls(shift, "v", wrap=rng.random() < 0.7), *rng.choice(others)]
    if rng.random() < 0.3:
        tiles[4, 4] = "*"
        rules.append(rp.Hazard(every=4))
    costs = digits(rng, tiles, rng.choice([[1], [1, 2, 5]]))
    return grid_of(rng, tiles, costs=costs), rp.Moves.four(), rules


def test_safe_intervals_lose_no_route_and_spare_states():
    states = {True: 0, False: 0}
    for seed, problem in problems(among_dense_clocks, MAPS):
        starts, goals = draw_ends(random.Random(seed), problem.grid, several=True)
        query, planner = problem.query(starts, goals), problem.planner
        runs = {
            on: run_alone(planner, Strategy.BEST_FIRST, query, put_off_waits=on) for on in states
        }
        lean, plain = (planner.as_route(runs[on], query.origin, leaves=False) for on in states)
        assert (lean and (lean.cost, lean.spent.get("breaks"))) == (
            plain and (plain.cost, plain.spent.get("breaks"))
        ), seed
        if lean is not None:
            replay(problem.model, query, lean, goals)
        states = {on: count + runs[on].states for on, count in states.items()}
    assert 2 * states[True] < states[False]


def test_the_plain_loops_agree_where_there_are_no_vector_instructions():
    chosen = "general_search and (BIT_BLOCKS or DELTA_STEPPING)"
    command = [sys.executable, "-m", "pytest", "-qx", __file__, "-k", chosen]
    env = {**os.environ, "RULEPATH_NO_VECTORS": "1", "EXAMPLES": "32"}
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert "3 passed" in done.stdout, done.stdout


@pytest.mark.parametrize("breaks", [0, 1, 2, 6])
def test_bit_blocks_on_maps_large_enough_to_be_flooded_and_moved_in_memory(breaks):
    rng, found = np.random.default_rng(breaks), set()
    for thickness in (0, breaks, breaks + 1) * 2:
        walls = rng.random((300, 333)) < rng.choice([0.2, 0.36])
        walls[140 : 140 + thickness] = True
        walls[:6, :6] = walls[-6:, -6:] = False
        ends = rng.permutation([(0, 0), (299, 332)]).tolist()
        problem = rp.Problem(walls, *map(tuple, ends), rules=[rp.BreakWalls(breaks)])
        answers = []
        for strategy in (Strategy.BIT_BLOCKS, Strategy.BREADTH_FIRST):
            problem.planner = only(problem.planner, strategy)
            route = problem.solve()
            answers.append(route and (route.cost, route.spent))
        assert answers[0] == answers[1]
        found.add(route is not None)
    assert found == {True, False}


@pytest.mark.parametrize(("mud", "status"), [(0.05, Status.FOUND), (0.9, Status.GAVE_UP)])
def test_a_star_goes_past_its_limit_on_terrain_only_while_it_makes_headway(mud, status):
    costs = np.where(np.random.default_rng(1).random((800, 800)) < mud, 2.5, 1)
    problem = rp.Problem(rp.Grid(costs=costs), (400, 0), (410, 799))
    planner, attempt = problem.planner, problem.planner.plan.route[0]
    outcome = planner.search(attempt, planner.compile(problem.query()), Limits())
    assert outcome.status is status
    assert (outcome.states > 1.2 * attempt.state_limit) == (status is Status.FOUND)
    assert problem.solve().cost == problem.distances()[410, 799]


def test_a_search_that_is_nearly_there_may_finish_past_its_limit():
    costs = np.random.default_rng(1).choice([1, 2.5], (200, 200))
    problem = rp.Problem(rp.Grid(costs=costs), (100, 0), (100, 199))
    planner, query = problem.planner, problem.planner.compile(problem.query())

    def search(limit, **settings):
        return planner.search(
            Attempt(Strategy.BEST_FIRST, options(**settings), limit), query, Limits()
        )

    needed = search(10**9).states
    assert search(needed * 3 // 4).status is Status.GAVE_UP
    assert search(needed * 3 // 4, may_finish=True).status is Status.FOUND
    assert search(needed // 20, may_finish=True).states < needed // 19


def test_bit_rows_on_maps_many_words_wide():
    """Its first sweep leaves stale bits outside a band, which only a wide map has room for."""
    rng, lengths = np.random.default_rng(16954), set()
    for _ in range(40):
        walls = rng.random((rng.integers(60, 200), 260)) < rng.choice([0.1, 0.25, 0.35])
        start, goal = (tuple(rng.integers(walls.shape).tolist()) for _ in range(2))
        walls[max(start[0] - 2, 0) : start[0] + 1, max(start[1] - 1, 0) : start[1] + 2] = False
        moves = rp.Moves.eight(1, "always") if rng.random() < 0.7 else rp.Moves.four()
        problem = rp.Problem(walls, start, goal, moves, [rp.MovingWalls(wrap=rng.random() < 0.2)])
        routes = []
        for strategy in (Strategy.BIT_ROWS, Strategy.BREADTH_FIRST):
            problem.planner = only(problem.planner, strategy)
            routes.append(problem.solve())
        assert len({route and route.cost for route in routes}) == 1
        if routes[0]:
            assert rp.check(problem, routes[0]).optimal
            lengths.add(routes[0].cost > 1.25 * np.abs(np.subtract(start, goal)).max())
    assert lengths == {True, False}
