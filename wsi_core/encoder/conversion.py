"""Turning a checkpoint, once, into a folder that loads quickly."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from wsi_core.encoder.checkpoint import Checkpoint, read_checkpoint
from wsi_core.encoder.graph import save_layers
from wsi_core.encoder.pieces import TOKENIZER, Splitter
from wsi_core.encoder.substitutes import save_substitutes
from wsi_core.encoder.transformer import POSITIONS, Shape
from wsi_core.encoder.tuning import Tuning
from wsi_core.storage.arrays import save_arrays
from wsi_core.storage.files import write_json


def convert(source: Path, name: str, tuning: Tuning | None, out: Path) -> None:
    checkpoint = read_checkpoint(source, name)
    if tuning:
        checkpoint = tuning.applied_to(checkpoint)
        head = {"head": tuning.weights["head.weight"].T, "head_bias": tuning.weights["head.bias"]}
        save_arrays(out, casings=tuning.weights["casings"], **head)
    weights, first = checkpoint.weights, checkpoint.first_position
    positions = weights["embeddings.position_embeddings.weight"][first + np.arange(POSITIONS)]
    segment = weights.get("embeddings.token_type_embeddings.weight", np.zeros(1, np.float32))[0]
    save_arrays(
        out,
        pieces=weights["embeddings.word_embeddings.weight"].astype(np.float16),
        positions=positions + segment,
        distance_bias=_distance_bias(checkpoint),
    )
    if checkpoint.fills_gaps:
        save_substitutes(checkpoint, Splitter(source).whole_words(), out)
    save_layers(checkpoint, out)
    shutil.copyfile(source / TOKENIZER, out / TOKENIZER)
    shape = Shape(
        positions.shape[1],
        checkpoint.layers,
        checkpoint.heads,
        checkpoint.epsilon,
        checkpoint.fills_gaps,
    )
    if tuning:
        outputs = len(tuning.weights["head.bias"])
        shape = replace(
            shape, depths=tuning.depths, head_outputs=outputs, casing_layer=tuning.frozen
        )
    write_json(out / "shape.json", shape)


def _distance_bias(checkpoint: Checkpoint) -> np.ndarray:
    """(heads or 1, positions, positions): what MPNet adds to attention scores; others add 0."""
    table = checkpoint.weights.get("relative_attention_bias.weight", np.zeros((32, 1), np.float32))
    ahead = np.arange(POSITIONS) - np.arange(POSITIONS)[:, None]
    distance = np.abs(ahead)
    # A direction has a bucket for each distance under 8, then two for each doubling.
    buckets = np.where(distance < 8, distance, 8 + 2 * np.log2(distance.clip(8) / 8))
    return np.moveaxis(table[buckets.astype(int).clip(max=15) + 16 * (ahead > 0)], -1, 0)
