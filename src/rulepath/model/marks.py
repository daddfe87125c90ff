"""How a rule says what it looks like in a picture. The drawing itself is in `render`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rulepath.arguments import Cell, Offset
from rulepath.array_types import Mask
from rulepath.quick_typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:
    Icon: TypeAlias = Literal[
        "arrow",
        "box",
        "checkpoint",
        "crack",
        "door",
        "edge",  # a line along one side of the cell
        "enemy",
        "item",
        "key",
        "portal",
        "refill",
        "star",
        "switch",
        "target",
        "token",  # a disc with the label on it
    ]


class Mark(NamedTuple):
    """One kind of thing that a rule puts on the map. A tile with no mark shows its character."""

    name: str  # in the legend
    icon: Icon | None
    places: Iterable[str | Cell] | Mask = ()  # tiles and cells
    label: str = ""  # a letter or number on the icon
    way: Offset = ()  # of an arrow or an edge
    ground: Literal["ice", "special"] | None = None  # colours the tiles among `places`
    # What happens when entering one of `places` changes the rule's state.
    event: Literal["pickup", "state change"] | None = None
    pieces: str = ""  # the pieces that have this icon, wherever they stand
    # A line round what the walker covers, in rows and columns from the centre of its cell.
    outline: Sequence[tuple[float, float]] = ()
