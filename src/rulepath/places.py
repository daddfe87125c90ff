"""Starts and goals that are more than a list of cells."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from rulepath import arguments
from rulepath.arguments import Cell, shown
from rulepath.errors import InputError
from rulepath.pickling import Recipe, call
from rulepath.quick_typing import Any, Self


class Weighted(tuple[Any, ...]):
    """Starts or goals with a cost each, which a route pays for beginning or ending there.

    It is made from `{cell or tile: cost}`, and is the tuple of those keys.

    >>> import rulepath as rp
    >>> rp.find_path(".S...", goal=rp.Weighted({(0, 0): 10, (0, 4): 2}))
    <Route from (0, 1) to (0, 4), cost 5>
    """

    _costs: tuple[float, ...]

    def __new__(cls, costs: Mapping[Any, float]) -> Self:
        if isinstance(costs, Weighted):
            costs = dict(zip(costs, costs.costs, strict=True))
        if not hasattr(costs, "items") or isinstance(costs, type):
            raise InputError(f"Weighted takes a dict such as {{(0, 0): 3}}, not {shown(costs)}")
        least: dict[Cell | str, float] = {}
        for key, given in costs.items():
            cost = arguments.cost(given, f"in Weighted, the cost of {shown(key)}")
            for place in arguments.places([key], "each key of Weighted"):
                least[place] = min(cost, least.get(place, cost))
        weighted = super().__new__(cls, least)
        weighted._costs = tuple(least.values())
        return weighted

    @property
    def costs(self) -> tuple[float, ...]:
        """In the order of the places."""
        return self._costs

    def __eq__(self, other: object) -> bool:
        same_costs = not isinstance(other, Weighted) or self.costs == other.costs
        return same_costs and isinstance(other, tuple) and tuple(self) == tuple(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __reduce__(self) -> Recipe:
        return call("Weighted", dict(zip(self, self.costs, strict=True)))

    def __repr__(self) -> str:
        return f"Weighted({dict(zip(self, self.costs, strict=True))})"


class Beside:
    """As a goal: any cell from which one of the problem's `Moves` would enter one of `cells`.

    They may be walls, such as a chest or a locked door. `cells` is whatever else a goal can be.

    >>> import rulepath as rp
    >>> rp.find_path("S..#", goal=rp.Beside((0, 3))).cells
    [(0, 0), (0, 1), (0, 2)]
    """

    def __init__(self, cells: Any) -> None:
        self._places = as_mask(cells)
        if self._places is not None:
            self._places = self._places.copy()
        elif isinstance(cells, Weighted):
            self._places = cells
        else:
            self._places = arguments.places(cells, "the cells of Beside")

    @property
    def places(self) -> Any:
        """The cells and tiles, or the mask."""
        return self._places

    def __reduce__(self) -> Recipe:
        return call("Beside", self._places)

    def __repr__(self) -> str:
        places = self._places
        if type(places) is tuple:
            places = places[0] if len(places) == 1 else list(places)
        return f"Beside({shown(places)})"


class CellsBeside(tuple[Cell, ...]):
    """The cells that a `Beside` comes to in one problem. Another problem works out its own."""

    beside: Beside

    @classmethod
    def of(cls, beside: Beside, cells: Iterable[Cell]) -> Self:
        made = cls(cells)
        made.beside = beside
        return made

    def __bool__(self) -> bool:
        return True  # it is a goal even if no cell is beside its own

    def __reduce__(self) -> Recipe:
        return self.beside.__reduce__()


def as_mask(value: Any) -> Any:
    """`value` as a boolean array if it is one, or rows of booleans; otherwise None."""
    first = value
    for _ in range(3):
        first = first[0] if isinstance(first, list | tuple) and first else first
    if not (isinstance(first, bool) or hasattr(first, "__array__")) or isinstance(first, type):
        return None
    if getattr(getattr(first, "dtype", None), "kind", "b") not in "bO":
        return None  # spares a long list of cells its conversion
    import numpy as np

    try:
        array = np.asanyarray(value)
    except (ValueError, TypeError):  # ragged, or a cell of array-likes
        return None
    if array.dtype.kind != "b" or array.ndim < 2:
        return None
    return np.asarray(array) & ~array.mask if hasattr(array, "mask") else np.asarray(array)
