"""What one automaton has answered, so that its rule is asked about each case only once."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Sequence

from rulepath import arguments
from rulepath.arguments import Cell
from rulepath.disposal import discard
from rulepath.errors import InputError
from rulepath.model.primitives import Automaton
from rulepath.model.rule import BLOCKED, Rule
from rulepath.moves import WAIT, Move
from rulepath.quick_typing import Any, TypeAlias

# A move's index, the tile, any landmark, and whether a wait enters a cell, which makes it a step.
Input: TypeAlias = tuple[int, str, Cell | None, bool]
Answer: TypeAlias = tuple[Any, float]  # the next state or `BLOCKED`, and the extra cost
Row: TypeAlias = tuple[list[Any], list[float] | None]  # likewise, for each of some inputs

_BYTES_PER_ANSWER = 240  # a key, a value and their place in a dict
_SLICE = 32  # answers between two looks at the limits


class Answers:
    """A search asks for single answers. A table asks for whole rows, which cost far less."""

    def __init__(self, rule: Rule, automaton: Automaton, moves: tuple[Move, ...]) -> None:
        self._rule, self._automaton, self._moves = rule, automaton, moves
        self._single: dict[Hashable, dict[Input, Answer]] = {}  # by state
        self._rows = _Rows([])
        self._single_bytes = 0

    @property
    def row_bytes(self) -> int:
        return self._rows.bytes_used

    @property
    def bytes_used(self) -> int:
        return self._single_bytes + self._rows.bytes_used

    def to(self, state: Any, given: Input) -> Answer:
        if (known := self._single.get(state)) is None:
            known = self._single[state] = {}
            self._single_bytes += _BYTES_PER_ANSWER
        if (answer := known.get(given)) is None:
            answer = known[given] = self._rows.find(state, given) or self._ask(state, given)
            is_new = answer[0] is not state
            self._single_bytes += _BYTES_PER_ANSWER + (size_of(answer[0]) if is_new else 0)
        return answer

    def rows_for(
        self, inputs: list[Input], may_go_on: Callable[[], bool]
    ) -> Callable[[Any], Row | None]:
        """A function from a state to its answers to these inputs, or to None if told to stop."""
        if (rows := self._rows).inputs != inputs:
            rows = self._rows = _Rows(inputs)
        step, has_costs = self._automaton.step, self._automaton.cost is not None
        calls = [
            (self._wait if self._is_wait(given) else step, self._move_of(given), given[1])
            for given in inputs
        ]
        parts = [slice(first, first + _SLICE) for first in range(0, len(inputs), _SLICE)]

        def row(state: Any) -> Row | None:
            if (made := rows.by_state.get(state)) is not None:
                return made
            known, afters, costs = self._single.get(state, {}), [], []
            for part in parts:
                if not may_go_on():
                    return None
                if known or has_costs:
                    answers = [known.get(each) or self._ask(state, each) for each in inputs[part]]
                    afters += rows.shared([after for after, _ in answers])
                    costs += [cost for _, cost in answers]
                else:  # most of a table's time is spent here, so it does nothing but call the rule
                    afters += rows.shared([call(state, m, tile) for call, m, tile in calls[part]])
            return rows.add(state, afters, costs if has_costs else None)

        return row

    def forget(self) -> None:
        """The rule will be asked again."""
        single, rows = self._single, self._rows
        self._single, self._rows, self._single_bytes = {}, _Rows([]), 0
        discard(single, rows.by_state, rows.states)

    def forget_at_once(self) -> None:
        """As `forget`, in a way that itself needs no memory."""
        self._single.clear()
        self._rows.by_state.clear()
        self._rows.states.clear()

    def _is_wait(self, given: Input) -> bool:
        return self._moves[given[0]] is WAIT and not given[3]

    def _move_of(self, given: Input) -> Move:
        move, landmark = self._moves[given[0]], given[2]
        return move if landmark is None else move.replace(target=landmark)

    def _wait(self, state: Any, *_: object) -> Any:
        return self._automaton.wait(state) if self._automaton.wait else state

    def _ask(self, state: Any, given: Input) -> Answer:
        rule, automaton = self._rule, self._automaton
        if self._is_wait(given):
            return checked_state(self._wait(state), rule, "wait returned"), 0
        move, tile = self._move_of(given), given[1]
        after = checked_state(automaton.step(state, move, tile), rule, "step returned")
        if not automaton.cost or after is BLOCKED:
            return after, 0
        extra_cost = automaton.cost(state, move, tile)
        try:
            return after, arguments.cost(extra_cost, "its result")
        except InputError as error:
            call = f"{type(rule).__name__}.cost({arguments.shown(state)}, {move}, {tile!r})"
            raise InputError(f"{call}: {error}") from None


class _Rows:
    def __init__(self, inputs: Sequence[Input]) -> None:
        self.inputs, self._places = inputs, {given: place for place, given in enumerate(inputs)}
        self.by_state: dict[Hashable, Row] = {}
        self.states: dict[Hashable, Hashable] = {}
        self.bytes_used = 0

    def find(self, state: Hashable, given: Input) -> Answer | None:
        if (row := self.by_state.get(state)) is None or (place := self._places.get(given)) is None:
            return None
        afters, costs = row
        return afters[place], costs[place] if costs else 0

    def shared(self, states: list[Any]) -> list[Any]:
        """The same states, each as the first object that was equal to it."""
        self.bytes_used += sum(map(size_of, set(states).difference(self.states)))
        return list(map(self.states.setdefault, states, states))

    def add(self, state: Hashable, afters: list[Any], costs: list[float] | None) -> Row:
        row = self.by_state[state] = afters, costs
        self.bytes_used += 2 * _BYTES_PER_ANSWER + (40 if costs else 8) * len(afters)
        return row


def checked_state(state: Any, rule: Rule, source: str) -> Any:
    try:
        hash(state)
    except TypeError:
        raise InputError(
            f"{type(rule).__name__}.{source} {arguments.shown(state)}, which is not hashable; "
            "a state must be, so use a tuple for a list and a frozenset for a set"
        ) from None
    return state


def size_of(state: object) -> int:
    """Roughly the memory of a new state. Deeper parts are mostly shared with the state before."""
    parts = state if isinstance(state, tuple) else getattr(state, "__dict__", {}).values()
    return sys.getsizeof(state) + (sum(map(sys.getsizeof, parts)) if len(parts) <= 16 else 0)
