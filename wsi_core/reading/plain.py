"""Plain text: one document a file, with hard-wrapped lines joined into paragraphs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from wsi_core.reading import limits
from wsi_core.reading.documents import Document
from wsi_core.reading.streams import Stream

_WIDEST_WRAP = 135
_SENTENCE_ENDS = tuple(".!?\"”’')»。！？।")
_SENTENCE_BREAK = re.compile(r"[.!?,] ")
_LAST_BREAK = re.compile(r".*\W", re.DOTALL)
_BLANK_LINES = re.compile(r"\n\s*\n")


def read_plain(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    file = stream.text()
    blocks = iter(lambda: file.read(limits.PIECE // 4), "")
    for number, piece in enumerate(pieces(blocks)):
        yield Document(paragraphs(piece), meta, continues=number > 0)


def pieces(blocks: Iterable[str]) -> Iterator[str]:
    """Regroup text into pieces of bounded size, cut at the best break near the end of each."""
    text = ""
    for block in blocks:
        text += block
        start = 0
        while len(text) - start > limits.PIECE:
            cut = _last_break(text, start + limits.PIECE * 9 // 10, start + limits.PIECE)
            yield text[start:cut]
            start = cut
        text = text[start:]
    if text:
        yield text


def _last_break(text: str, start: int, end: int) -> int:
    for mark in ("\n\n", ".\n", "\n", ". ", "。", " "):
        if (place := text.rfind(mark, start, end)) >= 0:
            return place + len(mark)
    between_words = _LAST_BREAK.match(text, start, end)
    return between_words.end() if between_words else end


def paragraphs(text: str) -> str:
    """`text` with one line a paragraph."""
    text = text.replace("\f", "\n").removesuffix("\x1a")  # page breaks, and DOS's end of file
    lines = text[:20_000].split("\n")
    if width := _wrap_width(lines):
        text = _unwrap(text, width, lines)
    return _BLANK_LINES.sub("\n", text).strip()


def _wrap_width(lines: list[str]) -> int:
    """The column at which lines were wrapped, or 0 if a line is a sentence or a paragraph."""
    pairs = [(line, after) for line, after in pairwise(lines) if line.strip() and after.strip()]
    if not pairs:
        return 0
    width = sorted(len(line) for line, _ in pairs)[len(pairs) * 9 // 10]
    if not 20 <= width <= _WIDEST_WRAP:
        return 0
    # A wrapped line stops in mid-sentence because the next word did not fit.
    wrapped = sum(
        len(line) + len(after.split(None, 1)[0]) >= 0.85 * width
        and not line.rstrip().endswith(_SENTENCE_ENDS)
        for line, after in pairs
    )
    # A list of titles, or of sentences without punctuation, is not prose.
    is_prose = any(_SENTENCE_BREAK.search(line) or line.endswith(".") for line in lines)
    run_on = sum(not after.lstrip()[0].isupper() for _, after in pairs)
    is_wrapped = is_prose and 2 * wrapped >= len(pairs) and 3 * run_on >= len(pairs)
    return width if is_wrapped else 0


def _unwrap(text: str, width: int, lines: list[str]) -> str:
    """Join each full line to the next, unless that is indented as a new paragraph."""
    indents = sorted(len(line) - len(line.lstrip()) for line in lines if line.strip())
    margin = indents[len(indents) // 2]
    full_line_end = rf"\n(?<=.{{{width * 3 // 5}}}\n)[ \t]{{0,{margin}}}(?=\S)"
    return re.sub(full_line_end, " ", text.replace(" \n", "\n"))
