"""The map: a tile per cell, with optional heights and entry costs."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import wraps

from rulepath import arguments, decoding
from rulepath.arguments import Cell
from rulepath.array_types import Array, ArrayLike, Floats, Mask
from rulepath.display import Displayable
from rulepath.errors import InputError, may_run_out
from rulepath.layers import (
    MAX_CELLS,
    Layer,
    array_with_gaps,
    no_data_cells,
    no_data_value,
    number_array,
)
from rulepath.pickling import PickledByConstructor, Recipe, by_constructor
from rulepath.quick_typing import Any, ParamSpec, Self
from rulepath.rows import listed_rows
from rulepath.textmap import TextMap
from rulepath.tilemap import DEFAULT_FLOOR, FLOOR, WALL, LayerLike, TileMap

ARRAY_TILES = {FLOOR: 0, WALL: 1}
_NONZERO = b"\0" + b"\1" * 255
_Given = ParamSpec("_Given")


def _explaining_keywords(init: Callable[_Given, None]) -> Callable[_Given, None]:
    """Python's own complaint about `Grid("S.G")` only counts the arguments."""

    @wraps(init)
    def checked(*unnamed: _Given.args, **named: _Given.kwargs) -> None:
        if len(unnamed) > 1:
            raise InputError(
                "for a map of characters use Grid.from_text(text), and for an array say what it "
                "holds: Grid(walls=...), heights= or costs="
            )
        init(*unnamed, **named)

    return checked


class Grid(Displayable, PickledByConstructor):
    """An immutable 2-D or 3-D map. It copies its input.

    Any one array is enough. A nonzero in `walls`, or `inf` in `costs`, is the wall tile "#";
    every other cell is the floor tile ".". Masked cells are walls too. With `nodata`, so are the
    cells of a layer that hold that value or NaN. What lies under a wall is never an error.

    >>> print(Grid(walls=[[0, 1, 0], [0, 0, 0]]))
    .#.
    ...
    """

    tilemap: TileMap

    @_explaining_keywords
    @may_run_out
    def __init__(
        self,
        *,
        walls: ArrayLike | None = None,
        heights: ArrayLike | None = None,
        costs: ArrayLike | None = None,
        nodata: ArrayLike | None = None,
    ) -> None:
        if heights is costs is nodata is None and (tilemap := plain_walls(walls)):
            self.tilemap = tilemap
            return
        given = {"walls": walls, "heights": heights, "costs": costs}
        arrays = {name: array_with_gaps(a, name) for name, a in given.items() if a is not None}
        if not arrays:
            raise InputError("a Grid needs at least one of walls, heights and costs")
        shape = next(iter(arrays.values())).shape
        if walls is None:
            self.tilemap = TileMap(shape, bytes(math.prod(shape)), ARRAY_TILES)
        else:
            self.tilemap = _from_walls(arrays["walls"], no_data_value(nodata))
        if heights is not None or costs is not None:
            self.tilemap = self.tilemap.with_layers(
                arrays.get("heights"), arrays.get("costs"), no_data_value(nodata)
            )

    @classmethod
    @may_run_out
    def from_text(
        cls,
        text: str | Sequence[str] | Sequence[Sequence[str]],
        walls: str = WALL,
        floor: str = DEFAULT_FLOOR,
        heights: LayerLike | None = None,
        costs: LayerLike | None = None,
        *,
        nodata: float | None = None,
    ) -> Self:
        """Read a map in which each character is a tile.

        `text` is a string, a list of rows, or for 3-D a list of floors that are lists of rows.
        Blank lines and a margin round a string's map are ignored. A layer is an array or
        `{tile: number}`; tiles that it leaves out have height 0 or cost 1.

        A row may also be a list of single characters, so a 3-D map must be at least two cells wide.
        Rows must be equally long.

        Spaces round a string's map are margin if the map is walled in all round, or if `floor` has
        no space. Otherwise they are floor if the map has no dots or has spaces between its tiles;
        only the indent of a triple-quoted string that opens and closes on lines of its own is then
        removed. In any other map they are margin, unless the rows are equally long only with them.

        >>> grid = Grid.from_text('''
        ...     S.~
        ...     #.G
        ... ''', costs={"~": 5})
        >>> grid.shape, grid[0, 2], grid.find("G")
        ((2, 3), '~', [(1, 2)])
        """
        walls, floor = arguments.tiles(walls, "walls"), arguments.tiles(floor, "floor")
        if isinstance(text := arguments.plain(text), str):
            tilemap = TileMap.from_lines(decoding.lines(text), walls, floor, (heights, costs))
        else:
            tilemap = TileMap.from_rows(*listed_rows(text), walls, floor)
        return cls.holding(tilemap.with_layers(heights, costs, nodata))

    @classmethod
    def holding(cls, tilemap: TileMap) -> Self:
        """For the package's own readers, which make a tile map first."""
        grid = cls.__new__(cls)
        grid.tilemap = tilemap
        return grid

    @classmethod
    def from_codes(
        cls,
        shape: tuple[int, ...],
        codes: bytes,
        alphabet: dict[str, int],
        walls: str,
        floor: str,
        layers: Mapping[str, tuple[Any, ...]],
        by_tile: Mapping[str, Mapping[str, float]],
        lines: tuple[list[int], int] | None,
        no_data: bytes = b"",
    ) -> Self:
        """What pickles call, so its arguments are plain data and keep their meaning.

        A layer is (bytes, format, least, greatest, whole). `lines` is (line numbers, indent).
        """
        tilemap = TileMap(shape, codes, alphabet, walls, floor, lines and TextMap([], *lines))
        for name, fields in layers.items():
            setattr(tilemap, name, Layer(*fields))
        tilemap.layers_by_tile, tilemap.no_data = by_tile, no_data
        return cls.holding(tilemap)

    def __reduce__(self) -> Recipe:
        tilemap, source = self.tilemap, self.tilemap.source
        layers = {"heights": tilemap.heights, "costs": tilemap.costs}
        return by_constructor(
            self,
            "from_codes",
            codes=tilemap.codes,
            alphabet=tilemap.alphabet,
            walls=tilemap.wall_tiles,
            floor=tilemap.floor_tiles,
            layers={name: layer.flat()[:-1] for name, layer in layers.items() if layer},
            by_tile=tilemap.layers_by_tile,
            lines=source and (source.line_numbers, source.indent),
            no_data=tilemap.no_data,
        )

    @property
    def shape(self) -> tuple[int, ...]:
        """`(rows, cols)` or `(floors, rows, cols)`."""
        return self.tilemap.shape

    @property
    def walls(self) -> Mask:
        """A new boolean array, true on wall tiles."""
        return self.tilemap.mask(self.tilemap.wall_tiles)

    @property
    def heights(self) -> Floats:
        """A new array of the heights; 0 where none were given."""
        return self.tilemap.layer_array("heights")

    @property
    def costs(self) -> Floats:
        """A new array of the entry costs; 1 where none were given, and on a wall made by `inf`."""
        return self.tilemap.layer_array("costs")

    def __getitem__(self, cell: Cell) -> str:
        return self.tilemap.tile(self.tilemap.checked(cell, "cell"))

    __iter__ = None  # or Python would iterate by calling __getitem__ with 0, 1, 2

    def find(self, tiles: str) -> list[Cell]:
        """The cells that hold any of `tiles`, in reading order."""
        return self.tilemap.find(arguments.tiles(tiles, "tiles"))

    @may_run_out
    def replace(
        self,
        tiles: Mapping[Any, str] | None = None,
        *,
        heights: Mapping[Any, float] | None = None,
        costs: Mapping[Any, float] | None = None,
    ) -> Self:
        """A copy with some cells changed. Layers that were given by tile follow the new tiles.

        A cost of `inf` turns its cell into the wall "#" with cost 1, whatever tile it had. To open
        it again, replace the tile.

        >>> print(Grid.from_text("S.#G").replace({(0, 1): "#", (0, 2): "."}))
        S#.G
        """
        from rulepath.changes import read_change, rewritten

        change = read_change(self.tilemap, tiles, heights, costs)
        return self.holding(rewritten(self.tilemap, change))

    def __str__(self) -> str:
        """The tiles as text, with a blank line between floors."""
        return str(self.tilemap)

    def __repr__(self) -> str:
        return f"<Grid {'x'.join(map(str, self.tilemap.shape))}>"


