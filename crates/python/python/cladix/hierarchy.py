"""`scipy.cluster.hierarchy`, with the same signatures, defaults and numbering.

Whatever takes real time is computed here, on all cores. The helpers that only check or draw, such
as `dendrogram`, are passed on from SciPy, which they alone need.
"""

import importlib
import importlib.util
import warnings
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, distance
from ._arrays import DOUBLE, Doubles, Reals, doubles, reals, room_for
from ._metrics import Measure, Metric, name_of

if TYPE_CHECKING:
    from scipy.cluster.hierarchy import (
        ClusterNode,
        ClusterWarning,
        DisjointSet,
        correspond,
        dendrogram,
        from_mlab_linkage,
        is_isomorphic,
        is_monotonic,
        is_valid_im,
        is_valid_linkage,
        leaders,
        maxdists,
        maxinconsts,
        maxRstat,
        num_obs_linkage,
        set_link_color_palette,
        to_mlab_linkage,
        to_tree,
    )

__all__ = [
    "ClusterNode",
    "ClusterWarning",
    "DisjointSet",
    "average",
    "centroid",
    "complete",
    "cophenet",
    "correspond",
    "cut_tree",
    "dendrogram",
    "fcluster",
    "fclusterdata",
    "from_mlab_linkage",
    "inconsistent",
    "is_isomorphic",
    "is_monotonic",
    "is_valid_im",
    "is_valid_linkage",
    "leaders",
    "leaves_list",
    "linkage",
    "maxRstat",
    "maxdists",
    "maxinconsts",
    "median",
    "num_obs_linkage",
    "optimal_leaf_ordering",
    "set_link_color_palette",
    "single",
    "to_mlab_linkage",
    "to_tree",
    "ward",
    "weighted",
]

_EUCLIDEAN_METHODS = {"centroid", "median", "ward"}
_METHODS = {"single", "complete", "average", "weighted", *_EUCLIDEAN_METHODS}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("scipy.cluster.hierarchy"), name)


def __dir__() -> list[str]:
    return __all__


def linkage(
    y: ArrayLike,
    method: str = "single",
    metric: Metric = "euclidean",
    optimal_ordering: bool = False,
) -> Doubles:
    """The linkage matrix of rows, or of condensed distances: row t merges two nodes into n + t.

    `method` is single, complete, average, weighted, centroid, median or ward. Rows are clustered by
    the fastest engine for them, which mostly needs no matrix of distances, so do not call `pdist`
    first. The optimal order takes 18 n² bytes.
    """
    y = reals(y)
    check_method(method, metric if y.ndim == 2 else "euclidean")
    _warn_of_square(y)
    y, measure = _items(y, metric)
    Z = _native.linkage(y, measure, method)
    return _native.optimal_leaf_ordering(Z, y, measure) if optimal_ordering else Z


def single(y: ArrayLike) -> Doubles:
    """`linkage` by the nearest members of two clusters."""
    return linkage(y, "single")


def complete(y: ArrayLike) -> Doubles:
    """`linkage` by the farthest members of two clusters."""
    return linkage(y, "complete")


def average(y: ArrayLike) -> Doubles:
    """`linkage` by the mean distance between the members of two clusters (UPGMA)."""
    return linkage(y, "average")


def weighted(y: ArrayLike) -> Doubles:
    """`linkage` by the mean of the distances from a cluster's two parts (WPGMA)."""
    return linkage(y, "weighted")


def centroid(y: ArrayLike) -> Doubles:
    """`linkage` by the distance between centroids (UPGMC)."""
    return linkage(y, "centroid")


def median(y: ArrayLike) -> Doubles:
    """`linkage` by the distance between the midpoints of each cluster's two parts (WPGMC)."""
    return linkage(y, "median")


def ward(y: ArrayLike) -> Doubles:
    """`linkage` by the least increase in the sum of squares."""
    return linkage(y, "ward")


def optimal_leaf_ordering(Z: ArrayLike, y: ArrayLike, metric: Metric = "euclidean") -> Doubles:
    """`Z` with its children turned so that neighbouring leaves are, in sum, as close as can be."""
    Z = _table_of_doubles(Z)
    y = reals(y)
    _warn_of_square(y)
    return _native.optimal_leaf_ordering(Z, *_items(y, metric))


def fcluster(
    Z: ArrayLike,
    t: float,
    criterion: str = "inconsistent",
    depth: int = 2,
    R: ArrayLike | None = None,
    monocrit: ArrayLike | None = None,
) -> NDArray[np.int32]:
    """The cluster of each item, from 1.

    Within a cluster no merge exceeds `t` in its inconsistency (`inconsistent`), its height
    (`distance`) or its value in `monocrit`. Under `maxclust` and `maxclust_monocrit`, the threshold
    is the lowest that leaves at most `t` clusters.
    """
    Z = _table(Z)
    if criterion == "inconsistent":
        R = inconsistent(Z, depth) if R is None else _inconsistencies(R)
        values = R[:, 3]
    elif criterion in ("distance", "maxclust"):
        values = Z[:, 2]
    elif criterion in ("monocrit", "maxclust_monocrit"):
        if monocrit is None or np.ndim(monocrit) != 1:
            raise ValueError(f"The criterion {criterion} needs a vector in `monocrit`.")
        values = doubles(monocrit)
    else:
        raise ValueError(f"Invalid cluster formation criterion: {criterion}")
    inherited = not criterion.endswith("monocrit")
    is_count = criterion.startswith("maxclust")
    return _native.flat_clusters(Z, values, inherited, int(t) if is_count else float(t), is_count)


