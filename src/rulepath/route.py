"""The answer to a query, and the two goals that are not cells."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import chain

from rulepath.arguments import Cell
from rulepath.array_types import Array
from rulepath.display import Result
from rulepath.errors import OUT_OF_MEMORY, InputError, LimitError, may_run_out
from rulepath.moves import Move
from rulepath.pickling import PublicConstant, Recipe, call
from rulepath.quick_typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol
from rulepath.snapshot import BoardStates, Snapshot

if TYPE_CHECKING:
    from typing import Final  # pyright knows it only from here


class Goal(PublicConstant):
    ANYWHERE = "anywhere"
    OUTSIDE = "outside"


ANYWHERE: Final = Goal.ANYWHERE
"""As a goal: any cell, as soon as every rule accepts."""

OUTSIDE: Final = Goal.OUTSIDE
"""As a goal: a step off the map, which counts but adds no cell."""


class RuleStates(tuple[Hashable, ...]):
    """The `states` of a `Step`. They know what rules they are of, so that `after=` can check."""

    __slots__ = ()
    kinds: ClassVar[tuple[str, ...]]  # the names of the rules' classes

    @staticmethod
    @cache
    def of_kinds(kinds: tuple[str, ...]) -> type[RuleStates]:
        return type("RuleStates", (RuleStates,), {"__slots__": (), "kinds": kinds})

    def __reduce__(self) -> Recipe:
        return tuple, (tuple(self),)


class Step(NamedTuple):
    """One action of a route, and how things stand after it."""

    move: Move
    cell: Cell | None
    """None after a step off the map."""
    tick: int
    cost: float
    """The cost so far."""
    states: tuple[Hashable, ...]
    """One per rule, in the problem's order; None for a rule that keeps no state."""

    def __reduce__(self) -> Recipe:
        return call("Step", *self)


class RouteParts(Protocol):
    """A `model.trace.Trace`, or what a pickle keeps of one."""

    @property
    def axes(self) -> int: ...
    def coordinates(self) -> bytearray: ...
    def steps(self) -> list[Step]: ...
    def spent(self) -> dict[str, int]: ...
    def first_board(self) -> Snapshot: ...
    def waypoints(self) -> list[Cell]: ...


def cells_of(trace: RouteParts) -> list[Cell]:
    numbers = iter(memoryview(trace.coordinates()).cast("i"))
    return list(zip(*[numbers] * trace.axes, strict=True))


def coordinates_of(cells: Iterable[Cell]) -> bytearray:
    from array import array

    return bytearray(array("i", chain.from_iterable(cells)))


class _StoredTrace(NamedTuple):
    """What a pickled route keeps in place of its problem."""

    axes: int
    stored_coordinates: bytes
    stored_steps: list[Step]
    stored_spent: dict[str, int]
    stored_board: Snapshot | None = None  # the first, if the board can change

    def coordinates(self) -> bytearray:
        return bytearray(self.stored_coordinates)

    def steps(self) -> list[Step]:
        return list(self.stored_steps)

    def spent(self) -> dict[str, int]:
        return dict(self.stored_spent)

    def first_board(self) -> Snapshot:
        if self.stored_board is None:
            raise InputError("a pickled route keeps its boards only if a rule can change them")
        return self.stored_board

    def waypoints(self) -> list[Cell]:
        raise InputError("a pickled route leaves its map behind; take waypoints() before pickling")


