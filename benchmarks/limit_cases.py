"""Searches and analyses that run long or grow large, for limits.py to stop."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

import rulepath as rp
from rulepath.search.plan import plan_of
from rulepath.search.strategies import Strategy

SIDE = 10_000


class Case(NamedTuple):
    name: str
    problem: Callable[[], rp.Problem]
    query: Callable[..., Any] = rp.Problem.solve
    seconds: float = 0.5  # how long it may run
    max_memory: int = 2**30


class Counting(rp.Rule):
    """Its states never run out, and no route may end."""

    initial = (0, 0)

    def step(self, state, move, tile):
        return state[0] + move.offset[0] + 2, state[1] + move.offset[1] + 2

    def accepts(self, state):
        return False


@cache
def noise(side: int) -> np.ndarray:
    patch = np.random.default_rng(0).integers(0, 100, (min(side, 1000),) * 2, np.uint8)
    return np.tile(patch, (-(-side // 1000),) * 2)[:side, :side]


def sealed(side: int = SIDE, percent: int = 10) -> np.ndarray:
    """Scattered walls, and thick ones round the far corner, so that a search covers the map."""
    walls = noise(side) < percent
    walls[-8:, -8:] = True
    walls[:3, :3] = walls[-1, -1] = False
    return walls


def serpentine(side: int = SIDE) -> np.ndarray:
    """One corridor through the whole map, so that the route itself is huge."""
    walls = np.zeros((side, side), bool)
    walls[1::4, :-1] = walls[3::4, 1:] = True
    walls[-1] = False
    return walls


def across(walls, *rules, moves=None, terrain=False, only=None) -> rp.Problem:
    side = len(walls)
    grid = rp.Grid(walls=walls, costs=noise(side) % 9 + 1 if terrain else None)
    problem = rp.Problem(grid, (0, 0), (side - 1, side - 1), moves, rules)
    if only is not None:
        problem.planner.plan = plan_of([only])
    return problem


def collecting() -> rp.Problem:
    items = [(row, col) for row in (500, 2500) for col in (500, 1500, 2500)]
    return across(np.zeros((3000, 3000), bool), rp.Collect(items), terrain=True)


def forced(strategy: Strategy, what: str, walls, *rules, query=rp.Problem.solve, **options) -> Case:
    limits = {key: options.pop(key) for key in ("seconds", "max_memory") if key in options}
    name = f"`{strategy.name.lower()}`, {what}"
    return Case(name, lambda: across(walls(), *rules, only=strategy, **options), query, **limits)


def rain() -> np.ndarray:
    walls = noise(SIDE) < 2
    walls[:3, :3] = False
    return walls


def small() -> np.ndarray:
    return sealed(300)


def many_starts(problem: rp.Problem, **limits: float) -> Any:
    return problem.solve(start=".", **limits)


FIELD, EIGHT = rp.Problem.distances, rp.Moves.eight()
RAIN = rp.MovingWalls(wrap=True)
SEARCHES = [
    forced(Strategy.BIT_BLOCKS, "no route", sealed),
    forced(Strategy.TWO_STACKS, "no route", sealed, rp.Deadline(10**9)),
    forced(Strategy.BIT_BLOCKS, "50 million steps", serpentine, seconds=2),
    forced(Strategy.BIT_BLOCKS, "no route, three breaks", sealed, rp.BreakWalls(3)),
    forced(Strategy.COST_BUCKETS, "field", sealed, terrain=True, query=FIELD),
    forced(Strategy.COST_BUCKETS, "12 million steps", lambda: serpentine(5000), terrain=True),
    forced(Strategy.DELTA_STEPPING, "field", sealed, moves=EIGHT, query=FIELD),
    forced(Strategy.JUMP_POINTS, "first use", sealed, moves=EIGHT, seconds=2),
    forced(Strategy.BIT_ROWS, "a gigabyte", rain, RAIN, seconds=4),
    forced(Strategy.BIT_ROWS, "stopped at its largest", rain, RAIN, seconds=4, max_memory=2**33),
    forced(
        Strategy.BREADTH_FIRST, "field", sealed, rp.Stamina(10**6), query=FIELD, max_memory=2**31
    ),
    forced(Strategy.BREADTH_FIRST, "50 million steps", serpentine, seconds=3),
    forced(Strategy.BREADTH_FIRST, "modes", sealed, rp.Facing()),
    forced(
        Strategy.COST_SWEEP,
        "field",
        sealed,
        rp.BreakWalls(3),
        terrain=True,
        query=FIELD,
        max_memory=2**31,
    ),
    forced(Strategy.LAYERED_FRAMES, "facing", rain, RAIN, rp.Facing(), seconds=4),
    forced(
        Strategy.TICK_SWEEP,
        "facing",
        lambda: rain()[:3000, :3000],
        RAIN,
        rp.Facing(),
        terrain=True,
        seconds=4,
    ),
    forced(Strategy.BEST_FIRST, "field", sealed, moves=EIGHT, query=FIELD),
    forced(Strategy.BEST_FIRST, "modes", sealed, rp.Facing(), seconds=4),
    Case("default plan, a backward bound", lambda: across(rain(), RAIN, terrain=True), seconds=1.5),
    Case("default plan, fields on several cores", collecting, seconds=1.2, max_memory=2**33),
    Case(
        "default plan, endless states",
        lambda: across(np.zeros((4, 4), bool), Counting()),
        seconds=4,
    ),
    Case("default plan, endless states, large map", lambda: across(sealed(), Counting())),
    Case("default plan, 3 million starts", lambda: across(sealed(2000)), many_starts),
]


def unsealed(side: int) -> np.ndarray:
    walls = sealed(side)
    walls[-8:, -8:] = False
    return walls


def check_a_long_route(problem: rp.Problem, **limits: float) -> Any:
    return rp.check(problem, "RL" * 10**6, **limits)


def everywhere(problem: rp.Problem, **limits: float) -> Any:
    return rp.within(problem, 10**9, **limits)


def analyses(side: int) -> list[Case]:
    def breaking() -> rp.Problem:
        return across(unsealed(side), rp.BreakWalls(3))

    return [
        Case("`explain`", breaking, rp.explain),
        Case("`tradeoffs`", breaking, rp.tradeoffs),
        Case("`why_not`", lambda: across(sealed(side), rp.BreakWalls(1)), rp.why_not),
        Case("`within`", breaking, everywhere),
        Case("`flow_field`", lambda: across(unsealed(side // 4), rp.BreakWalls(3)), rp.flow_field),
        Case("`cheapest_routes`", breaking, rp.cheapest_routes),
        Case("`soft_locks`", breaking, rp.soft_locks),
        Case("`check`", breaking, check_a_long_route),
    ]
