"""Gives the kernel a number for each of Python's values."""

from __future__ import annotations

from _thread import RLock  # threading.RLock, without that slow import
from collections.abc import Hashable, Iterable

from rulepath.disposal import discard
from rulepath.quick_typing import Generic, TypeVar

_Item = TypeVar("_Item", bound=Hashable)


class Numbering(Generic[_Item]):
    """Numbers distinct items from 0, in the order of their first use. Threads may share it."""

    def __init__(self, first: Iterable[_Item] = ()) -> None:
        self.items = dict(enumerate(first))
        self._numbers = {item: number for number, item in self.items.items()}
        self._adding = RLock()

    def __del__(self) -> None:
        discard(self._numbers, self.items)

    def number(self, item: _Item) -> int:
        if (number := self._numbers.get(item)) is not None:
            return number
        with self._adding:
            if (number := self._numbers.get(item)) is None:
                self.items[number := len(self.items)] = item
                self._numbers[item] = number
            return number
