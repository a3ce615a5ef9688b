"""`cladix.sklearn` gives what scikit-learn gives, and fits in with the rest of it."""

import pickle
from typing import Any

import cladix.sklearn as ours
import numpy as np
import pytest
import sklearn.cluster as theirs
from conftest import noise
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import kneighbors_graph
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

LINKAGES = ["ward", "complete", "average", "single"]
BLOBS, GROUPS = make_blobs(300, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        ours.AgglomerativeClustering(),
        ours.AgglomerativeClustering(linkage="average", metric="manhattan"),
        ours.FeatureAgglomeration(),
        ours.HDBSCAN(),
    ],
    ids=str,
)
def test_check_estimator(estimator: Any) -> None:
    check_estimator(estimator)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("is_connected", [False, True])
@pytest.mark.parametrize(
    "cut", [{"n_clusters": 7}, {"n_clusters": 120}, {"n_clusters": None, "distance_threshold": 1.2}]
)
def test_the_same_labels_and_tree(linkage: str, is_connected: bool, cut: dict[str, Any]) -> None:
    X = noise(200, 4)
    settings = {"linkage": linkage, "compute_distances": True, **cut}
    if is_connected:
        settings["connectivity"] = kneighbors_graph(X, 6)
    found = ours.AgglomerativeClustering(**settings).fit(X)
    expected = theirs.AgglomerativeClustering(**settings).fit(X)
    assert found.n_clusters_ == expected.n_clusters_
    if linkage == "single":
        # scikit-learn's numbers follow the order of the children, which there is its search's.
        assert adjusted_rand_score(found.labels_, expected.labels_) == 1
    else:
        assert_array_equal(found.labels_, expected.labels_, strict=True)
    merges = len(found.children_)
    assert_array_equal(found.children_, np.sort(expected.children_[:merges]), strict=True)
    assert_allclose(found.distances_, expected.distances_[:merges])


@pytest.mark.parametrize("linkage", LINKAGES[1:])
def test_precomputed_distances_may_be_negative(linkage: str) -> None:
    X = noise(50, 6)
    settings: dict[str, Any] = {"n_clusters": 5, "linkage": linkage, "metric": "precomputed"}
    found = ours.AgglomerativeClustering(**settings).fit(-X @ X.T)
    assert_array_equal(
        found.labels_, theirs.AgglomerativeClustering(**settings).fit(-X @ X.T).labels_
    )


@pytest.mark.parametrize("linkage", LINKAGES)
def test_a_weight_is_so_many_copies(linkage: str) -> None:
    X = noise(60, 3)
    weights = np.random.default_rng(1).integers(4, size=60)
    settings: dict[str, Any] = {"n_clusters": 6, "linkage": linkage, "compute_distances": True}
    found = ours.AgglomerativeClustering(**settings).fit(X, sample_weight=weights)
    expected = theirs.AgglomerativeClustering(**settings).fit(X.repeat(weights, axis=0))
    assert adjusted_rand_score(found.labels_.repeat(weights), expected.labels_) == 1
    assert_allclose(found.distances_, expected.distances_[expected.distances_ > 1e-9])
    assert_array_equal(np.sort(found.children_[found.children_ < 60]), np.flatnonzero(weights))
    assert_array_equal(found.labels_[weights == 0], found.predict(X[weights == 0]))


