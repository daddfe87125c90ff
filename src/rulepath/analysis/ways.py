"""What a flow field knows: the ways to the goals, by cell or by state."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from rulepath.analysis.graph import FIRST_RESOURCE, MODE, PHASE, Findings, Listing, Use
from rulepath.analysis.study import Study
from rulepath.array_types import Array
from rulepath.copying import copy_with
from rulepath.model.transition import Model, State
from rulepath.moves import Move
from rulepath.route import Route, Step
from rulepath.search.cell_flow import NO_MOVE, CellFlow
from rulepath.search.lowering import MAX_AMOUNT
from rulepath.search.planner import Planner
from rulepath.search.query import Query

# A state with the least amounts and the phase that a way needs, and its last tick, cost and move.
Entry: TypeAlias = tuple[State, int | None, float, Move | None]

_FEW_WAYS = 8  # up to here a plain loop beats NumPy


class WaysByCell:
    """For rules without state. `flow` is all that there is to know."""

    def __init__(self, model: Model, flow: CellFlow) -> None:
        self._model, self.flow = model, flow

    @property
    def states(self) -> int:
        return int(np.isfinite(self.flow.costs).sum())

    def way(self, state: State, after: Step | None) -> tuple[float, int | None]:
        index = self._model.tilemap.index(state.cell or ())
        move = self.flow.moves.item(index)
        return self.flow.costs.item(index), None if move == NO_MOVE else move

    def entries(self) -> Iterator[Entry]:
        model = self._model
        for index in np.flatnonzero(np.isfinite(self.flow.costs)).tolist():
            state = model.start_at(model.tilemap.cell(index))
            cost, move = self.way(state, None)
            first = None if move is None else model.board.moves[move]
            yield state, None, model.reported(cost), first


class WaysByState:
    """For any rules. `solve(after=step)` answers for a state that the search did not meet."""

    def __init__(
        self, study: Study, planner: Planner, query: Query, solve: Callable[..., Route | None]
    ) -> None:
        self._model = model = planner.model
        study.check_memory(16 * model.tilemap.size)
        standable = ~model.board.blocked_by(model.blocked_at(0))
        standable.put(list(model.board.barred), False)
        if model.board.straddling is not None:
            standable &= ~model.board.straddling
        for cell in model.board.pieces:
            standable[cell] = False
        starts: Any = np.flatnonzero(standable)
        uses = [Use.IGNORED] * (len(model.budgets) + 1)
        everywhere = copy_with(query, starts=starts)
        avoiding = Study(copy_with(study.problem, planner=planner, model=model), study.limits)
        self._found = Findings(avoiding, Listing.WAYS_TO_GOAL, everywhere, uses)
        self._planner, self._query, self._standable, self._solve = planner, query, standable, solve
        self.states = self._found.states

    @cached_property
    def flow(self) -> CellFlow:
        """For a walker that starts on each cell."""
        ways, size = self._first_ways, self._model.tilemap.size
        costs, moves = np.full(size, math.inf), np.full(size, NO_MOVE, np.uint8)
        costs[ways["cell"]] = ways["cost"]
        moves[ways["cell"]] = np.where(ways["is_goal"], NO_MOVE, ways["move"])
        return CellFlow(self._planner, self._query, costs, moves, is_straight=True)

    def way(self, state: State, after: Step | None) -> tuple[float, int | None]:
        """The cost to go and the next move. `after` is the walker's last step, if any."""
        model, found = self._model, self._found
        if after is None and not self._standable[state.cell]:
            return math.inf, None
        layer, has = [model.phase(state.tick), found.number_of(state)], _resources(state)
        is_known = False
        for index in self._ways_at(state):
            cost, _, its_layer, *_, move, _, is_goal, _ = found.nodes.item(index)
            if found.layers[its_layer, :FIRST_RESOURCE].tolist() == layer:
                is_known = True
                if all(map(operator.le, found.numbers[index].tolist(), has)):
                    return cost, None if is_goal else move
        if is_known or after is None:
            return math.inf, None
        # Perhaps no walker from tick 0 gets into this state, so the field knows nothing of it.
        route = self._solve(after=after)
        move = model.board.moves.index(route.steps[0].move) if route and route.steps else None
        return (route.cost if route else math.inf), move

    def entries(self) -> Iterator[Entry]:
        found, model = self._found, self._model
        for index in found.order:
            way, (*needs, lateness) = found.nodes[index], found.numbers[index].tolist()
            phase = int(found.layers[way["layer"], PHASE])
            state = found.state(index)._replace(tick=phase, amounts=tuple(needs))
            move = None if way["is_goal"] else model.board.moves[way["move"]]
            last_tick = -lateness if lateness > -MAX_AMOUNT else None
            yield state, last_tick, model.reported(float(way["cost"])), move

    @cached_property
    def _first_ways(self) -> Array:
        """For each start, the first way that it can afford. The starts are in layer 0."""
        found = self._found
        chosen = found.order[found.nodes["layer"][found.order] == 0]
        chosen = chosen[(found.numbers[chosen] <= _resources(self._model.origin)).all(axis=1)]
        cells = found.nodes["cell"][chosen]
        is_first = np.diff(cells.astype(np.int64), prepend=-1) != 0
        first: Array = found.nodes[chosen[is_first & self._standable.ravel()[cells]]]
        return first

    def _ways_at(self, state: State) -> list[int]:
        found, model = self._found, self._model
        ways = found.with_key(model.tilemap.index(state.cell or ()))
        if len(ways) > _FEW_WAYS:
            layers = found.layers[found.nodes["layer"][ways]]
            in_mode = layers[:, MODE] == found.number_of(state)
            ways = ways[in_mode & (layers[:, PHASE] == model.phase(state.tick))]
        indices: list[int] = ways.tolist()
        return indices


def _resources(state: State) -> list[int]:
    return [*(min(amount, MAX_AMOUNT) for amount in state.amounts), -state.tick]
