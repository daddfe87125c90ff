"""Starts and goals whose places may be points in a map's coordinates."""

from __future__ import annotations

import math
from typing import Any

from rulepath import arguments
from rulepath.arguments import shown
from rulepath.formats.metres import Frame
from rulepath.places import Beside, Weighted, as_mask
from rulepath.quick_typing import NamedTuple
from rulepath.route import Goal


class GivenEnd(NamedTuple):
    """A `Weighted` or `Beside` in the making, since its places may still be points in metres."""

    places: Any
    costs: list[float] | None = None
    beside: bool = False

    def built(self) -> Any:
        end = self.places
        if self.costs is not None:
            least: dict[Any, float] = {}
            for given, cost in zip(self.places, self.costs, strict=True):
                for place in arguments.places([given], "a place with a cost"):
                    cost = arguments.cost(cost, f"the cost of {shown(place)}")
                    least[place] = min(cost, least.get(place, math.inf))
            end = Weighted(least)
        return Beside(end) if self.beside else end


def in_cells(end: Any, frame: Frame) -> Any:
    """An end whose places are points in the frame, as `Problem` takes it."""
    if isinstance(end, Goal) or as_mask(end) is not None:
        return end
    if isinstance(end, Beside):
        return Beside(in_cells(end.places, frame))
    if isinstance(end, Weighted):
        end = GivenEnd(list(end), list(end.costs))
    if isinstance(end, GivenEnd):
        return end._replace(places=in_cells(end.places, frame)).built()
    return frame.to_cells(end)
