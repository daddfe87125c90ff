"""The board at one moment of a route."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property

from rulepath.arguments import Cell
from rulepath.grid import Grid
from rulepath.layout import NO_LAYOUT, CellMap, Layout
from rulepath.pickling import PickledByConstructor, Recipe, call
from rulepath.quick_typing import Any


class BoardStates(tuple[Hashable, ...]):
    """The `states` of a `Step` under board rules. They carry the board, for `after=` to resume."""

    kinds: tuple[str, ...]  # as on `RuleStates`
    tiles: CellMap
    pieces: CellMap

    def __new__(
        cls,
        states: tuple[Hashable, ...],
        kinds: tuple[str, ...],
        tiles: dict[Cell, str],
        pieces: dict[Cell, str],
    ) -> BoardStates:
        made = super().__new__(cls, states)
        made.kinds = kinds
        made.tiles = tiles if isinstance(tiles, CellMap) else CellMap(tiles)
        made.pieces = pieces if isinstance(pieces, CellMap) else CellMap(pieces)
        return made

    def __reduce__(self) -> Recipe:
        return call("BoardStates", tuple(self), self.kinds, dict(self.tiles), dict(self.pieces))


class Snapshot(PickledByConstructor):
    """The board after some actions of a route. `print` shows it, and `after=` resumes from it."""

    def __init__(self, first_grid: Grid, step: Any) -> None:
        self.first_grid = first_grid
        self.step = step
        """The `Step` that led here; at the start, a wait that takes no time."""

    @cached_property
    def grid(self) -> Grid:
        """The tiles. A piece is not one of them."""
        changed = self._layout.tiles
        return self.first_grid.replace(changed) if changed else self.first_grid

    @property
    def pieces(self) -> dict[Cell, str]:
        """Each piece by its cell, in reading order."""
        return dict(sorted(self._layout.pieces.items()))

    @property
    def _layout(self) -> BoardStates | Layout:
        return self.step.states if isinstance(self.step.states, BoardStates) else NO_LAYOUT

    def __str__(self) -> str:
        """The map with its pieces."""
        return str(self.grid.replace(self.pieces))

    def __repr__(self) -> str:
        return f"<Snapshot at tick {self.step.tick}: pieces {self.pieces}>"
