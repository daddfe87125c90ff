"""A problem's board rules together: calls each with a view, and checks what it gives."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

from rulepath.arguments import Cell, shown
from rulepath.errors import InputError
from rulepath.layout import CellMap, Layout
from rulepath.model.acting import Actor, Changes
from rulepath.model.answers import checked_state
from rulepath.model.board import Board
from rulepath.model.primitives import Description
from rulepath.model.rule import BuiltIn, Rule, declaration_of
from rulepath.model.view import BoardAccess, InnerView, View, expire
from rulepath.moves import Move
from rulepath.snapshot import BoardStates


class Actors:
    """Board rules are numbered in the order in which they act."""

    def __init__(self, board: Board, described: Sequence[tuple[Rule, Description]]) -> None:
        self.board, self._described = board, described
        self.zero = (0,) * len(board.grid.shape)
        acting = [(n, d.actor) for n, (_, d) in enumerate(described) if d.actor]
        self.positions = [position for position, _ in acting]  # among the problem's rules
        self.rules = [described[position][0] for position in self.positions]
        self.actors = [actor for _, actor in acting]
        self.changes = [actor.changes for actor in self.actors if actor.changes]
        self.are_built_in = len(self.changes) == len(self.actors)
        # Tiles that may become enterable. A trail adds none, since the walker has been there.
        self.opened = {tile for change in self.changes if not change.trail for tile in change.tiles}
        self.changing = self.opened.union(*(change.trail for change in self.changes))
        low, high = board.cost_range()
        self.may_pay = not self.are_built_in or low != high  # actions may differ in cost
        self._budgets = [d.budget.name for _, d in described if d.budget]
        pairs = zip(self.rules, self.actors, strict=True)
        states = tuple(checked_state(actor.initial, rule, "initial is") for rule, actor in pairs)
        self.initial = Layout(states, CellMap(), CellMap(board.pieces))

    def view(self, number: int, access: BoardAccess, *, may_write: bool) -> View:
        """For the rule's methods. It must be expired when they are done with it."""
        rule = self.rules[number]
        kind = InnerView if isinstance(rule, BuiltIn) else View
        return kind(access, self, f"{type(rule).__name__}.act" if may_write else None)

    def act(self, number: int, state: Hashable, move: Move, access: BoardAccess) -> Any:
        """The rule's state after an action, `BLOCKED` or `FATAL`."""
        if (act := self.actors[number].act) is None:
            return state
        view = self.view(number, access, may_write=True)
        try:
            after = act(state, move, view)
        finally:
            expire(view)
        # Hashing also finds a Place in the state, since that has now expired.
        return after if after is state else checked_state(after, self.rules[number], "act returned")

    def finished(self, number: int, state: Hashable, access: BoardAccess) -> bool:
        finished, view = self.actors[number].finished, self.view(number, access, may_write=False)
        try:
            return finished is None or bool(finished(state, view))
        finally:
            expire(view)

    def resume(self, states: Sequence[Hashable], cell: Cell) -> Layout:
        """The layout after a step that has these states and ends on this cell."""
        if not isinstance(states, BoardStates):
            raise InputError(
                f"after says nothing of the board, which {type(self.rules[0]).__name__} changes; "
                "give a step of a route under these rules"
            )
        board = self.board
        for at in (*states.tiles, *states.pieces):
            board.tilemap.checked(at, "in after, the cell")
        if cell in states.pieces:
            raise InputError(f"after's cell, {cell}, holds the piece {states.pieces[cell]!r}")
        # The step may come from a problem whose map differs.
        tiles = {
            at: board.checked_tile(tile, "after has")
            for at, tile in states.tiles.items()
            if tile != board.as_seen(board.tile(at))
        }
        own = [
            checked_state(states[position], rule, "state in after is")
            if not actor.changes
            else None
            for position, rule, actor in zip(self.positions, self.rules, self.actors, strict=True)
        ]
        return Layout(tuple(own), CellMap(tiles), states.pieces)

    def budget_named(self, name: Any) -> int | None:
        """Its number, or None for a budget whose rule an analysis has lifted."""
        names = self._budgets
        if names.count(name) == 1:
            return names.index(name)
        if name in names:
            raise InputError(f"view.spend cannot tell which is meant: two budgets are {name!r}")
        if any(d.budget and d.budget.name == name for _, d in self._lifted()):
            return None
        has = f"has {', '.join(map(repr, names))}" if names else "has none; add a Budget"
        raise InputError(f"view.spend names the budget {shown(name)}, but the problem {has}")

    def state_of(self, wanted: object, access: BoardAccess) -> Any:
        def is_wanted(rule: Rule) -> bool:
            return isinstance(rule, wanted) if isinstance(wanted, type) else rule is wanted

        listed = [(n, *pair) for n, pair in enumerate(self._described) if is_wanted(pair[0])]
        found = listed or [(-1, *pair) for pair in self._lifted() if is_wanted(pair[0])]
        if not found or (len(found) > 1 and isinstance(wanted, type)):
            fault = "several rules of the problem" if found else "no rule of the problem"
            raise InputError(f"view.state was given {shown(wanted)}, which is {fault}")
        position, rule, described = found[0]
        if described.budget:
            # More of a budget must never be worse, or the search could not prune.
            raise InputError(
                f"view.state cannot read what is left of {type(rule).__name__}; draw on it with "
                f"view.spend({described.budget.name!r}, amount), or count in the rule's own state"
            )
        own = described.automaton or described.actor
        if own is None or not listed:
            return own and own.initial
        if own is described.actor:
            return access.actor_state(self.positions.index(position))
        earlier = self._described[:position]
        return access.automaton_state(sum(d.automaton is not None for _, d in earlier))

    def _lifted(self) -> list[tuple[Rule, Description]]:
        originals = [declaration_of(rule).stands_in_for for rule, _ in self._described]
        return [(rule, declaration_of(rule).describe(self.board)) for rule in originals if rule]


def clears_on_entry(board: Board, tiles: str, who: str) -> Actor:
    """Makes each of these tiles floor when the walker enters it."""
    board.refuse_fixed(tiles, f"{who} changes")
    cleared, floor = set(tiles), board.bare_floor()

    def act(state: None, move: Move, view: InnerView) -> None:
        if view.enters and view.there.tile in cleared:
            view.there.tile = floor

    return Actor(None, act, changes=Changes(tiles + floor, trail=dict.fromkeys(tiles, floor)))
