"""Unfolds the kernel's answer, a start and a list of moves, into a route's cells and steps."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import chain

from rulepath._kernel import World
from rulepath.model.trace import BoardTrace, Trace
from rulepath.model.transition import Model, State


class Replay(Trace):
    """The kernel follows its own answer faster than the model can."""

    def __init__(
        self, model: Model, world: World, origin: State, start: int, moves: bytes, leaves: bool
    ) -> None:
        super().__init__(model, origin, start, moves, leaves)
        self.world = world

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
        return bytearray(array("i", chain.from_iterable(cells))) or super().coordinates()


def replay(
    model: Model, world: World, origin: State, start: int, moves: bytes, leaves: bool
) -> Replay:
    return (BoardReplay if model.actors else Replay)(model, world, origin, start, moves, leaves)
