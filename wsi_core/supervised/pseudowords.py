"""Pseudo-words: two real words merged into one, so that every line's sense is known for certain."""

import re
from itertools import combinations

import numpy as np

from wsi_core.dive.contexts import context_vectors
from wsi_core.errors import WsiError
from wsi_core.methods.stored import StoredModel
from wsi_core.reading.contexts import ContextTable
from wsi_core.reading.documents import Context
from wsi_core.senses.headword import find_mentions

LINES = 100  # of each word
_CANDIDATES = 200
_FEWEST = 2


def suggest_pair(model: StoredModel) -> tuple[str, str]:
    """Of the common words that are in many passages and are no names, two in unlike contexts."""
    counts = np.diff(model.corpus.posting_offsets)
    common = np.argsort(-counts, kind="stable")[:_CANDIDATES]
    common = common[counts[common] >= _FEWEST]
    if len(common) < 2:
        raise WsiError("This corpus is too small for a worked example. Build from more text.")
    samples = [own[own.spread(LINES)] for own in map(model.corpus.mentions, common)]
    breadth = [len(np.unique(own.passages)) * (1 - own.capitals.mean()) for own in samples]
    broad = np.argsort(breadth, kind="stable")[(len(common) - 2) // 2 :]
    centres = {i: context_vectors(model.space, samples[i]).mean(axis=0) for i in broad}
    pair = max(combinations(broad, 2), key=lambda p: np.linalg.norm(centres[p[0]] - centres[p[1]]))
    first, second = model.vocabulary.names(common[list(pair)])
    return first, second


def merge_words(
    model: StoredModel, first: str, second: str, lines: int = LINES, *, held_out: bool = False
) -> ContextTable:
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
            left, right = (either.sub(merged, side) for side in line.parts[::2])
            span = len(left), len(left) + len(merged)
            contexts.append(Context(merged, left + merged + right, span, str(headword)))
    rows = [[c.word, c.label or "", c.text] for c in contexts]
    numbers = () if held_out else range(2, len(rows) + 2)  # as in a file, under its header
    return ContextTable(("word", "label", "context"), rows, contexts, numbers=numbers)
