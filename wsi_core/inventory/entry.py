"""One word's senses as plain data: what is stored, exported and imported. It needs no model."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, TypeAlias

import numpy as np
from msgspec import Meta

from wsi_core.errors import WsiError
from wsi_core.senses.cut import Topic

NOISE = 0  # the sense number of a line that belongs to no sense
PARTS_OF_SPEECH = ("noun", "proper noun", "verb", "adjective", "adverb", "other")

Natural: TypeAlias = Annotated[int, Meta(ge=0, lt=2**31)]


@dataclass(frozen=True, slots=True)
class Quotation:
    text: str
    start: Natural  # of the headword, in characters
    end: Natural
    source: str = ""

    @property
    def parts(self) -> tuple[str, str, str]:
        return self.text[: self.start], self.text[self.start : self.end], self.text[self.end :]


@dataclass(frozen=True, slots=True)
class Evidence:
    """What one leaf of a sense was like, by which to know it in another tree."""

    words: tuple[str, ...]
    witnesses: bytes  # 32 bits of the fingerprint of each of some lines


@dataclass(frozen=True, slots=True)
class EntrySense:
    # What a person decides.
    id: str
    label: str
    definition: str = ""
    pos: str = ""
    parent: str | None = None
    # What the model found, as of the last edit.
    count: Natural = 0
    share: float = 0.0
    words: tuple[str, ...] = ()
    similarities: tuple[float, ...] = ()  # of each of `words` to the sense
    topics: tuple[Topic, ...] = ()
    examples: tuple[Quotation, ...] = ()
    suggested_label: str = ""
    vector: bytes = b""  # little-endian float32
    # What ties it to the corpus.
    leaves: tuple[Natural, ...] = ()  # of the tree that the entry names
    evidence: tuple[Evidence, ...] = ()
    from_lines: bool = False  # a person made it, so no tree is expected to have it

    @property
    def number(self) -> int:
        return number_of(self.id)

    @property
    def coordinates(self) -> np.ndarray:
        return np.frombuffer(self.vector, "<f4")

    @property
    def is_renamed(self) -> bool:
        return self.label != self.suggested_label

    @property
    def is_lost(self) -> bool:
        """Whether the model was rebuilt, and its new tree has nothing like this sense."""
        return not self.leaves and not self.from_lines


@dataclass(frozen=True, slots=True)
class Lesson:
    """What the tagger was last taught."""

    labels: dict[str, Natural]
    leaf_numbers: tuple[Natural, ...]  # each leaf's sense at the time


@dataclass(frozen=True, slots=True)
class Entry:
    word: str  # as typed: bank, "Apple" or run/VERB
    lemma: str  # as a dictionary prints it
    senses: tuple[EntrySense, ...]  # each before its subsenses
    mentions: Natural = 0
    provisional: bool = False
    groups: tuple[tuple[str, ...], ...] = ()  # the senses under each fork of the tree, root last
    notices: tuple[str, ...] = ()  # what did not carry over from before a rebuild
    method: str | None = None
    encoder: str | None = None
    tree: str = ""  # the model's id, then a digest of the tree that `leaves` refer to
    discarded: tuple[EntrySense, ...] = ()
    merged: dict[Natural, Natural] = field(default_factory=dict)  # a retired number -> its heir
    next_number: Natural = 1
    labels: dict[str, Natural] = field(default_factory=dict)  # a line's key -> its sense's number
    stars: tuple[str, ...] = ()
    lesson: Lesson | None = None
    lines: dict[str, Quotation] = field(default_factory=dict)  # for each key in use

    def sense(self, sense_id: str) -> EntrySense:
        for sense in self.senses:
            if sense.id == sense_id:
                return sense
        raise WsiError(
            f"{self.word} has no kept sense {sense_id}; it may have been merged or discarded in "
            f"another tab. Choose from: {', '.join(sense.id for sense in self.senses)}."
        )

    def heir(self, number: int) -> int:
        """The number that a sense has after the merges since."""
        return self.merged.get(number, number)

    def under(self, parent: str | None) -> list[EntrySense]:
        return [sense for sense in self.senses if sense.parent == parent]

    def outline(
        self, parent: str | None = None, depth: int = 0
    ) -> Iterator[tuple[int, EntrySense]]:
        """The senses under `parent` in a dictionary's order, each with its depth."""
        for sense in self.under(parent):
            yield depth, sense
            yield from self.outline(sense.id, depth + 1)

    @property
    def line_keys(self) -> dict[str, int]:
        return (self.lesson.labels if self.lesson else {}) | self.labels


def number_of(sense_id: str) -> int:
    return int(sense_id.rpartition("#")[2].lstrip("p"))
