"""The time and memory that one query may use."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from time import monotonic

from rulepath import arguments
from rulepath.errors import LimitError
from rulepath.quick_typing import TypeVar

DEFAULT_MAX_MEMORY = 2 * 2**30

_Item = TypeVar("_Item")


class MemoryLimitError(LimitError):
    """Tells `Problem` that the mode table may be worth dropping."""


class Limits:
    """One query's allowance. Its time is shared by all of its searches."""

    __slots__ = ("blame", "bytes", "deadline", "poll", "reserved", "table_before", "timeout")

    def __init__(self, timeout: float | None = None, max_memory: float | None = None) -> None:
        self.timeout = self.deadline = math.inf
        if timeout is not None:
            self.timeout = arguments.limit(timeout, "timeout")
            self.deadline = monotonic() + self.timeout
        self.bytes = DEFAULT_MAX_MEMORY
        if max_memory is not None:
            self.bytes = int(min(arguments.limit(max_memory, "max_memory"), sys.maxsize))
        self.reserved = 0  # the bytes of the bounds that guide a search
        self.table_before = sys.maxsize  # the mode table's bytes when a plan began
        # Called as often as the time is checked, to stop a thread that Ctrl-C cannot reach.
        self.poll: Callable[[], None] | None = None
        self.blame: Callable[[], str] | None = None  # words on the rules, for a timeout

    @property
    def bytes_free(self) -> int:
        return self.bytes - self.reserved

    def bytes_beside(self, table_bytes: int) -> int:
        """What a search may use, after all that the plan's earlier ones added to the table."""
        return max(0, self.bytes_free - max(0, table_bytes - self.table_before))

    def left(self) -> tuple[float, int]:
        """The seconds and the bytes, as the kernel's analyses take them."""
        return self.deadline - monotonic(), self.bytes

    def check_time(self) -> None:
        if self.poll:
            self.poll()
        if monotonic() >= self.deadline:
            raise self.out_of_time()

    def timed(self, items: Iterable[_Item], every: int = 256) -> Iterator[_Item]:
        """`items`, for a Python loop that must stop at the timeout if it is long."""
        for number, item in enumerate(items, 1):
            if number % every == 0:
                self.check_time()
            yield item

    def out_of_time(self, blame: Callable[[], str] | None = None) -> LimitError:
        cause = words() if (words := blame or self.blame) else ""
        return LimitError(f"the search stopped at its timeout of {self.timeout:g} s{cause}")
