"""The map as all the rules together shape it: what can be entered, and where moves lead.

Rules are asked twice. First each states its `Claims` on the grid, and from all of those the
`Board` is built. Then each describes its state in terms of that board.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce

from rulepath.arguments import Cell, Offset, shown
from rulepath.array_types import Mask
from rulepath.errors import InputError, remedy
from rulepath.grid import Grid
from rulepath.layers import DEFAULTS, Layer
from rulepath.layout import AS_DRAWN, CellMap
from rulepath.model.footprint import Footing, grow_walls
from rulepath.moves import WAIT, Move, Moves
from rulepath.quick_typing import Any, NamedTuple
from rulepath.tilemap import FLOOR, TileMap

MAX_MOVES = 255
AVOIDED = "\U0010fdff"  # the wall on a cell that a query avoids; no map draws with it


class Footprint(NamedTuple):
    """The shape of a walker of several cells."""

    offsets: Callable[[Board], Iterable[Offset]]  # of the cells that it covers, from its own
    # Given some walls, the cells where it would cover one or would not fit on the map.
    blocked: Callable[[Board, Mask], Mask]


class UnknownTileError(InputError):
    """Lets `Problem` offer a rule for the tiles, which the model may not name."""

    def __init__(self, message: str, tiles: set[str]) -> None:
        super().__init__(message)
        self.tiles = tiles


class Claims(NamedTuple):
    """What a rule does to the map itself. `wraps` to `cut_stops_hazards` are the link primitive."""

    owns: str = ""
    knows: str = ""  # tiles that it gives a meaning but leaves as they are: floor, or a wall
    breaks: str = ""  # owned tiles that count as walls
    hides: str = ""  # owned tiles that everything else sees as floor
    timed: bool = False
    moves: tuple[Move, ...] = ()
    wraps: tuple[int, ...] = ()  # axes
    max_rise: float = math.inf
    cut: Callable[[Board, Move], Mask | None] | None = None  # the cells that lose a move
    cut_stops_hazards: bool = False
    average_costs: bool = False  # a move pays the mean of its two cells, not the one it enters
    footprint: Footprint | None = None
    acts: bool = False  # it has an `Actor`
    pieces: Mapping[Cell, str] = {}
    lifts: Mapping[str, str] = {}  # characters that are pieces, each with the tile under it or ""
    fixed: str = ""  # tiles whose cells it has worked out from the map as drawn


def cells_touched(move: Move) -> set[Offset]:
    """The offsets of a move's ends, its `through` cells and, on a diagonal, those at the corner."""
    touched = {(0,) * len(move.offset), move.offset, *move.through}
    if max(map(abs, move.offset)) == 1 and move.heading is None:
        touched.update(itertools.product(*({0, way} for way in move.offset)))
    return touched


