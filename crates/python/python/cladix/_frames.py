"""Data frames of pandas and polars, on their way in and out. Neither is imported unasked."""

import importlib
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
    labels = Column(_name(frame.index.name), [_name(label) for label in frame.index])
    return [labels, *columns], True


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
        return importlib.import_module(library).DataFrame(named, nan_to_null=True)
    if library == "pandas":
        frame = importlib.import_module(library).DataFrame(named)
        return frame.set_index("").rename_axis(None) if is_matrix else frame
    return {
        name: np.array(values, object) if isinstance(values, list) else values
        for name, values in named.items()
    }


def _whole_if_so(values: Any) -> Any:
    if isinstance(values, list) or not (abs(values) < LARGEST_WHOLE).all():
        return values
    whole = values.astype(np.int64)
    return whole if (whole == values).all() else values


def with_results(frame: Any, table: Any) -> Any:
    """`frame` with the columns that `table` has beyond a copy of it, which has lost its types."""
    if library_of(frame) != library_of(table) or len(frame) != len(table):
        return table
    if library_of(frame) == "polars":
        return frame.hstack(table[:, frame.width :])
    results = table.iloc[:, frame.shape[1] + _has_labels(frame) :]
    return frame.assign(**{name: column.to_numpy() for name, column in results.items()})
