"""The rules and items that a level cannot be solved without.

Each is switched off in turn, and the level solved again. What is switched off does nothing, but
still forbids what it did: keys cannot be picked up and their doors stay shut, and a box is as good
as a wall. A rule that only shapes the walking, such as ice or a guard, is taken away whole.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rulepath.analysis.events import enemies_of, has_lasting_mode, is_spent_by_walking
from rulepath.analysis.study import Study
from rulepath.arguments import Cell
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model.acting import Actor
from rulepath.model.board import Board, Claims
from rulepath.model.marks import Mark
from rulepath.model.primitives import Automaton, Description
from rulepath.model.rule import BLOCKED, BuiltIn, Rule, declaration_of
from rulepath.model.trace import Trace
from rulepath.model.view import View, without_effects
from rulepath.moves import Move
from rulepath.pickling import PickledByConstructor
from rulepath.problem import Problem
from rulepath.route import Route


@dataclass(frozen=True)
class Mechanic(PickledByConstructor):
    """A rule of a level, or one of that rule's items: a key, a box, a switch, a refill."""

    rule: Rule
    name: str
    """The rule's class, or the item's kind."""
    cell: Cell | None
    """The item's; None for the rule itself."""
    tile: str | None
    """The item's character on the map; None if its cell is plain floor."""
    bypass: Route | None
    """A route that does without it, if there is one."""

    @property
    def needed(self) -> bool:
        return self.bypass is None

    @property
    def kind(self) -> str:
        """Such as "Keys" or "key a"."""
        return f"{self.name} {self.tile}" if self.tile else self.name

    def __str__(self) -> str:
        return self.kind if self.cell is None else f"{self.kind} at {self.cell}"


def mechanics_of(study: Study, route: Route) -> list[Mechanic]:
    """Each rule, followed by its items. `route` is any route of the problem."""
    mechanics: list[Mechanic] = []
    for index, rule in enumerate(study.problem.rules):
        items = list(_items(study, index, route))
        bypass = None
        if not any(item.needed for item in items):
            bypass = _route_without(study, index)
        mechanics += [Mechanic(rule, type(rule).__name__, None, None, bypass), *items]
    return mechanics


def _route_without(study: Study, index: int) -> Route | None:
    switched_off = _SwitchedOff(study.problem.rules[index], study.model.board)
    try:
        problem = study.with_rule_at(index, switched_off)
    except InputError:  # as when a wide walker fits at its start only across a wrapping edge
        return None
    return study.solve(problem)


def _items(study: Study, index: int, route: Route) -> Iterator[Mechanic]:
    rule, board = study.problem.rules[index], study.model.board
    marks: dict[Cell, Mark] = {}
    for mark in _item_marks(rule, board):
        marks = dict.fromkeys(_cells_of(mark, board), mark) | marks
    # A route that never touches an item does without it, which spares most of the searches.
    known = [(route, _touched_by(route))]
    for cell, mark in study.timed(sorted(marks.items(), key=lambda pair: pair[0])):
        bypass = next((other for other, touched in known if cell not in touched), None)
        if bypass is None and mark.icon == "refill":  # a budget goes by tiles, not by cells
            bypass = study.solve(_with_floor(study.problem, cell))
        elif bypass is None:
            bypass = study.solve(study.with_rule_at(index, _WithoutItem(rule, cell)))
        if bypass is not None and not any(bypass is other for other, _ in known):
            known.append((bypass, _touched_by(bypass)))
        tile = board.pieces.get(cell, board.drawn[cell])
        yield Mechanic(rule, mark.name, cell, None if tile == board.floor else tile, bypass)


def _item_marks(rule: Rule, board: Board) -> list[Mark]:
    declared = declaration_of(rule)
    marks = list(declared.marks(board))
    if isinstance(rule, BuiltIn):
        return [mark for mark in marks if mark.event or mark.icon in ("box", "refill", "switch")]
    return [*marks, Mark("piece", None, declared.claims(board.drawn).pieces)]


def _cells_of(mark: Mark, board: Board) -> list[Cell]:
    if isinstance(mark.places, np.ndarray):
        return list(map(tuple, np.argwhere(mark.places).tolist()))
    pieces = [cell for cell, piece in board.pieces.items() if piece in mark.pieces]
    return [*board.tilemap.locate(list(mark.places), mark.name), *pieces]


