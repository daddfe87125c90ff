"""What `rulepath batch` does with each level, on a worker: parse, solve, and write its line."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
from typing import Any, NamedTuple

from rulepath.batches.results import result_line
from rulepath.batches.sources import Level
from rulepath.cli import LIMIT_REACHED
from rulepath.cli.common import limits_of
from rulepath.cli.input_files import naming, read_bytes
from rulepath.cli.level_reader import LAYERS, LevelReader, worker_died
from rulepath.cli.own_rules import rule_name
from rulepath.cli.problem_flags import problem_flag_values
from rulepath.cli.question import assumed_facts, metric_facts, route_facts

FOUND, NO_ROUTE = 0, 1


class LevelResult(NamedTuple):
    line: bytes
    status: int  # what `solve` would exit with
    error: str = ""


class Job:
    """All that the flags say. It goes to the workers with each chunk, rule files included."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.reader = LevelReader(args, remote=bool(args.scheduler))
        self._limits = limits_of(args)
        self._metres = args.metres
        self._seed = self._flags_digest(args)

    def __call__(self, level: Level) -> LevelResult:
        try:
            keys = level.parsed()
            facts = self._facts(level, keys)
        except (Exception, SystemExit) as error:
            return self._failure(level, *self.reader.cause_of(error))
        line = result_line(level.label(keys), facts, self.digest(level))
        return LevelResult(line, FOUND if facts["found"] else NO_ROUTE)

    def lost(self, level: Level, error: Exception) -> LevelResult:
        """The answer for a level from which no worker came back."""
        return self._failure(level, worker_died(error), LIMIT_REACHED)

    def digest(self, level: Level) -> str:
        """Changes with the level or the flags, but not with the folder or the line's number."""
        content = level.content
        if isinstance(content, str):
            data = content.encode(errors="surrogatepass")
        else:
            name = os.fsencode(os.path.basename(level.source))
            data = name + b"\0" + (content if isinstance(content, bytes) else b"")
        return hashlib.blake2b(data, digest_size=8, key=self._seed).hexdigest()

    def _facts(self, level: Level, keys: dict[str, Any]) -> dict[str, Any]:
        problem, draft = self.reader.read(level, keys)
        route = problem.solve(**self._limits)
        facts = route_facts(route)
        if self._metres and draft.frame:
            facts |= metric_facts(route.cells if route else [], draft.frame)
        return facts | assumed_facts(draft.assumed)

    def _failure(self, level: Level, cause: str, status: int) -> LevelResult:
        error = f"{level.place}: {cause}"
        line = result_line(level.label(), {"error": error, "status": status}, self.digest(level))
        return LevelResult(line, status, error)

    def _flags_digest(self, args: argparse.Namespace) -> bytes:
        """Of the flags that can change an answer, with each file's content in place of its path."""
        values = problem_flag_values(args)
        contents = [source.code for source in self.reader.rule_files]
        if args.rule:
            values["rule"] = list(map(rule_name, args.rule))
        for layer in LAYERS:
            if layer in values:
                with naming(values[layer]):
                    contents.append(read_bytes(values[layer]))
                values[layer] = True
        parts = [json.dumps(values, sort_keys=True).encode(), *contents]
        return hashlib.blake2b(b"\0".join(parts)).digest()
