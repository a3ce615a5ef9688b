"""The command's pipeline, on whatever Python has the data in."""

import gzip
import json
import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn, Unpack

import numpy as np

from . import options as keywords
from ._arrays import Doubles
from ._frames import (
    LIBRARIES,
    Library,
    is_indexed,
    library_of,
    table_of,
    vector_columns,
    with_index_of_texts,
    with_results,
)
from ._held import held, held_options
from ._inputs import File, are_texts, is_path, library_for, name_of
from ._keywords import as_typed, grammar, is_column, is_many, known
from ._running import TABLE, Log, Output, Run, StrPath
from .errors import ReadError

# The steps that take up the cut that `cluster` was given.
_SHOWING_CUT = {"cut", "heatmap", "profile", "report", "scatter", "tree"}
# The steps that read the data themselves, because they do not start from its tree.
_READING_ANEW = {"compare", "consensus", "terms"}


def cluster(
    data: Any, *, frame: Library | None = None, **options: Unpack[keywords.Tree]
) -> "Clustering":
    """Reads, prepares and clusters `data`, just as the `cladix` command does.

    `data` is a path, an array, a SciPy sparse matrix, or a frame of pandas or polars. Tables come
    back in the kind of frame that was given, or that `frame` names, or as a dictionary of arrays.

    Every option of `cladix tree` is a keyword: `--scale-rows z` is `scale_rows="z"`, and `--as` is
    `kind`. `cladix.options.Tree` lists them.
    """
    return Clustering(first_run("tree", "cladix.cluster", [data], frame, options))


def run(command: str, *inputs: Any, frame: Library | None = None, **options: Any) -> Output:
    """Any step of the command on its own, such as `run("consensus", "bootstrap.nwk", cutoff=0.7)`.

    The `inputs` are as for `cluster`; `bytes` are the content of a file.
    """
    return Output(first_run(command, f"cladix.{command}", list(inputs), frame, options))


def first_run(
    command: str,
    function: str,
    inputs: list[Any],
    frame: Library | None,
    options: Mapping[str, Any],
) -> Run:
    """The run of a `command` on inputs that are not read yet, recorded as a call of `function`."""
    if frame not in (None, *LIBRARIES):
        raise ValueError(f"`frame` must be pandas or polars, not {frame!r}")
    names = [repr(name_of(data)) if is_path(data) else "data" for data in inputs]
    if function != "cladix.cluster":
        function, names = "cladix.run", [repr(command), *names]
    library = frame or next(filter(None, map(library_for, inputs)), None)
    invocation = as_typed(function, names, options)
    inputs = [held(data) for data in inputs]
    options = held_options(command, known(command, options), inputs)
    return Run(command, inputs, options, invocation, library, Log())


