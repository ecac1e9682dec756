"""The company that a sense keeps: the words beside it, and the senses of other words like it."""

from dataclasses import dataclass, field

import numpy as np

from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.inventory.curated import CuratedModel
from wsi_core.numeric import unit
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.cut import Cut, Sense
from wsi_core.senses.headword import Headword
from wsi_core.senses.usage import written_forms
from wsi_core.text.indexed import Mentions
from wsi_core.text.spelling import PARAGRAPH_ID, STOP_ID

SPAN = 4  # tokens a side, within the sentence
_LEAST_PASSAGES = 2
_CANDIDATES = 2  # words read for each neighbour wanted, from each of two places
_SAMPLE = 300
_SLOW_NEIGHBOURS = 2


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


def collocations(model: CuratedModel, cut: Cut, sense: int, limit: int = 8) -> list[Collocation]:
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
        pattern = _wording(
            mentions[rows[own & (columns == column)]], column - SPAN + (column >= SPAN)
        )
        word, score = vocabulary.terms[seen[place]], round(float(scores[place]), 2)
        found.append(Collocation(word, pattern, score, lines[np.unique(rows[own])]))
    return found


def _wording(mentions: Mentions, distance: int) -> str:
    """A collocate so many tokens away, with the headword, and what is between if that is steady."""
    some, between = mentions[mentions.spread(_SAMPLE)], abs(distance) - 1
    whole = Mentions(some.text, some.positions + min(distance, 0), some.width + abs(distance))
    wording, count = next(iter(written_forms(whole).items()))
    if not between or 3 * count > len(some):
        return " ".join(wording.split())
    other = Mentions(some.text, some.positions + distance + (some.width - 1) * (distance > 0))
    ends = [next(iter(written_forms(own))) for own in (some, other)]
    return " … ".join(ends if distance > 0 else ends[::-1])


def nearest_senses(
    model: CuratedModel, cut: Cut, limit: int = 6, progress: Progress = silent
) -> list[list[Neighbour]]:
    """For each sense, the senses of related words whose mentions have the likest contexts."""
    kept, found = set(model.inventory.words()), []
    for index, sense in enumerate(tracked(cut, cut.k, "Finding related words' senses", progress)):
        own, neighbours = usual_context(model, cut, index), []
        for word in _related_words(model, cut, sense, limit) if own.any() else ():
            headword = Headword.of_term(model.vocabulary, model.vocabulary.ids[word])
            theirs = model.quick_senses(headword, is_kept=word in kept)
            cosines = [float(own @ usual_context(model, theirs, at)) for at in range(theirs.k)]
            best = int(np.argmax(cosines))
            neighbours.append(Neighbour(word, theirs[best], round(cosines[best], 3)))
        found.append(sorted(neighbours, key=lambda neighbour: -neighbour.cosine)[:limit])
    return found


def _related_words(model: CuratedModel, cut: Cut, sense: Sense, count: int) -> list[str]:
    """Near the sense's vector, which leans to the commonest sense, and near its typical words."""
    space, vocabulary = model.space, model.vocabulary
    if model.method().is_slow and not model.forest:  # each word's tree takes half a second
        return [
            word
            for word in sense.synonyms
            if word in vocabulary.ids and vocabulary.counts[vocabulary.ids[word]]
        ][:_SLOW_NEIGHBOURS]
    typical = [vocabulary.ids[word] for word in sense.words if word in vocabulary.ids]
    vectors = [sense.vector, *([space.vectors[typical].sum(axis=0)] if typical else [])]
    words = dict.fromkeys(
        word for v in vectors for word, _ in space.nearest_words(v, _CANDIDATES * count)
    )
    words |= dict.fromkeys(word for word in sense.synonyms if word in vocabulary.ids)
    own = vocabulary.names(cut.induction.headword.terms)
    return [word for word in words if word not in own and vocabulary.counts[vocabulary.ids[word]]]


def usual_context(model: CuratedModel, cut: Cut, sense: int) -> np.ndarray:
    """The direction of the mean description of a sense's mentions, by the model's own method."""
    tree, leaves = cut.induction.tree, list(cut[sense].leaves)
    if leaves and cut.induction.method is model.method():
        return unit(tree.masses[leaves] @ tree.centroids[leaves])
    mentions = cut.induction.mentions[np.flatnonzero(cut.line_senses == sense)]
    method = model.method()
    summed = method.describe(mentions[mentions.spread(_SAMPLE)]).sum(axis=0)
    return unit(summed[: len(summed) - len(WORD_CLASSES) * method.tells_classes])
