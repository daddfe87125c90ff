"""Places that must be visited in order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulepath import arguments
from rulepath.arguments import Cell, tiles_among
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model import Automaton, Board, BuiltIn, Claims, Description
from rulepath.model.marks import Mark
from rulepath.moves import Move


class Checkpoints(BuiltIn):
    """A route ends only after entering each of `points` in turn.

    A point is a cell, or a tile, any cell of which will do. Passing one early is allowed and does
    not count. One entry counts for one point. The state is the number reached.

    >>> import rulepath as rp
    >>> rp.find_path("S.2.1G", rules=[rp.Checkpoints("12")]).cost
    9
    """

    restriction = "the checkpoints"

    def __init__(self, points: str | Sequence[str | Cell]) -> None:
        if isinstance(points, set | frozenset):
            raise InputError("Checkpoints needs a list, as a set has no order; see Collect")
        self.points = arguments.places(points, "the points of Checkpoints")

    def claims(self, grid: Grid) -> Claims:
        return Claims(knows="".join(tiles_among(self.points)))

    def describe(self, board: Board) -> Description:
        points, grid = self.points, board.grid
        for point in points:
            if isinstance(point, str) and grid.tilemap.first(point) is None:
                raise InputError(f"the checkpoint tile {point!r} is not on the map")
        cells = grid.tilemap.locate([p for p in points if not isinstance(p, str)], "the checkpoint")

        def step(reached: int, move: Move, tile: str) -> int:
            if reached == len(points) or not move.enters:
                return reached
            return reached + (points[reached] in (tile, move.target))

        return Description(
            Automaton(
                0,
                step,
                accepts=lambda reached: reached == len(points),
                landmarks=frozenset(cells),
                has_state=lambda reached: 0 <= reached <= len(points),
            )
        )

    def marks(self, board: Board) -> Iterator[Mark]:
        for point in dict.fromkeys(self.points):
            turns = ",".join(str(n) for n, other in enumerate(self.points, 1) if other == point)
            yield Mark("checkpoint", "checkpoint", [point], turns, event="pickup")
