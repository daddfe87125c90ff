"""Jumps between far-apart cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulepath import arguments
from rulepath.arguments import Cell, shown
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model import BLOCKED, Automaton, Board, BuiltIn, Claims, Description
from rulepath.model.marks import Mark
from rulepath.moves import Move


class Portals(BuiltIn):
    """From one end of a portal, a move named "portal" leads to the other, at `jump_cost`.

    `pairs` is a string of tiles that each stand on two cells, or a list of pairs whose ends are
    cells or tiles that stand on one. With `one_way` a portal leads only from its first end. With
    `forced`, walking onto an end makes the jump the next move, and it is made at no other time.

    The jump takes a tick and enters its cell, so it costs `jump_cost` times that cell's entry cost,
    and spends stamina. The rule owns the tiles. A tile's first end is the first in reading order.

    >>> import rulepath as rp
    >>> rp.find_path("Sa##aG", rules=[rp.Portals("a")]).cells
    [(0, 0), (0, 1), (0, 4), (0, 5)]
    """

    restriction = "the forced jumps"

    def __init__(
        self,
        pairs: str | Iterable[tuple[str | Cell, str | Cell]],
        *,
        jump_cost: float = 1,
        one_way: bool = False,
        forced: bool = False,
    ) -> None:
        listed = arguments.items(pairs, "the pairs of Portals")
        self.pairs = tuple(arguments.places(pair, "each end of a portal") for pair in listed)
        self.jump_cost = arguments.cost(jump_cost, "jump_cost")
        self.one_way = arguments.flag(one_way, "one_way")
        self.forced = arguments.flag(forced, "forced")

    def _jumps(self, grid: Grid) -> tuple[Move, ...]:
        """A link leads to one cell, so a cell's second exit belongs to a second move."""
        exits: dict[Cell, list[Cell]] = {}
        for pair in self.pairs:
            ends = grid.tilemap.locate(pair, "the portal end")
            if len(ends) not in (0, 2):
                found = arguments.counted(len(ends), "cell")
                raise InputError(
                    f"the portal {shown(pair)} needs 2 ends, but has {found}: {shown(ends)}"
                )
            for entry, exit_ in [ends, ends[::-1]][: 0 if not ends else 1 if self.one_way else 2]:
                exits.setdefault(entry, []).append(exit_)
                if self.forced and len(set(exits[entry])) > 1:
                    place = grid.tilemap.place(entry)
                    raise InputError(f"the forced portal at {place} has two exits")
        jump = Move((0,) * len(grid.shape), self.jump_cost, "portal")
        return tuple(
            jump.replace(links=tuple((entry, to[n]) for entry, to in exits.items() if n < len(to)))
            for n in range(max(map(len, exits.values()), default=0))
        )

    def claims(self, grid: Grid) -> Claims:
        tiles = {end: None for pair in self.pairs for end in pair if isinstance(end, str)}
        return Claims(owns="".join(tiles), fixed="".join(tiles), moves=self._jumps(grid))

    def describe(self, board: Board) -> Description:
        jumps = self._jumps(board.grid) if self.forced else ()
        if not jumps:
            return Description()

        def step(pulled: bool, move: Move, tile: str) -> object:
            if move in jumps:
                return False if pulled else BLOCKED
            return move.target is not None if move.enters else pulled

        entries = frozenset(entry for entry, _ in jumps[0].links or ())
        return Description(
            Automaton(
                False, step, landmarks=entries, forced=lambda pulled: jumps[0] if pulled else None
            )
        )

    def marks(self, board: Board) -> Iterator[Mark]:
        for number, pair in enumerate(self.pairs, 1):
            label = pair[0] if len(pair) == 1 and isinstance(pair[0], str) else str(number)
            yield Mark("portal", "portal", pair, label)
