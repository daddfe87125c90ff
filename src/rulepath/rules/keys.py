"""Keys, and the doors that they open."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from rulepath import arguments
from rulepath.arguments import Cell
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model import BLOCKED, Automaton, Board, BuiltIn, Claims, Description
from rulepath.model.marks import Mark
from rulepath.moves import Move
from rulepath.pickling import Recipe, by_constructor
from rulepath.quick_typing import NamedTuple


class Keyring(NamedTuple):
    """The state of keys that doors use up."""

    held: str = ""  # sorted, a character per key
    taken: frozenset[Cell] = frozenset()
    opened: frozenset[Cell] = frozenset()

    def __reduce__(self) -> Recipe:
        return by_constructor(self)


class Keys(BuiltIn):
    """A key is picked up by entering its tile; a door can be entered only with its key.

    `keys` is lower-case letters, each opening its capital, or `{key: doors}`. Keys are kept, and
    the state is the frozenset of them. With `used_up`, each key cell gives one key, a door takes
    one and then stays open, and the state has the fields `held`, `taken` and `opened`.

    With `collect_all`, a route ends only when every kind of key on the map is held, or, with
    `used_up`, when every key has been picked up.

    The rule owns keys and doors, so a key "g" or "s" takes "G" or "S" for its door, and that end
    must then be given. Doors are not walls for corners or `through`. With `used_up` the state has
    up to 2 ** (key cells + door cells) values.

    >>> import rulepath as rp
    >>> route = rp.find_path("a.SAG", rules=[rp.Keys("a")])
    >>> route.cost, route.steps[-1].states
    (6, (frozenset({'a'}),))
    """

    restriction = "the need for keys"

    def __init__(
        self, keys: str | Mapping[str, str], *, used_up: bool = False, collect_all: bool = False
    ) -> None:
        if not isinstance(keys, Mapping):
            letters = arguments.tiles(keys, "keys")
            if not all(key.islower() and len(key.upper()) == 1 for key in letters):
                raise InputError(
                    f'keys must be lower-case letters or a dict such as {{"k": "D"}}, '
                    f"not {letters!r}"
                )
            keys = {key: key.upper() for key in letters}
        listed = arguments.mapping(keys, "keys", '{"k": "D"}').items()
        self.keys = {key: arguments.tiles(doors, f"keys[{key!r}]") for key, doors in listed}
        self.used_up = arguments.flag(used_up, "used_up")
        self.collect_all = arguments.flag(collect_all, "collect_all")
        self._tiles = "".join([*self.keys, *self.keys.values()])
        for tile in self._tiles:
            if self._tiles.count(tile) > 1:
                raise InputError(f"the tile {tile!r} is given twice in keys; a door has one key")

    def claims(self, grid: Grid) -> Claims:
        return Claims(owns=self._tiles, fixed=self._tiles * self.used_up)

    def located_tiles(self, claims: Claims) -> str:
        return self._tiles if self.used_up else "".join(self.keys)

    def describe(self, board: Board) -> Description:
        def automaton(keys: frozenset[str]) -> Automaton:
            key_for = {door: key for key in keys for door in self.keys[key]}
            made = (self._used_up if self.used_up else self._kept)(board.grid, keys, key_for)
            return made if self.collect_all else made._replace(accepts=None)

        def split(state: frozenset[str] | Keyring) -> Iterator[Automaton]:
            """Each kind of key leaves the others' share of the state as it is."""
            return (automaton(frozenset(key))._replace(initial=state) for key in self.keys)

        return Description(automaton(frozenset(self.keys))._replace(split=split))

    def marks(self, board: Board) -> Iterator[Mark]:
        for key, doors in self.keys.items():
            yield Mark("key", "key", key, key, event="pickup")
            yield from (Mark("door", "door", door, door) for door in doors)

    def state_text(self, board: Board, state: frozenset[str] | Keyring) -> str:
        if not isinstance(state, Keyring):
            return ", ".join(sorted(state)) or "none"
        parts = [", ".join(state.held) or "none"]
        for verb, cells in (("taken", state.taken), ("opened", state.opened)):
            parts += [f"{verb} {' '.join(map(str, sorted(cells)))}"] * bool(cells)
        return "; ".join(parts)

    @staticmethod
    def _kept(grid: Grid, keys: frozenset[str], key_for: dict[str, str]) -> Automaton:
        def step(held: frozenset[str], move: Move, tile: str) -> object:
            if tile in key_for:
                return held if key_for[tile] in held else BLOCKED
            return held | {tile} if tile in keys else held

        on_map = frozenset(key for key in keys if grid.tilemap.first(key))
        return Automaton(frozenset(), step, accepts=on_map.issubset)

    @staticmethod
    def _used_up(grid: Grid, keys: frozenset[str], key_for: dict[str, str]) -> Automaton:
        def step(ring: Keyring, move: Move, tile: str) -> object:
            cell = move.target
            if cell is None or cell in (ring.taken if tile in keys else ring.opened):
                return ring
            if tile in keys:
                return Keyring("".join(sorted(ring.held + tile)), ring.taken | {cell}, ring.opened)
            if key_for[tile] not in ring.held:
                return BLOCKED
            held = ring.held.replace(key_for[tile], "", 1)
            return Keyring(held, ring.taken, ring.opened | {cell})

        on_map = frozenset(grid.find("".join(keys)))
        landmarks = on_map.union(grid.find("".join(key_for)))
        return Automaton(
            Keyring(), step, accepts=lambda ring: on_map <= ring.taken, landmarks=landmarks
        )
