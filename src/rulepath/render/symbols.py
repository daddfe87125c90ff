"""What each thing on a map looks like."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from rulepath.model.marks import Mark
from rulepath.render import palette
from rulepath.render.palette import ALARM, FAINT_INK, INK, PAPER, PRIZE, ROUTE
from rulepath.render.shapes import Disc, Line, Point, Polygon, Symbol, Text, box, placed
from rulepath.render.words import printable

if TYPE_CHECKING:
    from rulepath.model.marks import Icon

_MIDDLE = (0.0, 0.0)


def _letter(text: str, colour: str, size: float = 0.4, at: Point = _MIDDLE) -> Text:
    return Text(at, printable(text), size * min(1, 1.7 / max(1, len(text))), colour, bold=True)


def _turned(points: Iterable[Point], way: Point) -> tuple[Point, ...]:
    """Points drawn facing right, turned to face `way`."""
    across, down = way[0] / math.hypot(*way), way[1] / math.hypot(*way)
    return tuple((x * across - y * down, x * down + y * across) for x, y in points)


def _star(corners: int, outer: float, inner: float) -> tuple[Point, ...]:
    angles = [(math.pi * n / corners, inner if n % 2 else outer) for n in range(2 * corners)]
    return tuple((radius * math.sin(angle), -radius * math.cos(angle)) for angle, radius in angles)


START: Symbol = (Disc(_MIDDLE, 0.35, palette.START, PAPER, 0.05), _letter("S", PAPER))
GOAL: Symbol = (Polygon(box(-0.31, -0.31, 0.31, 0.31), INK, PAPER, 0.05), _letter("G", PAPER))
WALKER: Symbol = (Disc(_MIDDLE, 0.3, ROUTE, PAPER, 0.07), Disc(_MIDDLE, 0.09, PAPER))
GUARD: Symbol = (
    Polygon(((0, -0.38), (0.39, 0.3), (-0.39, 0.3)), ALARM, PAPER, 0.05),
    Disc((0, 0.06), 0.12, PAPER),
    Disc((0, 0.06), 0.055, INK),
)
FLAME: Symbol = (
    Disc((0, 0.1), 0.18, PAPER),
    Polygon(((-0.165, 0.03), (0.04, -0.32), (0.175, 0.06)), PAPER),
    Disc((0, 0.15), 0.08, palette.HAZARD),
)
ITEM: Symbol = (Polygon(_star(2, 0.3, 0.25), PRIZE, INK, 0.035),)
REFILL: Symbol = (
    Disc(_MIDDLE, 0.26, PRIZE, INK, 0.035),
    Line(((-0.12, 0), (0.12, 0)), INK, 0.065),
    Line(((0, -0.12), (0, 0.12)), INK, 0.065),
)
LANDMARK: Symbol = (Polygon(_star(5, 0.28, 0.13), FAINT_INK, PAPER, 0.03),)
_ZIGZAG = ((0.08, -0.3), (-0.1, -0.08), (0.1, 0.06), (-0.06, 0.3))
CRACK: Symbol = (Line(_ZIGZAG, PAPER, 0.05),)
TARGET: Symbol = (
    Polygon(box(-0.43, -0.43, 0.43, 0.43), palette.TARGET),
    Disc(_MIDDLE, 0.12, PAPER, palette.START, 0.06),
)
BOX: Symbol = (
    Polygon(box(-0.32, -0.32, 0.32, 0.32), palette.CRATE, INK, 0.045),
    Line(((-0.2, -0.2), (0.2, 0.2)), INK, 0.035),
    Line(((-0.2, 0.2), (0.2, -0.2)), INK, 0.035),
)
SEALED_FLOOR: Symbol = (Polygon(((0.45, 0.15), (0.45, 0.45), (0.15, 0.45)), INK),)
EVENTS: dict[str, Symbol] = {
    "turn": (Disc(_MIDDLE, 0.14, PAPER, ROUTE, 0.07),),
    "action": (Polygon(_star(2, 0.2, 0.2), PAPER, ROUTE, 0.07),),
    "wait": (
        Disc(_MIDDLE, 0.24, PAPER, ROUTE, 0.06),
        Line(((-0.065, -0.08), (-0.065, 0.08)), ROUTE, 0.065),
        Line(((0.065, -0.08), (0.065, 0.08)), ROUTE, 0.065),
    ),
    "state change": (Disc(_MIDDLE, 0.42, None, FAINT_INK, 0.05),),
    "pickup": (Disc(_MIDDLE, 0.42, None, ROUTE, 0.07),),
    "broken wall": (Polygon(_star(8, 0.45, 0.27), ALARM, PAPER, 0.045),),
}
# A mark that shares its cell with something else moves to a corner.
CORNER_BREAK: Symbol = (placed(EVENTS["broken wall"][0], (-0.28, -0.28), 0.55),)
CORNER_START: Symbol = tuple(placed(shape, (-0.29, 0.29), 0.6) for shape in START)
CORNER_WAIT: Symbol = tuple(placed(shape, (0.29, -0.29), 0.72) for shape in EVENTS["wait"])
BY_BREAK: Symbol = (Disc((0.31, -0.31), 0.1, ALARM, PAPER, 0.03),)  # in a table of the search
FIX: Symbol = (Line((*box(-0.47, -0.47, 0.47, 0.47), (-0.47, -0.47)), ALARM, 0.11),)
FLOW_STAY: Symbol = (Disc(_MIDDLE, 0.1, INK),)
FLOW_AWAY: Symbol = (Disc(_MIDDLE, 0.2, None, INK, 0.06), Disc(_MIDDLE, 0.07, INK))
_CROSS: Symbol = (
    Disc(_MIDDLE, 0.33, ALARM, PAPER, 0.05),
    Line(((-0.12, -0.12), (0.12, 0.12)), PAPER, 0.08),
    Line(((-0.12, 0.12), (0.12, -0.12)), PAPER, 0.08),
)
# For the last cell of a route, where that is no goal.
ENDINGS: dict[str, Symbol] = {
    "end": (Disc(_MIDDLE, 0.26, INK, PAPER, 0.05), Disc(_MIDDLE, 0.09, PAPER)),
    "nearest": (Disc(_MIDDLE, 0.26, PAPER, ALARM, 0.12),),
    "lost": _CROSS,
    "fault": _CROSS,
}
# For the legend, where the first symbol on the map would make a poor example.
SAMPLES: dict[str, Symbol] = {
    **EVENTS,
    **ENDINGS,
    "opens at this tick": (Text(_MIDDLE, "n", 0.6, INK),),
    "cost of an end": (Text(_MIDDLE, "+n", 0.6, INK),),
    "thin wall": (Line(((0, -0.38), (0, 0.38)), palette.WALL, 0.14),),
    "entered by a break or a special move": (Disc(_MIDDLE, 0.18, ALARM),),
}


def swatch(*colours: str) -> Symbol:
    """A square of one colour, or of a stripe of each."""
    step = 0.8 / len(colours)
    return tuple(
        Polygon(box(-0.4 + n * step, -0.4, -0.4 + (n + 1) * step, 0.4), colour)
        for n, colour in enumerate(colours)
    )


def stroke(colour: str, *, dotted: bool = False) -> Symbol:
    return (Line(((-0.36, 0), (0.36, 0)), colour, 0.16 if dotted else 0.2, dotted),)


def tile(character: str, *, on_wall: bool = False) -> Symbol:
    return (Text(_MIDDLE, printable(character), 0.46, palette.RULED if on_wall else FAINT_INK),)


def piece(character: str, colour: str) -> Symbol:
    """One to which no rule gives an icon."""
    return Polygon(box(-0.35, -0.35, 0.35, 0.35), colour, INK, 0.04), _letter(character, INK, 0.44)


def token(character: str) -> Symbol:
    """A tile that a user's rule owns."""
    return Disc(_MIDDLE, 0.29, PAPER, FAINT_INK, 0.035), _letter(character, INK, 0.38)


