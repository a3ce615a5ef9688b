"""A pytest plugin that runs SciPy's and scikit-learn's installed tests against cladix.

`pytest -p stand_in --pyargs MODULE` puts our names in the place of theirs in that test module.
"""

from functools import partial

import cladix.hierarchy
import cladix.sklearn
import pytest

# Tests of what is no part of the public interface, with the private name.
PRIVATE = {
    "test_Heap": "Heap",
    "test_affinity_passed_to_fix_connectivity": "_fix_connectivity",
    "test_int_float_dict": "IntFloatDict",
    "test_labelling_distinct": "_do_labelling",
    "test_labelling_thresholding": "_do_labelling",
    "test_mst_linkage_core_memory_mapped": "mst_linkage_core",
}

# Tests that expect a worse answer than ours, as a test of our own shows. They must fail.
WORSE = {
    "test_hdbscan_default_copy_warning": "X is never changed, so there is nothing to warn of",
}

OF_SCIPY = {name: getattr(cladix.hierarchy, name) for name in cladix.hierarchy.__all__}
OF_SKLEARN = {name: getattr(cladix.sklearn, name) for name in cladix.sklearn.__all__}
# Many tests reach the two public functions through this table.
OF_SKLEARN["_TREE_BUILDERS"] = {"ward": cladix.sklearn.ward_tree} | {
    linkage: partial(cladix.sklearn.linkage_tree, linkage=linkage)
    for linkage in ["complete", "average", "single"]
}


def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    for item in items:
        ours = OF_SCIPY if item.module.__name__.startswith("scipy.") else OF_SKLEARN
        vars(item.module).update(ours)
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        for name, value in parameters.items():
            if isinstance(value, type):
                parameters[name] = ours.get(value.__name__, value)
        if private := PRIVATE.get(item.originalname):
            item.add_marker(pytest.mark.skip(reason=f"it tests the private {private}"))
        if reason := WORSE.get(item.originalname):
            item.add_marker(pytest.mark.xfail(reason=reason, strict=True))
