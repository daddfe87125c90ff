"""A walker that covers several cells."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from rulepath import arguments
from rulepath.arguments import Offset
from rulepath.array_types import Mask
from rulepath.grid import Grid
from rulepath.model import Board, BuiltIn, Claims
from rulepath.model.board import Footprint
from rulepath.model.marks import Mark


class Size(BuiltIn):
    """The walker covers a box with its own cell at the top left, on the map and clear of walls.

    The whole box keeps clear of walls, thin walls and things that move. Costs, heights, goals and
    other tiles see only its own cell.

    Floor on which the box would cover a breakable wall counts as that wall. A cell with a meaning
    of its own, such as a key, is out of reach if the box would cover a wall there.

    Among things that move it may cover at most 1,024 cells. Rules that change the board refuse it.

    >>> import rulepath as rp
    >>> rp.find_path("S.#G.\\n.....\\n.....", rules=[rp.Size(2, 2)]).cost
    5
    """

    restriction = "the walker's size"

    def __init__(self, rows: int, cols: int) -> None:
        self.rows = arguments.whole(rows, "the rows of Size", least=1)
        self.cols = arguments.whole(cols, "the cols of Size", least=1)

    def claims(self, grid: Grid) -> Claims:
        return Claims(footprint=Footprint(self._offsets, self._blocked))

    def marks(self, board: Board) -> Iterator[Mark]:
        near, bottom, right = -0.44, self.rows - 0.56, self.cols - 0.56
        corners = (near, near), (near, right), (bottom, right), (bottom, near), (near, near)
        yield Mark("the walker's size", None, outline=corners)

    def _offsets(self, board: Board) -> Iterator[Offset]:
        box = (1, self.rows, self.cols)[-len(board.grid.shape) :]
        return itertools.product(*map(range, map(min, box, board.grid.shape)))

    def _blocked(self, board: Board, walls: Mask) -> Mask:
        fits = ~walls
        for axis, wanted in ((-2, self.rows), (-1, self.cols)):
            length, covered = min(wanted, walls.shape[axis] + 1), 1
            while covered < length:  # two boxes that fit make one up to twice as long
                offset = [0] * walls.ndim
                offset[axis] = min(covered, length - covered)
                fits &= board.ahead(fits, tuple(offset))
                covered += offset[axis]
        return ~fits
