"""`rulepath judge`"""

from __future__ import annotations

import argparse

from rulepath.cli.common import add_limit_flags, limits_of
from rulepath.cli.input_files import naming, read_bytes
from rulepath.cli.judge_answer import print_answer
from rulepath.decoding import decode, lines
from rulepath.errors import InputError
from rulepath.judges import NAMES, find_judge


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = """\
examples:
  rulepath judge boj2206 < case.in
  rulepath judge boj19952 case.in
  rulepath judge boj2206 case.in --validate
  rulepath judge task.py case.in
  rulepath judge --list
"""
    add = parser.add_argument
    add(
        "problem",
        nargs="?",
        metavar="PROBLEM",
        help="such as boj2206, or a task file such as task.py",
    )
    add("file", nargs="?", default="-", metavar="FILE", help="default: standard input")
    add("--list", action="store_true", help="list the problems")
    add(
        "--validate",
        action="store_true",
        help="instead of answering, say which of the problem's constraints the input breaks",
    )
    add_limit_flags(parser)


def run(args: argparse.Namespace) -> int:
    if args.list:
        for name in NAMES:
            print(f"{name:<9} {find_judge(name).title}")
        return 0
    if args.problem is None:
        raise InputError("name a problem, such as boj2206; `rulepath judge --list` names them")
    if args.problem.lower().endswith(".py"):
        return _answer_task(args)
    if args.validate:
        return _validate(args.problem, args.file)
    return print_answer(args.problem, args.file, **limits_of(args))


# These two import `stress` only when called: it brings in NumPy, which is slow to import.
def _validate(problem: str, file: str) -> int:
    from rulepath.stress.builtin.constraints import validate

    judge = find_judge(problem)
    with naming(file):
        breaches = validate(judge.format, decode(read_bytes(file)))
    print("\n".join(f"invalid: {breach}" for breach in breaches) or "valid")
    return 1 if breaches else 0


def _answer_task(args: argparse.Namespace) -> int:
    from rulepath.cli.tasks import showing_task_errors
    from rulepath.stress.task_file import TaskFile

    if args.validate or args.max_memory is not None:
        raise InputError("--validate and --max-memory are for the problems of `--list` only")
    with showing_task_errors():
        task = TaskFile(args.problem, args.timeout)
        task.require("answer")
        with naming(args.file):
            text = "\n".join(lines(decode(read_bytes(args.file))))
        print(task.answer(text.rstrip("\n") + "\n"), end="")
    return 0
