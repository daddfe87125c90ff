"""Rules for product_graph.py. Each draws itself onto a puzzle, and keeps its rulepath `rule`."""

from dataclasses import dataclass

import numpy as np

import rulepath as rp
from oracle.product_graph import Action, Twin

BLOCKED = -1
COMPASS = [(-1, 0), (0, 1), (1, 0), (0, -1)]  # clockwise


@dataclass(frozen=True)
class Traveller:
    has_ticket: bool
    fuel: int


def put(rng, puzzle, tile, count=1):
    """Draws a tile on some floor cells, and gives those."""
    cells = rng.choice(np.flatnonzero(puzzle.tiles == "."), count, replace=False)
    puzzle.tiles.flat[cells] = tile
    return cells.tolist()


def as_cell(puzzle, index):
    return divmod(int(index), puzzle.tiles.shape[1])


def length_limit(rng, puzzle):
    """About the length of a straight way between the first start and goal."""
    goal = next(iter(puzzle.goals)) if isinstance(puzzle.goals, dict) else 0
    way = np.abs(np.subtract(as_cell(puzzle, next(iter(puzzle.starts))), as_cell(puzzle, goal)))
    return max(
        2, int(way.max() if len(puzzle.walks) == 8 else way.sum()) + int(rng.integers(-1, 9))
    )


class Keys(Twin):
    """Some keys have no door, and the others' doors are gaps in a wall across the map."""

    def __init__(self, rng, puzzle):
        self.keys, self.all = "abcdef"[: rng.integers(1, 7)], rng.random() < 0.25
        self.size, self.rule = 2 ** len(self.keys), rp.Keys(self.keys, collect_all=self.all)
        for key in self.keys:
            if rng.random() < 0.6:
                line = puzzle.tiles[:, rng.integers(2, puzzle.tiles.shape[1] - 2)]
                line[(line == ".") & (rng.random(len(line)) < rng.choice([0.7, 1, 1]))] = "#"
                gaps = np.flatnonzero(line == "#")
                line[rng.permutation(gaps)[: rng.choice([1, 2, 12])]] = key.upper()
        for key in self.keys:
            put(rng, puzzle, key, rng.choice([1, 1, 3]))

    def step(self, held, event):
        after = held
        for bit, key in enumerate(self.keys):
            after = np.where(event.tile == key, held | 1 << bit, after)
            after = np.where((event.tile == key.upper()) & (held >> bit & 1 == 0), BLOCKED, after)
        return after

    def accepts(self, held):
        return (held == self.size - 1) | (not self.all)


class ScatteredDoors(Keys):
    def __init__(self, rng, puzzle):
        self.keys, self.all = "abcdef", False
        self.size, self.rule = 2 ** len(self.keys), rp.Keys(self.keys)
        doors = max(9, int((puzzle.tiles == ".").sum() * rng.uniform(0.05, 0.15)))
        for key in self.keys:
            put(rng, puzzle, key.upper(), doors)
            put(rng, puzzle, key, rng.choice([1, 2]))


class Collect(Twin):
    def __init__(self, rng, puzzle):
        self.items = put(rng, puzzle, "$", rng.integers(1, 8))
        self.size, self.rule = 2 ** len(self.items), rp.Collect("$")

    def step(self, taken, event):
        bits = [((event.target == cell) & event.enters) << n for n, cell in enumerate(self.items)]
        return taken | sum(bits)

    def accepts(self, taken):
        return taken == self.size - 1


class Checkpoints(Twin):
    def __init__(self, rng, puzzle):
        for tile in "123":
            put(rng, puzzle, tile, rng.choice([1, 1, 4]))
        self.points = "123" + "".join(rng.choice(list("123"), rng.integers(6)))
        self.size, self.rule = len(self.points) + 1, rp.Checkpoints(self.points)

    def step(self, reached, event):
        return reached + (np.array([*self.points, "none"])[reached] == event.tile)

    def accepts(self, reached):
        return reached == len(self.points)


