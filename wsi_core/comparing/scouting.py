"""The trees of a few promising words, for a first ranking before the encoder has read it all."""

import numpy as np
from scipy.sparse import coo_array

from wsi_core.encoder.sentences import class_chances, sense_vectors
from wsi_core.encoder.word_classes import NAME_INDEX
from wsi_core.methods.meaning.reading import read
from wsi_core.methods.stored import StoredModel
from wsi_core.numeric import ragged_ranges
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.forest import Forest, tree_arrays
from wsi_core.senses.headword import Headword, find_mentions
from wsi_core.senses.induction import recipe_of
from wsi_core.text.corpus import Corpus
from wsi_core.workers import start_workers

SCOUTED_WORDS = 60
_SKIMMED = 50_000  # content words, in whole sentences
_FEWEST_MENTIONS = 60
_DOUBT = 3  # lines: a word that was seen in few must vary more
_STEPS = 5  # of a progress bar; more would make the batches small


def is_worth_scouting(model: StoredModel) -> bool:
    """Whether every word's tree is still to grow, and will take much longer."""
    is_long = model.method().is_slow and len(model.corpus.postings) > 2 * _SKIMMED
    return is_long and model.forest is None


def scouted_trees(model: StoredModel, progress: Progress = silent) -> Forest:
    """Of the words whose meaning varies most in a sample of sentences. They are the usual trees."""
    method, vocabulary, corpus = model.method(), model.vocabulary, model.corpus
    variety = _variety(model, progress) * (vocabulary.counts >= _FEWEST_MENTIONS)
    terms = vocabulary.by_frequency
    terms = np.sort(terms[np.argsort(-variety[terms], kind="stable")[:SCOUTED_WORDS]])
    headwords = [Headword.of_term(vocabulary, term) for term in terms.tolist()]
    # The encoder batches sentences of one length, so one word's lines alone are slow to read.
    lines = (method.sample(word, find_mentions(word, corpus)).positions for word in headwords)
    _read_all(corpus, np.sort(np.concatenate(list(lines))), "Reading the likeliest words", progress)
    with start_workers() as workers:
        growing = workers.threads(lambda word: model.tree_alone(word, method).tree, headwords)
        trees = list(tracked(growing, len(headwords), "Finding their senses", progress))
    arrays, sizes = tree_arrays(trees), np.zeros(len(vocabulary), np.uint8)
    sizes[terms] = arrays["sizes"]
    return Forest(arrays | {"sizes": sizes}, recipe_of(method))


def _variety(model: StoredModel, progress: Progress) -> np.ndarray:
    """By term: how far its lines' vectors lie from their mean in their own word class."""
    text, terms = model.corpus.text, len(model.vocabulary)
    positions = _skimmed(model.corpus)
    readings = _read_all(model.corpus, positions, "Skimming the texts", progress)
    classes = class_chances(readings).argmax(axis=1)
    is_word = classes != NAME_INDEX
    keys, which, sizes = np.unique(
        (classes * terms + text.terms[positions])[is_word], return_inverse=True, return_counts=True
    )
    members = coo_array((np.ones(len(which), np.float32), (which, np.arange(len(which)))))
    sums = members @ sense_vectors(readings[is_word])
    scatter = sizes - (sums**2).sum(axis=1) / sizes
    return np.bincount(keys % terms, scatter, terms) / (
        np.bincount(keys % terms, sizes - 1, terms) + _DOUBT
    )


def _read_all(corpus: Corpus, positions: np.ndarray, stage: str, progress: Progress) -> np.ndarray:
    parts = np.array_split(positions, _STEPS)
    return np.concatenate([read(corpus.text, p) for p in tracked(parts, _STEPS, stage, progress)])


def _skimmed(corpus: Corpus) -> np.ndarray:
    """The content words of evenly spaced sentences, but for repeats."""
    text, step = corpus.text, max(1, len(corpus.postings) // _SKIMMED)
    bounds = text.sentence_bounds
    tokens = ragged_ranges(bounds[:-1:step], bounds[1::step])[0]
    is_indexed = np.diff(corpus.posting_offsets)[text.terms[tokens]] > 0
    return tokens[is_indexed & (text.repeats.copies_at(tokens) > 0)]
