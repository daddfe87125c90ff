"""How grids and results show themselves in a notebook, and to `print`.

The drawing code stands on these classes, so they cannot import it. The package's `__init__`
sets `load_viewer` instead.
"""

from __future__ import annotations

from collections.abc import Callable

from rulepath.quick_typing import Protocol, TypeAlias

Png: TypeAlias = tuple[bytes, dict[str, int]]  # with its size on the page


class Viewer(Protocol):
    def picture_of(self, subject: Displayable) -> Png | None: ...
    def text_of(self, result: Result) -> str: ...


load_viewer: Callable[[], Viewer] = NotImplemented


class Displayable:
    __slots__ = ()

    def _repr_png_(self) -> Png | None:
        return load_viewer().picture_of(self)


class Result(Displayable):
    """`print` shows what the command of the same name does."""

    __slots__ = ()

    def __str__(self) -> str:
        return load_viewer().text_of(self)
