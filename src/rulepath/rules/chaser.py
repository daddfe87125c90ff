"""An enemy that follows the walker, as the Minotaur follows Theseus."""

from __future__ import annotations

from collections.abc import Iterator

from rulepath import arguments
from rulepath.grid import Grid
from rulepath.model import Board, BuiltIn, Claims, Description
from rulepath.model.acting import Actor, Changes
from rulepath.model.marks import Mark
from rulepath.model.rule import FATAL
from rulepath.model.view import InnerView, Place
from rulepath.moves import Move


class Chaser(BuiltIn):
    """After each action, each such piece takes up to `steps` steps towards the walker.

    A step is horizontal if that gets nearer and is free, and otherwise vertical on the same terms.
    Walls, thin walls and other pieces stop it. Several chasers move in reading order. Being caught,
    or walking into one, is fatal, even on the goal.

    >>> import rulepath as rp
    >>> rp.find_path("G..S.M", rules=[rp.Chaser("M")]).boards[-1].pieces
    {(0, 2): 'M'}
    >>> rp.find_path("G..S.M", rules=[rp.Chaser("M", steps=2)]) is None
    True
    """

    restriction = "the chaser"

    def __init__(self, piece: str, steps: int = 1) -> None:
        self.piece = arguments.tiles(piece, "the piece of Chaser")
        self.steps = arguments.whole(steps, "steps", least=1)

    def claims(self, grid: Grid) -> Claims:
        pieces = {cell: piece for piece in self.piece for cell in grid.tilemap.find(piece)}
        return Claims(timed=True, acts=True, pieces=pieces, lifts=dict.fromkeys(self.piece, ""))

    def describe(self, board: Board) -> Description:
        def act(state: None, move: Move, view: InnerView) -> object:
            for start in view.find(self.piece):
                place = start
                for _ in range(self.steps):
                    if (nearer := _nearer(place, view, len(board.grid.shape))) is None:
                        break
                    place = nearer
                if place == view.there:
                    return FATAL
                if place is not start:
                    piece, start.piece = start.piece, None
                    place.piece = piece
            return None

        return Description(actor=Actor(None, act, changes=Changes(pieces=self.piece)))

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Mark("chaser", "enemy", pieces=self.piece)


def _nearer(place: Place, view: InnerView, axes: int) -> Place | None:
    for axis in reversed(range(axes)):
        sign = view.side(view.there, place, axis)
        way = tuple([sign * (other == axis) for other in range(axes)])
        if sign and place.can_step(way) and not (place + way).piece:
            return place + way
    return None
