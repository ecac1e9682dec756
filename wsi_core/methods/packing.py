"""A model's arrays in few bits, as a packed model stores them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wsi_core.dive.space import Space, from_bytes
from wsi_core.numeric import slices, unit
from wsi_core.senses.forest import Forest
from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.text.vocabulary import Vocabulary

MOST_WORDS = 50_000  # so that a term's id fits in 16 bits
# By bits, the levels that best stand for a standard normal variable (Lloyd and Max).
_LEVELS = {1: np.array([-0.798, 0.798], "f4"), 2: np.array([-1.510, -0.4528, 0.4528, 1.510], "f4")}
_PARTS = {"": 2, "coarse_": 1}  # the start of their files' names, and their bits


@dataclass(frozen=True)
class CodedRows:
    """A matrix at a few bits an entry, unpacked a slice at a time. Rows keep their length."""

    bits: int
    codes: np.ndarray
    lengths: np.ndarray
    spreads: np.ndarray  # of each column

    @classmethod
    def of(cls, rows: np.ndarray, bits: int) -> "CodedRows":
        spreads = np.sqrt(np.mean(rows**2, axis=0)) + 1e-6
        standard = unit(rows / spreads) * np.sqrt(len(spreads), dtype=np.float32)
        edges, shifts = (
            (_LEVELS[bits][1:] + _LEVELS[bits][:-1]) / 2,
            np.arange(0, 8, bits, dtype=np.uint8),
        )
        levels = np.vstack(
            [np.digitize(standard[part], edges).astype(np.uint8) for part in slices(len(rows))]
        )
        levels = np.pad(levels, ((0, 0), (0, -len(spreads) % len(shifts))))
        codes = np.bitwise_or.reduce(levels.reshape(len(rows), -1, len(shifts)) << shifts, axis=2)
        return cls(bits, codes, np.linalg.norm(rows, axis=1), spreads)

    def __getitem__(self, rows: slice) -> np.ndarray:
        shifts = np.arange(0, 8, self.bits, dtype=np.uint8)
        levels = _LEVELS[self.bits][self.codes[rows, :, None] >> shifts & 2**self.bits - 1]
        entries = levels.reshape(len(levels), -1)[:, : len(self.spreads)] * self.spreads
        return unit(entries) * self.lengths[rows, None]


@dataclass(frozen=True)
class SideBySide:
    parts: Sequence[CodedRows]

    def __getitem__(self, rows: slice) -> np.ndarray:
        return np.hstack([part[rows] for part in self.parts])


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


@dataclass(frozen=True)
class Numbering:
    """The terms that a packed model keeps, and after them the rarer ones that its labels show."""

    kept: np.ndarray  # their ids in the whole model, ascending
    rarer: np.ndarray
    ids: np.ndarray  # for each term of the whole model; 0 if it is left out

    @classmethod
    def of(cls, kept: np.ndarray, typical: Sequence[np.ndarray], terms: int) -> "Numbering":
        shown = np.unique(np.concatenate([words.ravel() for words in typical]))
        rarer, ids = np.setdiff1d(shown, kept)[: 2**16 - len(kept)], np.zeros(terms, np.int64)
        ids[np.concatenate([kept, rarer])] = np.arange(len(kept) + len(rarer))
        return cls(kept, rarer, ids)


def save_space(space: Space, numbering: Numbering, folder: Path) -> None:
    vocabulary, kept = space.vocabulary, numbering.kept
    names = vocabulary.names(kept)
    usual = {word: vocabulary.usual[word] for word in names if word in vocabulary.usual}
    cues = [vocabulary.cues[term] for term in numbering.rarer]
    replace(vocabulary, terms=names, counts=vocabulary.counts[kept], usual=usual, rarer=cues).save(
        folder
    )
    _save_sparse(folder, "dive", space.dive[kept])
    _save_sparse(
        folder, "dive_contexts", space.dive_contexts[kept[kept < len(space.dive_contexts)]]
    )
    slots, top_words = (
        space.slots[:, kept[kept < space.slots.shape[1]]],
        numbering.ids[space.top_words],
    )
    save_arrays(
        folder,
        vectors=space.vector_bytes[kept],
        slots=np.rint(127 * slots / np.abs(slots).max()).astype(np.int8),  # their scale is free
        weights=space.weights[kept],
        learned_from=space.learned_from,
        top_words=_narrowed(top_words * (top_words < len(kept))),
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


def save_trees(arrays: dict[str, np.ndarray], fine_columns: int | None, folder: Path) -> None:
    """The centroids' columns from `fine_columns` on get one bit, and those before it two."""
    arrays = dict(arrays)
    centroids = arrays.pop("centroids")
    parts = np.hsplit(centroids, [fine_columns]) if fine_columns else [centroids]
    for (prefix, bits), part in zip(_PARTS.items(), parts, strict=False):
        coded = CodedRows.of(part.astype(np.float32), bits)
        arrays |= {prefix + name: getattr(coded, name) for name in ("codes", "lengths", "spreads")}
    save_arrays(folder, **{name: _narrowed(array) for name, array in arrays.items()})


def unpack_forest(folder: Path) -> Forest:
    packed = Forest.load(folder)
    arrays = dict(packed.arrays)
    parts = [
        CodedRows(bits, *(arrays.pop(prefix + name) for name in ("codes", "lengths", "spreads")))
        for prefix, bits in _PARTS.items()
        if f"{prefix}codes" in arrays
    ]
    return Forest(arrays | {"centroids": SideBySide(parts)}, packed.recipe)
