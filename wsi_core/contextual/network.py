"""A language model, converted once to a folder that loads quickly, and run on lines of text."""

import os
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wsi_core.contextual.checkpoint import TOKENIZER, Checkpoint, read_checkpoint
from wsi_core.contextual.substitutes import save_substitutes
from wsi_core.storage import load_array, save_arrays
from wsi_core.text.indexed import Line

VIEWS = ("word", "gap", "line")
REACH = 20  # word pieces a side
_WORD_PIECES = 12
_POSITIONS = 2 * REACH + _WORD_PIECES + 2
_BATCH_PIECES = 400  # larger batches fall out of the processor's cache
_TRIAL_WIDTH = 64
_HIDDEN = -1e4  # added to an attention score


def convert(source: Path, name: str, out: Path) -> None:
    from wsi_core.contextual.graph import summing_graph, transformer_graph

    checkpoint = read_checkpoint(source, name)
    weights, first = checkpoint.weights, checkpoint.first_position
    positions = weights["embeddings.position_embeddings.weight"][first + np.arange(_POSITIONS)]
    segment = weights.get("embeddings.token_type_embeddings.weight", np.zeros(1, np.float32))[0]
    save_arrays(
        out,
        pieces=weights["embeddings.word_embeddings.weight"].astype(np.float16),
        positions=positions + segment,
        distance_bias=_distance_bias(checkpoint),
    )
    if checkpoint.fills_gaps:
        save_substitutes(checkpoint, _whole_words(_tokenizer(source)), out)
    (out / "graph.onnx").write_bytes(transformer_graph(checkpoint))
    (out / "trial.onnx").write_bytes(summing_graph(_TRIAL_WIDTH))
    shutil.copyfile(source / TOKENIZER, out / TOKENIZER)


def _distance_bias(checkpoint: Checkpoint) -> np.ndarray:
    """(heads or 1, positions, positions): what MPNet adds to attention scores; others add 0."""
    table = checkpoint.weights.get("relative_attention_bias.weight", np.zeros((32, 1), np.float32))
    ahead = np.arange(_POSITIONS) - np.arange(_POSITIONS)[:, None]
    distance = np.abs(ahead)
    # A direction has a bucket for each distance under 8, then two for each doubling.
    buckets = np.where(distance < 8, distance, 8 + 2 * np.log2(distance.clip(8) / 8))
    return np.moveaxis(table[buckets.astype(int).clip(max=15) + 16 * (ahead > 0)], -1, 0)


def _tokenizer(folder: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()


def _whole_words(tokenizer: Any) -> dict[int, str]:
    """The pieces that can stand alone after a space."""
    written = {
        piece: tokenizer.decode([piece]).strip() for piece in range(tokenizer.get_vocab_size())
    }
    return {
        piece: word
        for piece, word in written.items()
        if word.isalpha() and tokenizer.encode(f" {word}", add_special_tokens=False).ids == [piece]
    }


def _session(graph: Path, is_wary: bool) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read as the runtime starts
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch a core scales better
    options.log_severity_level = 4
    options.add_session_config_entry("session.x64quantprecision", str(int(is_wary)))
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _sums_overflow(folder: Path) -> bool:
    """The fastest 8-bit products do, silently, on x86 processors that lack VNNI."""
    ones = np.ones((_TRIAL_WIDTH, _TRIAL_WIDTH), np.float32)
    (sums,) = _session(folder / "trial.onnx", is_wary=False).run(None, {"states": ones})
    return not np.allclose(sums, _TRIAL_WIDTH, rtol=1e-3)


@dataclass(frozen=True, slots=True)
class Pieces:
    ids: list[int]  # between the model's start and end marks
    word: slice


class Network:
    def __init__(self, folder: Path) -> None:
        self._session = _session(folder / "graph.onnx", is_wary=_sums_overflow(folder))
        self._tokenizer = _tokenizer(folder)
        self._start, self._end = self._tokenizer.encode("").ids
        masks = map(self._tokenizer.token_to_id, ("[MASK]", "<mask>"))
        self._mask = next(mask for mask in masks if mask is not None)
        self._pieces, self._positions, self._distance_bias = (
            load_array(folder, name) for name in ("pieces", "positions", "distance_bias")
        )

    def split(self, line: Line) -> Pieces:
        before = line.left.rstrip()
        space = " " if before != line.left else ""  # some tokenizers join it to the next word
        left = self._ids(before)[-REACH:]
        word = self._ids(space + line.word)[:_WORD_PIECES] or [self._mask]
        ids = [self._start, *left, *word, *self._ids(line.right)[:REACH], self._end]
        return Pieces(ids, slice(1 + len(left), 1 + len(left) + len(word)))

    def _ids(self, text: str) -> list[int]:
        """A "[SEP]" in the user's text is only text."""
        return self._tokenizer.encode(
            text, add_special_tokens=False, encode_special_tokens=True
        ).ids

    def read(self, lines: Sequence[Line]) -> Iterator[tuple[list[int], np.ndarray]]:
        """Yield the indexes of some of the lines, and their vectors (lines, VIEWS, width)."""
        from joblib import cpu_count

        split = [self.split(line) for line in lines]
        by_length = defaultdict(list)  # so that nothing is padded
        for index, pieces in enumerate(split):
            by_length[len(pieces.ids)].append(index)
        batches = [
            indexes[start : start + _BATCH_PIECES // length]
            for length, indexes in sorted(by_length.items(), reverse=True)
            for start in range(0, len(indexes), _BATCH_PIECES // length)
        ]
        pool = ThreadPoolExecutor(cpu_count())
        try:
            views = pool.map(self._views, ([split[index] for index in batch] for batch in batches))
            yield from zip(batches, views, strict=True)
        finally:
            pool.shutdown(cancel_futures=True)

    def _views(self, batch: Sequence[Pieces]) -> np.ndarray:
        states = self.states(batch)
        word = states[2 * len(states) // 3 :, :, 0].mean(axis=0)
        return np.concatenate([word[:, None], states[-1, :, 1:]], axis=1)

    def states(self, batch: Sequence[Pieces]) -> np.ndarray:
        """(layers, lines, VIEWS, width), for lines of equal length.

        The gap is a mask token that shares the word's position and sees all but the word, while
        nothing sees it. So one pass gives both the word's vector and what could replace it.
        """
        length = len(batch[0].ids)
        ids = np.array([[*pieces.ids, self._mask] for pieces in batch])
        places = np.array([[*range(length), pieces.word.start] for pieces in batch])
        bias = self._distance_bias[:, places[:, :, None], places[:, None]].swapaxes(0, 1).copy()
        bias[:, :, :-1, -1] = _HIDDEN
        pooling = np.zeros((len(batch), len(VIEWS), length + 1), np.float32)
        for row, pieces in enumerate(batch):
            bias[row, :, -1, pieces.word] = _HIDDEN
            pooling[row, 0, pieces.word] = 1
        pooling[:, 1, -1] = pooling[:, 2, 1 : length - 1] = 1
        inputs = {
            "embedded": self._pieces[ids] + self._positions[places],
            "attention_bias": bias,
            "pooling": pooling / pooling.sum(axis=2, keepdims=True),
        }
        return np.stack(self._session.run(None, inputs))
