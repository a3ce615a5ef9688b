"""Agglomerative clustering of samples, and of features."""

from typing import Any, Self

import numpy as np
import sklearn.cluster
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from sklearn.utils.validation import check_array, check_is_fitted, check_memory, validate_data

from .._arrays import Doubles, doubles
from .._metrics import Metric
from ._space import Labels, Predictor, Space, threads_for
from ._trees import build, check_connectivity, check_square, labels_of

_WITH_JOBS = {"n_jobs": sklearn.cluster.HDBSCAN._parameter_constraints["n_jobs"]}


class AgglomerativeClustering(sklearn.cluster.AgglomerativeClustering):  # type: ignore[misc]
    """scikit-learn's estimator of this name, with `n_jobs`, `sample_weight` and `predict`.

    Without `n_jobs` it uses every core.
    """

    _parameter_constraints = (
        sklearn.cluster.AgglomerativeClustering._parameter_constraints | _WITH_JOBS
    )
    labels_: Labels

    def __init__(
        self,
        n_clusters: int | None = 2,
        *,
        metric: Metric = "euclidean",
        memory: Any = None,
        connectivity: Any = None,
        compute_full_tree: str | bool = "auto",
        linkage: str = "ward",
        distance_threshold: float | None = None,
        compute_distances: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(
            n_clusters,
            metric=metric,
            memory=memory,
            connectivity=connectivity,
            compute_full_tree=compute_full_tree,
            linkage=linkage,
            distance_threshold=distance_threshold,
            compute_distances=compute_distances,
        )
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Clusters the rows of `X`, of which one with a weight of 3 counts as three copies.

        A row of weight 0 is in no merge, and has the label that `predict` gives it.
        """
        self._validate_params()
        rows = validate_data(self, X, ensure_min_samples=2)
        weights = None if sample_weight is None else _checked(sample_weight, len(rows))
        connectivity = _connectivity(self, rows)
        self._counted = None if weights is None or weights.all() else np.flatnonzero(weights)
        counted = rows
        if weights is not None and self._counted is not None:
            counted = self._as_seen_from_counted(rows)[self._counted]
            weights = weights[self._counted]
            if connectivity is not None:
                connectivity = csr_array(connectivity)[self._counted][:, self._counted]
        with threads_for(self.n_jobs):
            _fit(self, counted, connectivity, weights)
        is_of_sets = callable(self.metric) and connectivity is None
        self._predictor = Predictor(
            Space(self.metric),
            None if self.metric == "precomputed" else counted.copy(),
            self.labels_.copy(),
            weights,
            self.linkage,
            self.metric if is_of_sets else None,
        )
        if self._counted is not None:
            self._add_uncounted(rows, self._counted)
        return self

    def fit_predict(
        self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> Labels:
        """The labels that `fit` gives."""
        return self.fit(X, y, sample_weight).labels_

    def predict(self, X: ArrayLike) -> Labels:
        """The nearest cluster to each row: by its centroid under Ward, and else by the linkage.

        Under `metric="precomputed"`, a row holds the distances to the samples that were clustered.
        """
        check_is_fitted(self)
        return self._predict(validate_data(self, X, reset=False))

    def _predict(self, rows: Any) -> Labels:
        with threads_for(self.n_jobs):
            return self._predictor(self._as_seen_from_counted(rows))

    def _as_seen_from_counted(self, rows: Any) -> Any:
        is_whole = self._counted is None or self.metric != "precomputed"
        return rows if is_whole else rows[:, self._counted]

    def _add_uncounted(self, rows: Any, counted: Labels) -> None:
        labels = self._predict(rows)
        labels[counted] = self.labels_
        nodes = np.concatenate([counted, np.arange(len(counted)) + len(rows)])
        self.labels_ = labels
        self.children_: Labels = nodes[self.children_]
        self.n_leaves_ = len(rows)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags


class FeatureAgglomeration(sklearn.cluster.FeatureAgglomeration):  # type: ignore[misc]
    """scikit-learn's transformer of this name."""

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Clusters the columns of `X`."""
        self._validate_params()
        columns = validate_data(self, X, ensure_min_features=2).T
        _fit(self, columns, _connectivity(self, columns), None)
        self._n_features_out = self.n_clusters_
        return self


def _checked(sample_weight: ArrayLike, samples: int) -> Doubles:
    weights = np.array(doubles(sample_weight))
    weights = np.full(samples, weights) if weights.ndim == 0 else weights
    if weights.shape != (samples,):
        raise ValueError(f"sample_weight.shape == {weights.shape}, expected {(samples,)}!")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("sample_weight must be finite and not negative.")
    if not weights.any():
        raise ValueError("Sample weights must contain at least one non-zero number.")
    return weights


def _connectivity(estimator: Any, X: Any) -> Any:
    """The matrix of neighbours if there is one, after all that is given has been checked."""
    if (estimator.n_clusters is None) == (estimator.distance_threshold is None):
        raise ValueError(
            "Exactly one of n_clusters and distance_threshold has to be set, and the other needs "
            "to be None."
        )
    if estimator.distance_threshold is not None and not estimator.compute_full_tree:
        raise ValueError("compute_full_tree must be True if distance_threshold is set.")
    if estimator.linkage == "ward" and estimator.metric not in ("euclidean", "l2"):
        raise ValueError(
            f"{estimator.metric} was provided as metric. "
            "Ward can only work with euclidean distances."
        )
    if estimator.metric == "precomputed":
        check_square(X)
    given = estimator.connectivity
    if given is None:
        return None
    connectivity = check_array(given(X) if callable(given) else given, accept_sparse=["csr", "coo"])
    check_connectivity(connectivity, X)
    return connectivity


def _fit(estimator: Any, X: Any, connectivity: Any, weights: Doubles | None) -> None:
    cached = check_memory(estimator.memory).cache(build) if estimator.memory else build
    Z, components = cached(X, connectivity, estimator.linkage, estimator.metric, weights)
    threshold = estimator.distance_threshold
    clusters = estimator.n_clusters or int(np.count_nonzero(Z[:, 2] >= threshold)) + 1
    is_whole = estimator.compute_full_tree
    if is_whole == "auto":
        is_whole = threshold is not None or clusters < max(100, len(X) / 50)
    is_whole = bool(is_whole) or connectivity is None
    estimator.labels_ = labels_of(Z, clusters, is_whole)
    merges = Z if is_whole else Z[: len(X) - clusters]
    estimator.children_ = merges[:, :2].astype(np.intp)
    estimator.n_clusters_ = clusters
    estimator.n_connected_components_ = components
    estimator.n_leaves_ = len(X)
    if threshold is not None or estimator.compute_distances:
        estimator.distances_ = merges[:, 2].copy()
