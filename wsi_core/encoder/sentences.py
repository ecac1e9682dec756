"""Reading words in their sentences. One pass over a sentence serves all of its words.

What a word gets depends on its sentence alone, and not on what else is read with it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain

import numpy as np

from wsi_core.encoder.pieces import LOWER, Splitter
from wsi_core.encoder.transformer import POSITIONS, WORD_PIECES, Transformer
from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.numeric import unit
from wsi_core.text.indexed import IndexedText
from wsi_core.workers import Workers

DIMENSIONS = 256
READING = np.dtype([("sense", "i1", DIMENSIONS), ("word_class", "u1", len(WORD_CLASSES))])
_STEPS = 400  # of a sense vector's entries, to a length of 1
_WINDOW = POSITIONS - 2  # pieces, between the start and end marks
_MARGIN = 7  # a longer sentence is read in equal parts, with so many more pieces a side
_LONGEST_SENTENCE = 400  # tokens; text without full stops is cut into stretches of so many


@dataclass(frozen=True, slots=True)
class _Window:
    cased: list[tuple[int, int]]
    rows: list[int]  # the tokens that it serves
    words: list[slice]  # and their pieces


def sense_vectors(readings: np.ndarray) -> np.ndarray:
    return unit(readings["sense"].astype(np.float32))


def class_chances(readings: np.ndarray) -> np.ndarray:
    return readings["word_class"] / np.float32(255)


def read_tokens(
    transformer: Transformer, text: IndexedText, positions: np.ndarray, workers: Workers
) -> np.ndarray:
    """A `READING` of each of these tokens."""
    windows = list(_windows(transformer.splitter, text, positions))
    batches = transformer.batches([len(window.cased) for window in windows])
    readings = np.zeros(len(positions), READING)
    tasks = ([windows[index] for index in batch] for batch in batches)
    for rows, senses, classes in workers.threads(partial(_read, transformer), tasks):
        readings["sense"][rows] = np.rint(_STEPS * senses).clip(-127, 127)
        readings["word_class"][rows] = np.rint(255 * classes)
    return readings


def _read(
    transformer: Transformer, batch: list[_Window]
) -> tuple[list[int], np.ndarray, np.ndarray]:
    ids, casings = np.array([window.cased for window in batch]).transpose(2, 0, 1)
    sizes, length = np.array([len(window.words) for window in batch]), ids.shape[1]
    probes = np.zeros((len(batch), sizes.max(), length), bool)
    for marks, window in zip(probes, batch, strict=True):
        for probe, word in enumerate(window.words):
            marks[probe, word] = True
    places, sees = np.arange(length)[None], np.ones((len(batch), length, length), bool)
    states = transformer.pooled(ids, casings, places, sees, probes)
    is_used = np.arange(sizes.max()) < sizes[:, None]
    senses, classes = transformer.head([layer[is_used] for layer in states])
    return [row for window in batch for row in window.rows], senses, classes


def _windows(splitter: Splitter, text: IndexedText, positions: np.ndarray) -> Iterator[_Window]:
    sentences = text.sentence_of(positions)
    opens, closes = text.sentence_bounds[sentences], text.sentence_bounds[sentences + 1]
    firsts = positions - (positions - opens) % _LONGEST_SENTENCE
    ends = np.minimum(firsts + _LONGEST_SENTENCE, closes)
    rows_of: dict[tuple[int, int], list[int]] = {}
    for row, span in enumerate(zip(firsts.tolist(), ends.tolist(), strict=True)):
        rows_of.setdefault(span, []).append(row)
    marks = (splitter.start, LOWER), (splitter.end, LOWER)
    for (first, end), rows in rows_of.items():
        tokens = _token_pieces(splitter, text, first, end)
        cased, before = list(chain(*tokens)), list(accumulate(map(len, tokens), initial=0))
        windows: dict[int, _Window] = {}
        for row, token in zip(rows, (positions[rows] - first).tolist(), strict=True):
            start, stop = before[token], before[token + 1]
            left, right = _window_around(start, len(cased))
            if left not in windows:
                windows[left] = _Window([marks[0], *cased[left:right], marks[1]], [], [])
            windows[left].rows.append(row)
            windows[left].words.append(slice(1 + start - left, 1 + min(stop, right) - left))
        yield from windows.values()


def _token_pieces(
    splitter: Splitter, text: IndexedText, first: int, end: int
) -> list[list[tuple[int, int]]]:
    starts, lengths = text.starts[first:end].tolist(), text.lengths[first:end].tolist()
    origin = starts[0]
    data = text.data[origin : starts[-1] + lengths[-1]].tobytes()
    return [
        splitter.of_bytes(data[start - origin : start - origin + length])[:WORD_PIECES]
        for start, length in zip(starts, lengths, strict=True)
    ]


def _window_around(piece: int, pieces: int) -> tuple[int, int]:
    if pieces <= _WINDOW:
        return 0, pieces
    parts = -(-pieces // (_WINDOW - 2 * _MARGIN))
    size = -(-pieces // parts)
    start = piece - piece % size
    return max(start - _MARGIN, 0), start + size + _MARGIN
