"""Level files: reading, writing and round trips."""

import math
import os
import tomllib

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import rulepath as rp

SG = 'version = 1\nmap = "SG"\n'


def described(problem):
    grid, route = problem.grid, problem.solve()
    return (
        (str(grid), grid.shape, grid.walls.tolist(), grid.heights.tolist(), grid.costs.tolist()),
        (problem.start, problem.goal, problem.moves.wait, problem.moves.wait_cost),
        [vars(move) for move in problem.moves],
        list(map(repr, problem.rules)),
        route and (route.cost, route.cells),
    )


@pytest.fixture(scope="module")
def round_trip(tmp_path_factory):
    path = tmp_path_factory.mktemp("levels") / "level.toml"

    def check(problem):
        rp.save(problem, path)
        assert described(rp.load(path)) == described(problem)

    return check


@pytest.mark.parametrize(("name", "cost"), [("version1.toml", 13), ("version1_file.toml", 1)])
def test_version_1_loads_for_good(name, cost, samples, round_trip):
    problem = rp.load(samples / name)
    assert problem.solve().cost == cost
    round_trip(problem)


@pytest.mark.parametrize(
    ("keys", "cost"),
    [
        ('map = { file = "costs.csv", digits = "costs", header = false }', 6.25),
        ('start = [0, 1]\ngoal = [0, 3]\nmap = { file = "room.pgm", threshold = 210 }', 6),
        (
            "start = [-0.25, 0.25]\ngoal = [0.75, 0.25]\n"
            'map = { file = "room.yaml", unknown = "free", metres = true }',
            4,
        ),
        ('map = { file = ".\\\\maze.txt" }\nmoves = { type = "hexagonal", layout = "odd-r" }', 4),
    ],
)
def test_version_1_options_of_other_maps(keys, cost, samples, write):
    for name in ("costs.csv", "room.pgm", "room.yaml", "maze.txt"):
        write((samples / name).read_bytes(), name)
    assert rp.load(write(f"version = 1\n{keys}")).solve().cost == cost


@pytest.mark.parametrize(
    ("keys", "flags", "cost"),
    [
        (
            'goal = [{ at = [0, 0], cost = 9 }, { at = "G", cost = 2 }]',
            "--goal 0,0=9 --goal G=2",
            7,
        ),
        ("start = [{ at = [1, 4], cost = 1.5 }, [0, 0]]", "--start 1,4=1.5 --start 0,0", 2.5),
        ("goal = { beside = [0, 3] }", "--goal 0,3 --beside", 1),
        ('goal = { beside = { at = "#", cost = 2 } }', "--goal #=2 --beside", 3),
        ('goal = { file = "mask.csv" }', "--goal 1,0 --goal 1,4", 2),
        ('goal = { beside = { file = "mask.csv" } }', "--goal 1,0 --goal 1,4 --beside", 1),
        ('moves = { type = "eight", spacing = [4, 3] }', "--moves 8 --spacing 4,3", 15),
        ('costs = { file = "mask.csv" }\nnodata = 1', "--costs mask.csv --nodata 1", None),
    ],
)
def test_everyday_queries_as_keys_and_flags(
    keys, flags, cost, write, solve, round_trip, monkeypatch
):
    monkeypatch.chdir(write("0,0,0,0,0\n1,0,0,0,1", "mask.csv").parent)
    problem = rp.load(write(f"version = 1\nmap = ['.S.#G', '.....']\n{keys}"))
    route = problem.solve()
    assert (route and route.cost) == solve(write(".S.#G\n....."), *flags.split())["cost"] == cost
    round_trip(problem)


