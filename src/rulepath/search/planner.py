"""A model compiled for the kernel, with the plan for its queries."""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic

from rulepath import arguments
from rulepath._kernel import CompiledQuery, Outcome, Status
from rulepath.array_types import Floats
from rulepath.errors import LimitError, remedy
from rulepath.model.transition import Model, State
from rulepath.moves import WAIT
from rulepath.quick_typing import TypeVar
from rulepath.route import Route
from rulepath.search import strategies
from rulepath.search.limits import Limits, MemoryLimitError
from rulepath.search.lowering import MAX_AMOUNT, barriers, lower
from rulepath.search.plan import Attempt, best_plan, plan_of
from rulepath.search.query import FIRST_MODE, Query
from rulepath.search.strategies import Strategy
from rulepath.search.trace import BoardReplay, replay

_EXHAUSTED, _OUT_OF_TIME = Status.EXHAUSTED, Status.OUT_OF_TIME
_Solved = TypeVar("_Solved")


class Planner:
    """With `prune=False` no state is dropped for being dominated."""

    is_edited = False  # whether `world` was compiled from an earlier version of the model

    def __init__(self, model: Model, *, prune: bool = True) -> None:
        self.model = model
        self.moves = model.board.moves
        phased = model.horizon > 0 or model.period > 1
        waits_matter = phased or model.modes.watches_waits or model.actors
        if prune and WAIT in self.moves and not waits_matter:
            self.moves = self.moves[:-1]  # a wait could only lead to a dominated state
        self.world = lower(model, self.moves)
        self._make_tables()

        if prune:
            self.strategies = strategies.applicable(model, self.moves)
            self.plan = best_plan(model, self.moves, self.strategies)
        else:
            self.strategies = [Strategy.BEST_FIRST]
            self.plan = plan_of(self.strategies, prune=False)

    def _make_tables(self) -> None:
        model = self.model
        # A judge with neither kind of rule should not wait for these imports.
        self.table = self.trees = table = None
        if model.modes.automata:
            from rulepath.search.table import ModeTable

            self.table = table = ModeTable(model, self.world)
        if model.actors:
            from rulepath.search.decision_trees import DecisionTrees

            self.trees = DecisionTrees(model.actors, table.states if table else [], barriers(model))

    @property
    def table_bytes(self) -> int:
        """Roughly what is kept of the rules' answers."""
        table, trees = self.table, self.trees
        return (table.bytes_taken if table else 0) + (trees.bytes_taken if trees else 0)

    def with_empty_table(self) -> Planner:
        """Shares everything else with this planner, which other threads may still be using."""
        self.model.modes.forget()
        fresh = object.__new__(Planner)
        vars(fresh).update(vars(self), world=self.world.without_modes())
        fresh._make_tables()
        return fresh

    def as_route(self, outcome: Outcome, origin: State, *, leaves: bool) -> Route | None:
        if outcome.status is _EXHAUSTED:
            return None
        self.refuse_rounded(cost := outcome.cost)
        trace = replay(self.model, self.world, origin, outcome.start, outcome.moves, leaves)
        if isinstance(trace, BoardReplay):
            trace.visited = outcome.cells
        return Route(self.model.reported(cost), trace)

    def compile(self, query: Query) -> CompiledQuery:
        """The query in the kernel's terms."""
        compiled, origin = CompiledQuery(query.starts, query.goal_kind, query.goals), query.origin
        if origin.tick:
            compiled.tick = origin.tick
        if self.table or self.trees:
            mode = self.table.number(origin.mode) if self.table else FIRST_MODE
            compiled.mode, compiled.any_mode = mode, query.any_mode
            if self.trees:
                self.trees.attach(compiled, mode, origin.layout)
        if origin.amounts:
            compiled.amounts = [min(amount, MAX_AMOUNT) for amount in origin.amounts]
        if query.start_costs or query.goal_costs:
            compiled.start_costs, compiled.goal_costs = query.start_costs, query.goal_costs
        if barred := self.model.board.barred:
            compiled.avoid(list(barred), barriers(self.model))
        return compiled

    def search(
        self,
        attempt: Attempt,
        query: CompiledQuery,
        limits: Limits,
        field: Floats | None = None,
    ) -> Outcome:
        """One run of the kernel."""
        table = self.table
        outcome = self.world.search(
            query,
            attempt.strategy,
            attempt.options,
            attempt.state_limit,
            field,
            table.tabulate if table else None,
            limits.deadline - monotonic(),
            limits.bytes_beside(self.table_bytes) if table or self.trees else limits.bytes_free,
            limits.poll,
        )
        if outcome.status is _OUT_OF_TIME:
            raise limits.out_of_time(self.blame)
        return outcome

    def solve_relaxed(
        self, solve: Callable[..., _Solved | Status], limits: Limits, *given: object
    ) -> _Solved | None:
        """Calls a method of the world that asks no rule. None if it needs too much memory."""
        allowed = limits.deadline - monotonic(), limits.bytes_beside(self.table_bytes)
        if (solved := solve(*given, *allowed, limits.poll)) is _OUT_OF_TIME:
            raise limits.out_of_time()
        return None if isinstance(solved, Status) else solved

    def refuse_rounded(self, cost: float) -> None:
        if cost >= arguments.MAX_EXACT and self.model.whole:
            raise LimitError("costs reached 2**53, past which they are not exact; scale them down")

    def blame(self) -> str:
        from rulepath.search.blame import blame

        return blame(self.model, self.table.by_number if self.table else {})

    def out_of_memory(self, limits: Limits) -> LimitError:
        hint = self.blame() + "; a rule may have endless states" * bool(self.table or self.trees)
        size = f"{limits.bytes:,} byte{'s' * (limits.bytes != 1)}"
        limit = remedy(python="max_memory", command="--max-memory")
        return MemoryLimitError(f"the search needs more than its {limit} of {size}{hint}")
