"""`cladix.cluster` is the command's pipeline, in Python's words and types."""

import io
import pickle
import re
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any

import cladix
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.cluster.hierarchy as theirs
import scipy.sparse
import write_options
from conftest import DATA, noise
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from scipy.spatial.distance import pdist, squareform

pytestmark = pytest.mark.filterwarnings("ignore::cladix.Note")

CARS = DATA / "mtcars.csv"
KINDS = {"words.csv": "words", "sentences.txt": "texts"}
METRICS = {"samples.csv": "gower"}
EXAMPLES = sorted(path for path in DATA.iterdir() if path.name != "README.md")


def command(*words: object) -> subprocess.CompletedProcess[bytes]:
    line = [sys.executable, "-m", "cladix", *map(str, words)]
    return subprocess.run(line, capture_output=True, check=True)


def table_from(*words: object) -> Any:
    text = io.BytesIO(command(*words).stdout)
    return pd.read_csv(text, na_values="undefined")


def assert_same_table(found: Any, expected: Any) -> None:
    texts = [pd.read_csv(io.StringIO(table.to_csv(index=False))) for table in (found, expected)]
    assert_frame_equal(*texts, check_exact=True, check_dtype=False)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_it_agrees_with_the_command_on_every_example(path: Path) -> None:
    kind = KINDS.get(path.name)
    metric = METRICS.get(path.name)
    given = [path, *(["--as", kind] if kind else []), *(["--metric", metric] if metric else [])]
    result = cladix.cluster(path, kind=kind, metric=metric, frame="pandas")
    tree = command("tree", *given, "--format", "npy")
    assert_array_equal(result.linkage, np.load(io.BytesIO(tree.stdout)), strict=True)
    assert len(result.notes) == tree.stderr.count(b"note: ")
    assert result.summary == tree.stderr.decode().splitlines()[0]
    for step in ["cut", "score", "profile"]:
        assert_same_table(getattr(result, step)(), table_from(step, *given))
    svg = command("tree", *given, "-k", 2, "--format", "svg").stdout
    assert result.dendrogram(k=2).content("svg") == svg


def test_later_steps_keep_the_settings_and_agree_with_the_command() -> None:
    given = [CARS, "--scale", "z", "--method", "ward", "--ignore", "cyl,am"]
    result = cladix.cluster(CARS, scale="z", method="ward", ignore=["cyl", "am"], frame="pandas")
    assert_same_table(result.cut(k=[2, 5]), table_from("cut", *given, "-k", "2,5"))
    assert_same_table(
        result.cut(k=3, with_data=True), table_from("cut", *given, "-k3", "--with-data")
    )
    assert_same_table(result.methods(), table_from("methods", *given[:3], *given[5:]))
    consensus = command("consensus", *given, "--iterations", 20).stdout
    assert result.consensus(iterations=20).content("nwk") == consensus
    other = table_from("cut", *given[:3], *given[5:], "--method", "single", "-k", 3)
    assert_same_table(result.cut(k=3, method="single"), other)
    assert_array_equal(
        result.step("distances").table(),
        table_from("distances", *given[:3], *given[5:]).iloc[:, 1:],
    )


def test_every_container_gives_scipys_tree() -> None:
    X = (np.maximum(noise(40, 6), 0) + np.eye(40, 6)).astype(np.float32)
    expected = theirs.linkage(X, "average")
    for data in [
        X,
        np.asfortranarray(X, float),
        X.tolist(),
        scipy.sparse.csr_array(X),
        scipy.sparse.coo_matrix(X),
        pd.DataFrame(X),
        pl.DataFrame(X),
    ]:
        assert_allclose(cladix.cluster(data).linkage, expected, rtol=1e-12)
    for distances in [pdist(X), squareform(pdist(X))]:
        assert_allclose(cladix.cluster(distances, kind="distances").linkage, expected, rtol=1e-12)


def test_a_frame_is_its_file_and_gets_its_own_kind_back() -> None:
    from_file = cladix.cluster(CARS, scale="z")
    clusters = from_file.cut(k=3)
    assert clusters["cluster"].dtype == np.int64
    for frame in [pd.read_csv(CARS), pd.read_csv(CARS, index_col=0), pl.read_csv(CARS)]:
        result = cladix.cluster(frame, scale="z")
        assert result.labels == from_file.labels
        assert_array_equal(result.linkage, from_file.linkage)
        assert type(result.cut(k=3)) is type(result.score()) is type(frame)
        assert_array_equal(result.cut(k=3)["cluster"], clusters["cluster"])
        assert_array_equal(result.cut(k=3, with_data=True)["cluster"], clusters["cluster"])


