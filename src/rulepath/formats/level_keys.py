"""Moves and rules as the tables of a level file, in both directions.

A table's keys are the arguments of the constructor that it names, so a new rule needs no code here.
"""

from __future__ import annotations

import difflib
import inspect
import math
import pkgutil
from collections.abc import Callable, Collection, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from rulepath import arguments, rules
from rulepath.arguments import shown
from rulepath.errors import InputError, within
from rulepath.formats.files import beside
from rulepath.model.rule import Rule
from rulepath.moves import CORNERS, HEX_LAYOUTS, Move, Moves

MOVE_SETS = ("four", "eight", "knight", "hexagonal", "six", "twenty_six")
MOVE_KEYS = ("offset", "cost", "name", "through", "walls_passed", "parity", "heading", "spacing")
_signature = cache(inspect.signature)  # finding one takes longer than solving a small level


@cache
def rule_types() -> dict[str, type[Rule]]:
    """The built-in rules: each public class of rule that a file in rules/ defines."""
    found = {}
    for entry in pkgutil.iter_modules(rules.__path__, f"{rules.__name__}."):
        for name, kind in inspect.getmembers(import_module(entry.name), inspect.isclass):
            if kind.__module__ == entry.name and issubclass(kind, Rule) and name[0] != "_":
                found[name] = kind
    return dict(sorted(found.items()))


def check_name(name: Any, known: Collection[str], what: str) -> str:
    if isinstance(name, str) and name in known:
        return name
    by_lower = {option.lower(): option for option in known}
    typed = name.lower()[:99] if isinstance(name, str) else ""
    near = difflib.get_close_matches(typed, by_lower, 1)
    hint = f"did you mean {by_lower[near[0]]!r}?" if near else f"expected {', '.join(known)}"
    raise InputError(f"unknown {what} {shown(name)}; {hint}")


def check_keys(
    table: Any, known: Collection[str], required: Collection[str] = ()
) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"expected a table, not {shown(table)}")
    for key in table:
        if key in ("start", "goal", "map", "heights", "costs", "nodata") and key not in known:
            raise InputError(f"unknown key {key!r}; move it above the first [table]")
        check_name(key, known, "key")
    for key in required:
        if key not in table:
            raise InputError(f"the key {key!r} is missing")
    return dict(table)


def read_rule(table: Any, folder: Path) -> Rule:
    """An argument that is an array may be `{ file = "..." }`, by a path from `folder`."""
    types = rule_types()
    kind = types[check_name(_type_of(table), types, "rule")]
    with within(kind.__name__):
        rule: Rule = _construct(kind, {key: or_file(table[key], folder) for key in table})
    return rule


def or_file(value: Any, folder: Path) -> Any:
    """The numbers that `{ file = "..." }` names. Any other value stays as it is."""
    if not (isinstance(value, dict) and list(value) == ["file"]):
        return value
    from rulepath.formats.layer_files import read_numbers

    with within(path := beside(folder, value["file"])):
        return read_numbers(path, None, [])


def read_moves(table: Any) -> Moves:
    name = check_name(_type_of(table), (*MOVE_SETS, "custom"), "type of moves")
    keys = {key: value for key, value in table.items() if key != "spacing"}
    moves: Moves = _construct(Moves if name == "custom" else getattr(Moves, name), keys)
    return moves.with_spacing(table.get("spacing"))


def _type_of(table: Any) -> Any:
    if not isinstance(table, dict):
        raise InputError(f"expected a table with the key 'type', not {shown(table)}")
    if "type" not in table:
        raise InputError("the key 'type' is missing")
    return table["type"]


def _construct(make: Callable[..., Any], table: Any) -> Any:
    parameters = _signature(make).parameters
    required = [name for name, p in parameters.items() if p.default is p.empty]
    values = check_keys(table, ["type", *parameters], required)
    del values["type"]
    for name, value in values.items():
        if name == "moves" and isinstance(value, str):
            values[name] = read_moves({"type": value})
        elif name == "moves":
            values[name] = [_read_move(move) for move in arguments.items(value, "moves")]
        elif isinstance(value, float) and value == math.inf:  # TOML has no null
            values[name] = None if "None" in str(parameters[name].annotation) else value
    return make(**values)


def _read_move(table: Any) -> Move:
    if not isinstance(table, dict):
        return Move(table)
    values = check_keys(table, MOVE_KEYS, ["offset"])
    passed, parity, heading, spacing = (values.pop(key, None) for key in MOVE_KEYS[-4:])
    move = Move(**values)
    if passed is not None:
        if passed not in (0, 1):
            raise InputError(f"walls_passed must be 0 or 1, not {shown(passed)}")
        move = move.replace(walls_passed=int(passed))
    if parity is not None:
        if parity not in ([0, 0], [0, 1], [1, 0], [1, 1]) or len(move.offset) != 2:
            raise InputError(f"parity must be [axis, remainder] on a 2-D move, not {shown(parity)}")
        move = move.replace(parity=tuple(map(int, parity)))
    if heading is not None:
        move = move.replace(heading=arguments.offset(heading, "heading"))
        if len(heading) != len(move.offset):
            raise InputError("heading must have as many axes as the offset")
    if spacing is not None:  # the cost that is given already has it
        move = move.replace(spacing=Moves([move]).with_spacing(spacing).spacing)
    return move


def rule_table(rule: Rule) -> dict[str, Any]:
    kind = type(rule)
    if rule_types().get(kind.__name__) is not kind:
        raise InputError(
            f"{kind.__name__} is a rule of your own, and a level file holds no code; "
            "save the problem without it, and add it back with load(rules=...) or --rule"
        )
    table: dict[str, Any] = {"type": kind.__name__}
    for name, parameter in inspect.signature(kind).parameters.items():
        value = getattr(rule, name)
        if hasattr(value, "tolist"):
            table[name] = (value.astype(int) if value.dtype == bool else value).tolist()
        elif name == "moves":
            table[name] = list(map(_move_table, value))
        elif value != parameter.default:
            table[name] = math.inf if value is None else value
    return table


def moves_table(moves: Moves) -> dict[str, Any]:
    listed = list(map(_move_table, moves))
    table: dict[str, Any] = {"type": "custom", "moves": listed}
    for named in _named_sets(moves):
        named |= {"spacing": moves.spacing} if moves.spacing else {}
        try:
            candidate = read_moves(named)
        except InputError:  # this set takes no such spacing
            continue
        if candidate.on_axes(3) == moves.on_axes(3) and list(map(_move_table, candidate)) == listed:
            table = named
            break
    if moves.wait is not None:
        table["wait"] = moves.wait
    if moves.wait_cost != 1:
        table["wait_cost"] = moves.wait_cost
    return table


def _named_sets(moves: Moves) -> Iterator[dict[str, Any]]:
    yield from ({"type": name} for name in ("four", "knight", "six"))
    yield from ({"type": "hexagonal", "layout": layout} for layout in HEX_LAYOUTS)
    cost = next((move.cost for move in reversed(list(moves))), 1)
    priced = {} if cost == math.sqrt(2) or moves.spacing else {"diagonal_cost": cost}
    for corners in CORNERS:
        yield {"type": "eight", **priced, "corners": corners}
        yield {"type": "twenty_six", "corners": corners}


def _move_table(move: Move) -> dict[str, Any]:
    public = move.offset, move.cost, move.name, move.through
    values = (*public, move.walls_passed, move.parity, move.heading, move.spacing)
    defaults = (None, 1, None, (), 0, None, None, None)
    return {k: v for k, v, d in zip(MOVE_KEYS, values, defaults, strict=True) if v != d}
