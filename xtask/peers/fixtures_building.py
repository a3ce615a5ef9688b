"""scikit-learn's trees under connectivity, printed as JSON for crates/testkit/fixtures."""

import json

import numpy as np
import sklearn
from scipy.sparse import coo_matrix
from sklearn.cluster import linkage_tree, ward_tree
from sklearn.feature_extraction.image import grid_to_graph
from sklearn.neighbors import kneighbors_graph

ITEMS = 48


def merges(children: np.ndarray, heights: np.ndarray) -> list[list[float]]:
    sizes = [1] * ITEMS
    rows = []
    for (left, right), height in zip(children.tolist(), heights.tolist(), strict=True):
        sizes.append(sizes[left] + sizes[right])
        rows.append([min(left, right), max(left, right), height, sizes[-1]])
    return rows


def case(points: np.ndarray, graph: coo_matrix) -> dict[str, object]:
    trees = {}
    for method in ["ward", "single", "complete", "average"]:
        options = {"connectivity": graph.copy(), "return_distance": True}
        if method == "ward":
            children, parts, _, _, heights = ward_tree(points, **options)
        else:
            children, parts, _, _, heights = linkage_tree(points, linkage=method, **options)
        assert parts == 1
        trees[method] = merges(children, heights)
    return {"edges": np.c_[graph.row, graph.col].tolist(), "trees": trees}


def main() -> None:
    points = np.random.default_rng(1).normal(size=(ITEMS, 3)).round(6)
    graphs = {
        "order": grid_to_graph(ITEMS, 1),
        "grid": grid_to_graph(6, 8),
        "knn:4": kneighbors_graph(points, 4),
    }
    cases = {name: case(points, coo_matrix(graph)) for name, graph in graphs.items()}
    print(json.dumps({"sklearn": sklearn.__version__, "points": points.tolist(), "graphs": cases}))


if __name__ == "__main__":
    main()