class Board:
    """`grid` is the map without its pieces, and `drawn` the map as given.

    `changed` is the tiles that board rules have written so far.
    """

    barred: frozenset[int] = frozenset()  # the cells that are `AVOIDED`; see versions.py

    def __init__(self, grid: Grid, moves: Moves, rules: Sequence[object], claims: list[Claims]):
        self.rules, self.claims, self.drawn = rules, claims, grid
        self.owned = self._owned_tiles()
        meant = self.owned.union(*(claim.knows for claim in claims))
        self.known = meant.union(grid.tilemap.wall_tiles, grid.tilemap.floor_tiles)
        self.pieces: dict[Cell, str] = {}
        self.can_change = any(claim.acts for claim in claims)
        if self.can_change:
            from rulepath.model.pieces import lift_pieces

            self._refuse_unfit_for_pieces()
            self.known.add(bare := self.bare_floor())
            placed = [pair for claim in claims for pair in claim.pieces.items()]
            lifts = {piece: tile or bare for c in claims for piece, tile in c.lifts.items()}
            grid, self.pieces = lift_pieces(grid, placed, lifts, self.known)
        self.grid, self.tilemap = grid, grid.tilemap
        self.hidden = set("".join(claim.hides for claim in claims))
        walls = set(grid.tilemap.wall_tiles)
        self.solid = (walls - self.hidden).union(*(claim.breaks for claim in claims))
        self.enterable = set(grid.tilemap.alphabet) - (walls - self.owned)
        floors = grid.tilemap.floor_tiles
        self.floor = FLOOR if FLOOR in floors else floors[:1] or FLOOR
        self.wraps = [any(a in claim.wraps for claim in claims) for a in range(len(grid.shape))]
        self.max_rise = min([claim.max_rise for claim in claims], default=math.inf)
        self.average_costs = any(claim.average_costs for claim in claims)
        self.base_moves = moves.on_axes(len(grid.shape))
        self.wait_cost = moves.wait_cost
        self.moves = self._all_moves(moves.wait)  # WAIT, if allowed, is last
        self._cuts: dict[tuple[Move, bool], bytes | None] = {}
        self._refuse_unknown_tiles()
        self.footing = self.footing_on(self.tilemap)
        self.solid.update(self.footing.grown)
        self.tile_of_code = {code: tile for tile, code in self.footing.tilemap.alphabet.items()}

    def tile(self, cell: Cell, changed: CellMap = AS_DRAWN) -> str:
        """The tile that the walker meets: a wall where it is too large to stand."""
        if (index := self.tilemap.index(cell)) in self.barred:
            return AVOIDED
        if cell in changed:
            return changed[cell]
        return self.tile_of_code[self.footing.tilemap.code(index)]

    def height(self, cell: Cell, changed: CellMap = AS_DRAWN) -> float:
        return self._number("heights", self.tilemap.heights, cell, changed)

    def entry_cost(self, cell: Cell, changed: CellMap = AS_DRAWN) -> float:
        return self._number("costs", self.tilemap.costs, cell, changed)

    def cost_range(self, *, as_drawn: bool = False) -> tuple[float, float]:
        """The least and the greatest entry cost, now or after any change of tiles."""
        costs, by_tile = self.tilemap.costs, self.tilemap.layers_by_tile.get("costs")
        possible = [costs.low, costs.high] if costs else [1]
        if self.can_change and by_tile and not as_drawn:
            possible += [by_tile.get(tile, 1) for tile in self.enterable]
        return min(possible), max(possible)

    def bare_floor(self) -> str:
        """The tile that a piece or a broken wall leaves behind."""
        from rulepath.model.pieces import bare_floor

        marks = "".join(claim.owns + claim.knows for claim in self.claims if claim.pieces)
        return bare_floor(self.drawn.tilemap, marks)

    @cached_property
    def fixed(self) -> dict[str, object]:
        """The tiles that no rule may write or write over, each with the rule that needs that."""
        claimed = zip(self.rules, self.claims, strict=True)
        return {tile: rule for rule, claim in claimed for tile in claim.fixed + claim.hides}

    def refuse_fixed(self, tiles: str, who: str) -> None:
        for tile in filter(self.fixed.__contains__, tiles):
            raise InputError(
                f"{who} the tile {tile!r}, but {type(self.fixed[tile]).__name__} needs that tile "
                "to stay as it is drawn"
            )

    def checked_tile(self, tile: Any, who: str) -> str:
        """A tile that a rule may write."""
        if not isinstance(tile, str) or tile not in self.known:
            raise InputError(
                f"{who} the tile {shown(tile)}, which the problem does not know; it knows "
                f"{''.join(sorted(self.known))!r}: add it to the grid's walls or floor, or to a "
                "rule's tiles"
            )
        self.refuse_fixed(tile, who)
        return tile

    def drawn_tile(self, cell: Cell) -> str:
        """The grid's own tile."""
        return self.tile_of_code[self.tilemap.code(self.tilemap.index(cell))]

    def blocked_by(self, walls: Mask) -> Mask:
        """The cells where the walker cannot stand among these walls."""
        blocked = walls
        for claim in self.claims:
            if claim.footprint:
                blocked = blocked | claim.footprint.blocked(self, walls)
        return blocked

    def too_large(self, cell: Cell) -> object:
        """The rule by which the walker does not fit on a cell that is no wall, or None."""
        drawn = self.drawn_tile(cell)
        if self.tile(cell) in (drawn, AVOIDED) or drawn in self.solid:
            return None
        walls, claimed = self.tilemap.mask(self.solid), zip(self.rules, self.claims, strict=True)
        return next(r for r, c in claimed if c.footprint and c.footprint.blocked(self, walls)[cell])

    @cached_property
    def body(self) -> list[Offset]:
        """The offsets of the cells that the walker covers. Its own cell comes first."""
        shapes = [claim.footprint for claim in self.claims if claim.footprint]
        offsets = (offset for shape in shapes for offset in shape.offsets(self))
        return list(dict.fromkeys([(0,) * len(self.grid.shape), *offsets]))

    def covered(self, cell: Cell) -> list[Cell | None]:
        """The cell under each part of the `body`, or None off the map."""
        return [cell, *(self.displaced(cell, offset) for offset in self.body[1:])]

    @cached_property
    def straddling(self) -> Mask | None:
        """The cells from which a wall between cells would run through the walker, if any can."""
        cuts = [c.cut for c in self.claims if c.cut and c.cut_stops_hazards and self.footing.grown]
        masks = [cut(self, self.swept(Move(self.body[0]))) for cut in cuts]
        masks = [mask for mask in masks if mask is not None]
        return reduce(operator.or_, masks) if masks else None

    def swept(self, move: Move) -> Move:
        """The same move, passing through every cell that the walker covers on its way."""
        if len(self.body) == 1:
            return move
        pairs = itertools.product(cells_touched(move), self.body)
        return move.replace(through=tuple({tuple(map(operator.add, *pair)) for pair in pairs}))

    def as_seen(self, tile: str | None) -> str:
        """A tile, or no tile, as rules see it."""
        return self.floor if tile is None or tile in self.hidden else tile

    def sides(self) -> tuple[Move, ...]:
        """The moves across a side of a cell, be it a square, a cube or a hexagon."""
        hexagonal = tuple(move for move in self.base_moves if move.heading)
        return hexagonal or Moves.four().on_axes(len(self.grid.shape))

    def seen_as(self, tiles: Iterable[str]) -> set[str]:
        """The map's tiles that rules see as one of `tiles`."""
        wanted = set(tiles)
        return {tile for tile in self.tilemap.alphabet if self.as_seen(tile) in wanted}

    def by_seen_tile(self, amounts: Mapping[str, int] | None) -> tuple[tuple[str, int], ...]:
        """Each of the map's tiles that rules see as one of these, with its amount."""
        listed = (amounts or {}).items()
        return tuple(
            (tile, amount) for seen, amount in listed for tile in sorted(self.seen_as(seen))
        )

    def repeated(self, move: Move) -> Move:
        """The same move, or on a hexagonal grid its twin for the line that it lands on."""
        if move.parity is None:
            return move
        axis, remainder = move.parity
        landing = axis, (remainder + move.offset[axis]) % 2
        twins = (m for m in self.base_moves if m.heading == move.heading and m.parity == landing)
        return next(twins, move)

    def step_by(self, offset: Offset) -> Move:
        """How a piece goes by an offset: past the same corners as the walker, from any cell."""
        same = (move for move in self.moves if move.offset == offset and move.links is None)
        return next(same, Move(offset)).replace(parity=None)

    def wall_in_the_way(
        self, cell: Cell, move: Move, changed: CellMap = AS_DRAWN, opened: Container[Cell] = ()
    ) -> Cell | None:
        """A wall among the cells that a move passes, if there are more than it may."""
        passed = [self.displaced(cell, offset) for offset in move.through]
        walls = [
            at for at in passed if at and self.tile(at, changed) in self.solid and at not in opened
        ]
        return walls[0] if len(walls) > move.walls_passed else None

    def wrapped(self, cell: Cell) -> Cell:
        """The same place with coordinates inside the map along each axis that wraps."""
        if not any(self.wraps):
            return cell
        axes = zip(cell, self.grid.shape, self.wraps, strict=True)
        return tuple([at % size if wraps else at for at, size, wraps in axes])

    def own_cost(self, move: Move) -> float:
        return self.wait_cost if move is WAIT else move.cost

    def displaced(self, cell: Cell, offset: Offset) -> Cell | None:
        """`cell + offset`, round any wrapping edge; None if that is off the map."""
        axes = zip(cell, offset, self.grid.shape, self.wraps, strict=True)
        moved = tuple([(at + way) % size if wraps else at + way for at, way, size, wraps in axes])
        return moved if self.tilemap.contains(moved) else None

    def ahead(self, mask: Mask, offset: Offset) -> Mask:
        """For each cell, the value of `mask` at that cell + `offset`; false off the map."""
        import numpy as np

        moved = np.roll(mask, [-way for way in offset], range(mask.ndim))
        for axis, way in enumerate(offset):
            if way and not self.wraps[axis]:
                np.moveaxis(moved, axis, 0)[slice(-way, None) if way > 0 else slice(-way)] = False
        return moved

    def cuts(self, move: Move, *, for_hazard: bool = False) -> Iterator[tuple[object, Mask]]:
        """Each rule that removes `move` from some cells, with those cells."""
        if move.parity is not None:
            import numpy as np

            axis, remainder = move.parity
            lines = np.indices(self.grid.shape, sparse=True)[axis]
            yield None, np.broadcast_to(lines % 2 != remainder, self.grid.shape)
        for rule, claim in zip(self.rules, self.claims, strict=True):
            if claim.cut and any(move.offset) and (claim.cut_stops_hazards or not for_hazard):
                is_wall = claim.cut_stops_hazards and not for_hazard
                mask = claim.cut(self, self.swept(move) if is_wall else move)
                if mask is not None:
                    yield rule, mask

    def cut(self, move: Move, *, for_hazard: bool = False) -> bytes | None:
        """All of `cuts` together, a byte per cell."""
        if (move, for_hazard) not in self._cuts:
            masks = [mask for _, mask in self.cuts(move, for_hazard=for_hazard)]
            self._cuts[move, for_hazard] = reduce(operator.or_, masks).tobytes() if masks else None
        return self._cuts[move, for_hazard]

    def _number(self, name: str, layer: Layer | None, cell: Cell, changed: CellMap) -> float:
        """A layer that was given by tile follows a changed tile."""
        if cell in changed and name in self.tilemap.layers_by_tile:
            return self.tilemap.layers_by_tile[name].get(changed[cell], DEFAULTS[name])
        number: float = layer.values()[self.tilemap.index(cell)] if layer else DEFAULTS[name]
        return number

    def _refuse_unfit_for_pieces(self) -> None:
        claimed = [(type(r).__name__, c) for r, c in zip(self.rules, self.claims, strict=True)]
        acting = next(name for name, claim in claimed if claim.acts)
        lifted = {piece: name for name, claim in claimed for piece in claim.lifts}
        for name, claim in claimed:
            if claim.footprint:
                raise InputError(
                    f"{name} cannot be combined with {acting}, which changes the board: "
                    "a walker of several cells has no one cell to act on"
                )
            for tile in claim.owns:
                if tile in lifted:
                    raise InputError(
                        f"{tile!r} is both a tile of {name} and a piece of {lifted[tile]}; "
                        "draw one of them with another character"
                    )

    def footing_on(self, tilemap: TileMap) -> Footing:
        """The whole map or a part of it, with its walls grown by the walker's footprint."""
        if not any(claim.footprint for claim in self.claims):
            return Footing(tilemap, {})
        return grow_walls(
            tilemap,
            self.blocked_by,
            fixed=self.solid - self.enterable,
            breakable=[self.solid.intersection(claim.owns) for claim in self.claims],
            special=self.owned.union(*(claim.knows for claim in self.claims)),
            moving=self.hidden,
        )

    def _owned_tiles(self) -> set[str]:
        owners: dict[str, object] = {}
        for rule, claim in zip(self.rules, self.claims, strict=True):
            for tile in claim.owns:
                if tile in owners:
                    both = " and ".join(type(each).__name__ for each in (owners[tile], rule))
                    raise InputError(
                        f"{both} both own the tile {tile!r}; draw one's cells with another "
                        "character, and give it that one as its tiles"
                    )
                owners[tile] = rule
        return set(owners)

    def _all_moves(self, wait: bool | None) -> tuple[Move, ...]:
        added = [move for claim in self.claims for move in claim.moves]
        moves = [move for move in dict.fromkeys([*self.base_moves, *added]) if move is not WAIT]
        axes = len(self.grid.shape)
        for move in moves:
            if len(move.offset) != axes:
                if move.spacing:
                    raise InputError(f"spacing {move.spacing} does not suit a {axes}-D grid")
                use = remedy(python="use Moves.six() or Moves.twenty_six()", command="omit --moves")
                hint = f"; {use}" * (axes == 3 and move in self.base_moves)
                raise InputError(f"the move {move.offset} does not suit a {axes}-D grid{hint}")
            if move.parity and self.wraps[axis := move.parity[0]] and self.grid.shape[axis] % 2:
                lines = ("rows", "columns")[axis]
                raise InputError(
                    f"offset hexagons join up only across an even number of {lines}, not "
                    f"{self.grid.shape[axis]}; add one, or wrap along the other axis alone"
                )
        if wait or (wait is None and (WAIT in added or any(c.timed for c in self.claims))):
            moves.append(WAIT)
        if len(moves) > MAX_MOVES:
            raise InputError(f"the problem has {len(moves)} moves; the limit is {MAX_MOVES}")
        return tuple(moves)

    def _refuse_unknown_tiles(self) -> None:
        grid = self.grid
        unknown = set(grid.tilemap.alphabet) - self.known
        if (cell := grid.tilemap.first(unknown)) is not None:
            raise UnknownTileError(
                f"unknown tile {grid[cell]!r} at {grid.tilemap.place(cell)}: it is not a wall "
                f"({grid.tilemap.wall_tiles!r}) or floor ({grid.tilemap.floor_tiles!r}), "
                "and no layer or rule has it",
                {tile for tile in unknown if grid.tilemap.first(tile)},
            )
