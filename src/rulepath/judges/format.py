"""A problem's input format and constraints, as data.

`Format.read` follows this description. So do the generator, validator and shrinker of `stress`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from rulepath.arguments import Cell
from rulepath.grid import Grid
from rulepath.judges.reader import Reader
from rulepath.problem import Problem
from rulepath.quick_typing import Literal, NamedTuple

CORNERS = ((0, 0), (-1, -1))
ENDS = ("start", "goal")
_TOO_LARGE = 2**31


class ParsedCase(NamedTuple):
    grid: Grid
    numbers: dict[str, int]  # by their names in the header and the footer
    ends: tuple[Cell, ...]  # the start and the goal, where those lines give them


class Format(NamedTuple):
    """A case is a header, a map and a footer. The header and footer are lines of named numbers.

    "floors", "rows" and "cols", or "side", give the map's size; with none, the map is the rest of
    the input. "start_row", "start_col", "goal_row" and "goal_col" count from 1. Every other name
    is a key of `numbers`, except "obstacles". The map's `body` is one of:

    - "packed" or "spaced": rows of tiles
    - "costs": rows of numbers
    - "heights": a line "row col height" for each of the "obstacles"

    A range is the least and the most that the statement allows.
    """

    header: str
    sides: tuple[int, int]
    tiles: str = ""  # the floor, the wall, then any others but `marks`
    body: Literal["packed", "spaced", "costs", "heights"] = "packed"
    footer: str = ""
    numbers: Mapping[str, tuple[int, int]] = {}
    choices: tuple[str, ...] = ()  # numbers that mean nothing outside their range
    amounts: tuple[int, int] | None = None  # the range of a cost or a height
    marks: str = ""  # tiles that occur exactly once
    needs: str = ""  # a tile that occurs at least once
    doors: str = ""  # pairs of a key and its door, which must also be in `tiles`
    corners: tuple[Cell, ...] = ()  # cells that are always floor; -1 is the last row or column
    solvable: Callable[[ParsedCase], Problem] | None = None  # a problem that must have a route
    most_cases: int | None = 1  # above 1, a count comes first; None: up to a header of zeros

    @property
    def size_names(self) -> tuple[str, ...]:
        """The header's name for each axis of the map."""
        if "side" in self.header.split():
            return ("side", "side")
        return ("floors", "rows", "cols") if "floors" in self.header else ("rows", "cols")

    @property
    def axes(self) -> int:
        return len(self.size_names)

    @property
    def square(self) -> bool:
        return "side" in self.size_names

    @property
    def lists_ends(self) -> bool:
        """Whether the start and goal are given as coordinates, and so may be the same cell."""
        return "start_row" in self.header + self.footer

    def read(self, text: str, *, strict: bool = False) -> Iterator[ParsedCase]:
        """The cases, one at a time. Only with `strict` must a map's content be in range."""
        reader = Reader(text)
        if self.most_cases is None:
            while any((named := self._numbers(reader, self.header)).values()):
                yield self._case(reader, named, strict)
            return  # contest files can have text after their terminator
        for _ in range(reader.numbers("cases")[0] if self.most_cases > 1 else 1):
            yield self._case(reader, self._numbers(reader, self.header), strict)
        reader.end()

    def _numbers(self, reader: Reader, lines: str) -> dict[str, int]:
        named: dict[str, int] = {}
        for line in lines.splitlines():
            for name, value in zip(line.split(), reader.numbers(line), strict=True):
                if name in self.choices:
                    reader.check_range(name, value, *self.numbers[name])
                named[name] = value
        return named

    def _case(self, reader: Reader, named: dict[str, int], strict: bool) -> ParsedCase:
        if self.header:
            shape = tuple(named[name] for name in self.size_names)
        else:  # a map below the least size can only be a damaged one
            shape = tuple(max(size, self.sides[0]) for size in reader.remaining_shape())
        reader.check_size(*shape)
        ends = _ends(reader, named, shape)
        if self.amounts is None:
            grid = self._tiles(reader, shape, strict)
        else:
            if strict:  # a short header can ask for a vast map
                for name in self.size_names:
                    reader.check_range(name, named[name], *self.sides)
            allowed = self.amounts if strict else (0, _TOO_LARGE - 1)
            if self.body == "costs":
                grid = reader.costs(shape, allowed)
            else:
                grid = reader.heights(shape, named["obstacles"], allowed)
        for line in self.footer.splitlines():
            more = self._numbers(reader, line)
            ends += _ends(reader, more, shape)
            named |= more
        return ParsedCase(grid, named, ends)

    def _tiles(self, reader: Reader, shape: tuple[int, ...], strict: bool) -> Grid:
        floor, wall, others = self.tiles[0], self.tiles[1], self.tiles[2:]
        # Between corners a mark is only an item, so a map without exactly one still has an answer.
        once, items = ("", self.marks) if self.corners and not strict else (self.marks, "")
        owned = others.replace(self.needs, "") + items
        grid = reader.grid(*shape, walls=wall, floor=floor + self.needs, owned=owned, once=once)
        if self.needs and grid.tilemap.first(self.needs) is None:
            raise reader.error(f"the map that ends here needs at least one {self.needs!r}")
        return grid


def _ends(reader: Reader, named: dict[str, int], shape: tuple[int, ...]) -> tuple[Cell, ...]:
    return tuple(
        reader.cell(f"the {end}", named[f"{end}_row"], named[f"{end}_col"], shape)
        for end in ENDS
        if f"{end}_row" in named
    )
