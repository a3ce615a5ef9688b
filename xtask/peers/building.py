"""The peers for constrained trees, and the real data that comes with them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.cluster import ward_tree
from sklearn.datasets import load_digits, load_sample_image
from sklearn.feature_extraction.image import grid_to_graph

from harness import Peer, job, main, points


@job
def photograph() -> Iterator[Peer]:
    yield "pixels", lambda: "china.jpg", load_sample_image


@job
def digits() -> Iterator[Peer]:
    yield "digits", load_digits, lambda loaded: loaded.data


@job
def ward_on_grid(height: str, width: str) -> Iterator[Peer]:
    def work(pixels: Any) -> Any:
        graph = grid_to_graph(int(height), int(width))
        children, _, _, _, heights = ward_tree(pixels, connectivity=graph, return_distance=True)
        return np.c_[np.sort(children), heights]

    yield "scikit-learn", points, work


if __name__ == "__main__":
    main()
