"""The cost to the goal from everywhere, with the next move for each state."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rulepath import arguments
from rulepath.analysis.study import studying
from rulepath.analysis.ways import Entry, WaysByCell, WaysByState
from rulepath.arguments import Cell
from rulepath.array_types import Floats
from rulepath.display import Result
from rulepath.errors import InputError
from rulepath.model.resuming import resume
from rulepath.model.transition import Model, State
from rulepath.moves import Move
from rulepath.pickling import PickledByConstructor, Recipe, search_again
from rulepath.places import Beside
from rulepath.problem import Places, Problem
from rulepath.route import Goal, Step
from rulepath.search.cell_flow import CellFlow, suits_cell_flow
from rulepath.search.ends import each_cell_index, indices_of
from rulepath.search.query import Query
from rulepath.search.versions import avoiding_planner


class FlowField(Result, PickledByConstructor):
    """Answers for any number of walkers without another search.

    `at` is a cell, for a walker that starts there at tick 0, or the last `Step` that it took.

    Where rules keep a state, `next_cells` holds for the first move only; go on with `step`. A state
    that no walker can reach from tick 0 costs a search of its own.
    """

    def __init__(
        self, problem: Problem, model: Model, ways: WaysByCell | WaysByState, avoided: list[int]
    ) -> None:
        self._problem, self._model, self._ways, self._avoided = problem, model, ways, avoided

    def __reduce__(self) -> Recipe:
        avoid = list(map(self._model.tilemap.cell, self._avoided))
        return search_again("flow_field", self._problem, avoid=avoid)

    @property
    def problem(self) -> Problem:
        return self._problem

    @property
    def costs(self) -> Floats:
        """The least cost to a goal for a walker that starts on each cell; `inf` if it has none."""
        return self._ways.flow.costs.reshape(self._model.grid.shape).copy()

    @property
    def next_cells(self) -> NDArray[np.int32]:
        """For each cell, where that walker goes first: the same cell if nowhere, or off the map."""
        shape, model = self._model.grid.shape, self._model
        cells = np.moveaxis(np.indices(shape, np.int32), 0, -1).reshape(-1, len(shape)).copy()
        for index, (move, links) in enumerate(zip(model.board.moves, model.links, strict=True)):
            takers = np.flatnonzero(self._ways.flow.moves == index)
            if model.actors:
                for taker in takers.tolist():
                    start = model.start_at(here := model.tilemap.cell(taker))
                    cells[taker] = model.repeat(start, index, None)[0].cell or here
            elif links is not None:
                for taker in takers.tolist():
                    cells[taker] = links[model.tilemap.cell(taker)]
            elif move.enters:
                moved = cells[takers] + np.array(move.offset)
                moved = np.where(model.board.wraps, moved % shape, moved)
                stays = ((moved >= 0) & (moved < shape)).all(axis=1)
                cells[takers[stays]] = moved[stays]
        return cells.reshape(*shape, -1)

    def first_moves(self) -> dict[Move, NDArray[np.intp]]:
        """Each move with the cells, as flat indices, on which that walker makes it first."""
        moves = enumerate(self._model.board.moves)
        return {move: np.flatnonzero(self._ways.flow.moves == n) for n, move in moves}

    def cost(self, at: Cell | Step) -> float:
        """The least cost from here to a goal; `inf` if there is no route."""
        return self._model.reported(self._way(at)[0])

    def step(self, at: Cell | Step) -> Step | None:
        """The next step of a cheapest route, or None on a goal and where there is no route."""
        _, move, state = self._way(at)
        if move is None or state is None:
            return None
        model = self._model
        state, cost = model.repeat(state, move, model.destination(state.cell or (), move))
        total = cost + at.cost if isinstance(at, Step) else cost
        return model.as_step(model.board.moves[move], state, total)

    def advance(self, walkers: Iterable[Cell]) -> list[Cell]:
        """Moves a crowd one step, so that no walker enters the cell of another.

        Those nearest a goal go first. One whose next cell is taken goes to the best free cell that
        is nearer than its own, or stays. The rules must have no state, since a cell holds none.

        >>> flow_field(Problem("...G\\n....")).advance([(0, 2), (1, 3), (0, 1)])
        [(0, 3), (1, 3), (0, 2)]
        """
        if not self._model.stateless:
            raise InputError(
                "advance moves walkers that are only a cell, but a rule here has state or time; "
                "move each walker with step"
            )
        cells = walkers if type(walkers) is list else arguments.items(walkers, "walkers")
        return self._ways.flow.advance(each_cell_index(self._model.tilemap, cells, "the walker"))

    def __repr__(self) -> str:
        return f"<FlowField over {self._ways.states:,} states>"

    def entries(self) -> Iterator[Entry]:
        """Every way. Of a cell's entries, a walker takes the first that suits it."""
        return self._ways.entries()

    def _way(self, at: Cell | Step) -> tuple[float, int | None, State | None]:
        """The cost to go, the next move, and the walker's state."""
        model = self._model
        if not isinstance(at, Step):
            state = model.start_at(model.tilemap.checked(at, "the cell"))
            return *self._ways.way(state, None), state
        if at.cell is None:
            return 0, None, None
        state = resume(model, at)
        return *self._ways.way(state, at), state


def flow_field(
    problem: Problem,
    goal: Places | Beside | Goal | None = None,
    *,
    avoid: Places | None = None,
    timeout: float | None = None,
    max_memory: float | None = None,
) -> FlowField:
    """The way to the nearest goal from every state. It needs no start.

    `goal` and `avoid` are as for `Problem.solve`, but no cell is exempt from `avoid`.

    >>> import rulepath as rp
    >>> field = flow_field(rp.Problem("..#.#G", rules=[rp.BreakWalls(1)]))
    >>> field.costs
    array([[inf, inf, inf,  2., inf,  0.]])
    >>> step = field.step((0, 3))
    >>> step.cell, field.cost(step), field.step(step).cell
    ((0, 4), 1, (0, 5))
    """
    with studying(problem, timeout, max_memory) as study:
        limits, tilemap = study.limits, problem.grid.tilemap
        if goal is not None:
            problem = problem.with_goal(goal, limits)
        avoided = [] if avoid is None else indices_of(tilemap, avoid, "avoid", limits)
        planner = avoiding_planner(problem.planner, avoided, [])
        model = planner.model
        kind, goals, goal_costs = problem.kernel_goal(None, model, limits)
        query = Query([], kind, goals, model.origin, (), goal_costs)
        ways: WaysByCell | WaysByState
        if suits_cell_flow(planner, query):
            ways = WaysByCell(model, CellFlow.search(planner, query, limits))
        else:
            solve = partial(problem.solve, avoid=list(map(tilemap.cell, avoided)))
            ways = WaysByState(study, planner, query, solve)
        return FlowField(problem, model, ways, avoided)
