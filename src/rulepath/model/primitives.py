"""The terms in which a rule describes its state: a mode, a resource, a clock, an actor."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable

from rulepath.arguments import Cell
from rulepath.model.clocks import Clock
from rulepath.moves import Move
from rulepath.quick_typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from rulepath.model.acting import Actor


class Automaton(NamedTuple):
    """The mode primitive. The fields mean what the members of `Rule` do."""

    initial: Hashable
    step: Callable[[Any, Move, str], Any]
    cost: Callable[[Any, Move, str], float] | None = None
    accepts: Callable[[Any], bool] | None = None
    wait: Callable[[Any], Any] | None = None
    landmarks: frozenset[Cell] = frozenset()
    # A move that must come next, and before which no route ends, unless the map or a mode stops it.
    forced: Callable[[Any], Move | None] | None = None
    # Whether a state handed in from outside is one of its own, where its type does not tell.
    has_state: Callable[[Any], bool] | None = None
    stateless: bool = False  # it only prices or blocks moves, and its state stays None
    # From a state on: small automata that, run side by side, allow just what this one does. A
    # search can then drop those that do not matter, and bound its cost with the others.
    split: Callable[[Any], Iterable[Automaton]] | None = None
    # A state's group and rank. In a group, a higher rank is never worse than a lower one.
    standing: Callable[[Any], tuple[int, int]] | None = None


class Consumption(NamedTuple):
    """Counts 1 for each of these moves, and 1 for each entry into one of these tiles."""

    moves: tuple[Move, ...] = ()
    tiles: str = ""
    prices: tuple[tuple[str, int], ...] = ()  # tiles that count more than 1

    def charge(self, move: Move, tile: str | None) -> int:
        priced = sum(price for at, price in self.prices if at == tile)
        return (move in self.moves) + (tile is not None and tile in self.tiles) + priced


class Resource(NamedTuple):
    """A rule's budget: a number of which more is never worse."""

    name: str
    amount: int
    cap: int
    spend: Consumption
    refills: tuple[tuple[str, int], ...] = ()  # by tile entered, after spending
    climbs: bool = False  # a move needs at least its rise in hand

    def after(
        self, left: int, move: Move, tile: str | None, rise: float, extra: int = 0
    ) -> int | None:
        """What is left after a move, or None if there is too little. Board rules spend `extra`."""
        spent = self.spend.charge(move, tile) + extra
        if left < spent or (self.climbs and left < rise):
            return None
        return min(self.cap, left - spent + self.refill_at(tile))

    def before(self, needed: int, move: Move, tile: str | None, rise: float, extra: int = 0) -> int:
        """The least amount from which a move leaves `needed`, were there no cap."""
        least = self.spend.charge(move, tile) + extra + max(0, needed - self.refill_at(tile))
        return max(least, math.ceil(rise)) if self.climbs else least

    def refill_at(self, tile: str | None) -> int:
        return sum(more for at, more in self.refills if at == tile)


class ModeAndAmount(NamedTuple):
    """In a `Step`, the state of a rule that has both an automaton and a budget."""

    mode: Hashable
    left: int


class Description(NamedTuple):
    """One rule's state. A `Step` shows its mode, what is left of its budget, or both."""

    automaton: Automaton | None = None
    budget: Resource | None = None
    clocks: tuple[Clock, ...] = ()
    # A name and the actions that it counts. Among routes of equal cost, the one with fewest wins.
    tiebreak: tuple[str, Consumption] | None = None
    actor: Actor | None = None

    @property
    def restricts(self) -> bool:
        return bool(self.automaton or self.budget or self.clocks or self.actor)

    @property
    def has_mode(self) -> bool:
        if self.automaton is None:
            return self.actor is not None and self.actor.changes is None
        return not self.automaton.stateless
