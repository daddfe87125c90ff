"""Blocks of text side by side."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulepath.quick_typing import NamedTuple
from rulepath.render.words import padded, width_of

GUTTER = "    "


class Panel(NamedTuple):
    title: str
    lines: list[str]

    @property
    def width(self) -> int:
        return max(map(width_of, [self.title, *self.lines]))


def side_by_side(panels: Iterable[Panel], width: int) -> Iterator[str]:
    """Bands of as many panels as fit in `width`."""
    band: list[Panel] = []
    taken = 0
    for panel in panels:
        if band and taken + panel.width > width:
            yield _band(band)
            band, taken = [], 0
        band.append(panel)
        taken += panel.width + len(GUTTER)
    yield _band(band)


def _band(panels: list[Panel]) -> str:
    widths = [panel.width for panel in panels]
    rows = zip(*([panel.title, *panel.lines] for panel in panels), strict=True)
    return "\n".join(GUTTER.join(map(padded, row, widths)).rstrip() for row in rows)
