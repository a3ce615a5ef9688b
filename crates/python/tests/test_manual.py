"""The Python in the manual and the READMEs runs as printed."""

import re
import shutil
from pathlib import Path

import pytest
import stand_in
from conftest import DATA, PROJECT, printed_by

MANUAL = PROJECT / "docs" / "python.md"


def blocks_of(page: Path) -> list[str]:
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.filterwarnings("ignore::cladix.Note")
@pytest.mark.parametrize(
    "page", [MANUAL, PROJECT / "README.md", PROJECT / "crates/python/README.md"]
)
def test_every_block_runs(page: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    shutil.copytree(DATA, tmp_path / "examples" / "data")
    monkeypatch.chdir(tmp_path)
    blocks = blocks_of(page)
    assert blocks
    exec("\n".join(blocks), {})


def test_the_page_on_dask_runs(monkeypatch: pytest.MonkeyPatch) -> None:
    """In an interpreter of its own, as its workers would be started by a user."""
    monkeypatch.chdir(PROJECT)
    [block] = blocks_of(PROJECT / "docs" / "scale.md")
    assert printed_by(f"{block}print(len(Z), 'support' in clades.table())") == "19999 True"


def test_the_manual_lists_each_test_of_a_peer_that_is_left_out() -> None:
    listed = re.findall(r"`(test_\w+)`", MANUAL.read_text("utf-8"))
    assert set(listed) == stand_in.PRIVATE.keys() | stand_in.WORSE.keys()