def key(name: str) -> Symbol:
    shaft = ((0, 0), (0.36, 0), (0.36, 0.13))
    return (
        Line(shaft, INK, 0.15),
        Disc((-0.13, 0), 0.23, PRIZE, INK, 0.035),
        Line(shaft, PRIZE, 0.08),
        _letter(name, INK, 0.3, (-0.13, -0.015)),
    )


def door(name: str) -> Symbol:
    arch = [
        (0.27 * math.cos(n / 8 * math.pi), -0.08 - 0.27 * math.sin(n / 8 * math.pi))
        for n in range(9)
    ]
    outline = (*arch, (-0.27, 0.33), (0.27, 0.33))
    return Polygon(outline, PRIZE, INK, 0.035), _letter(name, INK, 0.36, (0, 0.03))


def portal(name: str) -> Symbol:
    return Disc(_MIDDLE, 0.29, PAPER, palette.PORTAL, 0.11), _letter(name, palette.PORTAL, 0.32)


def checkpoint(name: str) -> Symbol:
    return Polygon(_star(3, 0.31, 0.31), PRIZE, INK, 0.035), _letter(name, INK, 0.34)


def arrow(way: Point) -> Symbol:
    if not any(way):  # it points to another floor
        return Disc(_MIDDLE, 0.22, None, FAINT_INK, 0.06), Disc(_MIDDLE, 0.07, FAINT_INK)
    half = ((-0.3, 0.08), (0.02, 0.08), (0.02, 0.25))
    outline = (*half, (0.33, 0), *((x, -y) for x, y in reversed(half)))
    return (Polygon(_turned(outline, way), FAINT_INK, PAPER, 0.03),)


def drift(way: Point) -> Symbol:
    """On a moving wall, the way that it goes."""
    chevron = ((-0.07, -0.16), (0.09, 0), (-0.07, 0.16))
    return (Line(_turned(chevron, way), PAPER, 0.06),) if any(way) else ()


def arrowhead(way: Point) -> Symbol:
    return (Polygon(_turned(((0.15, 0), (-0.11, 0.14), (-0.11, -0.14)), way), ROUTE),)


