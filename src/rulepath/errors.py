"""The exceptions that rulepath raises, how other failures become those, and its warnings."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps

from rulepath.quick_typing import ParamSpec, TypeVar

IN_COMMAND = ContextVar("in_command", default=False)
"""Whether messages are for a user of the command, who knows flags and not Python's names."""

OUT_OF_MEMORY = "the machine is out of memory"

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Raised = TypeVar("_Raised", bound=Exception)


class Error(Exception):
    """The base of every rulepath exception."""


class InputError(Error, ValueError):
    """Something is wrong with a grid, a file or an argument."""


class LimitError(Error):
    """A search was stopped before it had an answer, so nothing is known about a route.

    Memory that the system refuses raises it too. A timeout can be late by the time it takes to
    build a `Problem`, which `tradeoffs` and `why_not` do between searches, and by Python's
    collection pauses when a rule has about a gigabyte of states.
    """


def remedy(*, python: str, command: str) -> str:
    """The wording that suits whoever will read the message."""
    return command if IN_COMMAND.get() else python


class Reworded:
    """A `with` block that raises `reword(error)` in place of an error of that kind."""

    def __init__(self, kind: type[_Raised], reword: Callable[[_Raised], Exception]) -> None:
        self._kind, self._reword = kind, reword

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, self._kind):
            raise self._reword(error) from None


def file_errors(otherwise: str = "cannot be read") -> Reworded:
    """Say why a file failed, in the same words on every system."""
    return Reworded(
        OSError,
        lambda error: InputError(os.strerror(error.errno).lower() if error.errno else otherwise),
    )


def warn(message: str) -> None:
    """Points at the line outside the package that led here."""
    import warnings

    frame, level = sys._getframe(), 1  # noqa: SLF001
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "rulepath":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def within(place: object) -> Reworded:
    """Put `place` before any complaint."""
    return Reworded(InputError, lambda error: InputError(f"{place}: {error}"))


def may_run_out(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Raises `LimitError`, for a public function whose memory grows with a grid or a route."""

    @wraps(function)
    def checked(*args: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        try:
            return function(*args, **options)
        except MemoryError:
            pass  # leaving the handler frees all that the traceback holds
        raise LimitError(OUT_OF_MEMORY)

    return checked
