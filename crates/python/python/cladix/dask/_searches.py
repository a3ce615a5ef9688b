"""Carries the messages of a search for neighbours, which only the native module can read."""

import threading
from typing import Any

import numpy as np
from distributed import Future
from numpy.typing import NDArray

from .. import _native
from .._threads import limit_threads
from ._tasks import Tasks

Message = NDArray[np.uint32]


class Workers:
    """The client's end: `cladix_linkage::screen::spread::Workers`."""

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._points: Future[Any] | None = None
        self._changes: list[Future[Any]] = []

    def threads(self) -> int:
        return self._tasks.threads()

    def restart(self, start: Message) -> None:
        self._tasks.clear()
        self._points = self._tasks.store(Points(start))
        self._changes = []

    def publish(self, change: Message) -> None:
        self._changes.append(self._tasks.store(change))

    def submit(self, number: int, task: Message) -> None:
        self._tasks.submit(number, search, self._points, task, *self._changes)

    def receive(self) -> tuple[int, Message] | None:
        received = self._tasks.receive()
        return received and (received[0], _aligned(received[1]))


class Points:
    """A worker's end. It travels empty, fills up from the changes, and goes when Dask drops it."""

    def __init__(self, start: Message) -> None:
        self._start = start
        self._lock = threading.Lock()
        self._replica: _native.Replica | None = None

    def __reduce__(self) -> tuple[type["Points"], tuple[Message]]:
        return Points, (self._start,)

    def __sizeof__(self) -> int:
        """What it takes to send. Dask must not think that writing it to disk would free more."""
        return self._start.nbytes

    def replica(self) -> _native.Replica:
        with self._lock:
            self._replica = self._replica or _native.Replica(_aligned(self._start))
            return self._replica


def search(points: Points, task: Message, *changes: Message) -> Message:
    with limit_threads(1):
        return points.replica().answer(_aligned(task), [_aligned(change) for change in changes])


def _aligned(message: Message) -> Message:
    """An array that came over the wire may begin at any byte."""
    return np.require(message, requirements=["C", "A"])
