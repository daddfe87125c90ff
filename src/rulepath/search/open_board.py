"""Guides a search under built-in board rules by what the other rules demand.

Nearly every detour can make a new board, so such a search must know which way the keys and items
lie. The bounds of guidance.py are therefore taken from the open board: the map without pieces, and
with every wall open that could ever be.
"""

from __future__ import annotations

from rulepath._kernel import CompiledQuery, Outcome, Status, remember_only
from rulepath.arguments import Cell
from rulepath.copying import copy_with
from rulepath.layers import DEFAULTS
from rulepath.layout import NO_LAYOUT
from rulepath.model.acting import Changes
from rulepath.model.primitives import Consumption, Description, Resource
from rulepath.model.transition import Model, State
from rulepath.search.guidance import Guidance
from rulepath.search.limits import Limits
from rulepath.search.plan import ENDLESS, Attempt, first_share_on_open_board
from rulepath.search.planner import Planner
from rulepath.search.query import TO_OUTSIDE, Query
from rulepath.search.tabulation import Tabulation, TransitionTable
from rulepath.search.trace import replay
from rulepath.search.trails import met_again, only_hinders

_BOUND_STATES = 64  # that may be spent for each state of the search
_MOST_ENTRIES = 2**18


def guided_answer(planner: Planner, query: Query, limits: Limits) -> Outcome:
    """Better bounds take turns with ever longer searches, until there are no more of them."""
    model, attempts, compiled = planner.model, planner.plan.on_open_board, planner.compile(query)
    guide = _Guide(model, query, compiled, limits) if _can_guide(model, query.origin) else None
    remembered: set[Cell] = set()

    def search(attempt: Attempt, states: int) -> Outcome | None:
        forgets = guide and only_hinders(model, automata_are_blind=guide.has_every_table)
        while True:
            if forgets:
                remember_only(compiled, sorted(map(model.tilemap.index, remembered)))
            outcome = planner.search(attempt._replace(state_limit=states), compiled, limits)
            if not (forgets and outcome.status is Status.FOUND):
                return outcome if outcome.status in (Status.FOUND, Status.EXHAUSTED) else None
            walked = outcome.start, outcome.moves, query.goal_kind is TO_OUTSIDE
            met = met_again(model, replay(model, planner.world, query.origin, *walked), limits)
            if met <= remembered:
                return outcome
            remembered.update(met)

    states = first_share_on_open_board(model)
    try:
        while guide and guide.improve(states):
            if outcome := search(attempts[0], states := 4 * states):
                return outcome
        for attempt in attempts:
            if outcome := search(attempt, ENDLESS):
                return outcome
    finally:
        limits.reserved = 0
    raise planner.out_of_memory(limits)


class _Guide:
    """Gives a compiled query its bounds, and must outlive its searches."""

    def __init__(self, model: Model, query: Query, compiled: CompiledQuery, limits: Limits) -> None:
        assert model.actors is not None
        self._actors, self._limits = model.actors, limits
        self._families = _families(model.actors.changes)
        relaxed = _opened(model)
        self._tabulation = Tabulation(relaxed, query.origin.mode, any_mode=query.any_mode)
        self._guidance = Guidance(Planner(relaxed), compiled, self._tabulation, limits)

    @property
    def has_every_table(self) -> bool:
        """If so, no automaton can tell that a tile has changed."""
        return self._tabulation.is_complete

    def improve(self, states: int) -> bool:
        """Spends as much as a search of so many states. False if more would buy nothing."""
        tabulation, guidance = self._tabulation, self._guidance
        tabulation.extend(min(states, _MOST_ENTRIES), self._limits)
        for number, table in list(tabulation.tables.items()):
            if self._sees_changes(table):
                tabulation.give_up(number)
        while guidance.improve(_BOUND_STATES * states, with_all_tables=True):
            pass
        return guidance.put_off or (tabulation.could_grow and states < _MOST_ENTRIES)

    def _sees_changes(self, table: TransitionTable) -> bool:
        """Whether the automaton might answer otherwise once a tile has changed."""
        tiles, symbol_of_cell = table.symbols.tiles, table.symbols.of_cell
        if any(tiles[symbol_of_cell[at]] in self._actors.changing for at in table.landmarks):
            return True
        for family in self._families:
            columns = [column for column, tile in enumerate(tiles) if tile in family]
            for answers in (table.after[..., columns], table.cost[..., columns]):
                if (answers != answers[..., :1]).any():
                    return True
        return False


def _can_guide(model: Model, origin: State) -> bool:
    """Whether the open board allows each route from there, at no more cost."""
    board, actors = model.board, model.actors
    assert actors is not None
    enterable, families = board.enterable | actors.opened, _families(actors.changes)
    # A route may be resumed from a board that other rules have changed.
    for cell, tile in origin.layout.tiles.items():
        pair = {tile, board.as_seen(board.tile(cell))}
        may_change = board.tile(cell) in actors.changing & enterable
        if not (may_change and any(pair <= family for family in families)):
            return False
    for name, by_tile in model.tilemap.layers_by_tile.items():
        reads_the_cell_left = name == "heights" or board.average_costs
        for family in families:
            tiles = family if reads_the_cell_left else family & enterable
            if len({by_tile.get(tile, DEFAULTS[name]) for tile in tiles}) > 1:
                return False
    return True


def _families(changes: list[Changes]) -> list[set[str]]:
    """Groups the tiles that can become one another, by one rule or by several in turn."""
    families: list[set[str]] = []
    for change in changes:
        tiles = set(change.tiles)
        joined = tiles.union(*(family for family in families if family & tiles))
        families = [*(family for family in families if not family & tiles), joined]
    return families


def _opened(model: Model) -> Model:
    board, actors = model.board, model.actors
    assert actors is not None
    return copy_with(
        model,
        board=copy_with(
            board, enterable=board.enterable | actors.opened, solid=board.solid - actors.changing
        ),
        descriptions=[Description() for _ in model.rules],
        actors=None,
        budgets=[(rule, _unless_changed(budget, actors.changes)) for rule, budget in model.budgets],
        clocks=[],
        horizon=0,
        period=1,
        origin=model.origin._replace(layout=NO_LAYOUT),
    )


def _unless_changed(budget: Resource, changes: list[Changes]) -> Resource:
    """A budget that a changing tile spends or refills is made free, so it gets no price."""
    heeded = {*budget.spend.tiles, *dict(budget.spend.prices), *dict(budget.refills)}
    if all(heeded.isdisjoint(change.tiles) for change in changes):
        return budget
    return budget._replace(spend=Consumption(), refills=(), climbs=False)