def _touched_by(route: Route) -> set[Cell | None]:
    """The cells that it enters, and those that it bumps into."""
    trace = route.trace
    assert isinstance(trace, Trace)
    return {*trace.cells[1:], *map(trace.model.destination, trace.cells, trace.moves)}


def _with_floor(problem: Problem, cell: Cell) -> Problem:
    grid = problem.grid.replace({cell: problem.model.board.bare_floor()})
    return Problem(grid, problem.start, problem.goal, problem.moves, problem.rules)


class _StandIn(BuiltIn):
    def __init__(self, rule: Rule) -> None:
        self.stands_in_for: Rule = rule
        self._original = declaration_of(rule)

    def claims(self, grid: Grid) -> Claims:
        return self._original.claims(grid)

    def marks(self, board: Board) -> Iterable[Mark]:
        return self._original.marks(board)

    def state_text(self, board: Board, state: Any) -> str:
        return self._original.state_text(board, state)


class _WithoutItem(_StandIn):
    """A rule to which nothing happens on one cell."""

    def __init__(self, rule: Rule, cell: Cell) -> None:
        super().__init__(rule)
        self._cell = cell

    def describe(self, board: Board) -> Description:
        whole, cell = self._original.describe(board), self._cell
        return whole._replace(
            automaton=whole.automaton and _skipping(whole.automaton, cell),
            actor=whole.actor and _idle(whole.actor, lambda view: view.there == view.at(cell)),
        )


class _SwitchedOff(_StandIn):
    def __init__(self, rule: Rule, board: Board) -> None:
        super().__init__(rule)
        self._board = board  # as it was, with the moves that this rule adds
        self._is_enemy = bool(enemies_of(rule, board))

    def claims(self, grid: Grid) -> Claims:
        claims = self._original.claims(grid)
        pieces = {} if self._is_enemy else claims.pieces
        return claims._replace(
            moves=(), wraps=(), max_rise=math.inf, cut=None, footprint=None, pieces=pieces
        )

    def describe(self, board: Board) -> Description:
        automaton, budget, *_ = whole = self._original.describe(self._board)
        if budget and is_spent_by_walking(budget, self._board):
            budget = budget._replace(refills=())
        elif budget:
            budget = budget._replace(amount=0, refills=())
        if not has_lasting_mode(self.stands_in_for, self._board):
            automaton = None
        walls = board.solid.intersection(self.claims(board.drawn).owns)
        actor = None if self._is_enemy else whole.actor
        return Description(
            automaton=_frozen(automaton, walls) if automaton or walls else None,
            budget=budget,
            actor=actor and _idle(actor, lambda view: True),
        )


def _frozen(automaton: Automaton | None, walls: set[str]) -> Automaton:
    """It stays in its first state, and the walls that it would open are shut."""
    own = automaton or Automaton(None, lambda state, move, tile: None, stateless=True)

    def step(state: Any, move: Move, tile: str) -> Any:
        shut = move.enters and tile in walls
        return BLOCKED if shut or own.step(state, move, tile) is BLOCKED else state

    def wait(state: Any) -> Any:
        return BLOCKED if own.wait and own.wait(state) is BLOCKED else state

    return own._replace(step=step, wait=own.wait and wait)


def _skipping(own: Automaton, cell: Cell) -> Automaton:
    def as_seen(move: Move) -> Move:
        is_news = move.target == cell and cell not in own.landmarks
        return move.replace(target=None) if is_news else move

    def step(state: Any, move: Move, tile: str) -> Any:
        after = own.step(state, as_seen(move), tile)
        return state if move.target == cell and after is not BLOCKED else after

    def cost(state: Any, move: Move, tile: str) -> float:
        return own.cost(state, as_seen(move), tile) if own.cost else 0

    return own._replace(step=step, cost=own.cost and cost, landmarks=own.landmarks | {cell})


def _idle(own: Actor, when: Callable[[View], bool]) -> Actor:
    """At those times it may refuse an action, but changes nothing."""

    def act(state: Any, move: Move, view: View) -> Any:
        assert own.act
        if not when(view):
            return own.act(state, move, view)
        after = own.act(state, move, without_effects(view))
        return after if after is BLOCKED else state

    changes = own.changes and own.changes._replace(trail={})
    return own._replace(act=own.act and act, estimate=None, changes=changes)
