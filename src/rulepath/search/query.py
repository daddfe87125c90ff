"""A question to a planner, in the model's terms."""

from __future__ import annotations

from collections.abc import Sequence

from rulepath._kernel import GoalKind
from rulepath.model.transition import State

# Looking a member up on its enum is slow beside a query on a small grid.
TO_CELLS, TO_ANYWHERE = GoalKind.CELLS, GoalKind.ANYWHERE
TO_OUTSIDE, TO_NOTHING = GoalKind.OUTSIDE, GoalKind.NOTHING

FIRST_MODE = 2  # its number, as in modes.hpp

__all__ = ["FIRST_MODE", "TO_ANYWHERE", "TO_CELLS", "TO_NOTHING", "TO_OUTSIDE", "GoalKind", "Query"]


class Query:
    """Where to start and to end. It never changes, but a named tuple would be slower to read."""

    def __init__(
        self,
        starts: list[int],
        goal_kind: GoalKind,
        goals: list[int],
        origin: State,
        start_costs: Sequence[float] = (),
        goal_costs: Sequence[float] = (),
    ) -> None:
        self.starts = starts
        self.goal_kind = goal_kind
        self.goals = goals  # sorted
        self.origin = origin  # the tick, mode and budgets that every start shares
        # What it costs to begin on each start and to end on each goal. Empty if all are free.
        self.start_costs, self.goal_costs = start_costs, goal_costs
        self.any_mode = False  # a goal cell will do, whatever rules demand of a route's end
