"""Turns the ways users give a start and a goal into checked cells."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from rulepath import arguments
from rulepath._kernel import plain_indices
from rulepath.arguments import Cell
from rulepath.errors import InputError, remedy, warn
from rulepath.model.rule import Rule, restriction_of
from rulepath.model.transition import Model
from rulepath.places import Beside, CellsBeside, Weighted, as_mask
from rulepath.quick_typing import Any, NamedTuple, TypeAlias
from rulepath.route import OUTSIDE, Goal
from rulepath.search.limits import Limits
from rulepath.search.query import TO_ANYWHERE, TO_CELLS, TO_NOTHING, TO_OUTSIDE, GoalKind, Query
from rulepath.tilemap import TileMap

KernelGoal: TypeAlias = tuple[GoalKind, list[int], Sequence[float]]


class Ends(NamedTuple):
    """Distinct starts or goals, in the order given."""

    indices: list[int]
    costs: Sequence[float] = ()  # one for each, or none
    beside: Beside | None = None  # what they were worked out from
    named: Any = None  # the places as given, if a tile is among them

    def cells(self, tilemap: TileMap) -> tuple[Cell, ...]:
        """As a `Problem` shows them. Given to another problem, they keep their whole meaning."""
        cells = map(tilemap.cell, self.indices)
        if self.beside:
            return CellsBeside.of(self.beside, cells)
        return Weighted(self.by_cell(tilemap)) if self.costs else tuple(cells)

    def as_given(self, tilemap: TileMap) -> Any:
        """What names them on a changed map, where a tile may stand on other cells."""
        return self.beside or self.named or self.cells(tilemap)

    def by_cell(self, tilemap: TileMap) -> dict[Cell, float]:
        costs = self.costs or [0] * len(self.indices)
        return dict(zip(map(tilemap.cell, self.indices), costs, strict=True))


def plain_query(model: Model, start: Any, goal: Any) -> Query | None:
    """The commonest query, from one cell to another, unless it needs the checks below.

    On a small map those take longer than the search.
    """
    tilemap = model.tilemap
    if (indices := plain_indices([start, goal], tilemap.shape)) and not tilemap.no_data:
        first, last = indices
        if tilemap.code(first) in model.safe_codes:
            return Query([first], TO_CELLS, [last], model.origin)
    return None


def start_ends(model: Model, start: Any, limits: Limits) -> Ends:
    """There may be millions, so finding them counts towards the timeout."""
    tilemap = model.tilemap
    if (index := tilemap.plain_index(start)) >= 0 and tilemap.code(index) in model.safe_codes:
        return Ends([index])
    if isinstance(start, Goal | Beside):
        raise InputError(f"{start!r} can only be a goal, not a start")
    ends = _ends(model, start, "start", "S", limits)
    code, safe = model.tilemap.code, model.safe_codes
    for index in limits.timed(ends.indices):
        if code(index) not in safe:
            _check_start(model, index)
    return ends


def check_starts(model: Model, starts: list[int], changed: Collection[int]) -> None:
    """Checks again the starts that a change of these cells may have walled in."""
    for index in starts if model.board.footing.grown else filter(changed.__contains__, starts):
        _check_start(model, index)


def goal_ends(model: Model, goal: Any, limits: Limits) -> Ends | Goal:
    if (index := model.tilemap.plain_index(goal)) >= 0 and not model.tilemap.no_data:
        return Ends([index])
    if isinstance(goal, Goal):
        if goal is OUTSIDE:
            _check_way_out(model)
        return goal
    tilemap, beside = model.tilemap, goal.beside if isinstance(goal, CellsBeside) else goal
    if isinstance(beside, Beside):
        from rulepath.model.beside import cells_beside

        # On the map as drawn, so that it may name a piece.
        targets = _ends_on(model.board.drawn.tilemap, beside.places, "goal", limits)
        found = cells_beside(model, targets.by_cell(tilemap), limits.timed)
        costs = list(found.values()) if targets.costs else []
        return Ends(list(map(tilemap.index, found)), costs, beside)
    ends = _ends(model, goal, "goal", "G", limits)
    for index in limits.timed(ends.indices) if tilemap.no_data else ():
        _check_data(tilemap, index, "goal")
    return ends


def for_the_kernel(goal: Ends | Goal) -> KernelGoal:
    """A goal as the kernel takes it: its kind, its cells, and their costs."""
    if isinstance(goal, Goal):
        return TO_OUTSIDE if goal is OUTSIDE else TO_ANYWHERE, [], ()
    if not goal.costs:
        return TO_CELLS if goal.indices else TO_NOTHING, sorted(goal.indices), ()
    indices, costs = zip(*sorted(zip(goal.indices, goal.costs, strict=True)), strict=True)
    return TO_CELLS, list(indices), costs


def _check_way_out(model: Model) -> None:
    board = model.board
    if all(board.wraps):
        raise InputError("the goal is outside, but every edge of the map wraps")
    if board.footing.grown and board.blocked_by(board.tilemap.mask("")).any():
        raise InputError("the goal is outside, but a walker of several cells must stay on the map")


def _check_data(tilemap: TileMap, index: int, what: str) -> None:
    if tilemap.lacks_data(index):
        place = tilemap.place(tilemap.cell(index))
        raise InputError(f"the {what}, {place}, is on no-data, which is a wall")


def _check_start(model: Model, index: int) -> None:
    board, tilemap, cell = model.board, model.tilemap, model.tilemap.cell(index)
    if cell in board.pieces:
        raise InputError(
            f"the start, {tilemap.place(cell)}, is on the piece {board.pieces[cell]!r}"
        )
    if board.tile(cell) in board.solid:
        _check_data(tilemap, index, "start")
        if isinstance(rule := board.too_large(cell), Rule):
            raise InputError(
                f"the walker does not fit at the start, {tilemap.place(cell)}, because of "
                f"{restriction_of(rule)}"
            )
        raise InputError(f"the start, {tilemap.place(cell)}, is on a wall")
    if board.straddling is not None and board.straddling[cell]:
        raise InputError(f"at the start, {tilemap.place(cell)}, the walker lies across a thin wall")
    for rule, clock in model.clocks:
        if any(under and clock.occupies(under, 0) for under in board.covered(cell)):
            what = f"a cell blocked by {restriction_of(rule)}"
            what = "a moving wall" if board.tile(cell) in board.hidden else what
            raise InputError(f"the start, {tilemap.place(cell)}, is on {what} at tick 0")


def _ends(model: Model, given: Any, what: str, default_tile: str, limits: Limits) -> Ends:
    if given is None and default_tile in model.board.owned:
        raise InputError(
            f"no {what}: a rule owns the tile {default_tile!r}, so give the {what}'s cell"
        )
    tilemap = model.tilemap
    if given is None and not tilemap.first(default_tile):
        missing = remedy(python="no cell was given", command=f"there is no --{what}")
        raise InputError(
            f"no {what}: the map has no tile {default_tile!r}, and {missing}{_hint(tilemap)}"
        )
    return _ends_on(tilemap, default_tile if given is None else given, what, limits)


def _ends_on(tilemap: TileMap, given: Any, what: str, limits: Limits) -> Ends:
    if isinstance(given, Weighted):
        ends = _weighted(tilemap, given, what, limits)
    else:
        _warn_of_lost_costs(given, what)
        ends = _unweighted(tilemap, given, what, limits)
    if not ends.indices:
        raise InputError(
            f"no {what}: {arguments.shown(given)} names no cell of the map{_hint(tilemap)}"
        )
    if tilemap.no_data and as_mask(given) is not None:
        # A region may take in some no-data. One that is all no-data is refused later.
        return Ends([at for at in ends.indices if not tilemap.lacks_data(at)] or ends.indices)
    return ends


def _hint(tilemap: TileMap) -> str:
    return "; a tile on no-data is a wall" if tilemap.no_data else ""


def indices_of(tilemap: TileMap, given: Any, what: str, limits: Limits) -> list[int]:
    """The distinct cells of a cell, tiles, a collection of either, or a boolean mask."""
    is_listed = type(given) in (list, tuple, set, frozenset, dict)
    if is_listed and (indices := plain_indices(list(given), tilemap.shape)) is not None:
        return list(dict.fromkeys(indices))
    return _unweighted(tilemap, given, what, limits).indices


def each_cell_index(tilemap: TileMap, cells: list[Any], what: str) -> list[int]:
    return plain_indices(cells, tilemap.shape) or [tilemap.checked_index(c, what) for c in cells]


def _unweighted(tilemap: TileMap, given: Any, what: str, limits: Limits) -> Ends:
    if (mask := as_mask(given)) is not None:
        if mask.shape != tilemap.shape:
            raise InputError(
                f"{what} is a mask of shape {mask.shape}, but the map has {tilemap.shape}"
            )
        return Ends(mask.ravel().nonzero()[0].tolist())
    if getattr(given, "shape", None) == tilemap.shape and tilemap.shape[1:] != (2,):
        raise InputError(f"{what} has the map's shape, but a mask must be boolean: .astype(bool)")
    places = tuple(limits.timed(arguments.each_place(given, what)))
    found = limits.timed(_each_index(tilemap, places, what))
    one_tile = isinstance(given, str) and len(given) == 1  # which names no cell twice
    indices = list(found if one_tile else dict.fromkeys(found))
    return Ends(indices, named=places if arguments.tiles_among(places) else None)


def _weighted(tilemap: TileMap, given: Weighted, what: str, limits: Limits) -> Ends:
    least: dict[int, float] = {}
    places = zip(given, given.costs, strict=True)
    pairs = ((at, cost) for place, cost in places for at in _each_index(tilemap, [place], what))
    for index, cost in limits.timed(pairs):
        least[index] = min(cost, least.get(index, cost))
    return Ends(
        list(least), list(least.values()), named=given if arguments.tiles_among(given) else None
    )


def _warn_of_lost_costs(given: Any, what: str) -> None:
    values = given.values() if isinstance(given, Mapping) else ()
    numbers = set(map(arguments.float_or_none, values))
    if len(numbers) > 1 and None not in numbers:
        warn(f"{what} is a dict, so only its keys count; for costs, use rulepath.Weighted(...)")


def _each_index(tilemap: TileMap, places: Iterable[str | Cell], what: str) -> Iterator[int]:
    for place in places:
        if not isinstance(place, str):
            yield tilemap.index(tilemap.checked(place, what))
        else:
            yield from tilemap.indices(place)
