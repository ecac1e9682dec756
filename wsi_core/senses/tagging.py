"""Labelling mentions in new text with senses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wsi_core.dive.space import unit
from wsi_core.errors import UnknownWord
from wsi_core.reading.documents import Context
from wsi_core.senses.contexts import weighted_windows
from wsi_core.senses.cut import Cut
from wsi_core.text.encoding import locate
from wsi_core.text.indexed import Mentions
from wsi_core.text.vocabulary import Vocabulary

CUES = 3


@dataclass(frozen=True, slots=True)
class Tag:
    """One mention's sense. An abstention has no `sense_id`, and a `note` that says why."""

    word: str
    start: int | None = None  # in characters
    end: int | None = None
    sense_id: str | None = None
    label: str | None = None
    confidence: float = 0.0
    cues: tuple[str, ...] = ()  # the context words that decided it
    note: str = ""


def deciding_terms(cut: Cut, mentions: Mentions, senses: np.ndarray) -> np.ndarray:
    """(mentions, CUES) terms, padded with 0, that pull most towards each mention's sense."""
    space = cut.induction.method.space
    terms, weights = weighted_windows(space, mentions)
    directions = unit(np.stack([sense.vector for sense in cut]))
    directions -= directions.mean(axis=0) * (cut.k > 1)
    seen, places = np.unique(terms, return_inverse=True)
    pulls = weights * (space.vectors[seen] @ directions.T)[places, senses[:, None]]
    cues = np.zeros((len(mentions), CUES), np.int32)
    rows = np.arange(len(mentions))
    for cue in cues.T:
        best = pulls.argmax(axis=1)
        cue[:] = terms[rows, best] * ((pulls[rows, best] > 0) & (senses >= 0))
        pulls *= terms != cue[:, None]
    return cues


def character_spans(mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
    """Where each mention starts and ends, in characters from the start of its own text."""
    text = mentions.text
    origins = text.origins(text.text_starts[text.text_of(mentions.positions)])
    starts, ends, origins = (text.characters_before(at) for at in (*mentions.byte_spans, origins))
    return starts - origins, ends - origins


def tag_mentions(cut: Cut, mentions: Mentions) -> list[Tag]:
    senses, confidences = cut.classify(mentions)
    cues, names = deciding_terms(cut, mentions, senses), cut.induction.method.space.vocabulary.terms
    columns = (
        column.tolist() for column in (*character_spans(mentions), senses, confidences, cues)
    )
    return [
        Tag(
            cut.word,
            start,
            end,
            cut[sense].id,
            cut[sense].label,
            round(confidence, 3),
            tuple(names[t] for t in terms if t),
        )
        if sense >= 0
        else Tag(cut.word, start, end, note="the context decides nothing")
        for start, end, sense, confidence, terms in zip(*columns, strict=True)
    ]


def tag_contexts(
    contexts: Sequence[Context], vocabulary: Vocabulary, senses: Callable[[str], Cut]
) -> list[Tag]:
    """A tag for each context, which depends on that context and the model alone."""
    tags = [
        Tag(c.word, note="the word is not in the context" if c.text.strip() else "empty context")
        for c in contexts
    ]
    mentions, found = locate(vocabulary, contexts)
    rows = np.flatnonzero(found)
    by_word: dict[str, list[int]] = {}
    for index, row in enumerate(rows.tolist()):
        by_word.setdefault(contexts[row].word, []).append(index)
    for word, indexes in by_word.items():
        try:
            cut = senses(word)
        except UnknownWord:
            answers = [Tag(word, note="unknown word")] * len(indexes)
        else:
            width = len(cut.induction.headword.terms)
            answers = tag_mentions(cut, Mentions(mentions.text, mentions.positions[indexes], width))
        for row, tag in zip(rows[indexes].tolist(), answers, strict=True):
            tags[row] = tag
    return tags
