"""scikit-learn's hierarchical estimators, computed on all cores, and with `predict` added."""

from ._agglomerative import AgglomerativeClustering, FeatureAgglomeration
from ._hdbscan import HDBSCAN
from ._trees import linkage_tree, ward_tree

__all__ = [
    "HDBSCAN",
    "AgglomerativeClustering",
    "FeatureAgglomeration",
    "linkage_tree",
    "ward_tree",
]
