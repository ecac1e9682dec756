"""Telling "aids" from AIDS in a text that has no capitals, such as a transcript."""

from dataclasses import replace

import numpy as np

from wsi_core.caching import cached_while_alive
from wsi_core.dive.contexts import context_vectors
from wsi_core.dive.space import Space
from wsi_core.text.indexed import IndexedText, Mentions

# An acronym's log-odds, fitted on Simple English Wikipedia in small letters.
_CONTEXT, _FREQUENCY, _BIAS = 11.0, 0.8, -0.5


@cached_while_alive
def _acronyms(space: Space) -> dict[str, int]:
    """Those that the corpus has, by their spelling in small letters."""
    terms = space.vocabulary.by_frequency.tolist()
    names = zip(space.vocabulary.names(terms), terms, strict=True)
    return {name.lower(): term for name, term in names if len(name) > 1 and name.isupper()}


@cached_while_alive
def _rivals(space: Space) -> np.ndarray:
    """The content words that an acronym can be taken for."""
    vocabulary = space.vocabulary
    readings = (name for form in _acronyms(space) for name in vocabulary.reading(form)[:2])
    terms = np.array([vocabulary.ids.get(name, 0) for name in readings], int)
    return terms[terms >= vocabulary.first_word]


def with_acronyms(space: Space, text: IndexedText, is_wanted: np.ndarray) -> IndexedText:
    """In a text with no capitalised word, the context decides between a word and its acronym.

    `is_wanted` marks the terms that a word may become.
    """
    capitals = np.bincount(
        text.text_of(np.flatnonzero(text.capitals)), minlength=len(text.text_starts)
    )
    if capitals.all() or space.vocabulary.language.code != "en":
        return text
    positions = np.flatnonzero(np.isin(text.terms, _rivals(space)))
    mentions = Mentions(text, positions[capitals[text.text_of(positions)] == 0])
    forms, indexes = mentions.forms
    acronyms = np.array([_acronyms(space).get(form, 0) for form in forms], int)[indexes]
    mentions, acronyms = mentions[is_wanted[acronyms]], acronyms[is_wanted[acronyms]]
    words, counts = text.terms[mentions.positions], space.vocabulary.counts
    leanings = np.vecdot(
        context_vectors(space, mentions), space.vectors[acronyms] - space.vectors[words]
    )
    ratios = np.log(counts[acronyms] / counts[words].clip(1))
    is_likelier = _CONTEXT * leanings + _FREQUENCY * ratios + _BIAS > 0
    terms = text.terms.copy()
    terms[mentions.positions[is_likelier]] = acronyms[is_likelier]
    return replace(text, terms=terms)
