"""An entry as the inventory file and the JSON export spell it.

A field that is added needs a default, under which earlier files still mean what they meant.
"""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from wsi_core.inventory.entry import Entry, EntrySense, LeafSample, Link, Rule, TaughtLabels
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Topic
from wsi_core.senses.patterns import Pattern

type Natural = Annotated[int, Meta(ge=0, lt=2**31)]


class StoredLine(Struct):
    text: str
    start: Natural  # of the headword, in characters
    end: Natural
    source: str = ""

    @classmethod
    def of(cls, line: Context) -> "StoredLine":
        return cls(line.text, line.start, line.end, line.source)

    def read(self) -> Context:
        form = self.text[self.start : self.end]
        return Context(form, self.text, (self.start, self.end), source=self.source)


class StoredTopic(Struct):
    id: int
    words: tuple[str, ...]


class StoredPattern(Struct):
    text: str
    relation: str
    count: Natural
    key: str
    is_fixed: bool = False


class StoredRule(Struct):
    key: str
    text: str
    sense: Natural
    pos: str = ""


class StoredLink(Struct):
    dictionary: str
    entry: str
    definition: str = ""


class StoredSample(Struct, omit_defaults=True):
    words: tuple[str, ...]
    witnesses: bytes = b""
    digest: str = ""  # of witnesses that the inventory file holds apart, once for all versions


class StoredTeaching(Struct):
    labels: dict[str, Natural]
    leaf_numbers: tuple[Natural, ...]


class StoredSense(Struct):
    id: str
    label: str
    definition: str = ""
    pos: str = ""
    parent: str | None = None
    links: tuple[StoredLink, ...] = ()
    count: Natural = 0
    share: float = 0.0
    synonyms: tuple[str, ...] = ()
    phrase: str = ""
    patterns: tuple[StoredPattern, ...] = ()
    words: tuple[str, ...] = ()
    similarities: tuple[float, ...] = ()
    topics: tuple[StoredTopic, ...] = ()
    examples: tuple[StoredLine, ...] = ()
    suggested_label: str = ""
    suggested_pos: str = ""
    vector: bytes | msgspec.UnsetType = msgspec.UNSET
    leaves: tuple[Natural, ...] = ()
    evidence: tuple[StoredSample, ...] = ()
    from_lines: bool = False
    merges: tuple[tuple[Natural, ...], ...] | None = None  # release 0.1.0 does not say
    stood_after: tuple[str, ...] = ()
    stood_over: tuple[str, ...] = ()

    def read(self, heirs: set[int]) -> EntrySense:
        was_heir = self.id.rpartition("#")[2] in map(str, heirs)
        changes: dict[str, Any] = {
            "links": tuple(Link(**asdict(link)) for link in self.links),
            "topics": tuple(Topic(**asdict(topic)) for topic in self.topics),
            "patterns": tuple(Pattern(**asdict(pattern)) for pattern in self.patterns),
            "examples": tuple(line.read() for line in self.examples),
            "evidence": tuple(LeafSample(part.words, part.witnesses) for part in self.evidence),
            "vector": self.vector or b"",
            "merges": (self.leaves,) * was_heir if self.merges is None else self.merges,
        }
        return EntrySense(**asdict(self) | changes)


class StoredEntry(Struct):
    word: str
    lemma: str
    senses: tuple[StoredSense, ...]
    mentions: Natural = 0
    sampled_from: Natural = 0
    provisional: bool = False
    groups: tuple[tuple[str, ...], ...] = ()
    notices: tuple[str, ...] = ()
    method: str | None = None
    encoder: str | None = None
    tree: str = ""
    is_carried: bool = False
    discarded: tuple[StoredSense, ...] = ()
    merged: dict[Natural, Natural] = msgspec.field(default_factory=dict)
    next_number: Natural = 1
    labels: dict[str, Natural] = msgspec.field(default_factory=dict)
    rules: tuple[StoredRule, ...] = ()
    stars: tuple[str, ...] = ()
    taught: StoredTeaching | None = msgspec.field(default=None, name="lesson")
    lines: dict[str, StoredLine] = msgspec.field(default_factory=dict)

    @classmethod
    def of(cls, entry: Entry) -> "StoredEntry":
        return msgspec.convert(entry, cls, from_attributes=True)

    @property
    def samples(self) -> list[StoredSample]:
        return [part for sense in (*self.senses, *self.discarded) for part in sense.evidence]

    def read(self) -> Entry:
        heirs = set(self.merged.values())
        changes: dict[str, Any] = {
            "senses": tuple(sense.read(heirs) for sense in self.senses),
            "discarded": tuple(sense.read(heirs) for sense in self.discarded),
            "rules": tuple(Rule(**asdict(rule)) for rule in self.rules),
            "taught": self.taught and TaughtLabels(**asdict(self.taught)),
            "lines": {key: line.read() for key, line in self.lines.items()},
        }
        return Entry(**asdict(self) | changes)
