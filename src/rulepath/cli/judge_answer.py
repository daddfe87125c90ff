"""Answers a built-in judge problem. It imports little, since its start counts as its time."""

from __future__ import annotations

import sys
from collections.abc import Callable

from rulepath.cli.input_files import naming, read_bytes
from rulepath.decoding import decode
from rulepath.judges import find_judge


def print_answer(problem: str, file: str = "-", **limits: float | None) -> int:
    answer: Callable[..., str] = find_judge(problem).output
    if sys.stderr.isatty():
        from rulepath.cli.progress import searching

        answer = searching()(answer)
    with naming(file):
        output = answer(decode(read_bytes(file)), **limits)
    sys.stdout.write(output)
    return 0