class Breaks(Twin):
    opens = "#"

    def __init__(self, rng, puzzle):
        self.limit = [0, 1, 2, 3, 6, None][rng.integers(6)]
        self.toll = int(rng.choice([0, 0, 1, 5]))
        self.when = (True, False, False) if rng.random() < 0.2 else None
        self.size, self.period = (self.limit or 0) + 1, len(self.when or "1")
        self.timed = bool(self.when)
        self.rule = rp.BreakWalls(self.limit, extra_cost=self.toll, when=self.when)

    def step(self, spent, event):
        return spent + (event.tile == "#") * (self.limit is not None)

    def allows(self, event):
        return (event.tile != "#") | (event.tick % self.period == 0)

    def cost(self, event):
        return self.toll * (event.tile == "#")

    def tiebreak(self, event):
        return event.tile == "#"


class Jumps(Twin):
    actions = tuple(Action("jump", move.offset) for move in rp.Moves.knight())

    def __init__(self, rng, puzzle):
        self.size = int(rng.integers(2, 5))
        self.rule = rp.SpecialMoves(self.size - 1, rp.Moves.knight())

    def step(self, spent, event):
        return spent + self.tiebreak(event)

    def tiebreak(self, event):
        return event.action.name == "jump"


class Stamina(Twin):
    def __init__(self, rng, puzzle):
        amount, self.refill = length_limit(rng, puzzle), int(rng.choice([0, 0, 4, 12]))
        if self.refill:
            amount = amount // 2 + 1
            put(rng, puzzle, "+", 8)
        self.size = amount + 1
        self.rule = rp.Stamina(amount, refills={"+": self.refill} if self.refill else None)

    def step(self, spent, event):
        spent = spent + event.action.enters
        refilled = np.maximum(spent - self.refill * (event.tile == "+"), 0)
        return np.where(spent < self.size, refilled, BLOCKED)


class LargeStamina(Stamina):
    """Its cap is too large for a layer each, though the walker never has that much."""

    def __init__(self, rng, puzzle):
        amount, self.refill = length_limit(rng, puzzle), 0
        self.size, self.rule = amount + 1, rp.Stamina(amount, cap=1000)


class Deadline(Twin):
    timed = True

    def __init__(self, rng, puzzle):
        self.size = length_limit(rng, puzzle) + 1
        self.rule = rp.Deadline(self.size - 1)

    def step(self, spent, event):
        return spent + 1


class Facing(Twin):
    """Only for four walks, and no jumps."""

    size = 4

    def __init__(self, rng, puzzle):
        cost = int(rng.choice([0, 1, 1, 7]))
        self.actions = Action("turn-left", cost=cost), Action("turn-right", cost=cost)
        self.rule = rp.Facing("north", turn_cost=cost, end="south")

    def step(self, facing, event):
        if event.action.name == "walk":
            return np.where(facing == COMPASS.index(event.action.offset), facing, BLOCKED)
        return (facing + {"turn-left": -1, "turn-right": 1}.get(event.action.name, 0)) % 4

    def accepts(self, facing):
        return facing == 2


