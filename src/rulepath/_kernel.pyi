"""The compiled core. Cells are row-major indices, tiles are codes, points have three axes."""

import enum
from array import array
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Point: TypeAlias = Sequence[int]
_Offset: TypeAlias = tuple[int, ...]
_Bytes: TypeAlias = bytes
_Codes: TypeAlias = Sequence[int]
_Costs: TypeAlias = NDArray[np.float64]
_Moves: TypeAlias = NDArray[np.uint8]
_Buckets: TypeAlias = tuple[tuple[array[int], array[Any]], ...]

def plain_indices(cells: list[Any], shape: Sequence[int], /) -> list[int] | None:
    """The cells' indices, or None unless each is a tuple or list of ints that is on the grid."""

_Tabulate: TypeAlias = Callable[[int, int, int, int], tuple[int, float, int]]

class Strategy(enum.IntEnum):
    BEST_FIRST = ...
    EVENT_SEARCH = ...
    BREADTH_FIRST = ...
    TWO_STACKS = ...
    BIT_BLOCKS = ...
    COST_BUCKETS = ...
    DELTA_STEPPING = ...
    JUMP_POINTS = ...
    TICK_SWEEP = ...
    BIT_ROWS = ...
    COST_SWEEP = ...
    LAYERED_FRAMES = ...

class GoalKind(enum.Enum):
    CELLS = ...
    ANYWHERE = ...
    OUTSIDE = ...
    NOTHING = ...

class Status(enum.Enum):
    FOUND = ...
    EXHAUSTED = ...
    GAVE_UP = ...
    OUT_OF_TIME = ...
    OUT_OF_MEMORY = ...

class CompiledQuery:
    """`Query` in search.hpp. One thread at a time may search with it."""

    start_costs: Sequence[float]
    goal_costs: Sequence[float]
    tick: int
    mode: int
    amounts: Sequence[int]
    any_mode: bool
    field_has_costs: bool
    field_has_all_cells: bool
    def __init__(
        self, starts: list[int] | NDArray[np.uint32], goal_kind: GoalKind, goals: list[int]
    ) -> None: ...
    def avoid(self, cells: list[int] | NDArray[np.uint32], barriers: bytes, /) -> None:
        """Wall off cells. `barriers` has, for each tile code, an unused one to stand in for it."""

class Options:
    """See search.hpp."""

    prune: bool
    cheapest_only: bool
    put_off_waits: bool
    closing_only: bool
    earns_states: bool
    may_finish: bool

class Outcome:
    """A new one says that there is no route."""

    status: Status
    cost: float
    start: int
    moves: bytes
    cells: list[int]
    states: int

class Abstraction:
    """See relaxation.hpp. A new one allows everything."""

    def set_layers(
        self,
        symbol_of_cell: NDArray[np.uint16],
        next_layer: NDArray[np.int32],
        extra_cost: NDArray[np.float64],
        accepts: NDArray[np.uint8],
        /,
    ) -> None: ...
    def set_stages(
        self,
        events: NDArray[np.uint32],
        is_barrier: NDArray[np.uint8],
        next_stage: NDArray[np.int32],
        accepts: NDArray[np.uint8],
        /,
    ) -> None: ...

class Bound:
    """See bound.hpp. The fields from `cost` on describe a cheapest route of the relaxation."""

    bytes: int
    ticks_left: float
    cost: float
    spent: list[float]
    moves: _Bytes
    entered: _Bytes

    def cost_from(self, cell: int, /) -> float: ...
    def leg_costs(self, cell: int, /) -> list[float]: ...

def set_bounds(query: CompiledQuery, bounds: Sequence[Bound], whole_costs: bool, /) -> None:
    """The caller must keep the bounds and their abstraction alive while the query has them."""

def bind_scopes() -> None:
    """Adds `Scope` and the enums of an analysis to this module, which has none of them before."""

class Listing(enum.Enum):
    ARRIVALS = ...
    LOST_STATES = ...
    LOST_LEVELS = ...
    CHEAPEST_EDGES = ...
    WAYS_TO_GOAL = ...
    TERRITORIES = ...
    ROUTE_GRAPH = ...
    CHEAPEST_GRAPH = ...

class Measure(enum.Enum):
    COST = ...
    RISE = ...
    STEP = ...

class Use(enum.Enum):
    EXACT = ...
    COMPARED = ...
    IGNORED = ...

class AtGoal(enum.Enum):
    GO_ON = ...
    END_ROUTE = ...
    STOP = ...

class Scope:
    """See state_graph.hpp."""

    uses: list[Use]
    measure: Measure
    worst_step: float
    swept_resource: int
    most_listed: int
    def __init__(
        self, uses: Sequence[Use], at_goal: AtGoal, bound: float, last_tick: int
    ) -> None: ...

TAKEN: int  # the progress of a node that was expanded

