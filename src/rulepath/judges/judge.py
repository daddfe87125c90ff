"""What a judge problem consists of."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rulepath.judges.format import Format, ParsedCase
from rulepath.model.rule import Rule
from rulepath.moves import Moves
from rulepath.problem import Problem
from rulepath.quick_typing import NamedTuple, TypeAlias
from rulepath.route import Route

Printer: TypeAlias = Callable[[Route | None, Problem, int], object]
"""A case's line of output, from its best route, its problem and its number counted from 1."""

_THREADS = 2
# In cells. A smaller case is not worth a thread, and a larger one would make Ctrl-C wait.
_THREADED_SIZES = range(2**17, 2**22)


class Judge(NamedTuple):
    title: str
    seconds: int  # the judge's limits, for C and C++
    megabytes: int
    format: Format
    problem: Callable[[ParsedCase], Problem]
    answer: Printer
    hard_inputs: Sequence[str]  # small, each catching a likely mistake; "/" is a line break
    counts_cells: bool = False  # its numbers count the start too, so they are the cost plus 1
    charges_start: bool = False  # its number includes the start's entry cost

    def problems(self, text: str) -> Iterator[Problem]:
        """The cases of an input, one at a time, since each can be large."""
        return map(self.problem, self.format.read(text))

    def output(
        self, text: str, *, timeout: float | None = None, max_memory: float | None = None
    ) -> str:
        """The expected output. Nothing is returned unless the whole input is sound."""

        def line(case: ParsedCase, number: int) -> str:
            problem = self.problem(case)
            route = problem.solve(timeout=timeout, max_memory=max_memory)
            return f"{self.answer(route, problem, number)}\n"

        lines: list[Callable[[], str]] = []
        threads = None
        try:
            for number, case in enumerate(self.format.read(text), 1):
                if self.format.most_cases != 1 and math.prod(case.grid.shape) in _THREADED_SIZES:
                    from concurrent.futures import ThreadPoolExecutor

                    threads = threads or ThreadPoolExecutor(_THREADS)
                    lines.append(threads.submit(line, case, number).result)
                else:
                    lines.append(partial(str, line(case, number)))
                if number > 2 * _THREADS:
                    lines[-2 * _THREADS - 1]()  # so that few cases are held at once
            return "".join(finished() for finished in lines)
        finally:
            if threads:
                threads.shutdown()


def corner_to_corner(case: ParsedCase, *rules: Rule, moves: Moves | None = None) -> Problem:
    return Problem(case.grid, (0, 0), tuple(size - 1 for size in case.grid.shape), moves, rules)


def cost_or(failure: object, *, plus: int = 0) -> Printer:
    """Prints the route's cost. Problems that count cells, not moves, add 1."""
    return lambda route, problem, number: failure if route is None else route.cost + plus
