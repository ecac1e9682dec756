"""Fitting DIVE (equation 1) to the counts.

    Σ over w, c of  #(w, c) × (log σ(w · c) + k_I × Z / #(w) × E[log σ(−w · c_N)]),  with w, c ≥ 0

With one matrix fixed, each row of the other is its own concave problem. Rows are therefore
updated side by side with no races, and the result does not depend on the number of workers.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numba import njit

from wsi_core.dive.counts import Counts
from wsi_core.progress import Progress, tracked
from wsi_core.workers import Workers

NEGATIVES_A_TOKEN = 30  # k_I = 1.5, at 20 neighbours a token
_STEPS = 64
_FOLD_IN_STEPS = 20
_SAMPLES = 8  # thinned copies of the counts, used in turn
_ENTRIES = 5.0  # a thinned row keeps about this many times the root of its word's count
_NEGATIVES = 256
_MOMENTUM = 0.6
_REVIVAL = 0.15  # of a row's largest entry, added to each step's scale so that zeros can grow
_ROWS_A_TASK = 512


@dataclass(frozen=True)
class Negatives:
    """Estimates the sum over j of `weights[j] * σ(x · others[j]) * others[j]` for any x.

    σ(z) is (1 + tanh(z / 2)) / 2. The constant half is summed exactly, and the rest is sampled.
    """

    constant: np.ndarray
    halved: np.ndarray
    weighted: np.ndarray

    @classmethod
    def sample(
        cls, others: np.ndarray, weights: np.ndarray, size: int, random: np.random.Generator
    ) -> "Negatives":
        importance = (weights * np.einsum("ij,ij->i", others, others)).astype(np.float64)
        spacing = max(importance.sum(), 1e-30) / size
        chances = (
            np.ones(len(others)) if len(others) <= size else np.minimum(importance / spacing, 1)
        )
        chosen = np.flatnonzero(np.diff(np.floor(np.cumsum(chances) + random.random()), prepend=0))
        scales = (weights[chosen] / chances[chosen] / 2).astype(np.float32)
        return cls(weights @ others / 2, others[chosen].T / 2, scales[:, None] * others[chosen])

    def gradient(self, rows: np.ndarray) -> np.ndarray:
        return self.constant + np.tanh(rows @ self.halved) @ self.weighted


@njit(nogil=True, cache=True, fastmath=True)
def positive_gradient(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    others: np.ndarray,
) -> np.ndarray:
    """For each row w, the sum over its entries of #(w, c) * σ(-w · c) * c."""
    gradient = np.zeros_like(rows)
    pulls = np.empty(len(others) + 1, np.float32)
    for row in range(len(rows)):
        first, size = offsets[row], offsets[row + 1] - offsets[row]
        word, total = rows[row], gradient[row]
        for entry in range(size):
            context, dot = others[columns[first + entry]], np.float32(0)
            for topic in range(len(word)):
                dot += word[topic] * context[topic]
            pulls[entry] = dot
        for entry in range(size):
            context = others[columns[first + entry]]
            pull = values[first + entry] / (
                np.float32(1) + np.exp(min(pulls[entry], np.float32(30)))
            )
            for topic in range(len(word)):
                total[topic] += pull * context[topic]
    return gradient


@njit(nogil=True, cache=True)
def _thin_rows(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    budgets: np.ndarray,
    phases: np.ndarray,
    contexts: int,
    new_offsets: np.ndarray,
    new_columns: np.ndarray,
    new_values: np.ndarray,
) -> None:
    """In plain loops, since each of NumPy's functions adds to a newcomer's wait for numba."""
    kept = 0
    for place in range(len(rows)):
        start = end = offsets[rows[place]]
        total = 0.0
        while end < offsets[rows[place] + 1] and columns[end] < contexts:
            total, end = total + values[end], end + 1
        threshold = total / budgets[place]
        carried = phases[place] * threshold
        for entry in range(start, end):
            carried += min(values[entry], threshold)
            if carried >= threshold:
                carried -= threshold
                new_columns[kept], new_values[kept] = columns[entry], max(values[entry], threshold)
                kept += 1
        new_offsets[place + 1] = kept


def thin(counts: Counts, rows: np.ndarray, budgets: np.ndarray, contexts: int, seed: int) -> Counts:
    """An unbiased sample of about `budgets` entries from each of `rows`.

    Entries above a row's threshold stay. The rest are drawn in proportion, at that weight.
    """
    phases = np.random.default_rng(seed).random(len(rows))
    room, offsets = budgets.sum() + 2 * len(rows) + 1, np.zeros(len(rows) + 1, np.int64)
    columns, values = np.empty(room, np.uint16), np.empty(room, np.float32)
    whole = counts.offsets, counts.columns, counts.values
    _thin_rows(*whole, rows, budgets, phases, contexts, offsets, columns, values)
    return Counts(offsets, columns[: offsets[-1]].copy(), values[: offsets[-1]].copy(), contexts)


