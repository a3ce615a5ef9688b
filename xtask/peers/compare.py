"""The peers of distances, linkage, trees and files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import fastcluster
import numpy as np
import pandas as pd
import quitefastmst
from scipy.cluster import hierarchy
from scipy.io import mmread
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata
from sklearn import decomposition, metrics
from sklearn.feature_extraction.text import CountVectorizer

from harness import Peer, job, main, points


def upper(square: Any) -> Any:
    return squareform(square, checks=False)


@job
def distances(metric: str) -> Iterator[Peer]:
    if metric == "spearman":
        yield "SciPy", points, lambda x: pdist(rankdata(x, axis=1), "correlation")
    elif metric == "abs-correlation":
        yield "SciPy", points, lambda x: 1 - abs(1 - pdist(x, "correlation"))
    elif metric == "total-variation":
        yield "SciPy", points, lambda x: pdist(x, "cityblock") / 2
    elif metric == "minkowski":
        yield "SciPy", points, lambda x: pdist(x, metric, p=3)
    elif metric == "haversine":
        angles = metrics.pairwise.haversine_distances
        yield "scikit-learn", points, lambda x: 6371.0088 * upper(angles(np.radians(x)))
    else:
        yield "SciPy", points, lambda x: pdist(x, metric)


@job
def sets(metric: str) -> Iterator[Peer]:
    yield "SciPy", lambda: points() != 0, lambda x: pdist(x, metric)


@job
def blas() -> Iterator[Peer]:
    yield "scikit-learn", points, metrics.euclidean_distances


@job
def from_matrix(method: str) -> Iterator[Peer]:
    def fast(matrix: Any) -> Any:
        return fastcluster.linkage(matrix, method, preserve_input=False)

    yield "fastcluster", lambda: pdist(points()), fast
    yield "SciPy", lambda: pdist(points()), lambda matrix: hierarchy.linkage(matrix, method)


@job
def from_points(method: str, metric: str, forms: str) -> Iterator[Peer]:
    if "matrix" in forms:
        yield "fastcluster", points, lambda x: fastcluster.linkage(x, method, metric)
    if "vector" in forms and method in ["single", "ward", "centroid", "median"]:
        yield "fastcluster vector", points, lambda x: fastcluster.linkage_vector(x, method, metric)


@job
def embeddings(method: str, metric: str) -> Iterator[Peer]:
    def exact(x: Any) -> Any:
        return fastcluster.linkage(x, method, metric)[:, 2]

    def by_product(x: Any) -> Any:
        if metric == "cosine":
            x = x / np.linalg.norm(x, axis=1, keepdims=True)
        squares = np.einsum("ij,ij->i", x, x)
        matrix = np.empty(len(x) * (len(x) - 1) // 2)
        filled = 0
        # Only the upper triangle is computed, a band at a time.
        for top in range(0, len(x), 512):
            band = x[top : top + 512] @ x[top:].T
            if metric == "cosine":
                np.subtract(1, band, out=band)
            else:
                band *= -2
                band += squares[top:]
                band += squares[top : top + 512, None]
            np.maximum(band, 0, out=band)
            if metric != "cosine":
                np.sqrt(band, out=band)
            for row, distances in enumerate(band):
                later = distances[row + 1 :]
                matrix[filled : filled + len(later)] = later
                filled += len(later)
        return fastcluster.linkage(matrix, method, preserve_input=False)[:, 2]

    yield "fastcluster", points, exact
    yield "f32 product, fastcluster", lambda: points().astype(np.float32), by_product


@job
def spanning_tree() -> Iterator[Peer]:
    yield "quitefastmst", points, lambda x: quitefastmst.mst_euclid(x)[0]


def average_tree() -> tuple[Any, Any]:
    matrix = pdist(points())
    return fastcluster.linkage(matrix, "average"), matrix


@job
def leaf_order() -> Iterator[Peer]:
    yield (
        "SciPy",
        average_tree,
        lambda x: hierarchy.leaves_list(hierarchy.optimal_leaf_ordering(*x)),
    )


@job
def cut(clusters: str) -> Iterator[Peer]:
    merges = average_tree()[0]
    yield "SciPy", lambda: merges, lambda x: hierarchy.fcluster(x, int(clusters), "maxclust")


@job
def cophenetic() -> Iterator[Peer]:
    yield "SciPy", average_tree, lambda x: hierarchy.cophenet(*x)[0]


@job
def silhouette(clusters: str) -> Iterator[Peer]:
    labelled = points(), hierarchy.fcluster(average_tree()[0], int(clusters), "maxclust")
    yield "scikit-learn", lambda: labelled, lambda x: metrics.silhouette_score(*x)


@job
def components() -> Iterator[Peer]:
    yield "scikit-learn", points, lambda x: decomposition.PCA(2).fit(x).explained_variance_ratio_


@job
def subsamples(iterations: str, share: str) -> Iterator[Peer]:
    def loop(x: Any) -> Any:
        random, width = np.random.default_rng(1), x.shape[1]
        draws = (
            random.permutation(width)[: round(float(share) * width)] for _ in range(int(iterations))
        )
        return np.mean(
            [hierarchy.linkage(x.take(draw, axis=1), "average")[-1, 2] for draw in draws]
        )

    yield "SciPy loop", points, loop


@job
def read_csv(path: str) -> Iterator[Peer]:
    yield "pandas", lambda: path, pd.read_csv


@job
def texts(folder: str) -> Iterator[Peer]:
    def tree(paths: list[Path]) -> Any:
        counts = CountVectorizer(input="filename", token_pattern=r"\w+").fit_transform(paths)
        top = np.argsort(-np.asarray(counts.sum(axis=0)).ravel(), kind="stable")[:500]
        shares = counts[:, top].toarray() / np.asarray(counts.sum(axis=1))
        weights = (len(top) + 1 - np.arange(len(top))) / len(top) / shares.std(axis=0, ddof=1)
        return hierarchy.linkage(pdist(shares * weights, "cityblock"), "ward")

    yield "scikit-learn, SciPy", lambda: sorted(Path(folder).glob("*.txt")), tree


@job
def sparse_cosine(path: str) -> Iterator[Peer]:
    def tree(path: str) -> Any:
        square = metrics.pairwise_distances(mmread(path).T.tocsr(), metric="cosine")
        return hierarchy.linkage(upper(square), "average")

    yield "scikit-learn, SciPy", lambda: path, tree


main()
