"""Checks of users' arguments. Each returns a plain Python value or raises `InputError`."""

from __future__ import annotations

import itertools
import math
import operator
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set

from rulepath.errors import InputError
from rulepath.quick_typing import Any, TypeAlias

Cell: TypeAlias = tuple[int, ...]
Offset: TypeAlias = tuple[int, ...]

MAX_EXACT = 2**53
MAX_OFFSET = 2**31 - 1


class _Brief(reprlib.Repr):
    def repr_int(self, number: int, level: int) -> str:
        # Python refuses to print a very long number.
        return repr(number) if number.bit_length() <= 128 else "a number of over 38 digits"


def shown(value: object) -> str:
    """A short, one-line form of a value for a message."""
    return " ".join(_Brief().repr(value).split("\n"))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def plain(value: Any) -> Any:
    """Anything with `__array__` as nested lists, or as a number if it has no axes.

    Iterating over such an object may give something else, such as a frame's column labels. A
    masked item becomes None.
    """
    if not hasattr(value, "__array__") or isinstance(value, type):
        return value
    import numpy as np

    return np.asanyarray(value).tolist()


def whole(value: Any, what: str, least: int = 0) -> int:
    if type(value) is int and value >= least:
        return value
    value = plain(value)
    try:
        is_integer = getattr(value, "is_integer", None)
        number = int(value) if is_integer and is_integer() else operator.index(value)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {shown(value)}") from None
    if number < least:
        raise InputError(f"{what} must be at least {least}, not {shown(number)}")
    return number


def float_or_none(value: Any) -> float | None:
    """None for what is no number. Unlike for `float`, that is text and an array of one item too."""
    try:
        return float(plain(value) + 0)
    except (TypeError, ValueError, ArithmeticError):
        return None


def cost(value: Any, what: str) -> float:
    """A number from 0 to 2**53, as an int when it is whole."""
    if type(value) is int and 0 <= value <= MAX_EXACT:
        return value
    # As a float first: NumPy would round the bound to a narrow type, and overflow.
    number = float_or_none(value)
    if number is not None and (0 <= number < MAX_EXACT or number == MAX_EXACT == plain(value)):
        return int(number) if number.is_integer() else number
    raise InputError(f"{what} must be a number from 0 to 2**53, not {shown(value)}")


def limit(value: Any, what: str) -> float:
    """A number from 0 to infinity."""
    value = plain(value)
    try:
        if value >= 0:
            return math.inf if isinstance(value, int) and value >= 2**1000 else float(value)
    except (TypeError, ValueError, ArithmeticError):
        pass
    raise InputError(f"{what} must be a number, at least 0, not {shown(value)}")


def choice(value: Any, what: str, options: Iterable[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise InputError(
            f"{what} must be one of {', '.join(map(repr, options))}, not {shown(value)}"
        )
    return value


def flag(value: Any, what: str) -> bool:
    if type(value) is bool:
        return value
    value = plain(value)
    if value not in (True, False):
        raise InputError(f"{what} must be True or False, not {shown(value)}")
    return bool(value)


def items(value: Any, what: str) -> list[Any]:
    try:
        iterator = iter(plain(value))
    except TypeError:
        raise InputError(f"{what} must be a list, not {shown(value)}") from None
    return list(iterator)


def bare(text: Any) -> Any:
    """Text without the invisible selectors that follow some emoji. Anything else is unchanged."""
    return text.replace("\ufe0e", "").replace("\ufe0f", "") if isinstance(text, str) else text


def mapping(value: Any, what: str, example: str) -> dict[str, Any]:
    """A dict whose keys are tiles."""
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must be a dict such as {example}, not {shown(value)}")
    value = {bare(tile): item for tile, item in value.items()}
    for tile in value:
        if not isinstance(tile, str) or len(tile) != 1:
            raise InputError(f"each key of {what} must be one character, not {shown(tile)}")
    return dict(value)


def amounts_by_tile(value: Any, what: str, example: str) -> dict[str, int] | None:
    """A dict of whole numbers, or None if it is empty or None."""
    listed = {} if value is None else mapping(value, what, example)
    return {tile: whole(number, f"{what}[{tile!r}]") for tile, number in listed.items()} or None


def tiles(value: Any, what: str) -> str:
    """Distinct characters, from a string or a collection of characters."""
    if type(value) is str and len(value) == 1 and value.isascii():
        return value
    value = bare(plain(value))
    if not isinstance(value, str):
        listed = list(map(bare, value)) if isinstance(value, Iterable) else [value]
        if not all(isinstance(tile, str) and len(tile) == 1 for tile in listed):
            raise InputError(f'{what} must be a string of tiles such as "#", not {shown(value)}')
        value = sorted(listed) if isinstance(value, Set) else listed
    return "".join(dict.fromkeys(value))


def point(value: Any, what: str) -> tuple[int, ...]:
    """Two or three whole numbers: a cell or an offset."""
    value = plain(value)
    if isinstance(value, list) and value and all(isinstance(item, bool) for item in value):
        raise InputError(f"{what} must be a cell, not a mask; numpy.argwhere lists a mask's cells")
    try:
        numbers = tuple([n if type(n) is int else operator.index(plain(n)) for n in value])
    except TypeError:
        numbers = ()
    if len(numbers) not in (2, 3) or isinstance(value, (Set, Mapping, bytes)):
        raise InputError(
            f"{what} must be whole numbers (row, col) or (floor, row, col), not {shown(value)}"
        )
    return numbers


def offset(value: Any, what: str) -> Offset:
    numbers = point(value, what)
    if max(map(abs, numbers)) > MAX_OFFSET:
        raise InputError(f"{what} must be shorter than 2**31 cells, not {shown(value)}")
    return numbers


def places(value: Any, what: str) -> tuple[str | Cell, ...]:
    """Tiles and cells, from a string of tiles, one cell, or a collection of either."""
    return tuple(each_place(value, what))


def each_place(value: Any, what: str) -> Iterator[str | Cell]:
    """As `places`, but checking each only when it is asked for."""
    value = plain(value)
    if isinstance(value, str):
        return iter(str(bare(value)))
    if not isinstance(value, Iterable):
        return iter([point(value, what)])
    rest = iter(value)
    first = list(itertools.islice(rest, 1))
    if first and not isinstance(plain(first[0]), Iterable):
        return iter([point(value if isinstance(value, Set) else (*first, *rest), what)])
    found: Iterator[str | Cell] = itertools.chain.from_iterable(
        bare(place) if isinstance(place, str) else [point(place, what)]
        for place in itertools.chain(first, rest)
    )
    # A set's order changes from run to run, and routes must not.
    return iter(sorted(found, key=repr)) if isinstance(value, Set) else found


def tiles_among(places: Iterable[str | Cell]) -> list[str]:
    return [place for place in places if isinstance(place, str)]


def cell_pair(value: Any, what: str) -> tuple[Cell, Cell]:
    ends = items(value, what)
    if len(ends) != 2 or not all(isinstance(plain(end), Iterable) for end in ends):
        raise InputError(f"{what} must be two cells, such as ((0, 0), (0, 1)), not {shown(value)}")
    return point(ends[0], f"a cell of {what}"), point(ends[1], f"a cell of {what}")