def node_layout() -> Any:
    """A state graph's node, as `numpy.dtype` takes it."""

class CompiledBoard:
    """Cells and moves, with nothing of the rules' state. Add the moves, then call `finish`."""

    def __init__(
        self,
        shape: _Point,
        tiles: bytes,
        enterable: _Codes,
        solid: _Codes,
        wraps: Sequence[bool],
        costs: tuple[bytes, str] | None,
        average_costs: bool,
        lowest_cost: float,
        heights: tuple[bytes, str] | None,
        max_rise: float,
    ) -> None: ...
    def add_move(
        self,
        kind: int,
        offset: _Point,
        cost: float,
        through: Sequence[_Point],
        walls_passed: int,
        cut: bytes | None,
        links: Sequence[tuple[int, int]],
    ) -> None: ...
    def finish(self) -> None: ...

class World:
    """Rules compiled on a board."""

    def __init__(self, board: CompiledBoard, /) -> None: ...
    def edited(self, tiles: _Buckets, costs: _Buckets, heights: _Buckets, /) -> World:
        """The same rules on the board as first made but for these edits; see edits.py."""

    def add_budget(
        self,
        cap: int,
        moves: _Codes,
        tiles: _Codes,
        prices: Sequence[tuple[int, int]],
        refills: Sequence[tuple[int, int]],
        climbs: bool,
        /,
    ) -> None: ...
    def set_tiebreak(self, moves: _Codes, tiles: _Codes, /) -> None: ...
    def add_shifted(
        self,
        tiles: _Codes,
        shift: _Point,
        low: _Point,
        extent: _Point,
        wraps: bool,
        also_before: bool,
        /,
    ) -> None: ...
    def add_spread(self, medium: CompiledBoard, sources: _Codes, ticks_per_cell: int, /) -> None:
        """Close each cell at its distance from the source tiles in `medium`."""

    def set_body(self, offsets: Sequence[Sequence[int]], /) -> None:
        """The further cells that the walker covers. Call it once, after adding the clocks."""

    def closing_ticks(self) -> bytes:
        """When a hazard first reaches each cell, as unsigned 32-bit integers; empty with none."""

    def add_frames(self, blocked: bytes, count: int, repeats: bool, /) -> None: ...
    def set_opening(self, ticks: bytes, /) -> None:
        """The first tick on which each cell may be entered, as unsigned 32-bit integers."""

    def add_loop(self, cells: Sequence[int], /) -> None: ...
    def add_gate(self, tiles: _Codes, open: Sequence[int], /) -> None: ...
    def set_phases(self, horizon: int, period: int, /) -> None: ...
    def use_modes(
        self,
        tile_symbols: Sequence[tuple[int, int]],
        landmarks: Sequence[int],
        symbols: int,
        has_costs: bool,
        has_forced_moves: bool,
        has_ranks: bool,
        /,
    ) -> int:
        """Start an empty mode table. Gives the bytes that each mode's row takes."""

    def on_cells(self, tiles: bytes, costs: bytes | None, heights: bytes | None) -> World:
        """The same moves and rules over other cells, with layers of the same formats and bounds."""

    def without_modes(self) -> World:
        """A world that shares all of this one but its mode table; call `use_modes` on it."""

    def territories(
        self, query: CompiledQuery, costs: NDArray[np.float64], seconds: float, bytes: int, /
    ) -> tuple[Status, NDArray[np.uint8]]:
        """See territories.hpp."""

    def flow(
        self, query: CompiledQuery, costs: _Costs, moves: _Moves, seconds: float, bytes: int, /
    ) -> tuple[Status, float]:
        """Fills the arrays, and gives the greatest cost. See steering.hpp, as for the next two."""

    def straightest(
        self, query: CompiledQuery, costs: _Costs, moves: _Moves, result: _Moves, /
    ) -> None: ...
    def advance(
        self, query: CompiledQuery, costs: _Costs, moves: _Moves, walkers: list[int], axes: int, /
    ) -> list[tuple[int, ...]]: ...
    def least_worst_step(
        self, query: CompiledQuery, measure: Measure, seconds: float, bytes: int, /
    ) -> tuple[Status, float]:
        """See bottleneck.hpp."""

    def add_mode(
        self, accepts: bool, forced_moves: _Codes, states: _Codes, group: int, rank: int, /
    ) -> int: ...
    def bound(
        self,
        query: CompiledQuery,
        abstraction: Abstraction,
        prices: Sequence[float],
        counts_costs: bool,
        corridor: NDArray[np.uint8] | None,
        seconds: float,
        bytes: int,
        poll: Callable[[], None] | None,
    ) -> Bound | Status:
        """Solve a relaxation without the GIL, or give the limit that stopped that."""

    def leg(self, bound: Bound, cell: int, end: int, /) -> bytes: ...
    def event_costs(
        self,
        query: CompiledQuery,
        abstraction: Abstraction,
        seconds: float,
        bytes: int,
        poll: Callable[[], None] | None,
    ) -> list[float] | Status:
        """The least cost of entering each event, where the stages are the only rules."""

    def search(
        self,
        query: CompiledQuery,
        strategy: Strategy,
        options: Options,
        state_limit: int,
        field: NDArray[np.float64] | None,
        tabulate: _Tabulate | None,
        seconds: float,
        bytes: int,
        poll: Callable[[], None] | None,
    ) -> Outcome:
        """Search without the GIL.

        `tabulate(mode, move, symbol, landmark or -1)` gives the next mode, the extra cost, and the
        bytes by which the table grew.
        `poll` is called now and then, and may raise to stop the search.
        """

    def analyse(
        self,
        query: CompiledQuery,
        listing: Listing,
        scope: Scope,
        tabulate: _Tabulate | None,
        seconds: float,
        bytes: int,
    ) -> dict[str, Any]:
        """Write out the state graph and list part of it. The keys are the fields of `Listed`."""

    def follow(self, start: int, moves: bytes, axes: int, /) -> bytearray:
        """The coordinates of the start and of the cell after each move, as 32-bit integers."""

