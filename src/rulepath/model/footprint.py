"""Shrinks a walker of several cells to one, by growing the walls to match.

Everything else then works on the grown walls as it would on any others.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from rulepath.array_types import Mask
from rulepath.quick_typing import NamedTuple
from rulepath.tilemap import TileMap

# New wall tiles are taken from Unicode's last private plane, which no map draws with.
_GROWN = 0x10FE00


class Footing(NamedTuple):
    """The map as the walker meets it."""

    tilemap: TileMap
    # The new wall tiles, each with the tile that it covers if that still matters.
    grown: dict[str, str | None]

    def codes_drawn_as(self, tiles: str) -> list[int]:
        """The codes of the cells where the grid has these moving walls."""
        covering = [wall for wall, under in self.grown.items() if under and under in tiles]
        return self.tilemap.codes_of([*tiles, *covering])


def grow_walls(
    tilemap: TileMap,
    blocked_by: Callable[[Mask], Mask],
    *,
    fixed: Iterable[str],
    breakable: Iterable[set[str]],
    special: set[str],
    moving: set[str],
) -> Footing:
    """`blocked_by(walls)` gives the cells where the walker would touch those walls or not fit.

    `breakable` has each rule's own walls. Floor on which the walker touches just one rule's walls
    becomes such a wall. `special` tiles have a meaning that must not be lost in that way.
    """
    blocked, changes = blocked_by(tilemap.mask(fixed)), {}
    taken = tilemap.mask(special)
    for walls in filter(None, [set(tilemap.alphabet) & tiles for tiles in breakable]):
        own = tilemap.mask(walls)
        touching = blocked_by(own) & ~own
        blocked |= touching & taken
        taken |= touching
        changes[min(walls)] = touching & ~blocked
    grown: dict[str, str | None] = {chr(_GROWN): None}
    changes[chr(_GROWN)] = blocked & ~tilemap.mask(fixed)
    for number, tile in enumerate(sorted(moving), 1):
        grown[chr(_GROWN + number)] = tile
        changes[chr(_GROWN + number)] = blocked & tilemap.mask(tile)
    return Footing(tilemap.painted(changes), grown)
