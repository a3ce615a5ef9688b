import subprocess
import sys
import textwrap
from pathlib import Path

import matplotlib
import numpy as np
from numpy.typing import NDArray

matplotlib.use("Agg")

PROJECT = Path(__file__).parents[3]
DATA = PROJECT / "examples" / "data"


def noise(rows: int, columns: int, seed: int = 0) -> NDArray[np.float64]:
    return np.random.default_rng(seed).normal(size=(rows, columns))


def printed_by(code: str) -> str:
    """What `code` prints in an interpreter of its own, which must end well."""
    command = [sys.executable, "-c", textwrap.dedent(code)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
