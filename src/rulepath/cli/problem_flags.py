"""The flags that describe a problem on a map, and the `Problem` that they give."""

from __future__ import annotations

import argparse
import math
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from rulepath import decoding
from rulepath.cli.common import amount, count
from rulepath.cli.own_rules import is_built_in
from rulepath.errors import InputError
from rulepath.formats.detect import FORMATS, OPTIONS
from rulepath.formats.draft import CHOICES, Draft, Request
from rulepath.formats.files import real
from rulepath.formats.given_ends import GivenEnd
from rulepath.model.rule import BudgetRule, Rule
from rulepath.moves import CORNERS, Moves
from rulepath.problem import Problem
from rulepath.route import Goal
from rulepath.rules.break_walls import BreakWalls
from rulepath.rules.moving_walls import MovingWalls
from rulepath.rules.stamina import Stamina
from rulepath.tilemap import WALL

_FALLING = "v"
_WALL_FLAGS = ("fall", "breaks", "wrap", "timing")


def add_problem_flags(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(usage_error=parser.error)
    title = "ends, counted from 0; repeat a flag for several, and add =COST to price one"
    add = parser.add_argument_group(title).add_argument
    add("--start", action="append", metavar="R,C", help="a cell or a tile; default: S")
    add(
        "--goal",
        action="append",
        metavar="R,C",
        help="a cell, a tile, anywhere or outside; default: G",
    )
    add("--beside", action="store_true", help="end next to the goal, even a wall")

    add = parser.add_argument_group("rules, in any combination").add_argument
    add(
        "--rule",
        action="append",
        default=[],
        metavar="RULE",
        help="any built-in rule, such as Slide or 'Keys(\"ab\", used_up=true)'; "
        "or FILE.py:NAME for a rule of your own, which runs the file",
    )
    add("--break", dest="breaks", type=count, metavar="K", help="enter up to K walls (#)")
    add(
        "--fall",
        nargs="?",
        const=_FALLING,
        metavar="TILES",
        help="these tiles drop a row each tick; v does so without this flag",
    )
    add("--wrap", action="store_true", help="falling walls come back at the top")
    add(
        "--timing",
        choices=("alternate", "simultaneous"),
        help="simultaneous lets the walker swap with a falling wall; default: alternate",
    )
    add("--stamina", type=count, metavar="N", help="N moves, none rising more than is left")
    add(
        "--digits",
        choices=CHOICES["digits"],
        help="what the tiles 0 to 9 are; default: heights with --stamina",
    )

    add = parser.add_argument_group("moves").add_argument
    add("--moves", choices=("4", "8"), help="default: 4")
    add("--diagonal-cost", type=amount, metavar="COST", help="default: the square root of 2")
    add(
        "--corners",
        choices=CORNERS,
        help="how many walls a diagonal may pass; default: never",
    )
    add(
        "--spacing", type=_sizes, metavar="SIZE", help="a cell's size, or ROW,COL sizes; default: 1"
    )
    add("--wait", action=argparse.BooleanOptionalAction, help="default: only where walls move")
    _add_reading_flags(parser)


def _add_reading_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    add("--format", choices=tuple(FORMATS), help="default: told from the name and content")
    add("--level", type=_number_or_title, metavar="N", help="which of a collection; default: 1")
    add("--heights", metavar="FILE", help="a table with the height of each cell")
    add("--costs", metavar="FILE", help="a table with the cost of entering each cell")
    add("--nodata", type=float, metavar="VALUE", help="a height or cost that makes a wall")
    add("--band", type=count, metavar="N", help="which band of a raster, counted from 1")
    add("--walls", metavar="TILES", help="the characters that are walls; default: #")
    add("--floor", metavar="TILES", help="the characters that are floor; default: '. SG'")
    add("--invert", action="store_true", help="the walls are 0, light pixels or empty Tiled cells")
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether a table's first line is a size or labels, where it could be a row",
    )
    add(
        "--index",
        action=argparse.BooleanOptionalAction,
        help="whether a table's first column is labels, where it could be cells",
    )
    add("--threshold", type=count, metavar="GREY", help="darker pixels are walls; default: 128")
    add("--shrink", action="store_true", help="merge an image's repeated rows and columns")
    add("--margin", choices=CHOICES["margin"], help="whether a route may go round a pictured maze")
    add("--layer", action="append", metavar="NAME", help="a Tiled or LDtk layer of walls")
    add(
        "--wall-value",
        action="append",
        dest="wall_values",
        metavar="VALUE",
        help="an LDtk IntGrid value that is a wall, by name or number; default: all",
    )
    add("--tile-property", metavar="NAME[=VALUE]", help="the Tiled tiles with this are walls")
    add("--start-object", metavar="NAME", help="the object or entity to start at; default: start")
    add("--goal-object", metavar="NAME", help="the object or entity to reach; default: goal")
    add("--unknown", choices=CHOICES["unknown"], help="a ROS map's unknown cells; default: blocked")
    add(
        "--metres",
        action="store_true",
        help="on a ROS map or a raster, the ends and solve's route are X,Y in its coordinates",
    )


def problem_flag_values(args: argparse.Namespace) -> dict[str, Any]:
    """The values of those that were given."""
    flags = argparse.ArgumentParser(add_help=False)
    add_problem_flags(flags)
    defaults = vars(flags.parse_args([]))
    del defaults["usage_error"]
    given = vars(args)
    return {key: given[key] for key, value in defaults.items() if given[key] != value}


