"""A round walker, such as a robot, that keeps away from walls."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

from rulepath import arguments
from rulepath.arguments import Offset
from rulepath.array_types import Mask
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model import Board, BuiltIn, Claims
from rulepath.model.board import Footprint
from rulepath.model.marks import Mark
from rulepath.model.tolerance import tie_margin


class Clearance(BuiltIn):
    """A cell whose centre is nearer than `radius` to a wall's centre counts as a wall.

    The radius is in the units of the moves' `spacing`, or else in cells. The map's edge is no wall.
    The walker covers the cells that near, and meets other rules as one of a `Size` does.

    >>> import rulepath as rp
    >>> rp.find_path("..#..\\nS...G\\n.....", rules=[rp.Clearance(1.5)]).cost
    6
    """

    restriction = "the clearance"

    def __init__(self, radius: float) -> None:
        self.radius = arguments.cost(radius, "the radius of Clearance")

    def in_cells(self, cell_size: float) -> Clearance:
        """The same rule for a map whose cells have this size, but whose moves count cells."""
        return Clearance(round(self.radius / cell_size, 9))

    def claims(self, grid: Grid) -> Claims:
        return Claims(footprint=Footprint(self._offsets, self._blocked))

    def marks(self, board: Board) -> Iterator[Mark]:
        down, across = (self.radius / size for size in _cell_sizes(board)[-2:])
        angles = [math.tau * step / 48 for step in range(49)]
        ring = [(down * math.sin(angle), across * math.cos(angle)) for angle in angles]
        yield Mark("clearance", None, outline=ring)

    def _offsets(self, board: Board) -> Iterator[Offset]:
        for half_width, row in self._rows_of_disc(board):
            yield from ((*row, col) for col in range(-half_width, half_width + 1))

    def _blocked(self, board: Board, walls: Mask) -> Mask:
        """Lays the disc over the walls a row at a time, narrowest row first."""
        if any(move.heading for move in board.base_moves):
            raise InputError("Clearance measures across square cells, not hexagons")
        blocked, widened, width = walls.copy(), walls.copy(), 0
        for half_width, row in sorted(self._rows_of_disc(board)):
            while width < half_width:
                width += 1
                for way in (-width, width):
                    widened |= board.ahead(walls, (0,) * len(row) + (way,))
            blocked |= board.ahead(widened, (*row, 0))
        return blocked

    def _rows_of_disc(self, board: Board) -> Iterator[tuple[int, Offset]]:
        """How many cells each row of the disc has on either side, and that row's offset."""
        shape, radius = board.grid.shape, self.radius - tie_margin(self.radius)
        sizes = _cell_sizes(board)

        def cells_under(distance: float, axis: int) -> int:
            return math.ceil(min(distance / sizes[axis], shape[axis])) - 1

        reaches = [cells_under(radius, axis) for axis in range(len(shape) - 1)]
        for row in itertools.product(*(range(-reach, reach + 1) for reach in reaches)):
            left = radius**2 - sum((at * size) ** 2 for at, size in zip(row, sizes, strict=False))
            if left > 0:
                yield cells_under(math.sqrt(left), -1), row


def _cell_sizes(board: Board) -> tuple[float, ...]:
    return next((m.spacing for m in board.base_moves if m.spacing), (1,) * len(board.grid.shape))
