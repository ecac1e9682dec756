"""Where sentences start among tokens."""

import numpy as np

from wsi_core.text.spelling import (
    EDGE_ID,
    MARKS,
    NUMBER_ID,
    PARAGRAPH_ID,
    REACH,
    STOP_ID,
    are_words,
)

_CLOSERS = [MARKS.index(mark) for mark in "'\")"]
_SHORT_TITLE = 3  # bytes, as in "Mrs."


def has_capital(
    terms: np.ndarray, capitals: np.ndarray, positions: np.ndarray, steps: np.ndarray
) -> np.ndarray:
    """Whether a token so many steps outwards from each position, in its own text, has one."""
    tokens = positions[:, None] + steps
    return (capitals[tokens] & np.logical_and.accumulate(terms[tokens] != EDGE_ID, axis=1)).any(
        axis=1
    )


def sentence_starts(
    terms: np.ndarray, capitals: np.ndarray, starts: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """The first token of each sentence or heading. The breaks after one belong to it.

    The arguments have an entry for each token of some whole texts, as in `IndexedText`.
    """

    def touches(tokens: np.ndarray) -> np.ndarray:
        return starts[tokens] == starts[tokens - 1] + lengths[tokens - 1]

    stops = np.flatnonzero(terms == STOP_ID)
    before, after = stops - 1, stops + 1
    for _ in range(2):
        after += np.isin(terms[after], _CLOSERS) & touches(after)
    is_short = (lengths[before] == 1) | (capitals[before] & (lengths[before] <= _SHORT_TITLE))
    goes_on = touches(after) | (is_short & are_words(terms[before]))
    is_word = are_words(terms[after])
    small = np.flatnonzero(is_word & ~capitals[after])
    # A small letter goes on with the sentence, unless the text has no capitals at all.
    goes_on[small] |= has_capital(terms, capitals, stops[small], -np.arange(1, REACH + 1))
    is_wide = lengths[stops] == len("。".encode())  # it needs neither a space nor a capital

    is_break = (terms == EDGE_ID) | (terms == PARAGRAPH_ID)
    opens = np.append(True, is_break[:-1])
    opens[after[~goes_on | (is_wide & (is_word | (terms[after] == NUMBER_ID)))]] = True
    opens[1:] &= ~is_break[1:]
    return np.flatnonzero(opens)
