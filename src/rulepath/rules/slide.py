"""Ice: sliding until stopped."""

from __future__ import annotations

from collections.abc import Iterator

from rulepath import arguments
from rulepath.grid import Grid
from rulepath.model import Automaton, Board, BuiltIn, Claims, Description
from rulepath.model.marks import Mark
from rulepath.moves import Move


class Slide(BuiltIn):
    """A move onto a tile in `on` (`None`: any cell) must be repeated until something stops it.

    Each repeat is a move and a tick of its own, so a slide picks up keys and meets guards. The
    edge, a wall (a breakable one too), a piece, a thin wall, an arrow, a climb limit and a rule's
    `BLOCKED` stop it. A budget, hazard, guard, chaser or moving wall does not: such a slide is
    fatal. A route cannot end in mid-slide. A move that a rule adds, such as a portal's, starts no
    slide. The state is the move to repeat, or `None`.

    `distances` counts the cells slid over. With the goal `OUTSIDE`, the walker slides off the edge.

    >>> import rulepath as rp
    >>> rp.find_path("S.G.", rules=[rp.Slide()]) is None
    True
    >>> rp.find_path("S~G.", rules=[rp.Slide("~")]).cost
    2
    """

    restriction = "the sliding"
    locates_its_tiles = False

    def __init__(self, on: str | None = None) -> None:
        self.on = None if on is None else arguments.tiles(on, "on")

    def claims(self, grid: Grid) -> Claims:
        return Claims(knows=self.on or "")

    def describe(self, board: Board) -> Description:
        ice = self.on
        repeats = {move: board.repeated(move) for move in board.base_moves if move.enters}

        def step(sliding: Move | None, move: Move, tile: str) -> Move | None:
            return repeats.get(move) if ice is None or tile in ice else None

        return Description(
            Automaton(
                None,
                step,
                wait=lambda _: None,
                forced=lambda move: move,
                has_state={None, *repeats}.__contains__,
            )
        )

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Mark("ice", None, self.on or "", ground="ice")

    def state_text(self, board: Board, state: Move | None) -> str:
        return "at rest" if state is None else state.name or str(state.offset)
