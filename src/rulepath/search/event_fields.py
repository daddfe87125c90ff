"""The cost to every cell, where the rules' state changes at a few cells only: the events.

A route passes some last event that can block it, such as a door. After that the state does not
matter. So each such event becomes a start, at the least cost of entering it in any state.
"""

from __future__ import annotations

import math

from rulepath._kernel import CompiledQuery
from rulepath.copying import copy_with
from rulepath.model.modes import Modes
from rulepath.model.primitives import Automaton
from rulepath.model.rule import BLOCKED
from rulepath.model.transition import Model
from rulepath.search.abstraction import Design, staged_design
from rulepath.search.limits import Limits
from rulepath.search.planner import Planner
from rulepath.search.query import Query
from rulepath.search.tabulation import Tabulation


def design_for_field(tabulation: Tabulation) -> Design | None:
    """None if some rule acts elsewhere than at events, or if a sweep of all states is quicker."""
    model, tables = tabulation.model, list(tabulation.tables.values())
    if model.budgets or model.clocks or model.modes.has_forced_moves or not tabulation.is_complete:
        return None
    design = staged_design(len(model.tilemap.codes), tables)
    # This takes a search for each event and a slower one at the end; a sweep, one for each stage.
    return design if design and 0 < len(design.events) < design.stages - 2 else None


def from_last_doors(
    planner: Planner, query: Query, compiled: CompiledQuery, design: Design, limits: Limits
) -> tuple[Model, Query] | None:
    """A model of one state and its query, with the same field. None if memory is too short."""
    model = planner.model
    costs = planner.solve_relaxed(planner.world.event_costs, limits, compiled, design.build(limits))
    if costs is None:
        return None
    doors = design.blocking_events
    starts = dict(zip(query.starts, query.start_costs or [0.0] * len(query.starts), strict=True))
    for event, cost in zip(design.events, costs, strict=True):
        if event in doors and cost < starts.get(event, math.inf):
            starts[event] = cost
    keep_out = Automaton(
        None,
        lambda state, move, tile: BLOCKED if move.target else None,
        landmarks=frozenset(map(model.tilemap.cell, doors)),
    )
    modes = Modes([(model.modes.rules[0], keep_out)], model.board.moves)
    origin = query.origin._replace(mode=modes.initial)
    query = copy_with(query, starts=list(starts), start_costs=list(starts.values()), origin=origin)
    return copy_with(model, modes=modes), query
