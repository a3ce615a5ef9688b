"""Shares the replicates of a consensus out, as the parts that the command can save and join."""

import json
import threading
import time
from dataclasses import replace

from .. import _native
from .._inputs import File
from .._keywords import grammar
from .._running import Log, Run
from ._tasks import Tasks

# A task is long enough to be worth sending, and short enough to be lost.
TASK_SECONDS = 2.0
# So many are out for each thread, so that none waits for its next.
TASKS_PER_THREAD = 2
# The keywords of its own by which `consensus` says what its replicates are.
OF_RESAMPLING = {"au", "fraction", "iterations", "replace", "vary"}
# Those that show a column, and so keep it from being clustered.
SETTING_ASIDE = {"annotate", "colour_by"}


def parts_of(run: Run, tasks: Tasks) -> list[File]:
    """Parts that hold every replicate of `run`."""
    maker = tasks.store(Maker(run))
    parts: list[File] = []
    # The first part tells how many replicates there are, and each how long one takes.
    planned = handed_out = 1
    tasks.submit(0, make_part, maker, 0, 1)
    while len(tasks):
        if (received := tasks.receive()) is None:
            continue
        first, (content, seconds_each) = received
        parts.append(File(f"the part from replicate {first}", content))
        if first == 0:
            planned = json.loads(content)["planned"]
        most_out = TASKS_PER_THREAD * max(tasks.threads(), 1)
        while handed_out < planned and len(tasks) < most_out:
            # Tasks shrink toward the end, so that the workers finish together.
            share = -(-(planned - handed_out) // most_out)
            count = max(min(int(TASK_SECONDS / seconds_each), share), 1)
            tasks.submit(handed_out, make_part, maker, handed_out, handed_out + count)
            handed_out += count
    return parts


class Maker:
    """A worker's end, which reads and prepares the data once."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._lock = threading.Lock()
        self._kept: _native.Kept | None = None

    def __reduce__(self) -> tuple[type["Maker"], tuple[Run]]:
        return Maker, (self._run,)

    def part(self, first: int, end: int) -> bytes:
        options = {name: value for name, value in self._run.options.items() if _decides(name)}
        options |= {"replicates": f"{first}..{end}", "threads": 1}
        run = replace(self._run, options=options, log=Unheard())
        with self._lock:
            if self._kept is None:
                made, self._kept = run(["json"])
                return bytes(made["json"])
        made, _ = replace(run, earlier=self._kept, reuses=True)(["json"])
        return bytes(made["json"])


def _decides(name: str) -> bool:
    """Whether a keyword bears on the replicates."""
    is_of_data = grammar()["consensus"][name].group in ("input", "settings") and name != "order"
    return is_of_data or name in OF_RESAMPLING | SETTING_ASIDE


class Unheard(Log):
    """The client says the notes, when it joins the parts."""

    def hear(self, line: str) -> None:
        pass


def make_part(maker: Maker, first: int, end: int) -> tuple[bytes, float]:
    """A part, and the seconds that each of its replicates took."""
    start = time.perf_counter()
    content = maker.part(first, end)
    return content, (time.perf_counter() - start) / (end - first)