CORNERS = st.sampled_from(["never", "one", "always"])
LAYOUTS = st.sampled_from(["axial", "doubled", "odd-r", "even-r", "odd-q", "even-q"])
WAITS = {"wait": st.sampled_from([None, True, False]), "wait_cost": st.sampled_from([1, 0, 0.1])}
FLAT_MOVES = st.one_of(
    st.builds(rp.Moves.four, **WAITS),
    st.builds(rp.Moves.eight, st.sampled_from([1, math.sqrt(2), 1e-7]), CORNERS, **WAITS),
    st.builds(rp.Moves.eight, spacing=st.sampled_from([0.1, (2, 3)])),
    st.builds(rp.Moves.knight, **WAITS),
    st.builds(rp.Moves.hexagonal, LAYOUTS, **WAITS),
)
MOVES = {
    2: FLAT_MOVES | FLAT_MOVES.map(lambda m: rp.Moves([*m, rp.Move((0, 2), 3, '"\\', [(0, 1)])])),
    3: FLAT_MOVES | st.builds(rp.Moves.six) | st.builds(rp.Moves.twenty_six, CORNERS, **WAITS),
}
RULES = [
    rp.BreakWalls(None, extra_cost=2),
    rp.ClimbLimit(math.inf),
    rp.Stamina(7),
    rp.Deadline(9),
    rp.Facing(),
    rp.Slide(),
    rp.AverageCosts(),
    rp.Clearance(1.2),
    rp.Size(1, 2),
    rp.WrapEdges(rows=False),
    rp.SpecialMoves(1, rp.Moves.eight(corners="one")),
]


@given(st.data(), array_shapes(min_dims=2, max_dims=3, max_side=4))
def test_arrays_moves_and_rules_round_trip(round_trip, data, shape):
    def layer(*values):
        return data.draw(st.none() | arrays(float, shape, elements=st.sampled_from(values)))

    grid = rp.Grid(
        walls=data.draw(arrays(bool, shape)),
        heights=layer(0, 1, 2, 3, 10, -2, 1.234, 2**52),
        costs=layer(1, 0, 2, 11, 0.1, 1e-9, math.inf),
    )
    assume(floor := grid.find("."))
    cells = st.lists(st.sampled_from(floor), min_size=1, max_size=2)
    goal = data.draw(cells | st.sampled_from([rp.ANYWHERE, rp.OUTSIDE]))
    rules = data.draw(st.lists(st.sampled_from(RULES), max_size=2, unique=True))
    try:
        problem = rp.Problem(grid, data.draw(cells), goal, data.draw(MOVES[len(shape)]), rules)
    except rp.InputError:
        assume(False)
    round_trip(problem)


@given(st.data(), st.lists(st.sampled_from(" '\"\\\t\xa0\x7f.#01vé█😀"), min_size=3, unique=True))
def test_any_tiles_round_trip(round_trip, data, tiles):
    row = st.text(tiles, min_size=3, max_size=3)
    rows = [f"S{data.draw(row)}", f"{data.draw(row)}G"]
    costs = {tiles[1]: data.draw(st.sampled_from([2.5, 1]))}
    grid = rp.Grid.from_text(rows, tiles[0], ["S", "G", *tiles[2:]], costs=costs)
    round_trip(rp.Problem(grid))
    round_trip(rp.Problem(grid.replace(costs={(0, 1): 7, (1, 3): 4})))


@pytest.mark.parametrize(
    ("moves", "saved"),
    [
        (rp.Moves.four(wait=True), {"type": "four", "wait": True}),
        (rp.Moves.eight(corners="one"), {"type": "eight", "corners": "one"}),
        (rp.Moves.hexagonal("even-q"), {"type": "hexagonal", "layout": "even-q"}),
    ],
)
def test_a_standard_set_of_moves_is_saved_by_its_name(moves, saved, tmp_path):
    rp.save(rp.Problem("S.G", moves=moves), tmp_path / "level.toml")
    assert tomllib.loads((tmp_path / "level.toml").read_text())["moves"] == saved


def test_digits_that_rules_own_round_trip(round_trip):
    round_trip(rp.Problem("S1#1G", rules=[rp.Portals("1"), rp.Stamina(5)]))


def test_a_wall_made_by_a_cost_round_trips(round_trip):
    round_trip(rp.Problem(rp.Grid.from_text("S~G\n...", costs={"~": math.inf})))


