"""A* between events, for rules whose states are too many to write out, as a user's set of keys is.

It holds while no state changes on common ground. The way from one event to the next is then the
same in every state, so the rules are asked only at the events that the search comes to.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from rulepath._kernel import Abstraction, Bound, CompiledQuery, Outcome, Status
from rulepath.errors import LimitError
from rulepath.model.modes import Mode
from rulepath.model.transition import Model
from rulepath.search.abstraction import Design
from rulepath.search.guidance import bound_bytes
from rulepath.search.limits import Limits
from rulepath.search.planner import Planner
from rulepath.search.query import Query
from rulepath.search.tabulation import Symbols

_MOST_EVENTS = 63
_BYTES_PER_STATE = 400  # beside the rules' answers
_Answer = TypeVar("_Answer")


class _UnsuitedError(Exception):
    """The rules do more than act at events, or this search has no room left."""


class _Leg(NamedTuple):
    to_finish: float  # at least, if the route takes this leg next
    cost: float
    end: int  # an index into the events; one past them is the goal


class _Visit(NamedTuple):
    cell: int
    mode: Mode
    cost: float
    end: int  # of the leg that led here
    parent: _Visit | None


def few_events(model: Model, query: Query, symbols: Symbols) -> list[int]:
    """The landmarks and the cells of the rarest tiles. Empty if this search cannot apply."""
    modes = model.modes
    if (
        model.budgets
        or model.clocks
        or model.has_tiebreak
        or modes.has_costs
        or modes.has_forced_moves
    ):
        return []
    if max(len(modes.landmarks), len(query.starts)) > _MOST_EVENTS:
        return []
    events = set(map(model.tilemap.index, modes.landmarks))
    for cells in sorted(map(symbols.cells_of, range(1, len(symbols.tiles))), key=len):
        if len(cells) <= _MOST_EVENTS and len(more := events.union(cells.tolist())) <= _MOST_EVENTS:
            events = more
    return sorted(events)


class EventSearch:
    def __init__(
        self, planner: Planner, query: Query, symbols: Symbols, events: list[int], limits: Limits
    ) -> None:
        self._planner, self._query, self._events, self._limits = planner, query, events, limits
        model, board = planner.model, planner.model.board
        self._modes, self._bytes_before = model.modes, model.modes.bytes_used
        self._entering = [number for number, move in enumerate(board.moves) if move.enters]
        cells = map(model.tilemap.cell, events)
        self._inputs = [(board.as_seen(board.tile(cell)), cell) for cell in cells]
        common = np.unique(np.delete(symbols.of_cell, events)).tolist()
        self._ground = [(move, board.floor) for move in range(len(board.moves))]
        self._ground += [(move, symbols.tiles[s]) for s in common if s for move in self._entering]
        self._checked: set[Mode] = set()

    def run(self, compiled: CompiledQuery, most_steps: int) -> Outcome:
        """If it gives up only for want of steps, the outcome counts more than `most_steps`."""
        try:
            return self._search(compiled, most_steps)
        except _UnsuitedError:
            return _outcome(Status.GAVE_UP)

    def _search(self, compiled: CompiledQuery, most_steps: int) -> Outcome:
        query, events = self._query, self._events
        self._check_ground(query.origin.mode)
        fields = self._fields(compiled)
        legs = {cell: self._legs_from(cell, fields) for cell in {*events, *query.starts}}
        # Only a visit's best leg is queued. Taking it queues the next best.
        queue: list[tuple[float, int, _Visit, int]] = []
        newest_first = itertools.count(0, -1)

        def offer(visit: _Visit, rank: int) -> None:
            if rank < len(legs[visit.cell]):
                bound = visit.cost + legs[visit.cell][rank].to_finish
                heapq.heappush(queue, (bound, next(newest_first), visit, rank))

        for start, cost in itertools.zip_longest(query.starts, query.start_costs, fillvalue=0):
            offer(_Visit(start, query.origin.mode, cost, -1, None), 0)
        seen: set[tuple[int, Mode]] = set()
        for _ in self._limits.timed(range(most_steps), every=16):
            if not queue:
                return _outcome(Status.EXHAUSTED)
            _, _, visit, rank = heapq.heappop(queue)
            offer(visit, rank + 1)
            _, cost, end = legs[visit.cell][rank]
            if end == len(events):
                if query.any_mode or not _ask(self._modes.objector, visit.mode):
                    return self._route(_Visit(-1, (), visit.cost + cost, end, visit), fields)
            elif (mode := self._enter(visit.mode, end)) is not None and (end, mode) not in seen:
                seen.add((end, mode))
                self._check_room(fields.bytes + _BYTES_PER_STATE * len(seen))
                self._check_ground(mode)
                offer(_Visit(events[end], mode, visit.cost + cost, end, visit), 0)
        return _outcome(Status.GAVE_UP, most_steps + 1)

    def _fields(self, compiled: CompiledQuery) -> Bound:
        """The costs to each event and to the goal, by ways that pass no other event."""
        planner, count = self._planner, len(self._events)
        cells = len(planner.model.tilemap.codes)
        self._check_room(Design(cells, events=tuple(self._events)).bytes_needed)
        self._abstraction = abstraction = Abstraction()  # which the bound points into
        abstraction.set_stages(
            np.array(self._events, np.uint32),
            np.ones(count, np.uint8),
            np.zeros((1, count), np.int32),
            np.ones(1, np.uint8),
        )
        relaxation = compiled, abstraction, [0], True, None
        if not (fields := planner.solve_relaxed(planner.world.bound, self._limits, *relaxation)):
            raise _UnsuitedError
        return fields

    def _legs_from(self, cell: int, fields: Bound) -> list[_Leg]:
        onward = [*map(fields.cost_from, self._events), 0]
        legs = (_Leg(c + onward[end], c, end) for end, c in enumerate(fields.leg_costs(cell)))
        return sorted(leg for leg in legs if leg.to_finish < math.inf)

    def _enter(self, mode: Mode, event: int) -> Mode | None:
        """None if a rule blocks the event."""
        advance, there = self._modes.advance, self._inputs[event]
        answers = (_ask(advance, mode, move, *there) for move in self._entering)
        first, *others = [each[0] if isinstance(each, tuple) else None for each in answers]
        if others.count(first) < len(others):
            raise _UnsuitedError
        return first

    def _check_ground(self, mode: Mode) -> None:
        if mode not in self._checked:
            self._checked.add(mode)
            answers = (_ask(self._modes.advance, mode, *case, None) for case in self._ground)
            if any(answer != (mode, 0) for answer in answers):
                raise _UnsuitedError

    def _check_room(self, own_bytes: int) -> None:
        if own_bytes + self._modes.bytes_used - self._bytes_before > bound_bytes(self._limits):
            raise _UnsuitedError

    def _route(self, visit: _Visit, fields: Bound) -> Outcome:
        outcome, legs = _outcome(Status.FOUND), []
        outcome.cost = visit.cost
        while visit.parent:
            legs.append(self._planner.world.leg(fields, visit.parent.cell, visit.end))
            visit = visit.parent
        outcome.start, outcome.moves = visit.cell, b"".join(reversed(legs))
        return outcome


def _ask(question: Callable[..., _Answer], *case: object) -> _Answer:
    """A rule may fail on a case that no route meets. If one does, a later search raises."""
    try:
        return question(*case)
    except (LimitError, MemoryError):
        raise
    except Exception as error:
        raise _UnsuitedError from error


def _outcome(status: Status, steps: int = 0) -> Outcome:
    outcome = Outcome()
    outcome.status, outcome.states = status, steps
    return outcome
