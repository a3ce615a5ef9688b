"""Keywords as the words of a command. The command says which there are, and what they mean."""

import csv
import difflib
import functools
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from . import _native
from ._frames import Column, column_of, columns_of, is_indexed, library_of
from ._inputs import is_path

# Where results go is no keyword: that is what `save` and `table` are for.
OF_OUTPUT = {"output", "format"}
# What scikit-learn calls some keywords.
ELSEWHERE = {"distance_threshold": "height", "linkage": "method", "n_clusters": "k"}


@functools.cache
def grammar() -> dict[str, dict[str, _native.Keyword]]:
    """The keywords of each command."""
    return {
        command: {keyword.name: keyword for keyword in keywords if keyword.name not in OF_OUTPUT}
        for command, keywords in _native.grammar()
    }


def known(command: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """`options` under the usual names of their keywords, or a `TypeError` for an unknown one."""
    if command not in grammar():
        raise ValueError(f"{command!r} is not one of {', '.join(grammar())}")
    keywords = grammar()[command].values()
    usual = {name: each.name for each in keywords for name in [*each.aliases, each.name]}
    for name in options.keys() - usual.keys():
        nearest = difflib.get_close_matches(ELSEWHERE.get(name, name), usual, 1)
        hints = [f"; did you mean {near!r}?" for near in nearest]
        raise TypeError(f"got an unexpected keyword argument {name!r}{''.join(hints)}")
    return {usual[name]: value for name, value in options.items()}


def is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def is_column(keyword: _native.Keyword, value: object) -> bool:
    """Whether the values of a column stand in the place of its name."""
    return keyword.stand_in == "COL" and is_many(value)


def are_labels(keyword: _native.Keyword, value: object) -> bool:
    """Whether `value` holds the labels themselves."""
    return keyword.name in ("label", "labels") and is_many(value) and not library_of(value)


def is_of_items(keyword: _native.Keyword, value: object) -> bool:
    """Whether `value` has an entry for each item."""
    return is_column(keyword, value) or are_labels(keyword, value)


@dataclass
class Words:
    """The options of one run, and the columns that go with them."""

    words: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    labels: list[str] | None = None

    def add(self, keyword: _native.Keyword, value: Any, folder: Callable[[], Path]) -> None:
        if value is None:
            return
        if keyword.kind == "bool":
            if not isinstance(value, bool | np.bool_):
                raise TypeError(f"`{keyword.name}` must be True or False")
            self.words += [keyword.flag] if value else []
            return
        if are_labels(keyword, value):
            self.labels = [_line(label).strip() for label in value]
            return
        if is_column(keyword, value):
            self.columns.append(column_of(keyword.name, value))
            value = keyword.name
        elif "FILE" in keyword.stand_in and is_many(value):
            is_side_table = keyword.name.endswith("annotations") and library_of(value)
            value = _saved(_with_labels(value) if is_side_table else value, folder() / keyword.name)
        self.words += [f"{keyword.flag}={text}" for text in _texts(keyword, value)]


def _texts(keyword: _native.Keyword, value: Any) -> list[str]:
    if isinstance(value, Mapping):
        sign = ":" if ":" in keyword.stand_in else "="
        value = [f"{name}{sign}{_text(each)}" for name, each in value.items()]
    if keyword.is_repeated and is_many(value):
        return [_text(each) for each in value]
    return _text(value).split(",") if keyword.splits_at_commas else [_text(value)]


def _text(value: Any) -> str:
    if is_path(value):
        return os.fsdecode(value)
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return ",".join(f"{name}={_text(each)}" for name, each in value.items())
    return ",".join(map(_text, value)) if is_many(value) else str(value)


def _saved(content: Any, path: Path) -> Path:
    """A file for a keyword that takes one: a frame, a list of pairs, or one entry to a line."""
    with path.open("w", encoding="utf-8", newline="") as file:
        if library_of(content):
            columns, _ = columns_of(content)
            rows = zip(*([column.name, *column.values] for column in columns), strict=True)
            csv.writer(file).writerows([_cell(cell) for cell in row] for row in rows)
            return path
        for entry in content:
            if is_many(entry):
                csv.writer(file).writerow(entry)
            else:
                file.write(_line(entry) + "\n")
    return path


def _line(entry: object) -> str:
    return " ".join(str(entry).splitlines())


def _with_labels(frame: Any) -> Any:
    """A `frame` of annotations, whose index holds the labels if its first column cannot."""
    if not is_indexed(frame) or frame.index.name is not None or frame.empty:
        return frame
    may_hold_labels = frame.shape[1] > 1 and frame.iloc[:, 0].is_unique
    return frame if may_hold_labels else frame.rename_axis(["label"] * frame.index.nlevels)


def _cell(cell: Any) -> Any:
    if isinstance(cell, float):
        return "" if cell != cell else int(cell) if cell.is_integer() else float(cell)
    return cell


def as_typed(function: str, inputs: Iterable[str], options: Mapping[str, Any]) -> str:
    """A call of `function`, for the record."""
    short = reprlib.Repr()
    short.maxstring = short.maxother = 200
    given = (f"{name}={short.repr(value)}" for name, value in options.items())
    return f"{function}({', '.join([*inputs, *given])})"
