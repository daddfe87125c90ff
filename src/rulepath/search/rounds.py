"""Answers the queries that no quick search could, by sharing effort between ways to go on.

Each round gives every way a share, four times that of the round before: simplifying the model,
better bounds, the search that they guide, a sweep of all states, and proofs that there is no
route. So a wrong bet loses a small factor. Effort is counted in states and never by the clock,
so a query always gives the same route. The logger "rulepath.search" tells what was tried.
"""

from __future__ import annotations

import functools
import logging
import math
from collections.abc import Callable

from rulepath._kernel import Options, Outcome, Status
from rulepath.array_types import Floats
from rulepath.search.abstraction import cheapest_design
from rulepath.search.clocks_alone import by_clocks_alone
from rulepath.search.event_fields import design_for_field, from_last_doors
from rulepath.search.guidance import Guidance, bound_bytes
from rulepath.search.key_sets import CHEAP_BOUND_SEARCHES, search_by_key_sets, with_keys_as_budgets
from rulepath.search.limits import Limits
from rulepath.search.plan import BY_FRAMES, ENDLESS, FEW_LAYERS, Attempt, Rounds, options
from rulepath.search.planner import Planner
from rulepath.search.query import Query
from rulepath.search.simplifying import simplified
from rulepath.search.strategies import (
    FIELD_STRATEGIES,
    Strategy,
    has_dense_clocks,
    has_only_local_periods,
)
from rulepath.search.tabulation import Tabulation

_log = logging.getLogger("rulepath.search")

