"""Changed copies of things that never change."""

from rulepath.quick_typing import Any, TypeVar

_Thing = TypeVar("_Thing")


def copy_with(thing: _Thing, **fields: Any) -> _Thing:
    """A shallow copy with some attributes changed. `copy.copy` takes longer than a short search."""
    copy = object.__new__(type(thing))
    copy.__dict__ = thing.__dict__ | fields
    return copy
