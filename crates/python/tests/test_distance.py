"""`cladix.distance` gives what SciPy gives, except where that is wrong."""

from typing import Any

import cladix.distance as ours
import numpy as np
import pytest
import scipy.spatial.distance as theirs
from conftest import noise
from numpy.testing import assert_allclose

OF_NUMBERS = """braycurtis canberra chebyshev cityblock correlation cosine euclidean jensenshannon
    mahalanobis minkowski seuclidean sqeuclidean""".split()
OF_SETS = "dice hamming jaccard rogerstanimoto russellrao sokalsneath yule".split()
WEIGHTS = np.arange(24) % 4 / 2


def check(X: Any, metric: Any, **keywords: Any) -> None:
    for name, arguments in [("pdist", [X]), ("cdist", [X[:7], X[7:]]), ("cdist", [X[:1], X])]:
        found = getattr(ours, name)(*arguments, metric, **keywords)
        expected = getattr(theirs, name)(*arguments, metric, **keywords)
        assert_allclose(found, expected, rtol=1e-9, atol=1e-12, strict=True)


@pytest.mark.parametrize("metric", OF_NUMBERS + OF_SETS)
@pytest.mark.parametrize("rows", [30, 400])
def test_each_metric(metric: str, rows: int) -> None:
    X = noise(rows, 24) > 0 if metric in OF_SETS else abs(noise(rows, 24))
    check(X, metric)
    if metric not in ("jensenshannon", "mahalanobis", "seuclidean") and rows == 30:
        check(X, metric, w=WEIGHTS)


def test_keywords_and_functions() -> None:
    X = noise(30, 24)
    for p in [0.5, 1, 3, np.inf]:
        check(X, "minkowski", p=p, w=WEIGHTS)
    check(X, "seuclidean", V=WEIGHTS + 1)
    check(X + 1e6, "mahalanobis", VI=np.cov(noise(24, 50, seed=1)))
    check(X, theirs.minkowski, p=3)
    check(X, lambda u, v, power: abs(u - v).sum() ** power, power=2)
    check(np.array([[word] for word in "the words of a line go to it all".split()]), _by_length)


def _by_length(u: Any, v: Any) -> int:
    return abs(len(u[0]) - len(v[0]))


def test_rows_without_a_distance_give_nan() -> None:
    X = noise(20, 4)
    X[[0, 9]] = 0
    X[[3, 15], 2] = np.nan
    with np.errstate(all="ignore"):
        for metric in ["euclidean", "cosine", "correlation", "seuclidean"]:
            check(X, metric)
        check(X * 0, "cosine")


def test_empty_arrays() -> None:
    for shape in [(0, 3), (1, 3), (9, 0)]:
        check(np.zeros(shape), "euclidean")


def test_the_result_goes_to_out() -> None:
    X = noise(5, 2)
    out = np.zeros(10)
    assert ours.pdist(X, out=out) is out
    assert_allclose(out, theirs.pdist(X))


@pytest.mark.parametrize(
    ("X", "keywords"),
    [
        ([1, 2], {}),
        ([[1j], [2]], {}),
        ([[1], [2]], {"p": 2}),
        ([[1], [2]], {"w": np.array([-1.0])}),
        ([[1], [2]], {"w": np.array([1.0, 1.0])}),
        ([[1], [2]], {"out": np.zeros(2)}),
        ([[1], [2]], {"out": np.zeros(1, np.float32)}),
        ([[1], [2], [3]], {"out": np.zeros(6)[::2]}),
        ([[1], [2]], {"metric": "nearness"}),
    ],
)
def test_bad_arguments_raise_what_scipy_raises(X: Any, keywords: dict[str, Any]) -> None:
    with pytest.raises((ValueError, TypeError)) as expected:
        theirs.pdist(X, **keywords)
    with pytest.raises(expected.type):
        ours.pdist(X, **keywords)


@pytest.mark.parametrize(
    ("X", "metric", "right"),
    [
        ([[0, 0], [3e160, 4e160]], "euclidean", 5e160),
        ([[0, 0], [0, 0]], "braycurtis", 0),
        ([[2, 0, 3], [5, 1, 0]], "dice", 0.5),
        ([[0, 7], [2, 7]], "seuclidean", 2**0.5),
        ([[0, np.nan], [2, 7]], "chebyshev", np.nan),
    ],
)
def test_where_scipy_is_wrong(X: Any, metric: str, right: float) -> None:
    assert ours.pdist(X, metric)[0] == pytest.approx(right, nan_ok=True)
    with np.errstate(all="ignore"):
        assert theirs.pdist(X, metric)[0] != pytest.approx(right, nan_ok=True)


@pytest.mark.parametrize("scale", [1e-170, 1.0, 1e160])
@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "cosine"])
def test_one_query_keeps_its_digits_at_any_scale(metric: str, scale: float) -> None:
    X = noise(50, 19)
    expected = theirs.cdist(X[:1], X[1:], metric) * (1 if metric == "cosine" else scale)
    assert_allclose(ours.cdist(X[:1] * scale, X[1:] * scale, metric), expected, rtol=1e-12)


def test_the_other_names_are_scipys() -> None:
    assert ours.squareform is theirs.squareform
