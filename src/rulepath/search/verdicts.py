"""Tells the logger "rulepath.search" whether each thing that was tried settled the query."""

from __future__ import annotations

import logging

from rulepath._kernel import Outcome, Status

DECIDED = (Status.FOUND, Status.EXHAUSTED)

_log = logging.getLogger("rulepath.search")


def report(name: str, *, settled: bool) -> None:
    _log.debug("%s: %s", name, _verdict(settled))


def if_decided(name: str, outcome: Outcome) -> Outcome | None:
    """Reports on a search, and gives its outcome if that is an answer."""
    settled = outcome.status in DECIDED
    _log.debug("%s: %s, after %d states", name, _verdict(settled), outcome.states)
    return outcome if settled else None


def _verdict(settled: bool) -> str:
    return "settled it" if settled else "was not enough"
