"""The peer for assigning new rows: see harness.py."""

from collections.abc import Iterator

import numpy as np
from sklearn.neighbors import NearestCentroid

from harness import Peer, job, main, points


@job
def nearest_centroid(fitted: str, dtype: str) -> Iterator[Peer]:
    """The first rows are fitted, by the clusters in the last column, and the others assigned."""
    table, count = points(), int(fitted)
    model = NearestCentroid().fit(table[:count, :-1].astype(dtype), table[:count, -1])
    new = np.ascontiguousarray(table[count:, :-1], dtype=dtype)
    del table
    yield "NearestCentroid", lambda: new, model.predict


if __name__ == "__main__":
    main()