class Clustering:
    """The tree of some data, and the steps that follow from it. A notebook shows its dendrogram.

    Each step takes the options of the command of its name as keywords. One that changes how the
    data is read or clustered holds for that step alone, which then clusters the data again.
    """

    def __init__(self, first: Run) -> None:
        advice = _advice_on_vectors(first)
        if advice:
            first.log.hear(f"note: {advice}")
        try:
            kept = first()[1]
        except ReadError as error:
            if advice and 'kind="words"' in error.remedies:
                raise ReadError(f"the data frame: {advice}") from None
            raise
        assert kept is not None, "the step has built a tree"
        self._kept = kept
        self._first = first

    @cached_property
    def linkage(self) -> Doubles:
        """SciPy's linkage matrix, with the child that is drawn first on the left."""
        return self._kept.linkage()

    @cached_property
    def labels(self) -> list[str]:
        """The label of each item. Items that have none are numbered from 1."""
        return self._kept.labels()

    @property
    def notes(self) -> list[str]:
        """What the data's owner should know, from all steps so far. Each was also a warning."""
        return self._first.log.notes

    @property
    def summary(self) -> str:
        """What was read and found in all steps so far, as the command says it."""
        return "\n".join(self._first.log.lines)

    def cut(self, **options: Unpack[keywords.Cut]) -> Any:
        """A table with the cluster of each item, from 1, or 0 if it has none.

        For a pandas frame it has that frame's index, so its columns can be put into the frame.
        """
        made, kept = self._run("cut", options)([TABLE])
        table = table_of(made[TABLE], self._first.library)
        [data] = self._first.inputs
        rows = kept.rows() if kept else None
        if options.get("groups"):
            return table
        if rows is None:
            return _with_index_if_texts(data, table)
        if options.get("with_data"):
            return with_results(data, table)
        are_indexed = library_of(data) == library_of(table) == "pandas"
        return table.set_axis(data.index[rows]) if are_indexed else table

    def score(self, **options: Unpack[keywords.Score]) -> Any:
        """A table of indices for each number of clusters."""
        return self.step("score", **options).table()

    def profile(self, **options: Unpack[keywords.Profile]) -> Any:
        """A table of what sets each cluster apart."""
        return self.step("profile", **options).table()

    def methods(self, **options: Unpack[keywords.Methods]) -> Any:
        """A table of how well each metric and method does."""
        return self.step("methods", **options).table()

    def consensus(self, **options: Unpack[keywords.Consensus]) -> Output:
        """The clades that recur when the data is resampled, as a table, a tree and a figure."""
        formats = [] if "replicates" in options else [TABLE, "svg"]
        return Output(self._run("consensus", options), *formats)

    def compare(self, other: Any, **options: Unpack[keywords.Compare]) -> Output:
        """How this tree and an `other` agree, as a table and a tanglegram.

        That is another clustering, or a file with a tree.
        """
        trees = [
            File(name, tree.dendrogram().content("json"))
            if isinstance(tree, Clustering)
            else held(tree)
            for name, tree in [("first", self), ("second", other)]
        ]
        step = self._run("compare", options)
        own = {name: step.options[name] for name in known("compare", options)}
        return Output(replace(step, inputs=trees, options=own), TABLE)

    def model(self, **options: Unpack[keywords.Cut]) -> "Model":
        """The preparation and the clusters of a cut, for assigning new items."""
        return self._model(options, self._first.log)

    def _model(self, options: Mapping[str, Any], log: Log) -> "Model":
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.json")
            replace(self._run("cut", {**options, "save_model": path}), log=log)()
            return Model(path.read_bytes())

    def assign(self, data: Any, **options: Unpack[keywords.Cut]) -> Any:
        """A table with the cluster of each new item in `data`.

        The keywords for clustering and cutting go to `model`, and the others to `Model.assign`.
        """
        given = known("cut", options)
        of_model = {
            name: value
            for name, value in given.items()
            if grammar()["cut"][name].group in ("cut", "settings")
        }
        of_data = {name: given[name] for name in given if name not in of_model or name == "threads"}
        log = _WithoutModel(self._first.log.lines, self._first.log.notes)
        frame = library_for(data) or self._first.library
        return self._model(of_model, log).assign(data, frame=frame, **of_data)

    def dendrogram(self, **options: Unpack[keywords.Tree]) -> Output:
        """The tree as a figure, or in any of its formats."""
        return self.step("tree", **options)

    def heatmap(self, **options: Unpack[keywords.Heatmap]) -> Output:
        """The cells, with the trees of the rows and of the columns."""
        return self.step("heatmap", **options)

    def scatter(self, **options: Unpack[keywords.Scatter]) -> Output:
        """The clusters in two dimensions."""
        return self.step("scatter", **options)

    def report(self, **options: Unpack[keywords.Report]) -> Output:
        """The tree, its clusters and the evidence for them, as one page."""
        return self.step("report", **options)

    def save(self, path: StrPath, *more: StrPath, **options: Unpack[keywords.Tree]) -> None:
        """Writes the tree in the format of each extension, such as `json`, `nwk` or `pdf`."""
        self.dendrogram(**options).save(path, *more)

    def step(self, command: str, **options: Any) -> Output:
        """Any step in all its formats, such as `step("score")` for the figure of the indices."""
        return Output(self._run(command, options))

    def _run(self, command: str, given: Mapping[str, Any]) -> Run:
        first = self._first
        options = held_options(command, known(command, given), first.inputs, first.options)
        offered = grammar()[command]
        # The cells of a file are kept as they were typed only for the step that needs them.
        needs_file = options.get("with_data") and is_path(self._first.inputs[0])
        reuses = not (command in _READING_ANEW or needs_file) and not any(
            offered[name].group in ("input", "settings") or is_column(offered[name], value)
            for name, value in options.items()
            if name != "threads" and value is not None
        )
        has_own_cut = any(offered[name].group == "cut" for name in options)

        def is_inherited(name: str) -> bool:
            if name not in offered or name == "also_cluster":
                return False
            if offered[name].group == "cut":
                return command in _SHOWING_CUT and not has_own_cut
            return offered[name].group != "settings" or name == "threads" or not reuses

        inherited = {
            name: value for name, value in self._first.options.items() if is_inherited(name)
        }
        return replace(
            self._first,
            command=command,
            options=inherited | options,
            invocation=f"{self._first.invocation}.{as_typed(_method_of(command), [], given)}",
            earlier=self._kept,
            reuses=reuses,
        )

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.dendrogram()._repr_mimebundle_()

    def __repr__(self) -> str:
        return f"<Clustering of {self._first.log.lines[0]}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            'a Clustering cannot be pickled; keep its tree with save("tree.json"), or pickle its '
            "linkage, its tables or its model()"
        )


