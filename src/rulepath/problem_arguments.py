"""Checks the map and the rules that a `Problem` is given, and says what to do about a wrong one."""

from __future__ import annotations

import math
import re
from itertools import repeat
from os import PathLike, fspath

from rulepath import arguments
from rulepath.arguments import shown
from rulepath.errors import IN_COMMAND, InputError
from rulepath.grid import Grid, plain_walls
from rulepath.model.board import UnknownTileError
from rulepath.model.rule import Rule, declaration_of
from rulepath.places import Weighted
from rulepath.quick_typing import Any


def as_grid(given: Any) -> Grid:
    if (tilemap := plain_walls(given)) is not None:
        return Grid.holding(tilemap)
    if isinstance(given, PathLike):
        raise InputError(f"a Problem takes a map, not a path; use load({fspath(given)!r})")
    return Grid.from_text(given) if isinstance(given, str) else Grid(walls=given)


def with_floor(grid: Grid, rules: tuple[Rule, ...], *ends: object) -> Grid:
    """A tile that is named as an end, and has no other meaning, is floor."""
    tilemap = grid.tilemap
    named = {tile for end in ends if isinstance(end, str | Weighted) for tile in end}
    named = named.intersection(tilemap.alphabet).difference(tilemap.wall_tiles, tilemap.floor_tiles)
    for claims in (declaration_of(rule).claims(grid) for rule in rules if named):
        named.difference_update(claims.owns, claims.knows, claims.lifts)
    return Grid.holding(tilemap.with_floor("".join(sorted(named)))) if named else grid


def with_remedy(error: UnknownTileError, grid: Grid) -> InputError:
    from rulepath.rules.offers import offer_for

    text = str(grid) if math.prod(grid.shape) == grid.shape[-1] < 4096 else ""
    if re.search(r"\w\.(toml|[a-z]{3}|json|ldtk)$", text) and not IN_COMMAND.get():
        return InputError(f"{text!r} looks like a file's name, not a map; use load({text!r})")
    return InputError(f"{error}{offer_for(grid.tilemap, error.tiles)}")


def checked_rules(rules: Any) -> tuple[Rule, ...]:
    if type(rules) in (list, tuple) and all(map(isinstance, rules, repeat(Rule))):
        return tuple(rules)
    if isinstance(rules, set | frozenset):
        raise InputError("rules must be a list, not a set: a step's states follow their order")
    if rules is None:
        return ()
    listed: list[Any] = (
        [rules] if isinstance(rules, Rule | type) else arguments.items(rules, "rules")
    )
    for rule in listed:
        if isinstance(rule, type) and issubclass(rule, Rule):
            raise InputError(
                f"rules holds the class {rule.__name__}; call it: {rule.__name__}(...)"
            )
        if not isinstance(rule, Rule):
            raise InputError(f"each rule must be a rulepath.Rule, not {shown(rule)}")
    return tuple(listed)
