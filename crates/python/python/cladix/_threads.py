"""The number of cores that a call may use."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager

from . import _native
from .errors import SettingsError

MOST_THREADS = 1024


@contextmanager
def limit_threads(threads: int | None) -> Iterator[None]:
    """Has this thread's calls within the `with` block use so many cores. None changes nothing."""
    if threads is None:
        yield
        return
    if not 1 <= operator.index(threads) <= MOST_THREADS:
        raise SettingsError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
    before = _native.limit_threads(threads)
    try:
        yield
    finally:
        _native.limit_threads(before)
