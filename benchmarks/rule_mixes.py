"""Ordinary mixes of rules, each timed in yardsticks: one SciPy Dijkstra over the open grid.

A time covers reading the map, compiling the problem and answering it. Give parts of names to run
only those mixes. --terrain, --eight and --neighbours run variations on them.
"""

import argparse
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import geomean, heading, ms, peak_megabytes, row, verdict
from scipy.sparse import diags, kronsum
from scipy.sparse.csgraph import dijkstra

import rulepath as rp

SIDE = 500
LETTERS = "abcdefhijklmnopqrtuv"  # none whose capital is S or G
DOORS = LETTERS[:10].upper()
MEAN_TARGET, WORST_TARGET, MEGABYTES_TARGET = 2, 10, 256
TIMEOUT = 20
EIGHT = rp.Moves.eight()


class Map:
    """Random walls between S and G in opposite corners, and what else a mix puts there."""

    always_terrain, usual_moves = False, None

    def __init__(self, seed: int, walls: float = 0.2, things: str = "", moving: float = 0) -> None:
        self.seed, self.costs = seed, None
        rng = np.random.default_rng(seed)
        noise = rng.random((SIDE, SIDE))
        self.tiles = tiles = np.full((SIDE, SIDE), ".")
        tiles[noise > 1 - moving] = "v"
        tiles[noise < walls] = "#"
        tiles[:8, :8] = tiles[-8:, -8:] = "."
        for thing in things:
            top, left = rng.integers(10, SIDE - 10, 2) - 2
            tiles[top : top + 5, left : left + 5] = "."
            tiles[top + 2, left + 2] = thing
        tiles[0, 0], tiles[-1, -1] = "S", "G"
        if self.always_terrain:
            self.with_terrain()

    def with_terrain(self, dearest: int = 9) -> "Map":
        self.costs = np.random.default_rng(self.seed + 1).integers(1, dearest + 1, (SIDE, SIDE))
        return self

    def with_goal_behind(self, doors: str) -> "Map":
        """Walls the goal in, with one ring for each door."""
        for ring, door in enumerate(doors):
            edge = -5 - 2 * ring
            self.tiles[edge + 1, edge + 1 : -1] = self.tiles[edge + 1 : -1, edge + 1] = "."
            self.tiles[edge, edge:] = self.tiles[edge:, edge] = "#"
            self.tiles[edge, -2] = door
        return self

    def with_some_walls_as(self, tiles: str, share: float) -> "Map":
        rng = np.random.default_rng(self.seed + 4)
        chosen = (self.tiles == "#") & (rng.random(self.tiles.shape) < share)
        self.tiles[chosen] = rng.choice(list(tiles), chosen.sum())
        return self

    def guards(self) -> rp.Guards:
        """Six that pace up and down a row. Together they repeat after 90,090 ticks."""
        rng, patrols = np.random.default_rng(self.seed + 2), []
        for length in range(4, 16, 2):
            line, first = rng.integers(20, SIDE - 40, 2).tolist()
            columns = [*range(length), *range(length - 2, 0, -1)]
            patrols.append([(line, first + column) for column in columns])
        return rp.Guards(patrols)

    def ask(self, *rules: rp.Rule, moves: Any = None, field: bool = False) -> Callable[[], Any]:
        rows = ["".join(line) for line in self.tiles.tolist()]

        def answer() -> Any:
            problem = rp.Problem(
                rp.Grid.from_text(rows, costs=self.costs),
                None,
                None,
                moves or self.usual_moves,
                rules,
            )
            if field:
                return problem.distances(timeout=TIMEOUT)[-1, -1]
            route = problem.solve(timeout=TIMEOUT)
            return route and route.cost

        return answer


class StepLimit(rp.Rule):
    initial = 0

    def __init__(self, most: int = 3 * SIDE) -> None:
        self.most = most

    def step(self, steps: int, move: rp.Move, tile: str) -> Any:
        return rp.BLOCKED if steps == self.most else steps + 1


class ShortRuns(rp.Rule):
    initial = (None, 0)

    def step(self, state: Any, move: rp.Move, tile: str) -> Any:
        run = state[1] + 1 if move.offset == state[0] else 1
        return rp.BLOCKED if run > 3 else (move.offset, run)


class OwnCoins(rp.Rule):
    initial, tiles, landmarks = frozenset[Any](), "$", "$"

    def step(self, taken: Any, move: rp.Move, tile: str) -> Any:
        return taken | {move.target} if tile == "$" else taken

    def accepts(self, taken: Any) -> bool:
        return len(taken) >= 6


