"""What training adds to a published model: adapters, a vector for each casing, and a head."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from wsi_core.encoder.checkpoint import Checkpoint
from wsi_core.storage.files import new_file


@dataclass(frozen=True, eq=False)
class Tuning:
    frozen: int  # layers that stay as published; casing is added above them
    depths: tuple[int, ...]  # the head reads the states after so many layers
    weights: dict[str, np.ndarray]  # `casings`, `head.weight`, `head.bias`, and the adapters

    @classmethod
    def load(cls, path: Path) -> "Tuning":
        with safe_open(path, "numpy") as file:
            shape, names = json.loads(file.metadata()["shape"]), file.keys()
            weights = {name: file.get_tensor(name).astype(np.float32) for name in names}
        return cls(shape["frozen"], tuple(shape["depths"]), weights)

    def save(self, path: Path) -> None:
        halves = {name: np.ascontiguousarray(w, np.float16) for name, w in self.weights.items()}
        shape = json.dumps({"frozen": self.frozen, "depths": self.depths})
        with new_file(path) as file:
            file.write(save(halves, {"shape": shape}))

    def applied_to(self, checkpoint: Checkpoint) -> Checkpoint:
        """A part with the matrices `up` and `down` gains their product."""
        weights = dict(checkpoint.weights)
        for part in (name.removesuffix(".up") for name in self.weights if name.endswith(".up")):
            change = self.weights[f"{part}.up"] @ self.weights[f"{part}.down"]
            weights[f"{part}.weight"] = weights[f"{part}.weight"] + change
        return replace(checkpoint, weights=weights)
