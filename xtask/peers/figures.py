"""Times a peer's figure: figures.py dendrogram|unlabelled|clustermap FOLDER WIDTH HEIGHT DPI.

The table is FOLDER/input.npy, and the width and height are in inches. The trees are made off the
clock. The best time of three goes to standard output as JSON.
"""

import io
import json
import sys
import timeit
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import seaborn
from scipy.cluster import hierarchy

TABLE = np.load(Path(sys.argv[2]) / "input.npy")
WIDTH, HEIGHT, DPI = map(float, sys.argv[3:])
ROWS, COLUMNS = hierarchy.linkage(TABLE, "average"), hierarchy.linkage(TABLE.T, "average")


def save() -> None:
    plt.savefig(io.BytesIO(), format="png", dpi=DPI)
    plt.close()


def dendrogram(labels: bool = True) -> None:
    plt.figure(figsize=(WIDTH, HEIGHT))
    hierarchy.dendrogram(ROWS, no_labels=not labels)
    save()


def clustermap() -> None:
    seaborn.clustermap(TABLE, row_linkage=ROWS, col_linkage=COLUMNS, figsize=(WIDTH, HEIGHT))
    save()


plt.switch_backend("agg")
name, work = {
    "dendrogram": ("SciPy, matplotlib", dendrogram),
    "unlabelled": ("SciPy, matplotlib", lambda: dendrogram(labels=False)),
    "clustermap": ("seaborn", clustermap),
}[sys.argv[1]]
print(json.dumps({"name": name, "seconds": min(timeit.repeat(work, number=1, repeat=3))}))
