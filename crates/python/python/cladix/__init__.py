"""Fast, exact hierarchical clustering.

`cladix.hierarchy` and `cladix.distance` stand in for SciPy's modules, and `cladix.sklearn` for
scikit-learn's estimators. `cladix.cluster` is the whole pipeline of the `cladix` command, and
`cladix.dask` spreads large jobs over a cluster.
"""

import importlib
from typing import TYPE_CHECKING, Any

from ._native import VERSION as __version__
from ._threads import limit_threads
from .errors import (
    DataError,
    Error,
    InternalError,
    Note,
    OutOfMemoryError,
    ReadError,
    SettingsError,
)

if TYPE_CHECKING:
    from ._pipeline import Clustering, Model, cluster, run
    from ._running import Output

__all__ = [
    "Clustering",
    "DataError",
    "Error",
    "InternalError",
    "Model",
    "Note",
    "OutOfMemoryError",
    "Output",
    "ReadError",
    "SettingsError",
    "__version__",
    "cluster",
    "limit_threads",
    "run",
]
_MODULES = ["dask", "distance", "hierarchy", "options", "sklearn"]


def __getattr__(name: str) -> Any:
    # These need NumPy, which the command would have to wait for.
    if name in _MODULES:
        return importlib.import_module(f".{name}", __name__)
    if name in __all__:
        return getattr(importlib.import_module("._pipeline", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
