"""Times cuhc on the rows that the GPU's benchmark read or wrote: gpu.py FILE."""

import sys
import time

import cuhc
import numpy as np

RUNS = 3

rows = np.fromfile(sys.argv[1], "<f4").reshape(-1, 384)
for method, metric in [("ward", "euclidean"), ("single", "euclidean"), ("average", "cosine")]:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        cuhc.linkage(rows, method=method, metric=metric)
        times.append(time.perf_counter() - start)
    print(f"{method}, {metric}, {len(rows)} rows: cuhc {min(times):.3f}s", flush=True)
