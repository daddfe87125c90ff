"""What the commands that ask about one problem share: its source, limits and the output's frame."""

from __future__ import annotations

import argparse
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rulepath.arguments import Cell, counted
from rulepath.cli.common import add_limit_flags, count, limits_of
from rulepath.cli.input_files import naming, read_bytes
from rulepath.cli.own_rules import blaming, load_rules, rule_sources
from rulepath.cli.problem_flags import (
    ProblemFlags,
    add_problem_flags,
    check_ends,
    problem_flag_values,
)
from rulepath.decoding import decode
from rulepath.errors import InputError
from rulepath.formats.draft import flag_of
from rulepath.formats.files import read_file, read_stream
from rulepath.formats.loading import read_draft
from rulepath.formats.metres import Frame
from rulepath.judges import find_judge
from rulepath.judges.judge import Judge
from rulepath.problem import Problem
from rulepath.quick_typing import NamedTuple
from rulepath.route import Route


class Question(NamedTuple):
    problem: Problem
    limits: dict[str, Any]  # the keywords `timeout` and `max_memory`
    assumed: list[str]
    frame: Frame | None = None  # of a ROS map or a raster
    judge: Judge | None = None

    @property
    def counts_cells(self) -> bool:
        return self.judge is not None and self.judge.counts_cells

    def as_json(self, facts: dict[str, Any]) -> str:
        return json.dumps(facts | assumed_facts(self.assumed))

    def as_text(self, text: str) -> str:
        notes = [f"assumed: {note}" for note in self.assumed]
        if self.counts_cells:
            notes.append("the judge counts the start too, so its number is the cost plus 1")
        if self.judge and self.judge.charges_start:
            notes.append("the judge adds the start's own cost")
        return "\n".join([text, *notes])


def add_question_flags(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [PROBLEM] FILE [flags]"
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        metavar="FILE",
        help="the map, or - for standard input; after a judge PROBLEM such as boj2206, its input",
    )
    add("--case", type=count, metavar="N", help="which case of a judge's input; default: 1")
    add("--json", action="store_true", help="print one JSON object")
    add_problem_flags(parser)
    add_limit_flags(parser)


@contextmanager
def asking(
    args: argparse.Namespace, ends: tuple[str, ...] = ("start", "goal")
) -> Iterator[Question]:
    """Reads the problem, which must have `ends`. Print after the block: rules' prints are in it."""
    first, *rest = args.inputs
    is_judge = re.fullmatch(r"(?i)(boj)?\d+", first) and (rest or not os.path.exists(first))
    if extra := rest[1:] if is_judge else rest:
        args.usage_error(f"unrecognized arguments: {' '.join(extra)}")
    args.file = (rest or ["-"])[0] if is_judge else first
    question = _from_judge(first, args) if is_judge else _from_map(args, ends)
    with blaming(args.rule), naming(args.file):
        yield question


def route_facts(route: Route | None) -> dict[str, Any]:
    if route is None:
        return {"found": False, "cost": None, "cells": [], "spent": {}}
    return {"found": True, "cost": route.cost, "cells": route.cells, "spent": route.spent}


def assumed_facts(notes: list[str]) -> dict[str, Any]:
    return {"assumed": notes} if notes else {}


def metric_facts(cells: list[Cell], frame: Frame) -> dict[str, Any]:
    """`cells` is empty if there is no route."""
    points = list(map(frame.to_point, cells))
    return {"length": frame.length(cells) if cells else None, "points": points}


def _from_map(args: argparse.Namespace, ends: tuple[str, ...]) -> Question:
    if args.case is not None:
        args.usage_error("--case needs a judge's input: name the problem first, such as boj19952")
    flags, path = ProblemFlags(args), None if args.file == "-" else Path(args.file)
    request = flags.request(path, load_rules(args.rule, rule_sources(args.rule)))
    with blaming(args.rule), naming(args.file):
        data = read_file(path, named_by_user=True) if path else read_stream(sys.stdin.buffer)
        draft = read_draft(data, request)
        problem = flags.problem(draft, request)
        check_ends(problem, draft, ends)
    return Question(problem, limits_of(args), draft.assumed, draft.frame)


def _from_judge(name: str, args: argparse.Namespace) -> Question:
    judge, wanted = find_judge(name), 1 if args.case is None else args.case
    for key in problem_flag_values(args):
        args.usage_error(f"{flag_of(key)} is for maps; {name} has its own rules")
    chosen, cases = None, 0
    with naming(args.file):
        for cases, problem in enumerate(judge.problems(decode(read_bytes(args.file))), 1):
            chosen = problem if cases == wanted else chosen
        if chosen is None:
            raise InputError(f"there is no case {wanted}: the input has {counted(cases, 'case')}")
    unsaid = args.case is None and cases > 1
    assumed = [f"case 1 of {cases}; --case picks another"] if unsaid else []
    return Question(chosen, limits_of(args), assumed, judge=judge)
