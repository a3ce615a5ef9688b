"""The package behaves in its process: with arrays, threads, signals, forks and memory."""

import pickle
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import cladix
import numpy as np
import pytest
from cladix import hierarchy
from cladix.distance import cdist, pdist
from conftest import noise, printed_by
from numpy.testing import assert_array_equal

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it forks, or sets limits")


def unaligned(array: Any) -> Any:
    records = np.zeros(array.shape, [("pad", "u1"), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


def frozen(array: Any) -> Any:
    return np.frombuffer(array.tobytes()).reshape(array.shape)


FORMS: list[Callable[[Any], Any]] = [
    np.asfortranarray,
    lambda array: np.flip(np.flip(array).copy()),
    lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    unaligned,
    frozen,
    lambda array: array.tolist(),
    *(
        lambda array, dtype=dtype: array.astype(dtype)
        for dtype in ["f4", "f2", ">f8", ">f4", "g", "u1", "i2", "i8", "O"]
    ),
]


@pytest.mark.parametrize("form", FORMS)
def test_any_array_gives_the_same_result_and_is_left_as_it_was(form: Callable[[Any], Any]) -> None:
    rng = np.random.default_rng(0)
    X = rng.integers(200, size=(60, 5)).astype(float)
    y = rng.permutation(190).astype(float)
    calls: list[tuple[Any, Callable[[Any], Any]]] = [
        (X, pdist),
        (X, lambda rows: cdist(rows, X)),
        (X, hierarchy.ward),
        (y, hierarchy.single),
        (y, lambda y: hierarchy.linkage(y, "average", optimal_ordering=True)),
        (hierarchy.complete(y), lambda Z: hierarchy.fcluster(Z, 3, "maxclust")),
    ]
    for plain, call in calls:
        given = form(plain)
        assert_array_equal(call(given), call(plain), strict=True)
        assert_array_equal(given, plain)


def test_other_threads_run_meanwhile() -> None:
    X = noise(4000, 100)
    worker = threading.Thread(target=pdist, args=(X, "canberra"))
    worker.start()
    turns = 0
    while worker.is_alive():
        time.sleep(0.001)
        turns += 1
    assert turns > 10


def test_several_threads_and_any_number_of_cores_give_the_same_bits() -> None:
    def tree(threads: int, rows: int) -> Any:
        with cladix.limit_threads(threads):
            return hierarchy.average(noise(rows, 8))

    with ThreadPoolExecutor(4) as pool:
        for rows in [20, 1500]:
            for found in pool.map(tree, [1, 2, 3, 2, 1, 5], [rows] * 6):
                assert_array_equal(found, tree(1, rows))


@on_linux
def test_the_number_of_threads_is_limited() -> None:
    code = """
        import pathlib, numpy as np, cladix, cladix.distance
        with cladix.limit_threads({}):
            cladix.distance.pdist(np.zeros((2000, 10)))
        names = pathlib.Path("/proc/self/task").glob("*/comm")
        print(sum(name.read_text() == "cladix\\n" for name in names))
    """
    assert [printed_by(code.format(threads)) for threads in (1, 3)] == ["1", "3"]


@on_linux
@pytest.mark.parametrize(
    "call",
    [
        "linkage(rows(60_000, 200), 'ward')",
        "linkage(rows(300_000, 8), 'single')",
        "linkage(rows(50_000, 50), 'complete', 'cityblock')",
        "optimal_leaf_ordering(halves(13), rows(2**13, 2))",
        "pdist(rows(8000, 300), 'minkowski', p=1.5)",
        "cdist(rows(200, 300), rows(100_000, 300), 'minkowski', p=1.5)",
    ],
)
def test_ctrl_c_answers_within_half_a_second(call: str) -> None:
    """The time is the processor's, for each thread, so that a busy machine does not count."""
    code = f"""
        import signal, time, numpy as np, cladix
        from cladix.distance import *
        from cladix.hierarchy import linkage, optimal_leaf_ordering

        def rows(*shape):
            signal.setitimer(signal.ITIMER_PROF, 0)
            values = np.random.default_rng(0).random(shape, np.float32)
            signal.setitimer(signal.ITIMER_PROF, 1.5)
            global due
            due = time.process_time() + 1.5
            return values

        def halves(depth):
            return linkage(np.arange(2**depth)[:, None] ** 1.01, "ward")

        signal.signal(signal.SIGPROF, signal.default_int_handler)
        with cladix.limit_threads(1):
            try:
                {call}
            except KeyboardInterrupt:
                print(time.process_time() - due)
            assert len(linkage(rows(2000, 2))) == 1999
    """
    assert float(printed_by(code)) < 0.5


@on_linux
def test_it_works_after_a_fork_even_in_the_middle_of_a_job() -> None:
    code = """
        import multiprocessing, threading, numpy as np
        from cladix.hierarchy import ward

        def height(rows):
            return ward(np.random.default_rng(0).random((rows, 10)))[-1, 2]

        sizes = [10, 150, 2000]
        expected = [height(rows) for rows in sizes]
        for is_busy in [False, True]:
            if is_busy:
                threading.Thread(target=height, args=(10_000,)).start()
            with multiprocessing.get_context("fork").Pool(2) as pool:
                print(pool.map(height, sizes) == expected)
    """
    assert printed_by(code) == "True\nTrue"


def test_what_cannot_fit_is_a_memory_error() -> None:
    many = np.broadcast_to(1.0, (10**7, 2))
    wide = np.broadcast_to(1.0, (3, 10**13))
    chain = hierarchy.single(np.arange(400_000.0)[:, None] ** 2)
    calls: list[Callable[[], Any]] = [
        lambda: pdist(many),
        lambda: pdist(wide),
        lambda: cdist(many, many),
        lambda: hierarchy.linkage(wide),
        lambda: hierarchy.linkage(wide.T),
        lambda: hierarchy.linkage(np.broadcast_to(1, wide.shape)),
        lambda: hierarchy.cophenet(chain),
        lambda: hierarchy.cut_tree(chain),
        lambda: hierarchy.optimal_leaf_ordering(chain, many[:400_000]),
    ]
    for call in calls:
        with pytest.raises(MemoryError):
            call()


@on_linux
def test_a_limit_on_memory_gives_the_result_or_a_memory_error() -> None:
    code = """
        import resource, numpy as np, cladix
        from cladix.distance import pdist
        from cladix.hierarchy import linkage

        X = np.random.default_rng(0).random((3000, 400))
        with open("/proc/self/statm") as status:
            used = int(status.read().split()[0]) * resource.getpagesize()
        outcomes = set()
        for spare in [1, 5, 10, 20, 30, 45, 70, 100, 150, 1000]:
            resource.setrlimit(resource.RLIMIT_AS, (used + spare * 10**6, -1))
            for call in [pdist, lambda X: linkage(X, "ward"), lambda X: linkage(X, "complete")]:
                try:
                    with cladix.limit_threads(2):
                        call(X)
                    outcomes.add("result")
                except MemoryError:
                    outcomes.add("refusal")
        print(*sorted(outcomes))
    """
    assert printed_by(code) == "refusal result"


def test_no_linkage_matrix_is_worse_than_a_value_error() -> None:
    rng = np.random.default_rng(0)
    X = noise(6, 2)
    calls: list[Callable[[Any], Any]] = [
        lambda Z: hierarchy.fcluster(Z, 1),
        lambda Z: hierarchy.fcluster(Z, 3, "maxclust"),
        lambda Z: hierarchy.cophenet(Z, pdist(X)),
        lambda Z: hierarchy.optimal_leaf_ordering(Z, X),
        hierarchy.cut_tree,
        hierarchy.leaves_list,
    ]
    refusals = 0
    for _ in range(400):
        Z = hierarchy.ward(X)
        Z.flat[rng.integers(Z.size)] = rng.choice([-1, 0, 0.5, 5, 10, 1e300, np.inf, np.nan])
        for call in calls:
            try:
                call(Z)
            except ValueError:
                refusals += 1
    assert 0 < refusals < 400 * len(calls)


def test_errors_survive_the_way_back_from_a_worker() -> None:
    for kind in [cladix.ReadError, cladix.DataError, cladix.OutOfMemoryError]:
        error = pickle.loads(pickle.dumps(kind("why", ["k=2"])))
        assert (type(error), str(error), error.remedies) == (kind, "why", ["k=2"])


def test_numpy_is_all_that_it_needs() -> None:
    code = """
        import sys
        sys.modules.update(dict.fromkeys(["scipy", "sklearn", "pandas", "polars"]))
        import cladix
        assert "numpy" not in sys.modules, "the command would start slowly"
        from cladix.hierarchy import fcluster, ward
        print(fcluster(ward([[0], [1], [5]]), 2, "maxclust"))
    """
    assert printed_by(code) == "[1 1 2]"
