"""Skip-gram with negative sampling, through gensim, over sentences of word numbers."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wsi_core.progress import Progress, silent

SENTENCE = 20  # tokens, as in section 4.1
DIMENSIONS = 100
EPOCHS = 3
_STEP = 25_000  # sentences between two reports of progress


@dataclass(frozen=True, slots=True)
class SkipGram:
    """Both layers, each of shape (keys, dimensions), so that training can go on from them."""

    vectors: np.ndarray
    outputs: np.ndarray


def sentences_of(tokens: np.ndarray) -> np.ndarray:
    """Every 20 consecutive tokens as a row. The last row is filled up with -1."""
    padded = np.pad(tokens.astype(np.int32), (0, -len(tokens) % SENTENCE), constant_values=-1)
    return padded.reshape(-1, SENTENCE)


def count_keys(sentences: np.ndarray, n_keys: int) -> np.ndarray:
    return np.bincount(sentences[sentences >= 0], minlength=n_keys)


def train_skipgram(
    sentences: np.ndarray,
    n_keys: int,
    *,
    start: SkipGram | None = None,
    epochs: int = EPOCHS,
    seed: int = 0,
    progress: Progress = silent,
    stage: str = "Training skip-gram vectors",
) -> SkipGram:
    """Train from `start`, or afresh."""
    from gensim.models import Word2Vec

    counts = count_keys(sentences, n_keys)
    model = Word2Vec(
        sg=1,
        vector_size=start.vectors.shape[1] if start else DIMENSIONS,
        min_count=0,
        sorted_vocab=0,  # row i is key i
        sample=max(1e-4, 100 / (counts.sum() + 101)),  # a small corpus has no tokens to spare
        seed=seed,
        workers=1,  # several threads would give other vectors on every run
    )
    model.build_vocab_from_freq(dict(enumerate(np.maximum(counts, 1).tolist())))
    if start:
        model.wv.vectors[:], model.syn1neg[:] = start.vectors, start.outputs
    else:
        model.wv.vectors[counts == 0] = 0  # or a key that never occurs would keep a random vector

    random = np.random.default_rng(seed)
    steps = [
        step
        for _ in range(epochs)
        for step in np.array_split(random.permutation(len(sentences)), len(sentences) // _STEP + 1)
    ]
    rates = np.linspace(model.alpha, model.min_alpha, len(steps) + 1)
    for done, (step, (first, last)) in enumerate(zip(steps, pairwise(rates), strict=True)):
        progress(stage, done / len(steps))
        batch = sentences[step].tolist()  # gensim skips the -1, as it skips any unknown word
        model.train(batch, total_examples=len(batch), epochs=1, start_alpha=first, end_alpha=last)
    progress(stage, 1.0)
    return SkipGram(model.wv.vectors, model.syn1neg)
