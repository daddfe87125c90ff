"""Flags that several commands share."""

from __future__ import annotations

import argparse
from typing import Any

_UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}


def add_limit_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("limits, for each search")
    group.add_argument("--timeout", type=amount, metavar="SECONDS", help="default: none")
    group.add_argument("--max-memory", type=size, metavar="SIZE", help="such as 500M; default: 2G")


def limits_of(args: argparse.Namespace) -> dict[str, Any]:
    """Those flags as the keywords of a search."""
    return {"timeout": args.timeout, "max_memory": args.max_memory}


def count(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise argparse.ArgumentTypeError(f"expected a whole number, at least 0, not {text!r}")
    return int(text)


def amount(text: str) -> float:
    try:
        if float(text) >= 0:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number, at least 0, not {text!r}")


def size(text: str) -> float:
    short = text.upper().removesuffix("B").removesuffix("I")
    unit = short[-1:] if short[-1:] in _UNITS else ""
    try:
        return amount(short.removesuffix(unit)) * _UNITS[unit]
    except argparse.ArgumentTypeError:
        raise argparse.ArgumentTypeError(
            f"expected a size such as 500M or 4G, not {text!r}"
        ) from None
