"""What a walker can do in one tick."""

from __future__ import annotations

import functools
import itertools
import math
import operator
from collections.abc import Iterable, Iterator, Mapping, Set

from rulepath import arguments
from rulepath.arguments import Cell, Offset, shown
from rulepath.copying import copy_with
from rulepath.errors import InputError
from rulepath.pickling import PickledByConstructor, Recipe, by_constructor, named
from rulepath.quick_typing import Any, Literal, Self, TypeAlias

Corners: TypeAlias = "Literal['never', 'one', 'always']"
HexLayout: TypeAlias = "Literal['axial', 'doubled', 'odd-r', 'even-r', 'odd-q', 'even-q']"
Spacing: TypeAlias = float | Iterable[float]

CORNERS = ("never", "one", "always")
HEX_LAYOUTS = ("axial", "doubled", "odd-r", "even-r", "odd-q", "even-q")


class Move(PickledByConstructor):
    """One action: go by `offset` at `cost`, if no cell at an offset in `through` is a wall.

    An offset of zeros is a move on the spot, such as a turn. Moves are immutable.

    >>> Move((0, 2), cost=3, name="dash", through=[(0, 1)])
    Move((0, 2), cost=3, name='dash', through=((0, 1),))
    """

    offset: Offset
    cost: float
    name: str | None
    through: tuple[Offset, ...]
    target: Cell | None = None
    """In a rule's `step` and `cost`, the cell entered if it is one of that rule's landmarks."""

    walls_passed = 0  # how many cells of `through` may be walls
    parity: tuple[int, int] | None = None  # (axis, remainder): only from such rows or columns
    heading: Offset | None = None  # its direction, where the offset does not show it
    links: tuple[tuple[Cell, Cell], ...] | None = None  # its only edges, if it is a link
    spacing: tuple[float, ...] | None = None  # the cell sizes that gave it its cost

    def __init__(
        self,
        offset: Iterable[int],
        cost: float = 1,
        name: str | None = None,
        through: Iterable[Iterable[int]] = (),
    ) -> None:
        way = arguments.offset(offset, "a move's offset")
        passed = [
            arguments.offset(o, "each of through") for o in arguments.items(through, "through")
        ]
        if any(len(other) != len(way) for other in passed):
            raise InputError(f"through {passed} must have as many axes as the offset {way}")
        if name is not None and not isinstance(name, str):
            raise InputError(f"a move's name must be a string, not {shown(name)}")
        price = arguments.cost(cost, "a move's cost")
        self.__dict__.update(offset=way, cost=price, name=name, through=tuple(passed))

    def replace(self, **changes: Any) -> Self:
        move = object.__new__(type(self))
        move.__dict__.update(self.__dict__, **changes)
        return move

    @property
    def enters(self) -> bool:
        return any(self.offset) or self.links is not None

    def _key(self) -> tuple[object, ...]:
        return self.offset, self.cost, self.name, self.through, self.walls_passed, self.parity

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self._key() == other._key() and self.links == other.links

    def __hash__(self) -> int:
        return hash(self._key())

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError("a Move cannot be changed; make a new one")

    __delattr__ = __setattr__

    def __repr__(self) -> str:
        defaults = {"cost": 1, "name": None, "through": ()}
        given = [f", {k}={v!r}" for k, d in defaults.items() if (v := getattr(self, k)) != d]
        return f"Move({self.offset}{''.join(given)})"


class _Wait(Move):
    def __repr__(self) -> str:
        return "WAIT"

    def __reduce__(self) -> Recipe:
        return named, ("WAIT",)


WAIT: Move = _Wait((0, 0), name="wait")
"""Staying put for a tick. It costs the `wait_cost` of the problem's `Moves`."""

_AXIS_NAMES = (("below", "above"), ("up", "down"), ("left", "right"))
_STRAIGHT_2D = ((0, -1), (-1, 0), (0, 1), (1, 0))
_STRAIGHT_3D = (*((0, *offset) for offset in _STRAIGHT_2D), (-1, 0, 0), (1, 0, 0))
_AXIAL = ((0, -1), (-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1))


def _named(offset: Offset, cost: float = 1, through: Iterable[Offset] = ()) -> Move:
    axes = zip(offset, _AXIS_NAMES[-len(offset) :], strict=True)
    return Move(offset, cost, "-".join(names[way > 0] for way, names in axes if way), through)


