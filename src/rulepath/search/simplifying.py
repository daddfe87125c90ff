"""Rewrites a model for a faster search, keeping every route and its cost.

It leaves out the automata that cannot matter, makes counters budgets, merges states that act alike,
and ranks those of which some are never worse than others.
"""

from __future__ import annotations

from typing import NamedTuple

from rulepath._kernel import Outcome
from rulepath.copying import copy_with
from rulepath.model.modes import Modes
from rulepath.model.primitives import Resource
from rulepath.model.rule import Rule
from rulepath.model.transition import Model, State
from rulepath.search.counted_moves import with_counted_copies
from rulepath.search.factoring import Counter, NumericFields, find_counter, minimised, ranked
from rulepath.search.limits import Limits
from rulepath.search.tabulation import Tabulation, TransitionTable, as_automaton


class Simpler(NamedTuple):
    model: Model
    origin: State  # which stands for the query's
    rewrites: list[str]  # their names
    original_moves: bytes | None  # for `bytes.translate`, if the model has more moves

    def translated(self, outcome: Outcome) -> Outcome:
        """This model's answer, with the moves of the first one."""
        outcome.moves = outcome.moves.translate(self.original_moves)
        return outcome


def simplified(tabulation: Tabulation, origin: State, limits: Limits) -> Simpler | None:
    model, parts = tabulation.model, tabulation.parts
    smaller: dict[int, TransitionTable | None] = {}  # by part; None leaves it out
    budgets: list[tuple[Rule, Resource]] = []
    varying: tuple[Rule, Counter] | None = None
    rewrites = []
    may_rank = not (model.modes.has_ranks or model.modes.has_forced_moves)
    for number, table in tabulation.tables.items():
        rule = parts[number].rule
        if parts[number].automaton.forced:
            continue
        # A rule's refusal stops a forced move, and a budget's does not.
        may_count, fields = not model.modes.has_forced_moves, NumericFields(table)
        counter = find_counter(table, fields, model.board, limits) if may_count else None
        if table.is_harmless:
            smaller[number] = None
            rewrites.append("fewer automata")
        elif counter and not counter.varying_moves:
            smaller[number] = None if counter.rest.is_harmless else counter.rest
            budgets.append((rule, counter.budget))
            rewrites.append("a counter as a budget")
        elif counter and not varying:  # a second one is left to the simpler model
            smaller[number], varying = None, (rule, counter)
            rewrites.append("counted copies of moves")
        elif merged := minimised(table, limits):
            smaller[number] = merged
            rewrites.append("fewer states")
        elif may_rank and (in_order := ranked(table, fields, limits)):
            smaller[number], may_rank = in_order, False  # a search compares only one rank
            rewrites.append("ranked states")
    if not smaller:
        return None
    simpler = with_parts(tabulation, origin, smaller, budgets)
    simpler, moves = with_counted_copies(simpler, *varying) if varying else (simpler, None)
    return Simpler(simpler, same_state(origin, simpler), rewrites, moves)


def same_state(origin: State, rewritten: Model) -> State:
    """The state that stands for `origin` in a model that was rewritten from there on."""
    added = (budget.amount for _, budget in rewritten.budgets[len(origin.amounts) :])
    return origin._replace(mode=rewritten.modes.initial, amounts=(*origin.amounts, *added))


def with_parts(
    tabulation: Tabulation,
    origin: State,
    smaller: dict[int, TransitionTable | None],
    budgets: list[tuple[Rule, Resource]],
) -> Model:
    """The model from `origin` on, with these tables for some parts, and these budgets added."""
    model, parts = tabulation.model, tabulation.parts
    split = {parts[number].whole for number in smaller}
    whole = [number for number in range(len(model.modes.rules)) if number not in split]
    automata = [
        (model.modes.rules[n], model.modes.automata[n]._replace(initial=origin.mode[n]))
        for n in whole
    ]
    known = dict(enumerate(model.modes.answers[number] for number in whole))
    for number, part in enumerate(parts):
        if table := smaller.get(number):
            automata.append((part.rule, as_automaton(table, model.board)))
        elif part.whole in split and number not in smaller:
            automata.append((part.rule, part.automaton))
    modes = Modes(automata, model.board.moves, known)
    return copy_with(model, modes=modes, budgets=model.budgets + budgets)
