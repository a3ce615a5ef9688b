"""Times each function of the Python package beside its peers: package.py [FOLDER] [ROWS...].

It fails if their results differ. FOLDER may hold ROWS.npy, the points to take, and ROWS.json, the
seconds that the same work takes when it is called from Rust.
"""

import json
import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cladix
import fastcluster
import numpy as np
import scipy.cluster.hierarchy
import scipy.spatial.distance
import sklearn.cluster
from sklearn.metrics import adjusted_rand_score

SIZES = [10, 100, 2000, 20_000]
COLUMNS = 16
# SciPy's optimal order of more rows takes hours.
MOST_TO_ORDER = 2000
ENOUGH_SECONDS = 0.5

Call = Callable[[], Any]
# Some work, our call, the peers' calls, and whether two results agree.
Work = tuple[str, Call, dict[str, Call], Callable[[Any, Any], bool]]


def are_close(ours: Any, theirs: Any) -> bool:
    step = 1 + np.size(ours) // 10**6
    return bool(np.allclose(np.ravel(ours)[::step], np.ravel(theirs)[::step], rtol=1e-6, atol=1e-9))


def works(X: Any) -> Iterator[Work]:
    def of(module: str, name: str, work: str, *arguments: Any, agree: Any = are_close) -> Work:
        theirs = scipy.cluster.hierarchy if module == "hierarchy" else scipy.spatial.distance
        peers: dict[str, Call] = {"SciPy": partial(getattr(theirs, name), *arguments)}
        if name == "linkage":
            peers["fastcluster"] = partial(fastcluster.linkage, *arguments)
            if arguments[0].ndim == 2 and arguments[1] in ("single", "ward"):
                peers["fastcluster, vectors"] = partial(fastcluster.linkage_vector, *arguments)
        ours = partial(getattr(getattr(cladix, module), name), *arguments)
        return f"{name}{work}", ours, peers, agree

    def is_no_longer(ours: Any, theirs: Any) -> bool:
        orders = [scipy.cluster.hierarchy.leaves_list(Z) for Z in (ours, theirs)]
        lengths = [np.linalg.norm(np.diff(X[order], axis=0), axis=1).sum() for order in orders]
        return bool(lengths[0] <= lengths[1] * (1 + 1e-9))

    y = cladix.distance.pdist(X)
    Z = cladix.hierarchy.ward(X)
    for method in ["single", "average", "ward"]:
        yield of("hierarchy", "linkage", f" of rows, {method}", X, method)
        yield of("hierarchy", "linkage", f" of distances, {method}", y, method)
    yield of("distance", "pdist", "", X)
    yield of("distance", "pdist", ", cosine", X, "cosine")
    yield of("distance", "cdist", " of two halves", X[: len(X) // 2], X[len(X) // 2 :])
    yield of("distance", "cdist", " of one row", X[:1], X)
    yield of("hierarchy", "fcluster", "", Z, 5, "maxclust")
    yield of("hierarchy", "fclusterdata", "", X, 1.0)
    yield of("hierarchy", "cut_tree", "", Z, 5)
    yield of("hierarchy", "cophenet", "", Z)
    yield of("hierarchy", "inconsistent", "", Z)
    yield of("hierarchy", "leaves_list", "", Z)
    if len(X) <= MOST_TO_ORDER:
        yield of("hierarchy", "optimal_leaf_ordering", "", Z, y, agree=is_no_longer)
    # Only without core distances does HDBSCAN have no ties to settle.
    hdbscan = {"min_cluster_size": 3, "min_samples": 1, "copy": True}
    for name, settings in [("AgglomerativeClustering", {}), ("HDBSCAN", hdbscan)]:
        ours, theirs = (
            getattr(each, name)(**settings) for each in (cladix.sklearn, sklearn.cluster)
        )
        peers: dict[str, Call] = {"scikit-learn": partial(theirs.fit_predict, X)}
        yield name, partial(ours.fit_predict, X), peers, lambda a, b: adjusted_rand_score(a, b) == 1


def timed(call: Call) -> tuple[float, Any]:
    """The best time of one call, and its result."""
    start = timeit.default_timer()
    result = call()
    first = timeit.default_timer() - start
    if first > 4 * ENOUGH_SECONDS:
        return first, result
    number = max(int(0.002 / first), 1)
    repeat = min(max(int(ENOUGH_SECONDS / first / number), 2), 30)
    return min(timeit.repeat(call, number=number, repeat=repeat)) / number, result


def shown(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.1f} {unit}"


def main() -> None:
    folder = Path(next((word for word in sys.argv[1:] if not word.isdigit()), "."))
    for rows in [int(word) for word in sys.argv[1:] if word.isdigit()] or SIZES:
        points, times = folder / f"{rows}.npy", folder / f"{rows}.json"
        noise = np.random.default_rng(0).normal(size=(rows, COLUMNS))
        X = np.load(points) if points.exists() else noise
        from_rust = json.loads(times.read_text()) if times.exists() else {}
        for work, call, peers, agree in works(X):
            ours, result = timed(call)
            theirs = {}
            for peer, peers_call in peers.items():
                theirs[peer], expected = timed(peers_call)
                if not agree(result, expected):
                    sys.exit(f"{work} of {rows} rows differs from {peer}")
                del expected
            peer = min(theirs, key=theirs.__getitem__)
            beside = [(peer, theirs[peer])]
            beside += [("our Rust call", from_rust[work])] if work in from_rust else []
            for peer, time in beside:
                cells = [peer, shown(time), shown(ours), f"{time / ours:.2f}×", "", ""]
                print(f"| Y1 {work}, {rows} × {X.shape[1]} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