class FewTurns(rp.Rule):
    initial = (None, 0)

    def step(self, state: Any, move: rp.Move, tile: str) -> Any:
        turns = state[1] + (state[0] not in (None, move.offset))
        return rp.BLOCKED if turns > 150 else (move.offset, turns)


class KeyAndFuel(rp.Rule):
    tiles = "aA"

    def __init__(self, fuel: int = 3 * SIDE) -> None:
        self.initial = (False, fuel)

    def step(self, state: Any, move: rp.Move, tile: str) -> Any:
        has_key, fuel = state
        if fuel == 0 or (tile == "A" and not has_key):
            return rp.BLOCKED
        return has_key or tile == "a", fuel - 1


class OwnKeys(rp.Rule):
    initial, tiles = frozenset[str](), LETTERS + LETTERS.upper()

    def step(self, held: Any, move: rp.Move, tile: str) -> Any:
        if tile in LETTERS:
            return held | {tile}
        return rp.BLOCKED if tile in self.tiles and tile.lower() not in held else held


class Boots(rp.Rule):
    initial, tiles = 0, "b~"

    def step(self, left: int, move: rp.Move, tile: str) -> Any:
        if tile == "~" and not left:
            return rp.BLOCKED
        return 300 if tile == "b" else max(left - 1, 0)


class Tank(rp.Rule):
    initial, tiles = 100, "="

    def step(self, fuel: int, move: rp.Move, tile: str) -> Any:
        if not fuel:
            return rp.BLOCKED
        return self.initial if tile == "=" else fuel - 1


class Tiring(rp.Rule):
    initial = 0

    def step(self, steps: int, move: rp.Move, tile: str) -> Any:
        return min(steps + 1, 200)

    def cost(self, steps: int, move: rp.Move, tile: str) -> int:
        return steps // 100


def keys(count: int) -> rp.Keys:
    return rp.Keys(LETTERS[:count])


def coins(count: int) -> dict[str, Any]:
    return {"things": "$" * count}


def opening_times(seed: int) -> rp.OpensAt:
    return rp.OpensAt(np.random.default_rng(seed + 3).integers(0, 4 * SIDE, (SIDE, SIDE)))


COLLECT, JUMPS = rp.Collect("$"), rp.SpecialMoves(3, rp.Moves.knight())
LEFTWARDS = rp.MovingWalls((0, -1), "v", wrap=True)
Mixes = dict[str, Callable[[int], Callable[[], Any]]]

MIXES: Mixes = {
    "far fire on terrain": lambda s: Map(s, things="*").with_terrain().ask(rp.Hazard(every=10**6)),
    "ten keys, no door": lambda s: Map(s, 0.3, LETTERS[:10]).ask(keys(10)),
    "a user's counter": lambda s: Map(s, 0.3).ask(StepLimit()),
    "sealed goal, ten keys": lambda s: (
        Map(s, 0.2, LETTERS[:10]).with_goal_behind("#").ask(keys(10))
    ),
    "sealed goal, a counter": lambda s: Map(s).with_goal_behind("#").ask(StepLimit()),
    "twenty keys, one door": lambda s: Map(s, 0.2, LETTERS).with_goal_behind("A").ask(keys(20)),
    "collect 12": lambda s: Map(s, **coins(12)).ask(COLLECT),
    "collect 16": lambda s: Map(s, **coins(16)).ask(COLLECT),
    "guards, collect 2": lambda s: (m := Map(s, **coins(2))).ask(m.guards(), COLLECT),
    "guards, distances": lambda s: (m := Map(s)).ask(m.guards(), field=True),
    "walls wrap leftwards": lambda s: Map(s, moving=0.1).ask(LEFTWARDS),
    "breaks on terrain": lambda s: Map(s).with_terrain().ask(rp.BreakWalls(3)),
    "breaks, 8-way": lambda s: Map(s).ask(rp.BreakWalls(3), moves=EIGHT),
    "breaks with a toll": lambda s: Map(s, 0.35).ask(rp.BreakWalls(10, extra_cost=1)),
    "breaks and jumps": lambda s: Map(s, 0.3).ask(rp.BreakWalls(3), JUMPS),
    "stamina on terrain": lambda s: Map(s).with_terrain(99).ask(rp.Stamina(2 * SIDE + 10)),
    "facing on terrain": lambda s: Map(s).with_terrain().ask(rp.Facing()),
}

