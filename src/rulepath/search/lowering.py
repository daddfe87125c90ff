"""Builds the kernel's form of a model."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence

from rulepath._kernel import CompiledBoard, World
from rulepath.grid import Grid
from rulepath.layers import Layer
from rulepath.model.board import Board
from rulepath.model.clocks import Clock, Frames, Gate, Loop, Opening, Shifted, Spread
from rulepath.model.primitives import Consumption
from rulepath.model.transition import MAX_PERIOD, Model
from rulepath.moves import WAIT, Move
from rulepath.quick_typing import TYPE_CHECKING
from rulepath.rows import check_variety
from rulepath.tilemap import TileMap

if TYPE_CHECKING:  # most maps are never edited
    from rulepath.edits import Bucket

# No route is long enough to tell a larger budget from this one.
MAX_AMOUNT = 2**60
_NEVER = 2**62
_OFFSET, _LINK, _ON_THE_SPOT, _WAIT = range(4)  # MoveKind in board.hpp


def lower(model: Model, moves: Sequence[Move]) -> World:
    """`moves` is the model's moves, perhaps less the wait at their end."""
    board, grid = model.board, model.grid
    # Sweeps take the lowest cost for that of every step, so it must then be one that the map has.
    lowest, _ = board.cost_range(as_drawn=not model.actors)
    tilemap = board.footing.tilemap
    world = World(_board(board, tilemap, moves, board.enterable, lowest, for_hazard=False))

    def codes(consumption: Consumption) -> tuple[list[int], list[int]]:
        counted = [n for n, move in enumerate(moves) if move in consumption.moves]
        return counted, grid.tilemap.codes_of(consumption.tiles)

    def by_code(amounts: Iterable[tuple[str, int]]) -> list[tuple[int, int]]:
        return [(c, min(n, MAX_AMOUNT)) for tile, n in amounts for c in grid.tilemap.codes_of(tile)]

    for _, budget in model.budgets:
        amounts = by_code(budget.spend.prices), by_code(budget.refills)
        world.add_budget(min(budget.cap, MAX_AMOUNT), *codes(budget.spend), *amounts, budget.climbs)
    if tiebreaks := [each.tiebreak[1] for each in model.descriptions if each.tiebreak]:
        counted_moves = tuple(move for each in tiebreaks for move in each.moves)
        counted_tiles = "".join(each.tiles for each in tiebreaks)
        world.set_tiebreak(*codes(Consumption(counted_moves, counted_tiles)))
    openings = [clock.ticks for _, clock in model.clocks if isinstance(clock, Opening)]
    if openings:
        import numpy as np

        world.set_opening(np.maximum.reduce(openings).tobytes())
    for _, clock in model.clocks:
        if not isinstance(clock, Opening):
            _add_clock(world, model, clock)
    if model.clocks and len(board.body) > 1:
        world.set_body(list(map(as_point, board.body[1:])))
    world.set_phases(*((model.horizon, model.period) if model.period < MAX_PERIOD else (_NEVER, 1)))
    return world


def edits_of(model: Model) -> list[tuple[Bucket, ...]]:
    """The arguments of `World.edited`."""
    planes = model.board.footing.tilemap, model.tilemap.costs, model.tilemap.heights
    return [plane.edits.buckets if plane and plane.edits else () for plane in planes]


def barriers(model: Model) -> bytes:
    """For each tile code, an unused one that stands in for it on an avoided cell.

    Moving walls are read from their cells at tick 0, so each kind needs a code of its own.
    """
    footing = model.board.footing
    moving = [c.tiles for _, c in model.clocks if isinstance(c, Shifted)]
    kinds = [bytes(footing.codes_drawn_as(tiles)) for tiles in moving]
    return _barriers(bytes(footing.tilemap.alphabet.values()), *kinds)


@functools.lru_cache(maxsize=64)
def _barriers(used: bytes, *kinds: bytes) -> bytes:
    check_variety(len(used) + len(kinds))
    plain, *free = sorted(set(range(256)).difference(used))
    table = bytearray([plain]) * 256
    for kind, barrier in zip(kinds, free, strict=False):
        for code in kind:
            table[code] = barrier
    return bytes(table)


def hazard_ticks(model: Model) -> bytes:
    """The tick at which a hazard reaches each cell; see `World.closing_ticks`."""
    world = World(_board(model.board, model.tilemap, (), (), for_hazard=True))
    for _, clock in model.clocks:
        if isinstance(clock, Spread):
            _add_clock(world, model, clock)
    return world.closing_ticks()


def terrain_of(grid: Grid) -> Layer | None:
    """The entry costs, unless they are all 1."""
    costs = grid.tilemap.costs
    return None if costs is None or costs.low == costs.high == 1 else costs


def _board(
    board: Board,
    tilemap: TileMap,
    moves: Sequence[Move],
    enterable: Iterable[str],
    lowest_cost: float = 1,
    *,
    for_hazard: bool,
) -> CompiledBoard:
    grid = board.grid
    costs, heights = (None, None) if for_hazard else (terrain_of(grid), grid.tilemap.heights)
    compiled = CompiledBoard(
        shape=as_point(grid.shape, 1),
        tiles=tilemap.codes,
        enterable=tilemap.codes_of(enterable),
        solid=tilemap.codes_of(board.solid),
        wraps=[False, *board.wraps][-3:],
        costs=(costs.data, costs.format) if costs else None,
        average_costs=board.average_costs,
        lowest_cost=lowest_cost,
        heights=(heights.data, heights.format) if heights else None,
        max_rise=board.max_rise if heights else math.inf,
    )
    for move in moves:
        kind = _LINK if move.links else _OFFSET if move.enters else _ON_THE_SPOT
        compiled.add_move(
            kind=_WAIT if move is WAIT else kind,
            offset=as_point(move.offset),
            cost=board.own_cost(move),
            through=[as_point(offset) for offset in move.through],
            walls_passed=move.walls_passed,
            cut=board.cut(move, for_hazard=for_hazard),
            links=[(tilemap.index(entry), tilemap.index(to)) for entry, to in move.links or ()],
        )
    compiled.finish()
    return compiled


def _add_clock(world: World, model: Model, clock: Clock) -> None:
    board, grid = model.board, model.grid
    match clock:
        case Shifted():
            box = as_point(clock.low), as_point(clock.extent, 1)
            tiles = board.footing.codes_drawn_as(clock.tiles)
            tiles += map(barriers(model).__getitem__, tuple(tiles))
            world.add_shifted(tiles, as_point(clock.shift), *box, clock.wraps, clock.also_before)
        case Spread():
            medium = _board(board, clock.tilemap, clock.moves, clock.medium, for_hazard=True)
            world.add_spread(medium, grid.tilemap.codes_of(clock.sources), clock.every)
        case Frames():
            world.add_frames(clock.blocked, clock.count, clock.repeats)
        case Loop():
            world.add_loop([grid.tilemap.index(cell) for cell in clock.cells])
        case Gate():
            world.add_gate(grid.tilemap.codes_of(clock.tiles), list(map(int, clock.open_at)))
        case _:
            raise TypeError(f"the kernel has no form for {clock!r}")


def as_point(numbers: tuple[int, ...], floor: int = 0) -> tuple[int, ...]:
    """With three axes, as the kernel takes it."""
    return (floor, *numbers)[-3:]
