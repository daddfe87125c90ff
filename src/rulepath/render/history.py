"""Where the pieces stand and what the tiles have become, moment by moment."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

from rulepath.arguments import Cell
from rulepath.grid import Grid
from rulepath.layout import Layout
from rulepath.quick_typing import NamedTuple
from rulepath.render.words import printable
from rulepath.snapshot import BoardStates

FOREVER = 2**29  # later than any moment
_MOST_NAMED = 3  # of the changes in one action


Changed: TypeAlias = Layout | BoardStates  # what board rules have made of a map


class Stay(NamedTuple):
    """A tile or a piece on one cell, from one moment until just before another."""

    cell: Cell
    character: str
    since: int
    until: int


class History:
    def __init__(self, grid: Grid, boards: Sequence[Changed] = ()) -> None:
        """`grid` has no pieces. There is a board for each moment, or none if nothing can change."""
        self.grid, self.boards = grid, boards
        self._tile_of_code = {code: tile for tile, code in grid.tilemap.alphabet.items()}

    @cached_property
    def changes(self) -> list[int]:
        """The moments at which the board differs from the one before."""
        pairs = enumerate(pairwise(self.boards), 1)
        return [at for at, (a, b) in pairs if (a.tiles, a.pieces) != (b.tiles, b.pieces)]

    @cached_property
    def pieces(self) -> list[Stay]:
        stays = self._stays([board.pieces for board in self.boards])
        return [stay for stay in stays if stay.character]

    @cached_property
    def tiles(self) -> list[Stay]:
        """They cover every moment, for each cell whose tile is ever not as drawn."""
        stays = self._stays([board.tiles for board in self.boards])
        return [stay._replace(character=stay.character or self.drawn(stay.cell)) for stay in stays]

    def characters(self, moment: int) -> dict[Cell, str]:
        """What shows on the cells that are not as drawn."""
        board = self.boards[moment] if self.boards else None
        return {**board.tiles, **board.pieces} if board else {}

    def in_words(self, moment: int) -> list[str]:
        """What the action before a moment did to the board."""
        before, after = self.boards[moment - 1], self.boards[moment]
        gone, pieces = sorted(before.pieces.items() - after.pieces.items()), []
        for cell, piece in sorted(after.pieces.items() - before.pieces.items()):
            origin = next((pair for pair in gone if pair[1] == piece), None)
            pieces.append(f"{piece} {'to' if origin else 'appears at'} {cell}")
            if origin:
                gone.remove(origin)
        pieces += [f"{piece} leaves {cell}" for cell, piece in gone]
        tiles = [
            f"{cell} becomes {after.tiles.get(cell) or self.drawn(cell)!r}"
            for cell in sorted(_differences(before.tiles, after.tiles))
        ]
        parts = []
        for noun, listed in (("pieces", pieces), ("tiles", tiles)):
            parts += listed if len(listed) <= _MOST_NAMED else [f"{len(listed)} {noun} change"]
        return list(map(printable, parts))

    def drawn(self, cell: Cell) -> str:
        tilemap = self.grid.tilemap
        return self._tile_of_code[tilemap.codes[tilemap.index(cell)]]

    def _stays(self, maps: list[Mapping[Cell, str]]) -> Iterator[Stay]:
        """The character is empty where a map has none."""
        since = dict.fromkeys(maps[0], 0) if maps else {}
        for moment in self.changes:
            for cell in sorted(_differences(maps[moment - 1], maps[moment])):
                yield Stay(cell, maps[moment - 1].get(cell, ""), since.get(cell, 0), moment)
                since[cell] = moment
        for cell, moment in since.items():
            yield Stay(cell, maps[-1].get(cell, ""), moment, FOREVER)


def _differences(first: Mapping[Cell, str], second: Mapping[Cell, str]) -> set[Cell]:
    return set() if first is second else {cell for cell, _ in first.items() ^ second.items()}