NEIGHBOURS: Mixes = {
    "near fire on terrain": lambda s: Map(s, things="*").with_terrain().ask(rp.Hazard(every=8)),
    "far fire on terrain, distances": lambda s: (
        Map(s, things="*").with_terrain().ask(rp.Hazard(every=10**6), field=True)
    ),
    "a counter that binds, on terrain": lambda s: Map(s).with_terrain(99).ask(StepLimit(1010)),
    "a counter too short": lambda s: Map(s).ask(StepLimit(900)),
    "a counter, distances": lambda s: Map(s, 0.3).ask(StepLimit(), field=True),
    "short runs on terrain": lambda s: Map(s).with_terrain().ask(ShortRuns()),
    "a user's six of eight coins": lambda s: Map(s, **coins(8)).ask(OwnCoins()),
    "a user's 150 turns on terrain": lambda s: Map(s).with_terrain().ask(FewTurns()),
    "a user's key and fuel on terrain": lambda s: (
        Map(s, things="a").with_goal_behind("A").with_terrain().ask(KeyAndFuel())
    ),
    "a user's key and endless fuel": lambda s: (
        Map(s, things="a").with_goal_behind("A").ask(KeyAndFuel(10**9))
    ),
    "a user's twenty keys, one door": lambda s: (
        Map(s, things=LETTERS).with_goal_behind("A").ask(OwnKeys())
    ),
    "a user's boots that wear out": lambda s: (
        Map(s, 0.36, "b" * 6).with_some_walls_as("~", 0.45).ask(Boots())
    ),
    "a user's tank and stations on terrain": lambda s: (
        Map(s).with_some_walls_as("=", 0.004).with_terrain().ask(Tank())
    ),
    "a user's rising toll on terrain": lambda s: Map(s).with_terrain().ask(Tiring()),
    "a user's ten keys, one door": lambda s: (
        Map(s, things=LETTERS[:10]).with_goal_behind("A").ask(OwnKeys())
    ),
    "ten keys, doors everywhere, on terrain": lambda s: (
        Map(s, 0.3, LETTERS[:10]).with_some_walls_as(DOORS, 0.3).with_terrain().ask(keys(10))
    ),
    "ten keys, ten doors, distances": lambda s: Map(s, 0.2, LETTERS[:10] + DOORS).ask(
        keys(10), field=True
    ),
    "twenty keys, one door, distances": lambda s: (
        Map(s, 0.2, LETTERS).with_goal_behind("A").ask(keys(20), field=True)
    ),
    "twenty keys, eight doors": lambda s: (
        Map(s, 0.2, LETTERS).with_goal_behind("ABCDEFHI").ask(keys(20))
    ),
    "keys used up, three doors": lambda s: (
        Map(s, 0.2, "aaaabb").with_goal_behind("AAB").ask(rp.Keys("ab", used_up=True))
    ),
    "nine checkpoints on terrain": lambda s: (
        Map(s, things="123456789").with_terrain().ask(rp.Checkpoints("123456789"))
    ),
    "collect 12 on terrain": lambda s: Map(s, **coins(12)).with_terrain().ask(COLLECT),
    "collect 12, 8-way": lambda s: Map(s, **coins(12)).ask(COLLECT, moves=EIGHT),
    "collect 8, facing": lambda s: Map(s, **coins(8)).ask(COLLECT, rp.Facing()),
    "collect 6, breaks": lambda s: Map(s, **coins(6)).ask(COLLECT, rp.BreakWalls(3)),
    "collect 8, portals": lambda s: Map(s, things="$" * 8 + "ppqq").ask(COLLECT, rp.Portals("pq")),
    "guards on terrain, distances": lambda s: (m := Map(s).with_terrain()).ask(
        m.guards(), field=True
    ),
    "guards, 8-way, distances": lambda s: (m := Map(s)).ask(m.guards(), moves=EIGHT, field=True),
    "opening times": lambda s: Map(s).ask(opening_times(s)),
    "opening times on terrain": lambda s: Map(s).with_terrain().ask(opening_times(s)),
    "opening times, 8-way": lambda s: Map(s).ask(opening_times(s), moves=EIGHT),
    "walls wrap leftwards on terrain": lambda s: Map(s, moving=0.1).with_terrain().ask(LEFTWARDS),
    "walls wrap leftwards, 8-way": lambda s: Map(s, moving=0.1).ask(LEFTWARDS, moves=EIGHT),
    "walls wrap leftwards, distances": lambda s: Map(s, moving=0.1).ask(LEFTWARDS, field=True),
    "walls wrap leftwards on terrain, distances": lambda s: (
        Map(s, moving=0.1).with_terrain().ask(LEFTWARDS, field=True)
    ),
    "walls wrap leftwards, a deadline": lambda s: Map(s, moving=0.1).ask(
        LEFTWARDS, rp.Deadline(1100)
    ),
    "walls wrap leftwards, collect 2": lambda s: Map(s, moving=0.1, **coins(2)).ask(
        LEFTWARDS, COLLECT
    ),
    "walls wrap leftwards, facing": lambda s: Map(s, moving=0.1).ask(LEFTWARDS, rp.Facing()),
    "walls wrap leftwards on terrain, a deadline": lambda s: (
        Map(s, moving=0.1).with_terrain().ask(LEFTWARDS, rp.Deadline(1100))
    ),
    "walls wrap leftwards on terrain, collect 2": lambda s: (
        Map(s, moving=0.1, **coins(2)).with_terrain().ask(LEFTWARDS, COLLECT)
    ),
    "walls wrap leftwards on terrain, facing": lambda s: (
        Map(s, moving=0.1).with_terrain().ask(LEFTWARDS, rp.Facing())
    ),
    "breaks with a toll, distances": lambda s: Map(s, 0.35).ask(
        rp.BreakWalls(10, extra_cost=1), field=True
    ),
    "deadline on terrain": lambda s: Map(s).with_terrain(99).ask(rp.Deadline(2 * SIDE + 10)),
    "deadline on terrain, distances": lambda s: (
        Map(s).with_terrain(99).ask(rp.Deadline(2 * SIDE + 10), field=True)
    ),
    "deadline on terrain, 8-way": lambda s: (
        Map(s).with_terrain().ask(rp.Deadline(700), moves=EIGHT)
    ),
    "breaks and jumps on terrain": lambda s: (
        Map(s, 0.3).with_terrain().ask(rp.BreakWalls(3), JUMPS)
    ),
    "breaks and stamina on terrain": lambda s: (
        Map(s).with_terrain(99).ask(rp.BreakWalls(5), rp.Stamina(2 * SIDE + 4))
    ),
    "refills on terrain": lambda s: (
        Map(s, things="+" * 150).with_terrain().ask(rp.Stamina(150, refills={"+": 150}))
    ),
    "breaks on terrain, distances": lambda s: (
        Map(s).with_terrain().ask(rp.BreakWalls(3), field=True)
    ),
    "facing, 8-way": lambda s: Map(s).ask(rp.Facing(), moves=EIGHT),
    "facing and breaks on terrain": lambda s: (
        Map(s).with_terrain().ask(rp.Facing(), rp.BreakWalls(3))
    ),
}


