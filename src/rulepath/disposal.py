"""Lets go of huge tables without making the caller wait while their entries are freed."""

from __future__ import annotations

import sys
import time
from _thread import start_new_thread
from contextlib import suppress

from rulepath.quick_typing import Any

_SLOW_TO_FREE = 50_000  # entries
_ENTRIES_PER_TURN = 4000


def discard(*tables: dict[Any, Any]) -> None:
    """The caller must drop its own references. Large tables are emptied by another thread."""
    if sum(map(len, tables)) >= _SLOW_TO_FREE and not sys.is_finalizing():
        # With no thread to be had, they are freed as usual.
        with suppress(RuntimeError, MemoryError):
            start_new_thread(_empty, tables)


def _empty(*tables: dict[Any, Any]) -> None:
    for table in tables:
        while table:
            for _ in range(min(len(table), _ENTRIES_PER_TURN)):
                table.popitem()
            time.sleep(0.0005)  # or every other thread would wait 5 ms each time it wants the GIL
