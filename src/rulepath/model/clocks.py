"""The clock primitive in its six forms. The kernel has a faster twin of each."""

from __future__ import annotations

import math
from _thread import allocate_lock  # threading.Lock, without that slow import
from collections.abc import Collection
from functools import cached_property

from rulepath.arguments import Cell, Offset
from rulepath.array_types import Array, Floats, Mask
from rulepath.model.board import AVOIDED, Board
from rulepath.quick_typing import TypeAlias
from rulepath.tilemap import TileMap

_Spreading: TypeAlias = tuple[Floats, Array, int]  # ticks, front, its tick


class Clock:
    """From `horizon` on, what a clock forbids repeats with `period`."""

    horizon = 0
    period = 1

    def occupies(self, cell: Cell, tick: int) -> bool:
        return False

    def mark(self, occupied: Mask, tick: int) -> None:
        """`occupies` for every cell at once: sets those cells in a grid-shaped array."""

    def forbids(self, origin: Cell, target: Cell, tile: str | None, tick: int) -> bool:
        """Whether an action that starts at `tick` is ruled out. `tile` is the one it enters."""
        return self.occupies(target, tick + 1)


class Shifted(Clock):
    """The cells that hold `tiles` at tick 0, displaced every tick inside a box."""

    def __init__(
        self,
        board: Board,
        tiles: str,
        shift: Offset,
        low: Cell,
        extent: tuple[int, ...],
        *,
        wraps: bool,
        also_before: bool,
    ) -> None:
        self.board, self.tiles, self.shift, self.low, self.extent = board, tiles, shift, low, extent
        self.wraps, self.also_before = wraps, also_before
        axes = [(abs(way), size) for way, size in zip(shift, extent, strict=True) if way]
        if wraps:
            self.period = math.lcm(*(size // math.gcd(way, size) for way, size in axes))
        else:
            self.horizon = min((-(-size // way) for way, size in axes), default=0)

    def occupies(self, cell: Cell, tick: int) -> bool:
        source = []
        for at, way, low, size in zip(cell, self.shift, self.low, self.extent, strict=True):
            origin = at - low - way * tick
            if not 0 <= at - low < size or not (self.wraps or 0 <= origin < size):
                return False
            source.append(low + origin % size)
        return self.board.drawn_tile(tuple(source)) in self.tiles

    def mark(self, occupied: Mask, tick: int) -> None:
        import numpy as np

        box = tuple(slice(low, low + size) for low, size in zip(self.low, self.extent, strict=True))
        layer = self.board.tilemap.mask(self.tiles)[box]
        for axis, (way, size) in enumerate(zip(self.shift, self.extent, strict=True)):
            if gone := way * tick:
                layer = np.roll(layer, gone % size, axis)
                if not self.wraps:
                    np.moveaxis(layer, axis, 0)[slice(gone) if gone > 0 else slice(gone, None)] = 0
        occupied[box] |= layer

    def forbids(self, origin: Cell, target: Cell, tile: str | None, tick: int) -> bool:
        return self.occupies(target, tick + 1) or (self.also_before and self.occupies(target, tick))


class Spread(Clock):
    """Closes each cell for good, at `every` times its distance from the nearest source.

    It gives states no phase, since being earlier is never worse. It spreads only as far as asked.
    """

    def __init__(
        self, board: Board, sources: str, stopped_by: str, every: int, walls: Collection[int] = ()
    ) -> None:
        self.board, self.sources, self.every = board, sources, every
        self.stopped_by, self.walls = stopped_by, walls
        self.medium = set(filter(self.crosses, board.tilemap.alphabet))
        self.moves = board.sides()
        self._spreading = allocate_lock()
        self._state: _Spreading | None = None

    def crosses(self, tile: str) -> bool:
        return tile not in self.board.solid and self.board.as_seen(tile) not in self.stopped_by

    def stopped_at(self, walls: Collection[int]) -> Spread:
        """The same, but held back at the cells with these indices too."""
        return Spread(self.board, self.sources, self.stopped_by, self.every, walls)

    @cached_property
    def tilemap(self) -> TileMap:
        """The map that it spreads over."""
        tilemap = self.board.tilemap
        if not self.walls:
            return tilemap
        walls = tilemap.mask("")
        walls.put(list(self.walls), True)
        return tilemap.painted({AVOIDED: walls & ~tilemap.mask(self.sources)})

    def closing_ticks(self, until: float = math.inf) -> Floats:
        """The tick at which each cell closes. It may be `inf` for one that does after `until`."""
        with self._spreading:
            ticks, front, tick = self._state or self._begin()
            while len(front) and tick + self.every <= until:
                tick += self.every
                front = self._spread(ticks, front, tick)
                self._state = ticks, front, tick
            return ticks

    def occupies(self, cell: Cell, tick: int) -> bool:
        if tick == 0:
            return self.board.drawn_tile(cell) in self.sources
        return bool(self.closing_ticks(tick)[cell] <= tick)

    def mark(self, occupied: Mask, tick: int) -> None:
        occupied |= self.closing_ticks(tick) <= tick

    def _begin(self) -> _Spreading:
        import numpy as np

        sources = self.board.tilemap.mask(self.sources)
        self._state = np.where(sources, 0, math.inf), np.argwhere(sources), 0
        return self._state

    def _spread(self, ticks: Floats, front: Array, tick: int) -> Array:
        """Closes the open neighbours of `front` at `tick`, and gives those."""
        import numpy as np

        board, shape, reached = self.board, ticks.shape, []
        for move in self.moves:
            cells = front
            if cut := board.cut(move, for_hazard=True):
                cells = cells[~np.frombuffer(cut, bool).reshape(shape)[*cells.T]]
            cells = cells + move.offset
            cells = np.where(board.wraps, cells % shape, cells)
            cells = cells[((cells >= 0) & (cells < shape)).all(axis=1)]
            # A cell that closed at this very tick counts too, in case Ctrl-C cut a call short.
            reached.append(cells[self._open[*cells.T] & (ticks[*cells.T] >= tick)])
        indices = np.unique(np.ravel_multi_index(np.concatenate(reached).T, shape))
        ticks.ravel()[indices] = tick
        return np.transpose(np.unravel_index(indices, shape))

    @cached_property
    def _open(self) -> Mask:
        return self.tilemap.mask(self.medium)


class Frames(Clock):
    """A byte per tick and cell. The last frame stays unless the frames repeat."""

    def __init__(self, board: Board, blocked: bytes, count: int, *, repeats: bool) -> None:
        self.board, self.blocked, self.count, self.repeats = board, blocked, count, repeats
        self.horizon, self.period = (0, count) if repeats else (count - 1, 1)

    def occupies(self, cell: Cell, tick: int) -> bool:
        grid = self.board.grid
        return self.blocked[self._frame(tick) * grid.tilemap.size + grid.tilemap.index(cell)] != 0

    def mark(self, occupied: Mask, tick: int) -> None:
        import numpy as np

        frames = np.frombuffer(self.blocked, bool).reshape(-1, *occupied.shape)
        occupied |= frames[self._frame(tick)]

    def _frame(self, tick: int) -> int:
        return tick % self.count if self.repeats else min(tick, self.count - 1)


class Loop(Clock):
    """Something that stands on each of `cells` in turn, for ever, and cannot be swapped with."""

    def __init__(self, cells: tuple[Cell, ...]) -> None:
        self.cells, self.period = cells, len(cells)

    def occupies(self, cell: Cell, tick: int) -> bool:
        return self.cells[tick % self.period] == cell

    def mark(self, occupied: Mask, tick: int) -> None:
        occupied[self.cells[tick % self.period]] = True

    def forbids(self, origin: Cell, target: Cell, tile: str | None, tick: int) -> bool:
        swaps = self.occupies(target, tick) and self.occupies(origin, tick + 1)
        return swaps or self.occupies(target, tick + 1)


class Gate(Clock):
    """Lets `tiles` be entered only by moves that start when the repeating `open_at` is true."""

    def __init__(self, tiles: str, open_at: tuple[bool, ...]) -> None:
        self.tiles, self.open_at, self.period = tiles, open_at, len(open_at)

    def forbids(self, origin: Cell, target: Cell, tile: str | None, tick: int) -> bool:
        return tile is not None and tile in self.tiles and not self.open_at[tick % self.period]


class Opening(Clock):
    """Lets no move enter a cell before its tick. The walker may stay on one."""

    def __init__(self, ticks: Array) -> None:
        self.ticks, self.horizon = ticks, max(0, int(ticks.max()) - 1)

    def forbids(self, origin: Cell, target: Cell, tile: str | None, tick: int) -> bool:
        return tile is not None and int(self.ticks[target]) > tick + 1
