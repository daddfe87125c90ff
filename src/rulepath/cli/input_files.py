"""Reads the files that a command is given, and names them in errors."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rulepath.errors import InputError, file_errors


class _NamedError(InputError):
    """It has its file's name already."""


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Put the file's name before any complaint about its content."""
    try:
        yield
    except _NamedError:
        raise
    except InputError as error:
        raise _NamedError(f"{'standard input' if path == '-' else path}: {error}") from None


def read_bytes(path: str) -> bytes:
    """The content of a file, or of standard input for "-"."""
    with file_errors():
        if path == "-":
            return sys.stdin.buffer.read()
        with open(path, "rb") as file:
            return file.read()
