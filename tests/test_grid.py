"""Grids: reading arrays and text, layers, and changed copies."""

import math
import pickle
import re
import sys
import types

import numpy as np
import pytest

import rulepath as rp

from_text = rp.Grid.from_text


def rows(grid):
    return str(grid).split("\n")


def test_any_nonzero_is_a_wall():
    assert str(rp.Grid(walls=[[0, 1, -1, 256, 0.5, 2**70]])) == ".#####"


@pytest.mark.parametrize("name", ["walls", "heights", "costs"])
def test_one_array_is_enough_and_is_copied(name):
    given = np.array([[0.0, 1.0, 1.0]])
    grid = rp.Grid(**{name: given})
    given[:] = 7
    getattr(grid, name)[:] = 0
    expected = {"walls": [[0, 0, 0]], "heights": [[0, 0, 0]], "costs": [[1, 1, 1]]}
    expected[name] = [[0, 1, 1]]
    assert {layer: getattr(grid, layer).tolist() for layer in expected} == expected


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "disguise",
    [
        np.asfortranarray,
        read_only,
        lambda a: np.repeat(a, 2, axis=-1)[..., ::2],
        lambda a: a[::-1].copy()[::-1],
        lambda a: a.tolist(),
        *(lambda a, t=t: a.astype(t) for t in ("u1", "i1", ">i4", "u8", "f2", "f4", "g", "O")),
    ],
)
@pytest.mark.parametrize("shape", [(4, 6), (2, 3, 4)])
def test_layout_and_type_do_not_matter(disguise, shape):
    numbers = np.arange(24).reshape(shape)
    walls = numbers % 5 == 3
    grid = rp.Grid(walls=disguise(walls), heights=disguise(numbers), costs=disguise(numbers))
    assert grid.shape == shape
    assert grid.walls.tolist() == walls.tolist()
    assert grid.heights.tolist() == grid.costs.tolist() == numbers.tolist()


@pytest.mark.parametrize("number", [0, 255, 256, 2**31 - 1, 2**31, 2**52, 0.1])
def test_layers_hold_numbers_exactly(number):
    grid = rp.Grid(costs=[[number]], heights=[[-number]])
    assert (grid.costs[0, 0], grid.heights[0, 0]) == (number, -number)


@pytest.mark.parametrize("kind", [int, np.uint8, np.int64, np.float16, np.float32])
def test_numpy_scalars_serve_as_numbers(kind):
    grid = from_text("S~#G", costs={"~": kind(3)}, heights={"~": kind(2)})
    assert grid.heights[0, 1] == 2
    assert rp.find_path(grid, rules=[rp.BreakWalls(kind(1))], timeout=kind(100)).cost == 5


@pytest.mark.parametrize(
    "grid",
    [
        rp.Grid(costs=[[2, math.inf, 2]]),
        from_text(".~.", costs={"~": math.inf, ".": 2}),
        from_text(".#.", walls="X", costs={"#": math.inf, ".": 2}),
        from_text("...", costs={".": 2}).replace(costs={(0, 1): math.inf}),
    ],
)
def test_infinite_cost_is_a_wall_of_cost_one(grid):
    assert str(grid) == ".#."
    assert grid.walls.tolist() == [[False, True, False]]
    assert grid.costs.tolist() == [[2, 1, 2]]


