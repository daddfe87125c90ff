"""Walls that stand between cells."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterable, Iterator

from rulepath import arguments
from rulepath.arguments import Cell, Offset
from rulepath.array_types import Mask
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model import Board, BuiltIn, Claims
from rulepath.model.board import cells_touched
from rulepath.model.marks import Mark
from rulepath.moves import Move


class ThinWalls(BuiltIn):
    """A wall between each pair of cells in `between`, which must share a side.

    It stops hazards, and any move that touches both cells: its ends, its `through` cells, and for
    a diagonal step the cells at that corner. Other jumps pass over. It cannot be broken.

    >>> import rulepath as rp
    >>> rp.find_path("SG\\n..", rules=[rp.ThinWalls([((0, 0), (0, 1))])]).cost
    3
    """

    restriction = "the thin walls"

    def __init__(self, between: Iterable[tuple[Cell, Cell]]) -> None:
        listed = arguments.items(between, "between")
        self.between = tuple(arguments.cell_pair(pair, "each thin wall") for pair in listed)

    def claims(self, grid: Grid) -> Claims:
        walls: dict[Offset, Mask] = {}

        def cut(board: Board, move: Move) -> Mask | None:
            if not walls:
                walls.update(self._by_side(board))
            touched, total = cells_touched(move), None
            for offset, across in itertools.product(touched, walls):
                if tuple(map(operator.add, offset, across)) in touched:
                    stopped = board.ahead(walls[across], offset)
                    total = stopped if total is None else total | stopped
            return total

        return Claims(cut=cut, cut_stops_hazards=True)

    def marks(self, board: Board) -> Iterator[Mark]:
        for way, walled in self._by_side(board).items():
            yield Mark("thin wall", "edge", walled, way=way)

    def _by_side(self, board: Board) -> dict[Offset, Mask]:
        """For each offset across a side, the cells with a wall on that side."""
        grid, sides = board.grid, board.sides()
        walls: dict[Offset, Mask] = {}
        for pair in self.between:
            a, b = sorted(grid.tilemap.checked(cell, "the thin wall's cell") for cell in pair)
            ways = [m.offset for m in sides if not m.parity or a[m.parity[0]] % 2 == m.parity[1]]
            across: Offset | None = tuple(map(operator.sub, b, a))
            if across not in ways:  # they may still meet round a wrapping edge
                across = next((way for way in ways if a != b == board.displaced(a, way)), None)
            if across is None:
                raise InputError(f"a thin wall needs cells that share a side, not {a} and {b}")
            if across not in walls:
                walls[across] = grid.tilemap.mask("")
            walls[across][a] = True
        return walls
