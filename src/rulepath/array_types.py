"""Names for NumPy's arrays in annotations. Importing them does not import NumPy, which is slow."""

from rulepath.quick_typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    import numpy.typing as npt

ArrayLike: TypeAlias = "npt.ArrayLike"
Array: TypeAlias = "npt.NDArray[Any]"
Floats: TypeAlias = "npt.NDArray[np.float64]"
Mask: TypeAlias = "npt.NDArray[np.bool_]"
