"""The base of every rule."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Iterator

from rulepath import arguments
from rulepath.copying import copy_with
from rulepath.errors import InputError
from rulepath.grid import Grid
from rulepath.model.board import Board, Claims
from rulepath.model.primitives import Automaton, Description
from rulepath.model.wording import quantity, state_text
from rulepath.moves import Move, as_moves
from rulepath.pickling import PickledByConstructor, PublicConstant
from rulepath.quick_typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

if TYPE_CHECKING:
    from typing import Final  # pyright knows it only from here

    from rulepath.model.marks import Mark

StateT = TypeVar("StateT", default=Any)


class Blocked(PublicConstant):
    """The type of `BLOCKED`, for annotations: `def step(...) -> int | rp.Blocked`."""

    BLOCKED = "blocked"

    def __bool__(self) -> bool:
        return False  # so that `accepts` refuses when it returns this


BLOCKED: Final = Blocked.BLOCKED
"""What a rule's `step`, `wait` or `act` returns to forbid the action."""


class Fatal(enum.Enum):
    FATAL = "fatal"


FATAL: Final = Fatal.FATAL
"""What a built-in `act` returns for an action that kills. Unlike `BLOCKED`, it stops no slide."""

_HOOKS = ("step", "cost", "accepts", "wait")


class Rule(Generic[StateT]):
    """A rule of your own: a state, and how each move changes it.

    The methods must be pure. Each is called once per new (state, move, tile), and the search
    runs on the table of their answers. For a type checker, derive from `Rule[type of the state]`.

    A rule must not change once it is in a problem. To pickle the problem, define the class at
    module level. A subclass of a built-in rule cannot add these methods; write a second rule and
    list both.

    For a move on the spot, a step off the map and a cell where a moving wall was drawn, `tile` is
    floor: ".", or the grid's first floor tile if it has no ".". A portal's jump has a zero `offset`
    but does enter its tile.

    An exception in a method reaches the caller unchanged, except that `MemoryError` becomes
    `LimitError`, and the problem stays usable. On a large search the methods are also asked about
    moves and tiles that no route may meet; an exception there is ignored. An unhashable state, or a
    negative, infinite or NaN cost, raises `InputError`.

    >>> import rulepath as rp
    >>> class NeverTwice(rp.Rule):
    ...     def step(self, last, move, tile):
    ...         return rp.BLOCKED if move.offset == last else move.offset
    >>> rp.find_path("S..\\n..G", rules=[NeverTwice()]).cells
    [(0, 0), (0, 1), (1, 1), (1, 2)]
    """

    initial: StateT = None  # type: ignore[assignment]
    """The state at the start. States may be any hashable values."""
    tiles: Iterable[str] = ""
    """Tiles that this rule owns. They can be entered, walls too, unless a rule blocks the move."""
    landmarks: Iterable[Any] = ()
    """Tiles or cells to tell apart: on entering one, `move.target` is its cell."""
    moves: Iterable[Move] = ()
    """Moves that this rule adds."""

    def step(self, state: StateT, move: Move, tile: str, /) -> StateT | Blocked:
        """The state after a move onto `tile`, or `BLOCKED`.

        `tile` is the floor tile for a move on the spot or off the map, and under a moving wall.
        """
        return state

    def cost(self, state: StateT, move: Move, tile: str, /) -> float:
        """The extra cost of a move, from the state before it."""
        return 0

    def accepts(self, state: StateT, /) -> bool:
        """Whether a route may end in this state."""
        return True

    def wait(self, state: StateT, /) -> StateT | Blocked:
        """The state after a wait, or `BLOCKED`. Defining this makes the rule depend on time."""
        return state

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


# The methods are positional-only so that a subclass may name their parameters freely. Programs may
# still call the defaults with keywords, as in `super().step(state=state, move=move, tile=tile)`.
for _hook in map(vars(Rule).get, _HOOKS):
    _hook.__code__ = _hook.__code__.replace(co_posonlyargcount=0)  # type: ignore[union-attr]


class Declaration:
    """All that the rest of the package may ask of a rule. See `declaration_of`."""

    restriction = ""
    """What goes if the rule forbids nothing, as in "no route even without the guards"."""
    reads_heights = False
    """Whether it means nothing without heights, so that the digits of a map file must be those."""
    locates_its_tiles = True
    """False if it treats its tiles alike wherever they are; see `located_tiles`."""
    stands_in_for: Rule | None = None
    """The rule that an analysis has replaced by this one, and that board rules may still name."""

    def claims(self, grid: Grid) -> Claims:
        """What the rule does to the map itself."""
        return Claims()

    def describe(self, board: Board) -> Description:
        """The rule's state, on the board that all the rules' claims have made."""
        return Description()

    def located_tiles(self, claims: Claims) -> Iterable[str]:
        """The tiles whose cells `claims` and `describe` look for.

        `Problem.replace` asks the rule again only if it puts down or takes away one of these.
        """
        return claims.owns + claims.knows if self.locates_its_tiles else ""

    def marks(self, board: Board) -> Iterable[Mark]:
        """What the rule puts on the map in a picture. Clocks and breakable walls need none."""
        return ()

    def state_text(self, board: Board, state: Any) -> str:
        """A state of the rule's automaton, in a few words that tell it from the others."""
        return state_text(state)


