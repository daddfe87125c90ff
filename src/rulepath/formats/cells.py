"""Splits a table's text into cells: finds the separator, and tells a table from a drawing."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Sequence

from rulepath.arguments import counted
from rulepath.decoding import UNDECODED
from rulepath.errors import InputError
from rulepath.quick_typing import NamedTuple

NUMBER = re.compile(
    r"[-+\u2212]?(?:(?:\d++(?:[.,]\d*+)?|\.\d++)(?:e[-+]?\d++)?|inf|infinity)|true|false",
    re.IGNORECASE | re.ASCII,
)
PADDING = ' \t,;"'
# Some bytes of another code page happen to be UTF-8, for any character at all.
WORD = re.compile(rf"(?:[^\W\d_]|[{UNDECODED}]){{2,}}+|[{UNDECODED}][^\0-\x7f]")
_NUMBER_WORDS = {"inf", "infinity", "nan", "na", "null", "none", "true", "false"}
_SPACED = re.compile(r"\S(?: ++\S)*+")
BINARY = re.compile(f"[01{PADDING}]*+")
_PACKED = re.compile("[01]*+")
_MARKS = "SGv#"
_COMMENT = re.compile(r"\s*+#(?: [^#]*+$|[^\W\d_]{3}| .*[^\W\d_]{3})")
_NUMBERS = re.compile(r"(?=.*?[\dn])(?:[-+.,;\s\de]++|inf|nan)++", re.IGNORECASE)
_UNDERLINE = re.compile(r"\s*+([-=])\1{2,}+\s*+")
SIZE = re.compile(r"[1-9]\d{0,8}(?:[ \t,;x\"]+[1-9]\d{0,8})?", re.ASCII)
SAMPLE = 20


class Row(NamedTuple):
    number: int
    line: str
    cells: Sequence[str]  # a string where each cell is one character, which saves much memory

    def place(self, index: int = 0) -> str:
        """Where a cell starts. For an empty or missing one, where the cell before it ends."""
        at = 0
        for cell in self.cells[:index]:
            at = self.line.find(cell, at) + len(cell)
        if index < len(self.cells):
            at = self.line.find(self.cells[index], at)
        return f"line {self.number}, column {max(at, 0) + 1}"


def looks_like_table(lines: list[str]) -> bool:
    """Whether the text is cells of a table rather than a drawing in characters."""
    if any(map(_COMMENT.match, lines[:SAMPLE] + lines[-SAMPLE:])):
        lines, comments = without_comments(lines)
        if comments:
            return True
    filled = [line.strip() for line in without_underline(lines) if line.strip(PADDING)]
    if any(map(_is_drawn, filled)):
        return False
    start = next((at for at, line in enumerate(filled) if not has_words(line)), len(filled))
    body = filled[start:]
    if not body:
        return False
    sized = len(body) > 1 and SIZE.fullmatch(body[0].strip(PADDING))
    rows = body[1:] if sized else body
    is_binary = [_PACKED.fullmatch(row.strip(PADDING)) for row in rows]
    if all(is_binary) and (not sized or not body[0].isdigit() or _heads(body[0], rows)):
        return True
    if sized and not body[0].isdigit() and (any(is_binary) or rows[-1].isdigit()):
        return True
    separator = separator_of(rows)
    if separator == " ":
        if all(NUMBER.fullmatch(word.strip('"')) for word in rows[-1].split()):
            has_cells = all(len(row.split()) > 1 for row in rows[-2:])
            has_exponent = "e" in rows[-1].lower()  # as numpy.savetxt writes even one column
            return (has_cells or has_exponent) and not any("#" in row for row in rows)
        # Where floor is spaces, walls stand side by side; here dots or digits are the floor.
        spaced = len(rows) > 1 and all(map(_SPACED.fullmatch, rows))
        even = spaced and {len(row.split()) for row in rows} == {max(2, len(rows[0].split()))}
        return even and any("." in row or "0" in row for row in rows)
    for row in (rows[len(rows) // 2], rows[-1]):
        cells = [cell.strip(' "') for cell in row.split(separator)]
        if len(cells) > 1 and all(len(cell) < 2 or NUMBER.fullmatch(cell) for cell in cells):
            return True
    return False


def _is_drawn(line: str) -> bool:
    """Whether a line is the usual tiles side by side, with one that no number has."""
    marked = any(tile in line for tile in _MARKS) or ".." in line
    return marked and not line.strip(_MARKS + ". 0123456789") and not _SPACED.fullmatch(line)


def _heads(first: str, rows: list[str]) -> bool:
    """Whether a lone number above packed 0/1 rows is their size or one of them."""
    return len(first) != len(rows[0]) or not first.strip("01")


def without_comments(lines: list[str]) -> tuple[list[str], list[int]]:
    """With the `# ...` lines that numpy.savetxt puts round its rows made blank; their indices."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    rows = [at for at in filled if not _COMMENT.match(lines[at])]
    if not 0 < len(rows) < len(filled) or not all(_NUMBERS.fullmatch(lines[at]) for at in rows):
        return lines, []
    comments = [at for at in filled if not rows[0] <= at <= rows[-1]]
    if len(comments) + len(rows) < len(filled) or _is_row_with_a_wall(
        lines[comments[0]], lines[rows[0]], len(rows)
    ):
        return lines, []
    dropped = set(comments)
    return ["" if at in dropped else line for at, line in enumerate(lines)], comments


