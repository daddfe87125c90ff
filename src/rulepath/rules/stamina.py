"""A limited number of moves, which also limits how high each can climb."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from rulepath import arguments
from rulepath.grid import Grid
from rulepath.model import Board, BudgetRule, Claims, Consumption, Description, Resource
from rulepath.model.marks import Mark


class Stamina(BudgetRule):
    """A move to another cell needs at least 1 and at least the rise in heights, then spends 1.

    Each entry into a tile of `refills` then adds that much, up to `cap`, which is `amount`
    unless given. The state is the stamina left.

    >>> import rulepath as rp
    >>> hill = rp.Grid(heights=[[0, 0, 3]])
    >>> [rp.find_path(hill, (0, 0), (0, 2), rules=[rp.Stamina(n)]) is not None for n in (3, 4)]
    [False, True]
    """

    restriction = "the limit on stamina"
    locates_its_tiles = False

    reads_heights = True

    def __init__(
        self, amount: int, *, refills: Mapping[str, int] | None = None, cap: int | None = None
    ) -> None:
        self.amount = arguments.whole(amount, "the amount of Stamina")
        self.cap = None if cap is None else arguments.whole(cap, "cap", least=self.amount)
        self.refills = arguments.amounts_by_tile(refills, "refills", '{"+": 5}')

    def claims(self, grid: Grid) -> Claims:
        return Claims(knows="".join(self.refills or ""))

    def describe(self, board: Board) -> Description:
        walking = Consumption(moves=tuple(move for move in board.moves if move.enters))
        refills = board.by_seen_tile(self.refills)
        cap = self.amount if self.cap is None else self.cap
        budget = Resource("stamina", self.amount, cap, walking, refills, climbs=True)
        return Description(budget=budget)

    def marks(self, board: Board) -> Iterator[Mark]:
        yield Mark("refill", "refill", self.refills or "")
