"""Cells that must all be visited, in any order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulepath import arguments
from rulepath.arguments import Cell, tiles_among
from rulepath.grid import Grid
from rulepath.model import Automaton, Board, BuiltIn, Claims, Description
from rulepath.model.marks import Mark
from rulepath.moves import Move


class Collect(BuiltIn):
    """A route ends only after entering every cell of `items`: tiles, cells or both.

    The state is the frozenset of cells collected. As for every rule, the start is not an entry.

    >>> import rulepath as rp
    >>> rp.find_path("$.S$", goal=rp.ANYWHERE, rules=[rp.Collect("$")]).cost
    4
    """

    restriction = "the items to collect"

    def __init__(self, items: str | Iterable[str | Cell]) -> None:
        self.items = arguments.places(items, "the items of Collect")

    def claims(self, grid: Grid) -> Claims:
        return Claims(knows="".join(tiles_among(self.items)))

    def describe(self, board: Board) -> Description:
        def step(taken: frozenset[Cell], move: Move, tile: str) -> frozenset[Cell]:
            return taken if move.target is None else taken | {move.target}

        def automaton(items: frozenset[Cell], taken: frozenset[Cell]) -> Automaton:
            return Automaton(taken, step, accepts=items.issubset, landmarks=items)

        def split(taken: frozenset[Cell]) -> Iterator[Automaton]:
            return (automaton(frozenset([cell]), frozenset()) for cell in sorted(cells - taken))

        cells = frozenset(board.tilemap.locate(self.items, "the item"))
        return Description(automaton(cells, frozenset())._replace(split=split))

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Mark("item", "item", self.items, event="pickup")

    def state_text(self, board: Board, state: frozenset[Cell]) -> str:
        return ", ".join(map(str, sorted(state))) or "none"
