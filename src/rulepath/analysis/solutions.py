"""Different solutions: routes count as one if they have the same events in the same order.

The states on routes form an automaton whose letters are events, with walking as the empty move.
Its subset construction has one path for each solution.
"""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulepath.analysis.events import Progress
from rulepath.analysis.graph import FIRST_RESOURCE, MODE, Findings, Listing, Use, uses_within
from rulepath.analysis.study import Study
from rulepath.array_types import Array
from rulepath.copying import copy_with
from rulepath.route import Route

_WALK = -1
_ANY_COST = 1e300  # with any bound, the kernel leaves out the states that it can tell are lost
_BYTES_PER_EDGE, _BYTES_PER_MEMBER = 160, 64  # in Python's lists and sets

_Regions: TypeAlias = frozenset[int]


class RouteGraph:
    """The states and steps on any route, or with `cheapest` on any that costs as little."""

    def __init__(self, study: Study, cheapest: Route | None = None) -> None:
        self._study, progress = study, Progress(study.model)
        query = study.problem.query()
        if cheapest is None:
            listing, bound = Listing.ROUTE_GRAPH, _ANY_COST
            uses = [Use.EXACT] * (len(progress.budgets) + 1)
            query = copy_with(query, goal_costs=())  # any goal ends the game
        else:
            listing = Listing.CHEAPEST_GRAPH
            bound = study.rounded_up(cheapest.cost, len(cheapest.cells))
            uses = uses_within(study.model, bound)
            for number in np.flatnonzero(progress.budgets):
                uses[number] = Use.COMPARED  # however plentiful, to spend it is an event
        self._found = Findings(study, listing, query, uses, bound=bound, every_wait=True)
        self._stages = self._number_stages(progress)
        self._sources, self._targets = self._found.pairs.T
        study.check_memory(_BYTES_PER_EDGE // 4 * len(self._sources))
        # An event is named by the cell that it ends on and the stage that it leads to.
        names = self._stages << 32 | self._found.nodes["cell"]
        changes = self._stages[self._sources] != self._stages[self._targets]
        self._events = np.where(changes, names[self._targets], _WALK)

    def count_solutions(self) -> int | float:
        """Exact however large, or `math.inf` if events can be undone and repeated."""
        regions, is_goal = self._regions(), self._found.nodes["is_goal"]
        sources, targets = regions[self._sources], regions[self._targets]
        leaves = sources != targets
        self._study.check_memory(_BYTES_PER_EDGE * int(leaves.sum()))
        edges = zip(*(a[leaves].tolist() for a in (sources, targets, self._events)), strict=True)
        subsets = _Subsets(self._study, edges, set(regions[is_goal].tolist()))
        return subsets.count_from(regions[self._found.order].tolist())

    def two_solutions(self) -> list[Route]:
        """The route of fewest steps, and the one of fewest with other events; as many as exist."""
        self._study.check_memory(_BYTES_PER_EDGE * len(self._sources))
        routes: list[Route] = []
        events = None
        while len(routes) < 2 and (path := self._path_unlike(events)):
            start, edges = path
            routes.append(self._found.route_along(start, edges))
            events = [event for event in self._events[edges].tolist() if event != _WALK]
        return routes

    def _number_stages(self, progress: Progress) -> NDArray[np.int64]:
        """For each node, a number that it shares with those in which the same things last."""
        found = self._found
        lasting = found.layers[:, [MODE, *(FIRST_RESOURCE + np.flatnonzero(progress.budgets))]]
        row_of_layer = np.unique(lasting, axis=0, return_inverse=True)[1].ravel()
        if progress.keeps_whole_modes:  # the kernel's numbers will do, and none need be read out
            return np.asarray(row_of_layer, np.int64).take(found.nodes["layer"])
        _, examples, rows = np.unique(
            row_of_layer[found.nodes["layer"]], return_index=True, return_inverse=True
        )
        numbers: dict[Hashable, int] = {}
        stages = [
            numbers.setdefault(progress.of(found.state(node)), len(numbers))
            for node in self._study.timed(examples.tolist())
        ]
        return np.array(stages, np.int64)[rows]

    def _regions(self) -> Array:
        """For each node, one that stands for it and for others with the same solutions ahead.

        Those are nodes that walk to each other, and all the nodes of a stage with no event left.
        """
        size, walks = len(self._stages), self._events == _WALK
        ends = self._sources[walks], self._targets[walks]
        forth, back = (a.astype(np.uint64) << np.uint64(32) | b for a, b in (ends, ends[::-1]))
        both_ways = np.isin(forth, back)
        last = np.flatnonzero(~np.isin(self._stages, self._stages[self._sources[~walks]]))
        first = np.concatenate([ends[0][both_ways], last[1:]])
        second = np.concatenate([ends[1][both_ways], last[:-1]])
        # Connected components: hang each root under its least neighbour, then shorten the chains.
        roots = np.arange(size)
        while (apart := roots[first] != roots[second]).any():
            self._study.limits.check_time()
            first, second = roots[first[apart]], roots[second[apart]]
            np.minimum.at(roots, np.maximum(first, second), np.minimum(first, second))
            while (roots != (higher := roots[roots])).any():
                roots = higher
        return roots

    def _path_unlike(self, events: list[int] | None) -> tuple[int, list[int]] | None:
        """The start and the edges of a shortest route whose events are not these."""
        by_source = np.argsort(self._sources, kind="stable")
        offsets = np.searchsorted(self._sources[by_source], np.arange(len(self._stages) + 1))
        edges, targets, names = (a.tolist() for a in (by_source, self._targets, self._events))
        is_goal, strayed = self._found.nodes["is_goal"], -1
        # A place is a node, and how many of `events` the way there has matched.
        queue = deque((n, strayed if events is None else 0) for n in self._found.order.tolist())
        came: dict[tuple[int, int], Any] = dict.fromkeys(queue)
        wanted = events or []
        while queue:
            self._study.limits.check_time()
            place = node, matched = queue.popleft()
            if is_goal[node] and matched != len(wanted):
                path = []
                while came[place]:
                    place, edge = came[place]
                    path.append(edge)
                return place[0], path[::-1]
            for edge in edges[offsets[node] : offsets[node + 1]]:
                after = matched
                if names[edge] != _WALK and matched != strayed:
                    after = matched + 1 if wanted[matched:][:1] == [names[edge]] else strayed
                if (targets[edge], after) not in came:
                    came[targets[edge], after] = place, edge
                    queue.append((targets[edge], after))
        return None


class _Subsets:
    """The sets of regions in which the walker can be just after the same events."""

    def __init__(
        self, study: Study, edges: Iterable[tuple[int, int, int]], goals: set[int]
    ) -> None:
        self._study, self._goals = study, goals
        self._walks: defaultdict[int, set[int]] = defaultdict(set)
        self._events: defaultdict[int, set[tuple[int, int]]] = defaultdict(set)
        for source, target, event in study.timed(edges, 4096):
            if event == _WALK:
                self._walks[source].add(target)
            else:
                self._events[source].add((event, target))

    def count_from(self, starts: Iterable[int]) -> int | float:
        """Depth first. Every set leads to a goal, so any cycle makes the count endless."""
        first, members = frozenset(starts), 0
        counts: dict[_Regions, int] = {}
        unfinished: dict[_Regions, tuple[bool, list[_Regions]]] = {}
        stack = [first]
        while stack:
            self._study.limits.check_time()
            regions = stack[-1]
            if regions in counts:
                stack.pop()
            elif regions in unfinished:
                may_end, following = unfinished.pop(regions)
                counts[regions] = may_end + sum(map(counts.__getitem__, following))
            else:
                _, following = unfinished[regions] = self._ways_on(regions)
                if not unfinished.keys().isdisjoint(following):
                    return math.inf
                stack += [later for later in following if later not in counts]
                members += len(regions) + 4
                self._study.check_memory(members * _BYTES_PER_MEMBER)
        return counts[first]

    def _ways_on(self, regions: _Regions) -> tuple[bool, list[_Regions]]:
        """Whether walking alone reaches a goal, and the set after each event that it reaches."""
        reached, todo = set(regions), list(regions)
        after: defaultdict[int, set[int]] = defaultdict(set)
        for region in todo:
            for event, target in self._events.get(region, ()):
                after[event].add(target)
            for target in self._walks.get(region, ()):
                if target not in reached:
                    reached.add(target)
                    todo.append(target)
        return not reached.isdisjoint(self._goals), list(map(frozenset, after.values()))
