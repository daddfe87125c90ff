"""Finds the rectangle of tiles in a text, telling margins from floor made of spaces."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from rulepath.arguments import counted
from rulepath.errors import InputError
from rulepath.quick_typing import NamedTuple

_BLANK = " \t"


class TextMap(NamedTuple):
    rows: list[str]
    line_numbers: list[int]
    indent: int = 0


def find_map(lines: list[str], *, walls: str, floor: str, strict: bool = False) -> TextMap:
    """The rows of the map in `lines`.

    Spaces around the map are a margin, unless the map's own floor is spaces. If it is and the
    map's edge is open, they could be either: they are then floor, or with `strict` an error.
    """
    filled = [number for number, line in enumerate(lines, 1) if line.strip(_BLANK)]
    cores = [lines[number - 1].strip(_BLANK) for number in filled]
    floor_is_spaces = " " in floor and (
        any(" " in core for core in cores) or not any("." in core for core in cores)
    )
    if not filled and not (floor_is_spaces and not strict and any(lines)):
        raise InputError("line 1: the map is empty")
    margins = [line[: -len(line.lstrip(_BLANK))] for line in (lines[n - 1] for n in filled)]
    indent = min(map(len, margins), default=0)
    trimmed = TextMap([lines[n - 1][indent:].rstrip(_BLANK) for n in filled], filled, indent)
    if " " not in floor or _is_walled_in(trimmed, lines, walls):
        return _rectangle(trimmed)
    if floor_is_spaces:
        return _with_spaces_as_floor(lines, trimmed, strict)
    # Dots are the floor, so spaces at the edge are tiles only where a rectangle needs them.
    whole_lines = TextMap([lines[number - 1] for number in filled], filled)
    use_trimmed = _is_rectangle(trimmed) or not _is_rectangle(whole_lines)
    return _rectangle(trimmed if use_trimmed else whole_lines)


def _is_rectangle(found: TextMap) -> bool:
    return len(set(map(len, found.rows))) == 1


def _is_walled_in(found: TextMap, lines: list[str], walls: str) -> bool:
    """Whether walls run all round the map, so that nothing outside them can matter."""
    if not _is_rectangle(found):
        return False
    rows = found.rows
    edge = rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)
    between = lines[found.line_numbers[0] : found.line_numbers[-1]]
    has_row_of_spaces = any(len(line) == len(rows[0]) and line.isspace() for line in between)
    return set(edge) <= set(walls) and not has_row_of_spaces


def _with_spaces_as_floor(lines: list[str], trimmed: TextMap, strict: bool) -> TextMap:
    # A triple-quoted string opens and closes on lines of its own, and its indent is the code's.
    quoted = not strict and lines[0] == "" and len(lines[-1]) <= trimmed.indent
    indent = trimmed.indent if quoted else 0
    numbers = [n for n, line in enumerate(lines[:-1] if quoted else lines, 1) if line[indent:]]
    found = TextMap([lines[number - 1][indent:] for number in numbers], numbers, indent)
    gaps = {after - before for before, after in pairwise(numbers)}
    if len(gaps) > 1:
        blank = next(n for n in range(numbers[0], numbers[-1]) if not lines[n - 1][indent:])
        raise InputError(
            f"line {blank}, column 1: an empty line in a map whose floor is spaces; "
            "remove it, or fill it with spaces or dots if it is a row"
        )
    _rectangle(found, hint="; if its trailing spaces were trimmed, use dots for floor")
    if strict:
        _refuse_margins(found)
    return found


def _refuse_margins(found: TextMap) -> None:
    rows, numbers = found.rows, found.line_numbers
    for is_blank, line, column, what in (
        (all(row[0] in _BLANK for row in rows), numbers[0], 1, "indent"),
        (all(row[-1] in _BLANK for row in rows), numbers[0], len(rows[0]), "trailing space"),
        (rows[0].isspace(), numbers[0], 1, "line of spaces"),
        (rows[-1].isspace(), numbers[-1], 1, "line of spaces"),
    ):
        if is_blank:
            raise InputError(
                f"line {line}, column {column}: this {what} could be floor or a margin, since "
                "the map's floor is spaces and its edge is open; remove it, or use dots for floor"
            )


def _rectangle(found: TextMap, hint: str = "") -> TextMap:
    if _is_rectangle(found):
        return found
    # The commonest length is taken as the width, so that the odd row is the one blamed.
    widths = [len(row) for row in found.rows]
    width = Counter(widths).most_common(1)[0][0]
    odd = next(index for index, length in enumerate(widths) if length != width)
    raise InputError(
        f"line {found.line_numbers[odd]}, column {found.indent + min(width, widths[odd]) + 1}: "
        f"the row has {counted(widths[odd], 'tile')}, but line "
        f"{found.line_numbers[widths.index(width)]} has {width}{hint}"
    )
