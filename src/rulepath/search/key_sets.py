"""A search in which a superset of keys dominates, for when there are too many doors to be events.

Each kept key becomes a budget of 1, which its doors spend and refill, so the search compares keys
as it does any budget. Its bounds then see every door as open.
"""

from __future__ import annotations

from rulepath._kernel import Outcome
from rulepath.copying import copy_with
from rulepath.model.transition import Model
from rulepath.search.abstraction import cheapest_design
from rulepath.search.factoring import key_as_budget
from rulepath.search.guidance import Guidance
from rulepath.search.limits import Limits
from rulepath.search.plan import Attempt
from rulepath.search.planner import Planner
from rulepath.search.query import Query
from rulepath.search.simplifying import same_state, with_parts
from rulepath.search.tabulation import Tabulation

CHEAP_BOUND_SEARCHES = 48  # a bound is cheap if it takes no more searches of the map
_TABLE_ENTRIES = 2**18


def with_keys_as_budgets(tabulation: Tabulation, query: Query, limits: Limits) -> Model | None:
    """None if there are no keys, or if a bound that sees their doors comes cheap."""
    model, tables = tabulation.model, tabulation.tables
    # A rule's refusal stops a forced move, and a budget's does not.
    if model.modes.has_forced_moves:
        return None
    blocking = (n for n, table in tables.items() if table.can_block)
    keys = {n: key for n in blocking if (key := key_as_budget(tables[n], model.board, limits))}
    design = cheapest_design(len(model.tilemap.codes), [tables[number] for number in keys])
    if not keys or (design and design.effort <= CHEAP_BOUND_SEARCHES * design.cells):
        return None
    budgets = [(tabulation.parts[number].rule, budget) for number, budget in keys.items()]
    return with_parts(tabulation, query.origin, dict.fromkeys(keys), budgets)


def search_by_key_sets(
    model: Model, query: Query, attempt: Attempt, bound_effort: int, limits: Limits
) -> Outcome:
    """Makes one attempt on such a model, under the best bounds that the effort buys."""
    planner, origin = Planner(model), same_state(query.origin, model)
    compiled = planner.compile(copy_with(query, origin=origin))
    tabulation = Tabulation(model, origin.mode, any_mode=query.any_mode)
    tabulation.extend(_TABLE_ENTRIES, limits)
    guidance = Guidance(planner, compiled, tabulation, limits)
    while guidance.improve(bound_effort, with_all_tables=False):
        pass
    outcome = planner.search(attempt, compiled, limits)
    guidance.drop_bounds()
    return outcome
