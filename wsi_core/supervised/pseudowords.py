"""Pseudo-words: two real words merged into one, so that every line's sense is known for certain."""

import re
from itertools import combinations

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.model import Model
from wsi_core.reading.documents import Context
from wsi_core.senses.headword import find_mentions

LINES = 100  # of each word
_CANDIDATES = 60
_FEWEST = 2


def suggest_pair(model: Model) -> tuple[str, str]:
    """Two words that are common in many passages, and far apart in meaning."""
    vocabulary, corpus = model.vocabulary, model.corpus
    counts = np.diff(corpus.posting_offsets)
    common = np.argsort(-counts, kind="stable")[: 5 * _CANDIDATES]
    common = common[counts[common] >= _FEWEST]
    if len(common) < 2:
        raise WsiError("This corpus is too small for a worked example. Build from more text.")
    spread = []
    for term in common:
        mentions = corpus.mentions(term)
        spread.append(len(np.unique(mentions[mentions.spread(LINES)].passages)))
    # The very commonest words are vague; the middle of this list has a subject.
    chosen = common[np.argsort(spread, kind="stable")[::-1]][len(common) // 3 :][:_CANDIDATES]
    vectors = model.space.vectors
    pair = min(combinations(chosen, 2), key=lambda pair: vectors[pair[0]] @ vectors[pair[1]])
    first, second = vocabulary.names(pair)
    return first, second


def merge_words(
    model: Model, first: str, second: str, lines: int = LINES, *, held_out: bool = False
) -> list[Context]:
    """Sentences with either word replaced by `first_second`, labelled with the word they had.

    With `held_out`, the sentences that are kept back from those, to be labelled as new lines.
    """
    headwords = [model.headword(word) for word in (first, second)]
    if headwords[0] == headwords[1]:
        raise WsiError(f"Both words are {headwords[0]}. Choose two different words.")
    merged = "_".join(re.sub(r"\W+", "_", str(headword)).strip("_") for headword in headwords)
    samples = []
    for headword in headwords:
        mentions = find_mentions(headword, model.corpus)
        if len(mentions) < _FEWEST:
            raise WsiError(
                f"This corpus has under {_FEWEST} lines of {headword}. Try another word."
            )
        spread = mentions.spread(lines * 11 // 10)
        samples.append(mentions[spread[(np.arange(len(spread)) % 11 == 10) == held_out]])

    # Any other mention in the sentence would give the answer away.
    forms = {*map(str, headwords), *(form for sample in samples for form in sample.forms[0])}
    either = re.compile(rf"\b({'|'.join(map(re.escape, sorted(forms)))})\b", re.IGNORECASE)
    contexts = []
    for headword, sample in zip(headwords, samples, strict=True):
        for line in sample.sentences():
            left, right = (either.sub(merged, side) for side in (line.left, line.right))
            span = len(left), len(left) + len(merged)
            contexts.append(Context(merged, left + merged + right, span, str(headword)))
    return contexts
