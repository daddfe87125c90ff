"""Floor that gives way behind the walker."""

from __future__ import annotations

from collections.abc import Iterator

from rulepath import arguments
from rulepath.arguments import shown
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model import Board, BuiltIn, Claims, Description
from rulepath.model.acting import Actor, Changes
from rulepath.model.marks import Mark
from rulepath.model.view import InnerView
from rulepath.moves import Move


class Crumble(BuiltIn):
    """One of `tiles` becomes `into` when the walker leaves it.

    Rules act in order, so for a floor that takes two crossings list the last stage first:
    `[Crumble("1"), Crumble("2", into="1")]`.

    >>> import rulepath as rp
    >>> print(rp.find_path("S~~G", rules=[rp.Crumble("~")]).boards[-1])
    S##G
    """

    restriction = "the crumbling"
    tiles: str

    def __init__(self, tiles: str, into: str = "#") -> None:
        self.tiles = arguments.tiles(tiles, "the tiles of Crumble")
        self.into = arguments.tiles(into, "into")
        if len(self.into) != 1:
            raise InputError(f"into must be one tile, not {shown(into)}")

    def claims(self, grid: Grid) -> Claims:
        return Claims(knows=self.tiles, acts=True)

    def describe(self, board: Board) -> Description:
        tiles, into = set(self.tiles), board.checked_tile(self.into, "Crumble makes")
        board.refuse_fixed(self.tiles, "Crumble changes")

        def act(state: None, move: Move, view: InnerView) -> None:
            if view.enters and view.here.tile in tiles:
                view.here.tile = into

        changes = Changes(tiles=self.tiles + into, trail=dict.fromkeys(self.tiles, into))
        return Description(actor=Actor(None, act, changes=changes))

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Mark("crumbling", "crack", self.tiles)
