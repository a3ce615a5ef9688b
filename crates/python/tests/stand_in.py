"""A pytest plugin that runs SciPy's and scikit-learn's installed tests against cladix.

`pytest -p stand_in --pyargs MODULE` puts our names in the place of theirs in that test module.
"""

from types import ModuleType

import pytest

import cladix.hierarchy

# Tests of what is no part of the public interface, with the private name.
PRIVATE = {
    "test_Heap": "Heap",
}

# Tests that expect an answer worse than ours, with the test here that shows it. They must fail.
WORSE: dict[str, str] = {}


def our_names(theirs: ModuleType) -> dict[str, object]:
    return {name: getattr(cladix.hierarchy, name) for name in cladix.hierarchy.__all__}


def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    for module in {item.module for item in items}:
        vars(module).update(our_names(module))
    for item in items:
        if name := PRIVATE.get(item.originalname):
            item.add_marker(pytest.mark.skip(reason=f"it tests the private {name}"))
        if reason := WORSE.get(item.originalname):
            item.add_marker(pytest.mark.xfail(reason=reason, strict=True))
