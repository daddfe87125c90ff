"""Maps that have a place and a scale in the world."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from rulepath import arguments
from rulepath.arguments import Cell, shown
from rulepath.errors import InputError
from rulepath.formats.files import optional_module
from rulepath.grid import Grid
from rulepath.model.rule import Rule
from rulepath.moves import Moves
from rulepath.pickling import call
from rulepath.problem import Problem
from rulepath.quick_typing import NamedTuple
from rulepath.route import Route
from rulepath.saving import write_file

_DECIMALS = 9  # enough to hide rounding, so that 0.15 / 0.05 is on the edge of cell 3


class Frame(NamedTuple):
    """The pose of a map's origin, and the width of a cell, in the map's coordinates."""

    x: float
    y: float
    yaw: float
    resolution: float
    shape: tuple[int, ...]
    # A ROS map's origin is its bottom left. A raster's is its first cell, and it has these too:
    row_step: float | None = None  # how far north each row is of the one before
    cell_metres: tuple[float, float] | None = None  # a cell's height and width on the ground
    crs: str = ""  # as WKT

    def to_cell(self, point: Any) -> Cell:
        try:
            x, y = (number + 0.0 for number in point)
            east, north = x - self.x, y - self.y
            cos, sin = math.cos(self.yaw), math.sin(self.yaw)
            col = math.floor(round((east * cos + north * sin) / self.resolution, _DECIMALS))
            rows = (north * cos - east * sin) / (self.row_step or self.resolution)
            row = self._from_origin(math.floor(round(rows, _DECIMALS)))
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"a point must be (x, y) in metres, not {shown(point)}") from None
        if not (0 <= row < self.shape[0] and 0 <= col < self.shape[1]):
            first, last = map(self.to_point, ((self.shape[0] - 1, 0), (0, self.shape[1] - 1)))
            place = f"({x:.10g}, {y:.10g}){'' if self.crs else ' m'}"
            raise InputError(f"{place} is off the map, which runs from {first} to {last}")
        return row, col

    def to_cells(self, points: Any) -> list[Cell]:
        """The cells of one point or of several."""
        listed = arguments.items(points, "an end in metres")
        several = all(isinstance(point, Iterable) for point in listed)
        return [self.to_cell(point) for point in (listed if several else [listed])]

    def to_point(self, cell: Cell) -> tuple[float, float]:
        right = (cell[1] + 0.5) * self.resolution
        up = (self._from_origin(cell[0]) + 0.5) * (self.row_step or self.resolution)
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        x, y = self.x + right * cos - up * sin, self.y + right * sin + up * cos
        return round(x, _DECIMALS), round(y, _DECIMALS)

    def length(self, cells: Iterable[Cell]) -> float:
        """In metres, through the centres of the cells."""
        height, width = self.cell_metres or (self.resolution, self.resolution)
        steps = (
            math.hypot((r - q) * height, (d - c) * width) for (q, c), (r, d) in pairwise(cells)
        )
        return round(math.fsum(steps), _DECIMALS)

    def geojson(self, route: Route | None) -> dict[str, Any]:
        """GeoJSON wants longitude and latitude, which need a coordinate system."""
        if route is None:
            return {"type": "FeatureCollection", "features": []}
        points = list(map(self.to_point, route.cells))
        if self.crs:
            optional_module("rasterio", "raster", "a route in longitude and latitude")
            from rasterio.warp import transform

            xs, ys = zip(*points, strict=True)
            try:
                points = list(zip(*transform(self.crs, "OGC:CRS84", xs, ys), strict=True))
            except Exception as error:  # GDAL's errors share no public base
                raise InputError(f"the route has no longitude and latitude: {error}") from None
        line = [[round(number, _DECIMALS) for number in point] for point in points]
        feature = {
            "type": "Feature",
            "geometry": {"type": "LineString", "coordinates": line if line[1:] else line * 2},
            "properties": {"cost": route.cost, "length": self.length(route.cells)},
        }
        return {"type": "FeatureCollection", "features": [feature]}

    def _from_origin(self, row: int) -> int:
        """Turns a row of the grid into one counted from the origin, and back."""
        return row if self.row_step else self.shape[0] - 1 - row

    def __reduce__(self) -> tuple[Any, ...]:
        return call("Frame", *self)


class MetricProblem(Problem):
    """The problem of a ROS map or a raster. It also converts between cells and coordinates."""

    def __init__(
        self,
        grid: Grid,
        start: Any,
        goal: Any,
        moves: Moves | None,
        rules: Iterable[Rule],
        frame: Frame,
    ) -> None:
        super().__init__(grid, start, goal, moves, rules)
        self._frame = frame

    def to_cell(self, point: Iterable[float]) -> Cell:
        """The cell that holds the point `(x, y)`."""
        return self._frame.to_cell(point)

    def to_metres(self, cells: Iterable[Cell]) -> list[tuple[float, float]]:
        """The centre `(x, y)` of each cell."""
        listed = arguments.items(cells, "cells")
        return [self._frame.to_point(self.grid.tilemap.checked(cell, "cell")) for cell in listed]

    def to_geojson(
        self, route: Route, path: str | os.PathLike[str] | None = None
    ) -> dict[str, Any]:
        """The route as a line with its cost and length. It is also saved, if there is a `path`."""
        if not isinstance(route, Route):
            raise InputError(f"to_geojson takes a Route, not {shown(route)}")
        collection = self._frame.geojson(route)
        if path is not None:
            write_file(Path(path), json.dumps(collection).encode())
        return collection

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self.grid, self.start, self.goal, self.moves, self.rules, self._frame
        return *call("MetricProblem", *parts), {"assumed": self.assumed}
