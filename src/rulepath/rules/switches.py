"""Switches that exchange two tiles all over the map."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from rulepath import arguments
from rulepath.arguments import shown
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model import Board, BuiltIn, Claims, Description
from rulepath.model.acting import Actor, Changes
from rulepath.model.marks import Mark
from rulepath.model.view import InnerView
from rulepath.moves import Move


class Switches(BuiltIn):
    """Each entry into a switch exchanges its two tiles everywhere.

    `switches` is `{switch: (a, b)}`. The grid's `walls` say which of the two is solid.

    >>> import rulepath as rp
    >>> grid = rp.Grid.from_text("!S|G", walls="#|")
    >>> rp.find_path(grid, rules=[rp.Switches({"!": ("|", "_")})]).cost
    4
    """

    restriction = "the switches"

    def __init__(self, switches: Mapping[str, Iterable[str]]) -> None:
        listed = arguments.mapping(switches, "switches", '{"!": ("|", "_")}')
        self.switches = {}
        for switch, given in listed.items():
            pair = arguments.tiles(given, f"switches[{switch!r}]")
            if len(pair) != 2:
                raise InputError(
                    f"switches[{switch!r}] must be two different tiles, not {shown(given)}"
                )
            self.switches[switch] = pair[0], pair[1]

    def claims(self, grid: Grid) -> Claims:
        return Claims(knows="".join(self.switches) + self._exchanged(), acts=True)

    def describe(self, board: Board) -> Description:
        board.refuse_fixed(self._exchanged(), "Switches exchanges")

        def act(state: None, move: Move, view: InnerView) -> None:
            if view.enters and (pair := self.switches.get(view.there.tile or "")):
                view.exchange(*pair)

        return Description(actor=Actor(None, act, changes=Changes(tiles=self._exchanged())))

    def marks(self, board: Board) -> Iterator[Mark]:
        for switch in self.switches:
            yield Mark("switch", "switch", switch, switch * (len(self.switches) > 1))

    def _exchanged(self) -> str:
        return "".join(map("".join, self.switches.values()))