def test_a_large_schedule_round_trips(round_trip):
    frames = np.eye(40)[None].repeat(2, 0)
    round_trip(rp.Problem(np.zeros((40, 40)), (0, 1), (0, 9), rules=[rp.Schedule(frames)]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SG + "gaol = [0, 0]", "unknown key 'gaol'; did you mean 'goal'?"),
        (SG + "[legend]\nwall = 'X'", "legend: unknown key 'wall'; did you mean 'walls'?"),
        (SG + "[legend]\ngoal = 'G'", "move it above the first [table]"),
        (
            SG + "[[rules]]\ntype = 'break_walls'",
            "rule 1: unknown rule 'break_walls'; did you mean",
        ),
        (SG + "[[rules]]\ntype = 'Stamina'\namont = 1", "did you mean 'amount'?"),
        (SG + "[[rules]]\ntype = 'Stamina'", "rule 1: Stamina: the key 'amount' is missing"),
        (SG + "[[rules]]\ntype = 'Stamina'\namount = inf", "must be a whole number"),
        (SG + "[[rules]]\ntype = 'rules.py:Toll'", "unknown rule"),
        (SG + "[rules]\ntype = 'Slide'", "head each rule with [[rules]]"),
        (SG + "moves = 8", "moves: expected a table with the key 'type'"),
        (SG + "goal = 'outsde'", "did you mean 'outside'?"),
        (SG + "costs = 'costs.csv'", 'write { file = "costs.csv" }'),
        (SG + "costs = '''\n1 x\n'''", "costs: line 4, column 3: 'x' is not a number"),
        (SG + "start = ", "not TOML"),
        ("version = 1\nmap = '''\nS.\n?G\n'''", "(line 4, column 1)"),
        ("version = 2\nwarp = 1", "is version 2, and this rulepath reads only version 1"),
        ("version = true", "version must be the number 1"),
        ("map = 'SG'", "starts with `version = 1`"),
        ("version = 1", "the key 'map' is missing"),
        ("version = 1\nmap.file = 'level.toml'", "cannot be another level file"),
        ("version = 1\nmap.file = '.'", "is not a plain file"),
    ],
)
def test_bad_levels(text, message, refusal):
    assert message in refusal(text, "level.toml")


def test_flags_add_to_a_level(write, solve, run):
    path = write("version = 1\nmap = ['S#v', '##G']\nrules = [{ type = 'OneWay' }]")
    assert not solve(path)["found"]
    assert solve(path, "--break", "1")["cost"] == 3
    assert solve(path, "--goal", "0,0")["cost"] == 0
    path = write(SG + "rules = [{ type = 'Stamina', amount = 0 }]")
    assert "already has Stamina" in run("solve", path, "--stamina", "9")[2]


def test_what_cannot_be_saved(tmp_path):
    class Mine(rp.Rule):
        pass

    for rules, name, message in (
        ([Mine()], "a.toml", "Mine is a rule of your own"),
        ([], "a.png", "end the name with .toml"),
        ([], "absent/a.toml", "no such file"),
    ):
        with pytest.raises(rp.InputError, match=message):
            rp.save(rp.Problem("SG", rules=rules), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_failed_save_leaves_the_old_file(write, tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    path = write(SG, "level.toml")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(rp.InputError, match="no space left"):
        rp.save(rp.Problem("S.G"), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == (SG, [path])


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and modes")
def test_saving_keeps_links_and_permissions(write, tmp_path):
    path, link = write(SG, "level.toml"), tmp_path / "link.toml"
    path.chmod(0o640)
    link.symlink_to(path)
    rp.save(rp.Problem("S.G"), link)
    assert (rp.load(path).solve().cost, path.stat().st_mode & 0o777) == (2, 0o640)


@pytest.mark.parametrize(
    ("text", "rule", "cost"),
    [
        ("S$.x\n...G", 'Push("$", targets="x")', 4),
        ("S...\nG...", "Push([(0, 1)], [(0, 3)])", 5),
        ("!S#G\n_...", 'Switches({"!": ("#", "_")})', 4),
        ("S%G", 'Crumble("%", into="#")', 2),
        ("S.G#M", 'Chaser("M", steps=2)', 2),
        ("+S^^G", 'Budget("hp", 1, spend={"^": 1}, refill={"+": 2}, cap=3, once=True)', 5),
        ("S.G", "OpensAt([[0, 0, 5]])", 5),
        ("S#G", "BreakWalls(None, permanent=True)", 2),
    ],
)
def test_board_rules_as_flags_and_in_files(text, rule, cost, write, solve, round_trip):
    problem = rp.Problem(text, rules=[eval(f"rp.{rule}")])
    assert problem.solve().cost == solve(write(text), "--rule", rule)["cost"] == cost
    round_trip(problem)
