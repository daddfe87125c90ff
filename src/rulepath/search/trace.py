"""Unfolds the kernel's answer, a start and a list of moves, into a route's cells and steps."""

from __future__ import annotations

from collections.abc import Sequence

from rulepath._kernel import World
from rulepath.model.trace import BoardTrace, Trace
from rulepath.model.transition import Model, State
from rulepath.route import coordinates_of


class Replay(Trace):
    """The kernel follows its own answer faster than the model can."""

    world: World

    def coordinates(self) -> bytearray:
        return self.world.follow(
            self.start, self.moves[:-1] if self.leaves else self.moves, self.axes
        )


class BoardReplay(BoardTrace, Replay):
    """The kernel can follow an answer only if no rule may take the walker elsewhere."""

    visited: Sequence[int] = ()  # the indices of its cells, if the search has listed them

    def coordinates(self) -> bytearray:
        if self.model.actors and self.model.actors.are_built_in:
            return Replay.coordinates(self)
        cells = map(self.model.tilemap.cell, self.visited)
        return coordinates_of(cells) or super().coordinates()


def replay(
    model: Model, world: World, origin: State, start: int, moves: bytes, leaves: bool
) -> Replay:
    trace = (BoardReplay if model.actors else Replay)(model, origin, start, moves, leaves)
    trace.world = world
    return trace
