"""Tiles that can be crossed in one direction only."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from rulepath import arguments
from rulepath.arguments import Offset
from rulepath.array_types import Mask
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model import Board, BuiltIn, Claims
from rulepath.model.marks import Mark
from rulepath.moves import Move

_ARROWS = {"<": (0, -1), "^": (-1, 0), ">": (0, 1), "v": (1, 0)}


class OneWay(BuiltIn):
    """An arrow tile is left only by a move that gains ground its way, and not entered against it.

    `arrows` is some of "<^>v", or `{tile: offset}`. A portal's jump has no way and ignores them.

    >>> import rulepath as rp
    >>> rp.find_path("S<G\\n...", rules=[rp.OneWay()]).cost
    4
    """

    restriction = "the arrows"

    def __init__(self, arrows: str | Mapping[str, Offset] = "<^>v") -> None:
        if isinstance(arrows, str):
            arrows = {t: _ARROWS[arguments.choice(t, "each arrow", _ARROWS)] for t in arrows}
        listed = arguments.mapping(arrows, "arrows", '{">": (0, 1)}').items()
        self.arrows = {tile: arguments.offset(way, f"arrows[{tile!r}]") for tile, way in listed}
        for tile, way in self.arrows.items():
            if not any(way):
                raise InputError(f"arrows[{tile!r}] is {way}, which points nowhere")

    def claims(self, grid: Grid) -> Claims:
        direction = grid.tilemap.direction
        arrows = {tile: direction(way, f"arrows[{tile!r}]") for tile, way in self.arrows.items()}

        def cut(board: Board, move: Move) -> Mask:
            way = move.heading or move.offset
            gains = {
                tile: sum(a * b for a, b in zip(arrow, way, strict=True))
                for tile, arrow in arrows.items()
            }
            no_leaving = grid.tilemap.mask(tile for tile, gain in gains.items() if gain <= 0)
            no_entering = grid.tilemap.mask(tile for tile, gain in gains.items() if gain < 0)
            return no_leaving | board.ahead(no_entering, move.offset)

        return Claims(owns="".join(arrows), fixed="".join(arrows), cut=cut)

    def marks(self, board: Board) -> Iterator[Mark]:
        for tile, way in self.arrows.items():
            yield Mark("one way", "arrow", tile, way=way, ground="special")
