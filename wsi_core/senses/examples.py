"""Choosing a sense's best lines: short whole sentences in common words, each unlike the others."""

import numpy as np

from wsi_core.numeric import ragged_ranges
from wsi_core.reading.documents import Context
from wsi_core.senses.frames import Frames
from wsi_core.text.indexed import Mentions
from wsi_core.text.spelling import MARKS, NUMBER_ID, RARE_ID, SIGN, STOP_ID, are_words

EXAMPLES = 3
_CANDIDATES = 400  # the most typical lines, though never those of the less typical half
_FEW_LINES = 12  # of which any may serve
_READ = 5  # for each example wanted
_WORDS = 7, 22  # in a sentence that is neither bare nor long
_COMMON_WORDS = 10_000
_CLUTTER = [MARKS.index(mark) for mark in (SIGN, *'():;"/&')]
_DEBRIS = frozenset("<>[]{}|=_…\t")
# What each fault costs, where the whole range of typicality is worth 1.
_A_WORD, _A_RARE_WORD, _A_NAME, _A_SIGN, _A_FRAGMENT, _A_REPEAT = 0.04, 0.1, 0.1, 0.08, 1.0, 0.5


def _faults(mentions: Mentions, first_word: int) -> np.ndarray:
    text, sentences = mentions.text, mentions.text.sentence_of(mentions.positions)
    starts = np.maximum(text.sentence_bounds[sentences], mentions.positions - 100)
    ends = np.minimum(text.sentence_bounds[sentences + 1], mentions.positions + 100)
    tokens, owners = ragged_ranges(starts, ends)
    terms, is_other = text.terms[tokens], tokens != mentions.positions[owners]

    def count(marks: np.ndarray) -> np.ndarray:
        return np.bincount(owners, marks, len(mentions))

    words, is_rare = (
        count(are_words(terms)),
        (terms == RARE_ID) | (terms > first_word + _COMMON_WORDS),
    )
    return (
        _A_WORD * (3 * (_WORDS[0] - words).clip(0) + (words - _WORDS[1]).clip(0) + words / 8)
        + _A_RARE_WORD * count(is_rare & is_other)
        + _A_NAME * count(text.capitals[tokens] & is_other & (tokens > starts[owners]))
        + _A_SIGN * count(np.isin(terms, [NUMBER_ID, *_CLUTTER]))
        + _A_REPEAT * count(is_other & (terms == text.terms[mentions.positions][owners]))
        + _A_FRAGMENT * (count(terms == STOP_ID) == 0)
    )


def _is_whole(text: str) -> bool:
    ends = text.rstrip("\"'”’)")[-1:] in ".!?。！？।"
    return ends and not text[0].islower() and _DEBRIS.isdisjoint(text)


def best_lines(
    frames: Frames, fits: np.ndarray, chosen: np.ndarray, count: int = EXAMPLES
) -> dict[int, Context]:
    """The best few of the mentions at the indexes `chosen`, by index."""
    size = min(_CANDIDATES, max(len(chosen) // 2, _FEW_LINES))
    lines = chosen[np.argsort(~fits[chosen], kind="stable")[:size]]
    faults = _faults(frames.mentions[lines], frames.vocabulary.first_word) - fits[lines] / 255
    order = np.argsort(faults, kind="stable")[: _READ * count]
    lines, faults = lines[order], faults[order]
    sentences, passages = frames.mentions[lines].sentences(), frames.mentions[lines].passages
    faults += [_A_FRAGMENT * (not _is_whole(line.text)) for line in sentences]
    collocates, best = frames.codes[lines, 1::2], dict[int, Context]()
    while len(best) < count and np.isfinite(faults).any():
        at = int(faults.argmin())
        best[int(lines[at])] = sentences[at]
        same_frame = ((collocates == collocates[at]) & (collocates > 0)).any(axis=1)
        faults += _A_REPEAT * (same_frame | (passages == passages[at]))
        faults[[line.text == sentences[at].text for line in sentences]] = np.inf
    return best
