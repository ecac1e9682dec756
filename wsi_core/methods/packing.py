"""A model's arrays in few bits, as a packed model stores them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wsi_core.dive.space import Space, from_bytes
from wsi_core.numeric import unit
from wsi_core.senses.forest import RECIPE, Forest
from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.storage.files import write_json
from wsi_core.text.vocabulary import Vocabulary

MOST_WORDS = 50_000  # so that a term's id fits in 16 bits
# The four levels that best stand for a standard normal variable (Lloyd and Max).
_LEVELS = np.array([-1.510, -0.4528, 0.4528, 1.510], np.float32)
_SHIFTS = np.arange(0, 8, 2, dtype=np.uint8)


@dataclass(frozen=True)
class TwoBitRows:
    """A matrix at two bits an entry, unpacked a slice at a time. Rows keep their length."""

    codes: np.ndarray
    lengths: np.ndarray
    spreads: np.ndarray  # of each column

    @classmethod
    def of(cls, rows: np.ndarray) -> "TwoBitRows":
        spreads = np.sqrt(np.mean(rows**2, axis=0)) + 1e-6
        standard = unit(rows / spreads) * np.sqrt(len(spreads), dtype=np.float32)
        levels = np.digitize(standard, (_LEVELS[1:] + _LEVELS[:-1]) / 2).astype(np.uint8)
        levels = np.pad(levels, ((0, 0), (0, -len(spreads) % 4))).reshape(len(rows), -1, 4)
        codes = np.bitwise_or.reduce(levels << _SHIFTS, axis=2)
        return cls(codes, np.linalg.norm(rows, axis=1), spreads)

    def __getitem__(self, rows: slice) -> np.ndarray:
        levels = _LEVELS[self.codes[rows, :, None] >> _SHIFTS & 3]
        entries = levels.reshape(len(levels), -1)[:, : len(self.spreads)] * self.spreads
        return unit(entries) * self.lengths[rows, None]


def _narrowed(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind == "f":
        return array.astype(np.float16)
    return array.astype(np.min_scalar_type(int(array.max(initial=0))))


def _save_sparse(folder: Path, name: str, matrix: np.ndarray) -> None:
    arrays = {"mask": np.packbits(matrix > 0, axis=1), "values": _narrowed(matrix[matrix > 0])}
    save_arrays(folder, **{f"{name}_{part}": array for part, array in arrays.items()})


def _load_sparse(folder: Path, name: str, columns: int) -> np.ndarray:
    mask = np.unpackbits(load_array(folder, f"{name}_mask"), axis=1, count=columns).view(bool)
    matrix = np.zeros(mask.shape, np.float32)
    matrix[mask] = load_array(folder, f"{name}_values")
    return matrix


def _renumbered(words: np.ndarray, terms: int) -> tuple[np.ndarray, np.ndarray]:
    """Typical words with ids of 16 bits, and the old ids of those numbered from `terms` on."""
    rarer = np.unique(words[words >= terms])
    ids = np.where(words < terms, words, terms + np.searchsorted(rarer, words))
    return ids * (ids < 2**16), rarer[: 2**16 - terms]


def _save_space(space: Space, terms: int, rarer: np.ndarray, folder: Path) -> None:
    vocabulary = space.vocabulary
    usual = {word: form for word, form in vocabulary.usual.items() if vocabulary.ids[word] < terms}
    names, counts = vocabulary.terms[:terms], vocabulary.counts[:terms]
    cues = [vocabulary.cues[term] for term in rarer]
    replace(vocabulary, terms=names, counts=counts, usual=usual, rarer=cues).save(folder)
    _save_sparse(folder, "dive", space.dive[:terms])
    _save_sparse(folder, "dive_contexts", space.dive_contexts[:terms])
    slots = space.slots[:, :terms]
    save_arrays(
        folder,
        vectors=space.vector_bytes[:terms],
        slots=np.rint(127 * slots / np.abs(slots).max()).astype(np.int8),  # their scale is free
        weights=space.weights[:terms],
        learned_from=space.learned_from,
        top_words=_narrowed(space.top_words * (space.top_words < terms)),
    )


def unpack_space(folder: Path) -> Space:
    top_words = load_array(folder, "top_words").astype(np.int32)
    return Space(
        vocabulary=Vocabulary.load(folder),
        dive=_load_sparse(folder, "dive", len(top_words)),
        dive_contexts=_load_sparse(folder, "dive_contexts", len(top_words)),
        vectors=from_bytes(load_array(folder, "vectors")),
        weights=load_array(folder, "weights"),
        top_words=top_words,
        learned_from=load_array(folder, "learned_from"),
        slots=load_array(folder, "slots").astype(np.float32),
    )


def unpack_forest(folder: Path) -> Forest:
    packed = Forest.load(folder)
    arrays = dict(packed.arrays)
    centroids = TwoBitRows(arrays.pop("codes"), arrays.pop("lengths"), arrays.pop("spreads"))
    return Forest(arrays | {"centroids": centroids}, packed.recipe)


def save_packed(space: Space, forest: Forest, words: int, data: Path) -> bytes:
    """Write the most frequent `words`, and return their trees' codes."""
    terms = min(space.vocabulary.first_word + words, len(space.vocabulary))
    trees = forest.first(terms)
    centroids = TwoBitRows.of(trees.pop("centroids").astype(np.float32))
    trees["words"], rarer = _renumbered(trees["words"], terms)
    arrays = trees | vars(centroids)
    save_arrays(data / "trees", **{name: _narrowed(array) for name, array in arrays.items()})
    write_json(data / "trees" / RECIPE, forest.recipe)
    _save_space(space, terms, rarer, data / "space")
    return centroids.codes.tobytes()
