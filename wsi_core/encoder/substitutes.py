"""The words that a language model would write in a word's place. They name fine senses well."""

from pathlib import Path

import numpy as np
from scipy.special import ndtr

from wsi_core.encoder.checkpoint import Checkpoint
from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.storage.files import read_json, write_json

_FOLDER = "substitutes"
_PARTS = ("gap_filler.weight", "gap_filler.bias", "gap_filler_norm.weight", "gap_filler_norm.bias")
_CANDIDATES = 40
_CONTRAST = 0.4  # how much a word loses for fitting all the gaps alike


def save_substitutes(checkpoint: Checkpoint, words: dict[int, str], encoder: Path) -> None:
    """Keep the model's last step, and the pieces that are whole words."""
    parts = {part: checkpoint.weights[part] for part in _PARTS}
    save_arrays(encoder / _FOLDER, **parts, word_pieces=np.array(list(words), np.int32))
    write_json(encoder / _FOLDER / "words.json", list(words.values()))


def substitutes(encoder: Path, gaps: np.ndarray, groups: np.ndarray) -> list[list[str]]:
    """The likeliest words in the gaps of each row of `groups` (groups, mentions), best first."""
    folder = encoder / _FOLDER
    weight, bias, gain, shift = (load_array(folder, part) for part in _PARTS)
    states = gaps @ weight.T + bias
    states *= ndtr(states)  # GELU
    states -= states.mean(axis=1, keepdims=True)
    states = states / states.std(axis=1, keepdims=True).clip(1e-6) * gain + shift
    # Scores are linear in these states, so a group's mean state ranks by mean log-probability.
    wanted = groups @ states / groups.sum(axis=1, keepdims=True) - _CONTRAST * states.mean(axis=0)
    pieces = load_array(encoder, "pieces")[load_array(folder, "word_pieces")]
    scores, words = wanted @ pieces.astype(np.float32).T, read_json(folder / "words.json")
    return [[words[word] for word in best] for best in np.argsort(-scores)[:, :_CANDIDATES]]
