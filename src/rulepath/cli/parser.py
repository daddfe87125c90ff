"""The command line. Each subcommand is a module with `configure(parser)` and `run(args)`."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

import rulepath
from rulepath.errors import InputError

COMMANDS = {
    "solve": "find a cheapest route on a map",
    "explain": "show the search's tables, the way it is taught",
    "check": "replay a route: is it legal, and is it a cheapest one?",
    "why-not": "say why there is no route, and the least change that gives one",
    "tradeoffs": "list the cost of a cheapest route for each amount of a budget",
    "within": "show the cells within a cost of the start",
    "flow-field": "show the cost to the goal and the next move from every cell",
    "cheapest-routes": "count the cheapest routes, and show the cells on any of them",
    "soft-locks": "find the states from which a player can no longer reach the goal",
    "audit": "check levels: solvable, free of soft locks, unique, and needing their rules",
    "territories": "show which start is nearest to each cell",
    "bottleneck": "find the route whose worst step is least bad",
    "scen": "run a Moving AI scenario file and compare with its published lengths",
    "batch": "solve many problems, on every processor or a cluster, into JSON Lines",
    "judge": "answer a judge problem, in the judge's own input and output",
    "stress": "find and shrink an input on which a solution to a contest problem fails",
    "gen": "print a legal input for a judge problem",
}
_EXAMPLES = """\
examples:
  rulepath solve maze.txt --break 1
  rulepath why-not maze.txt
  rulepath explain boj2206 case.in
  rulepath judge boj2206 < case.in
  rulepath stress boj2206 main.cpp

`rulepath COMMAND --help` has each command's flags and more examples.

exit status:
  0 done, 1 no route or a fault found, 2 bad input or usage, 3 a limit was reached
"""


class _Parser(argparse.ArgumentParser):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._words: Sequence[str] = ()
        # Otherwise the value of `--start -1.5,0` is taken for a flag.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        self._words = args or ()
        found, rest = super().parse_known_args(args, namespace)
        if any(re.match(r"--?[A-Za-z]", word) for word in rest):  # only this parser knows its flags
            self.error(f"unrecognized arguments: {' '.join(rest)}")
        return found, rest

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        if action.metavar == "COMMAND" and value not in COMMANDS:
            from rulepath.cli.suggestions import for_command

            self.error(f"there is no command {value!r}{for_command(value, COMMANDS)}")
        super()._check_value(action, value)

    def error(self, message: str) -> NoReturn:
        # A misspelt flag also shows as one that is missing, or as too many files.
        if message.startswith(("unrecognized", "the following arguments", "one of the arguments")):
            from rulepath.cli.suggestions import unknown_flag

            message = unknown_flag(self._words, self._option_string_actions) or message
        raise InputError(f"{message} (see `{self.prog} --help`)")


def build_parser(commands: Sequence[str]) -> argparse.ArgumentParser:
    """The parser, with the flags of `commands` only, since importing each takes time."""
    # Asking the terminal for its width would import shutil, which slows every start.
    plain = partial(argparse.RawDescriptionHelpFormatter, width=88)
    parser = _Parser(
        prog="rulepath",
        description="Exact shortest paths on grids whose rules carry state.",
        epilog=_EXAMPLES,
        formatter_class=plain,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"rulepath {rulepath.__version__}")
    subparsers = parser.add_subparsers(
        title="commands", metavar="COMMAND", required=True, prog=parser.prog
    )
    # The other commands show only in the help and in errors, where none was named.
    for name in [name for name in commands if name in COMMANDS] or COMMANDS:
        summary = COMMANDS[name]
        subparser = subparsers.add_parser(
            name, help=summary, description=summary, formatter_class=plain, allow_abbrev=False
        )
        if name in commands:
            module = import_module(f"{__package__}.{name.replace('-', '_')}")
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = build_parser(words[:1])
    if "--fall" in words:
        from rulepath.cli.problem_flags import with_fall_tiles

        words = with_fall_tiles(words)
    try:
        args, rest = parser.parse_known_args(words, argparse.Namespace(words=words))
    except SystemExit:
        sys.stdout.flush()  # so that `main` sees a closed pipe after --help too
        raise
    # argparse fills a list of positionals only up to the first flag.
    if hasattr(args, "inputs") and not any(word.startswith("-") and word != "-" for word in rest):
        args.inputs += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return args
