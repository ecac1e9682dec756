"""Sentences and headings that a corpus has more than once. Only the first copy is indexed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wsi_core.numeric import ragged_ranges
from wsi_core.storage.arrays import load_array, save_arrays

_BASE = 0x9E3779B97F4A7C15  # odd, so that it has an inverse in 64 bits


@dataclass(frozen=True)
class Repeats:
    """The repeated sentences in order of place, with every copy of each."""

    firsts: np.ndarray  # tokens
    ends: np.ndarray
    copies: np.ndarray  # for the first copy, how many there are; for a later one, 0

    @classmethod
    def none(cls) -> "Repeats":
        return cls(*np.zeros((3, 0), np.int64))

    @classmethod
    def among(cls, bounds: np.ndarray, digests: np.ndarray) -> "Repeats":
        """Sentence i runs from token `bounds[i]` to `bounds[i + 1]`; a digest of 0 has no words."""
        ordered = np.sort(digests)
        repeated = np.unique(ordered[1:][(ordered[1:] == ordered[:-1]) & (ordered[1:] > 0)])
        if not len(repeated):
            return cls.none()
        chosen = np.flatnonzero(np.isin(digests >> 40, repeated >> 40, kind="table"))
        chosen = chosen[np.isin(digests[chosen], repeated)]
        _, firsts, counts = np.unique(digests[chosen], return_index=True, return_counts=True)
        copies = np.zeros(len(chosen), np.int64)
        copies[firsts] = counts
        return cls(bounds[chosen], bounds[chosen + 1], copies)

    def copies_at(self, positions: np.ndarray) -> np.ndarray:
        """How many lines each token's sentence stands for: 1 if it is unique, 0 if it is a copy."""
        if not len(self.firsts):
            return np.ones(len(positions), np.int64)
        last = np.searchsorted(self.firsts, positions, side="right") - 1
        return np.where((last >= 0) & (positions < self.ends[last]), self.copies[last], 1)

    def copied_tokens(self, start: int, end: int) -> np.ndarray:
        """The tokens of the later copies in a block, counted from its `start`."""
        own = slice(*np.searchsorted(self.firsts, [start, end]))
        is_copy = self.copies[own] == 0
        return ragged_ranges(self.firsts[own][is_copy], self.ends[own][is_copy])[0] - start

    def save(self, folder: Path) -> None:
        save_arrays(folder, repeats=np.stack([self.firsts, self.ends, self.copies]))

    @classmethod
    def load(cls, folder: Path) -> "Repeats":
        has_any = (folder / "repeats.npy").is_file()  # release 0.1.0 counted every copy
        return cls(*load_array(folder, "repeats")) if has_any else cls.none()


def sentence_digests(codes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """For each sentence, a polynomial in its tokens' random `codes`, wherever it stands."""
    powers = np.cumprod(np.broadcast_to(np.uint64(_BASE), len(codes)))
    powers *= codes
    return np.add.reduceat(powers, starts) * np.uint64(pow(_BASE, -1, 2**64)) ** starts.astype("u8")


def joined_bounds(starts: Sequence[np.ndarray], offsets: np.ndarray) -> np.ndarray:
    """The bounds of all sentences, from each block's own and the tokens before each block."""
    shifted = [own + offset for own, offset in zip(starts, offsets[:-1], strict=True)]
    return np.concatenate([*shifted, offsets[-1:]])
