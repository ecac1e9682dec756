"""Keys for lines, from their content and source, which outlast a rebuild."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from zlib import crc32

import numpy as np

from wsi_core.numeric import ragged_ranges
from wsi_core.reading.documents import Context
from wsi_core.text.corpus import Corpus
from wsi_core.text.fingerprints import SIDE, fingerprints
from wsi_core.text.indexed import Mentions

KEY_PATTERN = r"[0-9a-f]{24}-\d+"
_MOST_ALIKE = 100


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
        for step, byte in enumerate(left[::-1][:SIDE], 1):
            among = among[data[starts[among] - step] == byte]
        for step, byte in enumerate(right[:SIDE]):
            among = among[data[ends[among] + step] == byte]
        alike = zip(among.tolist(), self.mentions[among[:_MOST_ALIKE]].sentences(), strict=False)
        return next((line for line, found in alike if found.parts == sentence.parts), None)

    def _alike(self, wanted: np.ndarray) -> list[int]:
        order, ordered = self._sorted
        wanted = np.unique(wanted)
        firsts, ends = (np.searchsorted(ordered, wanted, side) for side in ("left", "right"))
        return np.sort(order[ragged_ranges(firsts, ends)[0]]).tolist()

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
