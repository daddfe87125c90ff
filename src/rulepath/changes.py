"""What `Grid.replace` and `Problem.replace` do to a tile map."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from rulepath.arguments import MAX_EXACT, shown
from rulepath.copying import copy_with
from rulepath.edits import Edits
from rulepath.errors import InputError
from rulepath.layers import DEFAULTS, Layer, format_for, layer_number
from rulepath.quick_typing import NamedTuple
from rulepath.tilemap import WALL, TileMap


class Change(NamedTuple):
    """New values by the index of their cell."""

    tiles: dict[int, str]
    layers: dict[str, dict[int, float]]  # by name; only those that change


class Range(NamedTuple):
    """What a layer may hold."""

    low: float
    high: float
    whole: bool


class Room(NamedTuple):
    """What a tile map must gain before it can take a change cell by cell."""

    tiles: tuple[str, ...]
    ranges: tuple[tuple[str, Range], ...]  # by the name of the layer


def read_change(tilemap: TileMap, tiles: Any, heights: Any, costs: Any) -> Change:
    """Checks a user's dicts, and adds what follows from them."""
    new_tiles, layers = _by_index(tilemap, tiles, "tiles"), {}
    for index, tile in new_tiles.items():
        if not isinstance(tile, str) or len(tile) != 1:
            cell = tilemap.cell(index)
            raise InputError(f"the new tile at {cell} must be one character, not {shown(tile)}")
    for name, given in (("heights", heights), ("costs", costs)):
        numbers = {}
        if (by_tile := tilemap.layers_by_tile.get(name)) is not None:
            numbers = {at: by_tile.get(tile, DEFAULTS[name]) for at, tile in new_tiles.items()}
        if given is not None:
            for at, number in _by_index(tilemap, given, name).items():
                numbers[at] = layer_number(number, name, tilemap.cell(at))
        if numbers:
            layers[name] = numbers
    if "costs" in layers and WALL in tilemap.wall_tiles:
        for at in [at for at, cost in layers["costs"].items() if cost == math.inf]:
            new_tiles[at], layers["costs"][at] = WALL, 1
    return Change(new_tiles, layers)


def rewritten(tilemap: TileMap, change: Change) -> TileMap:
    """The changed map as a whole new one, whose layers are as narrow as they can be."""
    changed, codes = tilemap.flat(), bytearray(tilemap.codes)
    for index, tile in change.tiles.items():
        codes[index] = changed.add_tile(tile)
    changed.codes, changed.source = bytes(codes), None
    arrays = {name: changed.layer_array(name) for name in change.layers}
    for name, numbers in change.layers.items():
        arrays[name].put(list(numbers), list(numbers.values()))
    changed = changed.with_layers(arrays.get("heights"), arrays.get("costs"))
    changed.layers_by_tile = tilemap.layers_by_tile
    return changed


def suits_edits(tilemap: TileMap, change: Change) -> bool:
    """False if the change must be `rewritten`, or if so many cells differ that it is quicker."""
    count = len(change.tiles) + (tilemap.edits.count if tilemap.edits else 0)
    for name, numbers in change.layers.items():
        if math.inf in numbers.values():  # it makes "#" a wall, which on this map it is not yet
            return False
        layer = getattr(tilemap, name)
        count += len(numbers) + (layer.edits.count if layer and layer.edits else 0)
    return count <= max(4096, tilemap.size // 32)


def room_needed(tilemap: TileMap, change: Change) -> Room | None:
    """None if the map can take the change as it is."""
    tiles = set(change.tiles.values()).difference(tilemap.alphabet)
    ranges = []
    for name, numbers in change.layers.items():
        layer, default = getattr(tilemap, name), DEFAULTS[name]
        held = Range(layer.low, layer.high, layer.whole) if layer else Range(default, default, True)
        least, most = min(numbers.values()), max(numbers.values())
        # The bounds are rounded outwards, so that the next edits are likely to fit too.
        needed = Range(
            held.low if least >= held.low else _round_down(least),
            held.high if most <= held.high else _round_up(most),
            held.whole and not any(number % 1 for number in numbers.values()),
        )
        if needed != held or not layer:
            ranges.append((name, needed))
    return Room(tuple(sorted(tiles)), tuple(ranges)) if tiles or ranges else None


def with_room(tilemap: TileMap, room: Room) -> TileMap:
    """The same cells, with more tiles in the alphabet and wider layers."""
    roomier = tilemap.flat()
    for tile in room.tiles:
        roomier.add_tile(tile)
    for name, (low, high, whole) in room.ranges:
        layer, form = getattr(roomier, name), format_for(low, high, whole)
        if layer and layer.format == form:
            data = layer.data
        else:
            data = roomier.layer_array(name).astype(form, copy=False).tobytes()
        setattr(roomier, name, Layer(data, form, float(low), float(high), whole))
    return roomier


def edited(tilemap: TileMap, change: Change) -> TileMap:
    """The changed map, at a cost that follows the change. It must need no more room."""
    changed = copy_with(tilemap, source=None)
    if change.tiles:
        codes = {index: tilemap.alphabet[tile] for index, tile in change.tiles.items()}
        changed.edits = (tilemap.edits or Edits(tilemap.codes, "B")).changed(codes)
        vars(changed).pop("codes", None)
    for name, numbers in change.layers.items():
        *fields, edits = layer = getattr(tilemap, name)
        edits = (edits or Edits(layer.base, layer.format)).changed(numbers)
        setattr(changed, name, Layer._make([*fields, edits]))
    return changed


def _by_index(tilemap: TileMap, given: Any, what: str) -> dict[int, Any]:
    if given is None:
        return {}
    if type(given) is not dict and not isinstance(given, Mapping):
        raise InputError(f"{what} must be a dict from cells to new values, not {shown(given)}")
    return {tilemap.checked_index(cell, "cell"): new for cell, new in given.items()}


def _round_up(number: float) -> float:
    """To 3, 15, 63, 255 and so on; a number under 1, to a power of two."""
    if number <= 0:
        return 0
    if number < 1:
        return math.ldexp(1, math.frexp(number)[1])
    bits = math.ceil(number).bit_length()
    return min((1 << bits + bits % 2) - 1, MAX_EXACT)


def _round_down(number: float) -> float:
    """To two binary digits, which is close enough for the estimates that use the least cost."""
    fraction, exponent = math.frexp(number)
    return math.ldexp(math.floor(4 * fraction) / 4, exponent)
