"""What `batch` and `audit` share: from their inputs to levels, and from a level to its problem."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rulepath.arguments import counted
from rulepath.batches.sources import Level, Sources
from rulepath.batches.stream import Pause
from rulepath.cli import BAD_INPUT, LIMIT_REACHED
from rulepath.cli.common import count
from rulepath.cli.own_rules import blame, load_rules, rule_sources, shared_rules
from rulepath.cli.problem_flags import ProblemFlags, check_ends
from rulepath.errors import IN_COMMAND, OUT_OF_MEMORY, Error, InputError, LimitError
from rulepath.formats import json_lines
from rulepath.formats.draft import Draft
from rulepath.formats.loading import levels_in, read_draft
from rulepath.problem import Problem

LAYERS = ("heights", "costs")
_MOST_JOBS = 32_000  # a process pool counts its queue with a semaphore, of 15 bits on some systems


class LevelReader:
    """Lays the flags over each level. It can be pickled, rule files included."""

    def __init__(self, args: argparse.Namespace, *, remote: bool = False) -> None:
        self._flags, self._specs = ProblemFlags(args), tuple(args.rule)
        self._whole_collections = args.level is None
        self.rule_files = rule_sources(self._specs)
        load_rules(self._specs, self.rule_files)  # a broken file is one error, not one a level
        # A cluster's workers have a current folder of their own.
        self._folder = Path.cwd() if remote else Path()

    def each_level(self, sources: Iterable[Level | Pause]) -> Iterator[Level | Pause]:
        """The same, with each collection replaced by its levels."""
        for item in sources:
            titles = {}
            if self._whole_collections and isinstance(item, Level) and type(item.content) is bytes:
                with suppress(InputError):  # reading it as one level reports this
                    titles = levels_in(item.content, self._flags.request(Path(item.path), ()))
                for number, title in titles.items():
                    unread = len(item.content) * (len(titles) - number) // len(titles)
                    yield item._replace(position=item.position - unread, number=number, title=title)
            if not titles:
                yield item

    def read(self, level: Level, keys: dict[str, Any]) -> tuple[Problem, Draft]:
        IN_COMMAND.set(True)  # a worker does not start in `main`
        if isinstance(level.content, InputError):
            raise level.content
        own_rules = shared_rules(self._specs, self.rule_files)
        request = self._flags.request(self._folder / level.path, own_rules)
        request.level = level.number or request.level
        for layer in LAYERS:
            if file := getattr(request, layer):
                setattr(request, layer, self._folder / file)
        if isinstance(level.content, bytes):
            draft = read_draft(level.content, request)
        else:
            draft = json_lines.read(keys, request)
        problem = self._flags.problem(draft, request)
        check_ends(problem, draft, ("start", "goal"))
        return problem, draft

    def cause_of(self, error: BaseException) -> tuple[str, int]:
        """What stopped the work on a level, and the exit status that goes with it."""
        if isinstance(error, LimitError | MemoryError):
            return str(error) or OUT_OF_MEMORY, LIMIT_REACHED
        if isinstance(error, Error):
            return str(error), BAD_INPUT
        return blame(error, self._specs) or f"{type(error).__name__}: {error}", BAD_INPUT


def sources_of(args: argparse.Namespace, out: str | None) -> Sources:
    output = None
    with suppress(OSError):
        output = os.stat(out) if out else os.fstat(sys.stdout.fileno())
    sources = Sources(args.inputs, output, any_name=args.format is not None)
    if sources.skipped:
        skipped = f"{counted(len(sources.skipped), 'file')}, such as {sources.skipped[0]}"
        print(f"rulepath: not maps by their names, so skipped: {skipped}", file=sys.stderr)
    return sources


def worker_died(error: Exception) -> str:
    return f"its worker died, perhaps for lack of memory ({type(error).__name__})"


def jobs(text: str) -> int:
    if not 1 <= count(text) <= _MOST_JOBS:
        raise argparse.ArgumentTypeError(f"expected at least 1 and at most {_MOST_JOBS}")
    return int(text)