BLOCKED_ANSWER: int  # these two stand in for the number of the state that `act` returns
FATAL_ANSWER: int

class CompiledBoardRules:
    """`BoardRules` in board_rules.hpp."""

    answers: Sequence[Sequence[bool]]
    reads_move: Sequence[bool]
    axes: int
    barriers: Sequence[int]
    seen_as: _Codes
    costs: Sequence[float] | None
    heights: Sequence[float] | None
    @property
    def bytes(self) -> int: ...
    def add_parity(self, parity: tuple[int, int] | None) -> None: ...
    def declare_built_in(self, may_change: _Codes, may_open: _Codes, /) -> None: ...
    def add_push_goal(self, pieces: _Codes, targets: Sequence[int], /) -> None: ...
    def add_piece_set(self, pieces: _Codes, /) -> int: ...
    def add_step(
        self, offset: _Point, through: Sequence[_Point], walls_passed: int, cut: _Bytes | None
    ) -> int: ...

class CompiledLayout:
    """A tile or a piece is its cell * 256 + its code."""

    mode: int
    states: list[int]
    tiles: list[int]
    pieces: list[int]
    def __init__(self, mode: int, states: _Codes, tiles: _Codes, pieces: _Codes, /) -> None: ...

class LayoutList:
    def at(self, number: int, /) -> CompiledLayout: ...

class Recorder:
    """A `BoardAccess` in codes and numbers, which records each call. No tile is -1."""

    python_bytes: int  # by which the call made Python's own tables grow
    def __init__(self, rules: CompiledBoardRules, /) -> None: ...
    def tile(self, anchor: int, offset: _Offset, /) -> int: ...
    def piece(self, anchor: int, offset: _Offset, /) -> int: ...
    def wall(self, anchor: int, offset: _Offset, /) -> bool: ...
    def cell(self, anchor: int, offset: _Offset, /) -> _Offset: ...
    def height(self, anchor: int, offset: _Offset, /) -> float: ...
    def cost(self, anchor: int, offset: _Offset, /) -> float: ...
    def can_step(self, anchor: int, offset: _Offset, step: int, /) -> bool: ...
    def same(self, anchor: int, offset: _Offset, other: int, its: _Offset, /) -> bool: ...
    def between(self, anchor: int, offset: _Offset, other: int, its: _Offset, /) -> _Offset: ...
    def side(self, anchor: int, offset: _Offset, other: int, its: _Offset, axis: int, /) -> int: ...
    def enters(self) -> bool: ...
    def find(self, piece_set: int, /) -> tuple[int, int]: ...
    def rule_state(self, rule: int, /) -> int: ...
    def automaton_state(self, automaton: int, /) -> int: ...
    def set_tile(self, anchor: int, offset: _Offset, code: int, /) -> bool: ...
    def set_piece(self, anchor: int, offset: _Offset, code: int, /) -> bool: ...
    def set_there(self, anchor: int, offset: _Offset, /) -> bool: ...
    def exchange(self, first: int, second: int, /) -> None: ...
    def pay(self, cost: float, /) -> None: ...
    def spend(self, budget: int, amount: int, /) -> None: ...

def use_board_rules(
    query: CompiledQuery,
    start: CompiledLayout,
    recorder: Recorder,
    rules: list[Any],
    moves: tuple[Any, ...],
    /,
) -> None:
    """`rules` holds a `decision_trees.RuleCalls` for each board rule."""

def remember_only(query: CompiledQuery, cells: Sequence[int], /) -> None:
    """Makes a query's board rules write no tile except on these cells, which are sorted."""
