"""Whatever can be clustered, in the form that the native module reads."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import doubles, reals
from ._frames import Library, columns_of, index_of, is_indexed, library_of


@dataclass(frozen=True)
class File:
    """The content of a file, and what messages and figures call it."""

    name: str
    content: bytes


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def is_sparse(data: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and sparse.issparse(data)


def name_of(data: Any) -> str:
    """What messages call `data`."""
    if is_path(data):
        return os.fsdecode(data)
    if isinstance(data, File):
        return data.name
    if isinstance(data, bytes):
        return "the file"
    if library_of(data):
        return "the data frame"
    return "the texts" if are_texts(data) else "the array"


def are_texts(data: Any) -> bool:
    entries = data.values() if isinstance(data, Mapping) else data
    is_list = isinstance(data, Mapping | list | tuple) or library_of(data, "Series")
    return bool(is_list and len(data)) and all(isinstance(entry, str) for entry in entries)


def library_for(data: Any) -> Library | None:
    """The library in whose frames the tables about `data` come back."""
    return library_of(data) or (library_of(data, "Series") if are_texts(data) else None)


def handed(data: Any) -> object:
    """`data` that is not a path."""
    if isinstance(data, bytes):
        return data
    if isinstance(data, File):
        return data.content
    if are_texts(data):
        if is_indexed(data):
            return index_of(data), list(data)
        texts = data if isinstance(data, Mapping) else dict(enumerate(data, 1))
        return [str(label) for label in texts], list(texts.values())
    if library_of(data):
        return *columns_of(data), index_of(data) if is_indexed(data) else None
    if is_sparse(data):
        return compressed(data)
    array = np.ma.filled(data.astype(float), np.nan) if np.ma.isMA(data) else np.asarray(data)
    if array.ndim not in (1, 2) or array.dtype.kind in "SU":
        raise TypeError(
            "the data must be a path, a data frame, a sparse matrix, texts, or an array of numbers "
            "with one or two dimensions"
        )
    return doubles(array) if array.ndim == 1 else reals(array)


def compressed(matrix: Any) -> tuple[int, Any, Any, Any]:
    """The width of a sparse `matrix`, and its rows without repeated cells or zeros."""
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    starts = rows.indptr.astype(np.uintp)
    return rows.shape[1], starts, rows.indices.astype(np.uintp), doubles(rows.data)