class _WithoutModel(Log):
    """Whoever never gets the model needs no warning about passing it on."""

    def hear(self, line: str) -> None:
        if not line.startswith("note: the model contains"):
            super().hear(line)


def _advice_on_vectors(run: Run) -> str | None:
    """The reader takes a column of vectors for text, which is seldom what was meant."""
    [data] = run.inputs
    names = vector_columns(data) if library_of(data) else []
    for name in names:
        if not _is_listed(name, run.options.get("ignore")):
            return (
                f"column {name!r} holds a vector in each row, and is not clustered; to cluster "
                f"those, give numpy.stack(frame[{name!r}].to_list()) as the data"
            )
    return None


def _is_listed(name: str, names: Any) -> bool:
    return name in map(str, names if is_many(names) else str(names).split(","))


def _with_index_if_texts(data: Any, table: Any) -> Any:
    is_series = is_indexed(data) and are_texts(data)
    return with_index_of_texts(data, table) if is_series and is_indexed(table) else table


def _method_of(command: str) -> str:
    return "dendrogram" if command == "tree" else command


@dataclass(frozen=True, repr=False)
class Model:
    """What is needed to assign new items to the clusters of a cut. It can be pickled."""

    json: bytes

    @classmethod
    def read(cls, path: StrPath) -> "Model":
        """A model that `save` or the command has written."""
        return cls(Path(path).read_bytes())

    def save(self, path: StrPath) -> None:
        """Writes it as JSON, which `cladix assign` takes too."""
        Path(path).write_bytes(self.json)

    def assign(
        self, data: Any, *, frame: Library | None = None, **options: Unpack[keywords.Assign]
    ) -> Any:
        """A table with each new item's `cluster`, its `distance`, and whether it is `novel`.

        Nothing is fitted again. Columns are matched by name, or by position if either side has no
        names. A vector is one new item.
        """
        data = self._as_rows(data)
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "model.json")
            self.save(path)
            table = run("assign", path, data, frame=frame, **options).table()
        if options.get("with_data"):
            return with_results(data, table) if library_of(data) else table
        if are_texts(data):
            return _with_index_if_texts(data, table)
        if library_of(data) != "pandas" or library_of(table) != "pandas":
            return table
        habits = self._preparation["reading"]
        if any(habits[name] or options.get(name) for name in ["transpose", "long"]):
            return table
        if len(table) == len(data):
            return table.set_axis(data.index)
        options["with_data"] = True
        beside = self.assign(data, **options)
        return table.set_axis(data.index[beside.iloc[:, -1].notna()])

    def _as_rows(self, data: Any) -> Any:
        """A vector is one item, unless an item has just one column."""
        is_list = isinstance(data, np.ndarray | list | tuple) or library_of(data, "Series")
        if not is_list or are_texts(data) or np.ndim(data) != 1:
            return data
        if len(self._preparation["columns"]) == 1:
            return data
        return data.to_frame().T.infer_objects() if is_indexed(data) else np.asarray(data)[None]

    @cached_property
    def _preparation(self) -> Any:
        text = gzip.decompress(self.json) if self.json.startswith(b"\x1f\x8b") else self.json
        return json.loads(text)["preparation"]
