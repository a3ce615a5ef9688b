"""Fast, exact hierarchical clustering.

`cladix.hierarchy` and `cladix.distance` stand in for SciPy's modules, and `cladix.sklearn` for
scikit-learn's estimators.
"""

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

__all__ = [
    "DataError",
    "Error",
    "InternalError",
    "Note",
    "OutOfMemoryError",
    "ReadError",
    "SettingsError",
    "__version__",
    "limit_threads",
]