def _neighbour(offset: Offset, cost: float, corners: str) -> Move:
    """A move to a touching cell. It passes the other cells of the box that it spans."""
    box = itertools.product(*((0, way) if way else (0,) for way in offset))
    sides = [side for side in box if any(side) and side != offset]
    rule = arguments.choice(corners, "corners", CORNERS)
    move = _named(offset, cost, () if rule == "always" else sides)
    return move.replace(walls_passed=1) if rule == "one" and sides else move


@functools.lru_cache(maxsize=16)
def _eight(diagonal_cost: float, corners: str) -> tuple[Move, ...]:
    ways = (-1, -1), (-1, 1), (1, 1), (1, -1)
    return (*_FOUR, *(_neighbour(way, diagonal_cost, corners) for way in ways))


def _spaced(move: Move, sizes: tuple[float, ...]) -> Move:
    """A move whose cost has grown with its length. One size stands for every axis."""
    axes = len(move.offset)
    if len(sizes) not in (1, axes):
        raise InputError(f"spacing {sizes} does not suit {axes}-D moves; give a size per axis")
    new, old = (sizes * axes)[:axes], move.spacing or (1,) * axes
    if not any(move.offset):
        return move
    if len(set(new)) == 1 == len(set(old)):
        cost = move.cost / old[0] * new[0]
    elif move.heading:
        raise InputError(f"hexagons have one size, so spacing cannot be {sizes}")
    else:
        before, after = (math.hypot(*map(operator.mul, move.offset, by)) for by in (old, new))
        cost = move.cost / before * after
    return move.replace(cost=arguments.cost(cost, "a move's length"), spacing=new)


def _cell_sizes(spacing: Any) -> tuple[float, ...]:
    given = arguments.plain(spacing)
    by_axis = isinstance(given, Iterable) and not isinstance(given, str | bytes | Set | Mapping)
    sizes = tuple(arguments.cost(size, "spacing") for size in (given if by_axis else [given]))
    if 0 in sizes or (by_axis and len(sizes) not in (2, 3)):
        raise InputError(f"spacing must be a size above 0, or one per axis, not {shown(given)}")
    return sizes


_FOUR = tuple(map(_named, _STRAIGHT_2D))
_SIX = tuple(map(_named, _STRAIGHT_3D))


