"""A number per cell, such as heights or costs, and the reading of users' arrays."""

from __future__ import annotations

import math
from collections.abc import Callable

from rulepath import arguments
from rulepath.arguments import MAX_EXACT, Cell, shown
from rulepath.array_types import Array, Mask
from rulepath.errors import InputError
from rulepath.quick_typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

if TYPE_CHECKING:  # most maps are never edited
    from rulepath.edits import Edits

MAX_CELLS = 2**31 - 1
DEFAULTS = {"heights": 0, "costs": 1}


class Layer(NamedTuple):
    """Immutable numbers in row-major order, in a narrow type that holds them exactly.

    After edits, `low`, `high` and `whole` still hold, but may leave room to spare.
    """

    base: bytes
    format: Literal["B", "i", "d"]
    low: float
    high: float
    whole: bool
    edits: Edits | None = None  # of `base`

    @property
    def data(self) -> bytes:
        return self.base if self.edits is None else self.edits.data

    def values(self) -> memoryview[Any] | Edits:
        """For reading a cell at a time."""
        return memoryview(self.base).cast(self.format) if self.edits is None else self.edits

    def flat(self) -> Layer:
        """With the edits written in."""
        return self._replace(base=self.data, edits=None)


def check_shape(shape: tuple[int, ...], what: str) -> None:
    if 0 in shape:
        raise InputError(f"{what} is empty: its shape is {shape}")
    if math.prod(shape) > MAX_CELLS:
        raise InputError(f"{what} has {math.prod(shape):,} cells; the limit is {MAX_CELLS:,}")


def number_array(value: Any, what: str, axes: tuple[int, ...] = (2, 3)) -> Array:
    """`value` as an array of booleans, integers or floats, with no gaps. It may be a view."""
    import numpy as np

    array = array_with_gaps(value, what, axes)
    if (masked := no_data_cells(array, None)) is not None:
        raise InputError(
            f"{what} is masked at cell {first_cell(masked)}; say what such cells hold, "
            "as in numpy.ma.filled(array, 1)"
        )
    if array.dtype.kind == "f" and np.isnan(array.min()):
        cell = first_cell(np.isnan(array))
        if not isinstance(item := np.asarray(value)[cell], float | np.floating):
            raise InputError(f"{what} at cell {cell} is {shown(item)}, not a usable number")
        raise InputError(f"{what} is NaN at cell {cell}")
    return np.asarray(array)


def array_with_gaps(value: Any, what: str, axes: tuple[int, ...] = (2, 3)) -> Array:
    """As `number_array`, but it may hold NaN or be a masked array."""
    import numpy as np

    try:
        array = np.ma.asarray(value) if _has_masked_rows(value) else np.asanyarray(value)
    except ValueError:
        raise InputError(f"{what} is not rectangular: {_uneven_row(value)}") from None
    if array.dtype.kind in "US":
        raise InputError(f"{what} must hold numbers, not text; Grid.from_text reads characters")
    if array.ndim not in axes and array.size:
        wanted = " or ".join(f"{count}-D" for count in axes)
        if array.ndim == 0:
            raise InputError(f"{what} must be a {wanted} array or list, not {shown(value)}")
        raise InputError(f"{what} must be {wanted}, but its shape is {array.shape}")
    check_shape(array.shape, what)
    if array.dtype.kind == "O":
        array = _from_objects(array, what)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} must hold real numbers, not {array.dtype}")
    return array if hasattr(array, "mask") else np.asarray(array)


def no_data_value(nodata: Any) -> float | None:
    """A user's `nodata`, checked."""
    number = arguments.plain(nodata)
    if nodata is None or (isinstance(number, int) and abs(number) < 2**64):
        return cast("int | None", number)
    if (real := arguments.float_or_none(number)) is None:
        raise InputError(f"nodata must be a number or NaN, not {shown(nodata)}")
    return real


def no_data_cells(array: Array, nodata: float | None) -> Mask | None:
    """The masked cells and, given `nodata`, those that hold it or NaN. None if there are none."""
    import numpy as np

    if nodata is None and not hasattr(array, "mask"):
        return None
    missing = getattr(array, "mask", np.False_)
    if nodata is not None:
        values = np.asarray(array)
        # NumPy rounds `nodata` to a narrow array's type, as whatever wrote the raster did.
        with np.errstate(over="ignore"):
            holds = values == (float(nodata) if values.dtype.kind == "b" else nodata)
        missing = missing | holds | np.isnan(values)
    return cast(Mask, missing) if missing.any() else None


