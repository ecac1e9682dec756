"""Find the senses of the words in a corpus.

>>> import wsi_core
>>> senses = wsi_core.load().senses("bank")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wsi_core.errors import WsiError

if TYPE_CHECKING:
    from wsi_core.building import build
    from wsi_core.encoder.encoder import load_encoder
    from wsi_core.hybrid import HybridClassifier
    from wsi_core.inducing import induce
    from wsi_core.model import Model, load
    from wsi_core.reading.documents import Context

__all__ = [
    "Context",
    "HybridClassifier",
    "Model",
    "WsiError",
    "build",
    "induce",
    "load",
    "load_encoder",
]

# Imported on first use: scikit-learn and numba take longer to load than most commands to run.
_MODULES = {
    "build": "building",
    "HybridClassifier": "hybrid",
    "load": "model",
    "Model": "model",
    "induce": "inducing",
    "load_encoder": "encoder.encoder",
    "Context": "reading.documents",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
