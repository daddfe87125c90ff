"""A question to a planner, in the model's terms."""

from __future__ import annotations

from collections.abc import Sequence

from rulepath._kernel import GoalKind
from rulepath.model.transition import State
from rulepath.quick_typing import NamedTuple

# Looking a member up on its enum is slow beside a query on a small grid.
TO_CELLS, TO_ANYWHERE = GoalKind.CELLS, GoalKind.ANYWHERE
TO_OUTSIDE, TO_NOTHING = GoalKind.OUTSIDE, GoalKind.NOTHING

FIRST_MODE = 2  # its number, as in modes.hpp

__all__ = ["FIRST_MODE", "TO_ANYWHERE", "TO_CELLS", "TO_NOTHING", "TO_OUTSIDE", "GoalKind", "Query"]


class Query(NamedTuple):
    starts: list[int]
    goal_kind: GoalKind
    goals: list[int]  # sorted
    origin: State  # the tick, mode and budgets that every start shares
    any_mode: bool = False  # a goal cell will do, whatever rules demand of a route's end
    # What it costs to begin on each start and to end on each goal. Empty if all are free.
    start_costs: Sequence[float] = ()
    goal_costs: Sequence[float] = ()
