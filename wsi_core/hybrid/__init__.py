"""The hybrid classifier of "Word Sense Disambiguation via High Order of Learning in Complex
Networks": an ordinary classifier, blended with how little a point disturbs each class's graph.
"""

from wsi_core.hybrid.classifier import HybridClassifier
from wsi_core.hybrid.low_level import FuzzySVM
from wsi_core.hybrid.memberships import COMPLIANCES, Memberships, best_compliance
from wsi_core.hybrid.network import MEASURES, Network

__all__ = [
    "COMPLIANCES",
    "MEASURES",
    "FuzzySVM",
    "HybridClassifier",
    "Memberships",
    "Network",
    "best_compliance",
]
