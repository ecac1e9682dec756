"""`--preset paper`: from DIVE topics to refined sense vectors (sections 3.2 and 3.3)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wsi_core.dive.ego import ego_network
from wsi_core.dive.learning import learn_space
from wsi_core.dive.sense_vectors import SenseVectors
from wsi_core.dive.space import Space
from wsi_core.methods.paper.em import ROUNDS, refine
from wsi_core.methods.paper.skipgram import SkipGram, sentences_of, train_skipgram
from wsi_core.methods.paper.spectral import bisect, topic_weights
from wsi_core.numeric import unit
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.tree import sense_centres
from wsi_core.text.corpus import Corpus
from wsi_core.text.vocabulary import Vocabulary
from wsi_core.workers import Workers

TOPICS = 100


def content_sentences(corpus: Corpus, vocabulary: Vocabulary) -> np.ndarray:
    """The corpus without its function words, in sentences of 20 terms."""
    terms = corpus.text.terms
    return sentences_of(terms[terms >= vocabulary.first_word])


def dive_senses(
    space: Space, vectors: np.ndarray, words: Sequence[int], progress: Progress = silent
) -> SenseVectors:
    """Two senses for each of `words`, by spectral clustering and equations 6 and 7."""
    topic_vectors = replace(space, vectors=vectors).topic_vectors
    senses = {}
    for word in tracked(words, len(words), "Clustering ego networks", progress):
        ego = ego_network(space, space.dive[word]) if space.dive[word].any() else None
        if ego and len(ego.topics) > 1:
            side = bisect(ego.similarity.astype(np.float64))
            halves, weights = (
                np.stack([side == side[0], side != side[0]]),
                topic_weights(ego.relevance),
            )
            senses[word] = sense_centres(halves, weights, topic_vectors[ego.topics])
    return SenseVectors.splitting(vectors, senses)


def learn_as_paper(
    corpus: Corpus,
    vocabulary: Vocabulary,
    topics: int | None,
    vectors: np.ndarray | None,
    seed: int,
    workers: Workers,
    progress: Progress,
) -> tuple[Space, SenseVectors]:
    """A space with skip-gram's word vectors, and every word's senses after EM.

    A user's `vectors` take the place of the first training.
    """
    space = learn_space(corpus, vocabulary, topics or TOPICS, seed, workers, progress)
    sentences = content_sentences(corpus, vocabulary)
    if vectors is None:
        skipgram = train_skipgram(sentences, len(vocabulary), seed=seed, progress=progress)
    else:
        skipgram = SkipGram(vectors, np.zeros_like(vectors))
    senses = dive_senses(space, skipgram.vectors, vocabulary.by_frequency.tolist(), progress)
    refined = refine([sentences] * ROUNDS, skipgram, senses, seed=seed, progress=progress)
    return replace(space, vectors=unit(refined.words)), refined.senses
