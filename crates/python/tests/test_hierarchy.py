"""`cladix.hierarchy` gives what SciPy gives, except where that is wrong."""

import inspect
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import cladix.hierarchy as ours
import matplotlib.pyplot as plt
import numpy as np
import pytest
import scipy.cluster.hierarchy as theirs
import seaborn
from conftest import noise
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform

MONOTONE = ["single", "complete", "average", "weighted", "ward"]
METHODS = [*MONOTONE, "centroid", "median"]


def assert_same(found: Any, expected: Any) -> None:
    assert_allclose(found, expected, rtol=1e-9, atol=1e-12, strict=True)


def trees() -> Iterator[Any]:
    """Of many sizes, with and without ties, and with their children either way round."""
    rng = np.random.default_rng(1)
    for items, method, has_ties in itertools.product([2, 3, 7, 40], MONOTONE, [False, True]):
        rows = rng.integers(4, size=(items, 3)) + 1 if has_ties else rng.normal(size=(items, 3))
        Z = theirs.linkage(pdist(rows), method)
        yield Z.copy()
        turned = rng.random(items - 1) < 0.5
        Z[turned, :2] = Z[turned, 1::-1]
        yield Z


def test_every_name_of_scipys_is_there_with_its_signature() -> None:
    def parameters(function: Callable[..., Any]) -> list[tuple[Any, ...]]:
        found = inspect.signature(function).parameters.values()
        return [(parameter.name, parameter.kind, parameter.default) for parameter in found]

    for name in theirs.__all__:
        assert name in ours.__all__
        assert parameters(getattr(ours, name)) == parameters(getattr(theirs, name))
    assert ours.ClusterWarning is theirs.ClusterWarning


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", [(2, 3), (10, 4), (300, 2), (1200, 30)])
def test_linkage(method: str, shape: tuple[int, int]) -> None:
    X = noise(*shape)
    expected = theirs.linkage(X, method)
    assert_same(ours.linkage(X, method), expected)
    assert_same(getattr(ours, method)(pdist(X)), expected)


@pytest.mark.parametrize("metric", ["cos", "CityBlock", "mahal", lambda u, v: abs(u - v).max()])
def test_linkage_under_a_metric(metric: Any) -> None:
    X = noise(40, 5)
    assert_same(ours.linkage(X, "average", metric), theirs.linkage(X, "average", metric))


def test_questions_about_a_tree() -> None:
    for Z in trees():
        assert_same(ours.leaves_list(Z), theirs.leaves_list(Z))
        assert_same(ours.cophenet(Z), theirs.cophenet(Z))
        assert_same(ours.cut_tree(Z), theirs.cut_tree(Z))
        for heights in [Z[-1, 2], 0.5, [2.0, 99.0]]:
            assert_same(ours.cut_tree(Z, height=heights), theirs.cut_tree(Z, height=heights))
        for counts in (1, 2, [99, 1]):
            assert_same(ours.cut_tree(Z, counts), theirs.cut_tree(Z, counts))


def test_flat_clusters_have_scipys_numbers() -> None:
    for Z in trees():
        R = theirs.inconsistent(Z)
        by_size = {"monocrit": Z[:, 3]}
        cases: list[tuple[str, Any, dict[str, Any]]] = [
            ("distance", [0, 1.0, *Z[:, 2]], {}),
            ("inconsistent", [0.5, 0.9, 2], {"R": R}),
            ("maxclust", [*range(1, len(Z) + 3), 2.5], {}),
            ("monocrit", [1, 3, 10], by_size),
            ("maxclust_monocrit", [1, 2, 5], {"monocrit": theirs.maxdists(Z) ** 2}),
        ]
        for criterion, limits, more in cases:
            for t in limits:
                expected = theirs.fcluster(Z, t, criterion, **more)
                assert_same(ours.fcluster(Z, t, criterion, **more), expected)


def test_inconsistency_and_correlation() -> None:
    X = noise(60, 3)
    Z = theirs.average(X)
    for depth in [0, 1, 2, 5, 100]:
        assert_allclose(ours.inconsistent(Z, depth), theirs.inconsistent(Z, depth), rtol=1e-6)
    assert_same(ours.cophenet(Z, pdist(X))[0], theirs.cophenet(Z, pdist(X))[0])
    assert_same(ours.fclusterdata(X, 0.9), theirs.fclusterdata(X, 0.9))
    loose: dict[str, Any] = {"criterion": "maxclust", "metric": "cityblock", "method": "ward"}
    assert_same(ours.fclusterdata(X, 4, **loose), theirs.fclusterdata(X, 4, **loose))


def test_sizes_that_were_never_filled_in_do_no_harm() -> None:
    Z = theirs.ward(noise(20, 2))
    expected = theirs.fcluster(Z, 4, "maxclust")
    Z[:, 3] = 0
    assert_same(ours.fcluster(Z, 4, "maxclust"), expected)


