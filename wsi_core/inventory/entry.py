"""One word's senses as a person left them. An entry needs no model."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Topic
from wsi_core.senses.patterns import Pattern

NOISE = 0  # the sense number of a line that belongs to no sense
PARTS_OF_SPEECH = ("noun", "proper noun", "verb", "adjective", "adverb", "other")


@dataclass(frozen=True, slots=True)
class LeafSample:
    """What one leaf of a sense was like, by which to know it in another tree."""

    words: tuple[str, ...]
    witnesses: bytes  # 32 bits of the fingerprint of each of its lines


@dataclass(frozen=True, slots=True)
class Link:
    """The entry of a person's own dictionary that a sense stands for."""

    dictionary: str  # its file's name
    entry: str  # its id there
    definition: str = ""  # as it was then, by which to know the entry under another id

    @property
    def address(self) -> str:
        """A relative URI, such as `my%20words.xml#bank.2`."""
        return f"{quote(self.dictionary)}#{quote(self.entry)}"


@dataclass(frozen=True, slots=True)
class EntrySense:
    # What a person decides.
    id: str
    label: str
    definition: str = ""
    pos: str = ""
    parent: str | None = None
    links: tuple[Link, ...] = ()
    merges: tuple[tuple[int, ...], ...] = ()  # leaves that another cut must not part again
    stood_after: tuple[str, ...] = ()  # of a discarded sense: the ids that came before it,
    stood_over: tuple[str, ...] = ()  # and those of its subsenses
    # What the model found, as of the last edit.
    count: int = 0
    share: float = 0.0
    synonyms: tuple[str, ...] = ()
    phrase: str = ""
    patterns: tuple[Pattern, ...] = ()
    words: tuple[str, ...] = ()
    similarities: tuple[float, ...] = ()  # of each of `words` to the sense
    topics: tuple[Topic, ...] = ()
    examples: tuple[Context, ...] = ()
    suggested_label: str = ""
    suggested_pos: str = ""
    vector: bytes = b""  # little-endian float32
    # What ties it to the corpus.
    leaves: tuple[int, ...] = ()  # of the tree that the entry names
    evidence: tuple[LeafSample, ...] = ()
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
    def chosen_pos(self) -> str:
        """Its word class, if that is a person's choice."""
        return "" if self.pos == self.suggested_pos else self.pos

    @property
    def is_lost(self) -> bool:
        """Whether the model was rebuilt, and its new tree has nothing like this sense."""
        return not self.leaves and not self.from_lines


@dataclass(frozen=True, slots=True)
class TaughtLabels:
    """What the tagger was last taught."""

    labels: dict[str, int]
    leaf_numbers: tuple[int, ...]  # each leaf's sense at the time


@dataclass(frozen=True, slots=True)
class Rule:
    """Every line with a pattern has this sense."""

    key: str  # of the pattern
    text: str
    sense: int  # its number
    pos: str = ""  # the one word class that it covers, if the method tells


@dataclass(frozen=True, slots=True)
class Entry:
    word: str  # as typed: bank, "Apple" or run/VERB
    lemma: str  # as a dictionary prints it
    senses: tuple[EntrySense, ...]  # each before its subsenses
    mentions: int = 0
    sampled_from: int = 0  # the word's mentions in the corpus, if the counts are a sample's
    provisional: bool = False
    groups: tuple[tuple[str, ...], ...] = ()  # the senses under each fork of the tree, root last
    notices: tuple[str, ...] = ()  # what did not carry over from before a rebuild
    method: str | None = None
    encoder: str | None = None
    tree: str = ""  # the model's id, then a digest of the tree that `leaves` refer to
    is_carried: bool = False  # from another tree, whose lines the `evidence` remembers
    discarded: tuple[EntrySense, ...] = ()
    merged: dict[int, int] = field(default_factory=dict)  # a retired number -> its heir
    next_number: int = 1
    labels: dict[str, int] = field(default_factory=dict)  # a line's key -> its sense's number
    rules: tuple[Rule, ...] = ()  # a later one wins, and a label wins over any
    stars: tuple[str, ...] = ()
    taught: TaughtLabels | None = None
    lines: dict[str, Context] = field(default_factory=dict)  # for each key in use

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
        return (self.taught.labels if self.taught else {}) | self.labels


def number_of(sense_id: str) -> int:
    return int(sense_id.rpartition("#")[2].lstrip("p"))
