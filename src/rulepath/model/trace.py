"""What happens along a route. Steps, what was spent, pictures and `check` all read this.

A moment is 0 at the start, and n just after the nth action. Each list is made when it is first
read, and has an item per action or per moment.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from itertools import accumulate, chain, count, repeat

from rulepath.arguments import Cell
from rulepath.errors import InputError
from rulepath.layout import AS_DRAWN
from rulepath.model.transition import Arrival, Model, State
from rulepath.moves import WAIT
from rulepath.quick_typing import Any
from rulepath.route import Step, cells_of, coordinates_of
from rulepath.snapshot import Snapshot


class Trace:
    """A legal route: the state that it starts in, and its moves by index in `board.moves`."""

    end_costs = 0.0, 0.0  # of its start and its goal, which the first and last steps pay

    def __init__(self, model: Model, origin: State, start: int, moves: bytes, leaves: bool) -> None:
        self.model = model
        self.origin = origin  # its cell is ignored, since all of a query's starts share it
        self.start = start  # the index of the first cell
        self.moves = moves
        self.leaves = leaves  # the last move is a step off the map

    @property
    def axes(self) -> int:
        return len(self.model.tilemap.shape)

    def coordinates(self) -> bytearray:
        """Those of `cells`, as 32-bit integers."""
        cells = [self.model.tilemap.cell(self.start)]
        for move in self.moves[: len(self.moves) - self.leaves]:
            cells.append(self.model.destination(cells[-1], move) or ())
        return coordinates_of(cells)

    @cached_property
    def cells(self) -> list[Cell]:
        """The cell at each moment, except after a step off the map."""
        return cells_of(self)

    @cached_property
    def tiles(self) -> list[str | None]:
        """The tile that each action enters; None for one on the spot or off the map."""
        board, axes = self.model.board, self.axes
        # An axis at a time, since a call for each cell is slow.
        numbers = memoryview(self.coordinates()).cast("i")[axes:].tolist()
        indices = numbers[::axes]
        for axis, size in enumerate(board.grid.shape[1:], 1):
            indices = [i * size + at for i, at in zip(indices, numbers[axis::axes], strict=True)]
        tilemap, tile_of_code = board.footing.tilemap, board.tile_of_code
        codes = tilemap.edits or tilemap.codes
        enters = [move.enters for move in board.moves]
        actions = zip(self.moves, indices, strict=False)
        tiles = [tile_of_code[codes[index]] if enters[move] else None for move, index in actions]
        return tiles + [None] * self.leaves

    @property
    def costs(self) -> list[float]:
        """The cost so far at each moment."""
        return self._unfolded[0]

    def state(self, moment: int) -> State:
        cell = self.cells[moment] if moment < len(self.cells) else None
        return State(cell, self.origin.tick + moment, *self._unfolded[1][moment])

    @cached_property
    def rule_states(self) -> list[tuple[Hashable, ...]]:
        """Each moment's states, as a `Step` shows them."""
        carried, shown = self._unfolded[1], self.model.rule_states
        distinct = {each: shown(State(None, 0, *each)) for each in set(carried)}
        return list(map(distinct.__getitem__, carried))

    def steps(self) -> list[Step]:
        moves = map(self.model.board.moves.__getitem__, self.moves)
        cells, ticks = chain(self.cells[1:], repeat(None)), count(self.origin.tick + 1)
        costs = map(self.model.reported, self.costs[1:])
        return list(map(Step, moves, cells, ticks, costs, self.rule_states[1:]))

    def first_board(self) -> Snapshot:
        return Snapshot(self.model.grid, self.model.as_step(WAIT, self.state(0), self.costs[0]))

    def rise(self, action: int) -> float:
        if self.tiles[action] is None:
            return 0
        before = self.state(action).layout.tiles if self.model.actors else AS_DRAWN
        return self.model.rise(self.cells[action], self.cells[action + 1], before)

    def drawn(self, action: int, budget: str) -> int:
        """What board rules took from the budget of that name."""
        return 0

    def spent(self) -> dict[str, int]:
        consumptions = [
            (d.budget.name, d.budget.spend) if d.budget else d.tiebreak
            for d in self.model.descriptions
        ]
        if not any(consumptions):
            return {}
        moves, actions = self.model.board.moves, Counter(zip(self.moves, self.tiles, strict=True))
        spent: dict[str, int] = {}
        for name, consumption in filter(None, consumptions):
            spent[name] = spent.get(name, 0) + sum(
                times * consumption.charge(moves[move], tile)
                for (move, tile), times in actions.items()
            )
        return spent

    def waypoints(self) -> list[Cell]:
        from rulepath.model.waypoints import waypoints

        return waypoints(self.model, self.cells)

    @cached_property
    def _unfolded(self) -> tuple[list[float], list[tuple[Any, ...]]]:
        """Each moment's cost, and its state without the cell and the tick.

        A long route does the same thing over and over, so the transition function is asked once
        for each different case.
        """
        model, cells = self.model, self.cells
        targets = [*cells[1:], None][: len(self.moves)]
        sights = zip(cells, targets, strict=False) if model.reads_cells else self.tiles
        total, carried = self.end_costs[0], self.origin[2:]
        costs, history = [total], [carried]
        known: dict[Hashable, tuple[Any, float]] = {}
        for at, (move, sight) in enumerate(zip(self.moves, sights, strict=True)):
            case = carried, move, sight
            if (outcome := known.get(case)) is None:
                before = State(cells[at], self.origin.tick + at, *carried)
                after, cost = model.repeat(before, move, targets[at])
                outcome = known[case] = after[2:], cost
            carried, cost = outcome
            total += cost
            costs.append(total)
            history.append(carried)
        costs[-1] += self.end_costs[1]
        return costs, history


class BoardTrace(Trace):
    """Under board rules, only the rules can tell where a move leads, so each one is carried out."""

    cost_found: float | None = None  # by the search, which reuses the rules' earlier answers

    def coordinates(self) -> bytearray:
        return coordinates_of(state.cell or () for state in self._walked[0])

    @cached_property
    def tiles(self) -> list[str | None]:
        states, _, arrivals = self._walked
        return list(map(self.model.tile_entered, states, arrivals))

    def drawn(self, action: int, budget: str) -> int:
        names = [resource.name for _, resource in self.model.budgets]
        return self._walked[2][action].spent.get(names.index(budget), 0) if budget in names else 0

    def spent(self) -> dict[str, int]:
        spent = super().spent()
        for arrival in self._walked[2]:
            for number, amount in arrival.spent.items():
                spent[self.model.budgets[number][1].name] += amount
        return spent

    @cached_property
    def _unfolded(self) -> tuple[list[float], list[tuple[Any, ...]]]:
        states, step_costs, _ = self._walked
        costs = list(accumulate(step_costs, initial=self.end_costs[0]))
        costs[-1] += self.end_costs[1]
        if self.cost_found is not None and not math.isclose(costs[-1], self.cost_found):
            raise InputError("a board rule gave two answers to the same reads; rules must be pure")
        return costs, [state[2:] for state in states]

    @cached_property
    def _walked(self) -> tuple[list[State], list[float], list[Arrival]]:
        """Each moment's state, and each action's cost and arrival."""
        states = [self.origin._replace(cell=self.model.tilemap.cell(self.start))]
        costs, arrivals = [], []
        for move in self.moves:
            if states[-1].cell is None:
                raise InputError("a board rule changed its mind about a move; rules must be pure")
            state, cost, arrival = self.model.repeat_in_full(states[-1], move, None)
            states.append(state)
            costs.append(cost)
            arrivals.append(arrival)
        return states, costs, arrivals
