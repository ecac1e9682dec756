"""Writing trained models in the form that the runtime reads."""

import shutil
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file

from training.tuned import Tuned
from wsi_core.encoder.checkpoint import CONFIG, STEPS, WEIGHTS, to_integers
from wsi_core.encoder.names import TUNING
from wsi_core.encoder.pieces import TOKENIZER
from wsi_core.encoder.tuning import Tuning
from wsi_core.storage.files import read_json, write_json


def _arrays(tensors: dict[str, torch.Tensor]) -> dict[str, np.ndarray]:
    return {name: tensor.detach().float().cpu().numpy() for name, tensor in tensors.items()}


def save_tuning(model: Tuned, out: Path) -> None:
    """The adapters, the casings, and the head with the standardising folded into it."""
    layers, head = model.transformer.layers.state_dict(), model.head.weight / model.spread
    tensors = {name: part for name, part in layers.items() if name.endswith((".up", ".down"))}
    tensors |= {"head.weight": head, "head.bias": model.head.bias - head @ model.mean}
    tensors["casings"] = model.transformer.casings
    Tuning(model.transformer.frozen, tuple(model.depths), _arrays(tensors)).save(out / TUNING)


def save_whole(model: Tuned, base: Path, out: Path) -> None:
    """A model that needs no download, with its matrices in 8 bits, as they are multiplied."""
    save_tuning(model, out)
    transformer = model.transformer
    embeddings = {
        "word_embeddings.weight": transformer.pieces.weight,
        "position_embeddings.weight": transformer.positions,
        "LayerNorm.weight": transformer.norm.weight,
        "LayerNorm.bias": transformer.norm.bias,
    }
    tensors = {f"embeddings.{name}": part for name, part in embeddings.items()}
    weights = _arrays(tensors | transformer.layers.state_dict())
    for name, matrix in list(weights.items()):
        if matrix.ndim == 2 and "position" not in name:
            weights[name], weights[name + STEPS] = to_integers(matrix)
    save_file(weights, out / WEIGHTS)
    published = read_json(base / CONFIG)
    config = {
        key: published[key] for key in ("model_type", "num_attention_heads", "layer_norm_eps")
    }
    write_json(out / CONFIG, config | {"num_hidden_layers": len(transformer.layers)})
    shutil.copyfile(base / TOKENIZER, out / TOKENIZER)
