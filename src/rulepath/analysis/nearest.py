"""How close a walker can get to a goal that it cannot reach."""

from __future__ import annotations

import numpy as np

from rulepath.analysis.study import Study
from rulepath.array_types import Floats
from rulepath.copying import copy_with
from rulepath.grid import Grid
from rulepath.model.board import Claims
from rulepath.model.rule import Claiming
from rulepath.problem import Problem
from rulepath.route import ANYWHERE, Goal, Route
from rulepath.search.query import TO_CELLS


def nearest_route(study: Study) -> tuple[Route | None, int]:
    """A cheapest route to a reachable cell with the fewest steps to a goal, and that number.

    Those steps go along rows, columns and floors, through everything.
    """
    problem = study.problem
    if problem.goal in (ANYWHERE, ()):
        return None, 0
    costs, gaps = study.distances(problem), _gaps(study)
    gap = gaps.min(where=costs < np.inf, initial=np.inf)
    index = int(np.where(gaps == gap, costs, np.inf).argmin())
    query = copy_with(
        problem.query_without_goal(), goal_kind=TO_CELLS, goals=[index], any_mode=True
    )
    route = study.solve(query=query)
    return route and route.stopping("nearest", problem.goal), int(gap)


def _gaps(study: Study) -> Floats:
    shape, wraps, goal = study.problem.grid.shape, study.model.board.wraps, study.problem.goal
    if isinstance(goal, Goal):
        gaps = np.full(shape, np.inf)
        for at, size, joined in zip(np.indices(shape, sparse=True), shape, wraps, strict=True):
            if not joined:
                np.minimum(gaps, np.minimum(at + 1, size - at), out=gaps)
        return gaps
    empty = Grid(walls=np.zeros(shape, bool))
    wrapping = Claiming(Claims(wraps=tuple(np.flatnonzero(wraps).tolist())))
    return study.distances(Problem(empty, list(goal or ()), rules=[wrapping]))
