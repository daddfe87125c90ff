"""Problems of one kind share what is compiled, and must not share anything else."""

import pickle
import random
import weakref

import numpy as np
import pytest

import rulepath as rp
from rulepath.model.transition import Model
from rulepath.search.planner import Planner

KINDS = {
    "plain": lambda rng: [],
    "breaks": lambda rng: [rp.BreakWalls(rng.randint(1, 2))],
    "two budgets": lambda rng: [rp.Stamina(9), rp.BreakWalls(1)],
    "cuts": lambda rng: [rp.ClimbLimit(1), rp.ThinWalls([((0, 0), (0, 1))]), rp.WrapEdges()],
    "arrows": lambda rng: [rp.OneWay()],
    "portals": lambda rng: [rp.Portals([((0, 1), (3, 3))])],
    "moving walls": lambda rng: [rp.MovingWalls(tiles=">")],
    "size": lambda rng: [rp.Size(1, 2)],
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_map_gets_its_own_answer(kind):
    rng = random.Random(1)
    tiles = ".....#" + ">" * (kind in ("arrows", "moving walls"))
    for _ in range(40):
        rows = ["....."] + ["".join(rng.choices(tiles, k=5)) for _ in range(3)]
        layers = {
            name: np.reshape(rng.choices(values, k=20), (4, 5))
            for name, values in (("costs", [1, rng.choice([1, 3, 2.5])]), ("heights", [0, 2]))
            if rng.random() < 0.4
        }
        moves = rng.choice([None, rp.Moves.eight(), rp.Moves.eight(1, "always")])
        grid, rules = rp.Grid.from_text(rows, **layers), KINDS[kind](rng)
        problem = rp.Problem(grid, (0, 0), (3, 3), moves, rules)
        route, distances = problem.solve(), problem.distances()
        problem.planner = Planner(Model(grid, problem.moves, problem.rules))
        assert route == problem.solve()
        assert distances.tolist() == problem.distances().tolist()


def test_analyses_vary_the_problems_own_rules():
    problems = [rp.Problem(text, rules=[rp.BreakWalls(1)]) for text in ("S#.#G", "S##.G")]
    assert problems[0].model.descriptions is problems[1].model.descriptions
    for problem in *problems, pickle.loads(pickle.dumps(problems[0])):
        assert problem.model.budgets[0][0] is problem.rules[0]
        assert rp.why_not(problem).fixes[0].route.spent == {"breaks": 2}


def test_an_unknown_tile_is_refused_on_a_later_map_too():
    drawn = rp.Grid.from_text("S?G")
    assert rp.find_path(drawn.replace({(0, 1): "."})).cost == 2
    with pytest.raises(rp.InputError, match="unknown tile"):
        rp.Problem(drawn)


def test_only_a_few_large_maps_outlive_their_problems():
    maps = []
    for rows in range(1000, 1030):
        problem = rp.Problem(np.zeros((rows, 2000), bool), (0, 0), (3, 4))
        assert problem.solve().cost == 7
        maps.append(weakref.ref(problem.grid))
    assert 0 < sum(grid() is not None for grid in maps) <= 9


def test_a_subclass_is_asked_each_time():
    class Shared(rp.BreakWalls):
        amount = 0

        def describe(self, board):
            return rp.BreakWalls(Shared.amount).describe(board)

    assert rp.find_path("S#G", rules=[Shared(0)]) is None
    Shared.amount = 1
    assert rp.find_path("S#G", rules=[Shared(0)]).cost == 2


def test_a_boolean_view_of_any_bytes_is_walls():
    walls = np.array([[0, 2, 0]], np.uint8).view(bool)
    assert str(rp.Grid(walls=walls)) == ".#."
