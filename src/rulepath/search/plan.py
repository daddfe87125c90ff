"""Which searches to try on a model, and in what order. A plan is data; the planner runs it."""

from __future__ import annotations

import functools
import math
import sys
from collections.abc import Sequence

from rulepath._kernel import Options
from rulepath.model.clocks import Opening, Spread
from rulepath.model.transition import Model
from rulepath.moves import Move
from rulepath.quick_typing import NamedTuple
from rulepath.search.lowering import terrain_of
from rulepath.search.strategies import (
    FIELD_STRATEGIES,
    Strategy,
    fit_breadth_first,
)

ENDLESS = sys.maxsize
# With no more states for each cell than this, a sweep of all of them is as quick as any bound.
FEW_LAYERS = 64
_FEW_PHASES = 8  # breadth-first search remembers no more
_SMALL = 2**13  # states of the general search, or cells
_GENERAL, _SWEEP = Strategy.BEST_FIRST, Strategy.BREADTH_FIRST
_SWEEPS = (_SWEEP, Strategy.TICK_SWEEP, Strategy.COST_SWEEP, Strategy.LAYERED_FRAMES)
# These make a frame of the map for each tick.
BY_FRAMES = (Strategy.TICK_SWEEP, Strategy.LAYERED_FRAMES)
_IN_ROUNDS = (*_SWEEPS, _GENERAL)
_UNGUIDED = (
    Strategy.BIT_ROWS,
    Strategy.LAYERED_FRAMES,
    Strategy.COST_BUCKETS,
    Strategy.BREADTH_FIRST,
)


@functools.cache
def options(**settings: bool) -> Options:
    """The kernel's options with these settings. The result is shared, so do not change it."""
    made = Options()
    for name, value in settings.items():
        setattr(made, name, value)
    return made


_DEFAULTS = options()


class Attempt(NamedTuple):
    """One run of the kernel."""

    strategy: Strategy
    options: Options = _DEFAULTS
    state_limit: int = ENDLESS  # the states after which it makes way for the next attempt
    needs_goal_cells: bool = False  # to aim at; other queries skip it


class Proof(NamedTuple):
    """A search of an easier problem. If that has no route, neither has the real one."""

    attempt: Attempt
    with_budgets: bool


class Rounds(NamedTuple):
    """What rounds.py shares effort between, besides the guided search."""

    first_share: int  # in states
    sweeps: tuple[Strategy, ...]  # which visit every state at little cost for each, fastest first
    layers: float  # the most states that budgets and clocks give it for each cell and mode
    proofs: tuple[Proof, ...]
    first_entries: int = 2**16  # of the automata's tables


class Plan(NamedTuple):
    """The attempts are made in order, until one does not give up. Then come the rounds."""

    route: tuple[Attempt, ...]
    field: tuple[Attempt, ...]
    rounds: Rounds | None = None
    skips_trails: bool = False  # see trails.py; that is tried before anything else
    on_open_board: tuple[Attempt, ...] = ()  # see open_board.py; that takes the rounds' place


def plan_of(strategies: Sequence[Strategy], *, prune: bool = True) -> Plan:
    """Just these strategies, with no shortcut."""
    attempts = tuple([Attempt(strategy, options(prune=prune)) for strategy in strategies])
    return Plan(attempts, tuple([each for each in attempts if each.strategy in FIELD_STRATEGIES]))