class Route(Result):
    """A cheapest route. `numpy.asarray(route)` gives its cells as an array.

    >>> import rulepath as rp
    >>> route = rp.find_path([[0, 1, 0]], (0, 0), (0, 2), rules=[rp.BreakWalls(1)])
    >>> route.cost, route.cells, route.spent
    (2, [(0, 0), (0, 1), (0, 2)], {'breaks': 1})
    >>> route.steps[0]
    Step(move=Move((0, 1), name='right'), cell=(0, 1), tick=1, cost=1, states=(0,))
    """

    __slots__ = ("_boards", "_cells", "_cost", "_steps", "stopped", "trace")

    def __init__(self, cost: float, trace: RouteParts) -> None:
        self._cost = cost
        self.trace = trace
        # For a route that ends short of its goal: why, and that goal. See `stopping`.
        self.stopped: tuple[str, tuple[Cell, ...] | Goal | None] | None = None
        self._cells: list[Cell] | None = None
        self._steps: list[Step] | None = None
        self._boards: list[Snapshot] | None = None

    @property
    def cost(self) -> float:
        """The total; an int when every cost in the problem is whole."""
        return self._cost

    @property
    @may_run_out
    def cells(self) -> list[Cell]:
        """The start, then the cell after each tick, so a wait repeats a cell."""
        if self._cells is None:
            self._cells = cells_of(self.trace)
        return self._cells

    @property
    @may_run_out
    def steps(self) -> list[Step]:
        """One `Step` per action."""
        if self._steps is None:
            self._steps = self.trace.steps()
        return self._steps

    @property
    @may_run_out
    def boards(self) -> list[Snapshot]:
        """The board at the start, then after each action: its `grid` and its `pieces`."""
        if self._boards is None:
            first = self.trace.first_board()
            self._boards = [
                first,
                *(Snapshot(first.first_grid, step) for step in self.trace.steps()),
            ]
        return self._boards

    @property
    @may_run_out
    def spent(self) -> dict[str, int]:
        """How much of each budget the route used, such as `{"breaks": 1, "stamina": 7}`."""
        return self.trace.spent()

    def waypoints(self) -> list[Cell]:
        """The cells at which the route turns, once it is pulled straight by line of sight.

        A line between two centres touches no wall, not even at a corner, and is no dearer than the
        steps that it replaces. Raises `InputError` if a rule has state or depends on time.

        >>> import rulepath as rp
        >>> rp.find_path("S...\\n....\\n...G").waypoints()
        [(0, 0), (2, 3)]
        """
        return self.trace.waypoints()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        import numpy as np

        try:  # `may_run_out` would take as long as the rest does on a short route
            numbers, axes = self.trace.coordinates(), self.trace.axes
            cells: Array = np.ndarray((len(numbers) // (4 * axes), axes), "i", numbers)
            return cells if dtype is None else cells.astype(dtype, copy=False)
        except MemoryError:
            pass
        raise LimitError(OUT_OF_MEMORY)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        return hash(self) == hash(other) and self._compared() == other._compared()

    def __hash__(self) -> int:
        return hash((self._cost, bytes(self.trace.coordinates())))

    def __reduce__(self) -> Recipe:
        cost, parts = self.stored()
        recipe = call("Route.from_parts", cost, *parts)
        return (*recipe, (None, {"stopped": self.stopped})) if self.stopped else recipe

    @classmethod
    def from_parts(cls, cost: float, *parts: Any) -> Route:
        """What pickles call, with the fields of `_StoredTrace`. A new field needs a default."""
        return cls(cost, _StoredTrace(*parts))

    def __repr__(self) -> str:
        numbers, axes = memoryview(self.trace.coordinates()).cast("i"), self.trace.axes
        return f"<Route from {tuple(numbers[:axes])} to {tuple(numbers[-axes:])}, cost {self.cost}>"

    def stopping(self, why: str, goal: tuple[Cell, ...] | Goal | None) -> Route:
        """Notes that its last cell is no goal, but "lost", "nearest" or a "fault"."""
        self.stopped = why, goal
        return self

    def stored(self) -> tuple[float, _StoredTrace]:
        """The route afresh, since callers may have changed the lists `cells` and `steps`."""
        trace = self.trace
        parts = _StoredTrace(trace.axes, bytes(trace.coordinates()), trace.steps(), trace.spent())
        if not isinstance(trace, _StoredTrace) or trace.stored_board:
            first = trace.first_board()
            if isinstance(first.step.states, BoardStates):
                parts = parts._replace(stored_board=first)
        return self._cost, parts

    def _compared(self) -> tuple[object, ...]:
        return self._cost, self.trace.steps(), self.trace.spent(), self.trace.coordinates()
