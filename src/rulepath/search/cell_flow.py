"""A flow field for walkers whose state is only their cell. See steering.hpp."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulepath.arguments import Cell
from rulepath.array_types import Floats
from rulepath.search.limits import Limits
from rulepath.search.planner import Planner
from rulepath.search.query import TO_CELLS, Query
from rulepath.search.state_graph import raise_if_stopped

NO_MOVE = 255  # on a goal, and where there is no route
_MOST_MOVES = 32  # see cost_buckets.hpp


class CellFlow:
    """By each cell's index, its cost to the goals and the first move of such a route."""

    def __init__(
        self,
        planner: Planner,
        query: Query,
        costs: Floats,
        moves: NDArray[np.uint8],
        *,
        is_straight: bool = False,
    ) -> None:
        self.costs, self._moves = costs, moves
        if is_straight:
            self.moves = moves
        self._world, self._query = planner.world, planner.compile(query)
        self._axes = len(planner.model.tilemap.shape)

    @classmethod
    def search(cls, planner: Planner, query: Query, limits: Limits) -> CellFlow:
        """The planner and the query must pass `suits_cell_flow`."""
        size = planner.model.tilemap.size
        if 9 * size > limits.bytes:
            raise planner.out_of_memory(limits)
        flow = cls(planner, query, np.empty(size), np.empty(size, np.uint8))
        status, greatest = planner.world.flow(flow._query, flow.costs, flow._moves, *limits.left())
        raise_if_stopped(status, planner, limits)
        planner.refuse_rounded(greatest)
        return flow

    @cached_property
    def moves(self) -> NDArray[np.uint8]:
        """Of equally cheap moves, the straightest. A crowd can advance without this."""
        straightest = np.empty_like(self._moves)
        self._world.straightest(self._query, self.costs, self._moves, straightest)
        return straightest

    def advance(self, walkers: list[int]) -> list[Cell]:
        return self._world.advance(self._query, self.costs, self._moves, walkers, self._axes)


def suits_cell_flow(planner: Planner, query: Query) -> bool:
    """Whether one backward search over the cells, by the moves' offsets, gives the whole field."""
    model, board = planner.model, planner.model.board
    return (
        model.stateless
        and query.goal_kind is TO_CELLS
        and 0 < len(planner.moves) <= _MOST_MOVES
        and board.solid.isdisjoint(board.enterable)
        and board.straddling is None
        and not any(board.wraps)
        and not any(model.links)
        and not model.has_tiebreak
    )
