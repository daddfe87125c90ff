"""The base of a user's rule that sees and changes the board."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from rulepath import arguments
from rulepath.arguments import Cell, shown
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model.acting import Actor
from rulepath.model.board import Board, Claims
from rulepath.model.marks import Mark
from rulepath.model.primitives import Description
from rulepath.model.rule import Blocked, Rule, StateT, UserRule
from rulepath.model.view import View
from rulepath.moves import Move


class BoardRule(Rule[StateT]):
    """A rule of your own that reads and changes tiles and pieces, and may move the walker.

    The methods must be pure. Each is called only for a sequence of reads that is new, and the
    search runs on the record of their answers. `initial`, `tiles` and `moves` are as on `Rule`,
    whose methods mean nothing here.

    >>> import rulepath as rp
    >>> class Boxes(rp.BoardRule):
    ...     pieces, tiles = "$", "x"
    ...     def act(self, state, move, view):
    ...         if view.there.piece:
    ...             beyond = view.there + move.offset
    ...             if beyond.wall or beyond.piece:
    ...                 return rp.BLOCKED
    ...             view.there.piece, beyond.piece = None, "$"
    ...         return state
    ...     def finished(self, state, view):
    ...         return all(box.tile == "x" for box in view.find("$"))
    >>> rp.find_path("S.$.x", goal=rp.ANYWHERE, rules=[Boxes()]).boards[-1].pieces
    {(0, 4): '$'}
    """

    pieces: Iterable[str] | Mapping[Cell, str] = ""
    """Characters of the map that are pieces standing on floor, or `{cell: character}`."""

    def act(self, state: StateT, move: Move, view: View, /) -> StateT | Blocked:
        """The state after an action, or `BLOCKED`.

        It sees every action: waits, turns, and moves that a wall or the edge would stop.
        """
        return state

    def finished(self, state: StateT, view: View, /) -> bool:
        """Whether a route may end here."""
        return True

    def estimate(self, state: StateT, view: View, /) -> float:
        """A lower bound on the cost still to pay, or `math.inf` if there is no route."""
        return 0


class UserBoardRule(UserRule):
    base = BoardRule
    methods = ("act", "finished", "estimate")
    replaced = (("step", "act"), ("cost", "view.pay"), ("accepts", "finished"), ("wait", "act"))
    rule: BoardRule

    def claims(self, grid: Grid) -> Claims:
        claims, given = super().claims(grid)._replace(acts=True), self.rule.pieces
        what = f"{type(self.rule).__name__}.pieces"
        if not isinstance(given, Mapping):
            lifts = arguments.tiles(given, what)
            pieces = {cell: piece for piece in lifts for cell in grid.tilemap.find(piece)}
            return claims._replace(pieces=pieces, lifts=dict.fromkeys(lifts, ""))
        pieces = {grid.tilemap.checked(cell, f"a cell of {what}"): p for cell, p in given.items()}
        for cell, piece in pieces.items():
            if not isinstance(piece, str) or len(piece) != 1:
                raise InputError(f"{what}[{cell}] must be one character, not {shown(piece)}")
        return claims._replace(pieces=pieces)

    def describe(self, board: Board) -> Description:
        return Description(actor=Actor(self.rule.initial, **self.own_methods()))

    def marks(self, board: Board) -> Iterator[Mark]:
        for tile in self.claims(board.drawn).owns:
            yield Mark(type(self.rule).__name__, "token", tile, tile, ground="special")
