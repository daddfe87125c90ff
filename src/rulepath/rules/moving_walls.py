"""Walls that shift once a tick."""

from __future__ import annotations

from rulepath import arguments
from rulepath.arguments import Cell, Offset
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.layers import first_cell
from rulepath.model import Board, BuiltIn, Claims, Description
from rulepath.model.clocks import Shifted
from rulepath.quick_typing import Literal


class MovingWalls(BuiltIn):
    """The cells holding `tiles` are walls at tick 0, and all shift by `shift` every tick.

    They pass over everything, and vanish at the edge unless they `wrap`. `within` moves that
    edge to a box, given by its first and last cell. The cell where the walker ends a tick must be
    clear after the shift, and with `timing="alternate"` also before it.

    Other rules see floor where the walls were drawn. The box must hold all the walls.

    >>> import rulepath as rp
    >>> rp.find_path(".#.\\nS.G", rules=[rp.MovingWalls()], moves=rp.Moves([(0, 1)])).cells
    [(1, 0), (1, 0), (1, 0), (1, 1), (1, 2)]
    """

    restriction = "the moving walls"
    tiles: str

    def __init__(
        self,
        shift: Offset = (1, 0),
        tiles: str = "#",
        wrap: bool = False,
        timing: Literal["alternate", "simultaneous"] = "alternate",
        *,
        within: tuple[Cell, Cell] | None = None,
    ) -> None:
        self.shift = arguments.offset(shift, "shift")
        self.tiles = arguments.tiles(tiles, "tiles")
        self.wrap = arguments.flag(wrap, "wrap")
        self.timing = arguments.choice(timing, "timing", ("alternate", "simultaneous"))
        self.within = None if within is None else arguments.cell_pair(within, "within")

    def claims(self, grid: Grid) -> Claims:
        return Claims(owns=self.tiles, hides=self.tiles, timed=True)

    def describe(self, board: Board) -> Description:
        grid = board.grid
        shift = grid.tilemap.direction(self.shift, "shift")
        low, extent = self._box(grid) if self.within else ((0,) * len(shift), grid.shape)
        if grid.tilemap.first(self.tiles) is None:
            return Description()
        before = self.timing == "alternate"
        walls = Shifted(board, self.tiles, shift, low, extent, wraps=self.wrap, also_before=before)
        return Description(clocks=(walls,))

    def _box(self, grid: Grid) -> tuple[Cell, tuple[int, ...]]:
        corners = [grid.tilemap.checked(c, "the corner of within") for c in self.within or ()]
        low, high = tuple(map(min, *corners)), tuple(map(max, *corners))
        strays = grid.tilemap.mask(self.tiles)
        strays[tuple(slice(a, b + 1) for a, b in zip(low, high, strict=True))] = False
        if strays.any():
            place = grid.tilemap.place(first_cell(strays))
            raise InputError(f"the moving wall at {place} is not within {self.within}")
        return low, tuple(b - a + 1 for a, b in zip(low, high, strict=True))
