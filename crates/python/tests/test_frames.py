"""Frames, series and arrays keep their meaning on the way in and out."""

import pickle
import warnings
from pathlib import Path
from typing import Any

import cladix
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.cluster.hierarchy as theirs
from conftest import DATA, noise
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

pytestmark = pytest.mark.filterwarnings("ignore::cladix.Note")

X = noise(12, 3)
NAMES = list("ABCDEFGHIJKL")
TEXTS = ["the cat sat on the mat", "a dog and a bone", "the cat and the mat", "a dog ate a bone"]


def named() -> Any:
    return pd.DataFrame(X, index=NAMES, columns=["u", "v", "w"])


@pytest.mark.parametrize("name", ["t", "u", None])
@pytest.mark.parametrize("label", ["n", "none", None])
def test_the_index_is_never_clustered(name: str | None, label: str | None) -> None:
    frame = named().assign(n=NAMES).set_axis(pd.Index(1000 * noise(12, 1, 1)[:, 0], name=name))
    result = cladix.cluster(frame, label=label)
    assert_allclose(result.linkage, theirs.average(X))
    assert result.labels == (NAMES if label == "n" else [str(x) for x in frame.index])
    turned = cladix.cluster(frame, label=label, transpose=True)
    assert_allclose(turned.linkage, theirs.average(X.T))


def test_a_result_is_apart_from_later_changes_to_the_frame() -> None:
    frame = named().assign(z=noise(12, 1, 2))[::-1].copy()
    result = cladix.cluster(frame)
    clusters = result.cut(k=3)
    consensus = result.consensus(iterations=9).text("nwk")
    frame["cluster"] = clusters["cluster"]
    assert list(cladix.cluster(frame).cut(k=2, with_data=True))[4:6] == ["cluster", "cluster.1"]
    frame.index = frame.index.sort_values()
    frame.loc["A", "u"] = 99
    assert_frame_equal(result.cut(k=3), clusters)
    assert result.consensus(iterations=9).text("nwk") == consensus