class Moves(PickledByConstructor):
    """The moves of a problem, and whether the walker may wait.

    `wait=None` allows waiting just when a rule depends on time. `spacing` is the size of a cell,
    or its size along each axis; with it, a move costs its length.

    Listing `WAIT` among the moves is the same as `wait=True`.

    >>> [move.name for move in Moves.four()]
    ['left', 'up', 'right', 'down']
    >>> len(Moves([*Moves.four(), Move((0, 2), cost=3, through=[(0, 1)])]))
    5
    """

    in_3d: tuple[Move, ...] | None = None

    def __init__(
        self, moves: Iterable[Move | Offset], wait: bool | None = None, wait_cost: float = 1
    ) -> None:
        listed = as_moves(moves, "moves")
        self._moves = tuple(move for move in listed if move is not WAIT)
        self._wait = None if wait is None else arguments.flag(wait, "wait")
        self._wait_cost = arguments.cost(wait_cost, "wait_cost")
        if len(self._moves) < len(listed):
            if self._wait is False:
                raise InputError("WAIT is among the moves, but wait=False")
            self._wait = True

    @classmethod
    def four(
        cls, wait: bool | None = None, wait_cost: float = 1, *, spacing: Spacing | None = None
    ) -> Self:
        """Left, up, right and down; on a 3-D grid also the floors below and above."""
        moves = cls((), wait, wait_cost)
        moves._moves, moves.in_3d = _FOUR, _SIX
        return moves.with_spacing(spacing)

    @classmethod
    def eight(
        cls,
        diagonal_cost: float = math.sqrt(2),
        corners: Corners = "never",
        wait: bool | None = None,
        wait_cost: float = 1,
        *,
        spacing: Spacing | None = None,
    ) -> Self:
        """With diagonals, which may pass a wall `"never"`, at most `"one"`, or `"always"`."""
        cost = arguments.cost(diagonal_cost, "diagonal_cost")
        if spacing is not None and cost != math.sqrt(2):
            raise InputError("give diagonal_cost or spacing, not both: spacing sets every cost")
        moves = cls((), wait, wait_cost)
        moves._moves = _eight(cost, arguments.choice(corners, "corners", CORNERS))
        return moves.with_spacing(spacing)

    @classmethod
    def knight(cls, wait: bool | None = None, wait_cost: float = 1) -> Self:
        """The eight jumps of a chess knight, which pass over walls."""
        ways = itertools.product((-2, -1, 1, 2), repeat=2)
        return cls([Move(w, name="knight") for w in ways if abs(w[0] * w[1]) == 2], wait, wait_cost)

    @classmethod
    def hexagonal(
        cls, layout: HexLayout = "axial", wait: bool | None = None, wait_cost: float = 1
    ) -> Self:
        """The six neighbours of a hexagon.

        In `"axial"` each row lies half a cell right of the one above; in `"doubled"` a row uses
        every other column. `"odd-r"` and `"even-r"` shift those rows right by half a cell, and
        `"odd-q"` and `"even-q"` shift those columns down.
        """
        kind, _, line = arguments.choice(layout, "layout", HEX_LAYOUTS).partition("-")
        order = -1 if line == "q" else 1
        moves = []
        for across, along in _AXIAL:
            heading = (across, 2 * along + across)[::order]
            move = _named(heading).replace(heading=heading)
            if kind == "doubled":
                moves.append(move)
            elif kind == "axial" or across == 0:
                moves.append(move.replace(offset=(across, along)[::order]))
            else:
                for parity in (0, 1):
                    shifted = parity == (kind == "odd")
                    offset = (across, along + (across - 1) // 2 + shifted)[::order]
                    moves.append(move.replace(offset=offset, parity=(int(line == "q"), parity)))
        return cls(moves, wait, wait_cost)

    @classmethod
    def six(
        cls, wait: bool | None = None, wait_cost: float = 1, *, spacing: Spacing | None = None
    ) -> Self:
        """The six face neighbours on a 3-D grid."""
        return cls(_SIX, wait, wait_cost).with_spacing(spacing)

    @classmethod
    def twenty_six(
        cls,
        corners: Corners = "never",
        wait: bool | None = None,
        wait_cost: float = 1,
        *,
        spacing: Spacing | None = None,
    ) -> Self:
        """Every touching cell on a 3-D grid, at its Euclidean distance."""
        ways = [(w, sum(map(abs, w))) for w in itertools.product((-1, 0, 1), repeat=3)]
        slanted = [_neighbour(w, math.sqrt(n), corners) for k in (2, 3) for w, n in ways if n == k]
        return cls([*_SIX, *slanted], wait, wait_cost).with_spacing(spacing)

    @property
    def wait(self) -> bool | None:
        return self._wait

    @property
    def wait_cost(self) -> float:
        return self._wait_cost

    @property
    def spacing(self) -> tuple[float, ...] | None:
        """The size of a cell along each axis, if the moves were made with one."""
        return next((move.spacing for move in self._moves if move.spacing), None)

    def with_spacing(self, spacing: Spacing | None) -> Self:
        """The same moves between cells of this size: each cost grows as its move's length does."""
        if spacing is None:
            return self
        sizes, moves = _cell_sizes(spacing), self.with_wait(self._wait)
        moves._moves = tuple(_spaced(move, sizes) for move in self.on_axes(len(sizes)))  # noqa: SLF001
        # Moves that suit grids of both kinds still do, unless the sizes say which kind is meant.
        suits_both = self.in_3d and len(sizes) == 1
        moves.in_3d = tuple(_spaced(m, sizes) for m in self.on_axes(3)) if suits_both else None
        return moves

    def with_wait(self, wait: bool | None) -> Self:
        """The same moves, with waiting allowed, forbidden or left to the rules."""
        return copy_with(self, _wait=wait)

    def on_axes(self, axes: int) -> tuple[Move, ...]:
        """The moves that these are on a 2-D or a 3-D grid."""
        return self.in_3d if axes == 3 and self.in_3d else self._moves

    def __iter__(self) -> Iterator[Move]:
        return iter(self._moves)

    def __len__(self) -> int:
        return len(self._moves)

    def __reduce__(self) -> Recipe:
        return by_constructor(self, moves=self._moves)

    def __repr__(self) -> str:
        return f"Moves({list(self._moves)}, wait={self._wait}, wait_cost={self._wait_cost})"


def as_moves(moves: Any, what: str) -> tuple[Move, ...]:
    """Distinct moves, from one `Move` or a collection of moves and offsets."""
    moves = arguments.plain(moves)
    if isinstance(moves, str) or not isinstance(moves, (Move, Iterable)):
        raise InputError(
            f"{what} must be a list of moves, or a set such as Moves.four(), not {shown(moves)}"
        )
    listed = [moves] if isinstance(moves, Move) else arguments.items(moves, what)
    made = [move if isinstance(move, Move) else Move(move) for move in listed]
    return tuple(
        dict.fromkeys(sorted(made, key=repr) if isinstance(moves, (set, frozenset)) else made)
    )
