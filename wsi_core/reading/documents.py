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
    """One use of a word, in its sentence or some other stretch of text."""

    word: str  # what it is a use of
    text: str
    span: tuple[int, int] | None = None  # in characters; without it, the word is looked for
    label: str | None = None
    source: str = ""  # the name of its document

    @classmethod
    def around(cls, left: str, form: str, right: str) -> "Context":
        return cls(form, left + form + right, (len(left), len(left) + len(form)))

    @property
    def start(self) -> int:
        return self.span[0] if self.span else 0

    @property
    def end(self) -> int:
        return self.span[1] if self.span else 0

    @property
    def parts(self) -> tuple[str, str, str]:
        """The text to the left, the word as written, and the text to the right."""
        start, end = self.span or (0, 0)
        return self.text[:start], self.text[start:end], self.text[end:]
