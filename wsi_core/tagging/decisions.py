"""What was decided about some mentions, as arrays, and as the tags that people read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wsi_core.dictionaries.entries import DictionaryEntry
from wsi_core.dive.contexts import weighted_windows
from wsi_core.dive.space import Space
from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.numeric import offsets_of, slices, unit
from wsi_core.senses.assignment import Assignment
from wsi_core.senses.cut import Cut
from wsi_core.text.indexed import IndexedText, Mentions

CUES = 3
PREDICTIONS = ("sense_id", "label", "confidence", "cues", "note", "pos")  # the columns predict_NAME
UNDECIDED = "the context decides nothing"
DISCARDED = "you discarded its sense"
NOT_ASKED = "word not asked for"
CLASS_NAMES = (*WORD_CLASSES.values(), "")
_COLUMNS = ("firsts", "lasts", "choices", "confidences", "cues", "classes")


class Answer(NamedTuple):
    """An abstention has only its word, and a note that says why."""

    word: str
    sense_id: str | None = None
    label: str | None = None
    note: str = ""
    pos: str = ""  # of the sense


@dataclass(frozen=True, slots=True)
class Tag:
    """One mention's sense. An abstention has no `sense_id`, and a `note` that says why."""

    word: str
    start: int | None = None  # in characters
    end: int | None = None
    sense_id: str | None = None
    label: str | None = None
    confidence: float = 0.0
    cues: tuple[str, ...] = ()  # the context words that decided it; none if there was no choice
    note: str = ""
    pos: str = ""  # its word class, if the method or a person tells
    entry: str | None = None  # the id of the entry that fits it, if a dictionary was given
    definition: str = ""  # of that entry

    def with_entry(self, entry: DictionaryEntry | None) -> "Tag":
        return replace(self, entry=entry.id, definition=entry.definition) if entry else self


@dataclass(frozen=True, eq=False)
class Decisions:
    """Mention `i` runs from token `firsts[i]` to `lasts[i]`, and got `answers[choices[i]]`."""

    text: IndexedText
    answers: Sequence[Answer]
    firsts: np.ndarray
    lasts: np.ndarray
    choices: np.ndarray
    confidences: np.ndarray
    cues: np.ndarray  # (mentions, CUES) terms, padded with 0
    classes: np.ndarray  # indexes into `CLASS_NAMES`
    entries: Sequence[DictionaryEntry | None] | None = None  # added last, if there is a dictionary

    @classmethod
    def of(
        cls,
        mentions: Mentions,
        answers: Sequence[Answer],
        choices: np.ndarray,
        found: Assignment,
        cues: np.ndarray,
    ) -> "Decisions":
        classes = np.array([CLASS_NAMES.index(answer.pos) for answer in answers], np.int8)[choices]
        if found.classes is not None:
            classes = np.where(found.is_mute, classes, found.classes)
        firsts, lasts = mentions.positions, mentions.positions + mentions.width - 1
        return cls(mentions.text, answers, firsts, lasts, choices, found.confidences, cues, classes)

    @classmethod
    def by(cls, cut: Cut, mentions: Mentions) -> "Decisions":
        """What a cut makes of its word's mentions."""
        answers = [Answer(cut.word, note=note) for note in (UNDECIDED, DISCARDED)]
        answers += [Answer(cut.word, sense.id, sense.label, pos=sense.pos) for sense in cut]
        directions, parts = cue_directions(np.stack([sense.vector for sense in cut])), []
        for some in (mentions[part] for part in slices(len(mentions))):
            found, cues = cut.classify(some), np.zeros((len(some), CUES), np.int32)
            if cut.k > 1:
                cues = deciding_terms(cut.induction.method.space, some, directions, found.senses)
            parts.append(cls.of(some, answers, found.senses + 2 - found.is_mute, found, cues))
        return cls.joined(mentions.text, parts)

    @classmethod
    def joined(cls, text: IndexedText, parts: Sequence["Decisions"]) -> "Decisions":
        none = np.zeros(0, np.int64)
        empty = cls(text, (), none, none, none, np.zeros(0), np.zeros((0, CUES), np.int32), none)
        shifts = offsets_of(len(part.answers) for part in parts).tolist()
        parts = [replace(p, choices=p.choices + at) for p, at in zip(parts, shifts, strict=False)]
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(p, name) for p in (empty, *parts)]) for name in _COLUMNS
        }
        return cls(text, [answer for part in parts for answer in part.answers], **columns)

    def only(self, chosen: np.ndarray) -> "Decisions":
        return replace(self, **{name: getattr(self, name)[chosen] for name in _COLUMNS})

    @classmethod
    def in_text_order(cls, text: IndexedText, parts: Sequence["Decisions"]) -> "Decisions":
        whole = cls.joined(text, parts)
        return whole.only(np.lexsort([-whole.lasts, whole.firsts]))  # a phrase, then its first word

    @cached_property
    def texts(self) -> np.ndarray:
        """Which text each mention is in."""
        return self.text.text_of(self.firsts)

    @cached_property
    def byte_spans(self) -> tuple[np.ndarray, np.ndarray]:
        starts = self.text.starts[self.firsts].astype(np.int64)
        return starts, self.text.starts[self.lasts].astype(np.int64) + self.text.lengths[self.lasts]

    @property
    def spans(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each mention starts and ends, in characters from the start of its own text."""
        count = self.text.characters_before
        origins = count(self.text.origins(self.text.text_starts))[self.texts]
        return count(self.byte_spans[0]) - origins, count(self.byte_spans[1]) - origins

    @cached_property
    def abstains(self) -> np.ndarray:
        return np.array([answer.sense_id is None for answer in self.answers], bool)[self.choices]

    @property
    def rounded_confidences(self) -> np.ndarray:
        return self.confidences.astype(np.float64).round(3)

    def tags(self, terms: Sequence[str]) -> list[Tag]:
        columns = (*self.spans, self.choices, self.rounded_confidences, self.cues, self.classes)
        tags = []
        for start, end, choice, confidence, cues, own in zip(
            *(c.tolist() for c in columns), strict=True
        ):
            word, sense_id, label, note, _ = self.answers[choice]
            named = tuple(terms[term] for term in cues if term)
            tags.append(
                Tag(word, start, end, sense_id, label, confidence, named, note, CLASS_NAMES[own])
            )
        return list(map(Tag.with_entry, tags, self.entries)) if self.entries else tags


def cue_directions(sense_vectors: np.ndarray) -> np.ndarray:
    """What sets each of a word's senses apart from the others, among the word vectors."""
    directions = unit(sense_vectors.astype(np.float32))
    return directions - directions.mean(axis=0)


def deciding_terms(
    space: Space, mentions: Mentions, directions: np.ndarray, senses: np.ndarray
) -> np.ndarray:
    """(mentions, CUES) terms, padded with 0, that pull most along each mention's direction."""
    from wsi_core.tagging.kernel import strongest_terms

    cues, own = np.zeros((len(mentions), CUES), np.int32), senses.astype(np.int64)
    strongest_terms(*weighted_windows(space, mentions), space.vector_bytes, directions, own, cues)
    return cues
