"""Trees as scikit-learn has them."""

import heapq
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array

from .. import _native
from .._arrays import Doubles, reals
from .._metrics import Metric
from ._space import Labels, Space


def build(
    X: Any, connectivity: Any, linkage: str, metric: Metric, weights: Doubles | None = None
) -> tuple[Doubles, int]:
    """The linkage matrix, and the number of connected components."""
    edges = None if connectivity is None else _edges(connectivity, X)
    space = Space(metric)
    if metric == "cosine" and not X.any(axis=1).all():
        raise ValueError("Cosine affinity cannot be used when X contains zero vectors")
    if metric == "precomputed":
        check_square(X)
    elif callable(metric) and edges is None:
        X = metric(X)
    elif space.measure is None:
        X = space.distances(X)
    measure = None if callable(metric) and edges is None else space.measure
    # Negated similarities will do for these linkages, which a shift of all distances leaves alone.
    lowest = 0.0 if measure else min(float(X.min()), 0.0)
    data = space.rows(X) if measure else reals(np.subtract(X, lowest, dtype=float) if lowest else X)
    Z, components = _native.agglomerate(data, measure, linkage, weights, edges)
    Z[:, 2] = Z[:, 2] / space.unit + lowest
    if components > 1:
        warnings.warn(
            f"the number of connected components of the connectivity matrix is {components} > 1. "
            "Completing it to avoid stopping the tree early: the components are joined last.",
            stacklevel=2,
        )
    return Z, components


def check_square(X: Any) -> None:
    if X.shape[0] != X.shape[1]:
        raise ValueError(f"Distance matrix should be square, got matrix of shape {X.shape}")


def check_connectivity(connectivity: Any, X: Any) -> None:
    if np.shape(connectivity) != (len(X), len(X)):
        shape = np.shape(connectivity)
        raise ValueError(f"Wrong shape for connectivity matrix: {shape} when X is {X.shape}")


def _edges(connectivity: Any, X: Any) -> tuple[NDArray[np.uintp], NDArray[np.uintp]]:
    check_connectivity(connectivity, X)
    rows, columns = coo_array(connectivity).nonzero()
    return rows.astype(np.uintp), columns.astype(np.uintp)


def labels_of(Z: Doubles, clusters: int, is_whole: bool) -> Labels:
    """scikit-learn numbers the clusters of a whole tree by their places in a heap of its nodes."""
    items = len(Z) + 1
    if clusters > items:
        raise ValueError(
            f"Cannot extract more clusters than samples: {clusters} clusters were given for a tree "
            f"with {items} leaves."
        )
    made = items - clusters
    heads = _native.heads(_without_heights(Z), made)
    if not is_whole:
        return np.unique(heads, return_inverse=True)[1]
    heap = [2 - 2 * items]
    for first, second in (-Z[made:, :2][::-1]).astype(int).tolist():
        heapq.heappush(heap, first)
        heapq.heappushpop(heap, second)
    numbers = np.empty(2 * items, np.intp)
    numbers[np.negative(heap)] = np.arange(clusters)
    return numbers[heads]


def _without_heights(Z: Doubles) -> Doubles:
    flat = Z.copy()
    flat[:, 2] = 0
    return flat


def ward_tree(
    X: ArrayLike,
    *,
    connectivity: Any = None,
    n_clusters: int | None = None,
    return_distance: bool = False,
) -> tuple[Any, ...]:
    """`linkage_tree` under Ward's linkage."""
    return _tree(X, connectivity, n_clusters, "ward", "euclidean", return_distance)


def linkage_tree(
    X: ArrayLike,
    connectivity: Any = None,
    n_clusters: int | None = None,
    linkage: str = "complete",
    affinity: Metric = "euclidean",
    return_distance: bool = False,
) -> tuple[Any, ...]:
    """The children of each merge, the numbers of components and of leaves, and each node's parent.

    The heights of the merges follow, with `return_distance`.
    """
    if linkage not in ("average", "complete", "single"):
        raise ValueError(f"linkage should be average, complete or single, but {linkage} was given")
    return _tree(X, connectivity, n_clusters, linkage, affinity, return_distance)


def _tree(
    X: ArrayLike,
    connectivity: Any,
    n_clusters: int | None,
    linkage: str,
    metric: Metric,
    return_distance: bool,
) -> tuple[Any, ...]:
    rows = np.asarray(X)
    rows = rows[:, None] if rows.ndim == 1 else rows
    items = len(rows)
    Z, components = build(rows, connectivity, linkage, metric)
    parents = None
    if connectivity is not None:
        if not 1 <= (n_clusters or 1) <= items:
            raise ValueError(f"Cannot provide {n_clusters} clusters of {items} samples.")
        Z = Z[: items - (n_clusters or 1)]
        parents = np.arange(items + len(Z))
        parents[Z[:, :2].astype(np.intp)] = np.arange(items, items + len(Z))[:, None]
    elif n_clusters is not None:
        warnings.warn("Without connectivity the whole tree is built.", stacklevel=3)
    tree = (Z[:, :2].astype(np.intp), components, items, parents)
    return (*tree, Z[:, 2]) if return_distance else tree
