"""Data frames of pandas and polars, on their way in and out. Neither is imported unasked."""

import importlib
import itertools
import re
import sys
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ._arrays import Doubles

Library = Literal["pandas", "polars"]
LIBRARIES: tuple[Library, ...] = ("pandas", "polars")
# Beyond this a float would change a whole number, which is then some kind of name.
LARGEST_WHOLE = 2**53


@dataclass(frozen=True)
class Column:
    """A column as the native module reads it."""

    name: str
    values: Doubles | list[str | None]
    is_categorical: bool = False
    levels: list[str] | None = None


def library_of(data: object, kind: str = "DataFrame") -> Library | None:
    """Whose class of this `kind` the `data` is of."""
    loaded = (name for name in LIBRARIES if sys.modules.get(name))
    return next(
        (name for name in loaded if isinstance(data, getattr(sys.modules[name], kind))), None
    )


def columns_of(frame: Any) -> tuple[list[Column], bool]:
    """The columns of `frame`, and whether the first is an index of labels."""
    if library_of(frame) == "polars":
        return [column_of(series.name, series) for series in frame.iter_columns()], False
    columns = [column_of(_name(name), series) for name, series in frame.items()]
    if not _has_labels(frame):
        return columns, False
    # A name that a column has too could not be asked for.
    taken = {column.name.strip().lower() for column in columns}
    names = itertools.chain(
        [_name(frame.index.name), ""], map("index.{}".format, itertools.count())
    )
    name = next(name for name in names if name.strip().lower() not in taken)
    return [Column(name, list(index_of(frame))), *columns], True


def index_of(data: Any) -> list[str]:
    """The labels in the index of a pandas frame or series."""
    return [_name(label) for label in data.index]


def is_indexed(data: object) -> bool:
    return "pandas" in (library_of(data), library_of(data, "Series"))


def vector_columns(frame: Any) -> list[str]:
    """The names of the columns whose first cell holds several numbers."""
    if not len(frame):
        return []
    is_polars = library_of(frame) == "polars"
    cells = frame.row(0) if is_polars else frame.iloc[0]
    return [
        _name(name) for name, cell in zip(frame.columns, cells, strict=True) if _is_vector(cell)
    ]


def _is_vector(cell: object) -> bool:
    if not isinstance(cell, list | tuple | np.ndarray):
        return False
    entries = np.array(cell, object)
    return entries.size > 1 and all(isinstance(x, float | np.floating) for x in entries.flat)


def _has_labels(frame: Any) -> bool:
    return frame.index.dtype.kind not in "iu" or frame.index.name is not None


def _name(name: object) -> str:
    if isinstance(name, tuple):
        return " ".join(map(_name, name))
    return "" if name is None else str(name)


def column_of(name: str, values: Any) -> Column:
    """A series, an array or a list."""
    library = library_of(values, "Series")
    if library == "polars":
        return _of_polars(name, values)
    if library == "pandas":
        return _of_pandas(name, values)
    array = np.asarray(values)
    if array.ndim != 1:
        raise ValueError(f"`{name}` must have one value for each item")
    if array.dtype.kind in "biuf":
        return Column(name, array.astype(float))
    return Column(name, [None if x is None or x != x else str(x) for x in array])


def _of_pandas(name: str, series: Any) -> Column:
    if series.dtype.kind in "biuf":
        numbers = series.to_numpy(float, na_value=np.nan)
        if series.dtype.kind == "f" or not (abs(numbers) >= LARGEST_WHOLE).any():
            return Column(name, numbers)
    cells = series.astype(object)
    texts = [None if is_gap else str(x) for x, is_gap in zip(cells, series.isna(), strict=True)]
    if series.dtype.name != "category":
        return Column(name, texts)
    levels = [str(level) for level in series.cat.categories] if series.cat.ordered else None
    return Column(name, texts, True, levels)


def _of_polars(name: str, series: Any) -> Column:
    polars = sys.modules["polars"]
    if series.dtype.is_numeric() or series.dtype == polars.Boolean:
        numbers = series.cast(polars.Float64).to_numpy()
        if not series.dtype.is_integer() or not (abs(numbers) >= LARGEST_WHOLE).any():
            return Column(name, numbers)
    texts = [None if x is None else str(x) for x in series.to_list()]
    if series.dtype == polars.Enum:
        return Column(name, texts, True, list(series.dtype.categories))
    return Column(name, texts, series.dtype == polars.Categorical)


def table_of(columns: list[tuple[str, Any]], library: Library | None) -> Any:
    """A frame of that `library`, or else a dictionary of arrays."""
    corner, labels = columns[0]
    is_matrix = corner == "" and list(labels) == [name for name, _ in columns[1:]]
    times: Counter[str] = Counter()
    named = {}
    for name, values in columns:
        while times[name]:
            times[name] += 1
            name = f"{name}.{times[name] - 1}"
        times[name] = 1
        named[name] = values if is_matrix else _whole_if_so(values)
    if library == "polars":
        polars = importlib.import_module(library)
        clusters = [name for name, values in named.items() if _are_clusters(name, values)]
        frame = polars.DataFrame(named, nan_to_null=True)
        return frame.cast(dict.fromkeys(clusters, polars.Int64))
    if library == "pandas":
        frame = importlib.import_module(library).DataFrame(named)
        flags = [name for name, values in named.items() if isinstance(values, FlagsWithGaps)]
        frame = frame.astype(dict.fromkeys(flags, "boolean")) if flags else frame
        return frame.set_index("").rename_axis(None) if is_matrix else frame
    return {
        name: np.array(values, object) if isinstance(values, list) else values
        for name, values in named.items()
    }


def _are_clusters(name: str, values: Any) -> bool:
    """Whether these are numbers of clusters, which only the rows without one have made floats."""
    is_float = isinstance(values, np.ndarray) and values.dtype.kind == "f"
    if not is_float or not re.fullmatch(r"cluster(_\d+)?(\.\d+)?", name):
        return False
    return bool(_whole_if_so(values[~np.isnan(values)]).dtype.kind == "i")


class FlagsWithGaps(list[bool | None]):
    """Truth values, of which some are missing."""


def flags_of(answers: Any) -> Any:
    """A column of yes and no as truth values."""
    flags = [answer == "yes" if isinstance(answer, str) else None for answer in answers]
    return FlagsWithGaps(flags) if None in flags else np.array(flags, bool)


def _whole_if_so(values: Any) -> Any:
    if isinstance(values, list) or values.dtype == bool or not (abs(values) < LARGEST_WHOLE).all():
        return values
    whole = values.astype(np.int64)
    return whole if (whole == values).all() else values


def with_results(frame: Any, table: Any) -> Any:
    """`frame` with the columns that `table` has beyond a copy of it, which has lost its types."""
    if not library_of(frame) or library_of(frame) != library_of(table) or len(frame) != len(table):
        return table
    if library_of(frame) == "polars":
        return frame.hstack(table[:, frame.width :])
    results = table.iloc[:, frame.shape[1] + _has_labels(frame) :]
    return frame.assign(**{name: column.array for name, column in results.items()})


def with_index_of_texts(texts: Any, table: Any) -> Any:
    """A `table` of items with the index of a series of `texts`, if each of its rows is one."""
    places = {label: place for place, label in enumerate(index_of(texts))}
    found = [places.get(label) for label in table["label"]]
    if len(places) == len(texts) and None not in found:
        return table.set_axis(texts.index[found])
    return table.set_axis(texts.index) if len(table) == len(texts) else table
