"""Everything that a picture shows of one map, whatever its format."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulepath.array_types import Array
from rulepath.copying import copy_with
from rulepath.grid import Grid
from rulepath.model.transition import Model
from rulepath.problem import Problem
from rulepath.render import palette, symbols
from rulepath.render.ends import Endpoints, in_sight
from rulepath.render.events import event_signs
from rulepath.render.geometry import Geometry
from rulepath.render.ground import COLOURS, TERRAIN, Ground, shade, tiles_of
from rulepath.render.history import Changed, History
from rulepath.render.journey import journey_of
from rulepath.render.movers import Movers
from rulepath.render.overlay import Overlay
from rulepath.render.shapes import Line, Symbol, box
from rulepath.render.signs import (
    MOST_ENLARGED,
    NOWHERE,
    Sign,
    on_places,
    piece_signs,
    rule_signs,
    tile_signs,
)
from rulepath.render.track import Pen, Track, track_of
from rulepath.render.words import printable
from rulepath.route import Route

_MOST_TICKS_WATCHED = 10_000  # where there is no route, and only other things move
_TRAIL = 5
_MOST_CELLS_TWICE = 10_000


class Scene:
    is_snapshot = False  # its caption gives its tick
    shows_end = False  # a still picture has the board at the route's end, in place of the route

    def __init__(
        self,
        grid: Grid,
        problem: Problem | None = None,
        route: Route | None = None,
        overlay: Overlay | None = None,
        caption: str = "",
        board: Changed | None = None,
    ) -> None:
        """`board` is the one to show where there is no route; by default, the problem's first."""
        self.problem = problem
        self.journey = journey = journey_of(route) if route else None
        self.overlay, self.caption = overlay, printable(caption)
        source = problem or (journey and journey.trace)
        self.model: Model | None = source.model if source else None
        if journey and journey.history:
            self.history = journey.history
        elif self.model and self.model.actors:
            self.history = History(self.model.grid, [board or self.model.origin.layout])
        else:
            self.history = History(grid)
        self.grid = grid = self.history.grid
        self._endpoints = ends = Endpoints(grid, problem, journey)
        cells = np.asarray(journey.route) if journey else np.zeros((0, len(grid.shape)), int)
        self.visits = np.asarray(np.ravel_multi_index(tuple(cells.T), grid.shape))
        needed = self.visits if journey else np.append(ends.starts, ends.goals)
        moves = self.model.board.base_moves if self.model else ()
        self.geometry = Geometry(grid.shape, moves, needed)
        self.ground = Ground(self.history, self.model)
        self.movers = Movers(self.geometry, self.model, self.ground.solid)
        self.first_tick = journey.first_tick if journey else 0
        watched = 0 if journey else min(self.movers.last_change(), _MOST_TICKS_WATCHED)
        self.last_moment = len(journey.actions) if journey else watched

    def showing(self, overlay: Overlay, caption: str = "", tick: int | None = None) -> Scene:
        """The same map under another overlay, at a tick of its own."""
        timing = {"first_tick": tick or 0, "is_snapshot": tick is not None}
        return copy_with(self, overlay=overlay, caption=caption, **timing)

    def before_and_after(self) -> list[Scene]:
        """For a still picture. One map cannot show both, where the route changes the board."""
        if not self.history.changes or math.prod(self.grid.shape) > _MOST_CELLS_TWICE:
            return [self]
        first = self.caption or f"tick {self.first_tick}, and the route"
        last = f"tick {self.first_tick + self.last_moment}"
        after = copy_with(self, caption=last, is_snapshot=True, shows_end=True, overlay=None)
        return [copy_with(self, caption=first, is_snapshot=True), after]

    @property
    def hides_terrain(self) -> bool:
        """The terrain's colours and numbers would be taken for those of an overlay."""
        return self.overlay is not None and self.overlay.values is not None

    @property
    def opening(self) -> Array | None:
        """The opening times, if they show."""
        return None if self.hides_terrain else self.movers.opening

    def shades(self, overlay: Overlay | None) -> NDArray[np.uint8]:
        """Those of the ground, under an overlay. Walls keep theirs."""
        shades = self.ground.shades
        if overlay is None:
            return shades
        if self.hides_terrain:
            shades = shades * (shades >= TERRAIN.stop)
        covered = (overlay.shades > 0) & ~self.ground.solid
        return np.where(covered, overlay.shades, shades.ravel()).reshape(shades.shape)

    def changing_shades(self, overlay: Overlay | None) -> NDArray[np.uint8]:
        """As `shades`, for each stay of a tile in the history."""
        shades = self.ground.changing_shades()
        if overlay is None:
            return shades
        if self.hides_terrain:
            shades = shades * (shades >= TERRAIN.stop)
        laid = overlay.shades[self.ground.changing]
        is_open = np.array([s.character not in self.ground.walls for s in self.history.tiles], bool)
        return np.where((laid > 0) & is_open, laid, shades)

    def shades_at(
        self, moment: int, overlay: Overlay | None, foreseen: int = 0
    ) -> NDArray[np.uint8]:
        """With the tiles as they then are, and all that moves by itself."""
        shades = self.shades(overlay)
        if stays := self.history.tiles:
            now = np.array([stay.since <= moment < stay.until for stay in stays])
            shades = shades.copy()
            shades.ravel()[self.ground.changing[now]] = self.changing_shades(overlay)[now]
        if self.opening is not None:
            closed = (self.opening > self.first_tick + moment).reshape(shades.shape)
            shades = np.where(closed, np.uint8(shade(palette.SCHEDULED)), shades)
        return self.movers.cover(shades, self.first_tick + moment, foreseen)

    def inlays(self, overlay: Overlay | None) -> Iterator[Sign]:
        """An overlay's colours on the walls that it covers."""
        if overlay is not None:
            cells = np.flatnonzero((overlay.shades > 0) & self.ground.solid)
            for each in np.unique(overlay.shades[cells]).tolist():
                own = cells[overlay.shades[cells] == each]
                yield Sign("", symbols.inlay(COLOURS[each]), own, notable=False)

    @cached_property
    def track(self) -> Track | None:
        return track_of(self.journey, self.visits, self.geometry) if self.journey else None

    @property
    def trail(self) -> int | None:
        """Where the route goes to and fro among changes, an animation shows only so many steps."""
        return _TRAIL if self.track and self.track.two_way and self.history.changes else None

    @cached_property
    def signs(self) -> list[Sign]:
        """What stands on the map, whatever the route does."""
        explained, signs = self.ground.plain_tiles(), []
        if self.model:
            explained |= self.model.board.hidden | set(self.movers.sources)
            explained |= {tile for mark in self.ground.marks for tile in tiles_of(mark)}
            crack = Sign("", symbols.CRACK, NOWHERE, notable=False)
            signs = [
                *on_places(crack, self.ground.cracked, self.history),
                *self.movers.flames(),
                *self.movers.opening_signs(),
                *rule_signs(self.ground.marks, self.model.board, self.geometry, self.history),
            ]
        lettered = list(tile_signs(self.history, explained, self.ground.walls))
        ends = np.concatenate([[], *(sign.cells for sign in self._ends)])
        lettered = [sign.where(~np.isin(sign.cells, ends)) for sign in lettered]
        return self._sifted(lettered + signs)

    @cached_property
    def pieces(self) -> list[Sign]:
        return self._sifted(list(piece_signs(self.ground.marks, self.history)))

    @cached_property
    def marks(self) -> list[Sign]:
        """The ends, and what happens on the way between them."""
        ends = self._sifted(self._ends)
        # Among too many starts or goals to enlarge, the route's own still stand out.
        arrives = self._endpoints.ending == "goal"
        own = {"start": self.visits[:1], "goal": self.visits[-1:][:arrives]}
        chosen = [
            end._replace(cells=own[end.name], notable=True) for end in ends if not end.notable
        ]
        things = [sign.at(0).cells for sign in [*self.signs, *self.pieces] if sign.notable]
        ends = in_sight([*ends, *chosen], np.concatenate([[], *things]))
        moments = self.journey.events if self.journey else {}
        events = event_signs(moments, self.visits, self.geometry, self._ends, self.signs)
        return [*ends, *self._sifted([*self._endpoints.prices(), *events])]

    @cached_property
    def body(self) -> dict[str, Line]:
        """By name, the outline of a walker that takes more room than a cell, round that cell."""
        return {
            mark.name: Line([(x, y) for y, x in mark.outline], palette.ROUTE, 0.06)
            for mark in self.ground.marks
            if mark.outline and not self.geometry.lattice.hexagonal
        }

    @cached_property
    def lines(self) -> list[Line]:
        """Guards' rounds, and the edges that wrap."""
        return [*self.movers.patrols(), *self._seams]

    def legend(self, scale: float = math.inf, *, moving: bool = True) -> dict[str, Symbol]:
        """For all that can be seen at `scale` pixels a cell, in an animation or else a still."""
        named, overlay = {sign.name for sign in self.marks}, self.overlay
        legend = {"walker": symbols.WALKER} if (moving or self.shows_end) and self.journey else {}
        ends = {"start": symbols.START, "goal": symbols.GOAL}
        legend |= {name: symbol for name, symbol in ends.items() if name in named}
        if self.track and len(self.track.pens) > 1:
            legend["route"] = symbols.stroke(palette.ROUTE)
            if Pen.DOTTED in self.track.pens:
                legend["jump"] = symbols.stroke(palette.ROUTE, dotted=True)
        legend |= {name: symbols.shrunk(line) for name, line in self.body.items() if self.journey}
        legend |= overlay.legend if overlay else {}
        laid = [*overlay.outcome, *overlay.signs] if overlay else []
        for sign in [*laid, *self.marks, *self.pieces, *self.signs]:
            if sign.name and len(sign.cells) and (sign.sampled or sign.size_at(scale)):
                legend.setdefault(sign.name, symbols.SAMPLES.get(sign.name, sign.symbol))
        if self._seams:
            legend["edge that wraps"] = symbols.stroke(palette.PORTAL, dotted=True)
        legend |= {} if self.hides_terrain else self.ground.terrain_legend
        movers = self.moving_legend()
        if not moving and not self.is_snapshot:
            foreseen = {f"hazard by tick {self.foreseen}": symbols.swatch(palette.HAZARD_LATER)}
            later = foreseen if "hazard" in movers and self.foreseen else {}
            movers = {f"{name}, tick {self.first_tick}": s for name, s in movers.items()} | later
        return legend | self.ground.legend | movers

    def moving_legend(self) -> dict[str, Symbol]:
        closed = {} if self.opening is None else {"not open yet": symbols.swatch(palette.SCHEDULED)}
        return self.movers.legend() | closed

    @property
    def foreseen(self) -> int:
        """The tick up to which a still picture shows where hazards will be."""
        return 0 if self.overlay else self.first_tick + self.last_moment

    @cached_property
    def _ends(self) -> list[Sign]:
        return self._endpoints.signs(self.geometry, self.visits)

    def _sifted(self, signs: list[Sign]) -> list[Sign]:
        """Without what is not drawn, and with nothing enlarged of which there is too much."""
        counts: Counter[str] = Counter()
        for sign in signs:
            counts[sign.name] += max(len(sign.at(at).cells) for at in (0, self.last_moment))
        kept = []
        for sign in signs:
            if (drawn := self.geometry.is_drawn(sign.cells)).any():
                notable = sign.notable and counts[sign.name] <= MOST_ENLARGED
                kept.append(sign.where(drawn)._replace(notable=notable))
        return kept

    @cached_property
    def _seams(self) -> list[Line]:
        rows, cols = self.model.board.wraps[-2:] if self.model else (False, False)
        (width, height), seams = self.geometry.floor_size, []
        for x, y in self.geometry.corners.tolist() if rows or cols else ():
            a, b, c, d = box(x - 0.1, y - 0.1, x + width + 0.1, y + height + 0.1)
            seams += [(a, b), (d, c)] * rows + [(a, d), (b, c)] * cols
        return [Line(ends, palette.PORTAL, 0.07, dotted=True) for ends in seams]