def plain_walls(walls: Any) -> TileMap | None:
    """The map of a plain array of booleans or integers, which needs no more checks; else None."""
    ndarray = getattr(sys.modules.get("numpy"), "ndarray", None)  # a thread may be importing it
    if not (type(walls) is ndarray and (kind := walls.dtype.kind) in "biu"):
        return None
    if not (2 <= walls.ndim <= 3 and 0 < walls.size <= MAX_CELLS):
        return None
    if walls.size <= 2**12 and walls.itemsize == 1:  # quicker than the calls of NumPy below
        return TileMap(walls.shape, walls.tobytes().translate(_NONZERO), ARRAY_TILES)
    # A boolean array that is a view of bytes may hold other values than 0 and 1.
    nonzero = walls.view("B") if kind == "b" else walls
    # A second copy of a large map takes longer than many a search.
    are_codes = walls.size > 2**16 and walls.itemsize == 1 and walls.view("B").max() <= 1
    codes = walls if are_codes else nonzero.astype(bool)
    return TileMap(walls.shape, codes.tobytes(), ARRAY_TILES)


def _from_walls(walls: Array, nodata: float | None) -> TileMap:
    """`nodata` itself is not looked for here, since a 0 among walls is floor whatever it is."""
    missing = no_data_cells(walls, None if nodata is None else math.nan)
    if missing is not None:
        import numpy as np

        walls = np.where(missing, 1, walls)
    tilemap = TileMap(walls.shape, (number_array(walls, "walls") != 0).tobytes(), ARRAY_TILES)
    if missing is not None:
        tilemap.set_no_data(missing)
    return tilemap
