"""Find the senses of the words in a corpus.

>>> import wsi_core
>>> senses = wsi_core.load().senses("bank")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wsi_core.errors import UnknownWord, WsiError

if TYPE_CHECKING:
    from wsi_core.building import build
    from wsi_core.encoder.encoder import load_encoder
    from wsi_core.hybrid import FuzzySVM, HybridClassifier
    from wsi_core.inducing import induce
    from wsi_core.model import Model, load
    from wsi_core.reading.documents import Context
    from wsi_core.senses.cut import Cut, Sense
    from wsi_core.supervised.transformers import (
        ContextVectors,
        NeighbourFeatures,
        SemanticFeatures,
        TfidfFeatures,
        TopicFeatures,
        TopologicalFeatures,
    )
    from wsi_core.tagging.decisions import Tag

__all__ = [
    "Context",
    "ContextVectors",
    "Cut",
    "FuzzySVM",
    "HybridClassifier",
    "Model",
    "NeighbourFeatures",
    "SemanticFeatures",
    "Sense",
    "Tag",
    "TfidfFeatures",
    "TopicFeatures",
    "TopologicalFeatures",
    "UnknownWord",
    "WsiError",
    "build",
    "induce",
    "load",
    "load_encoder",
]

# Imported on first use: scikit-learn and numba take longer to load than most commands to run.
_NAMES = {
    "building": "build",
    "encoder.encoder": "load_encoder",
    "hybrid": "FuzzySVM HybridClassifier",
    "inducing": "induce",
    "model": "Model load",
    "reading.documents": "Context",
    "senses.cut": "Cut Sense",
    "supervised.transformers": "ContextVectors NeighbourFeatures SemanticFeatures TfidfFeatures "
    "TopicFeatures TopologicalFeatures",
    "tagging.decisions": "Tag",
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
