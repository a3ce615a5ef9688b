"""SciPy's names and keywords for metrics, in the terms of the native module."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ._arrays import Doubles, Reals, doubles

Metric = str | Callable[..., Any]
# A name, and Minkowski's power.
Measure = tuple[str, float | None]

_ALIASES = {
    "chebyshev": "ch cheb cheby chebychev",
    "cityblock": "c cb cblock",
    "correlation": "co",
    "cosine": "cos",
    "euclidean": "e eu euclid",
    "hamming": "h ha hamm matching",
    "jaccard": "j ja jacc",
    "jensenshannon": "js",
    "mahalanobis": "mah mahal",
    "minkowski": "m mi pnorm",
    "seuclidean": "s se",
    "sqeuclidean": "sqe sqeuclid",
}
_NAMES = {alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()}
_KEYWORDS = {
    "jensenshannon": set(),
    "mahalanobis": {"VI"},
    "minkowski": {"p", "w"},
    "seuclidean": {"V"},
}


def name_of(metric: Metric) -> str | None:
    """The name of `metric`, or None for a function that is not one of SciPy's own."""
    if isinstance(metric, str):
        name = metric.lower().removeprefix("test_")
        return _NAMES.get(name, name)
    if not callable(metric):
        raise TypeError("2nd argument metric must be a string identifier or a function.")
    is_scipys = getattr(metric, "__module__", None) == "scipy.spatial.distance"
    return metric.__name__ if is_scipys else None


def applied(
    name: str, keywords: dict[str, Any], sets: list[Reals]
) -> tuple[Measure, Doubles | None, list[Reals]]:
    """The measure, the weights of the columns and the `sets` of rows that `keywords` come to."""
    given = {key: value for key, value in keywords.items() if value is not None}
    if unknown := given.keys() - _KEYWORDS.get(name, {"w"}):
        raise TypeError(f"the {name} metric takes no keyword {unknown.pop()!r}")
    columns = sets[0].shape[1]
    if "VI" in given:
        root = root_of(given["VI"], columns)
        # Rows far from the origin would lose their differences in the product.
        origin = np.nan_to_num(doubles(sets[0][:1]), posinf=0, neginf=0).sum(axis=0)
        return ("euclidean", None), None, [(rows - origin) @ root for rows in sets]
    if "V" in given:
        variances = _for_each_column(given["V"], columns, "Variance vector V")
        if not (variances > 0).all():
            raise ValueError("Variance vector V must be positive.")
        return ("euclidean", None), 1 / variances, sets
    weights = _for_each_column(given["w"], columns, "Weights") if "w" in given else None
    return (name, given.get("p")), weights, sets


def _for_each_column(values: Any, columns: int, what: str) -> Doubles:
    vector = np.ascontiguousarray(doubles(values))
    if vector.shape != (columns,):
        raise ValueError(f"{what} must have one value for each of the {columns} columns.")
    return vector


def root_of(inverse: Any, columns: int) -> Doubles:
    """A matrix that, times its transpose, is the same quadratic form as `inverse`."""
    inverse = np.atleast_2d(doubles(inverse))
    if inverse.shape != (columns, columns):
        raise ValueError(f"VI must be a square with a row for each of the {columns} columns.")
    values, vectors = np.linalg.eigh((inverse + inverse.T) / 2)
    if not values[0] >= -1e-8 * values[-1]:
        raise ValueError("VI must be positive semi-definite.")
    root: Doubles = vectors * np.sqrt(values.clip(0))
    return root
