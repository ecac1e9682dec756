"""The company that a sense keeps: the words beside it, and the senses of other words like it."""

from dataclasses import dataclass, field

import numpy as np

from wsi_core.dive.space import unit
from wsi_core.model import Model
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.cut import Cut, Sense
from wsi_core.senses.headword import Headword
from wsi_core.tagging.tagger import Tagger
from wsi_core.text.language import MARKS
from wsi_core.text.vocabulary import PARAGRAPH_ID, STOP_ID

SPAN = 4  # tokens a side, within the sentence
_LEAST_PASSAGES = 2
_CANDIDATES = 3  # words read for each neighbour wanted


@dataclass(frozen=True)
class Collocation:
    word: str
    pattern: str  # its commonest arrangement with the headword, such as "bank of the river"
    log_dice: float
    lines: np.ndarray = field(repr=False, compare=False)  # indexes into the induction's mentions


@dataclass(frozen=True)
class Neighbour:
    word: str
    sense: Sense
    cosine: float


def collocations(model: Model, cut: Cut, sense: int, limit: int = 8) -> list[Collocation]:
    """The content words near the lines of `cut[sense]`, by Rychlý's logDice."""
    lines = np.flatnonzero(cut.line_senses == sense)
    mentions, vocabulary = cut.induction.mentions[lines], model.vocabulary
    terms = mentions.windows(SPAN)
    for outwards in (terms[:, SPAN - 1 :: -1], terms[:, SPAN:]):
        outwards *= ~np.logical_or.accumulate(np.isin(outwards, [STOP_ID, PARAGRAPH_ID]), axis=1)
    is_other = (terms >= vocabulary.first_word) & ~np.isin(terms, cut.induction.headword.terms)
    rows, columns = np.nonzero(is_other)
    words = terms[rows, columns].astype(np.int64)
    together, spread = (
        np.bincount(np.unique(words << 40 | places[rows]) >> 40, minlength=len(vocabulary))
        for places in (lines, mentions.passages.astype(np.int64))
    )
    # The lines may be a sample, and the collocate's frequency is then scaled alike.
    scale = len(cut.induction.mentions) / (cut.induction.sampled_from or len(cut.line_senses) or 1)
    seen = np.flatnonzero(spread >= _LEAST_PASSAGES)
    frequencies = np.diff(model.corpus.posting_offsets)[seen] * scale
    scores = 14 + np.log2(2 * together[seen] / (len(lines) + frequencies))
    found = []
    for place in np.argsort(-scores, kind="stable")[:limit].tolist():
        own = words == seen[place]
        column = int(np.bincount(columns[own]).argmax())
        pattern = _pattern(model, cut, terms[rows[own & (columns == column)]], column)
        word, score = vocabulary.terms[seen[place]], round(float(scores[place]), 2)
        found.append(Collocation(word, pattern, score, lines[np.unique(rows[own])]))
    return found


def _pattern(model: Model, cut: Cut, windows: np.ndarray, column: int) -> str:
    """The terms from a collocate to the headword, with a gap for those that vary."""
    stretch = windows[:, column:SPAN] if column < SPAN else windows[:, SPAN : column + 1]
    parts = []
    for terms in stretch.T:
        values, counts = np.unique(terms, return_counts=True)
        term = int(values[counts.argmax()])
        is_steady = 2 * counts.max() > len(terms) and term >= len(MARKS)
        parts.append(model.vocabulary.terms[term] if is_steady else "…")
    head = cut.induction.headword.text
    parts = [*parts, head] if column < SPAN else [head, *parts]
    return " ".join(part for at, part in enumerate(parts) if part != "…" or parts[at - 1] != "…")


def nearest_senses(
    model: Model, cut: Cut, limit: int = 6, progress: Progress = silent
) -> list[list[Neighbour]]:
    """For each sense, the closest senses among those of the words nearest to it."""
    ids, own = model.vocabulary.ids, model.vocabulary.names(cut.induction.headword.terms)
    senses, found = Tagger(model).senses, []
    for sense in tracked(cut, cut.k, "Finding the senses of nearby words", progress):
        neighbours = []
        for word, _ in model.space.nearest_words(sense.vector, _CANDIDATES * limit):
            if word not in own and model.vocabulary.counts[ids[word]]:
                theirs = senses(Headword(word, (ids[word],)))
                cosines = unit(np.stack([other.vector for other in theirs])) @ unit(sense.vector)
                best = int(cosines.argmax())
                neighbours.append(Neighbour(word, theirs[best], round(float(cosines[best]), 3)))
        found.append(sorted(neighbours, key=lambda neighbour: -neighbour.cosine)[:limit])
    return found