def way_out(way: Point) -> Symbol:
    if not any(way):
        return Disc(_MIDDLE, 0.33, INK, PAPER, 0.05), Disc(_MIDDLE, 0.12, PAPER)
    return (
        Disc(_MIDDLE, 0.33, INK, PAPER, 0.05),
        Line(_turned(((-0.16, 0), (0.16, 0)), way), PAPER, 0.065),
        Line(_turned(((0.03, -0.13), (0.16, 0), (0.03, 0.13)), way), PAPER, 0.065),
    )


def flow(way: Point) -> Symbol:
    """Its pale edge sets it off from walls, where it is larger than a cell."""
    half = ((-0.3, 0.04), (0.02, 0.04), (0.02, 0.17))
    outline = _turned((*half, (0.33, 0), *((x, -y) for x, y in reversed(half))), way)
    return Polygon(outline, PAPER, PAPER, 0.1), Polygon(outline, INK)


def on_route(outline: Iterable[Point]) -> Symbol:
    """A frame inside a cell, which leaves room for its number."""
    corners = [(0.86 * x, 0.86 * y) for x, y in outline]
    return (Line([*corners, corners[0]], ROUTE, 0.09),)


def inlay(colour: str) -> Symbol:
    """An overlay's colour on a wall, which must still look like one."""
    return (Disc(_MIDDLE, 0.2, colour),)


def stairs(label: str) -> Symbol:
    """Where a route leaves a floor, and with the same label where it arrives."""
    return Disc(_MIDDLE, 0.27, PAPER, ROUTE, 0.08), _letter(label, ROUTE, 0.32)


def aside(symbol: Symbol, corner: Point = (-0.3, -0.3)) -> Symbol:
    return tuple(placed(shape, corner, 0.52) for shape in symbol)


def cornered(symbol: Symbol) -> Symbol:
    return tuple(placed(shape, (0.26, 0.26), 0.72) for shape in symbol)


def shrunk(outline: Line) -> Symbol:
    """A line of any size, fitted into a cell."""
    xs, ys = zip(*outline.points, strict=True)
    scale = 0.76 / (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
    origin = -scale * (max(xs) + min(xs)) / 2, -scale * (max(ys) + min(ys)) / 2
    return (placed(outline._replace(width=outline.width / scale), origin, scale),)


def opening(tick: str) -> Symbol:
    return (Text((0.29, 0.33), tick, min(0.25, 0.62 / len(tick)), INK),)


def price(text: str) -> Symbol:
    """A tag at the foot of a cell."""
    size = min(0.3, 1.4 / len(text))
    half = 0.31 * size * len(text)
    return Polygon(box(-half, 0.2, half, 0.5), PAPER, INK, 0.02), Text((0, 0.35), text, size, INK)


def value(text: str, colour: str) -> Text:
    return Text(_MIDDLE, text, min(0.44, 1.4 / len(text)), colour)


def thin_wall(way: Point, side: float) -> Symbol:
    """Along the side of a cell that faces `way`."""
    return (Line(_turned(((0.5, -side / 2), (0.5, side / 2)), way), palette.WALL, 0.14),)


def amount(text: str, corner: int, reach: float) -> Symbol:
    """A height or a cost: in the middle, or in the top (-1) or bottom (1) left corner.

    `reach` is how far out the corner is, where 1 suits a square.
    """
    size = (0.23 if corner else 0.34) * min(1, (2.5 if corner else 4) / len(text))
    at = (-0.3 * reach, 0.33 * reach * corner) if corner else _MIDDLE
    return (Text(at, text, size, INK),)


def switch(name: str) -> Symbol:
    plate = Polygon(box(-0.3, -0.3, 0.3, 0.3), PAPER, palette.PORTAL, 0.05)
    return plate, Disc(_MIDDLE, 0.22, palette.PORTAL), _letter(name, PAPER, 0.3)


def enemy(name: str) -> Symbol:
    eyes = tuple(Disc((x, -0.03), 0.07, PAPER) for x in (-0.11, 0.11))
    face = (_letter(name, PAPER),) if name else eyes
    return Polygon(_star(2, 0.44, 0.44), ALARM, PAPER, 0.05), *face


_PLAIN_ICONS: dict[Icon | None, Symbol] = {
    "box": BOX,
    "crack": (Line(_ZIGZAG, FAINT_INK, 0.05),),
    "item": ITEM,
    "refill": REFILL,
    "star": LANDMARK,
    "target": TARGET,
}
_LABELLED_ICONS: dict[Icon | None, Callable[[str], Symbol]] = {
    "checkpoint": checkpoint,
    "door": door,
    "enemy": enemy,
    "key": key,
    "portal": portal,
    "switch": switch,
    "token": token,
}


def of_mark(mark: Mark) -> Symbol:
    if mark.icon == "arrow":
        return arrow((mark.way[-1], mark.way[-2]))
    return _PLAIN_ICONS.get(mark.icon) or _LABELLED_ICONS[mark.icon](mark.label)
