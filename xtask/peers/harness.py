"""Times the peers for one job: SCRIPT JOB FOLDER [ARGUMENT...].

The input is FOLDER/input.npy unless an argument names a file. Each peer's result goes to a file of
doubles in FOLDER, and its name, time and peak memory to standard output as JSON.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

# A peer's name, what makes its argument off the clock, and the work that is timed.
Peer = tuple[str, Callable[[], Any], Callable[[Any], Any]]
JOBS: dict[str, Callable[..., Iterator[Peer]]] = {}
FOLDER = Path(sys.argv[2])
RUNS = 3
ENOUGH_SECONDS = 5.0


def job(function: Callable[..., Iterator[Peer]]) -> Callable[..., Iterator[Peer]]:
    JOBS[function.__name__] = function
    return function


def points() -> Any:
    return np.load(FOLDER / "input.npy")


def peak_bytes() -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.split("VmHWM:")[1].split()[0])


def measure(number: int, peer: Peer) -> dict[str, Any]:
    name, prepare, work = peer
    times: list[float] = []
    while len(times) < RUNS and sum(times) < ENOUGH_SECONDS:
        result = argument = None
        argument = prepare()
        Path("/proc/self/clear_refs").write_text("5")
        start = time.perf_counter()
        result = work(argument)
        times.append(time.perf_counter() - start)
    peak, file = peak_bytes(), FOLDER / f"result{number}"
    np.asarray(result, dtype=float).tofile(file)
    return {"name": name, "seconds": min(times), "peak": peak, "file": str(file)}


def main() -> None:
    peers = JOBS[sys.argv[1]](*sys.argv[3:])
    print(json.dumps([measure(*peer) for peer in enumerate(peers)]))
