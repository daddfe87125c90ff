"""Compares the general search's shortcuts with a whole product graph, on maps of 15 to 150 a side.

It also counts how often each shortcut settled a query and how often it was not enough, and fails
if one of those never happened.
"""

import argparse
import itertools
import logging
import math
import sys
from collections import Counter

import numpy as np
from oracle import product_twins
from oracle.plans import in_rounds, run_alone
from oracle.product_graph import Action, ProductGraph, Puzzle
from oracle.product_twins import COMPASS, TWINS, Drift, as_cell, put

import rulepath as rp
from rulepath.search.limits import Limits
from rulepath.search.plan import Attempt, options
from rulepath.search.strategies import Strategy

SETTLED, REFUTED = "settled it", "was not enough"
SHORTCUTS = ["the bare board", "layers", "events", "prices", "least spending", "a proof"]
SHORTCUTS += ["breadth_first", "cost_sweep", "tick_sweep", "layered_frames"]
SHORTCUTS += ["the clocks alone", "waits put off", "safe intervals", "one route a cell"]
SHORTCUTS += ["supersets of keys", "automata cut off", "a search between events"]
SHORTCUTS += ["no large budgets"]
# These are exact, so nothing refutes them.
REWRITES = ["fewer automata", "fewer states", "a counter as a budget", "counted copies of moves"]
REWRITES += ["ranked states", "a field by events"]
EXPECTED = [*itertools.product(SHORTCUTS, [SETTLED, REFUTED]), *((r, SETTLED) for r in REWRITES)]
AMONG_MOVING_WALLS = [
    (product_twins.Collect, Drift),
    (Drift, product_twins.Puddles),
    (product_twins.Guards, product_twins.Breaks, Drift),
    (product_twins.Keys, Drift),
    (Drift,),
    (product_twins.Collect, product_twins.LargeStamina, Drift),
]
MANY_STATES = [
    (product_twins.Turns,),
    (product_twins.OwnKeys, product_twins.Breaks),
    (product_twins.TicketAndFuel,),
    (product_twins.Jumps, product_twins.Turns),
    (product_twins.Guards, product_twins.TicketAndFuel),
    (product_twins.Collect, product_twins.Turns),
    (product_twins.ScatteredDoors,),
    (product_twins.OwnKeys,),
    (product_twins.OwnKeys, product_twins.Puddles),
    (product_twins.Levers, product_twins.Keys),
    (product_twins.ScatteredDoors, product_twins.Breaks),
]
BESIDE_A_TIMER = [(), (product_twins.Breaks,), (product_twins.Puddles,), (product_twins.Guards,)]
BESIDE_A_TIMER += [(product_twins.Collect,), (product_twins.Parity,), (product_twins.Fire,)]
DIAGONALS = [(-1, -1), (-1, 1), (1, 1), (1, -1)]


def draw_puzzle(rng, longest, only=()):
    shape = np.exp(rng.uniform(math.log(15), math.log(longest + 1), 2)).astype(int).clip(15)
    tiles = np.where(rng.random(shape) < rng.choice([0, 0.1, 0.2, 0.3]), "#", ".")
    values = [[1], [1], range(1, 10), range(1, 100), [0, 1, 1, 5], [0.3, 1.1, 2.7]][rng.integers(6)]
    walks = [Action("walk", way) for way in COMPASS]
    if rng.random() < 0.25:
        cost = rng.choice([1, math.sqrt(2)]).item()
        walks += [Action("walk", way, cost) for way in DIAGONALS]
    puzzle = Puzzle(tiles, rng.choice(values, shape), walks, {}, {})
    puzzle.wait_cost = [1, 1, 1, 1, 0, 3, None][rng.integers(7)]
    puzzle.wraps = rng.random() < 0.1
    for ends, tile, corner in ((puzzle.starts, "S", 0), (puzzle.goals, "G", -1)):
        if rng.random() < 0.8:
            clearing = tiles[-3:, -3:] if corner else tiles[:3, :3]
            clearing[:], clearing[corner, corner] = ".", tile
            ends[corner % tiles.size] = 0
        else:
            ends.update({cell: int(rng.integers(20)) for cell in put(rng, puzzle, tile, 3)})
    if rng.random() < 0.15:
        puzzle.goals = "ANYWHERE" if puzzle.wraps or rng.random() < 0.5 else "OUTSIDE"
    if rng.random() < 0.15:
        one, other = put(rng, puzzle, "p", 2)
        puzzle.portals = {one: other, other: one}
    kinds = set(rng.choice(TWINS, rng.choice([1, 2, 2, 3]), replace=False))
    if len(walks) == 8 or product_twins.Jumps in kinds:
        kinds.discard(product_twins.Facing)
    for kind in only or [k for k in TWINS if k in kinds]:
        puzzle.twins.append(kind(rng, puzzle))
    return puzzle


