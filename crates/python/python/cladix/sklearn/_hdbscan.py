"""HDBSCAN."""

from typing import Any, Self

import numpy as np
import sklearn.cluster
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, issparse
from scipy.sparse.csgraph import connected_components
from sklearn.neighbors import BallTree, KDTree
from sklearn.utils.validation import check_is_fitted, validate_data

from .. import _native
from .._arrays import Doubles, doubles
from ._space import Labels, Predictor, Space, threads_for

NOISE = -1
INFINITE = -2
MISSING = -3
_TREES = {"kd_tree": KDTree, "ball_tree": BallTree}
_FLOATS = [np.float64, np.float32]
# An infinite distance counts as so many times the largest finite one.
_BEYOND = 1e15


class HDBSCAN(sklearn.cluster.HDBSCAN):  # type: ignore[misc]
    """scikit-learn's estimator of this name, with `predict`.

    It is exact and takes linear memory under any named metric, so `algorithm` and `leaf_size`
    change nothing. `X` is never changed, whatever `copy` says. Without `n_jobs` it uses every core.
    """

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Clusters the rows of `X`. Noise is -1, a row with an infinity -2, one with a NaN -3."""
        self._validate_params()
        is_precomputed = self.metric == "precomputed"
        if is_precomputed and self.store_centers is not None:
            raise ValueError("Cannot store centers when using a precomputed distance matrix.")
        rows = self._validated(X, reset=True)
        self._check_algorithm(rows)
        labels = np.full(rows.shape[0], NOISE) if is_precomputed else _faults(rows)
        self._is_finite = labels == NOISE
        rows = _checked_distances(rows) if is_precomputed else rows[self._is_finite]
        min_samples = self._min_samples_among(rows.shape[0])
        space = Space(self.metric, self.metric_params or {})
        with threads_for(self.n_jobs):
            self._linkage = self._tree(rows, space, min_samples)
            clusters, strengths = _native.stable_clusters(self._linkage, self)
            if self.store_centers:
                self._store_centres(rows, space, clusters, strengths)
        self.probabilities_ = np.where(labels == MISSING, np.nan, 0.0)
        self.probabilities_[self._is_finite] = strengths
        labels[self._is_finite] = clusters
        self.labels_ = labels
        self._predictor = Predictor(space, rows, clusters, None, min_samples)
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """The cluster that each row reaches first, or -1 if it is farther than any member is.

        Under `metric="precomputed"`, a row holds the distances to the samples that were clustered.
        """
        check_is_fitted(self)
        rows = self._validated(X, reset=False)
        is_precomputed = self.metric == "precomputed"
        if is_precomputed and (issparse(rows) or issparse(self._predictor.X)):
            raise ValueError("predict needs all the distances, and cannot take a sparse matrix.")
        if issparse(rows) != issparse(self._predictor.X):
            rows = rows.toarray() if issparse(rows) else csr_array(rows)
        labels = np.full(rows.shape[0], NOISE) if is_precomputed else _faults(rows)
        is_finite = labels == NOISE
        if is_finite.any():
            with threads_for(self.n_jobs):
                labels[is_finite] = self._predictor(rows[is_finite])
        return labels

    def dbscan_clustering(self, cut_distance: float, min_cluster_size: int = 5) -> Labels:
        """The clusters of DBSCAN without its border points, for an `eps` of `cut_distance`."""
        check_is_fitted(self)
        heads = _native.heads(self._linkage, int((self._linkage[:, 2] < cut_distance).sum()))
        is_large = np.bincount(heads) >= max(min_cluster_size, 1)
        labels = self.labels_.copy()
        labels[self._is_finite] = np.where(is_large, is_large.cumsum() - 1, NOISE)[heads]
        return labels

    def _validated(self, X: ArrayLike, reset: bool) -> Any:
        return validate_data(
            self, X, reset=reset, accept_sparse="csr", ensure_all_finite=False, dtype=_FLOATS
        )

    def _check_algorithm(self, rows: Any) -> None:
        """Refuses what scikit-learn would, so that a program that runs here also runs there."""
        tree = _TREES.get(self.algorithm)
        if tree and self.metric not in tree.valid_metrics:
            raise ValueError(
                f"{self.metric} is not a valid metric for a {tree.__name__}-based algorithm. "
                "Please select a different metric."
            )
        if tree and issparse(rows):
            raise ValueError("Sparse data matrices only support algorithm `brute`.")

    def _min_samples_among(self, samples: int) -> int:
        min_samples = int(self.min_samples or self.min_cluster_size)
        if samples < 2:
            raise ValueError(f"n_samples={samples} while HDBSCAN requires more than one sample")
        if min_samples > samples:
            raise ValueError(
                f"min_samples ({min_samples}) must be at most "
                f"the number of samples in X ({samples})"
            )
        return min_samples

    def _tree(self, rows: Any, space: Space, min_samples: int) -> Doubles:
        if self.metric == "precomputed" and issparse(rows):
            return _tree_of_graph(rows, min_samples, self.alpha)
        if space.measure:
            rows = space.rows(rows)
        elif self.metric != "precomputed":
            rows = space.distances(rows)
        Z = _native.hdbscan(rows, space.measure, min_samples, self.alpha)
        Z[:, 2] /= space.unit
        return Z

    def _store_centres(self, rows: Any, space: Space, clusters: Labels, strengths: Doubles) -> None:
        centres: dict[str, list[Any]] = {"centroid": [], "medoid": []}
        wanted = centres.keys() if self.store_centers == "both" else [self.store_centers]
        for cluster in range(clusters.max() + 1):
            members = rows[clusters == cluster]
            weights = strengths[clusters == cluster]
            centres["centroid"].append(weights @ members / weights.sum())
            if "medoid" in wanted:
                sums = np.concatenate([batch @ weights for batch in space.batches(members)])
                centres["medoid"].append((np.arange(len(sums)) == sums.argmin()) @ members)
        for name in wanted:
            setattr(self, f"{name}s_", np.array(centres[name], float).reshape(-1, rows.shape[1]))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags


def _faults(rows: Any) -> Labels:
    """The label of each row that is not finite, and `NOISE` for the others."""

    def has(test: np.ufunc) -> NDArray[np.bool_]:
        if not issparse(rows):
            return np.asarray(test(rows).any(axis=1))
        found_before = np.r_[0, test(rows.data).cumsum()]
        return np.asarray(np.diff(found_before[rows.indptr]) > 0)

    return np.where(has(np.isnan), MISSING, np.where(has(np.isinf), INFINITE, NOISE))


def _checked_distances(X: Any) -> Any:
    values = X.data if issparse(X) else X
    if np.isnan(values).any():
        raise ValueError(
            f"np.nan values found in precomputed-{'sparse' if issparse(X) else 'dense'}"
        )
    problem = "The precomputed distance matrix is expected to be symmetric, however"
    if X.shape[0] != X.shape[1]:
        raise ValueError(f"{problem} it has shape {X.shape}.")
    if issparse(X):
        is_symmetric = not (abs(X - X.T) > 1e-7 * abs(X)).nnz
    else:
        is_symmetric = np.allclose(X, X.T, rtol=1e-7, atol=1e-9)
    if not is_symmetric:
        raise ValueError(f"{problem} its values appear to be asymmetric.")
    if issparse(X) or np.isfinite(X).all():
        return X
    largest = float(X.max(where=np.isfinite(X), initial=1.0))
    return np.minimum(doubles(X), largest * _BEYOND)


def _tree_of_graph(X: Any, min_samples: int, alpha: float) -> Doubles:
    if np.diff(X.indptr).min() < min_samples:
        raise ValueError(
            f"There exists points with fewer than {min_samples} neighbors. Ensure your distance "
            f"matrix has values for at least `min_samples`={min_samples} neighbors of each point."
        )
    components = connected_components(X, directed=False, return_labels=False)
    if components > 1:
        raise ValueError(
            f"The sparse distance matrix has {components} connected components. HDBSCAN cannot be "
            "performed on a disconnected graph."
        )
    starts, others = X.indptr.astype(np.uintp), X.indices.astype(np.uintp)
    return _native.hdbscan_of_graph(starts, others, X.data.astype(float), min_samples, alpha)
