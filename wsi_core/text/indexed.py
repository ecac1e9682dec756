"""Text with each token's term and place, and the mentions of a word in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wsi_core.reading.documents import Context
from wsi_core.storage.arrays import load_array
from wsi_core.text.repeats import Repeats
from wsi_core.text.sentences import sentence_starts
from wsi_core.text.spelling import EDGE_ID, SEPARATOR

_SENTENCE_BYTES = 400  # a side; a longer sentence is cut
_PARAGRAPH_BYTES = 4000
_PARAGRAPH_END = re.compile(f"[\n{SEPARATOR}]")
# A full stop after an initial or a short title ("J.", "Dr.") ends no sentence.
# The pattern opens with one class of characters, which lets the search skip ahead.
_SENTENCE_END = re.compile(
    rf"""[.!?\n{SEPARATOR}。！？।](?:(?<![.!?])|(?<!\b\w\.)(?<!\b[A-Z][a-z]\.)["'”’)\]]*\s+)"""
)


@dataclass(frozen=True, eq=False)
class Home:
    """The corpus that a text is stored as, under whichever vocabulary it is being read."""

    folder: Path
    stamp: int  # of its build
    terms: np.ndarray
    posting_offsets: np.ndarray

    def is_indexed(self, positions: np.ndarray) -> np.ndarray:
        """Whether each of these tokens is one of its content words."""
        terms = self.terms[positions]
        return self.posting_offsets[terms + 1] > self.posting_offsets[terms]


@dataclass(frozen=True, eq=False)
class IndexedText:
    """Several texts end to end. Tokens include punctuation, and separators between the texts."""

    data: np.ndarray  # UTF-8
    starts: np.ndarray  # of each token, in bytes
    lengths: np.ndarray
    terms: np.ndarray  # ids in the vocabulary
    capitals: np.ndarray  # whether the token starts with a capital
    text_starts: np.ndarray  # the first token of each text
    repeats: Repeats = field(default_factory=Repeats.none)
    known_bounds: np.ndarray | None = None  # `sentence_bounds`, if they need no finding
    home: Home | None = None  # if it is a corpus's

    @classmethod
    def load(cls, folder: Path) -> "IndexedText":
        names = ("data", "starts", "lengths", "terms", "capitals", "text_starts")
        arrays: dict[str, Any] = {name: load_array(folder, name) for name in names}
        if (folder / "sentences").is_dir():  # release 0.1.0 did not store them
            arrays["known_bounds"] = load_array(folder / "sentences", "sentence_bounds")
        stamp = (folder / "terms.npy").stat().st_mtime_ns
        home = Home(folder, stamp, arrays["terms"], load_array(folder, "posting_offsets"))
        return cls(**arrays, repeats=Repeats.load(folder), home=home)

    @cached_property
    def sentence_bounds(self) -> np.ndarray:
        """The first token of each sentence, and the end of the last."""
        if self.known_bounds is not None:
            return self.known_bounds
        starts = sentence_starts(self.terms, self.capitals, self.starts, self.lengths)
        return np.append(starts, len(self.terms))

    def sentence_of(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.sentence_bounds, positions, side="right") - 1

    def runs(self, size: int) -> np.ndarray:
        """A view whose item i is the bytes of `size` terms from i on, which copy in one go."""
        step = self.terms.itemsize
        return np.ndarray(len(self.terms) - size + 1, f"V{size * step}", self.terms, strides=step)

    def text_of(self, positions: np.ndarray) -> np.ndarray:
        """Which text each of these tokens is in."""
        return np.searchsorted(self.text_starts, positions, side="right") - 1

    def passage_of(self, positions: np.ndarray) -> np.ndarray:
        """A number for each text, or for each part of one that is much of the whole."""
        texts = self.text_of(positions)
        size = max(500, len(self.terms) // 2000)
        return self.text_starts[texts] + (positions - self.text_starts[texts]) // size

    def origins(self, text_starts: np.ndarray | int) -> np.ndarray:
        """The byte at which the texts with these first tokens begin: just past a separator."""
        return self.starts[text_starts - 1].astype(np.int64) + 1

    def characters_before(self, places: np.ndarray) -> np.ndarray:
        """Byte offsets as character offsets. The first call reads the whole text."""
        return places - np.searchsorted(self._continuation_bytes, places)

    @cached_property
    def _continuation_bytes(self) -> np.ndarray:
        return np.flatnonzero(self.data & 0xC0 == 0x80)

    def decode(self, start: int, end: int) -> str:
        return str(self.data.data[max(start, 0) : end], "utf-8", "ignore")


@dataclass(frozen=True, eq=False)
class Mentions:
    """Places in a text, each `width` tokens long. Index it as an array to choose some."""

    text: IndexedText
    positions: np.ndarray  # int64
    width: int = 1

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, chosen: np.ndarray | slice | list[int]) -> "Mentions":
        return replace(self, positions=self.positions[chosen])

    def spread(self, limit: int) -> np.ndarray:
        """The indexes of at most `limit` mentions, evenly spaced through the text."""
        size = min(limit, len(self))
        return np.arange(size) * len(self) // max(size, 1)

    def windows(self, reach: int) -> np.ndarray:
        """Terms (mentions, 2 * reach): those to the left, then those to the right.

        Whatever lies beyond the mention's own text is `EDGE_ID`. `reach` is at most `REACH`.
        """
        starts = self.positions[:, None] + (-reach, self.width)
        sides = self.text.runs(reach)[starts].view(self.text.terms.dtype).reshape(-1, 2, reach)
        if not sides.all():
            cut = np.unique(np.flatnonzero(sides == EDGE_ID) // (2 * reach))
            for outwards in (sides[:, 0, ::-1], sides[:, 1]):
                outwards[cut] *= np.logical_and.accumulate(outwards[cut] != EDGE_ID, axis=1)
        return sides.reshape(len(self), 2 * reach)

    @property
    def capitals(self) -> np.ndarray:
        return self.text.capitals[self.positions]

    @cached_property
    def copies(self) -> np.ndarray:
        """How often the corpus has each one's sentence; 0 in any copy but the first."""
        return self.text.repeats.copies_at(self.positions)

    @cached_property
    def passages(self) -> np.ndarray:
        return self.text.passage_of(self.positions)

    @cached_property
    def byte_spans(self) -> tuple[np.ndarray, np.ndarray]:
        last = self.positions + self.width - 1
        ends = self.text.starts[last].astype(np.int64) + self.text.lengths[last]
        return self.text.starts[self.positions].astype(np.int64), ends

    @cached_property
    def forms(self) -> tuple[list[str], np.ndarray]:
        """The distinct written forms, and each mention's index among them."""
        starts, ends = self.byte_spans
        steps = np.arange(np.max(ends - starts, initial=1))
        places = starts[:, None] + steps
        padded = self.text.data.take(places, mode="clip") * (places < ends[:, None])
        forms, indexes = np.unique(padded.view(f"S{len(steps)}").ravel(), return_inverse=True)
        return [form.decode(errors="ignore") for form in forms], indexes

    def sentences(self) -> list[Context]:
        return list(self._lines(_SENTENCE_END, _SENTENCE_BYTES))

    def paragraphs(self, reach: int = _PARAGRAPH_BYTES) -> list[Context]:
        """Each mention in its paragraph, cut at `reach` bytes a side."""
        return list(self._lines(_PARAGRAPH_END, reach))

    def _lines(self, boundary: re.Pattern[str], reach: int) -> Iterator[Context]:
        decode = self.text.decode
        starts, ends = self.byte_spans
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            left, right = decode(start - reach, start), decode(end, end + reach)
            before: Sequence[re.Match[str]] = list(boundary.finditer(left))
            after = boundary.search(right)
            left = left[before[-1].end() :] if before else _whole_words(left[::-1])[::-1]
            right = right[: after.end()] if after else _whole_words(right)
            yield Context.around(left.lstrip(), decode(start, end), right.rstrip())


def _whole_words(cut: str) -> str:
    return (cut.rpartition(" ")[0] or cut) + "…"
