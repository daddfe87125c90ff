"""`rulepath judge`: right answers, files as people save them, and bad input."""

import subprocess
import sys

import pytest

import rulepath as rp
from rulepath.judges import NAMES, find_judge

# Small inputs whose answers can be checked by eye.
OWN_CASES = {
    "boj2206": ("3 3\n010\n110\n011\n", "-1\n"),
    "boj16954": ("........\n" * 6 + "##......\n........\n", "0\n"),
    "boj19952": ("2\n1 3 1 4 1 1 1 3\n1 2 4\n2 2 0 1 1 1 2 2\n", "잘했어!!\n인성 문제있어??\n"),
    "boj1194": ("1 6\na.0A.1\n", "7\n"),
    "boj1261": ("3 2\n011\n110\n", "2\n"),
    "boj1600": ("1\n3 2\n0 1 1\n1 1 0\n", "1\n"),
    "boj1726": ("1 5\n0 0 0 0 0\n1 1 2\n1 5 3\n", "5\n"),
    "boj2178": ("2 3\n110\n011\n", "4\n"),
    "boj3055": ("1 4\nS.D*\n", "2\n"),
    "boj4179": ("3 4\n####\n#J.F\n####\n", "IMPOSSIBLE\n"),
    "boj4485": ("2\n1 9\n0 4\n0\nnotes\n", "Problem 1: 5\n"),
    "boj5427": ("2\n1 1\n@\n4 3\n####\n*@..\n####\n", "1\n3\n"),
    "boj6593": ("2 2 1\nS\n.\n\n#\nE\n\n0 0 0\n", "Escaped in 2 minute(s).\n"),
    "boj14442": ("1 4 2\n0110\n", "4\n"),
    "boj16933": ("1 4 2\n0110\n", "5\n"),
    "boj17836": ("1 4 3\n0 2 1 0\n", "3\n"),
}


@pytest.mark.parametrize("name", OWN_CASES)
def test_published_cases_through_the_installed_command(name, command, outside_cases):
    cases = sorted((outside_cases / "judge" / name).glob("*.in"))
    assert cases
    for case in cases:
        expected = case.with_suffix(".out").read_text(encoding="utf-8").rstrip() + "\n"
        assert command("judge", name, stdin=case.read_bytes()) == (0, expected, ""), case


@pytest.mark.parametrize("name", OWN_CASES)
def test_own_case(name):
    given, expected = OWN_CASES[name]
    assert find_judge(name).output(given) == expected


@pytest.mark.parametrize("name", OWN_CASES)
def test_every_cut_short_input_is_refused(name):
    lines = OWN_CASES[name][0].removesuffix("notes\n").splitlines()
    for count in range(len(lines)):
        with pytest.raises(ValueError, match=r"^line \d+: "):
            find_judge(name).output("\n".join(lines[:count]))


def test_list_names_every_problem(command):
    status, output, _ = command("judge", "--list")
    assert (status, {line.split()[0] for line in output.splitlines()}) == (0, set(NAMES))
    assert set(OWN_CASES) <= set(NAMES)


def test_output_is_utf8_whatever_the_locale(command, tmp_path):
    given, expected = OWN_CASES["boj19952"]
    (tmp_path / "case.in").write_text(given)
    ascii_only = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    assert command("judge", "boj19952", tmp_path / "case.in", env=ascii_only) == (0, expected, "")


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("boj2206", "1 1\n0\n", "1\n"),
        ("boj2206", "2 1500\n" + ("0" * 700 + "1" + "0" * 799 + "\n") * 2, "1501\n"),
        ("boj16954", ("." * 20 + "\n") * 12, "1\n"),
        ("boj16954", "#" * 20 + "\n" + ("." * 20 + "\n") * 11, "0\n"),
        ("boj19952", "1\n300 300 1 598 1 1 300 300\n1 2 999\n", "잘했어!!\n"),
        ("boj19952", "1\n300 300 0 597 1 1 300 300\n", "인성 문제있어??\n"),
        ("boj19952", "1\n2 2 0 0 2 2 2 2\n", "잘했어!!\n"),
    ],
)
def test_sizes_at_and_beyond_the_judges_limits(name, given, expected):
    assert find_judge(name).output(given) == expected


@pytest.mark.parametrize(
    "saved",
    [
        b"2 3\r\n010\r\n010",
        b"2 3\r010\r010\r",
        b"\xef\xbb\xbf2 3\n010\n010\n",
        "2 3\r\n010\r\n010\r\n".encode("utf-16"),
        b"\n  2 3  \n\n  0 1 0 \n\t010\n\n",
        "2\u00a03\n010\u00a0\n010\n".encode(),
    ],
)
def test_a_file_as_people_save_it(saved, command):
    assert command("judge", "boj2206", stdin=saved) == (0, "4\n", "")


