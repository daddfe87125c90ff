"""The searches that visit every state at little cost for each, and the proofs of no route."""

from __future__ import annotations

import math
from collections.abc import Callable

from rulepath._kernel import Outcome, Status
from rulepath.copying import copy_with
from rulepath.search.abstraction import cheapest_design
from rulepath.search.limits import Limits
from rulepath.search.plan import BY_FRAMES, ENDLESS, FEW_LAYERS, Attempt, Rounds
from rulepath.search.planner import Planner
from rulepath.search.query import Query
from rulepath.search.strategies import (
    FIELD_STRATEGIES,
    Strategy,
    has_dense_clocks,
    has_only_local_periods,
)
from rulepath.search.tabulation import Tabulation
from rulepath.search.verdicts import if_decided, report

# So many of a sweep's states take about as long as one of the guided search.
SWEPT_STATES = 32
_SWEPT_STATES_AMONG_CLOCKS = 8
_SWEPT_STATES_IN_MANY_MODES = 2


class Sweeps:
    """Those that are still worth trying on one query, which `run` makes an attempt on."""

    def __init__(
        self,
        rounds: Rounds,
        tabulation: Tabulation,
        run: Callable[[Attempt], Outcome],
        *,
        for_field: bool,
    ) -> None:
        self._layers, self._tabulation, self._model = rounds.layers, tabulation, tabulation.model
        self._run, self._for_field = run, for_field
        self.left = [each for each in rounds.sweeps if not for_field or each in FIELD_STRATEGIES]
        self.proofs = [] if for_field else list(rounds.proofs)

    @property
    def beat_any_bound(self) -> bool:
        """Whether there are so few states that a bound would not repay its time."""
        tables = list(self._tabulation.tables.values())
        layers = self._mode_count() * self._layers
        has_equal_costs = Strategy.BREADTH_FIRST in self.left
        if self._for_field:
            # With a budget alone, breadth-first search skips most layers and is at its fastest.
            return layers <= FEW_LAYERS * (4 if has_equal_costs and not tables else 1)
        if not has_equal_costs or layers > FEW_LAYERS:
            return False
        if self._layers > 1:  # one bound would not be enough
            return True
        cells = len(self._model.tilemap.codes)
        design = cheapest_design(cells, tables)
        return not (design and design.staged and 2 * design.effort < layers * cells)

    @property
    def go_first(self) -> bool:
        """A sweep by frames is a better bet than the search, unless that can skip most ticks."""
        is_next = bool(self.left) and self.left[0] in BY_FRAMES
        return is_next and not has_only_local_periods(self._model)

    @property
    def have_no_rival(self) -> bool:
        """A field under a budget alone has no goal to be guided to, and nothing to simplify."""
        return self._for_field and self._layers < math.inf and not self._tabulation.parts

    def sweep(self, share: int | None, *, awaits_tables: bool) -> Outcome | None:
        """With no share, it goes on to the end."""
        for sweep in list(self.left):
            # It asks the rules about cases that no route may meet, on which one could fail.
            if sweep in BY_FRAMES and not self._tabulation.is_complete:
                if not awaits_tables:
                    self.left.remove(sweep)
                continue
            states = ENDLESS if share is None else share * self._states_per_share(sweep)
            outcome = self._run(Attempt(sweep, state_limit=states))
            if if_decided(sweep.name.lower(), outcome):
                return outcome
            if outcome.status is Status.GAVE_UP and outcome.states > states:
                break
            self.left.remove(sweep)
        return None

    def prove_no_route(
        self, planner: Planner, query: Query, share: int, limits: Limits
    ) -> Outcome | None:
        query = copy_with(query, start_costs=(), goal_costs=())
        for proof in list(self.proofs):
            origin = query.origin if proof.with_budgets else query.origin._replace(amounts=())
            sweeps = proof.attempt.strategy is Strategy.BREADTH_FIRST
            states = (
                share * self._states_per_share(Strategy.BREADTH_FIRST) // 4 if sweeps else share
            )
            attempt = proof.attempt._replace(state_limit=states)
            outcome = planner.search(
                attempt, planner.compile(copy_with(query, origin=origin)), limits
            )
            if outcome.status is Status.GAVE_UP and outcome.states > states:
                continue
            report("a proof", settled=outcome.status is Status.EXHAUSTED)
            if outcome.status is Status.EXHAUSTED:
                return outcome
            self.proofs.remove(proof)
            is_looser = attempt.options.closing_only or origin != query.origin
            if outcome.status is Status.FOUND and not is_looser:
                self.proofs.clear()
                break
        return None

    def _mode_count(self) -> float:
        tabulation = self._tabulation
        sizes = map(float, map(len, tabulation.tables.values()))
        return math.prod(sizes) if tabulation.is_complete else math.inf

    def _states_per_share(self, sweep: Strategy) -> int:
        model = self._model
        many_modes = model.modes.landmarks or self._mode_count() > FEW_LAYERS
        if sweep is Strategy.BREADTH_FIRST and many_modes:
            return _SWEPT_STATES_IN_MANY_MODES
        if sweep is Strategy.BREADTH_FIRST and has_dense_clocks(model):
            return _SWEPT_STATES_AMONG_CLOCKS
        # No bound sees moving walls or guides a field, so there the search seldom wins.
        is_favoured = sweep in BY_FRAMES and (has_dense_clocks(model) or self._for_field)
        return SWEPT_STATES * (4 if is_favoured else 1)
