"""Reads the files that a command is given, and names them in errors."""

from __future__ import annotations

import sys

from rulepath.errors import InputError, Reworded, file_errors


class _NamedError(InputError):
    """It has its file's name already."""


def naming(path: str) -> Reworded:
    """Put the file's name before any complaint about its content."""
    name = "standard input" if path == "-" else path
    return Reworded(
        InputError,
        lambda error: error if isinstance(error, _NamedError) else _NamedError(f"{name}: {error}"),
    )


def read_bytes(path: str) -> bytes:
    """The content of a file, or of standard input for "-"."""
    with file_errors():
        if path == "-":
            return sys.stdin.buffer.read()
        with open(path, "rb") as file:
            return file.read()
