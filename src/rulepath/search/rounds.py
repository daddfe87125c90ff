"""Answers the queries that no quick search could, by sharing effort between ways to go on.

Each round gives every way a share, four times that of the round before: simplifying the model,
better bounds, the search that they guide, a sweep of all states, and proofs that there is no
route. So a wrong bet loses a small factor. Effort is counted in states and never by the clock,
so a query always gives the same route.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

from rulepath._kernel import Options, Outcome, Status
from rulepath.array_types import Floats
from rulepath.copying import copy_with
from rulepath.model.transition import Model
from rulepath.search.cutting_off import cut_off
from rulepath.search.event_fields import design_for_field, from_last_doors
from rulepath.search.event_routes import EventSearch, few_events
from rulepath.search.guidance import Guidance, bound_bytes
from rulepath.search.key_sets import CHEAP_BOUND_SEARCHES, search_by_key_sets, with_keys_as_budgets
from rulepath.search.limits import Limits, MemoryLimitError
from rulepath.search.loosening import by_clocks_alone, if_legal, without_large_budgets
from rulepath.search.plan import ENDLESS, FEW_LAYERS, Attempt, Rounds, options
from rulepath.search.planner import Planner
from rulepath.search.query import Query
from rulepath.search.simplifying import simplified
from rulepath.search.strategies import Strategy
from rulepath.search.sweeping import SWEPT_STATES, Sweeps
from rulepath.search.tabulation import Tabulation
from rulepath.search.verdicts import if_decided, report

# A share is counted in states of the guided search. So many entries take as long as one of those.
_TABLE_ENTRIES = 4
# A better bound usually ends the search, so it may take several shares.
_BOUND_STATES = 64
# After each new bound, the search gets enough states to walk its route, and one more for so
# many that the bound took.
_BOUND_STATES_PER_TRY = 64
# Where keys can dominate, that search is the best bet, so it gets several shares too.
_KEY_SET_STATES = 4
# One step between events, which asks the rules several times, takes as long as so many.
_STATES_PER_EVENT = 16
_MOST_SHARE = ENDLESS // (4 * _BOUND_STATES)
_MOST_ENTRIES = 2**23
_TABLES, _SWEEPS = "more tables", "the sweeps"


class SharedEffort:
    """The rounds of one query. With `field`, that receives the cost to every cell.

    `afresh` answers a query on a simpler model, from the first attempt of its own plan.
    """

    def __init__(
        self,
        planner: Planner,
        rounds: Rounds,
        query: Query,
        limits: Limits,
        field: Floats | None,
        afresh: Callable[[Planner, Query, Limits, Floats | None], Outcome],
    ) -> None:
        self._afresh = afresh
        self._planner, self._query, self._limits, self._field = planner, query, limits, field
        self._share, self._first_share = rounds.first_share, rounds.first_share
        self._compiled = planner.compile(query)
        any_mode = query.any_mode or field is not None
        self._tabulation = Tabulation(planner.model, query.origin.mode, any_mode=any_mode)
        self._guidance = Guidance(planner, self._compiled, self._tabulation, limits)
        self._sweeps = Sweeps(rounds, self._tabulation, self._run, for_field=field is not None)
        self._first_entries = rounds.first_entries
        self._searches = True  # until the guided search runs out of memory
        self._least_cut = 0.0  # a cut that is exact only below this cost is no use
        # The share from which each way is due for another try.
        self._due: dict[str, float] = {_TABLES: 0, _SWEEPS: 0 if self._sweeps.left else math.inf}

    def answer(self) -> Outcome:
        # So that a timeout on a table or a bound names the rules too.
        outer_blame, self._limits.blame = self._limits.blame, self._planner.blame
        try:
            return self._begin() or self._go_on()
        finally:
            self._limits.reserved, self._limits.blame = 0, outer_blame
            self._tabulation.forget_unfinished()

    def _begin(self) -> Outcome | None:
        tabulation = self._tabulation
        tabulation.extend(self._first_entries, self._limits, most_states=FEW_LAYERS)
        if outcome := self._ask_simpler_model():
            return outcome
        if outcome := self._find_field_by_events():
            return outcome
        if self._sweeps.beat_any_bound and (
            outcome := self._sweeps.sweep(None, awaits_tables=True)
        ):
            return outcome
        if self._field is not None:
            outcome = self._tabulate_more() or self._find_field_by_events()
            return outcome or self._sweep_if_best() or self._find_some_routes()
        return self._let_keys_dominate() or self._improve_bounds() or self._ask_looser_model()

    def _go_on(self) -> Outcome:
        while self._searches or self._has_others():
            outcome = (
                self._tabulate_more()
                or self._find_field_by_events()
                or self._let_keys_dominate()
                or self._improve_bounds()
                or self._sweep_if_best()
                or self._search("more states", self._share if self._has_others() else ENDLESS)
                or self._search_between_events()
                or self._sweeps.prove_no_route(
                    self._planner, self._query, self._share, self._limits
                )
                or self._sweep()
            )
            if outcome:
                return outcome
            self._share = min(4 * self._share, _MOST_SHARE)
        raise self._planner.out_of_memory(self._limits)

    def _has_others(self) -> bool:
        """Whether anything but the guided search is still worth a share."""
        will_retry = any(share < math.inf for share in self._due.values())
        return will_retry or bool(self._sweeps.proofs) or self._guidance.put_off

    def _take_turn(self, way: str) -> bool:
        """False if the way is not due. Otherwise this try is its last, unless it asks to retry."""
        if self._share < self._due.get(way, 0):
            return False
        self._due[way] = math.inf
        return True

    def _retry(self, way: str) -> None:
        self._due[way] = min(self._share + 1, _MOST_SHARE)

    def _tabulate_more(self) -> Outcome | None:
        if not self._take_turn(_TABLES):
            return None
        entries = min(max(self._share * _TABLE_ENTRIES, self._first_entries), _MOST_ENTRIES)
        if not self._searches:  # there is nothing else to spend the time on
            entries = _MOST_ENTRIES
        # A counter can often be cut off long before the whole share is spent on it.
        outcome = self._tabulate(entries // 4) if self._tabulation.beginnings else None
        outcome = outcome or self._tabulate(entries)
        if self._tabulation.could_grow and entries < _MOST_ENTRIES:
            self._retry(_TABLES)
        return outcome

    def _tabulate(self, entries: int) -> Outcome | None:
        grew = self._tabulation.extend(entries, self._limits)
        return (self._ask_simpler_model() if grew else None) or self._ask_model_cut_off()

    def _ask_simpler_model(self) -> Outcome | None:
        if not (found := simplified(self._tabulation, self._query.origin, self._limits)):
            return None
        for rewrite in found.rewrites:
            report(rewrite, settled=True)
        self._guidance.drop_bounds()
        planner, query = Planner(found.model), copy_with(self._query, origin=found.origin)
        return found.translated(self._afresh(planner, query, self._limits, self._field))

    def _bet_on(self, model: Model, query: Query) -> Outcome | None:
        """Answers another model's query. None if that needs too much memory."""
        reserved = self._limits.reserved
        try:
            return self._afresh(Planner(model), query, self._limits, None)
        except MemoryLimitError:
            return None
        finally:
            self._limits.reserved = reserved

    def _ask_model_cut_off(self) -> Outcome | None:
        query, least = self._query, max(self._least_cut, self._guidance.route_cost)
        cut = self._field is None and cut_off(self._tabulation, query.origin, least, self._limits)
        if not cut:
            return None
        simpler, exact_below = cut
        outcome = self._bet_on(simpler.model, copy_with(query, origin=simpler.origin))
        if outcome is None:
            self._least_cut = math.inf
            return None
        self._least_cut = outcome.cost if outcome.status is Status.FOUND else exact_below
        report("automata cut off", settled=(holds := self._least_cut < exact_below))
        return simpler.translated(outcome) if holds else None

    def _search_between_events(self) -> Outcome | None:
        way, tabulation, query = "a search between events", self._tabulation, self._query
        if not self._take_turn(way) or self._field is not None or tabulation.is_complete:
            return None
        if not (events := few_events(tabulation.model, query, tabulation.symbols)):
            return None
        search = EventSearch(self._planner, query, tabulation.symbols, events, self._limits)
        steps = self._share // _STATES_PER_EVENT + 1
        outcome = search.run(self._compiled, steps)
        if outcome.status is Status.GAVE_UP and outcome.states > steps:
            self._retry(way)
        return if_decided(way, outcome)

    def _find_field_by_events(self) -> Outcome | None:
        way, limits = "a field by events", self._limits
        design = None if self._field is None else design_for_field(self._tabulation)
        if not (design and self._take_turn(way)) or design.bytes_for_stages > bound_bytes(limits):
            return None
        if design.effort > _BOUND_STATES * self._share:
            self._retry(way)
        elif found := from_last_doors(self._planner, self._query, self._compiled, design, limits):
            report(way, settled=True)
            return self._afresh(Planner(found[0]), found[1], limits, self._field)
        return None

    def _let_keys_dominate(self) -> Outcome | None:
        way, query, limits = "supersets of keys", self._query, self._limits
        if self._field is not None or not self._take_turn(way):
            return None
        if not (model := with_keys_as_budgets(self._tabulation, query, limits)):
            return None
        # Few of the keys may turn out to matter, and then a bound that sees their doors is better.
        cheap = min(CHEAP_BOUND_SEARCHES * len(model.tilemap.codes), _BOUND_STATES * self._share)
        if outcome := self._improve_bounds(cheap):
            return outcome
        attempt = Attempt(Strategy.BEST_FIRST, self._options(), _KEY_SET_STATES * self._share)
        outcome = search_by_key_sets(model, query, attempt, _BOUND_STATES * self._share, limits)
        if outcome.status is Status.GAVE_UP:
            self._retry(way)
        return if_decided(way, outcome)

    def _ask_looser_model(self) -> Outcome | None:
        planner, query, limits = self._planner, self._query, self._limits
        states = 4 * SWEPT_STATES * self._share
        if not self._guidance.has_found_a_rule_that_binds and (
            outcome := by_clocks_alone(planner, query, states, limits)
        ):
            return outcome
        if not (found := without_large_budgets(planner, query)):
            return None
        outcome = self._bet_on(*found)
        return outcome and if_legal("no large budgets", outcome, planner.model, query, limits)

    def _improve_bounds(self, most_effort: int | None = None) -> Outcome | None:
        """With `most_effort`, it takes only bounds that fit that without leaving out a rule."""
        improve = functools.partial(
            self._guidance.improve,
            most_effort or _BOUND_STATES * self._share,
            with_all_tables=self._share > self._first_share,
            allow_partial=most_effort is None,
        )
        while self._field is None and (step := improve()):
            self._searches = True
            # A route this long fills the map, and a bound without costs spares few states.
            is_long = step.route_states > self._share
            if is_long and not step.counts_costs and (outcome := self._sweep()):
                return outcome
            states = step.effort // _BOUND_STATES_PER_TRY + min(step.route_states, 8 * self._share)
            if outcome := self._search(step.name, states):
                return outcome
        return None

    def _find_some_routes(self) -> Outcome | None:
        """Gives most cells some cost, against which the exact search can drop nearly all states."""
        attempt = Attempt(Strategy.BEST_FIRST, self._options(cheapest_only=True))
        outcome = self._run(attempt)
        self._compiled.field_has_costs = outcome.status is not Status.OUT_OF_MEMORY
        self._compiled.field_has_all_cells = outcome.status is Status.EXHAUSTED
        return None

    def _search(self, name: str, states: int) -> Outcome | None:
        if not self._searches:
            return None
        settings = self._options(may_finish=states >= self._share)  # a short try is soon redone
        outcome = self._run(Attempt(Strategy.BEST_FIRST, settings, states))
        self._searches = outcome.status is Status.GAVE_UP
        return if_decided(name, outcome)

    def _sweep(self) -> Outcome | None:
        if not self._take_turn(_SWEEPS):
            return None
        sweeps, awaits_tables = self._sweeps, self._due[_TABLES] < math.inf
        share = self._share if self._searches and not sweeps.have_no_rival else None
        outcome = sweeps.sweep(share, awaits_tables=awaits_tables)
        if sweeps.left:
            self._retry(_SWEEPS)
        return outcome

    def _sweep_if_best(self) -> Outcome | None:
        return self._sweep() if self._sweeps.go_first else None

    def _options(self, **settings: bool) -> Options:
        return options(put_off_waits=not self._planner.model.modes.watches_waits, **settings)

    def _run(self, attempt: Attempt) -> Outcome:
        return self._planner.search(attempt, self._compiled, self._limits, self._field)
