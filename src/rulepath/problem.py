"""`Problem`: a grid, ends, moves and rules, compiled once and asked any number of times."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from rulepath.arguments import Cell, shown
from rulepath.array_types import ArrayLike, Floats
from rulepath.copying import copy_with
from rulepath.errors import OUT_OF_MEMORY, InputError, LimitError, may_run_out
from rulepath.grid import Grid
from rulepath.model.board import UnknownTileError
from rulepath.model.rule import Rule
from rulepath.model.transition import Model, State
from rulepath.moves import Move, Moves
from rulepath.pickling import Recipe, call
from rulepath.places import Beside, CellsBeside, Weighted
from rulepath.problem_arguments import as_grid, checked_rules, with_floor, with_remedy
from rulepath.quick_typing import Any, Self, TypeAlias
from rulepath.route import Goal, Route, Step
from rulepath.search.answering import find_field, find_route
from rulepath.search.ends import (
    Ends,
    KernelGoal,
    check_starts,
    for_the_kernel,
    goal_ends,
    indices_of,
    plain_query,
    start_ends,
)
from rulepath.search.limits import Limits, MemoryLimitError
from rulepath.search.planner import Planner
from rulepath.search.query import TO_CELLS, TO_NOTHING, Query
from rulepath.search.templates import planner_for
from rulepath.snapshot import Snapshot

Places: TypeAlias = Cell | str | Iterable[Cell | str]

# A stopped search leaves a smaller mode table than this for the next, and drops a larger one.
_TABLE_BYTES_KEPT = 2**26
_NO_LIMITS = Limits()
_FOUR = Moves.four()
_MAY_NAME_TILES = str, Weighted


class Problem:
    """A search problem. It never changes, can be pickled, and may be used from several threads.

    `start` and `goal` are a cell, tiles, or several of either, of which the best pair wins. They
    default to the tiles "S" and "G". Either may be a boolean mask or `Weighted`, and `goal` may be
    `Beside` something, `ANYWHERE` or `OUTSIDE`.

    A bare dict of ends is only its keys, and warns if its values are numbers that differ.

    >>> import rulepath as rp
    >>> problem = rp.Problem(rp.Grid.from_text("S#.#G\\n....."), rules=[rp.BreakWalls(2)])
    >>> problem.solve().cost, problem.solve(goal=(0, 2)).cost
    (4, 2)
    """

    assumed: Sequence[str] = ()
    """After `load`: the choices that the file left open, as the command prints them."""

    @may_run_out
    def __init__(
        self,
        grid: Grid | str | ArrayLike,
        start: Places | None = None,
        goal: Places | Beside | Goal | None = None,
        moves: Moves | Iterable[Move] | None = None,
        rules: Iterable[Rule] = (),
    ) -> None:
        grid = grid if isinstance(grid, Grid) else as_grid(grid)
        moves = _FOUR if moves is None else moves
        self._moves = moves if isinstance(moves, Moves) else Moves(moves)
        self._rules = checked_rules(rules)
        if isinstance(start, _MAY_NAME_TILES) or isinstance(goal, _MAY_NAME_TILES):
            grid = with_floor(grid, self._rules, start, goal)
        try:
            self._stand_on(planner_for(grid, self._moves, self._rules))
        except UnknownTileError as error:
            raise with_remedy(error, grid) from None
        # An end that was not given follows its tile, even one that is put down later.
        self._default_ends = "S" * (start is None) + "G" * (goal is None)
        self._set_start(start)
        self._set_goal(goal)

    def _stand_on(self, planner: Planner) -> None:
        self.planner, self.model, self._grid = planner, planner.model, planner.model.board.drawn

    def _set_start(self, start: Any) -> None:
        # A missing end is no error yet: a query may give it, and distances() needs no goal.
        is_there = start is not None or self._has_default("S")
        self._starts = start_ends(self.model, start, _NO_LIMITS) if is_there else None

    def _set_goal(self, goal: Any, limits: Limits = _NO_LIMITS) -> None:
        is_there = goal is not None or self._has_default("G")
        self._goals = goal_ends(self.model, goal, limits) if is_there else None
        self._kernel_goal = self._goals and for_the_kernel(self._goals)

    def _has_default(self, tile: str) -> bool:
        return tile not in self.model.board.owned and self._grid.tilemap.first(tile) is not None

    def _as_given(self, ends: Ends | Goal | None, default_tile: str) -> Any:
        if default_tile in self._default_ends:
            return None
        return ends.as_given(self._grid.tilemap) if isinstance(ends, Ends) else ends

    @property
    def grid(self) -> Grid:
        return self._grid

    @property
    def moves(self) -> Moves:
        return self._moves

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self._rules

    @property
    def start(self) -> tuple[Cell, ...] | None:
        """The start cells, or None if the problem has none of its own."""
        return None if self._starts is None else self._starts.cells(self._grid.tilemap)

    @property
    def goal(self) -> tuple[Cell, ...] | Goal | None:
        """The goal cells, `ANYWHERE` or `OUTSIDE`, or None if the problem has none of its own."""
        goals = self._goals
        return goals.cells(self._grid.tilemap) if isinstance(goals, Ends) else goals

    def solve(
        self,
        start: Places | None = None,
        goal: Places | Beside | Goal | None = None,
        *,
        after: Step | Snapshot | None = None,
        avoid: Places | None = None,
        timeout: float | None = None,
        max_memory: float | None = None,
    ) -> Route | None:
        """A cheapest route, or None when it is proven that there is none.

        `after` is a step of an earlier route, of this problem or one with the same rules. The new
        route goes on from that cell, tick, rule states and board, and counts its cost from 0.

        `avoid` is cells, tiles or a mask that are unbreakable walls for this query, except where
        the walker stands at a start. Their tiles stay under them, so a goal or an item there is out
        of reach; see `Beside`.

        Raises `LimitError` after `timeout` seconds, or if the search needs more than `max_memory`
        bytes, by default 2 GiB.

        `after` may also be one of a route's `boards`. Its cell may be a wall, since the walker may
        be in one that it broke. A changed grid still shows moving walls and hazards as they were at
        tick 0.
        """
        return self.solve_within(start, goal, after, Limits(timeout, max_memory), avoid)

    def distances(
        self,
        start: Places | None = None,
        *,
        after: Step | Snapshot | None = None,
        avoid: Places | None = None,
        timeout: float | None = None,
        max_memory: float | None = None,
    ) -> Floats:
        """The least cost from the start to each cell, `inf` where there is no route.

        It needs no goal, and ignores what rules demand of a route's end.

        >>> Problem("S.#.").distances()
        array([[ 0.,  1., inf, inf]])
        """
        limits = Limits(timeout, max_memory)
        try:
            query = self.query_without_goal(start, after, limits)
            return find_field(self.planner_avoiding(avoid, query.starts, limits), query, limits)
        except (LimitError, MemoryError, KeyboardInterrupt) as error:
            raise self.forget_tables(error) from None

    @may_run_out
    def replace(
        self,
        tiles: Mapping[Any, str] | None = None,
        *,
        heights: Mapping[Any, float] | None = None,
        costs: Mapping[Any, float] | None = None,
    ) -> Self:
        """The same problem on `grid.replace(...)`, in a time that does not grow with the grid.

        This problem and its routes stay as they are. An end that was named by a tile follows that
        tile. The whole map is compiled again for a tile or a range of numbers that is new to it,
        when a tile comes or goes whose place a rule has looked up (a key, a portal, an item, a wall
        under `Hazard`), and now and then after very many edits.

        >>> problem = Problem("S.G\\n...")
        >>> problem.replace({(0, 1): "#"}).solve().cost, problem.solve().cost
        (4, 2)
        """
        from rulepath.changes import read_change
        from rulepath.search.versions import edited_planner

        tilemap, tile_of_code = self._grid.tilemap, self.model.board.tile_of_code
        change = read_change(tilemap, tiles, heights, costs)
        changed: Self = copy_with(self)
        changed._stand_on(edited_planner(self.planner, self._moves, change))
        touched = {*change.tiles.values(), *[tile_of_code[tilemap.code(i)] for i in change.tiles]}
        starts, goals, is_new = self._starts, self._goals, not changed.planner.is_edited
        if is_new or "S" in touched or _may_differ(starts, touched):
            changed._set_start(self._as_given(starts, "S"))
        elif starts and change.tiles:
            check_starts(changed.model, starts.indices, change.tiles)
        if is_new or "G" in touched or _may_differ(goals, touched) or tilemap.no_data:
            changed._set_goal(self._as_given(goals, "G"))
        return changed

    def __reduce__(self) -> Recipe:
        ends = self._as_given(self._starts, "S"), self._as_given(self._goals, "G")
        given = self._grid, *ends, self._moves, self._rules
        return call("Problem", *given) if type(self) is Problem else (type(self), given)

    def __repr__(self) -> str:
        ends = f"start={_ends_text(self.start)}, goal={_ends_text(self.goal)}"
        return f"Problem({self._grid!r}, {ends}, rules={list(self._rules)})"

    def solve_within(
        self,
        start: Any,
        goal: Any,
        after: Step | Snapshot | None,
        limits: Limits,
        avoid: Any = None,
    ) -> Route | None:
        try:
            is_plain = start is not None and after is None and avoid is None
            if is_plain and (query := plain_query(self.model, start, goal)):
                return find_route(self.planner, query, limits)
            planner, query = self._prepared(start, goal, after, limits, avoid)
            return find_route(planner, query, limits)
        except (LimitError, MemoryError, KeyboardInterrupt) as error:
            raise self.forget_tables(error) from None

    def forget_tables(self, stop: BaseException) -> BaseException:
        """Let go of a mode table that may have filled memory. Returns what to raise for `stop`."""
        kept = self.planner.table_bytes
        out_of_memory = isinstance(stop, MemoryLimitError | MemoryError)
        if out_of_memory or kept > _TABLE_BYTES_KEPT:
            stop.__traceback__ = None  # its frames hold the table, and perhaps a field
            try:  # noqa: SIM105 (a judge should not wait for contextlib)
                self.planner = self.planner.with_empty_table() if kept else self.planner
            except MemoryError:
                pass
        if isinstance(stop, MemoryError):
            return LimitError(f"the search stopped: {OUT_OF_MEMORY}")
        return LimitError(*stop.args) if out_of_memory else stop

    def query_without_goal(
        self, start: Any = None, after: Step | Snapshot | None = None, limits: Limits = _NO_LIMITS
    ) -> Query:
        starts, origin, start_costs = self._departure(start, after, limits)
        return Query(starts, TO_NOTHING, [], origin, start_costs)

    def query(
        self,
        start: Any = None,
        goal: Any = None,
        after: Step | Snapshot | None = None,
        limits: Limits = _NO_LIMITS,
    ) -> Query:
        return self._prepared(start, goal, after, limits, None)[1]

    def with_goal(self, goal: Any, limits: Limits) -> Self:
        """It shares all that is compiled."""
        changed: Self = copy_with(self, _default_ends=self._default_ends.replace("G", ""))
        changed._set_goal(goal, limits)
        return changed

    def planner_avoiding(self, avoid: Any, starts: list[int], limits: Limits) -> Planner:
        cells = [] if avoid is None else indices_of(self._grid.tilemap, avoid, "avoid", limits)
        from rulepath.search.versions import avoiding_planner

        return avoiding_planner(self.planner, cells, starts)

    def kernel_goal(self, goal: Any, model: Model, limits: Limits) -> KernelGoal:
        """A query's goal, or else the problem's own. `model` may have cells to avoid."""
        tilemap, own = model.tilemap, self._goals
        if goal is None and self._kernel_goal:
            if not (model.board.barred and isinstance(own, Ends) and own.beside):
                return self._kernel_goal
            goal = own.beside  # an avoided cell may be in the way
        elif (index := tilemap.plain_index(goal)) >= 0 and not tilemap.no_data:
            return TO_CELLS, [index], ()
        return for_the_kernel(goal_ends(model, goal, limits))

    def _prepared(
        self, start: Any, goal: Any, after: Step | Snapshot | None, limits: Limits, avoid: Any
    ) -> tuple[Planner, Query]:
        starts, origin, start_costs = self._departure(start, after, limits)
        planner = self.planner if avoid is None else self.planner_avoiding(avoid, starts, limits)
        kind, goals, goal_costs = self.kernel_goal(goal, planner.model, limits)
        return planner, Query(starts, kind, goals, origin, start_costs, goal_costs)

    def _departure(
        self, start: Any, after: Step | Snapshot | None, limits: Limits
    ) -> tuple[list[int], State, Sequence[float]]:
        """The starts, the state that they share, and their costs."""
        model, tilemap = self.model, self._grid.tilemap
        if after is not None:
            if start is not None:
                raise InputError(
                    "give start or after, not both: after holds the cell to go on from"
                )
            from rulepath.model.resuming import resume

            origin = resume(model, after)
            return [tilemap.index(origin.cell or ())], origin, ()
        if (index := tilemap.plain_index(start)) >= 0 and tilemap.code(index) in model.safe_codes:
            return [index], model.origin, ()
        ends = (start is None and self._starts) or start_ends(model, start, limits)
        return ends.indices, model.origin, ends.costs


def _may_differ(ends: Ends | Goal | None, touched: set[str]) -> bool:
    """Whether they may come to other cells once these tiles have been put down or taken away."""
    return isinstance(ends, Ends) and bool(ends.beside or touched.intersection(ends.named or ()))


def _ends_text(ends: tuple[Cell, ...] | Goal | None) -> str:
    if isinstance(ends, Weighted):
        return f"Weighted({shown(dict(zip(ends, ends.costs, strict=True)))})"
    if isinstance(ends, CellsBeside):
        return repr(ends.beside)
    return shown(list(ends) if isinstance(ends, tuple) else ends)


def find_path(
    grid_or_walls: Grid | str | ArrayLike,
    start: Places | None = None,
    goal: Places | Beside | Goal | None = None,
    moves: Moves | Iterable[Move] | None = None,
    rules: Iterable[Rule] = (),
    *,
    avoid: Places | None = None,
    timeout: float | None = None,
    max_memory: float | None = None,
) -> Route | None:
    """`Problem(...).solve()` in one call, on a `Grid`, an array of walls or a text map.

    >>> find_path([[0, 1], [0, 0]], (0, 0), (1, 1)).cells
    [(0, 0), (1, 0), (1, 1)]
    """
    problem = Problem(grid_or_walls, start, goal, moves, rules)
    return problem.solve(avoid=avoid, timeout=timeout, max_memory=max_memory)


def distances(
    grid_or_walls: Grid | str | ArrayLike,
    start: Places | None = None,
    moves: Moves | Iterable[Move] | None = None,
    rules: Iterable[Rule] = (),
    *,
    avoid: Places | None = None,
    timeout: float | None = None,
    max_memory: float | None = None,
) -> Floats:
    """`Problem(...).distances()` in one call.

    >>> distances([[0, 1], [0, 0]], (0, 0))
    array([[ 0., inf],
           [ 1.,  2.]])
    """
    problem = Problem(grid_or_walls, start, None, moves, rules)
    return problem.distances(avoid=avoid, timeout=timeout, max_memory=max_memory)