def _is_row_with_a_wall(comment: str, row: str, height: int) -> bool:
    """Whether a line that opens with # is as wide as the rows of digits, and is not their size."""
    if len(comment) != len(row):
        return False
    tiles, width = comment.split(), len(row.split())
    is_size = sorted(tiles[1:]) == sorted((str(height), str(width)))
    is_spaced = len(tiles) == width and all(len(tile) == 1 for tile in tiles)
    return row.strip().isdigit() or (is_spaced and not is_size)


def without_underline(lines: list[str]) -> list[str]:
    """With the `=====` or `-----` under a title made blank, unless the map has that tile too."""
    for at, line in enumerate(lines[1:SAMPLE], 1):
        if (found := _UNDERLINE.fullmatch(line)) and has_words(lines[at - 1]):
            is_tile = any(found[1] in row for row in lines[at + 1 :])
            return lines if is_tile else [*lines[:at], "", *lines[at + 1 :]]
    return lines


def has_words(line: str) -> bool:
    if BINARY.fullmatch(line):  # spares most large tables the slower search
        return False
    return any(word[0].lower() not in _NUMBER_WORDS for word in WORD.finditer(line))


def separator_of(lines: list[str]) -> str:
    sample = [line.strip() for line in lines[:SAMPLE] + lines[-SAMPLE:]]
    for separator in "\t;":
        if any(separator in line and f",{separator}" not in line for line in sample):
            return separator
    if not any("," in line for line in sample):
        return " "
    spaced = all(len(line.split()) > 1 for line in sample)
    decimal_commas = spaced and all(NUMBER.fullmatch(w) for line in sample for w in line.split())
    return " " if decimal_commas else ","


def split(number: int, line: str, separator: str) -> Sequence[str]:
    text = line.strip(" " if separator == "\t" else " \t")
    tiles = text[::2]
    if (
        len(text) % 2
        and text.count(separator) == len(text) // 2
        and not any(c in tiles for c in PADDING)
    ):
        return tiles
    if not (separator in text or '"' in text):
        return [text]  # perhaps packed, and longer than `csv` takes
    try:
        fields = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"line {number}: {error}") from None
    cells = list(map(str.strip, fields))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def usual_width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def rectangle(rows: list[Row]) -> list[Row]:
    width = usual_width(rows)
    for row in rows:
        if not row.cells or (not isinstance(row.cells, str) and "" in row.cells):
            at = row.cells.index("") if row.cells else 0
            raise InputError(f"{row.place(at)}: cell {at + 1} of the row is empty; fill it in")
        if len(row.cells) != width:
            usual = next(other for other in rows if len(other.cells) == width)
            raise InputError(
                f"{row.place(min(width, len(row.cells)))}: the row has "
                f"{counted(len(row.cells), 'cell')}, but line {usual.number} has {width}"
            )
    return rows