Z3 = np.array([[0, 1, 1.0, 2], [2, 3, 2.0, 3]])


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("linkage", ([1.0, 2.0],)),
        ("linkage", ([[1.0, 2.0]],)),
        ("linkage", (np.zeros((2, 2, 2)),)),
        ("linkage", ([[1.0], [np.nan]],)),
        ("linkage", ([[0, 0], [1, 2], [3, 1]], "average", "cosine")),
        ("linkage", ([[1], [2]], "Ward")),
        ("linkage", ([[1], [2]], "single", "nearness")),
        ("linkage", ([[1], [2]], "single", 7)),
        ("linkage", ([["a"], ["b"]],)),
        ("fcluster", (Z3, 1, "other")),
        ("fcluster", (Z3[::-1], 1)),
        ("fcluster", (Z3[:, :3], 1)),
        ("fcluster", (Z3[::-1], 9, "maxclust")),
        ("fclusterdata", ([1.0, 2.0, 3.0], 1)),
        ("inconsistent", (Z3, 1.5)),
        ("inconsistent", (-Z3,)),
        ("leaves_list", (Z3.astype(int),)),
        ("cut_tree", (Z3, 2, 1.0)),
        ("cophenet", (Z3, [1.0] * 6)),
    ],
)
def test_bad_arguments_raise_what_scipy_raises(name: str, arguments: tuple[Any, ...]) -> None:
    with pytest.raises((ValueError, TypeError)) as expected:
        getattr(theirs, name)(*arguments)
    with pytest.raises(expected.type):
        getattr(ours, name)(*arguments)


def test_a_square_of_distances_is_warned_of_at_the_callers_line() -> None:
    with pytest.warns(theirs.ClusterWarning, match="uncondensed") as caught:
        ours.linkage(squareform(pdist(noise(5, 2))))
    assert caught[0].filename == __file__


def length_of(order: Any, X: Any) -> float:
    return float(np.linalg.norm(np.diff(X[order], axis=0), axis=1).sum())


def least_length(Z: Any, X: Any) -> float:
    orders = [[[item]] for item in range(len(X))]
    for first, second in Z[:, :2].astype(int):
        pairs = itertools.product(orders[first], orders[second])
        orders.append([order for a, b in pairs for order in (a + b, b + a)])
    return min(length_of(order, X) for order in orders[-1])


def test_our_leaf_order_is_optimal_where_scipys_is_not() -> None:
    scipys_misses = 0
    for seed in range(12):
        X = noise(10, 3, seed)
        Z = theirs.average(X)
        least = least_length(Z, X)
        for ordered in [ours.optimal_leaf_ordering(Z, X), ours.linkage(X, "average", "e", True)]:
            assert length_of(theirs.leaves_list(ordered), X) == pytest.approx(least)
            assert_same(theirs.cophenet(ordered), theirs.cophenet(Z))
        their_order = theirs.leaves_list(theirs.optimal_leaf_ordering(Z, X))
        scipys_misses += length_of(their_order, X) > least + 1e-9
    assert scipys_misses > 0


def test_cut_tree_gives_the_clusters_asked_for_where_scipy_does_not() -> None:
    Z = theirs.centroid(noise(30, 8))
    counts = np.arange(30, 0, -1)
    assert_array_equal([len(set(column)) for column in ours.cut_tree(Z).T], counts)
    assert [len(set(column)) for column in theirs.cut_tree(Z).T] != counts.tolist()
    assert ours.cut_tree(Z3, [2, 3]).T.tolist() == [[0, 0, 1], [0, 1, 2]]
    assert theirs.cut_tree(Z3, [2, 3]).T.tolist() != [[0, 0, 1], [0, 1, 2]]


def test_maxclust_finds_the_lowest_threshold_in_any_order_of_rows() -> None:
    Z = np.array([[0, 1, 5.0, 2], [2, 3, 1.0, 2], [4, 5, 3.0, 2], [6, 7, 6.0, 4], [8, 9, 7.0, 6]])
    assert [ours.fcluster(Z, k, "maxclust").max() for k in range(1, 7)] == [1, 2, 3, 4, 5, 6]
    assert [theirs.fcluster(Z, k, "maxclust").max() for k in range(1, 7)] != [1, 2, 3, 4, 5, 6]


def test_inconsistency_keeps_its_digits_where_scipys_does_not() -> None:
    far = Z3.copy()
    far[:, 2] += 1e9
    assert ours.inconsistent(far)[1, 3] == pytest.approx(0.5**0.5)
    assert theirs.inconsistent(far)[1, 3] != pytest.approx(0.5**0.5)


def test_a_negative_distance_is_refused_where_scipy_makes_an_invalid_tree() -> None:
    assert not theirs.is_valid_linkage(theirs.linkage([-1.0, 2.0, 3.0]))
    with pytest.raises(ValueError, match="between row 0 and row 1 is -1"):
        ours.linkage([-1.0, 2.0, 3.0])


def test_scipy_and_seaborn_draw_our_trees_in_the_optimal_order() -> None:
    X = noise(10, 4)
    Z = ours.linkage(X, "ward", optimal_ordering=True)
    drawn = ours.dendrogram(Z)["leaves"]
    grid = seaborn.clustermap(X, row_linkage=Z, col_linkage=ours.average(X.T))
    plt.close("all")
    assert grid.dendrogram_row.reordered_ind == drawn
    assert length_of(drawn, X) == pytest.approx(least_length(Z, X))
    assert length_of(drawn, X) < length_of(ours.leaves_list(ours.ward(X)), X)
