"""Walls that can be walked through, a limited number of times."""

from __future__ import annotations

from collections.abc import Sequence

from rulepath import arguments
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model import Automaton, Board, BudgetRule, Claims, Consumption, Description, Resource
from rulepath.model.clocks import Gate


class BreakWalls(BudgetRule):
    """Each entry into one of `tiles` spends one of `limit` breaks; `None` is no limit.

    Entering the same wall again spends again, unless `permanent` makes a broken wall floor. A break
    adds `extra_cost`. `when` is a repeating pattern of the ticks on which a break may start:
    `(True, False)` allows ticks 0, 2, 4 and so on. The state is the breaks left.

    The rule owns `tiles`, and they count as walls for corners, `through`, slides and hazards.
    Without a limit it keeps no state. `when` makes it depend on time, and multiplies the states by
    its length.

    >>> import rulepath as rp
    >>> rp.find_path("S#.#G", rules=[rp.BreakWalls(1)]) is None
    True
    >>> rp.find_path("S#.#G", rules=[rp.BreakWalls(None, extra_cost=10)]).cost
    24
    """

    restriction = "the limits on breaking"
    locates_its_tiles = False
    amount_argument = "limit"
    tiles: str

    def __init__(
        self,
        limit: int | None,
        tiles: str = "#",
        *,
        extra_cost: float = 0,
        when: Sequence[bool] | None = None,
        permanent: bool = False,
    ) -> None:
        self.limit = None if limit is None else arguments.whole(limit, "the limit of BreakWalls")
        self.tiles = arguments.tiles(tiles, "tiles")
        self.extra_cost = arguments.cost(extra_cost, "extra_cost")
        self.permanent = arguments.flag(permanent, "permanent")
        self.when = None if when is None else _pattern(when)

    def claims(self, grid: Grid) -> Claims:
        return Claims(
            owns=self.tiles, breaks=self.tiles, timed=self.when is not None, acts=self.permanent
        )

    def describe(self, board: Board) -> Description:
        tiles, extra_cost, limit = self.tiles, self.extra_cost, self.limit
        breaks = Consumption(tiles=tiles)
        toll = Automaton(
            initial=None,
            step=lambda state, move, tile: None,
            cost=lambda state, move, tile: extra_cost if move.enters and tile in tiles else 0,
            stateless=True,
        )
        actor = None
        if self.permanent:
            from rulepath.model.actors import clears_on_entry  # which a judge need not wait for

            actor = clears_on_entry(board, tiles, "BreakWalls")
        return Description(
            automaton=toll if extra_cost else None,
            budget=None if limit is None else Resource("breaks", limit, limit, breaks),
            clocks=(Gate(tiles, self.when),) if self.when else (),
            tiebreak=("breaks", breaks),
            actor=actor,
        )

    def amount_text(self, board: Board, amount: int) -> str:
        several = sum(isinstance(rule, BreakWalls) for rule in board.rules) > 1
        return arguments.counted(amount, "break") + f" of {self.tiles!r}" * several


def _pattern(when: Sequence[bool]) -> tuple[bool, ...]:
    if not (ticks := arguments.items(when, "when")):
        raise InputError("when must have an item per tick, such as (True, False)")
    return tuple(arguments.flag(tick, "each item of when") for tick in ticks)
