"""`rulepath check`"""

from __future__ import annotations

import argparse
from typing import Any

from rulepath.analysis.check import Verdict, check
from rulepath.cli.answers import Answer, add_answer_flags, answering
from rulepath.cli.input_files import naming, read_bytes
from rulepath.cli.question import Question
from rulepath.errors import InputError
from rulepath.formats.route_file import read_route


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = """\
A route is its cells as ROW,COL from 0, the start first, or its moves as names or as the
letters U, D, L and R, with a dot for a wait. The exit status is 0 only for a cheapest route.

examples:
  rulepath check maze.txt --break 1 --walk RRDDRR
  rulepath check maze.txt --walk "0,0 0,1 1,1"
  ./my_solver < case.in | rulepath check boj2206 case.in --route -
"""
    route = parser.add_mutually_exclusive_group(required=True)
    route.add_argument("--route", metavar="FILE", help="a file with the route")
    route.add_argument("--walk", metavar="ROUTE", help="the route itself")
    add_answer_flags(parser)


@answering()
def run(args: argparse.Namespace, asked: Question) -> Answer:
    if args.route == "-" == args.file:
        raise InputError("the map and the route cannot both come from here")
    asked.problem.query()  # a missing end is the map's fault
    with naming("--walk" if args.route is None else args.route):
        walk = args.route is None
        data = args.walk.encode(errors="replace") if walk else read_bytes(args.route)
        route = read_route(data, len(asked.problem.grid.shape), asked.problem.start or ())
        verdict = check(asked.problem, route, **asked.limits)
    return Answer(int(not verdict.optimal), verdict, lambda: _facts(verdict))


def _facts(verdict: Verdict) -> dict[str, Any]:
    names = ("legal", "optimal", "cost", "least_cost", "excess", "step", "cell")
    facts = {name: getattr(verdict, name) for name in names}
    return facts | {"rule": verdict.rule and repr(verdict.rule), "reason": verdict.reason or None}
