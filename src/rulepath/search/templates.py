"""Compiles a kind of problem once, for programs that solve it on one map after another.

On a small or open map, compiling takes longer than the search. A template is a planner whose
rules never looked at the cells, so that another map's cells can take their place.
"""

from __future__ import annotations

from collections.abc import Hashable

from rulepath.copying import copy_with
from rulepath.grid import Grid
from rulepath.model.footprint import Footing
from rulepath.model.rule import BuiltIn, Rule
from rulepath.model.transition import Model
from rulepath.moves import Moves
from rulepath.search.planner import Planner
from rulepath.tilemap import TileMap

# A template keeps its first map alive, so these two bound the memory.
_MOST_BYTES = 2**24
_MOST_TEMPLATES = 32

_templates: dict[Hashable, Planner] = {}


def planner_for(grid: Grid, moves: Moves, rules: tuple[Rule, ...]) -> Planner:
    kind = _kind_of(grid, moves, rules)
    try:
        template = _templates.get(kind)
    except TypeError:  # a rule has a dict among its arguments
        kind = template = None
    if template:
        return _on_grid(template, grid, rules)
    planner = Planner(Model(grid, moves, rules))
    if kind and _suits_any_cells(planner.model):
        kept = sum(_bytes_of(each.model.tilemap) for each in [planner, *_templates.values()])
        if kept > _MOST_BYTES or len(_templates) >= _MOST_TEMPLATES:
            _templates.clear()
        # The copy is never searched, so it gets none of the tables that searches build.
        _templates[kind] = _on_grid(planner, grid, rules)
    return planner


def _bytes_of(tilemap: TileMap) -> int:
    costs, heights = tilemap.costs, tilemap.heights
    return tilemap.size + len(costs.base if costs else b"") + len(heights.base if heights else b"")


def _kind_of(grid: Grid, moves: Moves, rules: tuple[Rule, ...]) -> Hashable:
    """All that a planner depends on but the cells, or None if that is not known or not wanted."""
    tilemap = grid.tilemap
    if _bytes_of(tilemap) > _MOST_BYTES // 4:
        return None
    costs, heights = tilemap.costs, tilemap.heights
    kind: list[object] = [
        tilemap.shape,
        tilemap.wall_tiles,
        tilemap.floor_tiles,
        *tilemap.alphabet.items(),
        costs and (costs.format, costs.low, costs.high, costs.whole),
        heights and (heights.format, heights.low, heights.high, heights.whole),
        id(moves.on_axes(len(tilemap.shape))),  # the template keeps them, so the id is not reused
        moves.wait,
        moves.wait_cost,
    ]
    for rule in rules:
        # A user's class, even one that extends ours, may depend on anything.
        if not (isinstance(rule, BuiltIn) and rule.__module__.startswith("rulepath.")):
            return None
        kind += type(rule), *rule.__dict__.values()
    return tuple(kind)


def _suits_any_cells(model: Model) -> bool:
    """Rules that keep tables of their answers or of time are left out, since those may be large."""
    board, tiles = model.board, model.tilemap.alphabet.keys()
    if model.modes.automata or model.clocks or model.actors or board.footing.grown:
        return False
    return tiles <= board.known and tiles.isdisjoint(model.located_tiles)


def _on_grid(template: Planner, grid: Grid, rules: tuple[Rule, ...]) -> Planner:
    """`rules` equal the template's, but analyses tell rules apart by identity."""
    old, tilemap = template.model, grid.tilemap
    footing = Footing(tilemap, {})
    board = copy_with(
        old.board, drawn=grid, grid=grid, tilemap=tilemap, footing=footing, rules=rules
    )
    budgets = [(rules[n], each.budget) for n, each in enumerate(old.descriptions) if each.budget]
    model = copy_with(
        old,
        board=board,
        grid=grid,
        tilemap=tilemap,
        rules=rules,
        declarations=rules,
        budgets=budgets,
    )
    costs, heights = tilemap.costs, tilemap.heights
    world = template.world.on_cells(tilemap.codes, costs and costs.data, heights and heights.data)
    return copy_with(template, model=model, world=world)
