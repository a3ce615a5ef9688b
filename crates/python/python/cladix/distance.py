"""`scipy.spatial.distance`, with `pdist` and `cdist` computed on all cores.

Any other name, such as `squareform`, is passed on from SciPy.
"""

import importlib
import itertools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import DOUBLE, Doubles, doubles, reals, room_for
from ._metrics import Metric, applied, name_of

__all__ = ["cdist", "pdist"]


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("scipy.spatial.distance"), name)


def pdist(
    X: ArrayLike, metric: Metric = "euclidean", *, out: Doubles | None = None, **kwargs: Any
) -> Doubles:
    """The distances between the rows of `X`, in the order (0, 1), (0, 2) … (n - 2, n - 1).

    `metric` is a name, or a function of two rows. The keywords are `w` for the weights of the
    columns, `p` for minkowski, `V` for seuclidean and `VI` for mahalanobis. A row that is not
    finite, or for which the metric is undefined, is at NaN from every other.
    """
    X = np.asarray(X)
    if X.ndim != 2:
        raise ValueError(f"A 2-dimensional array must be passed. (Shape was {X.shape}).")
    name = name_of(metric)
    out = _output(out, (len(X) * (len(X) - 1) // 2,))
    if name is None:
        _call(metric, itertools.combinations(X, 2), out, kwargs)
    elif not out.size:
        pass
    elif kwargs:
        measure, weights, [rows] = applied(name, kwargs, [reals(X)])
        _native.pdist(rows, measure, weights, out)
    else:
        _native.pdist(reals(X), (name, None), None, out)
    return out


def cdist(
    XA: ArrayLike,
    XB: ArrayLike,
    metric: Metric = "euclidean",
    *,
    out: Doubles | None = None,
    **kwargs: Any,
) -> Doubles:
    """The distance from each row of `XA` to each row of `XB`. The rest is as for `pdist`."""
    XA = np.asarray(XA)
    XB = np.asarray(XB)
    if XA.ndim != 2 or XB.ndim != 2:
        raise ValueError(f"{'XA' if XA.ndim != 2 else 'XB'} must be a 2-dimensional array.")
    if XA.shape[1] != XB.shape[1]:
        raise ValueError("XA and XB must have the same number of columns (i.e. feature dimension.)")
    name = name_of(metric)
    out = _output(out, (len(XA), len(XB)))
    if name is None:
        _call(metric, itertools.product(XA, XB), out, kwargs)
    elif out.size:
        convert = reals if XA.dtype is XB.dtype else doubles
        if kwargs:
            measure, weights, [first, second] = applied(name, kwargs, [convert(XA), convert(XB)])
            _native.cdist(first, second, measure, weights, out)
        else:
            _native.cdist(convert(XA), convert(XB), (name, None), None, out)
    return out


def _output(out: Doubles | None, shape: tuple[int, ...]) -> Doubles:
    if out is None:
        return room_for(shape)
    if out.shape != shape:
        raise ValueError("Output array has incorrect shape.")
    if out.dtype != DOUBLE:
        raise ValueError("Output array must be double type.")
    if not out.flags.carray:
        raise ValueError("Output array must be C-contiguous and writeable.")
    return out


def _call(function: Any, pairs: Any, out: NDArray[Any], keywords: dict[str, Any]) -> None:
    flat = out.reshape(-1)
    for place, (first, second) in enumerate(pairs):
        flat[place] = function(first, second, **keywords)
