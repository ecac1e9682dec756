"""Documents as they are tagged: in pieces of bounded size that know their place in the file."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wsi_core.reading.documents import Document
from wsi_core.reading.formats import read_source
from wsi_core.reading.hyphens import HYPHENS
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.plain import stretches
from wsi_core.reading.report import Account
from wsi_core.reading.source import Source
from wsi_core.reading.streams import opened

# The plain reader changes white space and line-end hyphens, and leaves every other character.
_IS_VISIBLE = np.array(
    [not (mark.isspace() or mark in HYPHENS) for mark in map(chr, range(0x3002))]
)


@dataclass(frozen=True, slots=True)
class Piece:
    """A document, or the part of one that starts `offset` characters in."""

    document: Document
    file: str
    number: int  # of the document
    offset: int = 0
    original: str | None = None  # as the file has it, if reading changed its spaces and lines

    def original_places(self, places: np.ndarray) -> np.ndarray:
        """Where these visible characters of the document's text are in `original`."""
        ranks = np.searchsorted(_visible(self.document.text), places)
        return _visible(self.original or self.document.text).take(ranks, mode="clip")


def read_pieces(source: Source, account: Account, before: int) -> Iterator[Piece]:
    """A source's documents, numbered on from `before`."""
    number, offset, originals = before, 0, _plain_stretches(source)
    for document in read_source(source, account):
        if not document.continues or number == before:
            number, offset = number + 1, 0
        offset, original = next(originals, (offset, document.text))
        yield Piece(
            document, source.name, number, offset, original if original != document.text else None
        )
        offset += len(original)


def _plain_stretches(source: Source) -> Iterator[tuple[int, str]]:
    """A plain file cut where its reader cuts it, before wrapped lines are joined."""
    with opened(source) as stream:
        if kind_of(stream) == "plain":
            yield from stretches(stream)


def _visible(text: str) -> np.ndarray:
    points = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    return np.flatnonzero(_IS_VISIBLE.take(points, mode="clip"))