@pytest.mark.parametrize("floor", [".", ".#"])
def test_infinite_cost_does_not_turn_other_cells_into_walls(floor):
    with pytest.raises(rp.InputError, match="has '#' as another tile"):
        from_text("#.~", walls="X", floor=floor, costs={"~": math.inf})


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "at least one of"),
        ({"walls": 5}, "walls must be a 2-D or 3-D array or list, not 5"),
        ({"walls": [0, 1]}, "its shape is (2,)"),
        ({"walls": [[]]}, "walls is empty"),
        ({"walls": [[0, 0], [0]]}, "row [1] has 1 items, but row [0] has 2"),
        ({"walls": ["S.G"]}, "Grid.from_text"),
        ({"walls": [[0, None]]}, "NaN at cell (0, 1)"),
        ({"walls": [[0, math.nan]]}, "NaN at cell (0, 1)"),
        ({"walls": [[1j]]}, "real numbers"),
        ({"walls": np.broadcast_to(0, (2**16, 2**15))}, "the limit is 2,147,483,647"),
        ({"walls": [[0]], "costs": [[1, 1]]}, "costs has shape (1, 2), but the map has (1, 1)"),
        ({"costs": [[1], [-1]]}, "costs is -1 at cell (1, 0)"),
        ({"costs": [[2**53 + 1]]}, "0 to 2**53"),
        ({"heights": [[0, math.inf]]}, "heights is inf at cell (0, 1)"),
    ],
)
def test_bad_arrays(given, message):
    with pytest.raises(rp.InputError, match=re.escape(message)):
        rp.Grid(**given)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S.\n#G", ["S.", "#G"]),
        ("S.\r\n#G\r\n", ["S.", "#G"]),
        ("\ufeffS.G", ["S.G"]),
        ("\n    S.  \n\n    #G\n  ", ["S.", "#G"]),
        ("  ####\n  #S #\n  ####", ["####", "#S #", "####"]),
        (" S#\n  G", [" S#", "  G"]),
        ("S G\n   ", ["S G", "   "]),
        ("\n    S G\n     # \n    ", ["S G", " # "]),
        (" .S\n..G", [" .S", "..G"]),
        ([" S.", " .G"], [" S.", " .G"]),
        (["S.\n", "#G\r\n"], ["S.", "#G"]),
        ([["S", "."], ["#", "G"]], ["S.", "#G"]),
        (np.array([["S", "."], ["#", "G"]]), ["S.", "#G"]),
        ([["S.", "##"], ["..", ".G"]], ["S.", "##", "", "..", ".G"]),
        ("S█🔥\n·.G", ["S█🔥", "·.G"]),
    ],
)
def test_text_forms(text, expected):
    assert rows(from_text(text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the map is empty"),
        ([], "the map is empty"),
        ("...\n..\n...", "line 2, column 3: the row has 2 tiles"),
        (["..", "."], "row 1 has 1 tile, but the first row has 2"),
        ([["..", ".."], [".."]], "floor 1 has 1 row, but floor 0 has 2"),
        (["..", [".", "."]], "row 1 must be a string"),
        ([[".."], ".."], "floor 1 must be a list"),
        ([[0, 1]], "Grid() takes numbers"),
        (["S.\n.G"], "row 0 holds a line break"),
        ({"S.", ".G"}, "a string or a list of rows"),
        (b"S.G", "a string or a list of rows"),
        (None, "a string or a list of rows"),
    ],
)
def test_bad_text(text, message):
    with pytest.raises(rp.InputError, match=re.escape(message)):
        from_text(text)


def test_255_tiles_at_most():
    tiles = "".join(map(chr, range(0x100, 0x100 + 255)))
    grid = from_text(tiles, floor=tiles)
    assert rp.find_path(grid, (0, 0), (0, 254)).cost == 254
    with pytest.raises(rp.InputError, match="256 different tiles; the limit is 255"):
        from_text(tiles + ".")


def test_layers_by_tile_are_copied_and_have_defaults():
    costs = {"~": 4, "?": 9}
    grid = from_text("S~^", costs=costs, heights={"^": -2.5})
    costs["~"] = 0
    assert grid.replace({(0, 0): "~"}).costs.tolist() == [[4, 4, 1]]
    assert grid.heights.tolist() == [[0, 0, -2.5]]


def test_a_text_map_is_read_while_another_thread_is_importing_numpy(monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", types.ModuleType("numpy"))
    assert rp.find_path("S.G").cost == 2


def test_lookup():
    grid = from_text([["ab", "b."], ["..", ".a"]])
    assert grid.find("ba?") == [(0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 1, 1)]
    assert grid[1, 1, 1] == "a"
    with pytest.raises(rp.InputError, match="outside the grid"):
        grid[0, 0, -1]
    with pytest.raises(TypeError, match="not iterable"):
        list(grid)


def test_replace_leaves_the_original_alone():
    grid = from_text("S~G", costs={"~": 5})
    changed = grid.replace({(0, 1): "x"}, heights={(0, 0): 3}, costs={(0, 2): 7})
    for each, expected in (
        (grid, ("S~G", [[0, 0, 0]], [[1, 5, 1]])),
        (changed, ("SxG", [[3, 0, 0]], [[1, 1, 7]])),
        (pickle.loads(pickle.dumps(changed)), ("SxG", [[3, 0, 0]], [[1, 1, 7]])),
    ):
        assert (str(each), each.heights.tolist(), each.costs.tolist()) == expected


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tiles": {(0, 3): "."}}, "cell (0, 3) is outside the grid"),
        ({"tiles": {(0, 1): "ab"}}, "the new tile at (0, 1) must be one character"),
        ({"tiles": [(0, 1)]}, "tiles must be a dict"),
        ({"costs": {(0, 1): math.nan}}, "costs[(0, 1)] must be a number, at least 0, not nan"),
        ({"costs": {(0, 1): 2**53 + 1}}, "costs[(0, 1)] must be a number from 0 to 2**53"),
        ({"heights": {(0, 1): "2"}}, "heights[(0, 1)] must be a number"),
    ],
)
def test_bad_replacements(changes, message):
    with pytest.raises(rp.InputError, match=re.escape(message)):
        from_text("S.G").replace(**changes)
