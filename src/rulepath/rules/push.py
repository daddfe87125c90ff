"""Boxes that the walker pushes, as in Sokoban."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulepath import arguments
from rulepath.arguments import Cell, tiles_among
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model import BLOCKED, Board, BuiltIn, Claims, Description
from rulepath.model.acting import Actor, Changes
from rulepath.model.marks import Mark
from rulepath.model.view import InnerView
from rulepath.moves import Move

_BOX = "$"


class Push(BuiltIn):
    """Walking into a box pushes it by the same step, unless a wall or a piece is in its way.

    `boxes` and `targets` are tiles, cells or both. With targets, a route ends only with a box on
    each. A tile that is in both is a box on a target. A box that is given by its cell is the piece
    "$". Heights, doors, arrows and hazards do not stop a box.

    >>> import rulepath as rp
    >>> route = rp.find_path("S$.x", goal=rp.ANYWHERE, rules=[rp.Push("$", targets="x")])
    >>> route.cost, route.boards[-1].pieces
    (2, {(0, 3): '$'})
    """

    restriction = "the boxes"

    def __init__(
        self,
        boxes: str | Iterable[str | Cell] = _BOX,
        targets: str | Iterable[str | Cell] | None = None,
    ) -> None:
        self.boxes = arguments.places(boxes, "the boxes of Push")
        self.targets = None if targets is None else arguments.places(targets, "the targets of Push")

    def claims(self, grid: Grid) -> Claims:
        boxes, targets = tiles_among(self.boxes), tiles_among(self.targets or ())
        bare_targets = [tile for tile in targets if tile not in boxes]
        pieces = {
            cell: self._piece(place)
            for place in self.boxes
            for cell in grid.tilemap.locate([place], "the box")
        }
        lifts = {tile: "".join(bare_targets[:1]) * (tile in targets) for tile in boxes}
        return Claims(knows="".join(bare_targets), acts=True, pieces=pieces, lifts=lifts)

    def describe(self, board: Board) -> Description:
        kinds, targets = self._kinds(), self._target_cells(board)
        self._check(board, kinds, targets)
        onward = {move: board.repeated(move).offset for move in board.moves if any(move.offset)}

        def act(state: None, move: Move, view: InnerView) -> object:
            if move not in onward or (box := (there := view.there).piece) not in kinds:
                return None
            beyond = there + onward[move]
            if not there.can_step(onward[move]) or beyond.piece:
                return BLOCKED
            there.piece, beyond.piece = None, box
            return None

        def finished(state: None, view: InnerView) -> bool:
            return all(view.at(target).piece in kinds for target in targets)

        changes = Changes(pieces="".join(sorted(kinds)), targets=targets)
        return Description(actor=Actor(None, act, finished if targets else None, changes=changes))

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Mark("target", "target", self._target_cells(board))
        yield Mark("box", "box", pieces="".join(sorted(self._kinds())))

    def _piece(self, place: str | Cell) -> str:
        """Equal boxes must be one piece, so a box on a target is the same as one that is not."""
        plain = [tile for tile in tiles_among(self.boxes) if tile not in (self.targets or ())]
        return place if isinstance(place, str) and place in plain else (*plain, _BOX)[0]

    def _kinds(self) -> set[str]:
        return set(map(self._piece, self.boxes))

    def _target_cells(self, board: Board) -> tuple[Cell, ...]:
        return tuple(board.drawn.tilemap.locate(self.targets or (), "the target"))

    def _check(self, board: Board, kinds: set[str], targets: tuple[Cell, ...]) -> None:
        if self.targets and not targets:
            raise InputError(f"the map has none of Push's targets, {arguments.shown(self.targets)}")
        for cell, piece in board.pieces.items():
            if piece in kinds and board.tile(cell) in board.solid:
                raise InputError(f"the box at {board.tilemap.place(cell)} is on a wall")