@pytest.mark.parametrize("linkage", LINKAGES)
def test_predict_goes_by_the_linkage(linkage: str) -> None:
    X = noise(80, 3)
    new = 2 * noise(200, 3, seed=1)
    fitted = ours.AgglomerativeClustering(5, linkage=linkage).fit(X)
    clusters = [X[fitted.labels_ == label] for label in range(5)]
    if linkage == "ward":
        clusters = [members.mean(axis=0, keepdims=True) for members in clusters]
    reduce: Any = {"single": np.min, "complete": np.max}.get(linkage, np.mean)
    expected = np.argmin([reduce(cdist(new, members), axis=1) for members in clusters], axis=0)
    assert_array_equal(fitted.predict(new), expected)
    assert_array_equal(pickle.loads(pickle.dumps(fitted)).predict(new), expected)
    if linkage != "ward":
        given = ours.AgglomerativeClustering(5, linkage=linkage, metric="precomputed")
        assert_array_equal(given.fit(cdist(X, X)).predict(cdist(new, X)), expected)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"metric": "manhattan", "cluster_selection_method": "leaf"},
        {"metric": "haversine"},
        {"metric": "minkowski", "metric_params": {"p": 3}},
        {"metric": "seuclidean", "metric_params": {"V": np.array([1.0, 4.0])}},
        {"metric": "mahalanobis", "metric_params": {"V": np.array([[2.0, 1.0], [1.0, 2.0]])}},
        {"max_cluster_size": 40},
    ],
    ids=str,
)
def test_hdbscan_is_scikit_learns_where_there_are_no_ties(settings: dict[str, Any]) -> None:
    X = BLOBS / 3
    settings = {"min_cluster_size": 8, "min_samples": 1, "copy": True, **settings}
    found = ours.HDBSCAN(**settings).fit(X)
    expected = theirs.HDBSCAN(**settings).fit(X)
    assert adjusted_rand_score(found.labels_, expected.labels_) == 1
    assert_array_equal(found.labels_ == -1, expected.labels_ == -1)
    assert_allclose(found.probabilities_, expected.probabilities_)


@pytest.mark.parametrize("alpha", [1.0, 1.5])
def test_dbscan_clustering_depends_on_no_ties(alpha: float) -> None:
    found = ours.HDBSCAN(10, alpha=alpha).fit(BLOBS).dbscan_clustering(0.6)
    expected = theirs.HDBSCAN(10, alpha=alpha, copy=True).fit(BLOBS).dbscan_clustering(0.6)
    assert adjusted_rand_score(found, expected) == 1
    assert_array_equal(found == -1, expected == -1)


def test_hdbscan_predicts_noise_for_what_is_far_from_every_cluster() -> None:
    new = np.array([[0, 0], [9, 0], [0, 9], [50, 50], [np.inf, 0], [np.nan, 0]])
    fitted = ours.HDBSCAN(20).fit(np.vstack([BLOBS, [[-40, 0]]]))
    expected = [fitted.labels_[:-1][GROUPS == group][0] for group in range(3)] + [-1, -2, -3]
    assert fitted.predict(new).tolist() == expected
    assert pickle.loads(pickle.dumps(fitted)).predict(csr_array(new)).tolist() == expected


def test_hdbscan_leaves_given_distances_alone_where_scikit_learn_overwrites_them() -> None:
    given = cdist(BLOBS, BLOBS)
    fitted = ours.HDBSCAN(20, metric="precomputed", copy=False).fit(given)
    assert_array_equal(given, cdist(BLOBS, BLOBS))
    assert_array_equal(fitted.predict(given[:30]), fitted.labels_[:30])
    theirs.HDBSCAN(20, metric="precomputed", copy=False).fit(given)
    assert not np.array_equal(given, cdist(BLOBS, BLOBS))


@pytest.mark.parametrize(
    ("estimator", "name", "values"),
    [
        (ours.AgglomerativeClustering(n_jobs=1), "n_clusters", [2, 3, 5]),
        (ours.HDBSCAN(n_jobs=-1), "min_cluster_size", [150, 20]),
    ],
)
def test_in_a_pipeline_and_a_grid_search(estimator: Any, name: str, values: list[int]) -> None:
    key = f"{type(estimator).__name__.lower()}__{name}"
    pipeline = make_pipeline(StandardScaler(), estimator)
    search = GridSearchCV(pipeline, {key: values}, scoring="adjusted_rand_score", cv=3)
    assert search.fit(BLOBS, GROUPS).best_params_ == {key: values[1]}
    assert search.best_score_ > 0.95
