"""An array of any length whose changed copies are cheap."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, TypeAlias

from rulepath.copying import copy_with
from rulepath.rows import each_index

Bucket: TypeAlias = "tuple[array[int], array[Any]]"  # sorted indices, and their values

_BUCKETS = 127  # a prime, so that the cells of one column spread over them all


class Edits:
    """The items of `base`, but for a few.

    Those are dealt into buckets by index. A copy shares every bucket that it does not change, so
    the kernel can tell two versions apart by looking only at the others. No version refers to an
    earlier one, so memory follows the items that differ and not the number of edits.
    """

    def __init__(self, base: bytes, format: Literal["B", "i", "d"]) -> None:
        self.base, self.format = memoryview(base).cast(format), format
        self.buckets: tuple[Bucket, ...] = ((array("I"), array(format)),) * _BUCKETS
        self.count = 0  # of the items that differ from `base`
        self.base_bytes = base
        self._found_in_base: dict[int, array[int]] = {}  # all versions share it

    def __getitem__(self, index: int) -> Any:
        indices, values = self.buckets[index % _BUCKETS]
        at = bisect_left(indices, index)
        return values[at] if at < len(indices) and indices[at] == index else self.base[index]

    def changed(self, items: Mapping[int, float]) -> Edits:
        """A copy with these items, each of which the format must hold."""
        buckets, count = list(self.buckets), self.count
        for index, value in items.items():
            indices, values = bucket = buckets[number := index % _BUCKETS]
            if bucket is self.buckets[number]:
                indices, values = buckets[number] = indices[:], values[:]
            at = bisect_left(indices, index)
            if at < len(indices) and indices[at] == index:
                del indices[at], values[at]
                count -= 1
            if value != self.base[index]:
                indices.insert(at, index)
                values.insert(at, value if self.format == "d" else int(value))
                count += 1
        copy = copy_with(self, buckets=tuple(buckets), count=count)
        vars(copy).pop("data", None)
        return copy

    def find(self, byte: int) -> list[int]:
        """The sorted indices at which an array of bytes has this one. `base` is searched once."""
        if (in_base := self._found_in_base.get(byte)) is None:
            in_base = self._found_in_base[byte] = array("I", each_index(self.base_bytes, byte))
        found = [index for index in in_base if self[index] == byte]
        for indices, values in self.buckets:
            if values and byte in (written := values.tobytes()):
                found += [indices[at] for at in each_index(written, byte)]
        return sorted(found)

    @cached_property
    def data(self) -> bytes:
        """All the items. This takes time and memory in proportion to their number."""
        items = memoryview(bytearray(self.base)).cast(self.format)
        for indices, values in self.buckets:
            for index, value in zip(indices, values, strict=True):
                items[index] = value
        return items.tobytes()
