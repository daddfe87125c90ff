"""A route as pictures tell it: its moves, its rules' states, and the events on the way.

A moment is 0 at the start, and n just after the nth action.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

from rulepath.arguments import Cell, counted
from rulepath.grid import Grid
from rulepath.model.primitives import ModeAndAmount, Resource
from rulepath.model.trace import Trace
from rulepath.model.wording import number
from rulepath.moves import WAIT, Move
from rulepath.quick_typing import NamedTuple
from rulepath.render.history import History
from rulepath.render.words import brief
from rulepath.route import Goal, Route, cells_of
from rulepath.search.detached import Detached


class Column(NamedTuple):
    """One rule's state at each moment."""

    name: str
    values: Sequence[Any]
    cap: int | None = None  # of a budget
    wording: Callable[[Any], str] = str

    def text(self, value: Hashable) -> str:
        return "-" if value is None else brief(self.wording(value))


class Journey:
    """What any route can tell, even one that was unpickled and so has no map or rules."""

    trace: Trace | None = None
    history: History | None = None  # where rules can change the board
    kinds: Sequence[Move]
    actions: Sequence[int]  # indices into `kinds`

    def __init__(self, route: Route) -> None:
        self.route, self.cells = route, cells_of(route.trace)
        self._steps = steps = route.trace.steps()
        numbers: dict[Move, int] = {}
        self.actions = [numbers.setdefault(step.move, len(numbers)) for step in steps]
        self.kinds, self.first_tick = list(numbers), steps[0].tick - 1 if steps else 0
        self.leaves = len(self.actions) == len(self.cells)
        if first := getattr(route.trace, "stored_board", None):
            boards: list[Any] = [step.states for step in (first.step, *steps)]
            self.history = History(first.first_grid, boards)

    @property
    def grid(self) -> Grid | None:
        """Its own map, without any pieces."""
        if self.trace:
            return self.trace.model.grid
        return self.history.grid if self.history else None

    @property
    def ending(self) -> str:
        """What the last cell is: "goal", "way out", "end", or why the route stops short."""
        if stopped := self.route.stopped:
            return stopped[0]
        if self.leaves:
            return "way out"
        # Under board rules the goal is often a state of the board, and no cell.
        return "end" if self.history and self.history.drawn(self.cells[-1]) != "G" else "goal"

    @property
    def missed_goal(self) -> tuple[Cell, ...] | Goal | None:
        return self.route.stopped[1] if self.route.stopped and self.trace else None

    @cached_property
    def costs(self) -> list[float]:
        return [0, *(step.cost for step in self._steps)]

    @cached_property
    def columns(self) -> list[Column]:
        return []

    @cached_property
    def events(self) -> dict[str, list[int]]:
        """The moments of each kind of event. Where several share a cell, the last kind shows."""
        still = {n: move is WAIT for n, move in enumerate(self.kinds) if not move.enters}
        pauses = [(at, still[n]) for at, n in enumerate(self.actions, 1) if n in still]
        changes = set(self.history.changes if self.history else ())
        if self.history:  # a board rule may take the walker somewhere
            pauses = [p for p in pauses if self.cells[p[0] : p[0] + 1] == [self.cells[p[0] - 1]]]
        return {
            "turn": [moment for moment, waits in pauses if not waits and moment not in changes],
            "action": [moment for moment, waits in pauses if not waits and moment in changes],
            "wait": [moment for moment, waits in pauses if waits],
        }

    def bare_targets(self) -> list[Cell]:
        """The targets that no tile of their own shows."""
        if not (self.history and self.trace):
            return []
        board = self.trace.model.board
        marks = [mark for each in self.trace.model.declarations for mark in each.marks(board)]
        places: list[Any] = [p for mark in marks if mark.icon == "target" for p in mark.places]
        bare = board.bare_floor()
        return [p for p in places if isinstance(p, tuple) and self.history.drawn(p) in (bare, "S")]

    @cached_property
    def diversions(self) -> list[int]:
        """The actions that a board rule ended somewhere else than their move leads."""
        if not self.history:
            return []
        ends = enumerate(pairwise(self.cells))
        return [at for at, (left, entered) in ends if self._destination(left, at) != entered]

    def _destination(self, cell: Cell, at: int) -> Cell | None:
        if self.trace:
            return self.trace.model.destination(cell, self.actions[at])
        return tuple(map(operator.add, cell, self.kinds[self.actions[at]].offset))

    @cached_property
    def move_names(self) -> list[str]:
        """A name for each of `kinds`, with the offset where the name alone would not tell."""
        ways = {(move.name, move.heading or move.offset) for move in self.kinds}
        uses = Counter(name for name, _ in ways)
        return [
            brief(m.name if m.name and uses[m.name] == 1 else f"{m.name or 'move'} {m.offset}")
            for m in self.kinds
        ]

    def facts(self, wording: Callable[[float], str] = number) -> list[str]:
        """A line for the cost and the actions, and one for what was spent, if anything could be."""
        pauses = {noun: len(self.events[noun]) for noun in ("wait", "turn", "action")}
        parts = [
            f"cost {wording(self.route.cost)}",
            counted(len(self.actions) - sum(pauses.values()), "move"),
            *(counted(count, noun) for noun, count in pauses.items() if count),
        ]
        spent = ", ".join(f"{brief(name)} {amount}" for name, amount in self.route.spent.items())
        return [", ".join(parts), *([f"spent: {spent}"] if spent else [])]


