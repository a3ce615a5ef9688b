"""Prints seeded inputs with SciPy's and scikit-learn's results, and saves sample files."""

import json
import sys
from pathlib import Path
from typing import Any

import dendropy
import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial import distance
from scipy.stats import rankdata
from sklearn import decomposition, metrics
from sklearn.feature_extraction.text import TfidfVectorizer

WEIGHTED = "euclidean sqeuclidean cityblock chebyshev cosine correlation canberra braycurtis"
UNWEIGHTED = "seuclidean mahalanobis jensenshannon"
SETS = "hamming jaccard dice rogerstanimoto russellrao sokalsneath yule"
METHODS = "single complete average weighted ward centroid median"
TEXTS = ["the cat sat on the mat", "a dog and a cat", "the dog ate the bone and the mat"]
NEWICK = [
    "((a_b:0.5,'Poe''s':1e-3)90:2,(c,d,e)named:1)root:0.25;",
    "[&R] ( 'x, y' [a;[nested] comment] : 1 ,\n (\u03a9:2,'(z)':3):4 );",
    "(((one)),two);",
    "alone;",
]

random = np.random.default_rng(1)


def distances() -> dict[str, Any]:
    rows = random.gamma(2.0, size=(12, 5)).round(3)
    present = random.random((12, 70)) < 0.4
    places = random.uniform([-90, -180], [90, 180], (12, 2)).round(2)
    weights = np.tile([0.5, 2.0, 0.0, 1.0, 3.25], 14)
    plain = {name: distance.pdist(rows, name) for name in f"{WEIGHTED} {UNWEIGHTED}".split()}
    weighted = {name: distance.pdist(rows, name, w=weights[:5]) for name in WEIGHTED.split()}
    for p in [0.5, 3]:
        plain[f"minkowski {p}"] = distance.pdist(rows, "minkowski", p=p)
        weighted[f"minkowski {p}"] = distance.pdist(rows, "minkowski", p=p, w=weights[:5])
    plain["total-variation"] = plain["cityblock"] / 2
    plain["spearman"] = distance.pdist(rankdata(rows, axis=1), "correlation")
    angles = metrics.pairwise.haversine_distances(np.radians(places))
    return {
        "rows": rows,
        "plain": plain,
        "weights": weights,
        "weighted": weighted,
        "across": {name: distance.cdist(rows[:5], rows[5:], name) for name in UNWEIGHTED.split()},
        "present": present.astype(int),
        "sets": {name: distance.pdist(present, name) for name in SETS.split()},
        "weighted_sets": {name: distance.pdist(present, name, w=weights) for name in SETS.split()},
        "places": places,
        "kilometres": 6371.0088 * angles[np.triu_indices(12, 1)],
    }


def clustering() -> dict[str, Any]:
    centres = random.normal(0, 2, (4, 6))
    points = (centres[random.integers(4, size=70)] + random.normal(size=(70, 6))).round(4)
    trees = {method: hierarchy.linkage(points, method) for method in METHODS.split()}
    cuts = [hierarchy.fcluster(trees["average"], k, "maxclust") for k in range(2, 9)]
    truth = random.integers(3, size=70) * (points[:, 0] > 0)
    pca = decomposition.PCA(2).fit(points)
    return {
        "points": points,
        "trees": trees,
        "cophenetic": hierarchy.cophenet(trees["centroid"], distance.pdist(points))[0],
        "inconsistent": hierarchy.fcluster(trees["average"], 1.1, "inconsistent", depth=3),
        "silhouettes": [metrics.silhouette_samples(points, cut) for cut in cuts],
        "calinski_harabasz": [metrics.calinski_harabasz_score(points, cut) for cut in cuts],
        "davies_bouldin": [metrics.davies_bouldin_score(points, cut) for cut in cuts],
        "truth": truth,
        "adjusted_rand": [metrics.adjusted_rand_score(truth, cut) for cut in cuts],
        "pca": pca.transform(points),
        "pca_shares": pca.explained_variance_ratio_,
        "factors": decomposition.FactorAnalysis(2, svd_method="lapack").fit_transform(points),
    }


def terms() -> dict[str, Any]:
    vectorizer = TfidfVectorizer(token_pattern=r"\w+")
    cells = vectorizer.fit_transform(TEXTS).toarray().T
    return {
        "texts": TEXTS,
        "tfidf": dict(zip(vectorizer.get_feature_names_out(), cells, strict=True)),
    }


def newick(text: str) -> dict[str, Any]:
    tree = dendropy.Tree.get(data=text, schema="newick", preserve_underscores=True)
    nodes = [
        [node.taxon.label if node.taxon else node.label, node.edge.length, len(node.child_nodes())]
        for node in tree.preorder_node_iter()
    ]
    return {"text": text, "nodes": nodes}


def save_files(folder: Path) -> None:
    frame = pd.DataFrame({"name": ["007", "NA", "c"], "x": [1.5, 2, 4], "y": [7, 9, 3]})
    for name, engine in [("table.xlsx", "openpyxl"), ("table.ods", "odf")]:
        with pd.ExcelWriter(folder / name, engine=engine) as writer:
            frame.to_excel(writer, sheet_name="First", index=False, startrow=2, startcol=1)
            frame[["name", "y"]].to_excel(writer, sheet_name="Second", index=False)
    ratios = ["=B2/C2", "=B3/C3", "=B4/C4"]
    frame.assign(ratio=ratios).to_excel(folder / "formulas.xlsx", index=False)
    with pd.ExcelWriter(folder / "stray-cell.xlsx") as writer:
        frame.assign(x=[1, 3, 4], y=[2, 5, 9]).to_excel(writer, index=False)
        writer.sheets["Sheet1"]["XFD1048576"] = " "
    cells = np.array([[1, 0, 5], [0, 7, 100]])
    for name, kind in [("half", "<f2"), ("big-endian", ">i4"), ("bytes", "u1")]:
        np.save(folder / f"{name}.npy", np.asfortranarray(cells.astype(kind)))


save_files(Path(sys.argv[1]))
results = distances() | clustering() | terms() | {"newick": [newick(text) for text in NEWICK]}
print(json.dumps(results, default=lambda array: array.tolist()))
