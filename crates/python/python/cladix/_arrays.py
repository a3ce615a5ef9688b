"""Arguments as the arrays that the native module reads and writes."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Doubles = NDArray[np.float64]
Reals = NDArray[np.float64] | NDArray[np.float32]

DOUBLE = np.dtype(np.float64)
SINGLE = np.dtype(np.float32)
# A smaller array is simply tried.
WORTH_CHECKING = 1 << 20


def reals(values: ArrayLike) -> Reals:
    """`values` themselves if they can be read in place, or else a copy that loses no digit."""
    array = np.asarray(values)
    if (array.dtype is DOUBLE or array.dtype is SINGLE) and array.flags.aligned:
        return array
    if array.dtype.kind == "c":
        raise ValueError(f"Unsupported dtype {array.dtype}")
    fits_single = array.dtype == SINGLE or (array.dtype.kind in "biuf" and array.itemsize <= 2)
    return _converted(array, SINGLE if fits_single else DOUBLE)


def doubles(values: ArrayLike) -> Doubles:
    """`values` as `float64`, in place if they are that already."""
    return _converted(reals(values), DOUBLE)


def _converted(array: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    if array.dtype == dtype and array.flags.aligned:
        return array
    copy = room_for(array.shape, dtype)
    copy[...] = array
    return copy


def room_for(shape: tuple[int, ...], dtype: np.dtype[Any] = DOUBLE) -> NDArray[Any]:
    """An array to be filled, or a `MemoryError` now in place of the end of the process then."""
    count = math.prod(shape)
    if count > WORTH_CHECKING:
        _native.check_room(count * dtype.itemsize)
    return np.empty(shape, dtype)
