"""Planners for a map that has changed, or has cells to avoid, which reuse what is compiled."""

from __future__ import annotations

from collections.abc import Collection
from weakref import WeakKeyDictionary

from rulepath.changes import Change, Room, rewritten, room_needed, suits_edits, with_room
from rulepath.copying import copy_with
from rulepath.model.transition import Model
from rulepath.model.versions import avoiding_model, edited_model, keeps_descriptions
from rulepath.moves import Moves
from rulepath.search.lowering import edits_of
from rulepath.search.planner import Planner
from rulepath.tilemap import TileMap

# A program that tries one change after another on the same problem must not compile for each.
_roomier: WeakKeyDictionary[Planner, dict[Room, Planner]] = WeakKeyDictionary()
_ROOMS_KEPT = 3


def edited_planner(planner: Planner, moves: Moves, change: Change) -> Planner:
    """Takes time in proportion to the change, unless the rules must see the new map."""
    model, drawn = planner.model, planner.model.board.drawn.tilemap
    if suits_edits(drawn, change) and keeps_descriptions(model, change):
        if room := room_needed(drawn, change):
            planner = _with_room(planner, moves, room)
        if changed := edited_model(planner.model, change, is_first=not planner.is_edited):
            world = planner.world.edited(*edits_of(changed))
            return copy_with(planner, model=changed, world=world, is_edited=True)
    return _compiled(model, moves, rewritten(drawn, change))


def avoiding_planner(planner: Planner, avoided: Collection[int], starts: list[int]) -> Planner:
    if not avoided:
        return planner
    model = avoiding_model(planner.model, avoided, starts)
    if model.clocks is not planner.model.clocks:  # a hazard now spreads differently
        return Planner(model)
    return copy_with(planner, model=model)


def _with_room(planner: Planner, moves: Moves, room: Room) -> Planner:
    kept = _roomier.get(planner, {})
    if room not in kept:
        model = planner.model
        roomier = _compiled(model, moves, with_room(model.board.drawn.tilemap, room))
        # A new dict, since other threads may be reading the old one.
        kept = _roomier[planner] = dict([*kept.items(), (room, roomier)][-_ROOMS_KEPT:])
    return kept[room]


def _compiled(model: Model, moves: Moves, tilemap: TileMap) -> Planner:
    return Planner(Model(model.board.drawn.holding(tilemap), moves, model.rules))