def best_plan(model: Model, moves: Sequence[Move], strategies: Sequence[Strategy]) -> Plan:
    """Puts first the searches that are much faster when they work, and cheap when not."""
    if model.actors:
        settings = options(put_off_waits=_board_ignores_waits(model))
        attempts = tuple([Attempt(strategy, settings) for strategy in strategies])
        has_others = model.modes.automata or model.budgets or model.clocks
        if not (model.actors.are_built_in and has_others):
            return Plan(attempts, attempts, skips_trails=True)
        short = attempts[0]._replace(state_limit=first_share_on_open_board(model))
        return Plan((short,), attempts, skips_trails=True, on_open_board=attempts)
    fastest, cells, sweeps = strategies[0], len(model.tilemap.codes), _SWEEP in strategies
    layers, rounds = _layers(model, moves, equal_costs=sweeps), None
    # The work of this sweep follows the ticks, however short the period.
    if Strategy.TICK_SWEEP in strategies and not sweeps:
        layers = math.inf
    elif layers < math.inf:
        strategies = [each for each in strategies if each is not Strategy.TICK_SWEEP]
    if sweeps and layers <= FEW_LAYERS and not model.modes.automata:
        route, field, *_ = plan_of([each for each in strategies if each not in BY_FRAMES])
        # Breadth-first search gives up only on ends of unequal costs. A* is quicker for those.
        route = tuple([each for each in route if each.strategy is not Strategy.COST_SWEEP])
    else:
        route, field, *_ = plan_of([each for each in strategies if each not in _IN_ROUNDS])
        all_sweeps = tuple([each for each in strategies if each in _SWEEPS])
        rounds = Rounds(max(cells, _SMALL), all_sweeps, layers, _proofs(model, sweeps))
        # Small problems are over before the rounds could help, or even import NumPy.
        is_small = cells <= 2 * _SMALL
        if not sweeps:
            states = _SMALL + (2 * cells if is_small else cells // 64)
            general = Attempt(_GENERAL, options(may_finish=True), states)
            route, field = (*route, general), (*field, general)
        elif is_small:
            sweep = Attempt(_SWEEP, _DEFAULTS, 32 * _SMALL)
            route, field = (*route, sweep), (*field, sweep)
    if not (terrain := terrain_of(model.grid)):
        # Without terrain, the distance to the goal guides A* well enough to beat a sweep.
        route = tuple([each for each in route if each.strategy is not Strategy.DELTA_STEPPING])
    if fastest is Strategy.TICK_SWEEP and sweeps:
        fastest = _SWEEP
    if fastest in _UNGUIDED or (terrain and fastest is Strategy.DELTA_STEPPING):
        # A* crosses open ground with a few states per cell passed; the others cover the map.
        state_limit = len(moves) * sum(model.grid.shape)
        if fastest is Strategy.BIT_ROWS:  # it is worth only the time to pack the map into bits
            state_limit = min(state_limit, 1024 + cells // 1024)
        settings = options(earns_states=True) if terrain else _DEFAULTS
        route = (Attempt(_GENERAL, settings, state_limit, needs_goal_cells=True), *route)
    return Plan(route, field, rounds)


def first_share_on_open_board(model: Model) -> int:
    return _SMALL + len(model.tilemap.codes) // 16


def _board_ignores_waits(model: Model) -> bool:
    """Whether waits can be put off. The zones round other clocks assume that the walls stay."""
    return (
        bool(model.actors and model.actors.are_built_in)
        and not model.modes.watches_waits
        and not any(claims.acts and claims.timed for claims in model.board.claims)
        and all(isinstance(clock, Opening | Spread) for _, clock in model.clocks)
    )


def _layers(model: Model, moves: Sequence[Move], *, equal_costs: bool) -> float:
    layers: float = model.horizon + model.period
    if layers > _FEW_PHASES:
        return math.inf
    for _, budget in model.budgets:
        # At equal costs, a budget that every move spends follows the cost and adds few states.
        always_spent = all(move in budget.spend.moves for move in moves if move.enters)
        if not (equal_costs and always_spent):
            layers *= budget.cap + 1
    return layers


def _proofs(model: Model, sweeps: bool) -> tuple[Proof, ...]:
    """Costs play no part in whether there is a route, so breadth-first search always applies."""
    caps = [budget.cap for _, budget in model.budgets]
    phased, fits = model.horizon + model.period > 1, fit_breadth_first(caps)
    proofs = []
    if phased and (caps or model.modes.automata):
        timeless = Attempt(_SWEEP if fits else _GENERAL, options(closing_only=True))
        proofs.append(Proof(timeless, with_budgets=True))
    if phased and (caps or not sweeps) and not model.modes.watches_waits:
        any_route = Attempt(_GENERAL, options(cheapest_only=True, put_off_waits=True))
        proofs.append(Proof(any_route, with_budgets=False))
    if not sweeps and (caps or model.clocks):
        proofs.append(Proof(Attempt(_SWEEP), with_budgets=fits))
    return tuple(proofs)
