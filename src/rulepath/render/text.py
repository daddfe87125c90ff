"""A route drawn on its map in plain characters."""

from __future__ import annotations

import math
from collections.abc import Container, Sequence

from rulepath.arguments import Cell
from rulepath.grid import Grid
from rulepath.problem import Problem
from rulepath.quick_typing import NamedTuple
from rulepath.render.journey import Journey, journey_of
from rulepath.render.panels import Panel, side_by_side
from rulepath.render.step_list import Entry
from rulepath.render.words import printable, size_of
from rulepath.route import Route

# Each meaning takes the first of its marks that is not a tile of the map, such as * for fire.
_MARKS = {
    "start": "S",
    "goal": "G",
    "end": "E>",
    "way out": ">^",
    "nearest": "N@",
    "lost": "L@",
    "fault": "F@",
    "route": "*+=",
    "broken wall": "X%x",
    "pickup": "!$?",
    "state change": "?^",
    "wait": "o~:",
    "turn": "t&;",
    "action": "a&;",
    "target": "x_T",
    "walker": "@&W",
}
_MOST_BOARDS, _STRIP_WIDTH = 12, 100


class Screen(NamedTuple):
    columns: int
    lines: int

    def holds(self, grid: Grid, columns_per_cell: int = 1) -> bool:
        *stacked, cols = grid.shape
        # Each floor has a heading, and a blank line before the next.
        headings = 2 * stacked[0] - 1 if len(stacked) == 2 and stacked[0] > 1 else 0
        lines = math.prod(stacked) + headings
        return cols * columns_per_cell <= self.columns and lines <= self.lines


# A pipe has no screen. This is about as much as an editor shows without wrapping lines.
PIPE = Screen(200, 200)


def describe_route(problem: Problem, route: Route | None) -> str:
    """The map with the route on it, a legend, the cost and what was spent."""
    return "no route" if route is None else describe_journey(problem.grid, journey_of(route), PIPE)


def describe_journey(
    grid: Grid | None, journey: Journey, screen: Screen, steps: Sequence[Entry] = ()
) -> str:
    # The cost comes last, where it stays on the screen however long the rest is.
    ending = [*(["", *map(str, steps), ""] if steps else []), *journey.facts()]
    if grid is None or not screen.holds(grid):
        return "\n".join([*([too_large(grid)] if grid else []), ends_of(journey), *ending])
    meanings = meanings_of(journey)
    history, moments = journey.history, shown_moments(journey, len(steps))
    text, used, targets = str(grid), set(meanings.values()), journey.bare_targets()
    used |= {meaning for meaning, shown in (("walker", moments), ("target", targets)) if shown}
    if history:
        grid = history.grid
        text += "".join(stay.character for stay in [*history.pieces, *history.tiles])
    marks = {meaning: _free(marks, text) for meaning, marks in _MARKS.items() if meaning in used}

    def board(moment: int, over: dict[Cell, str]) -> str:
        changed = history.characters(moment) if history else {}
        return _picture(grid, dict.fromkeys(targets, marks.get("target", "")) | changed | over)

    pieces = history.boards[0].pieces if history else {}
    seen = {cell: m for cell, m in meanings.items() if m != "route" or cell not in pieces}
    picture, panels = board(0, {cell: marks[meaning] for cell, meaning in seen.items()}), []
    for moment in moments:
        walker = dict.fromkeys(journey.cells[moment : moment + 1], marks["walker"])
        lines = board(moment, walker).split("\n")
        panels.append(Panel(f"tick {journey.first_tick + moment}", lines))
    if panels:
        picture = "\n\n".join([picture, *side_by_side(panels, min(screen.columns, _STRIP_WIDTH))])
    legend = "  ".join(f"{mark} {meaning}" for meaning, mark in marks.items())
    return "\n".join([picture, "", legend, *ending])


def shown_moments(journey: Journey, most: int) -> list[int]:
    """The start, and the moments at which the board changes: of many, some evenly spaced."""
    changes = journey.history.changes if journey.history else []
    count = min(len(changes), max(1, min(most, _MOST_BOARDS - 1)))
    return [0, *(changes[n * len(changes) // count - 1] for n in range(1, count + 1))] * bool(count)


def meanings_of(journey: Journey) -> dict[Cell, str]:
    """The most notable thing that happens on each cell of a route."""
    cells = journey.cells
    meanings = dict.fromkeys(cells, "route")
    for meaning, moments in journey.events.items():
        meanings |= {cells[moment]: meaning for moment in moments}
    return meanings | {cells[0]: "start", cells[-1]: journey.ending}


def too_large(grid: Grid) -> str:
    return f"the {size_of(grid.shape)} map is too large to print; `solve --out route.html` draws it"


def ends_of(journey: Journey) -> str:
    first, last = journey.cells[0], journey.cells[-1]
    return f"from {first} to {last}{' and off the map' if journey.leaves else ''}"


def _free(marks: str, tiles: Container[str]) -> str:
    return next((mark for mark in marks if mark not in tiles), marks[0])


def _picture(grid: Grid, marks: dict[Cell, str]) -> str:
    shown = {code: printable(tile) for tile, code in grid.tilemap.alphabet.items()}
    tiles = [shown[code] for code in grid.tilemap.codes]
    for cell, mark in marks.items():
        tiles[grid.tilemap.index(cell)] = printable(mark)
    height, width = grid.shape[-2:]
    rows = ["".join(tiles[at : at + width]) for at in range(0, len(tiles), width)]
    drawn = ["\n".join(rows[at : at + height]) for at in range(0, len(rows), height)]
    if len(drawn) > 1:
        drawn = [f"floor {number}\n{floor}" for number, floor in enumerate(drawn)]
    return "\n\n".join(drawn)
