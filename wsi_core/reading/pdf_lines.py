"""The lines of a PDF page. PDFium gives them as drawn, which may be across the columns."""

import re
from bisect import bisect
from collections.abc import Sequence
from ctypes import c_double
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from pypdfium2 import PdfTextPage, raw

from wsi_core.reading.superscripts import raised_digits

# PDFium puts U+FFFE for both the hyphen and the line end of a broken word.
_HYPHEN = "\ufffe"
_LINE = re.compile(rf"[^\s{_HYPHEN}][^\r\n{_HYPHEN}]*+{_HYPHEN}?")
_WORD = re.compile(r"\S+")
_NUMBER_ON_WORD = re.compile(r"[0-9](?<=[^\W\d_].)[0-9]{0,2}(?!\w)")
_RAISED = 1.5  # points above the baseline
_GUTTER = 8  # points; the spaces of justified text are narrower
_FEWEST_ROWS = 2
_FEWEST_WORDS = 4  # in a line of a column of prose; the cells of a table have fewer


class Line(NamedTuple):
    cells: tuple[str, ...]  # its text in each column, or just one if it spans the page
    baseline: float

    @property
    def text(self) -> str:
        return " ".join(self.cells).strip()


def lines_of(page: PdfTextPage) -> list[Line]:
    text = _with_raised_numbers(page, page.get_text_range())
    found = list(_LINE.finditer(text))
    rows = _in_columns(page, found) or [(line[0],) for line in found]
    return [
        Line(
            tuple(cell.replace(_HYPHEN, "-").strip() for cell in cells),
            _baseline(page, line.start()),
        )
        for line, cells in zip(found, rows, strict=True)
    ]


def in_reading_order(lines: Sequence[Line]) -> str:
    """Column by column, between the lines that span the page."""
    return "".join(
        cell + "\n"
        for _, band in groupby((line.cells for line in lines), len)
        for column in zip(*band, strict=True)
        for cell in column
        if cell
    )


def _with_raised_numbers(page: PdfTextPage, text: str) -> str:
    def written(number: re.Match[str]) -> str:
        rise = _baseline(page, number.start()) - _baseline(page, number.start() - 1)
        return raised_digits(number[0]) if rise > _RAISED else number[0]

    return _NUMBER_ON_WORD.sub(written, text)


def _in_columns(page: PdfTextPage, lines: Sequence[re.Match[str]]) -> list[tuple[str, ...]]:
    """The cells of each line, if lines run across columns of prose."""
    gutters = _gutters(page)
    if not gutters:
        return []
    rows = [_cells(page, line, gutters) for line in lines]
    full = [cells for cells in rows if sum(map(bool, cells)) > 1]
    lengths = ([len(cell.split()) for cell in column if cell] for column in zip(*full, strict=True))
    is_prose = bool(full) and all(median(words or [0]) >= _FEWEST_WORDS for words in lengths)
    return rows if is_prose else []


def _gutters(page: PdfTextPage) -> list[float]:
    """Where many rows have a wide gap between two stretches of text."""
    boxes = [page.get_rect(number) for number in range(page.count_rects())]
    gaps = [
        (right, left)
        for (_, bottom, right, top), (left, next_bottom, _, next_top) in pairwise(boxes)
        if left - right > _GUTTER and next_bottom < top and bottom < next_top
    ]
    # A column's left edge is straight, even if the right edge before it is ragged.
    places = {round(left - _GUTTER / 2) for _, left in gaps}
    gutters: list[float] = []
    fewest = _FEWEST_ROWS
    while places and len(gaps) >= fewest:
        rows, place = max((sum(start < x < end for start, end in gaps), x) for x in places)
        if rows < fewest:
            break
        gutters.append(place)
        gaps = [(start, end) for start, end in gaps if not start < place < end]
        fewest = max(fewest, rows // 2)
    return sorted(gutters)


def _cells(page: PdfTextPage, line: re.Match[str], gutters: Sequence[float]) -> tuple[str, ...]:
    columns: list[list[str]] = [[] for _ in range(len(gutters) + 1)]
    last_column, last_right = 0, float("-inf")
    for word in _WORD.finditer(line.string, line.start(), line.end()):
        left, right = _box(page, word.start())[0], _box(page, word.end() - 1)[2]
        column = bisect(gutters, left)
        runs_on = column != last_column and left - last_right < _GUTTER
        if runs_on or column != bisect(gutters, right):
            return (line[0],)
        columns[column].append(word[0])
        last_column, last_right = column, right
    return tuple(map(" ".join, columns))


def _character(page: PdfTextPage, place: int) -> int:
    """A page numbers its characters apart from its text, which leaves some out."""
    return max(raw.FPDFText_GetCharIndexFromTextIndex(page.raw, place), 0)


def _box(page: PdfTextPage, place: int) -> tuple[float, float, float, float]:
    return page.get_charbox(_character(page, place))


def _baseline(page: PdfTextPage, place: int) -> float:
    x, y = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(page.raw, _character(page, place), x, y)
    return y.value
