"""Prints scikit-learn's HDBSCAN of seeded inputs: its tree, and its clusters under each setting."""

import json
from typing import Any

import numpy as np
from sklearn.cluster import HDBSCAN

# None has an epsilon, with which scikit-learn 1.9 fails under NumPy 2.4 if it joins any clusters.
CUTS: list[dict[str, Any]] = [
    {"min_cluster_size": 3},
    {"min_cluster_size": 10},
    {"min_cluster_size": 4, "cluster_selection_method": "leaf"},
    {"min_cluster_size": 4, "max_cluster_size": 20},
    {"min_cluster_size": 8, "allow_single_cluster": True},
]


def groups(seed: int, columns: int) -> Any:
    """Three groups of unequal density, among scattered points."""
    random = np.random.default_rng(seed)
    parts = [
        random.normal(centre, spread, (size, columns))
        for centre, spread, size in [(0, 0.4, 30), (2, 0.6, 25), (7, 1.0, 25)]
    ]
    return random.permutation(np.vstack([*parts, random.uniform(-3, 10, (12, columns))]))


def case(rows: Any, metric: str, min_samples: int, alpha: float = 1.0) -> dict[str, Any]:
    rows = rows.round(6)
    shared = {"metric": metric, "min_samples": min_samples, "alpha": alpha}
    fits = [HDBSCAN(**shared, **cut, copy=True).fit(rows) for cut in CUTS]
    cuts = [
        cut | {"labels": fit.labels_.tolist(), "strengths": fit.probabilities_.round(9).tolist()}
        for cut, fit in zip(CUTS, fits, strict=True)
    ]
    tree = fits[0]._single_linkage_tree_.tolist()
    return shared | {"rows": rows.tolist(), "tree": tree, "cuts": cuts}


CASES = {
    "plane": case(groups(1, 2), "euclidean", 5),
    "single linkage": case(groups(2, 3), "euclidean", 1),
    "cityblock": case(groups(3, 2), "cityblock", 3),
    "alpha": case(groups(4, 2), "euclidean", 4, 1.5),
    "one cloud": case(np.random.default_rng(5).normal(size=(60, 4)), "euclidean", 4),
}
print(json.dumps(CASES, separators=(",", ":")))