def least_time(run: Callable[[], Any]) -> tuple[float, Any]:
    """Of up to five runs, in processor time."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 0.5:
        began = time.process_time()
        try:
            result = run()
        except rp.LimitError:
            result = "stopped"
        times.append(time.process_time() - began)
    return min(times), result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--neighbours", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-memory", action="store_true", help="spare a process for each mix")
    parser.add_argument("--once", help=argparse.SUPPRESS)
    parser.add_argument("--terrain", action="store_true", help="under every mix")
    parser.add_argument("--eight", action="store_true", help="8-way moves in every mix")
    args = parser.parse_args()
    Map.always_terrain, Map.usual_moves = args.terrain, EIGHT if args.eight else None
    if args.once:
        (MIXES | NEIGHBOURS)[args.once](args.seed)()
        return

    line = diags([1.0, 1.0], [-1, 1], shape=(SIDE, SIDE))
    open_grid = kronsum(line, line, format="csr")
    yardstick, _ = least_time(lambda: dijkstra(open_grid, indices=0))
    title = f"Mixes of rules on {SIDE}x{SIDE}, seed {args.seed}; a yardstick is {ms(yardstick)}"
    heading(title, "mix", "cost", "time", "yardsticks", "peak MB of the process")
    ratios, peaks = [], [0.0]
    for name, mix in (NEIGHBOURS if args.neighbours else MIXES).items():
        if args.names and not any(part in name for part in args.names):
            continue
        seconds, cost = least_time(mix(args.seed))
        ratios.append(seconds / yardstick)
        if not args.no_memory and cost != "stopped":
            peaks.append(peak_megabytes([sys.executable, *sys.argv, f"--once={name}"]))
        shown = f"{cost:.8g}" if isinstance(cost, float) else cost
        peak = "" if args.no_memory or cost == "stopped" else f"{peaks[-1]:.0f}"
        row(name, shown, ms(seconds), f"{ratios[-1]:.2f}", peak)
    mean, worst = geomean(ratios), max(ratios)
    print(f"\nGeometric mean {mean:.2f} yardsticks, worst {worst:.2f}.")
    if not (args.neighbours or args.names or args.no_memory or args.terrain or args.eight):
        met = mean <= MEAN_TARGET and worst <= WORST_TARGET and max(peaks) < MEGABYTES_TARGET
        print(f"Target: {MEAN_TARGET}, {WORST_TARGET} and {MEGABYTES_TARGET} MB: {verdict(met)}")


if __name__ == "__main__":
    main()
