"""Inputs and keywords as they were when they were given, for the steps that use them later."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._frames import is_indexed, library_of
from ._inputs import is_path
from ._keywords import grammar, is_of_items
from .errors import DataError


@dataclass(frozen=True)
class Anchored:
    """A relative path, which keeps its meaning when the working directory changes."""

    path: str
    folder: str

    def __fspath__(self) -> str:
        # Messages and figures show the short form for as long as it is right.
        return self.path if os.getcwd() == self.folder else os.path.join(self.folder, self.path)


def held(data: Any) -> Any:
    """`data` apart from what its owner does to it later. An array is too large to be copied."""
    if is_path(data):
        path = os.fsdecode(data)
        return data if os.path.isabs(path) or path == "-" else Anchored(path, os.getcwd())
    if is_indexed(data):
        copies_on_write = int(sys.modules["pandas"].__version__.split(".")[0]) >= 3
        return data.copy(deep=not copies_on_write)
    if library_of(data) or library_of(data, "Series"):
        return data.clone()
    if isinstance(data, list | Iterator):
        return list(data)
    return dict(data) if isinstance(data, dict) else data


def held_options(
    command: str,
    options: Mapping[str, Any],
    inputs: Sequence[Any],
    earlier: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """`options` that are held likewise, with each series in the order of the items."""
    reading = {**(earlier or {}), **options}
    data = next(filter(is_indexed, inputs), None)
    kept = {}
    for name, value in options.items():
        keyword = grammar()[command][name]
        if is_path(value):
            # A keyword for a file may also take a word, such as a language.
            is_file = "FILE" in keyword.stand_in and os.path.exists(value)
            kept[name] = held(value) if is_file else value
            continue
        kept[name] = held(value)
        is_series = library_of(value, "Series") == "pandas" and is_of_items(keyword, value)
        if is_series and data is not None and not reading.get("long"):
            is_turned = reading.get("transpose") and library_of(data)
            kept[name] = _aligned(name, kept[name], data.columns if is_turned else data.index)
    return kept


def _aligned(name: str, series: Any, items: Any) -> Any:
    if series.index.equals(items):
        return series
    are_unique = series.index.is_unique and items.is_unique
    if are_unique and len(series) == len(items) and series.index.isin(items).all():
        return series.reindex(items)
    raise DataError(
        f"the index of `{name}` does not have each of the data's labels once; give it that index, "
        "or give its to_numpy() to match by position"
    )
