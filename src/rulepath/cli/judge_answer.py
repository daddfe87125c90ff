"""Answers a built-in judge problem. It imports little, since its start counts as its time."""

from __future__ import annotations

import sys

from rulepath.cli.input_files import naming, read_bytes
from rulepath.cli.progress import searching
from rulepath.decoding import decode
from rulepath.judges import find_judge


def print_answer(problem: str, file: str = "-", **limits: float | None) -> int:
    judge = find_judge(problem)
    with naming(file):
        text = decode(read_bytes(file))
        with searching():
            output = judge.output(text, **limits)
    sys.stdout.write(output)
    return 0