@pytest.mark.parametrize(
    ("name", "given", "place", "cause"),
    [
        ("boj2206", "", "line 1", "empty"),
        ("boj2206", "2 3\n000\n00\n", "line 3", "2 cells, not 3"),
        ("boj2206", "2 3\n000\n0x0\n", "line 3, column 2", "'x'"),
        ("boj2206", "2 3\n000\n", "line 3", "row 2 of 2"),
        ("boj2206", "1 3\n000\n000\n", "line 3", "end of the input"),
        ("boj2206", "2 x\n", "line 1, column 3", "not a whole number"),
        ("boj2206", "1 2\n10\n", "line 2, column 1", "on a wall"),
        ("boj2206", "99999999 99999999\n", "line 1", "limit"),
        ("boj2206", b"1 2\n0\xff\n", "line 2, column 2", "UTF-8"),
        ("boj16954", "........\n" * 7, "line 8", "row 8 of 8"),
        ("boj16954", ".......\n" + "........\n" * 7, "line 1", "7 cells, not 8"),
        ("boj19952", "1\n2 2 0 5 1 1 3 2\n", "line 2", "(3, 2) is off the grid"),
        ("boj19952", "2\n2 2 0 5 1 1 2 2\n2 2 1 5 1 1 2 2\n0 1 4\n", "line 4", "off the grid"),
    ],
)
def test_bad_input_gets_one_line_and_no_answer(name, given, place, cause, command):
    status, output, errors = command("judge", name, stdin=given)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert place in errors
    assert cause in errors


def test_boj2206_imports_no_heavy_library():
    program = "import sys, rulepath.cli as c; c.main(['judge', 'boj2206']); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", program],
        input="1 1\n0\n",
        capture_output=True,
        text=True,
        check=True,
    )
    answer, *modules = done.stdout.split()
    assert answer == "1"
    assert {"argparse", "numpy", "rich", "PIL", "rulepath.changes"}.isdisjoint(modules)
    assert {"array", "bisect", "typing", "rulepath.model.answers"}.isdisjoint(modules)
    assert [name for name in modules if ".rules." in name] == ["rulepath.rules.break_walls"]


@pytest.mark.parametrize(
    ("name", "given"), [("2206", "1 2\n00\n"), ("boj2206", "1 2\n0x\n"), ("nothing", "")]
)
def test_a_judge_without_flags_acts_as_one_with(name, given, command, tmp_path):
    (case := tmp_path / "case.in").write_text(given)
    for words in ([name], [name, case], [name, tmp_path / "absent.in"]):
        plain = command("judge", *words, stdin=given)
        assert plain == command("judge", *words, "--timeout", 60, stdin=given)
        assert plain[1] or plain[2]


def test_no_judge_needs_numpy():
    program = (
        "import sys; from rulepath.judges import NAMES, find_judge\n"
        "for judge in map(find_judge, NAMES):\n"
        "    judge.output(judge.hard_inputs[-1].replace('/', '\\n'))\n"
        "print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert b"numpy" not in done.stdout.split()


@pytest.mark.parametrize(
    ("name", "text", "layers"),
    [
        ("boj4485", "2/1 9/3 255/0", {"costs": [[1, 9], [3, 255]]}),
        ("boj4485", "2/0 256/3 4/0", {"costs": [[0, 256], [3, 4]]}),
        ("boj19952", "1/2 3 0 5 1 1 2 2", {"heights": [[0, 0, 0], [0, 0, 0]]}),
        ("boj19952", "1/2 3 2 5 1 1 2 2/2 1 999/2 1 7", {"heights": [[0, 0, 0], [7, 0, 0]]}),
        ("boj19952", "1/1 2 2 5 1 1 1 2/1 1 4/1 2 300", {"heights": [[4, 300]]}),
    ],
)
def test_a_layer_that_is_read_is_the_one_that_an_array_gives(name, text, layers):
    (case,) = find_judge(name).format.read(text.replace("/", "\n"))
    for part in ("shape", "codes", "alphabet", "floor_tiles", "heights", "costs"):
        assert getattr(case.grid.tilemap, part) == getattr(rp.Grid(**layers).tilemap, part)


def test_a_robot_that_crosses_the_largest_map_needs_no_numpy():
    """Nearly every state is searched, which must not be enough to start the rounds."""
    program = "import sys, rulepath.cli as c; c.main(['judge', 'boj1726']); print(*sys.modules)"
    rows = ["0 " * 100] * 100
    text = "\n".join(["100 100", *rows, "1 1 1", "100 100 2", ""])
    done = subprocess.run(
        [sys.executable, "-c", program], input=text, capture_output=True, text=True, check=True
    )
    assert "numpy" not in done.stdout.split()


def test_large_cases_keep_their_order_and_their_errors(command):
    def case(depth):
        rows = ["." * 400] * 400
        rows[depth] = "." * 200 + "@" + "." * 199
        return "400 400\n" + "\n".join(rows) + "\n"

    cases = "".join(map(case, range(5)))
    assert command("judge", "boj5427", stdin=f"6\n{cases}1 1\n@") == (0, "1\n2\n3\n4\n5\n1\n", "")
    status, output, errors = command("judge", "boj5427", stdin=f"6\n{cases}1 1\n?")
    assert (status, output, "line 2008, column 1" in errors) == (2, "", True)