class ProblemFlags:
    """The flags, checked once and laid over any number of maps. It can be pickled."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._moves = _moves(args)
        self._stamina = () if args.stamina is None else (Stamina(args.stamina),)
        self._built_in = tuple(map(_built_in_rule, filter(is_built_in, args.rule)))
        keys = "format", "heights", "costs", "nodata", "metres", *OPTIONS
        self._reading = {key: getattr(args, key) for key in keys}
        self._reading |= {end: _ends(args, end) for end in ("start", "goal")}
        self._walls = argparse.Namespace(**{key: getattr(args, key) for key in _WALL_FLAGS})
        self._wait, self._spacing = args.wait, args.spacing
        self.request(None, ())  # which checks the flags for reading

    def request(self, path: Path | None, own_rules: tuple[Rule, ...]) -> Request:
        rules = *self._stamina, *self._built_in, *own_rules
        return Request(path=path, rules=rules, **self._reading)

    def problem(self, draft: Draft, request: Request) -> Problem:
        of_file = draft.rules[: len(draft.rules) - len(request.rules)]
        of_walls = _wall_rules(self._walls, draft, request)
        for rule in (*of_walls, *self._stamina):
            if isinstance(rule, BudgetRule) and type(rule) in map(type, of_file):
                raise InputError(f"the level already has {type(rule).__name__}; change it there")
        draft.rules = (*of_file, *of_walls, *request.rules)
        draft.moves = (self._moves or draft.moves or Moves.four()).with_spacing(self._spacing)
        if self._wait is not None:
            draft.moves = draft.moves.with_wait(self._wait)
        return draft.problem()


def check_ends(problem: Problem, draft: Draft, ends: tuple[str, ...]) -> None:
    for end in ends:
        if draft.why_no_ends and getattr(problem, end) is None:
            raise InputError(f"no {end}: {draft.why_no_ends}; give --{end}")


def with_fall_tiles(words: Sequence[str]) -> list[str]:
    """The command's words, with the default tiles after a `--fall` that is followed by a file."""
    filled = list(words)
    for at, (word, following) in enumerate(pairwise(words)):
        if word == "--fall" and _is_file(following, [*words[1:at], *words[at + 2 :]]):
            filled[at] = f"--fall={_FALLING}"
    return filled


def _is_file(word: str, others: list[str]) -> bool:
    if len(word) > 2:
        return os.path.exists(word) or bool(re.search(r"\w\.[A-Za-z]\w+$", word))
    # One or two characters are tiles, unless no other word could be the map.
    return (word == "-" or os.path.exists(word)) and not any(
        other == "-" or os.path.exists(other) for other in others
    )


def _built_in_rule(spec: str) -> Rule:
    from rulepath.cli.built_in_rules import built_in_rule

    return built_in_rule(spec)


def _number_or_title(text: str) -> int | str:
    return count(text) if text.isdigit() else text


def _sizes(text: str) -> float | list[float]:
    sizes = list(map(amount, text.split(",")))
    return sizes if sizes[1:] else sizes[0]


def _moves(args: argparse.Namespace) -> Moves | None:
    if args.moves == "8":
        cost = math.sqrt(2) if args.diagonal_cost is None else args.diagonal_cost
        return Moves.eight(cost, args.corners or "never")
    if args.diagonal_cost is not None or args.corners:
        raise InputError("--diagonal-cost and --corners need --moves 8")
    return Moves.four() if args.moves else None


def _wall_rules(args: argparse.Namespace, draft: Draft, request: Request) -> list[Rule]:
    rules: list[Rule] = []
    grid = draft.grid
    falling = args.fall or ""
    if not falling and draft.format != "level" and grid.tilemap.first(_FALLING):
        falling = "" if _FALLING in request.listed_tiles(grid) else _FALLING
    if args.breaks is not None:
        if WALL in falling:
            raise InputError("# cannot both fall and be broken; draw the falling walls as v")
        standing = "".join(tile for tile in grid.tilemap.wall_tiles if tile not in falling)
        rules.append(BreakWalls(args.breaks, standing))
    if falling:
        rules.append(MovingWalls(tiles=falling, wrap=args.wrap, timing=args.timing or "alternate"))
    return rules


def _ends(args: argparse.Namespace, end: str) -> Any:
    """Parsed here, not by argparse, because --metres may come after them."""
    texts = getattr(args, end) or []
    beside = end == "goal" and args.beside
    if end == "goal" and not beside and (named := [goal for goal in Goal if texts == [goal.value]]):
        return named[0]
    if beside and not texts:
        raise InputError("--beside needs --goal, to say beside what")
    places, costs = [], []
    for text in texts:
        priced = re.fullmatch(r"(.+)=([\d.]+(?:e-?\d+)?)", text)
        places.append(_place(args, end, decoding.lines(priced[1] if priced else text)[0]))
        costs.append(real(priced[2], f"the cost in --{end}") if priced else 0)
    return GivenEnd(places, costs if any(costs) else None, beside) if places else None


def _place(args: argparse.Namespace, end: str, text: str) -> str | tuple[float, ...]:
    if len(text) == 1 and not (args.metres or text.isdigit()):
        return text
    with suppress(ValueError):
        numbers = tuple(map(float if args.metres else int, text.strip("()[] ").split(",")))
        if len(numbers) == 2 or (len(numbers) == 3 and not args.metres):
            return numbers
    form = "X,Y such as 1.5,-2" if args.metres else "ROW,COL such as 0,4, or one tile"
    raise InputError(f"argument --{end}: expected {form}, not {text!r}")
