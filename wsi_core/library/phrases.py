"""A corpus's commonest phrases of two words, such as "credit card" and "give up"."""

import numpy as np

from wsi_core.numeric import slices
from wsi_core.senses.frames import ADPOSITION, VERB, term_kinds
from wsi_core.text.corpus import Corpus
from wsi_core.text.vocabulary import Vocabulary

_FEWEST = 30  # mentions in small letters
_LIFT = 8  # times as often as chance would have them together
_WITH_A_LINK = 0.2  # the part of the phrases that are a verb and its preposition or particle


def common_phrases(
    corpus: Corpus, vocabulary: Vocabulary, among: np.ndarray, most: int
) -> np.ndarray:
    """(phrases, 2) terms, of which each is `among` these."""
    text, kinds = corpus.text, term_kinds(vocabulary)
    is_listed = np.isin(np.arange(len(vocabulary)), among)
    found = []
    for part in slices(len(corpus.postings), 4_000_000):
        firsts = corpus.postings[part].astype(np.int64)
        left, right = text.terms[firsts].astype(np.int64), text.terms[firsts + 1]
        is_second = (right >= vocabulary.first_word) | (
            (kinds[right] == ADPOSITION) & (kinds[left] == VERB)
        )
        is_pair = is_second & is_listed[left] & is_listed[right] & ~text.capitals[firsts + 1]
        found.append(left[is_pair] << 32 | right[is_pair])
    codes, counts = np.unique(np.concatenate(found), return_counts=True)
    pairs = np.stack(np.divmod(codes, 2**32), axis=1)
    lifts = counts * vocabulary.total / vocabulary.counts[pairs].prod(axis=1, dtype=float)
    is_phrase = (counts >= _FEWEST) & (lifts >= _LIFT)
    pairs, scores = pairs[is_phrase], (counts * np.log(lifts) ** 2)[is_phrase]
    pairs = pairs[np.argsort(-scores, kind="stable")]
    has_link = pairs[:, 1] < vocabulary.first_word
    linked = pairs[has_link][: int(_WITH_A_LINK * most)]
    return np.concatenate([pairs[~has_link][: most - len(linked)], linked])