class _Traced(Journey):
    """A route that still has its problem."""

    trace: Trace

    def __init__(self, route: Route, trace: Trace) -> None:
        self.route, self.trace, self._model = route, trace, trace.model
        self.cells, self.leaves, self.first_tick = trace.cells, trace.leaves, trace.origin.tick
        self.kinds, self.actions = trace.model.board.moves, trace.moves
        if trace.model.actors:
            boards = [trace.state(moment).layout for moment in range(len(trace.moves) + 1)]
            self.history = History(trace.model.grid, boards)

    @cached_property
    def costs(self) -> list[float]:
        return self.trace.costs

    @cached_property
    def columns(self) -> list[Column]:
        model, amounts, modes = self._model, [], []
        for n, described in enumerate(model.descriptions):
            if budget := described.budget:
                left = self._history(n, "left")
                amounts.append(Column(f"{brief(budget.name)} left", left, budget.cap))
            if described.has_mode:
                states = self._history(n, "mode")
                if any(state is not None for state in states):
                    name = brief(type(model.rules[n]).__name__)
                    wording = partial(model.declarations[n].state_text, model.board)
                    modes.append(Column(name, states, wording=wording))
        return amounts + modes

    @cached_property
    def events(self) -> dict[str, list[int]]:
        model, tiles = self._model, self.trace.tiles
        found: dict[str, set[int]] = {"state change": set(), "pickup": set()}
        for n, described in enumerate(model.descriptions):
            if described.budget and described.budget.refills:
                found["pickup"].update(self._refills(described.budget, self._history(n, "left")))
            for mark in model.declarations[n].marks(model.board) if described.has_mode else ():
                if mark.event:
                    found[mark.event].update(self._changes(n, set(mark.places)))
        breaks = [moment for moment, tile in enumerate(tiles, 1) if tile in model.board.solid]
        listed = {event: sorted(moments) for event, moments in found.items()}
        return super().events | listed | {"broken wall": breaks}

    def _history(self, rule: int, part: str) -> list[Any]:
        """A rule's "mode", or what is "left" of its budget, at each moment."""
        states: list[Any] = [each[rule] for each in self.trace.rule_states]
        both = isinstance(states[0], ModeAndAmount)
        return [getattr(state, part) for state in states] if both else states

    def _refills(self, budget: Resource, left: list[int]) -> Iterator[int]:
        refills = dict(budget.refills)
        for at, (action, tile) in enumerate(zip(self.actions, self.trace.tiles, strict=True)):
            if tile in refills:
                unfilled = left[at] - budget.spend.charge(self.kinds[action], tile)
                yield from [at + 1] * (left[at + 1] > unfilled)

    def _changes(self, rule: int, places: set[Any]) -> Iterator[int]:
        """The moments at which entering one of some tiles and cells changes a rule's state."""
        states = self.trace.rule_states
        for at, tile in enumerate(self.trace.tiles, 1):
            changes = tile is not None and states[at - 1][rule] != states[at][rule]
            if changes and (tile in places or self.cells[at] in places):
                yield at


def journey_of(route: Route) -> Journey:
    trace = route.trace.replay() if isinstance(route.trace, Detached) else route.trace
    return _Traced(route, trace) if isinstance(trace, Trace) else Journey(route)
