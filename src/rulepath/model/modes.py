"""All the rules' automata as one."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence

from rulepath.arguments import Cell
from rulepath.model.primitives import Automaton
from rulepath.model.rule import BLOCKED, Rule
from rulepath.moves import Move
from rulepath.quick_typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from rulepath.model.answers import Answers

Mode: TypeAlias = tuple[Hashable, ...]  # a state per automaton


class Modes:
    """`known` has the answers that some of the automata, by index, gave in another model."""

    def __init__(
        self,
        automata: Sequence[tuple[Rule, Automaton]],
        moves: tuple[Move, ...],
        known: Mapping[int, Answers] = {},
    ) -> None:
        self.rules = [rule for rule, _ in automata]
        self.automata = [automaton for _, automaton in automata]
        self.landmarks = frozenset[Cell]().union(*(a.landmarks for a in self.automata))
        self.has_costs = any(automaton.cost for automaton in self.automata)
        self.has_forced_moves = any(automaton.forced for automaton in self.automata)
        self.has_ranks = any(automaton.standing for automaton in self.automata)
        self.watches_waits = any(automaton.wait for automaton in self.automata)
        self._moves = moves
        self.initial: Mode = ()
        self.answers: list[Answers] = []
        for number, (rule, automaton) in enumerate(automata):
            from rulepath.model import answers  # which a judge with no automaton need not wait for

            self.initial += (answers.checked_state(automaton.initial, rule, "initial is"),)
            self.answers.append(known.get(number) or answers.Answers(rule, automaton, moves))

    @property
    def bytes_used(self) -> int:
        return sum([answers.bytes_used for answers in self.answers])

    def forget(self) -> None:
        for answers in self.answers:
            answers.forget()

    def advance(
        self, mode: Mode, move: int, tile: str, cell: Cell | None, *, carried: bool = False
    ) -> tuple[Mode, float] | Rule:
        """The mode after a move and its extra cost, or the rule that blocks it.

        `carried` says that a wait enters a cell, which makes it a step for the automata.
        """
        states, extra_cost = [], 0.0
        for number, state in enumerate(mode):
            landmark = cell if cell in self.automata[number].landmarks else None
            after, cost = self.answers[number].to(state, (move, tile, landmark, carried))
            if after is BLOCKED:
                return self.rules[number]
            states.append(after)
            extra_cost += cost
        return tuple(states), extra_cost

    def objector(self, mode: Mode) -> Rule | None:
        """The first rule that does not let a route end in this mode."""
        for rule, automaton, state in zip(self.rules, self.automata, mode, strict=True):
            if automaton.accepts and not automaton.accepts(state):
                return rule
        return None

    def standing(self, mode: Mode) -> tuple[Mode, int] | None:
        """A mode's group and rank, by the first automaton that has those; see `Automaton`."""
        for number, automaton in enumerate(self.automata):
            if automaton.standing:
                group, rank = automaton.standing(mode[number])
                return (*mode[:number], group, *mode[number + 1 :]), rank
        return None

    def forced(self, mode: Mode) -> list[tuple[Rule, int]]:
        """The moves that rules force next, with those rules. A link goes before any other move."""
        if not self.has_forced_moves:
            return []
        due = [
            (rule, self._moves.index(move))
            for rule, automaton, state in zip(self.rules, self.automata, mode, strict=True)
            if automaton.forced and (move := automaton.forced(state)) in self._moves
        ]
        return sorted(due, key=lambda pair: self._moves[pair[1]].links is None)