@njit(nogil=True, cache=True, fastmath=True)
def _ascend(
    rows: np.ndarray, velocity: np.ndarray, up: np.ndarray, down: np.ndarray, rate: float
) -> None:
    """Step by the gradient's relative size, which needs no learning rate a word, and clip at 0."""
    for row in range(len(rows)):
        largest = 0.01
        for topic in range(rows.shape[1]):
            largest = max(largest, rows[row, topic])
        floor = np.float32(_REVIVAL * largest)
        for topic in range(rows.shape[1]):
            pull, push = up[row, topic], down[row, topic]
            relative = (pull - push) / (pull + push + np.float32(1e-9))
            speed = np.float32(_MOMENTUM) * velocity[row, topic] + relative
            moved = rows[row, topic] + np.float32(rate) * speed * (rows[row, topic] + floor)
            rows[row, topic], velocity[row, topic] = max(moved, np.float32(0)), speed


@dataclass(frozen=True)
class _Side:
    """One matrix in training. A pair's negative weight is the product of its two `weights`."""

    matrix: np.ndarray
    weights: np.ndarray
    velocity: np.ndarray

    @classmethod
    def start(cls, weights: np.ndarray, topics: int, random: np.random.Generator) -> "_Side":
        matrix = random.random((len(weights), topics), np.float32) * np.float32(0.1)
        matrix[weights == 0] = 0
        return cls(matrix, weights.astype(np.float32), np.zeros_like(matrix))

    def step(
        self,
        other: "_Side",
        counts: Counts,
        rate: float,
        workers: Workers,
        random: np.random.Generator,
    ) -> None:
        negatives = Negatives.sample(other.matrix, other.weights, _NEGATIVES, random)

        def update(start: int) -> None:
            part = slice(start, start + _ROWS_A_TASK)
            rows = self.matrix[part]
            up = positive_gradient(*counts.rows(start, start + len(rows)), rows, other.matrix)
            down = self.weights[part, None] * negatives.gradient(rows)
            _ascend(rows, self.velocity[part], up, down, rate)

        list(workers.threads(update, range(0, len(self.matrix), _ROWS_A_TASK)))


def _rate(step: int, steps: int) -> float:
    """Full steps at first, then smaller ones that average out the sampling noise."""
    return min(1.0, 2.5 * (steps - step) / steps)


def negative_weight(word_counts: np.ndarray) -> float:
    """k_I * Z in equation 1: the same for every word, which is what makes DIVE inclusive."""
    return NEGATIVES_A_TOKEN * float(word_counts.sum()) / np.count_nonzero(word_counts)


def _samples(
    counts: Counts,
    word_counts: np.ndarray,
    rows: np.ndarray,
    contexts: int,
    workers: Workers,
    seed: int,
) -> list[Counts]:
    budgets = 32 + (_ENTRIES * np.sqrt(word_counts[rows])).astype(np.int64)
    seeds = range(seed * _SAMPLES, (seed + 1) * _SAMPLES)
    return list(workers.threads(partial(thin, counts, rows, budgets, contexts), seeds))


def train(
    counts: Counts,
    word_counts: np.ndarray,
    core: int,
    topics: int,
    seed: int,
    workers: Workers,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray]:
    """Fit the first `core` terms against each other: word and context matrices (core, topics).

    `word_counts` is 0 for terms that are not content words.
    """
    random = np.random.default_rng(seed)
    samples = _samples(counts, word_counts, np.arange(core), core, workers, seed)
    words = _Side.start(negative_weight(word_counts) * (word_counts[:core] > 0), topics, random)
    contexts = _Side.start(word_counts[:core] / word_counts.sum(), topics, random)
    for step in tracked(range(_STEPS), _STEPS, "Learning topics", progress):
        sample, rate = samples[step % _SAMPLES], _rate(step, _STEPS)
        words.step(contexts, sample, rate, workers, random)
        contexts.step(words, sample, rate, workers, random)  # the counts are symmetric
        # The objective leaves each topic's scale free, but equations 4 to 7 compare topics.
        norms = [
            np.einsum("ij,ij->j", side.matrix, side.matrix) + 1e-12 for side in (words, contexts)
        ]
        scale = (norms[1] / norms[0]) ** 0.25
        words.matrix[:] *= scale
        contexts.matrix[:] /= scale
    return words.matrix, contexts.matrix


def fold_in(
    counts: Counts,
    word_counts: np.ndarray,
    first: int,
    contexts: np.ndarray,
    seed: int,
    workers: Workers,
) -> np.ndarray:
    """Fit the terms from `first` on against fixed contexts: (terms - first, topics)."""
    random = np.random.default_rng(seed)
    chances = (word_counts[: len(contexts)] / word_counts.sum()).astype(np.float32)
    fixed = _Side(contexts, chances, contexts[:0])
    weight = negative_weight(word_counts)
    result = np.zeros((len(word_counts) - first, contexts.shape[1]), np.float32)
    if not len(result):
        return result

    # Most rare words end at zero. The problem is concave, so their gradient there gives them away.
    rare = np.arange(first, len(word_counts))
    whole = thin(counts, rare, 1 + np.diff(counts.offsets[first:]) // 2, len(contexts), seed)
    up = positive_gradient(*whole.rows(0, len(rare)), result, contexts)
    live = np.flatnonzero((up > weight * (chances @ contexts) / 2).any(axis=1))
    if len(live):
        samples = _samples(counts, word_counts, rare[live], len(contexts), workers, seed)
        words = _Side.start(np.full(len(live), weight), contexts.shape[1], random)
        for step in range(_FOLD_IN_STEPS):
            rate = _rate(step, _FOLD_IN_STEPS)
            words.step(fixed, samples[step % _SAMPLES], rate, workers, random)
        result[live] = words.matrix
    return result
