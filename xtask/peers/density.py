"""The peers of HDBSCAN. Each gives the heights of its tree, and then each row's cluster or -1."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from harness import Peer, job, main, points


@job
def fast(least_size: str) -> Iterator[Peer]:
    from fast_hdbscan import HDBSCAN

    def fit(rows: Any) -> Any:
        # Its min_samples leaves out the row itself.
        size = int(least_size)
        fitted = HDBSCAN(min_cluster_size=size, min_samples=size - 1).fit(rows)
        return np.concatenate([np.sort(fitted._min_spanning_tree[:, 2]), fitted.labels_])

    # The first call compiles it.
    fit(points()[:2000])
    yield "fast_hdbscan", points, fit


@job
def scikit_learn(least_size: str) -> Iterator[Peer]:
    from sklearn.cluster import HDBSCAN

    def fit(rows: Any) -> Any:
        fitted = HDBSCAN(min_cluster_size=int(least_size), copy=False, n_jobs=-1).fit(rows)
        return np.concatenate([fitted._single_linkage_tree_["value"], fitted.labels_])

    yield "scikit-learn", points, fit


main()
