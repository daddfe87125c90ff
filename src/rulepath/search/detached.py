"""A route's trace without its compiled problem, for sending between processes."""

from __future__ import annotations

from rulepath.arguments import Cell
from rulepath.grid import Grid
from rulepath.model.rule import Rule
from rulepath.model.transition import Model
from rulepath.moves import WAIT, Move, Moves
from rulepath.quick_typing import NamedTuple
from rulepath.route import Step
from rulepath.search.lowering import lower
from rulepath.search.trace import Replay, replay
from rulepath.snapshot import Snapshot


class Detached(NamedTuple):
    """A replay that is quick to pickle. Its rules are compiled only for `steps` and `spent`."""

    grid: Grid
    move_set: tuple[tuple[Move, ...], bool, float]  # the arguments of Moves
    rules: tuple[Rule, ...]
    answer: tuple[int, bytes, bool]  # the last fields of Replay
    stored_coordinates: bytes
    end_costs: tuple[float, float] = (0, 0)

    @property
    def axes(self) -> int:
        return len(self.grid.shape)

    def coordinates(self) -> bytearray:
        return bytearray(self.stored_coordinates)

    def steps(self) -> list[Step]:
        return self.replay().steps()

    def spent(self) -> dict[str, int]:
        return self.replay().spent()

    def first_board(self) -> Snapshot:
        return self.replay().first_board()

    def waypoints(self) -> list[Cell]:
        return self.replay().waypoints()

    def replay(self) -> Replay:
        model = Model(self.grid, Moves(*self.move_set), self.rules)
        made = replay(model, lower(model, model.board.moves), model.origin, *self.answer)
        made.end_costs = self.end_costs
        return made


def detached(trace: Replay) -> Detached:
    """For a route that began at tick 0."""
    model, board = trace.model, trace.model.board
    return Detached(
        board.drawn,
        (board.base_moves, WAIT in board.moves, board.wait_cost),
        model.rules,
        (trace.start, trace.moves, trace.leaves),
        bytes(trace.coordinates()),
        trace.end_costs,
    )