def test_categories_and_their_order_count_under_gower() -> None:
    sizes = ["S", "L", "M", "S"]
    levels = ["S", "M", "L"]
    frames = [
        pd.DataFrame(
            {
                "x": [0.0, 1, 2, 4],
                "size": pd.Categorical(sizes, levels, ordered=True),
                "zone": pd.Categorical([1, 2, 9, 9]),
            }
        ),
        pl.DataFrame(
            {
                "x": [0.0, 1, 2, 4],
                "size": pl.Series(sizes, dtype=pl.Enum(levels)),
                "zone": pl.Series(["1", "2", "9", "9"], dtype=pl.Categorical),
            }
        ),
    ]
    numbers = pdist([[0, 0], [0.25, 1], [0.5, 0.5], [1, 0]], "cityblock")
    expected = (numbers + pdist([[1], [2], [9], [9]], "hamming")) / 3
    for frame in frames:
        assert_allclose(cladix.cluster(frame, metric="gower").linkage, theirs.average(expected))
        assert_allclose(cladix.cluster(frame).linkage, theirs.average([[0], [1], [2], [4]]))


def test_clusters_line_up_with_a_frame_whose_rows_were_left_out() -> None:
    frame = pd.DataFrame(
        {
            "x": [0, 9, None, 0.5, 9.5],
            "y": [0, 9, None, 1, 8],
            "on": pd.date_range("2020", periods=5),
        },
        index=[50, 40, 30, 20, 10],
    )
    result = cladix.cluster(frame, columns=["x", "y"], missing="drop-rows", k=2)
    expected = pd.Series([1, 2, None, 1, 2], frame.index)
    assert_array_equal(frame.assign(cluster=result.cut()["cluster"])["cluster"], expected)
    beside = result.cut(with_data=True)
    assert_frame_equal(beside.iloc[:, :3], frame)
    assert_array_equal(beside["cluster"], expected)
    assert_array_equal(result.assign(frame[::-1])["cluster"].reindex(frame.index), expected)


def test_keywords_take_values_where_the_command_takes_columns_and_files() -> None:
    X = noise(6, 2)
    weights = [1, 3, 1, 2, 1, 1]
    names = ["a, b", "c", "d", "e", "f", "g"]
    result = cladix.cluster(X, method="ward", row_weights=weights, labels=names)
    assert result.labels == names
    assert_allclose(result.linkage[:, 2], theirs.ward(X.repeat(weights, axis=0))[-5:, 2])
    assert cladix.cluster(X, labels=names, drop=["a, b"]).labels == names[1:]
    diets = pd.DataFrame({"diet": ["meat", "seeds"] * 3}, index=names)
    svg = (
        cladix.cluster(X, labels=names, annotations=diets).dendrogram(colour_by="diet").text("svg")
    )
    assert "seeds" in svg
    assert "seeds" in result.dendrogram(color_by=diets["diet"]).text("svg")
    doubled = cladix.cluster(pd.DataFrame(X, columns=["u", "v"]), column_weights={"v": 2})
    assert_allclose(doubled.linkage, theirs.average(X[:, [0, 1, 1]]))


def test_texts_in_memory_are_their_files() -> None:
    from_files = cladix.cluster(DATA / "texts")
    texts = {path.stem: path.read_text("utf-8") for path in (DATA / "texts").iterdir()}
    in_memory = cladix.cluster({label: texts[label] for label in from_files.labels})
    assert_array_equal(in_memory.linkage, from_files.linkage)


def test_a_model_assigns_new_rows_after_any_way_of_keeping_it(tmp_path: Path) -> None:
    cars = pd.read_csv(CARS, index_col=0)
    known, new = cars[:25], cars[25:]
    result = cladix.cluster(known, method="ward")
    centroids = known.groupby(result.cut(k=3)["cluster"]).mean()
    expected = [((centroids - row) ** 2).sum(axis=1).idxmin() for _, row in new.iterrows()]
    assert result.assign(new, k=3)["cluster"].tolist() == expected
    result.model(k=3).save(tmp_path / "model.json")
    for model in [
        cladix.Model.read(tmp_path / "model.json"),
        pickle.loads(pickle.dumps(result.model(k=3))),
    ]:
        assert model.assign(new.iloc[:, ::-1])["cluster"].tolist() == expected


def test_two_trees_are_compared() -> None:
    first, second = (cladix.cluster(CARS, method=method) for method in ["ward", "single"])
    expected = np.corrcoef(theirs.cophenet(first.linkage), theirs.cophenet(second.linkage))[0, 1]
    for output in [
        first.compare(second),
        cladix.run("compare", pd.read_csv(CARS), method=["ward", "single"]),
    ]:
        table = output.table()
        measures = dict(zip(table["measure"], table["value"], strict=True))
        assert measures["cophenetic"] == pytest.approx(expected)


