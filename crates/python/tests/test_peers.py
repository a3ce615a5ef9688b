"""SciPy's and scikit-learn's own tests pass with our functions in the place of theirs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("module", "fewest"),
    [
        ("scipy.cluster.tests.test_hierarchy", 160),
        ("sklearn.cluster.tests.test_hierarchical", 55),
        ("sklearn.cluster.tests.test_hdbscan", 130),
    ],
)
def test_their_own_tests(module: str, fewest: int, tmp_path: Path) -> None:
    command = [sys.executable, "-m", "pytest", "-q", "-p", "stand_in", "--pyargs", module]
    paths = filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.findall(r"(\d+) passed", done.stdout)[-1]) >= fewest
