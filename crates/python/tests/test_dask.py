"""Real worker processes, on loopback."""

import _thread
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

import cladix
import cladix.dask
import numpy as np
import pandas as pd
import pytest
from cladix.dask._searches import Workers
from cladix.dask._tasks import Tasks
from conftest import DATA, noise
from distributed import Client, LocalCluster

pytestmark = pytest.mark.filterwarnings("ignore::cladix.Note")

ROWS = noise(6000, 128)
CARS = DATA / "mtcars.csv"


@pytest.fixture(scope="module")
def cluster() -> Iterator[Client]:
    local = LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    )
    with local, Client(local, set_as_default=False) as client:
        yield client


@pytest.fixture
def client(cluster: Client) -> Iterator[Client]:
    """The cluster, on which a test must leave nothing."""
    cluster.wait_for_workers(2)
    yield cluster
    deadline = time.monotonic() + 20
    while (left := leftovers(cluster)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not left


def leftovers(client: Client) -> int:
    tasks = client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))
    stored = client.run(lambda dask_worker: len(dask_worker.data), on_error="ignore")
    return int(tasks + sum(stored.values()))


def after_answers(patch: pytest.MonkeyPatch, count: int, action: Callable[[], object]) -> list[int]:
    """Does `action` once so many tasks are answered, and gives the numbers of all that are."""
    answered: list[int] = []
    receive = Tasks.receive

    def counting(tasks: Tasks) -> Any:
        if received := receive(tasks):
            answered.append(received[0])
            if len(answered) == count:
                action()
        return received

    patch.setattr(Tasks, "receive", counting)
    return answered


def kill_workers(client: Client, count: int) -> None:
    for process in list(client.run(os.getpid).values())[:count]:
        os.kill(process, signal.SIGKILL)


@pytest.mark.parametrize(
    ("method", "metric"),
    [
        ("ward", "euclidean"),
        ("single", "euclidean"),
        ("average", "cosine"),
        ("median", "euclidean"),
    ],
)
def test_the_tree_has_the_bits_of_a_local_run(
    client: Client, monkeypatch: pytest.MonkeyPatch, method: str, metric: str
) -> None:
    answered = after_answers(monkeypatch, 0, list)
    spread = cladix.dask.linkage(ROWS, method, metric, client=client, smallest_search=10**8)
    assert len(answered) > 10
    assert spread.tobytes() == cladix.hierarchy.linkage(ROWS, method, metric).tobytes()


def test_the_points_go_once_and_then_only_what_merges_changed(
    client: Client, monkeypatch: pytest.MonkeyPatch
) -> None:
    sizes: list[int] = []
    publish = Workers.publish

    def measuring(workers: Workers, change: Any) -> None:
        sizes.append(change.nbytes)
        publish(workers, change)

    monkeypatch.setattr(Workers, "publish", measuring)
    cladix.dask.linkage(ROWS, "ward", client=client, smallest_search=10**7)
    assert len(sizes) > 3
    # A rounded cell has two bytes at most, and there are fewer merges than points.
    assert sizes[0] < 2.3 * ROWS.size
    assert sum(sizes[1:]) < 1.1 * sizes[0]


@pytest.mark.parametrize("killed", [1, 2])
def test_killed_workers_cost_only_time(
    client: Client, monkeypatch: pytest.MonkeyPatch, killed: int
) -> None:
    answered = after_answers(monkeypatch, 5, lambda: kill_workers(client, killed))
    spread = cladix.dask.linkage(ROWS, "ward", client=client, smallest_search=10**8)
    assert len(answered) > 10
    assert spread.tobytes() == cladix.hierarchy.ward(ROWS).tobytes()


def test_a_consensus_outlives_a_worker(client: Client, monkeypatch: pytest.MonkeyPatch) -> None:
    answered = after_answers(monkeypatch, 2, lambda: kill_workers(client, 1))
    spread = cladix.dask.consensus(CARS, client=client, iterations=300)
    assert len(answered) > 5
    assert spread.text("nwk") == cladix.run("consensus", CARS, iterations=300).text("nwk")


@pytest.mark.parametrize(
    "job",
    [
        lambda client: cladix.dask.linkage(ROWS, "ward", client=client, smallest_search=1),
        lambda client: cladix.dask.consensus(ROWS, client=client, iterations=10**6),
    ],
)
def test_ctrl_c_ends_a_run(
    client: Client, monkeypatch: pytest.MonkeyPatch, job: Callable[[Client], object]
) -> None:
    # Tests that a script starts in the background would ignore the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    after_answers(monkeypatch, 3, threading.Thread(target=_thread.interrupt_main).start)
    with pytest.raises(KeyboardInterrupt):
        job(client)


@pytest.mark.parametrize(
    "options",
    [
        {"cutoff": 0.7, "order": "input"},
        {"support": True, "k": 3, "colour_by": "cyl"},
        {"au": True, "iterations": 30},
        {"together": True, "stable": 4, "colour_map": "viridis"},
        {"fraction": 0.8, "seed": 5},
        {"vary": "settings"},
    ],
)
def test_a_consensus_is_that_of_a_local_run(client: Client, options: Any) -> None:
    cars = pd.read_csv(CARS, index_col=0)
    spread = cladix.dask.consensus(cars, client=client, scale="z", **options)
    local = cladix.run("consensus", cars, scale="z", **options)
    pd.testing.assert_frame_equal(spread.table(), local.table(), check_exact=True)
    assert spread.text("svg") == local.text("svg")
    assert (spread.summary, spread.notes) == (local.summary, local.notes)


def test_what_the_workers_cannot_do_is_refused(client: Client) -> None:
    with pytest.raises(cladix.SettingsError, match="cannot serve complete linkage"):
        cladix.dask.linkage(ROWS, "complete", client=client)
    with pytest.raises(cladix.SettingsError, match="two or more rows"):
        cladix.dask.linkage(np.ones(3), client=client)
    with pytest.raises(cladix.ReadError, match="absent.csv"):
        cladix.dask.consensus("absent.csv", client=client)


def test_keywords_of_reading_are_the_datas_and_not_the_parts(client: Client) -> None:
    cases: list[tuple[Any, dict[str, Any]]] = [
        (CARS, {"ignore": "cyl", "drop": "Valiant", "kind": "table"}),
        (DATA / "texts", {"stop_words": "english", "most_frequent": 50}),
        (noise(9, 12), {"labels": list("abcdefghi")}),
    ]
    for data, options in cases:
        spread = cladix.dask.consensus(data, client=client, **options)
        assert spread.text("nwk") == cladix.run("consensus", data, **options).text("nwk")
