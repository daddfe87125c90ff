"""Rows of characters: the shape that they make, and a byte for each tile."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Set

from rulepath.arguments import bare, counted, plain, shown
from rulepath.errors import InputError
from rulepath.quick_typing import Any

MAX_TILES = 255


def listed_rows(text: Any) -> tuple[list[str], tuple[int, ...]]:
    """The rows and shape of a list of rows, or of a list of floors."""
    listed = _in_order(text, "a text map must be a string or a list of rows")
    flat = not listed or isinstance(listed[0], str)
    floors = [listed]
    if not flat:
        floors = [_in_order(rows, f"floor {n} must be a list") for n, rows in enumerate(listed)]
    rows: list[str] = []
    for level, floor in enumerate(floors):
        if len(floor) != len(floors[0]):
            raise InputError(
                f"floor {level} has {counted(len(floor), 'row')}, but floor 0 has {len(floors[0])}"
            )
        for number, row in enumerate(floor):
            where = f"row {number}" if flat else f"floor {level}, row {number}"
            if not isinstance(row, str):
                raise InputError(
                    f"{where} must be a string, not {shown(row)}; Grid() takes numbers"
                )
            rows.append(bare(row).rstrip("\r\n"))
            if "\n" in rows[-1]:
                raise InputError(f"{where} holds a line break; give each row as its own string")
            if len(rows[-1]) != len(rows[0]):
                found = counted(len(rows[-1]), "tile")
                raise InputError(f"{where} has {found}, but the first row has {len(rows[0])}")
    width = len(rows[0]) if rows else 0
    # Rows given as lists of characters look like floors one cell wide, and are far more common.
    if not flat and width == 1:
        return rows, (len(floors), len(floors[0]))
    return rows, (len(rows), width) if flat else (len(floors), len(floors[0]), width)


def encode(text: str) -> tuple[bytes, dict[str, int]]:
    """A code per character, and the code of each tile."""
    if not text.isascii():
        tiles = sorted(set(text))
        check_variety(len(tiles))
        alphabet = {tile: code for code, tile in enumerate(tiles)}
        return text.translate({ord(t): c for t, c in alphabet.items()}).encode("latin-1"), alphabet
    # set(text) takes 10 ms per million tiles; deleting the known ones takes 1.
    codes = unseen = text.encode()
    present: set[int] = set()
    while unseen:
        present.update(unseen[:: len(unseen) // 509 + 1])
        unseen = unseen.translate(None, bytes(present))
    return codes, {chr(code): code for code in sorted(present)}


def each_index(data: bytes, byte: int) -> Iterator[int]:
    index = -1
    while (index := data.find(byte, index + 1)) >= 0:
        yield index


def check_variety(kinds: int) -> None:
    if kinds > MAX_TILES:
        raise InputError(f"the map has {kinds} different tiles; the limit is {MAX_TILES}")


def _in_order(value: Any, demand: str) -> list[Any]:
    value = plain(value)
    if isinstance(value, (str, bytes, Mapping, Set)) or not isinstance(value, Iterable):
        raise InputError(f"{demand}, not {shown(value)}")
    return list(value)