def test_paths_outlast_the_working_directory(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(DATA)
    result = cladix.cluster("sentences.npy", labels="sentences.txt")
    assert result.summary.startswith("sentences.npy")
    monkeypatch.chdir(tmp_path)
    assert list(result.cut(k=2, method="ward")["label"]) == result.labels


def test_a_series_is_matched_by_its_index() -> None:
    weights = pd.Series(1 + np.arange(12) % 4, NAMES)
    for dropped in [0, 1]:
        result = cladix.cluster(
            named(), method="ward", row_weights=weights[::-1], drop=NAMES[:dropped]
        )
        expected = theirs.ward(X[dropped:].repeat(weights[dropped:], axis=0))
        assert_allclose(result.linkage[:, 2], expected[dropped - 11 :, 2])
    with pytest.raises(cladix.DataError, match="index of `truth`"):
        cladix.cluster(named()).cut(k=2, truth=weights.reset_index(drop=True))


def test_rows_are_known_by_an_index_of_whole_numbers() -> None:
    assert_allclose(
        cladix.cluster(pd.DataFrame(X), drop=[3]).linkage, theirs.average(np.delete(X, 3, 0))
    )
    frame = pd.DataFrame(X, index=101 + 7 * np.arange(12))
    diets = pd.DataFrame({"diet": ["meat", "seeds"] * 6}, frame.index)[::-1]
    result = cladix.cluster(frame, annotations=diets)
    assert result.labels[:2] == ["101", "108"]
    assert "seeds" in result.dendrogram().text("svg")


def test_signs_in_text_are_kept() -> None:
    for dtype in [object, "string"]:
        assert_allclose(cladix.cluster(named().astype(dtype)).linkage, theirs.average(X))
    labels = ["=x", "-a", "-1", "'=y", "+b", "@c"]
    assert list(cladix.cluster(named()[:6].set_axis(labels)).cut(k=2)["label"]) == labels


def test_columns_without_names_go_by_position_and_never_shift() -> None:
    new = noise(9, 3, 1)
    clusters = cladix.cluster(X, method="ward").cut(k=4)["cluster"]
    centroids = np.array([X[clusters == cluster].mean(axis=0) for cluster in range(1, 5)])
    expected = 1 + ((new[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
    for known in [X, pd.DataFrame(X), named()]:
        model = cladix.cluster(known, method="ward").model(k=4)
        for rows in [new, pd.DataFrame(new), pd.DataFrame(new, columns=["u", "v", "w"])]:
            assert_array_equal(model.assign(rows)["cluster"], expected)
        for row in [new[0], new[0].tolist(), pd.Series(new[0], ["u", "v", "w"])]:
            assert_array_equal(model.assign(row)["cluster"], expected[:1])
        with pytest.raises(cladix.Error, match="expected 3 columns"):
            model.assign(pd.DataFrame(noise(9, 4)) if known is X else noise(9, 4))


def test_assign_gives_each_keyword_to_its_side_and_no_idle_warning() -> None:
    result = cladix.cluster(named())
    new = named()[:2] + np.outer([0, 50], np.ones(3))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assigned = result.assign(new, k=3, labels=["p", "q"])
    assert assigned["label"].tolist() == ["p", "q"]
    assert assigned["novel"].dtype == bool
    assert assigned["novel"].tolist() == [False, True]
    assert list(result.assign(new, k=3, with_data=True)) == [*new, "cluster", "distance", "novel"]


def test_rows_that_were_left_out_leave_the_types_alone() -> None:
    frame = pl.DataFrame({"x": [0.0, 9, None, 0.5, 9.5], "y": [0.0, 9, 3, 1, 8]})
    result = cladix.cluster(frame, missing="drop-rows", k=2)
    assert result.cut(with_data=True)["cluster"].dtype == pl.Int64
    assert result.assign(frame, with_data=True)["novel"].dtype == pl.Boolean
    assert (
        result.assign(pd.DataFrame(frame.to_dict(as_series=False)), with_data=True)["novel"].dtype
        == "boolean"
    )


def test_a_series_of_texts_keeps_its_index() -> None:
    texts = pd.Series(TEXTS, [40, 30, 20, 10])
    result = cladix.cluster(texts)
    assert result.cut(k=2)["cluster"].to_dict() == {40: 1, 30: 2, 20: 1, 10: 2}
    assert result.assign(texts[::-1], k=2)["cluster"].to_dict() == {40: 1, 30: 2, 20: 1, 10: 2}


def test_labels_may_be_given_as_values() -> None:
    labels = [*NAMES[:-1], ""]
    assert cladix.cluster(X, labels=labels).labels == labels
    assert cladix.cluster(named(), label=labels).labels == labels


def test_mistakes_are_told_at_once_in_the_users_terms() -> None:
    result = cladix.cluster(X)
    spoilt = named().astype(object)
    spoilt.loc["C", "v"] = "x"
    vectors = pd.DataFrame({"id": range(12), "text": NAMES, "vector": list(X)})
    strangers = pd.DataFrame({"diet": ["meat", "seeds"]}, ["p", "q"])
    cases: list[tuple[Any, str]] = [
        (lambda: cladix.cluster(spoilt), "^the data frame, at index C: "),
        (lambda: cladix.cluster(vectors), "numpy.stack"),
        (lambda: cladix.cluster(X, annotations=strangers), "^[^/]*annotations[^/]*$"),
        (lambda: cladix.run("cut", X, n_clusters=3), "did you mean 'k'"),
        (lambda: cladix.run("cut"), "lacks an input"),
        (lambda: result.heatmap(size="x"), "`size` cannot be"),
        (lambda: pickle.dumps(result), "cannot be pickled"),
    ]
    for mistake, message in cases:
        with pytest.raises((cladix.Error, TypeError), match=message):
            mistake()


def test_a_turned_frame_assigns_its_columns() -> None:
    result = cladix.cluster(named(), transpose=True, k=3)
    assert result.assign(named())["label"].tolist() == ["u", "v", "w"]
