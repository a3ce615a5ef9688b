"""scikit-learn's metrics in the terms of the native module, and the placing of new items."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.metrics import pairwise_distances

from .. import _native
from .._arrays import Doubles, doubles, reals
from .._inputs import compressed
from .._metrics import Measure, Metric, name_of, root_of
from .._threads import limit_threads

Labels = NDArray[np.intp]

_ALIASES = {"infinity": "chebyshev", "l1": "cityblock", "l2": "euclidean", "manhattan": "cityblock"}
_PARAMETERS = {"mahalanobis": {"V", "VI"}, "minkowski": {"p"}, "seuclidean": {"V"}}
_FOREIGN = {None, "nan_euclidean", "precomputed", "pyfunc", "wminkowski"}
# Distances that are held at a time, where each row of them is only summed up.
_BATCH = 1 << 22


def threads_for(n_jobs: int | None) -> AbstractContextManager[None]:
    return limit_threads(None if n_jobs is None else effective_n_jobs(n_jobs))


@dataclass(frozen=True)
class Space:
    """A metric with its parameters."""

    metric: Metric
    parameters: dict[str, Any] = field(default_factory=dict)

    @property
    def measure(self) -> Measure | None:
        """What `rows` are compared by; or None, if the native module has to be given distances."""
        name = "minkowski" if self.metric == "p" else name_of(self.metric)
        if name is None or name in _FOREIGN or self.parameters.keys() - _PARAMETERS.get(name, ()):
            return None
        if self.parameters and name != "minkowski":
            return "euclidean", None
        return _ALIASES.get(name, name), self.parameters.get("p")

    @property
    def unit(self) -> float:
        """The native distance for one of scikit-learn's."""
        return _native.EARTH_RADIUS if self.metric == "haversine" else 1.0

    def rows(self, X: Any) -> Any:
        if issparse(X):
            return compressed(X)
        if self.metric == "haversine":
            return _in_degrees(doubles(X))
        if "VI" in self.parameters:
            return X @ root_of(self.parameters["VI"], X.shape[1])
        if "V" not in self.parameters:
            return reals(X)
        spread = doubles(self.parameters["V"])
        return (
            X / spread**0.5 if spread.ndim == 1 else X @ root_of(np.linalg.inv(spread), len(spread))
        )

    def distances(self, X: Any, Y: Any = None) -> Doubles:
        return doubles(pairwise_distances(X, Y, metric=self.metric, **self.parameters))

    def batches(self, X: Any) -> Iterator[Doubles]:
        """The square of distances, some rows at a time."""
        step = max(_BATCH // X.shape[0], 1)
        measure = None if issparse(X) else self.measure
        for start in range(0, X.shape[0], step):
            if measure is None:
                yield self.distances(X[start : start + step], X)
                continue
            rows = self.rows(X)
            out = np.empty((len(rows[start : start + step]), len(rows)))
            _native.cdist(rows[start : start + step], rows, measure, None, out)
            yield out


def _in_degrees(radians: Doubles) -> Doubles:
    """Any angles name a place, but the native module takes only those of a map."""
    if radians.shape[1] != 2:
        raise ValueError("Haversine distance only valid in 2 dimensions")
    latitude, longitude = radians.T
    is_past_pole = np.cos(latitude) < 0
    latitude = np.arctan2(np.sin(latitude), abs(np.cos(latitude)))
    places = np.column_stack([latitude, np.fmod(longitude + np.pi * is_past_pole, 2 * np.pi)])
    return doubles(np.degrees(places))


@dataclass(eq=False)
class Predictor:
    """What `predict` needs. Its rule is made on first use, so that `fit` does not pay for it."""

    space: Space
    # The clustered rows, or for "precomputed" their distances if the rule needs those.
    X: Any
    labels: Labels
    weights: Doubles | None
    # The linkage, or HDBSCAN's `min_samples`.
    made_by: str | int
    between: Callable[[Any, Any], Doubles] | None = None
    _placer: _native.Placer | None = None

    def __call__(self, X: Any) -> Labels:
        measure = self.space.measure
        if not (self.labels >= 0).any():
            return np.full(X.shape[0], -1, np.intp)
        if self._placer is None:
            known = self.space.rows(self.X) if measure else self._own_distances()
            self._placer = _native.Placer(known, measure, self.labels, self.weights, self.made_by)
        if measure:
            return self._placer.place(self.space.rows(X))
        if self.space.metric == "precomputed":
            return self._placer.place(reals(X))
        return self._placer.place((self.between or self.space.distances)(X, self.X))

    def _own_distances(self) -> Any:
        if isinstance(self.made_by, str):
            # They would only tell how far each cluster reaches, and a linkage leaves no item out.
            return np.broadcast_to(0.0, (len(self.labels),) * 2)
        return self.X if self.space.metric == "precomputed" else self.space.distances(self.X)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_placer": None}
