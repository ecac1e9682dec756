"""Leave out the licence and credits that Project Gutenberg puts around a book."""

import re
from collections.abc import Iterable, Iterator

from wsi_core.reading.streams import Stream

_NAME = r"(?:(?:the|this) )?(?:copyrighted )?project gutenberg"
_CREDITS = r"(?:\s*+(?:produced by|e-?text prepared by).*+(?:\n.++){0,5}(?=\n\n))?"
_START = re.compile(
    rf"(?:\*\*\* ?start of {_NAME}(?:[^*]{{0,300}}\*\*\*|.*)|\*end\*? ?the small print.*)"
    + _CREDITS,
    re.IGNORECASE,
)
_END = re.compile(rf"^[ \t*]*+end of {_NAME}", re.IGNORECASE | re.MULTILINE)
_LONGEST_FRONT_MATTER = 30_000  # characters


def without_matter(pieces: Iterable[str], stream: Stream) -> Iterator[tuple[int, str]]:
    """The stretches that belong to a book, each with its place. A file may hold several books."""
    offset, in_matter = 0, False
    for piece in pieces:
        if not offset:
            in_matter = _starts_with_matter(piece[:_LONGEST_FRONT_MATTER])
        place = 0
        while place < len(piece):
            if in_matter:
                stream.lose("Project Gutenberg's front and back matter was left out.")
                start = _START.search(piece, place)
                place, in_matter = start.end() if start else len(piece), not start
            else:
                end = _END.search(piece, place) if _names_gutenberg(piece) else None
                yield offset + place, piece[place : end.start() if end else None]
                place, in_matter = end.start() if end else len(piece), bool(end)
        offset += len(piece)


def _starts_with_matter(opening: str) -> bool:
    start = _START.search(opening) if _names_gutenberg(opening) else None
    # Some old books have all their small print at the back.
    return start is not None and not _END.search(opening, 0, start.start())


def _names_gutenberg(text: str) -> bool:
    """A quick test, which spares other texts the slow search."""
    return "GUTENBERG" in text or "Project Gutenberg" in text
