"""Section 3.3's refinement: tag every token with a sense, retrain skip-gram, and repeat."""

from collections.abc import Sequence
from dataclasses import dataclass

import numba
import numpy as np

from wsi_core.dive.sense_vectors import SenseVectors
from wsi_core.methods.paper.skipgram import SkipGram, count_keys, train_skipgram
from wsi_core.numeric import unit
from wsi_core.progress import Progress, silent

ROUNDS = 3


@dataclass(frozen=True, slots=True)
class Retrained:
    senses: SenseVectors
    words: np.ndarray  # each word's senses, averaged by their mentions


@numba.njit(cache=True, nogil=True, fastmath=True)
def _nearest_rows(
    sentences: np.ndarray, words: np.ndarray, senses: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    tagged = np.full_like(sentences, -1)
    total = np.empty(words.shape[1], np.float32)
    for line, sentence in enumerate(sentences):
        total[:] = 0
        for word in sentence:
            if word >= 0:
                total += words[word]
        for place, word in enumerate(sentence):
            if word < 0:
                continue
            best = np.float32(0)
            for row in range(starts[word], starts[word + 1]):
                score = np.float32(0)
                for d in range(len(total)):
                    score += senses[row, d] * (total[d] - words[word, d])
                if row == starts[word] or score > best:
                    best, tagged[line, place] = score, row
    return tagged


def retag(sentences: np.ndarray, words: np.ndarray, senses: SenseVectors) -> np.ndarray:
    """The E-step: each token becomes its sense that is closest to the rest of its sentence."""
    return _nearest_rows(sentences, words, unit(senses.vectors), senses.starts)


def _retag_at_random(sentences: np.ndarray, senses: SenseVectors, seed: int) -> np.ndarray:
    drawn = np.random.default_rng(seed).integers(senses.sizes[sentences])
    return np.where(sentences < 0, -1, senses.starts[sentences] + drawn)


def refine(
    rounds: Sequence[np.ndarray],
    skipgram: SkipGram,
    senses: SenseVectors,
    *,
    random_start: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> Retrained:
    """Run one round on each array of sentences in `rounds`.

    An M-step is one epoch that goes on from the last, and the first starts each sense at its
    word's vector. With `random_start`, the first tags are random, which gives the MSSG baseline.
    """
    words, sizes, firsts = skipgram.vectors, senses.sizes, senses.starts[:-1]
    layers = SkipGram(np.repeat(words, sizes, axis=0), np.repeat(skipgram.outputs, sizes, axis=0))
    for number, sentences in enumerate(rounds, start=1):
        if random_start and number == 1:
            tagged = _retag_at_random(sentences, senses, seed)
        else:
            tagged = retag(sentences, words, senses)
        layers = train_skipgram(
            tagged,
            len(senses.vectors),
            start=layers,
            epochs=1,
            seed=seed + number,
            progress=progress,
            stage=f"Refining senses, round {number} of {len(rounds)}",
        )
        senses = SenseVectors(layers.vectors, senses.starts)
        mentions = count_keys(tagged, len(senses.vectors)).astype(np.float32)[:, None] + 1e-3
        words = np.add.reduceat(mentions * senses.vectors, firsts)
        words /= np.add.reduceat(mentions, firsts)
    return Retrained(senses, words)
