"""Plain text: one document a file, with hard-wrapped lines joined into paragraphs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from statistics import median_low

from wsi_core.reading import limits
from wsi_core.reading.documents import Document
from wsi_core.reading.gutenberg import without_matter
from wsi_core.reading.hyphens import HYPHENS, mend_hyphens
from wsi_core.reading.streams import Stream

SENTENCE_ENDS = tuple(".!?\"”’')»。！？।")

_WIDEST_WRAP = 135
_PUNCTUATION = re.compile(r"[.!?,] |\.$")
_LAST_BREAK = re.compile(r".*\W", re.DOTALL)
_BLANK_LINES = re.compile(r"\n\s*\n")


def read_plain(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    for number, (_, stretch) in enumerate(stretches(stream)):
        yield Document(paragraphs(stretch), meta, continues=number > 0)


def stretches(stream: Stream) -> Iterator[tuple[int, str]]:
    """The parts of a plain file that are read, as it has them, and where each starts."""
    file = stream.text()
    blocks = iter(lambda: file.read(limits.PIECE // 4), "")
    return (found for found in without_matter(pieces(blocks), stream) if _has_text(found[1]))


def _has_text(stretch: str) -> bool:
    return bool(stretch.removesuffix("\x1a").lstrip())


def pieces(blocks: Iterable[str]) -> Iterator[str]:
    """Regroup text into pieces of bounded size, cut at the best break near the end of each."""
    held: list[str] = []
    size = 0
    for block in blocks:
        held.append(block)
        size += len(block)
        if size <= limits.PIECE:
            continue
        text, start = "".join(held), 0
        while len(text) - start > limits.PIECE:
            cut = _last_break(text, start + limits.PIECE * 9 // 10, start + limits.PIECE)
            yield text[start:cut]
            start = cut
        held, size = [text[start:]], len(text) - start
    if size:
        yield "".join(held)


def _last_break(text: str, start: int, end: int) -> int:
    for mark in ("\n\n", ".\n", "\n", ". ", "。", " "):
        if (place := text.rfind(mark, start, end)) >= 0:
            return place + len(mark)
    between_words = _LAST_BREAK.match(text, start, end)
    return between_words.end() if between_words else end


def paragraphs(text: str) -> str:
    """`text` with one line a paragraph, and with the words that line ends broke made whole."""
    text = text.replace("\f", "\n").removesuffix("\x1a")  # page breaks, and DOS's end of file
    start = text[:20_000]
    if wrapping := _wrapping(start.split("\n")):
        width, margin = wrapping
        if " \n" in start:
            text = text.replace(" \n", "\n")
        # A full line runs on into the next, unless that is indented and starts a sentence.
        next_line = rf"(?:(?=\S)|[ \t]{{0,{margin}}}(?=\S)|[ \t]++(?=[a-z]))"
        text = re.sub(
            rf"\n(?!\n)(?<!\w[{HYPHENS}]\n)(?<=.{{{width * 3 // 5}}}\n){next_line}", " ", text
        )
    return _BLANK_LINES.sub("\n", mend_hyphens(text, is_wrapped=bool(wrapping))).strip()


def _wrapping(lines: list[str]) -> tuple[int, int] | None:
    """The right and left margins of wrapped text. None if a line is a sentence or a paragraph."""
    pairs = [(line, after) for line, after in pairwise(lines) if line.strip() and after.strip()]
    width = sorted(len(line) for line, _ in pairs)[len(pairs) * 9 // 10] if pairs else 0
    # A list of titles, or of sentences without punctuation, is not prose.
    if not 20 <= width <= _WIDEST_WRAP or not any(map(_PUNCTUATION.search, lines)):
        return None
    # A wrapped line stops in mid-sentence because the next word did not fit.
    carried = [
        after
        for line, after in pairs
        if len(line) + len(after.split(None, 1)[0]) >= 0.85 * width
        and not line.rstrip().endswith(SENTENCE_ENDS)
    ]
    run_on = sum(not line.lstrip()[0].isupper() for line in carried)
    if len(carried) < 0.4 * len(pairs) or 3 * run_on < len(carried):
        return None
    return width, median_low(len(line) - len(line.lstrip()) for line in carried)