def draw(seed, most_states):
    """A puzzle on the largest map that leaves few enough states."""
    rng = np.random.default_rng(seed)
    only = AMONG_MOVING_WALLS[seed // 10 % len(AMONG_MOVING_WALLS)] if seed % 10 == 9 else ()
    if seed % 10 == 6:
        only = MANY_STATES[seed // 10 % len(MANY_STATES)]
        most_states = max(most_states, 80_000)  # the smallest maps need that many
    if seed % 20 == 3:
        only, most_states = (product_twins.TicketAndSpareFuel,), 6000
    if seed % 20 == 14:
        only = (product_twins.Tank, *[product_twins.Jumps] * (seed % 40 == 14))
    if seed % 20 == 7:
        only = (product_twins.Boots, *BESIDE_A_TIMER[seed // 20 % len(BESIDE_A_TIMER)])
        most_states = max(most_states, 80_000)
    puzzles = (draw_puzzle(rng, max(16, 150 * 0.7**attempt), only) for attempt in itertools.count())
    return next(puzzle for puzzle in puzzles if math.prod(puzzle.shape) <= most_states)


def problem_of(puzzle):
    def ends(costs):
        cells = {as_cell(puzzle, cell): cost for cell, cost in costs.items()}
        return rp.Weighted(cells) if any(cells.values()) else list(cells)

    grid = rp.Grid.from_text(["".join(row) for row in puzzle.tiles.tolist()], costs=puzzle.costs)
    goal = getattr(rp, puzzle.goals) if isinstance(puzzle.goals, str) else ends(puzzle.goals)
    wait = {"wait": False} if puzzle.wait_cost is None else {"wait_cost": puzzle.wait_cost}
    eight = len(puzzle.walks) == 8
    moves = rp.Moves.eight(puzzle.walks[-1].cost, **wait) if eight else rp.Moves.four(**wait)
    rules = [twin.rule for twin in puzzle.twins]
    rules += [rp.WrapEdges()] * puzzle.wraps + [rp.Portals("p")] * bool(puzzle.portals)
    return rp.Problem(grid, ends(puzzle.starts), goal, moves, rules)


def walk(graph, route):
    """The cost of a route in the graph, which is infinite if it is illegal."""
    start = int(np.ravel_multi_index(route.cells[0], graph.puzzle.tiles.shape))
    state, cost = graph.start(start), graph.puzzle.starts[start]
    numbers = {a.offset if any(a.offset) else a.name: n for n, a in enumerate(graph.actions)}
    for move in (step.move for step in route.steps):
        if state >= graph.off_the_map:
            return math.inf
        action = numbers[move.offset if any(move.offset) else move.name]
        state, cost = graph.heads[state, action], cost + graph.costs[state, action]
    return cost + graph.end_costs()[state]


def check(graph, problem):
    cost, tiebreaks = graph.best()
    route = problem.solve(timeout=60)
    assert (route is None) == (cost is None), (route, cost)
    if route is not None:
        assert math.isclose(route.cost, cost, rel_tol=1e-11), (route, cost)
        assert math.isclose(walk(graph, route), cost, rel_tol=1e-11), route
        spent = route.spent.get("breaks", 0) + route.spent.get("special moves", 0)
        assert tiebreaks in (None, spent), (route, tiebreaks)
    np.testing.assert_allclose(problem.distances(timeout=60), graph.distances(), rtol=1e-11)


def is_dense(puzzle):
    """Whether walls move over the whole map."""
    return any(isinstance(twin, Drift) and twin.rule.within is None for twin in puzzle.twins)


def shortcuts_in_the_kernel(graph, problem):
    """The verdicts on the shortcuts that the planner cannot see, from runs of their own."""
    planner, general = problem.planner, Strategy.BEST_FIRST
    puts_off = not planner.model.modes.watches_waits
    if planner.model.clocks and puts_off:
        query = problem.query()
        plain, lean = (run_alone(planner, general, query, put_off_waits=on) for on in (False, True))
        assert math.isclose(lean.cost, plain.cost, rel_tol=1e-11)
        assert lean.status == plain.status
        if lean.states < plain.states:
            name = "safe intervals" if is_dense(graph.puzzle) else "waits put off"
            yield name, REFUTED if len(planner.moves) - 1 in lean.moves else SETTLED
    field = np.empty(problem.grid.shape)
    attempt = Attempt(general, options(cheapest_only=True, put_off_waits=puts_off))
    planner.search(attempt, planner.compile(problem.query_without_goal()), Limits(), field)
    yield "one route a cell", SETTLED if np.allclose(field, graph.distances()) else REFUTED


class Verdicts(logging.Handler):
    def __init__(self):
        super().__init__()
        self.tally = Counter()

    def emit(self, record):
        self.tally[record.args[:2]] += 1


def planners_for(problem):
    usual = problem.planner
    if not usual.plan.rounds:
        return [usual]
    in_small_shares = [in_rounds(usual, share) for share in (16, problem.grid.tilemap.size)]
    return [usual, *in_small_shares, in_rounds(usual, 16, first_entries=0)]


def compare(seeds, most_states):
    """Checks each seed's puzzle under several plans. Returns the count of each verdict."""
    log, verdicts = logging.getLogger("rulepath.search"), Verdicts()
    log.addHandler(verdicts)
    log.setLevel(logging.DEBUG)
    try:
        for seed in seeds:
            puzzle = draw(seed, most_states)
            graph, problem = ProductGraph(puzzle), problem_of(puzzle)
            verdicts.tally.update(shortcuts_in_the_kernel(graph, problem))
            for planner in planners_for(problem):
                problem.planner = planner
                check(graph, problem)
    except Exception as error:
        error.add_note(f"seed {seed}, with at most {most_states} states")
        raise
    finally:
        log.removeHandler(verdicts)
        log.setLevel(logging.NOTSET)
    return verdicts.tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=3000, help="problems to compare")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--states", type=int, default=1_000_000, help="the most in one problem")
    args = parser.parse_args()
    tally = compare(range(args.seed, args.seed + args.count), args.states)
    print(f"{args.count:,} problems agree with their product graphs")
    for verdict in EXPECTED:
        print(f"{tally[verdict]:>12,}  {' '.join(verdict)}")
    if not all(tally[verdict] for verdict in EXPECTED):
        sys.exit("some of these never happened; compare more problems")


if __name__ == "__main__":
    main()
