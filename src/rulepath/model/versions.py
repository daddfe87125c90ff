"""Models that differ from another in a few cells, and share its rules' descriptions and answers."""

from __future__ import annotations

from collections.abc import Collection

from rulepath.changes import Change, edited, room_needed
from rulepath.copying import copy_with
from rulepath.grid import Grid
from rulepath.model.board import AVOIDED
from rulepath.model.clocks import Spread
from rulepath.model.footprint import Footing
from rulepath.model.transition import Model
from rulepath.tilemap import TileMap


def keeps_descriptions(model: Model, change: Change) -> bool:
    """Whether the rules would describe the changed map just as they have described this one."""
    board, drawn, located = model.board, model.board.drawn.tilemap, model.located_tiles
    for index, new in change.tiles.items():
        if (old := board.tile_of_code[drawn.code(index)]) == new:
            continue
        if new not in board.known or old in located or new in located:
            return False
        for _, clock in model.clocks:
            if isinstance(clock, Spread) and clock.crosses(old) != clock.crosses(new):
                return False
    return True


def edited_model(model: Model, change: Change, *, is_first: bool) -> Model | None:
    """The model after a change that keeps the descriptions, or None if a new one is needed.

    If `is_first`, any edits that the map came with are written in, so that only new ones count.
    """

    def changed(tilemap: TileMap) -> TileMap:
        return edited(tilemap.flat() if is_first else tilemap, change)

    board, footing = model.board, model.board.footing
    drawn = grid = board.drawn.holding(changed(board.drawn.tilemap))
    if board.can_change:
        under_pieces = board.pieces.keys() & map(model.tilemap.cell, change.tiles)
        if under_pieces or room_needed(model.tilemap, change):
            return None
        grid = Grid.holding(changed(model.tilemap))
    if not footing.grown:
        footing = Footing(grid.tilemap, footing.grown)
    elif change.tiles:
        from rulepath.model.local_growth import footing_near

        if (tiles := footing_near(model, grid.tilemap, change.tiles)) is None:
            return None
        footing = footing._replace(tilemap=edited(footing.tilemap, Change(tiles, {})))
    board = copy_with(board, drawn=drawn, grid=grid, tilemap=grid.tilemap, footing=footing)
    return copy_with(model, grid=grid, tilemap=grid.tilemap, board=board)


def avoiding_model(model: Model, avoided: Collection[int], starts: Collection[int]) -> Model:
    """The model with a wall on each of these cells, except where the walker stands at a start.

    The tiles stay under those walls, so an item there must still be collected, and cannot be.
    """
    if model.board.footing.grown:
        from rulepath.model.local_growth import grown_walls

        walls, barred = grown_walls(model, avoided, starts)
    else:
        walls = barred = frozenset(avoided).difference(starts)
    board = copy_with(model.board, barred=barred, solid=model.board.solid | {AVOIDED})
    clocks = model.clocks
    if walls and any(isinstance(clock, Spread) for _, clock in clocks):
        clocks = [(rule, c.stopped_at(walls) if isinstance(c, Spread) else c) for rule, c in clocks]
    return copy_with(model, board=board, clocks=clocks)
