"""Grids with no walls and one layer of whole numbers.

They equal what `Grid(costs=...)` and `Grid(heights=...)` give, but need no NumPy, whose import
takes longer than the rest of a judge's run.
"""

import math
from array import array

from rulepath.copying import copy_with
from rulepath.grid import ARRAY_TILES, Grid
from rulepath.layers import Layer, format_for
from rulepath.tilemap import TileMap


def with_costs(shape: tuple[int, ...], costs: list[int]) -> Grid:
    low, high = float(min(costs)), float(max(costs))
    form = format_for(low, high, whole=True)
    return _open(shape, costs=Layer(array(form, costs).tobytes(), form, low, high, True))


def with_obstacles(shape: tuple[int, ...], height_by_index: dict[int, int]) -> Grid:
    """The other cells have the height 0."""
    size = math.prod(shape)
    present = [*height_by_index.values(), *[0] * (len(height_by_index) < size)]
    low, high = float(min(present)), float(max(present))
    form = format_for(low, high, whole=True)
    heights = array(form, [0]) * size
    for index, height in height_by_index.items():
        heights[index] = height
    return _open(shape, heights=Layer(heights.tobytes(), form, low, high, True))


def _open(shape: tuple[int, ...], **layers: Layer) -> Grid:
    floor = TileMap(shape, bytes(math.prod(shape)), ARRAY_TILES)
    return Grid.holding(copy_with(floor, **layers))
