"""What a `Grid` holds, as the rest of the package reads it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice

from rulepath import arguments
from rulepath.arguments import Cell, Offset, shown
from rulepath.array_types import Array, ArrayLike, Floats, Mask
from rulepath.copying import copy_with
from rulepath.errors import InputError
from rulepath.layers import (
    DEFAULTS,
    Layer,
    array_with_gaps,
    check_shape,
    layer_number,
    no_data_cells,
    no_data_value,
    pack,
)
from rulepath.quick_typing import TYPE_CHECKING, Any, TypeAlias
from rulepath.rows import check_variety, each_index, encode
from rulepath.textmap import TextMap, find_map

if TYPE_CHECKING:  # most maps are never edited
    from rulepath.edits import Edits

LayerLike: TypeAlias = "ArrayLike | Mapping[str, float]"

WALL = "#"
FLOOR = "."
DEFAULT_FLOOR = ". SG"


class TileMap:
    """A byte per cell that stands for its tile, and optional layers. It never changes."""

    edits: Edits | None = None  # if set, these are the codes; see changes.py
    heights: Layer | None = None
    costs: Layer | None = None
    layers_by_tile: Mapping[str, Mapping[str, float]] = {}  # the layers that were given by tile
    no_data = b""  # a bit per cell, lowest first, or empty if every cell has data

    def __init__(
        self,
        shape: tuple[int, ...],
        codes: bytes,
        alphabet: dict[str, int],
        walls: str = WALL,
        floor: str = DEFAULT_FLOOR,
        source: TextMap | None = None,
    ) -> None:
        self.shape = shape
        self.size = len(codes)
        self.codes = codes
        self.alphabet = alphabet  # tile -> code; covers every code in use
        self.wall_tiles = walls
        # The tiles listed in a layer are added to these.
        self.floor_tiles = floor
        for tile in walls:
            self.floor_tiles = self.floor_tiles.replace(tile, "")
        self.source = source  # line numbers, for messages

    @cached_property
    def codes(self) -> bytes:
        """Row-major. An edited map writes them out only if asked, since that takes long."""
        assert self.edits is not None
        return self.edits.data

    @classmethod
    def from_rows(
        cls,
        rows: list[str],
        shape: tuple[int, ...],
        walls: str = WALL,
        floor: str = DEFAULT_FLOOR,
        source: TextMap | None = None,
    ) -> TileMap:
        check_shape(shape, "the map")
        return cls(shape, *encode("".join(rows)), walls, floor, source)

    @classmethod
    def from_lines(
        cls, lines: list[str], walls: str, floor: str, layers: Iterable[Any], strict: bool = False
    ) -> TileMap:
        """See `find_map`. A space is a tile, too, if it is a wall or one of `layers` lists it."""
        spaces_count = " " in walls or any(isinstance(x, Mapping) and " " in x for x in layers)
        open_tiles = floor + " " * spaces_count
        found = find_map(lines, walls=walls.replace(" ", ""), floor=open_tiles, strict=strict)
        shape = (len(found.rows), len(found.rows[0]))
        return cls.from_rows(found.rows, shape, walls, floor, found._replace(rows=[]))

    def with_layers(
        self, heights: LayerLike | None, costs: LayerLike | None, nodata: float | None = None
    ) -> TileMap:
        """A copy in which each layer that is given takes the place of the old one."""
        given = {"heights": heights, "costs": costs}
        changed = self.flat()
        kept = self.layers_by_tile.items()
        changed.layers_by_tile = {name: table for name, table in kept if given[name] is None}
        if heights is not None or costs is not None:  # or a judge would import NumPy
            changed._set_layers(heights, costs, no_data_value(nodata))  # noqa: SLF001
        return changed

    def with_floor(self, tiles: str) -> TileMap:
        """A copy in which these tiles are floor too."""
        return copy_with(self.flat(), floor_tiles=self.floor_tiles + tiles)

    def with_codes_for(self, tiles: Iterable[str]) -> TileMap:
        """A copy whose alphabet has these tiles, though no cell need."""
        changed = self.flat()
        for tile in tiles:
            changed.add_tile(tile)
        return changed

    def painted(self, changes: Mapping[str, Mask]) -> TileMap:
        """A copy in which each tile in turn is put on the cells of its mask."""
        import numpy as np

        changed, codes = self.flat(), np.frombuffer(self.codes, np.uint8).reshape(self.shape)
        for tile, cells in changes.items():
            codes = np.where(cells, np.uint8(changed.add_tile(tile)), codes)
        changed.codes = codes.tobytes()
        return changed

    def lacks_data(self, index: int) -> bool:
        """Whether a cell is a wall because it has no data."""
        marked = self.no_data and self.no_data[index // 8] >> index % 8 & 1
        return bool(marked) and self.code(index) in self.codes_of(self.wall_tiles)

    def code(self, index: int) -> int:
        """`codes[index]`, without writing out an edited map."""
        return self.codes[index] if self.edits is None else self.edits[index]

    def tile(self, cell: Cell) -> str:
        code = self.code(self.index(cell))
        return next(tile for tile, its_code in self.alphabet.items() if its_code == code)

    def indices(self, tile: str) -> Iterable[int]:
        """Those of the cells that hold a tile, in order."""
        if (code := self.alphabet.get(tile)) is None:
            return ()
        return each_index(self.codes, code) if self.edits is None else self.edits.find(code)

    def find(self, tiles: Iterable[str]) -> list[Cell]:
        """The cells that hold any of `tiles`, in reading order."""
        return [self.cell(at) for at in sorted(at for tile in tiles for at in self.indices(tile))]

    def __str__(self) -> str:
        """The tiles as text, with a blank line between floors."""
        text = self.codes.decode("latin-1").translate({c: t for t, c in self.alphabet.items()})
        height, width = self.shape[-2:]
        rows = [text[at : at + width] for at in range(0, len(text), width)]
        return "\n\n".join("\n".join(rows[at : at + height]) for at in range(0, len(rows), height))

    def index(self, cell: Cell) -> int:
        """A cell's position in `codes` and in the layers."""
        index = 0
        for position, size in zip(cell, self.shape, strict=True):
            index = index * size + position
        return index

    def cell(self, index: int) -> Cell:
        """The inverse of `index`."""
        line, col = divmod(index, self.shape[-1])
        return (line, col) if len(self.shape) == 2 else (*divmod(line, self.shape[1]), col)

    def contains(self, cell: Cell) -> bool:
        return all(0 <= at < size for at, size in zip(cell, self.shape, strict=True))

    def checked(self, value: Any, what: str) -> Cell:
        """A user's value as a cell of this map."""
        cell = arguments.point(value, what)
        if len(cell) != len(self.shape):
            raise InputError(f"{what} {cell} does not suit a {len(self.shape)}-D grid")
        if not self.contains(cell):
            raise InputError(
                f"{what} {shown(cell)} is outside the grid, whose cells run from "
                f"{(0,) * len(cell)} to {tuple(size - 1 for size in self.shape)}"
            )
        return cell

    def plain_index(self, place: Any) -> int:
        """The index of `(row, col)` if it is just that and on the map; otherwise -1.

        On a small map, the checks of `checked` would take longer than a search.
        """
        if type(place) is tuple and len(place) == 2 == len(self.shape):
            (row, col), (rows, cols) = place, self.shape
            if type(row) is int is type(col) and 0 <= row < rows and 0 <= col < cols:
                return row * cols + col
        return -1

    def checked_index(self, value: Any, what: str) -> int:
        index = self.plain_index(value)
        return index if index >= 0 else self.index(self.checked(value, what))

    def direction(self, offset: Offset, what: str) -> Offset:
        """An offset with this grid's axes. On a 3-D grid, (drow, dcol) stays on its floor."""
        if len(offset) > len(self.shape):
            raise InputError(f"{what} {offset} does not suit a 2-D grid")
        return (0, *offset)[-len(self.shape) :]

    def locate(self, places: Iterable[str | Cell], what: str) -> list[Cell]:
        """The distinct cells of some tiles and cells."""
        cells: list[Cell] = []
        for place in places:
            cells += self.find(place) if isinstance(place, str) else [self.checked(place, what)]
        return list(dict.fromkeys(cells))

    def place(self, cell: Cell) -> str:
        """A cell as messages name it."""
        if self.source is None:
            return f"cell {cell}"
        line, column = self.source.line_numbers[cell[0]], self.source.indent + cell[1] + 1
        return f"cell {cell} (line {line}, column {column})"

    def codes_of(self, tiles: Iterable[str]) -> list[int]:
        """The codes of those of `tiles` that are in the alphabet."""
        return [self.alphabet[tile] for tile in tiles if tile in self.alphabet]

    def first(self, tiles: Iterable[str]) -> Cell | None:
        """The first cell that holds one of `tiles`."""
        indices = [at for tile in tiles for at in islice(self.indices(tile), 1)]
        return self.cell(min(indices)) if indices else None

    def look_up(self, table: Array) -> Array:
        """`table[code]` for each cell."""
        import numpy as np

        return table[np.frombuffer(self.codes, np.uint8)].reshape(self.shape)

    def mask(self, tiles: Iterable[str]) -> Mask:
        """A new array, true on `tiles`."""
        import numpy as np

        table = np.zeros(256, bool)
        table[self.codes_of(tiles)] = True
        return self.look_up(table)

    def layer_array(self, name: str) -> Floats:
        """A new array of the "heights" or the "costs"."""
        import numpy as np

        layer = self.heights if name == "heights" else self.costs
        if layer is None:
            return np.full(self.shape, float(DEFAULTS[name]))
        return np.frombuffer(layer.data, layer.format).astype(float).reshape(self.shape)

    def flat(self) -> TileMap:
        """A copy with all its edits written in, which its maker may go on to change."""
        heights, costs = (layer and layer.flat() for layer in (self.heights, self.costs))
        return copy_with(self, codes=self.codes, edits=None, heights=heights, costs=costs)

    def add_tile(self, tile: str) -> int:
        """Gives the tile a code if it has none. Only for a copy that is still being made."""
        if tile not in self.alphabet:
            check_variety(len(self.alphabet) + 1)
            free_code = min(set(range(256)).difference(self.alphabet.values()))
            self.alphabet = {**self.alphabet, tile: free_code}
        return self.alphabet[tile]

    def _set_layers(
        self, heights: LayerLike | None, costs: LayerLike | None, nodata: float | None = None
    ) -> None:
        """Makes every wall first, since what lies under one is never an error."""
        import numpy as np

        arrays = {}
        for name, layer in (("heights", heights), ("costs", costs)):
            if layer is not None:
                array = self._read_layer(layer, name)
                missing = no_data_cells(array, None if isinstance(layer, Mapping) else nodata)
                arrays[name] = np.asarray(array)
                if missing is not None:
                    self.set_no_data(missing)
                    arrays[name] = np.where(missing, DEFAULTS[name], arrays[name])
        prices = arrays.get("costs")
        if prices is not None and prices.dtype.kind == "f" and not prices.max() < math.inf:
            endless = prices == math.inf
            self._wall_off(endless, "a cost of inf")
            arrays["costs"] = np.where(endless, 1, prices)
        for name, array in arrays.items():
            setattr(self, name, pack(array, name, lambda: self.mask(self.wall_tiles)))

    def _read_layer(self, layer: LayerLike, name: str) -> Array:
        import numpy as np

        if isinstance(layer, Mapping):
            by_tile = arguments.mapping(layer, name, '{"~": 3}')
            table = np.full(256, float(DEFAULTS[name]))
            for tile, number in by_tile.items():
                by_tile[tile] = layer_number(number, name, tile)
                table[self.codes_of(tile)] = by_tile[tile]
            self.layers_by_tile = {**self.layers_by_tile, name: by_tile}
            self.floor_tiles += "".join(by_tile)
            return self.look_up(table)
        array = array_with_gaps(layer, name)
        if array.shape != self.shape:
            raise InputError(f"{name} has shape {array.shape}, but the map has {self.shape}")
        return array

    def set_no_data(self, missing: Mask) -> None:
        """Makes these cells walls with no data. Only for a map that is still being made."""
        import numpy as np

        self._wall_off(missing & ~self.mask(self.wall_tiles), "a cell with no data")
        bits = np.packbits(missing, bitorder="little")
        if self.no_data:
            bits |= np.frombuffer(self.no_data, np.uint8)
        self.no_data = bits.tobytes()

    def _wall_off(self, cells: Mask, cause: str) -> None:
        if not cells.any():
            return
        if WALL not in self.wall_tiles and (self.mask(WALL) & ~cells).any():
            raise InputError(
                f"{cause} makes the wall {WALL!r}, but this map has {WALL!r} as another tile"
            )
        painted = self.painted({WALL: cells})
        self.codes, self.alphabet = painted.codes, painted.alphabet
        self.wall_tiles += WALL * (WALL not in self.wall_tiles)
