"""Running a converted language model on lines of text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from scipy.special import softmax

from wsi_core.encoder.pieces import LOWER, Splitter
from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.numeric import slices, unit
from wsi_core.reading.documents import Context
from wsi_core.storage.arrays import load_array
from wsi_core.workers import start_workers

REACH = 20  # word pieces a side
POSITIONS = 64
WORD_PIECES = 12
_BATCH_VALUES = 150_000  # pieces by width: larger batches fall out of the processor's cache
_HIDDEN = -1e4  # added to an attention score


@dataclass(frozen=True)
class Shape:
    width: int
    layers: int
    heads: int
    epsilon: float
    fills_gaps: bool

    # Of a tuned model.
    depths: tuple[int, ...] = ()  # that its head reads
    head_outputs: int = 0
    casing_layer: int = 0  # which is told of capitals

    @classmethod
    def load(cls, folder: Path) -> "Shape":
        return msgspec.json.decode((folder / "shape.json").read_bytes(), type=cls)

    @property
    def is_tuned(self) -> bool:
        return bool(self.depths)

    @property
    def reading(self) -> np.dtype:
        """The vectors that a line gets."""
        sizes = {"word": self.width, "line": self.width}
        if self.is_tuned:
            classes = len(WORD_CLASSES)
            sizes = {"sense": self.head_outputs - classes, "word_class": classes}
        sizes |= {"gap": self.width} if self.fills_gaps else {}
        return np.dtype([(name, np.float16, (size,)) for name, size in sizes.items()])


@dataclass(frozen=True, slots=True)
class Pieces:
    cased: list[tuple[int, int]]  # each id with its casing, between the start and end marks
    word: slice


class Transformer:
    def __init__(self, folder: Path) -> None:
        from wsi_core.encoder.layers import Layers

        self.shape, self.splitter = Shape.load(folder), Splitter(folder)
        self._layers = Layers(folder, self.shape.layers, self.shape.heads, self.shape.epsilon)
        self._arrays = {path.stem: load_array(folder, path.stem) for path in folder.glob("*.npy")}

    def warm_up(self) -> None:
        self._readings([self.split(Context.around("", "word", ""))])

    def split(self, line: Context, reach: int = REACH) -> Pieces:
        left, form, right = line.parts
        before, splitter = left.rstrip(), self.splitter
        space = " " if before != left else ""  # some tokenizers join it to the next word
        pieces = splitter.cased if self.shape.is_tuned else splitter.caseless
        word = pieces(space + form)[:WORD_PIECES] or [(splitter.mask, LOWER)]
        head = [(splitter.start, LOWER), *pieces(before)[-reach:]]
        cased = [*head, *word, *pieces(right)[:reach]][: POSITIONS - 1]
        return Pieces([*cased, (splitter.end, LOWER)], slice(len(head), len(head) + len(word)))

    def read(
        self, lines: Sequence[Context], reach: int = REACH
    ) -> Iterator[tuple[list[int], np.ndarray]]:
        """Yield the indexes of some of the lines, and their `Shape.reading`."""
        split = [self.split(line, reach) for line in lines]
        batches = self.batches([len(pieces.cased) for pieces in split])
        with start_workers() as workers:
            read = workers.threads(self._readings, ([split[at] for at in b] for b in batches))
            yield from zip(batches, read, strict=True)

    def batches(self, lengths: Sequence[int]) -> list[list[int]]:
        """The indexes of lines of equal length, so that nothing is padded."""
        by_length = defaultdict(list)
        for index, length in enumerate(lengths):
            by_length[length].append(index)
        return [
            indexes[part]
            for length, indexes in sorted(by_length.items(), reverse=True)
            for part in slices(len(indexes), max(1, _BATCH_VALUES // (self.shape.width * length)))
        ]

    def _readings(self, batch: Sequence[Pieces]) -> np.ndarray:
        states, shape = self.states(batch), self.shape
        readings = np.empty(len(batch), shape.reading)
        if shape.is_tuned:
            readings["sense"], readings["word_class"] = self.head(states["word"])
        else:
            readings["word"] = states["word"][2 * len(states["word"]) // 3 :].mean(axis=0)
            readings["line"] = states["line"][-1]
        if shape.fills_gaps:
            readings["gap"] = states["gap"][-1]
        return readings

    def head(self, states: Sequence[np.ndarray] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From (layers, words, width) to the words' sense vectors and chances of each class."""
        features = np.hstack(list(states))
        outputs = features @ self._arrays["head"] + self._arrays["head_bias"]
        senses, classes = np.hsplit(outputs, [-len(WORD_CLASSES)])
        return unit(senses), softmax(classes, axis=1)

    def states(self, batch: Sequence[Pieces]) -> dict[str, np.ndarray]:
        """The mean state of the `word`, the `line` and the `gap`, as (layers, lines, width).

        The lines are of equal length. The gap is a mask token that shares the word's position and
        sees all but the word, while nothing sees it. So one pass also tells what could replace it.
        """
        length, gaps = len(batch[0].cased), int(self.shape.fills_gaps)
        gap = [(self.splitter.mask, LOWER)] * gaps
        ids, casings = np.array([pieces.cased + gap for pieces in batch]).transpose(2, 0, 1)
        places = np.array([[*range(length), *[pieces.word.start] * gaps] for pieces in batch])
        is_word = np.zeros(ids.shape, bool)
        for marks, pieces in zip(is_word, batch, strict=True):
            marks[pieces.word] = True
        sees = np.ones((*ids.shape, length + gaps), bool)
        sees[:, :length, length:], sees[:, length:] = False, ~is_word[:, None]
        steps = np.broadcast_to(np.arange(length + gaps), ids.shape)
        probes = {"word": is_word} | ({"gap": steps == length} if gaps else {})
        probes |= {} if self.shape.is_tuned else {"line": (steps > 0) & (steps < length - 1)}
        pooled = self.pooled(ids, casings, places, sees, np.stack(list(probes.values()), axis=1))
        return {name: np.stack(pooled)[:, :, place] for place, name in enumerate(probes)}

    def pooled(
        self,
        ids: np.ndarray,
        casings: np.ndarray,
        places: np.ndarray,
        sees: np.ndarray,
        probes: np.ndarray,
    ) -> list[np.ndarray]:
        """For each layer that is read, (lines, probes, width): the mean of each probe's tokens.

        The first three are (lines, tokens). `sees` (lines, tokens, tokens) says who sees whom.
        """
        arrays, shape = self._arrays, self.shape
        bias = arrays["distance_bias"][:, places[:, :, None], places[:, None]].swapaxes(0, 1)
        bias = np.where(sees[:, None], bias, np.float32(_HIDDEN))
        embedded = (arrays["pieces"][ids] + arrays["positions"][places]).reshape(ids.size, -1)
        added = {shape.casing_layer: arrays["casings"][casings.ravel()]} if shape.is_tuned else {}
        lines, tokens = np.nonzero(probes.any(axis=1))
        spread = np.zeros((*ids.shape, shape.width), np.float32)
        pooling = (probes / probes.sum(axis=2, keepdims=True).clip(1)).astype(np.float32)
        depths, pooled = shape.depths or range(1, shape.layers + 1), {}
        layers = self._layers.run(embedded, bias, lines * ids.shape[1] + tokens, added)
        for depth, states in enumerate(layers, 1):
            if depth in depths:
                spread[lines, tokens] = states
                pooled[depth] = pooling @ spread
        return [pooled[depth] for depth in depths]
