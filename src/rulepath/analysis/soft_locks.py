"""States that a player can reach, from which the goal is lost."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import overload

import numpy as np

from rulepath.analysis.graph import Findings, Listing, Use
from rulepath.analysis.study import studying
from rulepath.array_types import Mask
from rulepath.copying import copy_with
from rulepath.display import Result
from rulepath.pickling import PickledByConstructor, Recipe, search_again
from rulepath.problem import Problem
from rulepath.route import Route, Step

MOST_STORED = 2**21  # states
FEWEST_LEVELS = 16
FIRST_LISTED = 1024
_NEVER = 2**32 - 1  # kNeverCloses in clocks.hpp


class SoftLocks(Result, Sequence[Step], PickledByConstructor):
    """The lost states. It is false if there is none, and gives each as a `Step`, cheapest first.

    A lost start has the move `WAIT` at tick 0. Where one large budget without refills, or a hazard,
    makes millions of states, they are counted and only the cheapest are kept; asking for a later
    one searches again.
    """

    def __init__(self, found: Findings) -> None:
        self._found = found

    @property
    def problem(self) -> Problem:
        return self._found.problem

    @property
    def reachable(self) -> int:
        """How many states can be reached, lost or not."""
        return int(self._found.states)

    @property
    def cells(self) -> Mask:
        """True on the cells where a player can be lost."""
        return self._found.cell_mask()

    @property
    def route(self) -> Route | None:
        """A cheapest way into a lost state. Its last step is the mistake."""
        route = self._found.route(ends_at_goal=False)
        return route and route.stopping("lost", self.problem.goal)

    def __len__(self) -> int:
        return len(self._found.nodes)

    def _step(self, index: int) -> Step:
        return self._found.step(index)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        chosen = range(len(self))[index]
        return self._step(chosen) if isinstance(chosen, int) else list(map(self._step, chosen))

    def __reduce__(self) -> Recipe:
        return search_again("soft_locks", self._found.problem)

    def __repr__(self) -> str:
        return f"<SoftLocks: {len(self):,} of {self.reachable:,} states>"


class _CountedLocks(SoftLocks):
    """Too many to store. It has the cheapest, and searches again when a later one is asked for."""

    def __init__(self, list_cheapest: Callable[[int], Findings]) -> None:
        super().__init__(list_cheapest(FIRST_LISTED))
        self._list_cheapest = list_cheapest

    @property
    def cells(self) -> Mask:
        mask = np.zeros(self.problem.grid.shape, bool)
        mask.ravel()[self._found.order] = True
        return mask

    def __len__(self) -> int:
        return self._found.lost

    def _step(self, index: int) -> Step:
        found = self._found
        if index >= len(found.nodes):
            self._found = found = self._list_cheapest(max(index + 1, 16 * len(found.nodes)))
        return found.step(index)


def soft_locks(
    problem: Problem, *, timeout: float | None = None, max_memory: float | None = None
) -> SoftLocks:
    """Every state that legal moves can reach before a goal, and from which no route goes on.

    Each amount of each budget counts as a state, and so does each tick while a hazard spreads.
    Where one of those makes millions, they are counted without being stored.

    >>> import rulepath as rp
    >>> locks = soft_locks(rp.Problem("AaSAG", rules=[rp.Keys("a", used_up=True)]))
    >>> locks.route.cells
    [(0, 2), (0, 1), (0, 0)]
    """

    def find(listing: Listing, resource: int | None = None, most: int = 1) -> Findings:
        with studying(problem, timeout, max_memory) as study:
            query = copy_with(problem.query(), goal_costs=())  # any goal ends the game
            count = len(study.model.budgets) + 1
            uses = [Use.IGNORED if n == resource else Use.EXACT for n in range(count)]
            return Findings(
                study, listing, query, uses, every_wait=True, swept=(resource or 0, most)
            )

    with studying(problem, timeout, max_memory):
        resource = _resource_to_sweep(problem)
    if resource is None:
        return SoftLocks(find(Listing.LOST_STATES))
    return _CountedLocks(lambda most: find(Listing.LOST_LEVELS, resource, most))


def _resource_to_sweep(problem: Problem) -> int | None:
    """The budget, or after those the time that hazards leave, that makes too many states."""
    model, levels = problem.model, {}
    if model.actors:
        return None
    for number, (_, budget) in enumerate(model.budgets):
        spend = budget.spend
        if not (budget.refills or spend.prices or (spend.moves and spend.tiles)):
            levels[number] = budget.amount + 1
    if closing := problem.planner.world.closing_ticks():
        ticks = np.frombuffer(closing, np.uint32)
        levels[len(model.budgets)] = int(ticks.max(where=ticks < _NEVER, initial=0)) + 1
    cells = len(model.tilemap.codes)
    suits = [n for n, count in levels.items() if cells * count > MOST_STORED and count < 2**31]
    # A small budget is cheap to store, and may be all that keeps another rule's states finite.
    suits = [n for n in suits if levels[n] >= FEWEST_LEVELS]
    return max(suits, key=levels.__getitem__, default=None)