class Guards(Twin):
    """They pace through the gaps of a wall, so that the walker has to time its way."""

    timed = True

    def __init__(self, rng, puzzle):
        rows, cols = puzzle.tiles.shape
        self.patrols = []
        for length in rng.choice([2, 3, 4, 4, 5], rng.integers(1, 4)).tolist():
            top, col = int(rng.integers(2, rows - 6)), int(rng.integers(1, cols - 1))
            wall = puzzle.tiles[top + length // 2]
            wall[(wall == ".") & (rng.random() < 0.7)] = "#"
            gap = puzzle.tiles[top - 1 : top + length + 1, col - 1 : col + 2]
            gap[(gap == "#") & (np.arange(len(gap)) != length // 2 + 1)[:, None]] = "."
            wall[col] = "." if wall[col] == "#" else wall[col]
            way = [*range(length), *range(length - 2, 0, -1)]
            patrol = np.roll([(top + row) * cols + col for row in way], rng.integers(len(way)))
            if patrol[0] not in puzzle.starts:
                self.patrols.append(patrol)
        self.period = int(np.lcm.reduce([1, *map(len, self.patrols)]))
        self.rule = rp.Guards([[as_cell(puzzle, cell) for cell in p] for p in self.patrols])

    def allows(self, event):
        met = False
        for patrol in self.patrols:
            now, then = patrol[event.tick % len(patrol)], patrol[(event.tick + 1) % len(patrol)]
            met = met | (then == event.target) | ((now == event.target) & (then == event.origin))
        return ~np.asarray(met) | event.leaves


class Schedule(Twin):
    """Lights on a few lines of the map."""

    timed = True

    def __init__(self, rng, puzzle):
        count, self.repeats = int(rng.integers(2, 14)), rng.random() < 0.6
        self.horizon, self.period = (0, count) if self.repeats else (count - 1, 1)
        frames = np.zeros((count, *puzzle.tiles.shape), bool)
        for row in rng.integers(len(puzzle.tiles), size=rng.integers(1, 5)):
            frames[:, row] = rng.random((count, rng.choice([1, frames.shape[2]]))) < 0.7
        self.frames = frames.reshape(count, -1)
        self.frames[0, list(puzzle.starts)] = False
        self.rule = rp.Schedule(frames, repeat=bool(self.repeats))

    def allows(self, event):
        tick, count = event.tick + 1, len(self.frames)
        frame = tick % count if self.repeats else np.minimum(tick, count - 1)
        return ~self.frames[frame, event.target] | event.leaves


class Drift(Twin):
    """Moving walls that wrap, over the whole map or in a box."""

    timed = True

    def __init__(self, rng, puzzle):
        shape = rows, cols = puzzle.tiles.shape
        whole, shift = rng.random() < 0.5, COMPASS[rng.integers(4)]
        box = np.s_[:, :] if whole else np.s_[rows // 2 : rows // 2 + 6, cols - 12 :]
        inside = puzzle.tiles[box]
        inside[(inside == ".") & (rng.random(inside.shape) < (0.08 if whole else 0.25))] = "v"
        starts = list(puzzle.starts)
        puzzle.tiles.flat[starts] = np.char.replace(puzzle.tiles.flat[starts], "v", ".")
        self.period = inside.shape[shift[0] == 0]
        frames = np.zeros((self.period, *shape), bool)
        for tick, frame in enumerate(frames):
            frame[box] = np.roll(inside == "v", np.multiply(shift, tick), (0, 1))
        self.frames = frames.reshape(self.period, -1)
        within = None if whole else ((rows // 2, cols - 12), (rows // 2 + 5, cols - 1))
        self.rule = rp.MovingWalls(shift, "v", wrap=True, within=within)

    def allows(self, event):
        before, after = (self.frames[(event.tick + n) % self.period, event.target] for n in (0, 1))
        return ~(before | after) | event.leaves


class Openings(Twin):
    timed = True

    def __init__(self, rng, puzzle):
        self.horizon = int(rng.integers(5, 45))
        ticks = rng.integers(self.horizon + 1, size=puzzle.tiles.shape)
        self.ticks = ticks * (rng.random(ticks.shape) < rng.choice([0.3, 1]))
        self.rule = rp.OpensAt(self.ticks)

    def allows(self, event):
        return ~event.enters | (self.ticks.ravel()[event.target] <= event.tick + 1)


class Fire(Twin):
    """It is drawn last, as the walls decide how it spreads."""

    timed = True

    def __init__(self, rng, puzzle):
        put(rng, puzzle, "*")
        every, burning = int(rng.integers(1, 4)), puzzle.tiles == "*"
        self.closes = np.where(burning, 0, np.inf)
        while True:
            padded = np.pad(burning, 1, "wrap" if puzzle.wraps else "constant")
            beside = padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
            caught = beside & ~burning & (puzzle.tiles != "#")
            if not caught.any():
                break
            self.horizon += every
            self.closes[caught], burning = self.horizon, burning | caught
        self.rule = rp.Hazard(every=every)

    def allows(self, event):
        return (self.closes.ravel()[event.target] > event.tick + 1) | event.leaves


class Fuel(Twin):
    """A user's counter, which mud runs down faster."""

    class Own(rp.Rule):
        tiles = "~"

        def __init__(self, initial, per_move):
            self.initial, self.per_move = initial, per_move

        def step(self, left, move, tile):
            left -= self.per_move + (tile == "~")
            return left if left >= 0 else rp.BLOCKED

    def __init__(self, rng, puzzle):
        self.per_move = int(rng.integers(2))
        put(rng, puzzle, "~", (puzzle.tiles == ".").sum() // 4)
        self.size = 1 + (
            length_limit(rng, puzzle) + 5 if self.per_move else int(rng.integers(1, 6))
        )
        self.rule = self.Own(self.size - 1, self.per_move)

    def step(self, spent, event):
        return spent + self.per_move * (event.action.name != "wait") + (event.tile == "~")


class Tank(Twin):
    """A user's counter that stations refill, wholly or in part."""

    class Own(rp.Rule):
        tiles = "="

        def __init__(self, initial, refill):
            self.initial, self.refill = initial, refill

        def step(self, left, move, tile):
            if left == 0:
                return rp.BLOCKED
            return min(left - 1 + self.refill * (tile == "="), self.initial)

    def __init__(self, rng, puzzle):
        put(rng, puzzle, "=", 8)
        self.size, self.refill = length_limit(rng, puzzle) // 2 + 4, int(rng.choice([1, 6, 999]))
        self.rule = self.Own(self.size - 1, self.refill)

    def step(self, spent, event):
        spent = spent + (event.action.name != "wait")
        refilled = np.maximum(spent - self.refill * (event.tile == "="), 0)
        return np.where(spent < self.size, refilled, BLOCKED)


class Boots(Twin):
    """A user's timer: boots cross lava until they wear out."""

    class Own(rp.Rule):
        initial, tiles = 0, "z^"

        def __init__(self, steps):
            self.steps = steps

        def step(self, left, move, tile):
            if tile == "^" and not left:
                return rp.BLOCKED
            return self.steps if tile == "z" else max(left - 1, 0)

    def __init__(self, rng, puzzle):
        put(rng, puzzle, "z", 6)
        put(rng, puzzle, "^", (puzzle.tiles == ".").sum() // 3)
        self.size = int(rng.integers(17, 25))
        self.rule = self.Own(self.size - 1)

    def step(self, left, event):
        worn = np.maximum(left - (event.action.name != "wait"), 0)
        after = np.where(event.tile == "z", self.size - 1, worn)
        return np.where((event.tile == "^") & (left == 0), BLOCKED, after)


class Puddles(Twin):
    """A user's rule that seldom matters: no two steps into mud in a row."""

    class Own(rp.Rule):
        initial, tiles = False, "~"

        def step(self, wet, move, tile):
            return rp.BLOCKED if wet and tile == "~" else tile == "~"

    size, rule = 2, Own()

    def __init__(self, rng, puzzle):
        put(rng, puzzle, "~", 30)

    def step(self, wet, event):
        return wet if event.action.name == "wait" else (wet + 1) * (event.tile == "~")


class Levers(Twin):
    """A user's rule: each lever flips a bit, and a gate is passable only while its bit is set."""

    class Own(rp.Rule):
        initial, tiles = 0, "xyzwXYZW"

        def step(self, bits, move, tile):
            if tile in "xyzw":
                return bits ^ 1 << "xyzw".index(tile)
            return rp.BLOCKED if tile in "XYZW" and not bits >> "XYZW".index(tile) & 1 else bits

        def accepts(self, bits):
            return bits & 9 == 8

    size, rule = 16, Own()

    def __init__(self, rng, puzzle):
        for lever in "xyzw":
            put(rng, puzzle, lever)
        line = puzzle.tiles[len(puzzle.tiles) // 2]
        line[line == "."] = "#"
        gaps = rng.permutation(np.flatnonzero(line == "#"))[:2]
        line[gaps] = list("XY")[: len(gaps)]

    def step(self, bits, event):
        after = bits
        for bit, lever in enumerate("xyzw"):
            after = np.where(event.tile == lever, bits ^ 1 << bit, after)
            after = np.where((event.tile == lever.upper()) & (bits >> bit & 1 == 0), BLOCKED, after)
        return after

    def accepts(self, bits):
        return bits & 9 == 8


class Parity(Twin):
    """A user's rule that sees every action, waits too, and charges for moves downwards."""

    class Own(rp.Rule):
        initial = 0

        def step(self, count, move, tile):
            return (count + 1) % 3

        def wait(self, count):
            return (count + 1) % 3

        def cost(self, count, move, tile):
            return 2 * (move.offset[0] > 0)

        def accepts(self, count):
            return count == 1

    size, timed, rule = 3, True, Own()

    def __init__(self, rng, puzzle):
        pass

    def step(self, count, event):
        return (count + 1) % 3

    def cost(self, event):
        return 2 * (event.action.offset[0] > 0)

    def accepts(self, count):
        return count == 1


class Turns(Twin):
    """A user's limit on changes of direction, with the direction and the count in one tuple."""

    class Own(rp.Rule):
        initial = (None, 0)

        def __init__(self, most):
            self.most = most

        def step(self, state, move, tile):
            turns = state[1] + (state[0] not in (None, move.offset))
            return (move.offset, turns) if turns <= self.most else rp.BLOCKED

    def __init__(self, rng, puzzle):
        self.most = int(rng.integers(8, 13))
        others = [action for twin in puzzle.twins for action in twin.actions]
        self.ways = [None, (0, 0), *(action.offset for action in [*puzzle.walks, *others])]
        self.size, self.rule = len(self.ways) * (self.most + 1), self.Own(self.most)

    def step(self, state, event):
        if event.action.name == "wait":
            return state
        (turns, last), way = np.divmod(state, len(self.ways)), self.ways.index(event.action.offset)
        return (turns + ((last != 0) & (last != way))) * len(self.ways) + way


class TicketAndFuel(Twin):
    """A user's rule with a dataclass for its state. Gates need the ticket, and all moves fuel."""

    class Own(rp.Rule):
        tiles = "tT"

        def __init__(self, fuel):
            self.initial = Traveller(has_ticket=False, fuel=fuel)

        def step(self, state, move, tile):
            if state.fuel == 0 or (tile == "T" and not state.has_ticket):
                return rp.BLOCKED
            return Traveller(state.has_ticket or tile == "t", state.fuel - 1)

    def __init__(self, rng, puzzle):
        put(rng, puzzle, "t", 2)
        line = puzzle.tiles[len(puzzle.tiles) // 2]
        line[line == "."] = "T"
        fuel = length_limit(rng, puzzle) + 4
        self.size, self.rule = 2 * (fuel + 1), self.Own(fuel)

    def step(self, state, event):
        after = state + 2 * (event.action.name != "wait") | (event.tile == "t")
        return np.where((event.tile == "T") & (state % 2 == 0), BLOCKED, after)


class TicketAndSpareFuel(TicketAndFuel):
    """There is fuel to enter every cell with the ticket and without it, so it never runs out."""

    def __init__(self, rng, puzzle):
        super().__init__(rng, puzzle)
        self.size, self.rule = 2, self.Own(2 * puzzle.tiles.size)

    def step(self, state, event):
        return np.where((event.tile == "T") & (state == 0), BLOCKED, state | (event.tile == "t"))


class OwnKeys(Keys):
    """The same keys as a user's rule, whose sets do not come apart into a part for each."""

    class Own(rp.Rule):
        initial = frozenset()

        def __init__(self, keys):
            self.keys, self.tiles = keys, keys + keys.upper()

        def step(self, held, move, tile):
            if tile in self.keys.upper() and tile.lower() not in held:
                return rp.BLOCKED
            return held | {tile} if tile in self.keys else held

    def __init__(self, rng, puzzle):
        super().__init__(rng, puzzle)
        self.all, self.rule = False, self.Own(self.keys)


# In the order in which they are drawn.
TWINS = [Guards, Keys, Levers, Collect, Checkpoints, Breaks, Jumps, Stamina, Deadline, Facing]
TWINS += [Schedule, Drift, Openings, Fuel, Parity, Fire]
