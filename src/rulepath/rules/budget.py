"""A budget of the user's own: health, fuel, coins."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from rulepath import arguments
from rulepath.arguments import shown
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model import Board, BudgetRule, Claims, Consumption, Description, Resource
from rulepath.model.actors import clears_on_entry
from rulepath.model.marks import Mark


class Budget(BudgetRule):
    """A whole number of which more is never worse. The state is what is left, which may be 0.

    Entering a tile of `spend` takes that much, and is refused if too little is left; so is a board
    rule's `view.spend(name, amount)`. Entering a tile of `refill` then adds that much, up to `cap`,
    which is `amount` unless given. With `once`, a refill's tile becomes floor.

    >>> import rulepath as rp
    >>> health = rp.Budget("hp", 3, spend={"^": 2}, refill={"+": 2}, once=True)
    >>> [step.states[0] for step in rp.find_path("S^+^G", rules=[health]).steps]
    [1, 3, 1, 1]
    """

    def __init__(
        self,
        name: str,
        amount: int,
        *,
        spend: Mapping[str, int] | None = None,
        refill: Mapping[str, int] | None = None,
        cap: int | None = None,
        once: bool = False,
    ) -> None:
        if not isinstance(name, str) or not name:
            raise InputError(f'the name of a Budget must be a word such as "hp", not {shown(name)}')
        self.name = name
        self.amount = arguments.whole(amount, f"the amount of {name}")
        self.spend = arguments.amounts_by_tile(spend, "spend", '{"^": 2}')
        self.refill = arguments.amounts_by_tile(refill, "refill", '{"^": 2}')
        self.cap = None if cap is None else arguments.whole(cap, "cap", least=self.amount)
        self.once = arguments.flag(once, "once")
        self.restriction = f"the limit on {name}"

    def claims(self, grid: Grid) -> Claims:
        tiles = "".join([*(self.spend or ""), *(self.refill or "")])
        return Claims(knows=tiles, acts=self.once and bool(self.refill))

    def describe(self, board: Board) -> Description:
        prices, refills = board.by_seen_tile(self.spend), board.by_seen_tile(self.refill)
        # The fastest searches take only tiles that spend 1.
        spend = Consumption(
            tiles="".join(tile for tile, price in prices if price == 1),
            prices=tuple(pair for pair in prices if pair[1] > 1),
        )
        cap = self.amount if self.cap is None else self.cap
        used_up = "".join(self.refill or "") * self.once
        return Description(
            budget=Resource(self.name, self.amount, cap, spend, refills),
            actor=clears_on_entry(board, used_up, "Budget") if used_up else None,
        )

    def marks(self, board: Board) -> Iterator[Mark]:
        for tile, price in (self.spend or {}).items():
            yield Mark(f"costs {price} {self.name}", "token", tile, tile, ground="special")
        yield Mark(f"{self.name} refill", "refill", self.refill or "")

    def amount_text(self, board: Board, amount: int) -> str:
        return f"{amount} {self.name}"
