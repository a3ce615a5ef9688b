"""Large jobs on the workers of a Dask cluster, with the same results as on one machine.

The workers need the same release of cladix as the client.
"""

from dataclasses import replace
from typing import Any, Unpack

from distributed import Client, get_client
from numpy.typing import ArrayLike

from .. import _native
from .. import options as keywords
from .._arrays import Doubles, reals
from .._frames import Library
from .._metrics import name_of
from .._pipeline import first_run
from .._running import TABLE, Output
from ..errors import SettingsError
from ..hierarchy import check_method
from ._replicates import parts_of
from ._searches import Workers
from ._tasks import Tasks

__all__ = ["consensus", "linkage"]


def linkage(
    X: ArrayLike,
    method: str = "single",
    metric: str = "euclidean",
    *,
    client: Client | None = None,
    smallest_search: int | None = None,
) -> Doubles:
    """`cladix.hierarchy.linkage` of rows in many columns, whose neighbours the workers search for.

    It serves Ward's, single, centroid and median linkage, and average linkage under cosine or
    correlation. The rows stay here, where every merge is decided; the workers get them rounded.

    A search of fewer products than `smallest_search`, by default about a tenth of a second's
    worth, is done here. So is a whole job that has a faster way, as one of few columns has.
    """
    rows = reals(X)
    check_method(method, metric)
    name = name_of(metric)
    if rows.ndim != 2 or len(rows) < 2 or name is None:
        raise SettingsError("Dask's workers need two or more rows, and a metric that has a name")
    with Tasks(client or get_client()) as tasks:
        return _native.spread_linkage(Workers(tasks), rows, (name, None), method, smallest_search)


def consensus(
    data: Any,
    *,
    client: Client | None = None,
    frame: Library | None = None,
    **options: Unpack[keywords.Consensus],
) -> Output:
    """`cladix.run("consensus", data, **options)`, whose replicates the workers make.

    Data in memory is sent to them. A path, here or in a keyword, must lead to the same file there.
    """
    if options.get("replicates") is not None:
        raise SettingsError("`replicates` is for sharing a run out by hand; give `iterations`")
    run = first_run("consensus", "cladix.consensus", [data], frame, options)
    with Tasks(client or get_client()) as tasks:
        parts = parts_of(run, tasks)
    return Output(replace(run, inputs=[*run.inputs, *parts]), TABLE)
