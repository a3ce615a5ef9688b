"""Prints scikit-learn's components and word n-grams, and a tree from counts, as JSON."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

DATA = Path("examples/data")


def components(cells: Any, count: int) -> dict[str, Any]:
    pca = PCA(count, svd_solver="full")
    scores = pca.fit_transform(cells[2:])
    return {
        "cells": cells[2:].tolist(),
        "scores": scores.tolist(),
        "shares": pca.explained_variance_ratio_.tolist(),
        "new_cells": cells[:2].tolist(),
        "new_scores": pca.transform(cells[:2]).tolist(),
    }


def from_counts() -> dict[str, Any]:
    counts = pd.read_csv(DATA / "counts.csv", index_col=0).T
    logs = np.log1p(counts.div(counts.sum(axis=1), axis=0) * 10_000)
    genes = sorted(logs.var().nlargest(60).index)
    scores = PCA(5, svd_solver="full").fit_transform(logs[genes])
    return {
        "genes": genes,
        "first_row": logs[genes].iloc[0].tolist(),
        "tree": linkage(scores, "ward").tolist(),
    }


def terms() -> dict[str, Any]:
    lines = (DATA / "sentences.txt").read_text().splitlines()[:6]
    pairs = CountVectorizer(ngram_range=(2, 2), token_pattern="[a-z]+")
    counts = pairs.fit_transform(lines).toarray()
    tfidf = TfidfVectorizer(token_pattern="[a-z]+").fit(lines[:4])
    new = tfidf.transform(lines[4:]).toarray()
    return {
        "lines": lines,
        "pairs": dict(zip(pairs.get_feature_names_out(), counts.T.tolist(), strict=True)),
        "new_tfidf": dict(zip(tfidf.get_feature_names_out(), new.T.tolist(), strict=True)),
    }


random = np.random.default_rng(17)
stored = {
    "components": {
        "tall": components(random.poisson(0.7, (30, 6)), 4),
        "wide": components(random.poisson(0.4, (12, 40)), 5),
    },
    "from_counts": from_counts(),
    "terms": terms(),
}
print(json.dumps(stored, separators=(",", ":")))
