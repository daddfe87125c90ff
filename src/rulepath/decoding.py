"""Text from bytes as editors, shells and web pages really save it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from rulepath.errors import InputError

# The last is the no-break space of Windows' code pages, as `decode` leaves it.
_ODD_SPACES = "\u00a0\u2007\u202f\u3000\udca0"
_INVISIBLE = "\ufeff\u200b\u2060\ufe0e\ufe0f"  # the last two choose how an emoji looks
UNDECODED = "\udc80-\udcff"  # as a range in a regular expression


def decode(data: bytes, *, may_have_title: bool = False) -> str:
    """The text of UTF-8, UTF-16 or UTF-32.

    With `may_have_title`, bytes of another code page stay in the text as `UNDECODED` characters.
    The caller drops the title, and gives the other lines to `refuse_undecoded`.
    """
    import json

    try:
        text = data.decode(json.detect_encoding(data), "surrogateescape")
    except UnicodeDecodeError as error:
        raise InputError(
            f"byte {error.start + 1} is not {error.encoding[:6].upper()} text; "
            "save the file as UTF-8"
        ) from None
    if not (may_have_title or text.isascii()):
        refuse_undecoded(enumerate(lines(text), 1))
    return text


def refuse_undecoded(numbered_lines: Iterable[tuple[int, str]]) -> None:
    for number, line in numbered_lines:
        if not line.isascii() and (found := re.search(f"[{UNDECODED}]", line)):
            raise InputError(
                f"{f'line {number}, ' if number else ''}column {found.end()}: "
                f"byte 0x{ord(found[0]) & 0xFF:02x} is not UTF-8 text; save the file as UTF-8"
            )


def lines(text: str) -> list[str]:
    return tidied(text).split("\n")


def tidied(text: str) -> str:
    """With LF for CRLF or CR, pasted spaces made plain, and invisible marks dropped."""
    if not text.isascii():
        for space in _ODD_SPACES:
            text = text.replace(space, " ")
        for mark in _INVISIBLE:
            text = text.replace(mark, "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Ctrl-Z ends files made with `copy con` on Windows.
    return text.removesuffix("\x1a")


def unfenced(lines: list[str]) -> list[str]:
    """With the two lines of a Markdown fence round the whole text made blank."""
    forwards = range(len(lines))
    first, last = (
        next((at for at in order if lines[at].strip()), 0) for order in (forwards, forwards[::-1])
    )
    if first < last and lines[first].lstrip().startswith("```") and lines[last].strip() == "```":
        return ["" if at in (first, last) else line for at, line in enumerate(lines)]
    return lines
