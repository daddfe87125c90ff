"""All that board rules can change along a route."""

from __future__ import annotations

from collections.abc import Hashable

from rulepath.arguments import Cell
from rulepath.quick_typing import NamedTuple


class CellMap(dict[Cell, str]):
    """A character for each of some cells. It is part of a state, so it must not be changed."""

    _hash: int | None = None

    def __hash__(self) -> int:  # type: ignore[override]
        if self._hash is None:
            self._hash = hash(frozenset(self.items()))
        return self._hash


class Layout(NamedTuple):
    """Equal boards have equal layouts, however they came about."""

    states: tuple[Hashable, ...]  # one per board rule, in the order in which they act
    tiles: CellMap  # only those that are not as drawn
    pieces: CellMap


AS_DRAWN = CellMap()
"""The changed tiles of a map on which there are none."""
NO_LAYOUT = Layout((), AS_DRAWN, CellMap())
"""The layout of a problem without board rules."""
