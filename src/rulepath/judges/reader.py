"""Reads a judge's input line by line, and names the place of anything wrong."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable

from rulepath import decoding
from rulepath.arguments import Cell, counted, shown
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.textmap import TextMap
from rulepath.tilemap import TileMap

MAX_CELLS = 20_000**2
_SEPARATORS = ' \t,;"'
_BLANK_SEPARATORS = str.maketrans(_SEPARATORS, " " * len(_SEPARATORS))
_DROP_SEPARATORS = str.maketrans("", "", _SEPARATORS)


class Reader:
    """A title, blank lines, margins, quotes and separators between a map's tiles are ignored."""

    def __init__(self, text: str) -> None:
        # It is not split into lines, since each copy of a large map takes as long as a search.
        self._text = decoding.tidied(text)
        if "`" in text:
            self._text = "\n".join(decoding.unfenced(self._text.split("\n")))
        self._at = 0  # where the next line begins
        self._passed = 0  # the number of lines before that
        self._title = 0  # the number of the title's last line
        self.line = 0  # the number of the line last read

    def error(self, cause: str, column: int | None = None) -> InputError:
        return InputError(f"line {self.line}{f', column {column}' if column else ''}: {cause}")

    def at_end(self) -> bool:
        while self._at < len(self._text) and not (line := self._peek()).strip(_SEPARATORS).strip():
            self._pass(len(line))
        return self._at >= len(self._text)

    def end(self) -> None:
        if not self.at_end():
            extra = shown(self._take("").strip())
            raise self.error(
                f"expected the end of the input, but found {extra}; is a count too small?"
            )

    def numbers(self, names: str) -> list[int]:
        """A line with a whole number for each word of `names`."""
        return self.row_of_numbers(len(names.split()), f"`{names}`")

    def row_of_numbers(self, count: int, what: str) -> list[int]:
        if plain := self._plain_numbers(count):
            return plain
        self._skip_title(lambda words: len(words) == count and all(map(str.isdigit, words)))
        line = self._take(what).translate(_BLANK_SEPARATORS)
        words = line.split()
        if len(words) != count:
            raise self.error(
                f"expected {what}, {counted(count, 'number')}, "
                f"but found {len(words)}: {shown(line.strip())}"
            )
        for index, word in enumerate(words):
            digits = word[word[0] in "+-" :]
            if not (digits.isascii() and digits.isdigit() and len(digits) < 100):
                raise self.error(
                    f"{shown(word)} in {what} is not a whole number", _column(line, index)
                )
            if int(word) < 0:
                raise self.error(f"{word} in {what} must be at least 0", _column(line, index))
        return list(map(int, words))

    def check_range(self, name: str, value: int, least: int, most: int) -> None:
        if not least <= value <= most:
            raise self.error(out_of_range(name, value, least, most))

    def check_size(self, *shape: int) -> None:
        size = " x ".join(map(str, shape))
        if min(shape) < 1:
            raise self.error(f"a map of {size} has no cells")
        if math.prod(shape) > MAX_CELLS:
            raise self.error(f"a map of {size} is over the limit of {MAX_CELLS:,} cells")

    def cell(self, what: str, row: int, col: int, shape: tuple[int, ...]) -> Cell:
        """A cell that the line just read gave counting from 1."""
        if not (1 <= row <= shape[0] and 1 <= col <= shape[1]):
            raise self.error(
                f"{what} ({row}, {col}) is off the grid, which has rows 1 to {shape[0]} "
                f"and columns 1 to {shape[1]}"
            )
        return row - 1, col - 1

    def remaining_shape(self) -> tuple[int, int]:
        """The number of lines left and their commonest length, for a map without a header."""
        self._skip_title(lambda words: _is_drawn("".join(words)))
        widths = [len(row) for line in self._text[self._at :].split("\n") if (row := _packed(line))]
        return len(widths), Counter(widths).most_common(1)[0][0] if widths else 0

    def grid(self, *shape: int, walls: str, floor: str, owned: str = "", once: str = "") -> Grid:
        """A map of these tiles, with exactly one cell of each tile in `once`."""
        self.check_size(*shape)
        height, width = math.prod(shape[:-1]), shape[-1]
        tiles = walls + floor + owned + once
        rows, numbers = self._clean_rows(height, width) or self._rows(height, width, tiles)
        source = TextMap([], numbers) if len(shape) == 2 else None
        grid = Grid.holding(TileMap.from_rows(rows, shape, walls, floor + once, source))
        if strange := grid.tilemap.first(set(grid.tilemap.alphabet).difference(tiles)):
            self.line = numbers[grid.tilemap.index(strange) // width]
            self._refuse_strange_tile(self._text.split("\n")[self.line - 1], tiles)
            raise self.error(f"row {strange[-2] + 1} has fewer than {width} cells")
        for tile in once:
            if len(cells := grid.find(tile)) != 1:
                raise InputError(
                    f"lines {numbers[0]} to {numbers[-1]}: the map needs one {tile!r}, "
                    f"but has {len(cells)}"
                )
        return grid

    def costs(self, shape: tuple[int, ...], allowed: tuple[int, int]) -> Grid:
        from rulepath.judges.open_ground import with_costs

        costs: list[int] = []
        for number in range(1, shape[0] + 1):
            row = self.row_of_numbers(shape[1], f"row {number} of {shape[0]}")
            for extreme in (min, max):
                self.check_range("a cost", extreme(row), *allowed)
            costs += row
        return with_costs(shape, costs)

    def heights(self, shape: tuple[int, ...], count: int, allowed: tuple[int, int]) -> Grid:
        """Level ground but for `count` obstacles."""
        from rulepath.judges.open_ground import with_obstacles

        obstacles = {}
        for number in range(1, count + 1):
            plain = self._plain_numbers(3)
            row, col, height = plain or self.row_of_numbers(3, f"obstacle {number} of {count}")
            self.check_range("the height", height, *allowed)
            row, col = self.cell("the obstacle", row, col, shape)
            obstacles[row * shape[1] + col] = height
        return with_obstacles(shape, obstacles)

    def _plain_numbers(self, count: int) -> list[int] | None:
        """The next line's numbers, if it needs no care: an input can have 100,000 such lines."""
        end = self._text.find("\n", self._at)
        words = self._text[self._at : end].split() if end >= 0 else []
        digits = "".join(words)
        if len(words) != count or not (digits.isascii() and digits.isdigit()):
            return None
        if len(digits) >= 100 and max(map(len, words)) >= 100:
            return None
        self._at = end + 1
        self.line = self._passed = self._passed + 1
        return list(map(int, words))

    def _clean_rows(self, height: int, width: int) -> tuple[list[str], list[int]] | None:
        """The next lines, joined into one, if they need no care: far faster than `_rows`."""
        length = height * (width + 1) - 1
        line_ends = self._text[self._at + width : self._at + length + 1 : width + 1]
        if line_ends.strip("\n"):
            return None
        joined = self._text[self._at : self._at + length].replace("\n", "")
        if len(joined) != height * width or not _is_packed(joined):
            return None
        self.line = self._pass(length, height)
        return [joined], list(range(self.line - height + 1, self.line + 1))

    def _rows(self, height: int, width: int, tiles: str) -> tuple[list[str], list[int]]:
        rows, numbers = [], []
        for index in range(1, height + 1):
            line = self._take(f"row {index} of {height}")
            rows.append(_packed(line))
            numbers.append(self.line)
            if len(rows[-1]) != width:
                self._refuse_strange_tile(line, tiles)
                raise self.error(f"row {index} has {counted(len(rows[-1]), 'cell')}, not {width}")
        return rows, numbers

    def _skip_title(self, opens_input: Callable[[list[str]], bool]) -> None:
        """Pass first lines such as "Sample Input 1", if what follows them is a proper opening."""
        if self.line:
            return
        title, before = 0, (self._at, self._passed)
        while self._at < len(self._text):
            words = (line := self._peek()).translate(_BLANK_SEPARATORS).split()
            if words and not _is_title(line, words):
                if not opens_input(words):
                    break
                self._title = title
                return
            number = self._pass(len(line))
            title = number if words else title
        self._at, self._passed = before

    def _take(self, what: str) -> str:
        if self.at_end():
            cause = "the input ends" if self.line else "the input is empty"
            cause += f"; line {self._title} was read as a title" if self._title else ""
            raise InputError(f"line {self.line + 1}: expected {what}, but {cause}")
        self.line = self._pass(len(line := self._peek()))
        return line

    def _peek(self) -> str:
        end = self._text.find("\n", self._at)
        return self._text[self._at : end if end >= 0 else None]

    def _pass(self, length: int, lines: int = 1) -> int:
        """Moves past some lines and their last line break. Returns the number of the last."""
        self._at += length + 1
        self._passed += lines
        return self._passed

    def _refuse_strange_tile(self, line: str, tiles: str) -> None:
        for column, tile in enumerate(line, 1):
            if tile not in tiles + _SEPARATORS:
                raise self.error(f"{tile!r} is not one of this problem's tiles, {tiles!r}", column)


def out_of_range(name: str, value: int, least: int, most: int) -> str:
    return f"{name} is {value}, but must be {f'{least} to {most}' if least < most else least}"


def _is_title(line: str, words: list[str]) -> bool:
    return not (words[0][0].isdigit() or sum(map(str.isalpha, line)) < 2 or _is_drawn(line))


def _is_drawn(line: str) -> bool:
    """Whether a line is mostly walls and floor, and so a row even if it has letters in it."""
    row = _packed(line)
    return 2 * (row.count(".") + row.count("#")) >= len(row)


def _is_packed(line: str) -> bool:
    return not any(separator in line for separator in _SEPARATORS)


def _packed(line: str) -> str:
    return line.translate(_DROP_SEPARATORS).strip()


def _column(line: str, word_index: int) -> int:
    return len(line) - len(line.split(None, word_index)[-1].lstrip()) + 1
