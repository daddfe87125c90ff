"""A shortcut for rules that change only the tiles where the walker has been.

Such a trail makes nearly every path a state of its own. Yet a route that never comes back to a cell
cannot tell that there is one, so the problem is first solved as if the board never changed.
Where the trail can only hinder, later searches remember it on just the cells that earlier routes
came back to (decremental state-space relaxation).
"""

from __future__ import annotations

import operator
from itertools import starmap

from rulepath.arguments import Cell
from rulepath.copying import copy_with
from rulepath.layout import NO_LAYOUT
from rulepath.model.clocks import Gate
from rulepath.model.trace import Trace
from rulepath.model.transition import Model, Refusal, State
from rulepath.moves import WAIT, Move
from rulepath.search.limits import Limits


def without_trail(model: Model, origin: State, *, for_field: bool) -> Model | None:
    """The model on a board that never changes, if none of its least costs is higher.

    For a field they must all be the same.
    """
    actors = model.actors
    assert actors is not None
    if origin.layout.tiles or not actors.are_built_in or not all(c.trail for c in actors.changes):
        return None
    if model.board.cost_range()[0] < model.board.cost_range(as_drawn=True)[0]:
        return None  # the compiled board allows for costs that only a changed tile has
    if not (_gains_nothing_by_returning(model) or (not for_field and _only_forbids(model))):
        return None
    descriptions = [described._replace(actor=None) for described in model.descriptions]
    first = model.origin._replace(layout=NO_LAYOUT)
    return copy_with(model, actors=None, descriptions=descriptions, origin=first)


def avoids_its_trail(model: Model, origin: State, trace: Trace, limits: Limits) -> bool:
    """Whether a route that was found without the trail can be walked with it, at the same cost."""
    if _gains_nothing_by_returning(model):
        return len(set(trace.cells)) == len(trace.cells)
    state = origin._replace(cell=trace.cells[0])
    for move in limits.timed(trace.moves):
        result = model.attempt(state, move, trace.leaves)
        if isinstance(result, Refusal):
            return False
        state = result[0]
    return True


def only_hinders(model: Model, *, automata_are_blind: bool) -> bool:
    """Whether a walker never does worse when a change is forgotten, costs and heights aside.

    Automata are blind if none can tell a tile from one that it may become.
    """
    board, actors = model.board, model.actors
    assert actors is not None
    heeds_tiles = not automata_are_blind or any(isinstance(c, Gate) for _, c in model.clocks)

    def hinders(before: str, after: str) -> bool:
        if after not in board.enterable:
            return not model.modes.has_forced_moves
        if heeds_tiles or (before in board.solid) != (after in board.solid):
            return False
        return all(
            budget.spend.charge(WAIT, before) <= budget.spend.charge(WAIT, after)
            and dict(budget.refills).get(before, 0) >= dict(budget.refills).get(after, 0)
            for _, budget in model.budgets
        )

    return all(c.trail and all(starmap(hinders, c.trail.items())) for c in actors.changes)


def met_again(model: Model, trace: Trace, limits: Limits) -> set[Cell]:
    """The cells of a route's trail that it later enters, or passes at a corner."""
    board, actors = model.board, model.actors
    assert actors is not None
    trail, met = set(), set()
    targets = [*trace.cells[1:], None]
    for here, index, there in limits.timed(zip(trace.cells, trace.moves, targets, strict=False)):
        if board.as_seen(board.tile(here)) in actors.changing:
            trail.add(here)
        if (move := board.moves[index]).enters:
            passed = (board.wrapped(tuple(map(operator.add, here, way))) for way in move.through)
            met |= trail.intersection([there, *passed])
    return met


def _left_behind(model: Model) -> set[str]:
    changes = model.actors.changes if model.actors else []
    return {tile for change in changes for tile in change.trail.values()}


def _only_forbids(model: Model) -> bool:
    """Whether the trail is of walls that can help no route.

    A new wall could stop a slide, and a changed layer could make a step cheaper or lower.
    """
    is_of_walls = _left_behind(model).isdisjoint(model.board.enterable)
    return is_of_walls and not model.modes.has_forced_moves and not _reads_the_cell_left(model)


def _reads_the_cell_left(model: Model) -> bool:
    by_tile = model.tilemap.layers_by_tile
    return "heights" in by_tile or ("costs" in by_tile and model.board.average_costs)


def _gains_nothing_by_returning(model: Model) -> bool:
    """Then any route can be cut down to the moves by which it first entered its cells."""
    return not (
        model.clocks
        or any(not automaton.stateless for automaton in model.modes.automata)
        or any(budget.refills for _, budget in model.budgets)
        or not _gains_nothing_at_corners(model)
        or _reads_the_cell_left(model)
    )


def _gains_nothing_at_corners(model: Model) -> bool:
    """Whether a move past a broken wall is no better than a straight step from that wall."""
    board = model.board
    if not (passing := [move for move in board.moves if move.through]):
        return True
    if board.tilemap.heights or board.average_costs or _left_behind(model) & board.solid:
        return False
    straight = [m for m in board.moves if any(m.offset) and not (m.through or board.cut(m))]

    def has_step(move: Move, wall: tuple[int, ...]) -> bool:
        return any(
            step.offset == tuple(map(operator.sub, move.offset, wall))
            and board.own_cost(step) <= board.own_cost(move)
            and all(move in b.spend.moves for _, b in model.budgets if step in b.spend.moves)
            for step in straight
        )

    return all(has_step(move, wall) for move in passing for wall in move.through)