def layer_number(number: Any, layer: str, key: str | Cell) -> float:
    """The entry of "heights" or "costs" for one tile or cell."""
    what = f"{layer}[{key!r}]"
    if layer == "costs":
        endless = arguments.limit(number, what) == math.inf
        return math.inf if endless else arguments.cost(number, what)
    if (height := arguments.float_or_none(number)) is not None and abs(height) <= MAX_EXACT // 2:
        return height
    raise InputError(f"{what} must be a number from -2**52 to 2**52, not {shown(number)}")


def first_cell(mask: Array) -> Cell:
    import numpy as np

    return tuple(map(int, np.unravel_index(mask.argmax(), mask.shape)))


def pack(array: Array, name: str, walls: Callable[[], Mask]) -> Layer:
    """The "heights" or the "costs". Under `walls()`, a value out of range becomes the default."""
    import numpy as np

    low, high = array.min().item(), array.max().item()
    # Half the exact range for heights, so that their differences are exact too.
    least, most = (-MAX_EXACT // 2, MAX_EXACT // 2) if name == "heights" else (0, MAX_EXACT)
    if not least <= low <= high <= most:
        is_float = array.dtype.kind == "f"
        wide = array.astype(np.promote_types(array.dtype, "d")) if is_float else array
        unusable = ~((wide >= least) & (wide <= most))
        if (exposed := unusable & ~walls()).any():
            cell = first_cell(exposed)
            value = "NaN" if np.isnan(array[cell]) else array[cell].item()
            allowed = "-2**52 to 2**52" if name == "heights" else "0 to 2**53, or inf for a wall"
            raise InputError(
                f"{name} is {value} at cell {cell}; it must be from {allowed}. "
                "If that marks a cell with no data, give it as nodata"
            )
        return pack(np.where(unusable, DEFAULTS[name], array), name, walls)
    # A fraction usually shows in the bounds already.
    whole = array.dtype.kind != "f" or (
        low % 1 == high % 1 == 0 and bool((np.floor(array) == array).all())
    )
    form = format_for(low, high, whole)
    return Layer(array.astype(form, copy=False).tobytes(), form, float(low), float(high), whole)


def format_for(low: float, high: float, whole: bool) -> Literal["B", "i", "d"]:
    """The narrowest that holds such numbers."""
    if whole and low >= -(2**31) and high < 2**31:
        return "B" if low >= 0 and high < 256 else "i"
    return "d"


def _from_objects(array: Array, what: str) -> Array:
    import numpy as np

    floats = np.empty_like(array, float)  # which keeps a mask
    values, masked = np.asarray(floats), np.ma.getmaskarray(array)
    for cell, item in np.ndenumerate(np.asarray(array)):
        # None and pandas.NA are how lists and frames spell NaN.
        is_gap = masked[cell] or item is None or type(item).__name__ == "NAType"
        if (number := math.nan if is_gap else arguments.float_or_none(item)) is None:
            raise InputError(f"{what} at cell {cell} is {shown(item)}, not a usable number")
        values[cell] = number
    return floats


def _has_masked_rows(value: Any) -> bool:
    """Whether it is a list of masked arrays, of which `numpy.asarray` would drop the masks."""
    return isinstance(value, list | tuple) and any(hasattr(row, "fill_value") for row in value)


def _uneven_row(rows: Any, within: str = "") -> str:
    import numpy as np

    shapes = []
    for index, row in enumerate(rows):
        try:
            shapes.append(np.shape(row))
        except ValueError:
            inner = f"{within}[{index}]"
            return _uneven_row(row, inner) if len(within) < 9 else "it nests too deep"
        if shapes[-1] != shapes[0]:
            sizes = [" x ".join(map(str, shape)) or "no" for shape in (shapes[-1], shapes[0])]
            return f"row {within}[{index}] has {sizes[0]} items, but row {within}[0] has {sizes[1]}"
    return "its rows differ in length"
