"""When the system refuses memory, the result is a LimitError and the process carries on.

Each job runs in a process of its own, under a cap on its address space that is raised step by step,
so that one allocation after another is the first to fail.
"""

import contextlib
import importlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import rulepath as rp

SIDE = 1000
ENDS = (0, 0), (SIDE - 1, SIDE - 1)


class Counting(rp.Rule):
    initial = 0

    def step(self, count, move, tile):
        return min(count + 1, 2000)

    def accepts(self, count):
        return count == 2000


def corridor(side=SIDE):
    walls = np.zeros((side, side), bool)
    walls[1::4, :-1] = walls[3::4, 1:] = True
    walls[-1] = False
    return walls


def building_a_problem():
    walls, rules = (
        corridor(),
        [rp.Hazard("#", every=9), rp.Collect([(0, 1)]), rp.ThinWalls([((0, 1), (1, 1))])],
    )
    return lambda: rp.Problem(walls, *ENDS, rp.Moves.eight(), rules).goal


def building_a_grid():
    costs, text = np.where(corridor(), np.inf, 1.5), str(rp.Grid(walls=corridor()))
    return lambda: (rp.Grid(costs=costs).shape, rp.Grid.from_text(text, costs=costs).shape)


def building_a_route():
    problem = rp.Problem(corridor(301), (0, 0), (300, 300), rules=[rp.BreakWalls(0)])

    def unfold():
        route = problem.solve()
        return np.asarray(route).shape, route.cells[-1], route.spent, route.steps[-1]

    return unfold


def building_a_schedule():
    frames = np.zeros((3, SIDE, SIDE))
    return lambda: rp.Schedule(frames).blocked.shape


def searching(*rules, moves=None, costs=None):
    problem = rp.Problem(rp.Grid(walls=corridor(), costs=costs), *ENDS, moves, rules)
    return lambda: problem.solve().cost


def searching_from_many_starts():
    problem = rp.Problem(corridor(), ".", ENDS[1])
    return lambda: problem.solve().cost


def searching_among_falling_walls():
    problem = rp.Problem(np.eye(SIDE, k=9), *ENDS, rules=[rp.MovingWalls()])
    return lambda: problem.solve().cost


def collecting_items():
    items = [(100, 0), (150, 30), (20, 280), (290, 10)]
    problem = rp.Problem(np.zeros((300, 300), bool), (0, 0), (299, 299), rules=[rp.Collect(items)])
    return lambda: problem.solve().cost


def filling_a_table():
    problem = rp.Problem("S.G", rules=[Counting()])
    return lambda: problem.solve().cost


def filling_a_field():
    problem = rp.Problem(corridor(), ENDS[0], moves=rp.Moves.eight())
    return lambda: problem.distances()[ENDS[1]]


JOBS = {
    "building a problem": building_a_problem,
    "building a grid": building_a_grid,
    "building a route": building_a_route,
    "building a schedule": building_a_schedule,
    "searching four ways": searching,
    "searching eight ways": lambda: searching(moves=rp.Moves.eight()),
    "searching with a budget": lambda: searching(rp.BreakWalls(1)),
    "searching over terrain": lambda: searching(costs=np.full((SIDE, SIDE), 2)),
    "searching from many starts": searching_from_many_starts,
    "searching among falling walls": searching_among_falling_walls,
    "collecting items": collecting_items,
    "filling a table": filling_a_table,
    "filling a field": filling_a_field,
}


def raise_the_cap_until_it_works(name):
    import resource

    for public in rp.__all__:
        getattr(rp, public)  # an import under the cap is not what this tests
    importlib.import_module("rulepath.search.rounds")
    job, refusals, headroom = JOBS[name](), 0, 2**16
    uncapped = resource.getrlimit(resource.RLIMIT_AS)
    while True:
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + headroom, uncapped[1]))
        try:
            answer = job()
            break
        except rp.LimitError:
            refusals, headroom = refusals + 1, headroom * 3 // 2
        finally:
            resource.setrlimit(resource.RLIMIT_AS, uncapped)
    assert refusals > 0
    assert answer == JOBS[name]()()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on the address space")
@pytest.mark.parametrize("name", JOBS)
def test_a_failed_allocation_is_a_limit_error(name):
    # Otherwise malloc keeps freed blocks, and serves later requests without asking the system.
    env = {**os.environ, "MALLOC_MMAP_THRESHOLD_": "65536", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, __file__, name], capture_output=True, env=env, check=False
    )
    assert (done.returncode, done.stderr.decode()) == (0, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on the address space")
def test_the_number_of_threads_does_not_decide_whether_a_query_fits():
    import resource

    costs = np.random.default_rng(0).choice([1, 2, 50, 300], (101, 101))
    rules = [rp.Collect([(0, 90), (90, 0), (50, 30)]), rp.Portals([((5, 5), (9, 9))])]

    def fits(max_memory):
        problem = rp.Problem(rp.Grid(costs=costs), (0, 0), (100, 100), rules=rules)
        with contextlib.suppress(rp.LimitError):
            return problem.solve(max_memory=max_memory)

    amounts, uncapped = range(10**6, 6 * 10**6, 250_000), resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (2**46, uncapped[1]))  # any cap leaves one thread
    try:
        alone = list(map(fits, amounts))
    finally:
        resource.setrlimit(resource.RLIMIT_AS, uncapped)
    assert alone[0] is None
    assert alone[-1] is not None
    assert list(map(fits, amounts)) == alone


if __name__ == "__main__":
    raise_the_cap_until_it_works(sys.argv[1])
