"""Times two Dask workers of one thread beside two threads of one process: spread.py EMBEDDINGS.

It fails if their results differ in any bit. Each tree's row also says what went to and from the
workers, and the processor time on each side. No number of workers shortens the client's.
"""

import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import cladix
import cladix.dask
import numpy as np
from cladix.dask._searches import Workers
from distributed import Client, LocalCluster, get_client
from sklearn.datasets import load_digits

WORKERS = 2
RUNS = 2
REPLICATES = 1000
TRAFFIC: Counter[str] = Counter()


def count_traffic(name: str) -> None:
    method = getattr(Workers, name)

    def counting(workers: Workers, *arguments: Any) -> Any:
        result = method(workers, *arguments)
        for value in (*arguments, *(result or ())):
            if isinstance(value, np.ndarray):
                TRAFFIC.update({name: value.nbytes, f"{name} calls": 1})
        return result

    setattr(Workers, name, counting)


def processor_times() -> tuple[float, float]:
    """That of this process, which has the scheduler too, and that of the workers."""
    return time.process_time(), sum(get_client().run(time.process_time).values())


def timed(call: Callable[[], Any]) -> tuple[float, float, float, Any]:
    """The seconds of one call, the `processor_times` in it, and its result."""
    TRAFFIC.clear()
    before = processor_times()
    start = time.perf_counter()
    result = call()
    seconds = time.perf_counter() - start
    after = processor_times()
    return seconds, after[0] - before[0], after[1] - before[1], result


def compare(work: str, local: Callable[[], Any], spread: Callable[[], Any]) -> None:
    here, there = [], []
    for _ in range(RUNS):
        with cladix.limit_threads(WORKERS):
            here.append(timed(local))
        there.append(timed(spread))
    if not np.array_equal(here[0][3], there[0][3]):
        sys.exit(f"{work} differs on Dask")
    alone = min(run[0] for run in here)
    seconds, busy, elsewhere = min(run[:3] for run in there)
    facts = [f"client busy {busy:.1f} s", f"workers {elsewhere:.1f} s"]
    if TRAFFIC:
        facts.append(f"{TRAFFIC['submit calls']} tasks")
        for name, what in [("publish", "points"), ("submit", "queries"), ("receive", "lists")]:
            facts.append(f"{TRAFFIC[name] / 1e6:.0f} MB of {what}")
    cells = ["two threads", f"{alone:.1f} s", f"{seconds:.1f} s", f"{alone / seconds:.2f}×", "", ""]
    print(f"| G2 {work} ({', '.join(facts)}) |", " | ".join(cells), "|", flush=True)


def main() -> None:
    warnings.simplefilter("ignore", cladix.Note)
    for name in ["publish", "submit", "receive"]:
        count_traffic(name)
    rows = np.load(sys.argv[1]).astype(np.float32)
    digits = load_digits().data
    cluster = LocalCluster(n_workers=WORKERS, threads_per_worker=1, dashboard_address=None)
    with cluster, Client(cluster):
        for job in [("ward", "euclidean"), ("average", "cosine"), ("single", "euclidean")]:
            compare(
                f"{', '.join(job)}, {len(rows)} × {rows.shape[1]}",
                partial(cladix.hierarchy.linkage, rows, *job),
                partial(cladix.dask.linkage, rows, *job),
            )
        compare(
            f"{REPLICATES} bootstrap replicates, {len(digits)} × {digits.shape[1]}",
            lambda: cladix.run("consensus", digits, iterations=REPLICATES).table()["support"],
            lambda: cladix.dask.consensus(digits, iterations=REPLICATES).table()["support"],
        )


if __name__ == "__main__":
    main()