# A share is counted in states of the guided search. These take about as long as one of those.
_SWEPT_STATES = 32
_SWEPT_STATES_AMONG_CLOCKS = 8
_SWEPT_STATES_IN_MANY_MODES = 2
_TABLE_ENTRIES = 4
# A better bound usually ends the search, so it may take several shares.
_BOUND_STATES = 64
# After each new bound, the search gets enough states to walk its route, and one more for so
# many that the bound took.
_BOUND_STATES_PER_TRY = 64
# Where keys can dominate, that search is the best bet, so it gets several shares too.
_KEY_SET_STATES = 4
_MOST_SHARE = ENDLESS // (4 * _BOUND_STATES)
_FEWEST_ENTRIES, _MOST_ENTRIES = 2**16, 2**23
_TABLES, _SWEEPS = "more tables", "the sweeps"
_DECIDED = (Status.FOUND, Status.EXHAUSTED)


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
        # What is still worth trying.
        self._searches, self._rounds = True, rounds
        self._sweeps = [s for s in rounds.sweeps if field is None or s in FIELD_STRATEGIES]
        self._proofs = list(rounds.proofs if field is None else ())
        # The share from which each way is due for another try.
        self._due: dict[str, float] = {_TABLES: 0, _SWEEPS: 0 if self._sweeps else math.inf}

    def answer(self) -> Outcome:
        try:
            return self._begin() or self._go_on()
        finally:
            self._limits.reserved = 0
            self._tabulation.forget_unfinished()

    def _begin(self) -> Outcome | None:
        tabulation = self._tabulation
        tabulation.extend(_FEWEST_ENTRIES, self._limits, most_states=FEW_LAYERS)
        if outcome := self._ask_simpler_model():
            return outcome
        if outcome := self._find_field_by_events():
            return outcome
        if self._sweeps_at_once() and (outcome := self._sweep(to_the_end=True)):
            return outcome
        if self._field is not None:
            outcome = self._tabulate_more() or self._find_field_by_events()
            return outcome or self._sweep_by_frames() or self._find_some_routes()
        return self._let_keys_dominate() or self._improve_bounds() or self._ask_clocks_alone()

    def _mode_count(self) -> float:
        tabulation = self._tabulation
        sizes = map(float, map(len, tabulation.tables.values()))
        return math.prod(sizes) if tabulation.is_complete else math.inf

    def _sweeps_at_once(self) -> bool:
        """Whether there are so few states that a bound would not repay its time."""
        tables = list(self._tabulation.tables.values())
        layers = self._mode_count() * self._rounds.layers
        has_equal_costs = Strategy.BREADTH_FIRST in self._sweeps
        if self._field is not None:
            # With a budget alone, breadth-first search skips most layers and is at its fastest.
            return layers <= FEW_LAYERS * (4 if has_equal_costs and not tables else 1)
        if not has_equal_costs or layers > FEW_LAYERS:
            return False
        if self._rounds.layers > 1:  # one bound would not be enough
            return True
        cells = len(self._planner.model.tilemap.codes)
        design = cheapest_design(cells, tables)
        return not (design and design.staged and 2 * design.effort < layers * cells)

    def _go_on(self) -> Outcome:
        while self._searches or self._has_others():
            outcome = (
                self._tabulate_more()
                or self._find_field_by_events()
                or self._let_keys_dominate()
                or self._improve_bounds()
                or self._sweep_by_frames()
                or self._search("more states", self._share if self._has_others() else ENDLESS)
                or self._try_proofs()
                or self._sweep_a_share()
            )
            if outcome:
                return outcome
            self._share = min(4 * self._share, _MOST_SHARE)
        raise self._planner.out_of_memory(self._limits)

    def _has_others(self) -> bool:
        """Whether anything but the guided search is still worth a share."""
        will_retry = any(share < math.inf for share in self._due.values())
        return will_retry or bool(self._proofs) or self._guidance.put_off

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
        entries = min(max(self._share * _TABLE_ENTRIES, _FEWEST_ENTRIES), _MOST_ENTRIES)
        if not self._searches:  # there is nothing else to spend the time on
            entries = _MOST_ENTRIES
        grew = self._tabulation.extend(entries, self._limits)
        if self._tabulation.could_grow and entries < _MOST_ENTRIES:
            self._retry(_TABLES)
        return self._ask_simpler_model() if grew else None

    def _ask_simpler_model(self) -> Outcome | None:
        if not (found := simplified(self._tabulation, self._query.origin, self._limits)):
            return None
        for rewrite in found.rewrites:
            _log.debug("%s: %s", rewrite, "settled it")
        self._guidance.drop_bounds()
        planner, query = Planner(found.model), self._query._replace(origin=found.origin)
        outcome = self._afresh(planner, query, self._limits, self._field)
        outcome.moves = outcome.moves.translate(found.original_moves)
        return outcome

    def _find_field_by_events(self) -> Outcome | None:
        way, limits = "a field by events", self._limits
        design = None if self._field is None else design_for_field(self._tabulation)
        if not (design and self._take_turn(way)) or design.bytes_for_stages > bound_bytes(limits):
            return None
        if design.effort > _BOUND_STATES * self._share:
            self._retry(way)
        elif found := from_last_doors(self._planner, self._query, self._compiled, design, limits):
            _log.debug("%s: %s", way, "settled it")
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
        return outcome if _logged(way, outcome).status in _DECIDED else None

    def _ask_clocks_alone(self) -> Outcome | None:
        if self._guidance.has_found_a_rule_that_binds:
            return None
        states = 4 * _SWEPT_STATES * self._share
        return by_clocks_alone(self._planner, self._query, states, self._limits)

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
            states = step.effort // _BOUND_STATES_PER_TRY + min(step.route_states, 8 * self._share)
            if outcome := self._search(step.name, states):
                return outcome
        return None

    def _find_some_routes(self) -> Outcome | None:
        """Gives most cells some cost, against which the exact search can drop nearly all states."""
        attempt = Attempt(Strategy.BEST_FIRST, self._options(cheapest_only=True))
        outcome = self._planner.search(attempt, self._compiled, self._limits, self._field)
        self._compiled.field_has_costs = outcome.status is not Status.OUT_OF_MEMORY
        self._compiled.field_has_all_cells = outcome.status is Status.EXHAUSTED
        return None

    def _search(self, name: str, states: int) -> Outcome | None:
        if not self._searches:
            return None
        outcome = self._run(name, Attempt(Strategy.BEST_FIRST, self._options(), states))
        self._searches = outcome.status is Status.GAVE_UP
        return outcome if outcome.status in _DECIDED else None

    def _swept_share(self, sweep: Strategy) -> int:
        model, states = self._planner.model, _SWEPT_STATES
        many_modes = model.modes.landmarks or self._mode_count() > FEW_LAYERS
        if sweep is Strategy.BREADTH_FIRST and many_modes:
            states = _SWEPT_STATES_IN_MANY_MODES
        elif sweep is Strategy.BREADTH_FIRST and has_dense_clocks(model):
            states = _SWEPT_STATES_AMONG_CLOCKS
        elif sweep in BY_FRAMES and (has_dense_clocks(model) or self._field is not None):
            states *= 4  # no bound sees moving walls or guides a field, so the search seldom wins
        return self._share * states

    def _sweep_by_frames(self) -> Outcome | None:
        """Such a sweep is a better bet than the search, unless that can skip most ticks."""
        is_next = self._sweeps and self._sweeps[0] in BY_FRAMES
        is_better = is_next and not has_only_local_periods(self._planner.model)
        return self._sweep_a_share() if is_better else None

    def _sweep_a_share(self) -> Outcome | None:
        if not self._take_turn(_SWEEPS):
            return None
        # Under a budget alone, a field has no goal to be guided to and no states to simplify away.
        is_plain_field = self._field is not None and self._rounds.layers < math.inf
        alone = not self._searches or (is_plain_field and not self._tabulation.parts)
        outcome = self._sweep(to_the_end=alone)
        if self._sweeps:
            self._retry(_SWEEPS)
        return outcome

    def _sweep(self, *, to_the_end: bool) -> Outcome | None:
        for sweep in list(self._sweeps):
            # It asks the rules about cases that no route may meet, on which one could fail.
            if sweep in BY_FRAMES and not self._tabulation.is_complete:
                if self._due[_TABLES] == math.inf:
                    self._sweeps.remove(sweep)
                continue
            states = ENDLESS if to_the_end else self._swept_share(sweep)
            outcome = self._run(sweep.name.lower(), Attempt(sweep, state_limit=states))
            if outcome.status in _DECIDED:
                return outcome
            if outcome.status is Status.GAVE_UP and outcome.states > states:
                break
            self._sweeps.remove(sweep)
        return None

    def _try_proofs(self) -> Outcome | None:
        for proof in list(self._proofs):
            query = self._query._replace(start_costs=(), goal_costs=())
            if not proof.with_budgets:
                query = query._replace(origin=query.origin._replace(amounts=()))
            sweeps = proof.attempt.strategy is Strategy.BREADTH_FIRST
            states = self._swept_share(Strategy.BREADTH_FIRST) // 4 if sweeps else self._share
            attempt = proof.attempt._replace(state_limit=states)
            outcome = self._planner.search(attempt, self._planner.compile(query), self._limits)
            if outcome.status is Status.EXHAUSTED:
                _log.debug("%s: %s", "a proof", "settled it")
                return outcome
            if outcome.status is not Status.GAVE_UP or outcome.states <= states:
                _log.debug("%s: %s", "a proof", "was not enough")
                self._proofs.remove(proof)
            leaves_out = proof.attempt.options.closing_only or query.origin != self._query.origin
            if outcome.status is Status.FOUND and not leaves_out:
                self._proofs.clear()  # there is a route
                break
        return None

    def _options(self, **settings: bool) -> Options:
        return options(put_off_waits=not self._planner.model.modes.watches_waits, **settings)

    def _run(self, name: str, attempt: Attempt) -> Outcome:
        outcome = self._planner.search(attempt, self._compiled, self._limits, self._field)
        return _logged(name, outcome)


def _logged(name: str, outcome: Outcome) -> Outcome:
    verdict = "settled it" if outcome.status in _DECIDED else "was not enough"
    _log.debug("%s: %s, after %d states", name, verdict, outcome.states)
    return outcome
