"""Peers of the steps before the tree. See harness.py."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.io import mmread
from scipy.stats import rankdata
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from sklearn.utils.sparsefuncs import mean_variance_axis

from harness import Peer, job, main, points


@job
def counts_to_tree(file: str, features: str, components: str) -> Iterator[Peer]:
    def work(_: None) -> Any:
        cells = normalize(mmread(file).T.tocsr().astype(float), norm="l1", copy=False)
        cells.data = np.log1p(cells.data * 10_000)
        variances = mean_variance_axis(cells, axis=0)[1]
        kept = np.sort(np.argsort(-variances, kind="stable")[: int(features)])
        pca = PCA(int(components), svd_solver="arpack", random_state=0)
        return linkage(pca.fit_transform(cells[:, kept]), "ward")

    yield "SciPy and scikit-learn", lambda: None, work


def centred_logs(cells: Any) -> Any:
    logs = np.log(cells)
    return logs - logs.mean(axis=1, keepdims=True)


@job
def transform(name: str) -> Iterator[Peer]:
    transforms: dict[str, tuple[str, Callable[[Any], Any]]] = {
        "log1p": ("NumPy", np.log1p),
        "hellinger": ("scikit-learn", lambda cells: np.sqrt(normalize(cells, norm="l1"))),
        "clr": ("NumPy", centred_logs),
        "rank": ("SciPy", lambda cells: rankdata(cells, axis=0)),
    }
    peer, work = transforms[name]
    yield peer, points, work


@job
def top_features(count: str) -> Iterator[Peer]:
    def work(cells: Any) -> Any:
        return cells[:, np.sort(np.argsort(-cells.var(axis=0), kind="stable")[: int(count)])]

    yield "NumPy", points, work


@job
def components(count: str) -> Iterator[Peer]:
    # Its default for wide tables is a randomised solver, which is not exact.
    def work(cells: Any) -> Any:
        solver = "covariance_eigh" if cells.shape[0] >= cells.shape[1] else "full"
        return PCA(int(count), svd_solver=solver).fit_transform(cells)

    yield "scikit-learn", points, work


main()
