"""The actor primitive: the terms in which a rule that changes the board describes itself."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping

from rulepath.arguments import Cell
from rulepath.quick_typing import Any, NamedTuple


class Changes(NamedTuple):
    """All that a built-in actor can change. It never moves the walker, pays or spends."""

    tiles: str = ""  # those that it writes, and writes over
    pieces: str = ""
    # If any: its pieces move only when pushed, and a route ends only with one on each of these.
    targets: tuple[Cell, ...] = ()
    # If any: its only change is to these tiles, each into another, where the walker has been.
    trail: Mapping[str, str] = {}


class Actor(NamedTuple):
    """A rule that sees and changes the board. The first fields are as on `BoardRule`."""

    initial: Hashable
    act: Callable[..., Any] | None = None
    finished: Callable[..., bool] | None = None
    estimate: Callable[..., float] | None = None
    changes: Changes | None = None  # None for a user's rule, which may do anything