def test_the_parts_of_a_consensus_join() -> None:
    parts = [
        cladix.run("consensus", CARS, replicates=each).content("json") for each in ["0..4", "4..9"]
    ]
    whole = cladix.run("consensus", CARS, iterations=9)
    assert cladix.run("consensus", *parts).text("nwk") == whole.text("nwk")


def test_figures_show_in_a_notebook_and_save_in_any_format(tmp_path: Path) -> None:
    result = cladix.cluster(CARS, scale="z", k=3, title="<b>Cars</b>")
    figures: list[cladix.Clustering | cladix.Output] = [
        result,
        result.heatmap(),
        result.scatter(),
        result.step("score"),
        result.consensus(),
    ]
    for figure in figures:
        assert "&lt;b&gt;Cars" in figure._repr_mimebundle_()["image/svg+xml"]
    report = result.report()
    assert "srcdoc=" in report._repr_mimebundle_()["text/html"]
    assert "cladix.cluster(" in report.text("html")
    starts = {
        "png": b"\x89PNG",
        "pdf": b"%PDF",
        "jpg": b"\xff\xd8",
        "nwk": b"(",
        "xlsx": b"PK",
        "json": b"{",
    }
    result.save(*(tmp_path / f"tree.{extension}" for extension in starts))
    for extension, start in starts.items():
        assert (tmp_path / f"tree.{extension}").read_bytes().startswith(start)
    assert_array_equal(cladix.cluster(tmp_path / "tree.json").linkage, result.linkage)


def test_a_note_is_one_warning_at_the_callers_line() -> None:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = cladix.cluster(noise(20, 4) * [1, 1, 1e4, 1])
        result.cut(k=2)
    [warning] = caught
    assert (warning.category, warning.filename) == (cladix.Note, __file__)
    assert result.notes == [str(warning.message)]
    assert 'scale="z"' in result.notes[0]


def test_each_remedy_can_be_typed_as_it_stands() -> None:
    gaps = noise(9, 4)
    gaps[2, 1] = np.nan
    zeros = noise(9, 4) * (np.arange(9) % 5 > 0)[:, None]
    cases: list[tuple[Any, dict[str, Any]]] = [
        (gaps, {}),
        (zeros, {"metric": "cosine"}),
        (squareform(pdist(noise(9, 2))) / 10, {}),
    ]
    for data, options in cases:
        with pytest.raises(cladix.Error) as raised:
            cladix.cluster(data, **options)
        remedies = [remedy for remedy in raised.value.remedies if "similarities" not in remedy]
        assert remedies
        for remedy in remedies:
            assert remedy in str(raised.value)
            assert cladix.cluster(data, **options, **eval(f"dict({remedy})")).labels


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"metod": "ward"}, TypeError, "did you mean 'method'"),
        ({"transpose": "no"}, TypeError, "True or False"),
        ({"method": "nearest"}, cladix.SettingsError, '`method` cannot be "nearest"'),
        ({"k": 2, "height": 1}, cladix.SettingsError, "`k` cannot be given with `height`"),
        ({"k": 99}, cladix.SettingsError, "99"),
        ({"max_missing": 0.2}, cladix.SettingsError, '`max_missing` goes with missing="pairwise"'),
        ({"threads": 0}, cladix.SettingsError, "threads"),
        ({"labels": "absent.txt"}, cladix.ReadError, "absent.txt"),
        ({"truth": [1, 2]}, cladix.DataError, "expected 32 values"),
    ],
)
def test_errors_have_types_and_speak_of_keywords(
    options: Any, error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=re.escape(message)):
        cladix.cluster(CARS, **options)


def test_showing_a_column_never_changes_the_tree_of_a_result() -> None:
    with pytest.raises(cladix.SettingsError, match="was clustered"):
        cladix.cluster(CARS).dendrogram(colour_by="cyl").text("svg")
    aside = cladix.cluster(CARS, annotate="cyl", scale="z")
    without = cladix.cluster(CARS, ignore="cyl", scale="z")
    assert_array_equal(aside.cut(k=5, seed=1)["cluster"], without.cut(k=5)["cluster"])
    assert aside.consensus().text("nwk") == without.consensus().text("nwk")


def test_the_typed_keywords_are_the_commands_options() -> None:
    written = Path(cladix.options.__file__).read_text("utf-8")
    assert written == write_options.source(), "run crates/python/write_options.py"
    assert not re.search(r" --[a-z]", written)
