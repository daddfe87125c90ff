"""A timeout, max_memory and Ctrl-C each stop every strategy, and leave the problem usable.

How soon they do is for benchmarks/limits.py.
"""

import _thread
import functools
import gc
import operator
import signal
import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from oracle.plans import forced

import rulepath as rp
from rulepath._kernel import Status
from rulepath.search.plan import BY_FRAMES
from rulepath.search.strategies import FIELD_STRATEGIES, Strategy

SIDE = 6000  # a search first looks for Ctrl-C after 0.05 s, so it must last well beyond that
NEAR = (60, 70)
KINDS = {
    Strategy.TWO_STACKS: {"rules": [rp.Deadline(10**6)]},
    Strategy.BIT_BLOCKS: {"rules": [rp.BreakWalls(7)]},
    Strategy.COST_BUCKETS: {},
    Strategy.DELTA_STEPPING: {"moves": rp.Moves.eight()},
    Strategy.JUMP_POINTS: {"moves": rp.Moves.eight()},
    Strategy.BIT_ROWS: {"rules": [rp.MovingWalls(tiles="v")]},
    Strategy.TICK_SWEEP: {"rules": [rp.MovingWalls(tiles="v")], "moves": rp.Moves.eight()},
    Strategy.LAYERED_FRAMES: {"rules": [rp.MovingWalls(tiles="v"), rp.BreakWalls(1)]},
    Strategy.COST_SWEEP: {"rules": [rp.BreakWalls(1)], "moves": rp.Moves.eight()},
    Strategy.EVENT_SEARCH: {"rules": [rp.Switches({"!": "ab"})]},
    Strategy.BREADTH_FIRST: {"rules": [rp.BreakWalls(1)]},
    Strategy.BEST_FIRST: {"rules": [rp.Facing()]},
}


