"""Cuts endless automata off at the states that some number of moves can reach.

A counter with a limit of a billion is then one with a limit of a few thousand, which can become a
budget. A route that the cut forbids has more moves than that. So a cheapest route of what is left
is the answer if so many moves would cost more.
"""

from __future__ import annotations

from typing import NamedTuple

from rulepath.copying import copy_with
from rulepath.model.transition import Model, State
from rulepath.moves import WAIT
from rulepath.search.limits import Limits
from rulepath.search.simplifying import Simpler, simplified
from rulepath.search.tabulation import Tabulation


class CutOff(NamedTuple):
    simpler: Simpler
    exact_below: float  # no route that the cut forbids costs less


def cut_off(tabulation: Tabulation, origin: State, least: float, limits: Limits) -> CutOff | None:
    """None unless the cut makes a simpler model, and is exact for a route that costs `least`."""
    step = _cheapest_step(tabulation.model)
    deep = {n: cut for n, cut in tabulation.beginnings.items() if cut.moves * step > least}
    tables = {number: cut.table for number, cut in deep.items()}
    if not (deep and (found := simplified(copy_with(tabulation, tables=tables), origin, limits))):
        return None
    return CutOff(found, step * min(cut.moves for cut in deep.values()))


def _cheapest_step(model: Model) -> float:
    """Of those that can change an automaton's state."""
    board, modes = model.board, model.modes
    sees_waits = modes.watches_waits or modes.has_forced_moves
    moves = [move for move in board.moves if sees_waits or move is not WAIT]
    lowest, _ = board.cost_range()
    return min((board.own_cost(m) * (lowest if m.enters else 1) for m in moves), default=0)
