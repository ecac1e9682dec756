"""Finding a table's header, if it has one, and giving each row a cell for each column."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import median

from wsi_core.errors import UnreadableFile
from wsi_core.reading.columns import count_words, is_known_name
from wsi_core.reading.report import counted

type Row = list[str]
type Headed = tuple[tuple[str, ...], Iterator[Row]]  # the names of the columns, and the rows

_DATA = re.compile(r"[-+]?\d[\d.,:/ -]*|.{200,}|(\S+\s+){3,}\S+[.!]", re.DOTALL)
_DIGITS = re.compile(r"\d+")
_SAMPLE = 200  # rows
_SENTENCE = 4  # words


def under_header(rows: Iterator[Row], separator: str | None, losses: list[str]) -> Headed:
    """Pass over titles and blank rows, and name the columns. A sheet has no `separator`."""
    filled = (row for row in rows if row and (row[0].strip() or "".join(row).strip()))
    sample = list(islice(filled, _SAMPLE if separator else None))
    if not sample:
        raise UnreadableFile("the table is empty. Leave it out, or save it again.")
    if _has_row_names(sample[:_SAMPLE]):
        sample[0] = ["", *sample[0]]
    if place := _header_place(sample[:_SAMPLE]):
        title = " ".join(" ".join(sample[0]).split())[:60]
        losses.append(f"left out {counted(place, 'row')} above the table, starting “{title}”.")
    header, *body = sample[place:]
    if (width := _extent(header)) < len(header):
        width = max(_extent(row[: len(header)]) for row in sample[place:])
    if not _is_header(header, body[:_SAMPLE]):
        header, body = [""] * width, [header, *body]
        losses.append("the first row looks like data, so the columns are numbered, not named.")
    columns = _distinct(header[:width])
    return columns, _fitted(chain(body, filled), columns, body[:_SAMPLE], separator or " ", losses)


def wordiest(rows: Sequence[Row], width: int) -> int:
    return max(range(width), key=lambda i: sum(len(row[i]) for row in rows if len(row) > i))


def _fitted(
    rows: Iterator[Row],
    columns: Sequence[str],
    sample: list[Row],
    separator: str,
    losses: list[str],
) -> Iterator[Row]:
    width, text, long_rows = len(columns), wordiest(sample, len(columns)), 0
    for row in rows:
        if len(row) == width:
            yield row
        elif (surplus := _extent(row) - width) <= 0:
            yield row[:width] + [""] * (width - len(row))
        else:  # a separator in the text that nobody put in quotation marks
            long_rows, end = long_rows + (width > 1), text + surplus + 1
            yield [*row[:text], separator.join(row[text:end]), *row[end : width + surplus]]
    if long_rows:
        losses.append(
            f"found more cells than columns in {counted(long_rows, 'row')}, "
            f"and read the surplus as part of “{columns[text]}”."
        )


def _extent(row: Row) -> int:
    """The number of cells, up to the last that is not blank."""
    place = len(row)
    while place and not row[place - 1].strip():
        place -= 1
    return place


def _has_row_names(sample: list[Row]) -> bool:
    """R starts each row with its name, and gives that column no place in the header."""
    header, *body = sample
    return (
        {len(row) for row in body} == {len(header) + 1}
        and any(row[-1] for row in body)
        and len({row[0] for row in body}) == len(body)
        and all(count_words(row[0]) < _SENTENCE for row in body)
        and not all(any(cell.startswith(" ") for cell in row) for row in body)  # commas of prose
        and not _is_header(body[0], body[1:], in_doubt=not any(map(is_known_name, header)))
        and not any(map(_DATA.fullmatch, header))
    )


def _is_header(first: Row, body: list[Row], *, in_doubt: bool = True) -> bool:
    """Whether a row names columns, and is not just one more row like those below it."""
    names = [cell for cell in first if cell]
    if names == [str(number) for number in range(len(names))]:  # as pandas numbers them
        return True
    columns = [[row[place] for row in body if len(row) > place] for place in range(len(first))]
    if first in body:  # files were joined, each with its header
        return not any(map(_DATA.fullmatch, first))
    pairs = [(cell, below) for cell, below in zip(first, columns, strict=True) if cell.strip()]
    known = [cell in below for cell, below in pairs if is_known_name(cell)]
    is_data = any(_is_like(cell, below) for cell, below in pairs if not is_known_name(cell))
    if known:  # unless it is a value, such as the genre "review"
        return not (all(known) and is_data)
    return in_doubt and not is_data


def _is_like(cell: str, below: list[str]) -> bool:
    if _DATA.fullmatch(cell) or cell in below:
        return True
    if _DIGITS.search(cell):  # an id, such as doc1 above doc2
        shapes = {_DIGITS.sub("0", other) for other in below}
        if shapes == {_DIGITS.sub("0", cell)}:
            return True
    words = count_words(cell)
    if words < _SENTENCE or not below or cell.rstrip().endswith(("?", ":", ")", "]")):
        return False  # a survey's columns are named by their questions
    return 1 / 3 <= median(map(count_words, below)) / words <= 2


def _header_place(sample: list[Row]) -> int:
    """The header is the first row as wide as the table, unless an earlier one names columns."""
    width = Counter(map(_extent, reversed(sample))).most_common(1)[0][0]
    top = sample[:20]
    names = [sum(map(is_known_name, row)) for row in top]
    wide = next(
        (
            place
            for place, row in enumerate(top)
            if _extent(row) >= width and 2 * sum(map(bool, row)) >= width
        ),
        0,
    )
    best = max(range(min(len(top), wide + 4)), key=names.__getitem__)
    is_named = 2 * names[best] > sum(map(bool, top[best])) or names[best] > 1
    return best if is_named and (best < wide or not names[wide]) else wide


def _distinct(header: Row) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, start=1):
        name = " ".join(cell.split()) or f"column {number}"
        while name in names:
            name = f"{name} {number}"
        names[name] = None
    return tuple(names)
