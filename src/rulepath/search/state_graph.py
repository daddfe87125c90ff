"""The kernel's state graph as NumPy arrays. See state_graph.hpp and findings.hpp."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from rulepath._kernel import TAKEN, Outcome, Status, bind_scopes, node_layout
from rulepath.array_types import Array, Floats
from rulepath.search.limits import Limits
from rulepath.search.planner import Planner
from rulepath.search.query import Query

bind_scopes()
from rulepath._kernel import AtGoal, Listing, Measure, Scope, Use  # noqa: E402

__all__ = ["TAKEN", "AtGoal", "Listed", "Listing", "Measure", "Scope", "Use"]

PHASE, MODE, FIRST_RESOURCE = range(3)  # the columns of `layers`
_NODE = np.dtype(node_layout())


class Listed:
    """Writes out the states that a query reaches within `scope`, and lists some of them.

    What each array holds depends on the listing; findings.hpp says.
    """

    def __init__(
        self, planner: Planner, listing: Listing, query: Query, scope: Scope, limits: Limits
    ) -> None:
        tabulate = planner.table.tabulate if planner.table else None
        compiled = planner.compile(query)
        found = planner.world.analyse(compiled, listing, scope, tabulate, *limits.left())
        self.outcome: Outcome = found["outcome"]
        self.states: int = self.outcome.states
        self.endless: bool = found["endless"]
        self.lost: int = found["lost"]
        raise_if_stopped(self.outcome.status, planner, limits)
        resources = len(scope.uses)
        self.layers: NDArray[np.int64] = (
            found["layers"].view(np.int64).reshape(-1, FIRST_RESOURCE + resources)
        )
        self.nodes: Array = found["nodes"].view(_NODE)
        self.order: Array = found["order"].view(np.uint32)
        self.offsets = found["offsets"].view(np.uint32)
        self.numbers = found["numbers"].view(np.int64).reshape(-1, resources)
        self.pairs = found["pairs"].view(np.uint32).reshape(-1, 2)
        self.moves = found["moves"]
        self.layouts = found["layouts"]  # with board rules: what each mode in `layers` stands for


def nearest_starts(
    planner: Planner, query: Query, costs: Floats, limits: Limits
) -> NDArray[np.uint32]:
    """See territories.hpp."""
    status, owners = planner.world.territories(planner.compile(query), costs, *limits.left())
    raise_if_stopped(status, planner, limits)
    return owners.view(np.uint32)


def least_worst_step(planner: Planner, query: Query, measure: Measure, limits: Limits) -> float:
    """See bottleneck.hpp."""
    status, worst = planner.world.least_worst_step(planner.compile(query), measure, *limits.left())
    raise_if_stopped(status, planner, limits)
    return worst


def raise_if_stopped(status: Status, planner: Planner, limits: Limits) -> None:
    if status is Status.OUT_OF_TIME:
        raise limits.out_of_time()
    if status is Status.OUT_OF_MEMORY:
        raise planner.out_of_memory(limits)
