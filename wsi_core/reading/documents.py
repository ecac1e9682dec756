"""What every reader yields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Annotation:
    """The tokens that a file supplies. An empty lemma or tag means that it gave none."""

    spans: Sequence[tuple[int, int]]  # in characters, end exclusive, in order, not overlapping
    lemmas: Sequence[str]
    tags: Sequence[str]


@dataclass(frozen=True, slots=True)
class Document:
    """One text file, table row or article. A line break in `text` ends a paragraph.

    A very long document comes in pieces, cut between words; all but the first have `continues`.
    """

    text: str
    meta: Mapping[str, str] = field(default_factory=dict)
    annotation: Annotation | None = None
    continues: bool = False


@dataclass(frozen=True, slots=True)
class Context:
    """One use of a word, as a context table or an evaluation set gives it."""

    word: str
    text: str
    span: tuple[int, int] | None = None  # in characters; without it, the word is looked for
    label: str | None = None