def fclusterdata(
    X: ArrayLike,
    t: float,
    criterion: str = "inconsistent",
    metric: Metric = "euclidean",
    depth: int = 2,
    method: str = "single",
    R: ArrayLike | None = None,
) -> NDArray[np.int32]:
    """`fcluster` of the `linkage` of the rows of `X`."""
    X = reals(X)
    if X.ndim != 2:
        raise TypeError("The observation matrix X must be an n by m array.")
    check_method(method)
    return fcluster(_native.linkage(*_items(X, metric), method), t, criterion, depth, R)


def cut_tree(
    Z: ArrayLike, n_clusters: ArrayLike | None = None, height: ArrayLike | None = None
) -> NDArray[np.int64]:
    """A column of clusters, from 0, for each of `n_clusters` or of `height`, or for every count."""
    Z = _table_of_doubles(Z)
    items = len(Z) + 1
    if height is not None and n_clusters is not None:
        raise ValueError("At least one of either height or n_clusters must be None")
    if height is not None:
        made = np.searchsorted(np.sort(_native.highest_below(Z, Z[:, 2])), doubles(height))
    elif n_clusters is not None:
        made = items - np.searchsorted(np.arange(items), doubles(n_clusters))
    else:
        made = np.arange(items)
    clusters = room_for((made.size, items), np.dtype(np.int64))
    _native.cut_tree(Z, made.ravel().tolist(), clusters)
    return clusters.T


@overload
def cophenet(Z: ArrayLike, Y: None = None) -> Doubles: ...
@overload
def cophenet(Z: ArrayLike, Y: ArrayLike) -> tuple[np.float64, Doubles]: ...
def cophenet(Z: ArrayLike, Y: ArrayLike | None = None) -> Doubles | tuple[np.float64, Doubles]:
    """The condensed heights at which items first merge; after their correlation with any `Y`."""
    Z = _table(Z)
    heights = room_for((len(Z) * (len(Z) + 1) // 2,))
    _native.cophenet(Z, heights)
    if Y is None:
        return heights
    Y = reals(Y)
    if Y.ndim != 1:
        raise ValueError("Condensed distance matrix 'Y' must be one-dimensional.")
    return np.float64(_native.cophenetic_correlation(Z, Y)), heights


def inconsistent(Z: ArrayLike, d: int = 2) -> Doubles:
    """For each merge, a row about the heights within `d` levels of it, its own included.

    The columns are their mean, standard deviation and number, and the merge's own z-score.
    """
    Z = _table(Z)
    if d != d // 1 or d < 0:
        raise ValueError("The second argument d must be a nonnegative integer value.")
    return _native.inconsistent(Z, min(int(d), len(Z)))


def leaves_list(Z: ArrayLike) -> NDArray[np.int32]:
    """The items from left to right."""
    return _native.leaves_list(_table_of_doubles(Z))


def check_method(method: str, metric: Metric = "euclidean") -> None:
    """Refuses what SciPy's `linkage` does."""
    if method not in _METHODS:
        raise ValueError(f"Invalid method: {method}")
    if method in _EUCLIDEAN_METHODS and metric != "euclidean":
        raise ValueError(f"`method={method}` requires the distance metric to be Euclidean")


def _items(y: Reals, metric: Metric) -> tuple[Reals, Measure | None]:
    """Rows and their measure, or else condensed distances."""
    if y.ndim not in (1, 2):
        raise ValueError("`y` must be 1 or 2 dimensional.")
    if len(y) < y.ndim:
        raise ValueError("Linkage must be computed on at least two observations.")
    if y.ndim == 1:
        return y, None
    name = name_of(metric)
    return (distance.pdist(doubles(y), metric), None) if name is None else (y, (name, None))


def _warn_of_square(y: Reals) -> None:
    if y.ndim != 2 or len(y) != y.shape[1] or not y.size or not abs(y[0, 0]) <= 1e-8:
        return
    if np.allclose(y.diagonal(), 0) and (y >= 0).all() and np.allclose(y, y.T):
        has_scipy = importlib.util.find_spec("scipy") is not None
        warnings.warn(
            "The symmetric non-negative hollow observation matrix looks suspiciously like an "
            "uncondensed distance matrix",
            __getattr__("ClusterWarning") if has_scipy else UserWarning,
            stacklevel=3,
        )


def _table(values: ArrayLike, what: str = "Linkage matrix 'Z'") -> Doubles:
    table = doubles(values)
    if table.ndim != 2 or table.shape[1] != 4:
        raise ValueError(f"{what} must be two-dimensional, and must have 4 columns.")
    if not len(table):
        raise ValueError(f"{what} must be computed on at least two observations.")
    return table


def _table_of_doubles(Z: ArrayLike) -> Doubles:
    if np.asarray(Z).dtype != DOUBLE:
        raise TypeError("Linkage matrix 'Z' must contain doubles.")
    return _table(Z)


def _inconsistencies(R: ArrayLike) -> Doubles:
    table = _table(R, "Inconsistency matrix 'R'")
    if (table[:, :3] < 0).any():
        raise ValueError("Inconsistency matrix 'R' contains a negative mean, deviation or count.")
    return table