def walled_off(strategy, side):
    """Scattered walls, and a goal behind thick ones. Smaller maps are corners of larger ones."""
    patch = np.random.default_rng(0).integers(0, 20, (200, 200), np.uint8)
    patch[:2, :2] = patch[NEAR] = 19
    draws = np.tile(patch, (side // 200, side // 200))
    walls = draws < 2
    walls[-12:, -12:] = strategy is not Strategy.TICK_SWEEP  # which would see the wall at once
    walls[-1, -1] = False
    grid = rp.Grid(walls=walls, costs=draws if strategy is Strategy.COST_BUCKETS else None)
    if strategy in (Strategy.BIT_ROWS, *BY_FRAMES):
        grid = grid.replace({(0, 5): "v"})
    return rp.Problem(grid, (0, 0), (side - 1, side - 1), **KINDS[strategy])


class Interrupting:
    """A world for which Ctrl-C is pressed just as a search begins."""

    def __init__(self, world):
        self.world, self.returned = world, []

    def search(self, *arguments):
        # No Python code runs between these two calls, so only the kernel can notice.
        calls = _thread.interrupt_main, functools.partial(self.world.search, *arguments)
        self.returned.extend(map(operator.call, calls))


def by_timeout(problem, query):
    with pytest.raises(rp.LimitError, match="timeout"):
        query(problem, timeout=0.01)


def by_max_memory(problem, query):
    field_bytes = 8 * problem.grid.shape[0] ** 2 * (query is rp.Problem.distances)
    with pytest.raises(rp.LimitError, match="max_memory"):
        query(problem, max_memory=field_bytes + 100_000)


def by_ctrl_c(problem, query):
    planner = problem.planner
    planner.world = interrupting = Interrupting(planner.world)
    with pytest.raises(KeyboardInterrupt):
        query(problem)
    planner.world = interrupting.world
    assert interrupting.returned == [None], "the search ran to its end"


@pytest.mark.parametrize("strategy", Strategy, ids=lambda strategy: strategy.name)
def test_each_limit_stops_a_strategy_and_the_problem_stays_usable(strategy):
    # These sweep the map for every tick, or take no larger map.
    side = {
        Strategy.TICK_SWEEP: 1000,
        Strategy.LAYERED_FRAMES: 2000,
        Strategy.EVENT_SEARCH: 4000,
    }.get(strategy, SIDE)
    problem = forced(walled_off(strategy, side), strategy)
    expected = forced(walled_off(strategy, 400), Strategy.BEST_FIRST).solve(goal=NEAR).cost
    queries = [rp.Problem.solve, *[rp.Problem.distances] * (strategy in FIELD_STRATEGIES)]
    for stop in (by_timeout, by_ctrl_c, by_max_memory):
        for query in queries:
            stop(problem, query)
        assert problem.solve(goal=NEAR).cost == pytest.approx(expected), stop.__name__


def test_jump_maps_begun_by_stopped_searches_are_finished_by_other_threads():
    problem, fresh = (walled_off(Strategy.JUMP_POINTS, 1200) for _ in range(2))
    with pytest.raises(rp.LimitError, match="timeout"):
        problem.solve(timeout=0.001)
    goals = [(1000 + NEAR[0], col + NEAR[1]) for col in (0, 200, 400, 600)]
    with ThreadPoolExecutor(4) as pool:
        routes = list(pool.map(lambda goal: problem.solve(goal=goal), goals))
    assert routes == [fresh.solve(goal=goal) for goal in goals]
    assert None not in routes


@pytest.mark.parametrize("error", [KeyboardInterrupt, rp.LimitError])
def test_fields_that_are_shared_between_threads_can_be_stopped(error):
    class StoppingLaterBounds:
        def __init__(self, world):
            self.world, self.returned = world, []

        def __getattr__(self, name):
            return getattr(self.world, name)

        def bound(self, *arguments):
            *relaxation, seconds, memory, poll = arguments
            if self.returned and error is KeyboardInterrupt:
                poll = functools.partial(signal.default_int_handler, signal.SIGINT, None)
            elif self.returned:
                seconds = 0.01
            self.returned.append(self.world.bound(*relaxation, seconds, memory, poll))
            return self.returned[-1]

    items = [(0, 200 * n) for n in range(1, 7)] + [(100, 0)]
    walls, moves = np.zeros((1500, 1500), bool), rp.Moves.eight(diagonal_cost=2)
    problem = rp.Problem(walls, (0, 0), (1499, 1499), moves, [rp.Collect(items)])
    problem.planner.world = stopping = StoppingLaterBounds(problem.planner.world)
    with pytest.raises(error):
        problem.solve(timeout=60)
    assert stopping.returned[1:] == [Status.OUT_OF_TIME] * (error is rp.LimitError)
    problem.planner.world = stopping.world
    assert problem.solve().cost == 2 * 1499 + 2 * 100


@pytest.mark.parametrize("end", ["start", "goal"])
def test_finding_many_ends_counts_towards_the_timeout(end):
    def endless():
        while True:
            yield 0, 1

    with pytest.raises(rp.LimitError, match="timeout"):
        rp.Problem("S.G").solve(**{end: endless()}, timeout=0.01)


class Count:
    """A heavy state, new at every step, whose life can be watched."""

    def __init__(self, ballast):
        self.ballast = bytes(ballast)


class Endless(rp.Rule):
    tiles = "x"  # which it blocks; a wall would show at once that there is no route

    def __init__(self, ballast, at_state=0, then=None):
        self.ballast, self.at_state, self.then = ballast, at_state, then
        self.alive = weakref.WeakSet()

    def step(self, state, move, tile):
        if tile == "x":
            return rp.BLOCKED
        self.alive.add(state := Count(self.ballast))
        if len(self.alive) == self.at_state:
            self.then()
        return state


@pytest.mark.parametrize(
    ("rule", "limits", "raised"),
    [
        (Endless(0), {"max_memory": 20e6}, rp.LimitError),
        (Endless(2**20, 100, lambda: time.sleep(0.5)), {"timeout": 0.5}, rp.LimitError),
        (Endless(2**20, 100, _thread.interrupt_main), {}, KeyboardInterrupt),
    ],
    ids=["max_memory", "timeout", "Ctrl-C"],
)
def test_the_states_of_an_endless_rule_are_let_go(rule, limits, raised):
    problem = rp.Problem("S.xG", rules=[rule])
    with pytest.raises(raised):
        problem.solve(**limits)
    gc.collect()
    for _ in range(1000):  # another thread frees a large table
        if not rule.alive:
            break
        time.sleep(0.01)
    assert not rule.alive
    assert problem.solve(goal=(0, 1)).cost == 1


def test_the_searches_of_one_query_share_its_max_memory():
    rule = Endless(10_000, at_state=101, then=lambda: pytest.fail("over a megabyte of states"))
    with pytest.raises(rp.LimitError, match="max_memory"):
        rp.find_path("S.xG", rules=[rule], max_memory=1e6)


def test_a_small_table_outlives_a_timeout():
    rule = Endless(0, 100, lambda: time.sleep(0.2))
    problem = rp.Problem("S.xG", rules=[rule])
    with pytest.raises(rp.LimitError, match="timeout"):
        problem.solve(timeout=0.2)
    gc.collect()
    assert rule.alive


DAEMON = """
import sys, threading, time
import rulepath as rp

class Endless(rp.Rule):
    initial = 0

    def step(self, count, move, tile):
        return count + 1

rules = [Endless()] if sys.argv[1] == "in a rule" else []
problem = rp.Problem("S" + "." * 9999 + "#G", rules=rules)

def search():
    while True:
        problem.solve()

threading.Thread(target=search, daemon=True).start()
time.sleep(0.05)
"""


@pytest.mark.parametrize("where", ["in a rule", "in the kernel"])
def test_python_may_exit_while_a_daemon_thread_searches(where):
    done = subprocess.run([sys.executable, "-c", DAEMON, where], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")