class UserRule(Declaration):
    """Declares a user's rule. It is a separate object, so that users may name members freely."""

    base: ClassVar[type[Rule]] = Rule
    methods: ClassVar[tuple[str, ...]] = _HOOKS
    replaced: ClassVar[tuple[tuple[str, str], ...]] = ()  # see warn_of_misspellings

    def __init__(self, rule: Rule) -> None:
        self.rule = rule

    def claims(self, grid: Grid) -> Claims:
        from rulepath.model.misspelt import warn_of_misspellings

        name = type(self.rule).__name__
        warn_of_misspellings(self.rule, self.base, self.replaced)
        if self.rule.initial is BLOCKED:
            raise InputError(f"{name}.initial must be a state, not BLOCKED")
        for member in ("tiles", "landmarks", "moves"):
            given = getattr(self.rule, member)
            # A property may make a fresh iterator each time; a stored one serves only once.
            if isinstance(given, Iterator) and given is getattr(self.rule, member):
                raise InputError(f"{name}.{member} can be read only once; make it a list")
        return Claims(
            owns=arguments.tiles(self.rule.tiles, f"{name}.tiles"),
            moves=as_moves(self.rule.moves, f"{name}.moves"),
            timed="wait" in self.own_methods(),
        )

    def describe(self, board: Board) -> Description:
        what = f"{type(self.rule).__name__}.landmarks"
        landmarks = board.tilemap.locate(arguments.places(self.rule.landmarks, what), what)
        hooks = self.own_methods()
        if not hooks and self.rule.initial is None:
            return Description()
        hooks["step"] = self.rule.step
        return Description(
            automaton=Automaton(self.rule.initial, landmarks=frozenset(landmarks), **hooks)
        )

    def located_tiles(self, claims: Claims) -> Iterable[str]:
        return arguments.tiles_among(arguments.places(self.rule.landmarks, "landmarks"))

    def marks(self, board: Board) -> Iterator[Mark]:
        from rulepath.model.marks import Mark

        name, tiles = type(self.rule).__name__, self.claims(board.grid).owns
        for tile in tiles:
            yield Mark(name, "token", tile, tile, ground="special", event="state change")
        automaton = self.describe(board).automaton
        landmarks = sorted(automaton.landmarks) if automaton else []
        others = [cell for cell in landmarks if board.tile(cell) not in tiles]
        yield Mark(f"{name} landmark", "star", others, event="state change")

    def own_methods(self) -> dict[str, Any]:
        """The methods that this rule defines for itself."""
        hooks = {name: getattr(self.rule, name) for name in self.methods}
        for name, hook in hooks.items():
            if not callable(hook):
                raise InputError(
                    f"{type(self.rule).__name__}.{name} must be a method, "
                    f"not {arguments.shown(hook)}; give that value another name"
                )
        return {
            n: h for n, h in hooks.items() if getattr(h, "__func__", h) is not getattr(self.base, n)
        }


def declaration_of(rule: Rule) -> Declaration:
    """Each kind of user's rule has its own subclass of `UserRule`."""
    if isinstance(rule, Declaration):
        return rule
    kinds = (kind for kind in UserRule.__subclasses__() if isinstance(rule, kind.base))
    return next(kinds, UserRule)(rule)


def restriction_of(rule: Rule) -> str:
    return declaration_of(rule).restriction or f"the restrictions of {type(rule).__name__}"


class BuiltIn(Rule, Declaration, PickledByConstructor):
    """A rule written on the primitives. It keeps each argument as an attribute of the same name."""

    def __init_subclass__(cls) -> None:
        for name in _HOOKS:
            if name in vars(cls):
                raise InputError(
                    f"{cls.__name__} cannot add {name}() to a built-in rule; "
                    "put it in a Rule of its own and list both"
                )

    def __setattr__(self, name: str, value: object) -> None:
        # A problem is compiled again from its rules when it is unpickled.
        if name in self.__dict__:
            raise AttributeError(f"a {type(self).__name__} cannot be changed; make a new one")
        object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        import inspect

        shown = []
        for name, parameter in inspect.signature(type(self)).parameters.items():
            value = getattr(self, name, parameter.default)
            if parameter.default is parameter.empty:
                shown.append(arguments.shown(value))
            elif value != parameter.default:
                shown.append(f"{name}={arguments.shown(value)}")
        return f"{type(self).__name__}({', '.join(shown)})"


class Claiming(BuiltIn):
    """A rule that an analysis adds to a problem. It makes these claims, and keeps no state."""

    def __init__(self, claimed: Claims) -> None:
        self.claimed = claimed

    def claims(self, grid: Grid) -> Claims:
        return self.claimed


class BudgetRule(BuiltIn):
    """A built-in rule with a budget, whose amount the analyses vary."""

    amount_argument = "amount"  # its name
    cap: int | None = None  # the most that refills may leave, where the rule is given one

    def with_amount(self, amount: int) -> Self:
        """A cap grows to hold the amount."""
        cap = {} if self.cap is None else {"cap": max(self.cap, amount)}
        return copy_with(self, **{self.amount_argument: amount}, **cap)

    def amount_text(self, board: Board, amount: int) -> str:
        """Such as "1 break" or "stamina 14"."""
        budget = self.with_amount(amount).describe(board).budget
        assert budget is not None
        return quantity(amount, budget.name)

    def need_text(self, board: Board, amount: int) -> str:
        """What a route needs that takes this larger amount."""
        capped = self.cap is not None and self.cap < amount
        return self.amount_text(board, amount) + " and a cap to match" * capped
