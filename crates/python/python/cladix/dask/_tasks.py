"""The tasks of one call, none of which outlives it."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Self

import dask
from distributed import Client, Future

# So long may a call be deaf to Ctrl-C.
PATIENCE_SECONDS = 0.1
_STORING = threading.Lock()


class Tasks:
    """Submits tasks, and hands their results over as they come."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._stored: list[Future[Any]] = []
        self._running: dict[Future[Any], int] = {}
        self._done: SimpleQueue[Future[Any]] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def __len__(self) -> int:
        return len(self._running)

    def threads(self) -> int:
        """How many tasks the cluster can run at once."""
        return sum(self._client.nthreads().values())

    def store(self, value: object) -> Future[Any]:
        """`value` on the cluster, for tasks to take as an argument.

        What is scattered is lost with the workers that hold it. The scheduler keeps the arguments
        of a task, and so can make this again.
        """
        # The setting is the whole process's, so two calls must not restore each other's.
        with _STORING, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1PB"}):
            future = self._client.submit(_Parcel(value), pure=False)
        self._stored.append(future)
        return future

    def submit(self, number: int, function: Callable[..., Any], *arguments: object) -> None:
        future = self._client.submit(function, *arguments, pure=False)
        self._running[future] = number
        future.add_done_callback(self._done.put)

    def receive(self) -> tuple[int, Any] | None:
        """The number and the result of a task that has ended, if one soon does."""
        with suppress(Empty):
            future = self._done.get(timeout=PATIENCE_SECONDS)
            if future in self._running:
                return self._take(future)
        if self._client.status == "closed":
            raise CancelledError("the client was closed")
        return None

    def _take(self, future: Future[Any]) -> tuple[int, Any] | None:
        if future.status in ("lost", "pending"):
            # Its worker died after it had ended, and Dask is running it again.
            future.add_done_callback(self._done.put)
            return None
        result = future.result()
        future.release()
        return self._running.pop(future), result

    def clear(self) -> None:
        """Takes everything of this call off the cluster."""
        futures = [*self._running, *self._stored]
        self._running = {}
        self._stored = []
        if futures and self._client.status == "running":
            self._client.cancel(futures)


class _Parcel:
    """A task that gives a value, which Dask would search for futures if it were an argument."""

    __name__ = "cladix-store"

    def __init__(self, value: object) -> None:
        self._value = value

    def __call__(self) -> object:
        return self._value
