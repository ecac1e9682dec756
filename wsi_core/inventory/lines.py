"""Knowing a line again by its content and source, wherever a rebuild has put it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wsi_core.numeric import slices
from wsi_core.reading.documents import Context
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexed import Mentions
from wsi_core.text.spelling import SEPARATOR

KEY_PATTERN = r"[0-9a-f]{24}-\d+"
_REACH = 40  # bytes a side, which an indexed text always has. Stored keys depend on it.
_MOST_ALIKE = 100
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(mentions: Mentions) -> np.ndarray:
    """A 64-bit hash of the text on either side of each mention, within its paragraph."""
    batches = (mentions[part] for part in slices(len(mentions) or 1))
    return np.concatenate([_fingerprints(batch) for batch in batches])


def _fingerprints(mentions: Mentions) -> np.ndarray:
    starts, ends = mentions.byte_spans
    runs = sliding_window_view(mentions.text.data, _REACH)
    mixed = (ends - starts).astype(np.uint64)
    leftwards = runs[starts - _REACH].view(">u8")[:, ::-1].astype("<u8", "C").view(np.uint8)
    for outwards in (leftwards, runs[ends]):
        breaks = (outwards == ord("\n")) | (outwards == ord(SEPARATOR))
        first = breaks.argmax(axis=1)
        cut = np.flatnonzero(breaks[np.arange(len(first)), first])
        outwards[cut] *= np.arange(_REACH) < first[cut, None]
        for eight in outwards.view("<u8").T:
            mixed = (mixed ^ (mixed >> 29) ^ eight) * _MIXER
    return mixed


class LineIndex:
    """Keys for a word's mentions: the fingerprint, the source, and which of its repeats there."""

    def __init__(self, mentions: Mentions, corpus: Corpus) -> None:
        self.mentions, self.corpus = mentions, corpus
        self._places: dict[str, int] = {}

    @cached_property
    def fingerprints(self) -> np.ndarray:
        return fingerprints(self.mentions)

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self.fingerprints)
        return order, self.fingerprints[order]

    def quote(self, lines: Sequence[int]) -> dict[str, Context]:
        """These lines by key, in the order given."""
        keys = self._keys(self._alike(self.fingerprints[list(lines)]))
        quoted = self.corpus.quote(self.mentions[list(lines)])
        return {keys[line]: sentence for line, sentence in zip(lines, quoted, strict=True)}

    def find(self, keys: Iterable[str]) -> dict[str, int]:
        """The index of each line that the corpus still has."""
        keys = list(keys)
        if unknown := [key for key in keys if key not in self._places]:
            wanted = np.array([int(key[:16], 16) for key in unknown], np.uint64)
            exact = {key: line for line, key in self._keys(self._alike(wanted)).items()}
            # Its file may have been renamed: a line with no double is known by its text alone.
            alone: dict[str, int] = {}
            for key, line in exact.items():
                alone[key[:16]] = -1 if key[:16] in alone else line
            self._places |= {key: exact.get(key, alone.get(key[:16], -1)) for key in unknown}
        return {key: line for key in keys if (line := self._places[key]) >= 0}

    def find_sentence(self, sentence: Context, among: np.ndarray) -> int | None:
        """Which of the lines `among` is this sentence. Few have the same text around the word."""
        left, _, right = (side.strip("…").encode() for side in sentence.parts)
        (starts, ends), data = self.mentions.byte_spans, self.mentions.text.data
        for step, byte in enumerate(left[::-1][:_REACH], 1):
            among = among[data[starts[among] - step] == byte]
        for step, byte in enumerate(right[:_REACH]):
            among = among[data[ends[among] + step] == byte]
        alike = zip(among.tolist(), self.mentions[among[:_MOST_ALIKE]].sentences(), strict=False)
        return next((line for line, found in alike if found.parts == sentence.parts), None)

    def _alike(self, wanted: np.ndarray) -> list[int]:
        order, ordered = self._sorted
        wanted = np.unique(wanted)
        firsts, ends = (np.searchsorted(ordered, wanted, side) for side in ("left", "right"))
        sizes = ends - firsts
        places = np.repeat(ends - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        return np.sort(order[places]).tolist()

    def _keys(self, lines: list[int]) -> dict[int, str]:
        repeats: dict[str, int] = {}
        keys = {}
        marks = self.fingerprints[lines].tolist()
        sources = self.corpus.sources(self.mentions[lines])
        for line, mark, source in zip(lines, marks, sources, strict=True):
            stem = f"{mark:016x}{crc32(source.encode()):08x}"
            repeats[stem] = repeats.get(stem, 0) + 1
            keys[line] = f"{stem}-{repeats[stem]}"
        return keys
