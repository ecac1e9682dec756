"""From an indexed corpus to a `Space`, learned afresh or borrowed from another model."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from wsi_core.dive import training, vectors
from wsi_core.dive.counts import WordSequence, count_pairs, narrow_stream
from wsi_core.dive.slots import learn_slots
from wsi_core.dive.space import TOP_WORDS, Space, from_bytes, to_bytes
from wsi_core.errors import WsiError
from wsi_core.numeric import unit
from wsi_core.progress import Progress
from wsi_core.text.corpus import Corpus
from wsi_core.text.vocabulary import Vocabulary
from wsi_core.workers import Workers

_CONTEXTS = 12_000  # the most frequent terms serve as contexts
_WORDS_A_TOPIC = 4  # at the very least
_FEWEST_TOPICS = 8
_DOMAIN = 0.3  # of a corpus's mean vector, which is taken out of those that it borrows
_COMMON = 4e-4  # a word with this share of the text gets half weight as context


def topics_for(tokens: int, words: int) -> int:
    """How many topics a corpus of this size supports."""
    by_size = 128 if tokens >= 5_000_000 else 64 if tokens >= 200_000 else 32
    return max(_FEWEST_TOPICS, min(by_size, words // 16))


def _dimensions(tokens: int, words: int) -> int:
    by_size = 256 if tokens >= 5_000_000 else 128 if tokens >= 200_000 else 64
    return max(4, min(by_size, words // 8))


def _word_counts(vocabulary: Vocabulary) -> np.ndarray:
    return vocabulary.counts * (np.arange(len(vocabulary)) >= vocabulary.first_word)


def _context_weights(vocabulary: Vocabulary) -> np.ndarray:
    counts = _word_counts(vocabulary)
    weights = _COMMON / (_COMMON + counts / counts.sum())
    weights[: vocabulary.first_word] = 0
    weights[[vocabulary.ids.get(initial, 0) for initial in ascii_uppercase]] = 0
    return weights.astype(np.float32)


def _top_words(dive: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    ranks = np.arange(vocabulary.first_word, len(dive))
    candidates = np.union1d(ranks[:TOP_WORDS], np.flatnonzero(dive.any(axis=1)))
    order = np.argsort(-dive[candidates].T, axis=1, kind="stable")[:, :TOP_WORDS]
    return candidates[order].astype(np.int32)


def _whitened(raw: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Unit vectors without what all words share, and with no dimension louder than another."""
    raw[:] = unit(raw)
    known = np.asarray(raw.any(axis=1))
    weights = np.sqrt(counts * known, dtype=np.float32)
    raw -= known[:, None] * (weights @ raw / max(weights.sum(), 1))
    raw /= np.sqrt(np.einsum("ij,ij->j", raw, raw)) + 1e-9
    return from_bytes(to_bytes(unit(raw)))


def _reading(stream: WordSequence, corpus: Corpus) -> Corpus:
    """The corpus over `stream`, with maps of its own, so that their pages go when it does."""
    fresh = Corpus.load(corpus.folder)
    return replace(fresh, text=replace(fresh.text, terms=stream.terms))


def learn_space(
    corpus: Corpus,
    vocabulary: Vocabulary,
    topics: int | None,
    seed: int,
    workers: Workers,
    progress: Progress,
    word_vectors: np.ndarray | None = None,
) -> Space:
    """`word_vectors` take the place of those that are learned."""
    word_counts = _word_counts(vocabulary)
    words = int(np.count_nonzero(word_counts))
    topics = topics or topics_for(corpus.tokens, words)
    if words < _WORDS_A_TOPIC * topics:
        fewer = ", ask for fewer topics," if words >= _WORDS_A_TOPIC * 2 else ""
        raise WsiError(
            f"The corpus is too small: it has {corpus.tokens:,} words, and {words:,} different "
            f"ones recur, but {topics} topics need {_WORDS_A_TOPIC * topics:,}. Add more text"
            f"{fewer} or borrow a model's topics (--base english)."
        )
    contexts = min(_CONTEXTS, len(vocabulary))
    progress("Learning word slots", 0)
    with narrow_stream(corpus, contexts) as stream:
        slots = learn_slots(_reading(stream, corpus), vocabulary, seed)
        progress("Learning word slots", 1)
        counts = count_pairs(corpus, vocabulary, stream, workers, progress)
    # Every word bears the same negative weight, so those far below the mean count end at zero.
    lively = int(np.count_nonzero(word_counts >= word_counts.sum() / words / 3))
    core = min(contexts, vocabulary.first_word + max(lively, 16 * topics))
    dive, dive_contexts = training.train(counts, word_counts, core, topics, seed, workers, progress)
    dive = np.vstack(
        [dive, training.fold_in(counts, word_counts, core, dive_contexts, seed, workers)]
    )

    pmi = vectors.to_pmi(counts, word_counts, workers)
    dimensions = _dimensions(corpus.tokens, words)
    projection = vectors.fit_projection(pmi, dimensions, seed, workers, progress)
    raw = vectors.multiply(pmi, range(len(vocabulary)), projection, workers)
    del counts, pmi
    if word_vectors is not None:
        raw = word_vectors.copy()
    return Space(
        vocabulary,
        dive,
        dive_contexts,
        _whitened(raw, word_counts),
        _context_weights(vocabulary),
        _top_words(dive, vocabulary),
        slots,
        np.array(corpus.tokens),
    )


def borrow_space(
    corpus: Corpus,
    vocabulary: Vocabulary,
    base: Space,
    seed: int,
    workers: Workers,
    progress: Progress,
) -> Space:
    """Keep the base's topics and vectors, and fold in the words that only this corpus has."""
    word_counts, known = _word_counts(vocabulary), len(base.vocabulary)
    if not word_counts.any():
        raise WsiError("The corpus has no words besides function words. Add more text.")
    contexts = min(known, np.iinfo(np.uint16).max)
    with narrow_stream(corpus, contexts) as stream:
        counts = count_pairs(corpus, vocabulary, stream, workers, progress)
    progress("Folding in new words", 0)
    dive = training.fold_in(counts, word_counts, known, base.dive_contexts, seed, workers)
    projection = base.vectors[:contexts] * base.weights[:contexts, None]
    pmi = vectors.to_pmi(counts, word_counts, workers)
    new = unit(vectors.multiply(pmi, range(known, len(vocabulary)), projection, workers))
    weights = _context_weights(vocabulary)
    weights[:known] = np.sqrt(weights[:known] * base.weights)  # common in either says little
    # What all of this corpus's contexts share, such as its subject, tells no senses apart.
    joined = np.vstack([base.vectors, new])
    shares = (word_counts * weights / (word_counts @ weights)).astype(np.float32)
    joined[weights > 0] -= _DOMAIN * (shares @ joined)
    progress("Folding in new words", 1)
    return Space(
        vocabulary,
        np.vstack([base.dive, dive]),
        base.dive_contexts,
        from_bytes(to_bytes(joined)),
        weights,
        base.top_words,
        base.slots,
        base.learned_from,
    )
