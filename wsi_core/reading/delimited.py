"""CSV and TSV, with whatever separator and quoting the file turns out to have."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from wsi_core.errors import UnreadableFile
from wsi_core.reading import limits
from wsi_core.reading.columns import is_known_name
from wsi_core.reading.streams import Stream, bounded_lines

_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_ROWS = 2000


@dataclass(frozen=True, slots=True)
class Dialect:
    separator: str
    quoted: bool = True
    padded: bool = False  # a space follows each separator

    def split(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=True,
        )


def read_delimited(stream: Stream) -> tuple[Iterator[list[str]], str]:
    """The rows of a file, title and header among them, and the separator between their cells."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD))
    lines = list(islice(io.StringIO(stream.opening(), newline=None), _SAMPLE_ROWS))
    file = stream.text()
    if hint := _EXCEL_HINT.match("".join(lines[:1])):
        del lines[0]
        file.readline()
    is_all = stream.is_short and len(lines) < _SAMPLE_ROWS - 1
    dialects = [_dialect(lines, mark, is_all) for mark in (hint[1] if hint else _SEPARATORS)]
    usual = "\t" if stream.suffix in (".tsv", ".tab") else ","
    dialect = max(dialects, key=lambda each: (_fit(lines, each), each.separator == usual))
    return _rows(bounded_lines(file), dialect), dialect.separator


def _rows(lines: Iterator[str], dialect: Dialect) -> Iterator[list[str]]:
    number = 0
    try:
        for row in dialect.split(lines):
            number += 1
            if row != ["```"]:  # the end of a table copied from Markdown
                yield row
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.too_large(f"a cell in row {number + 1}", limits.RECORD) from error
        raise UnreadableFile(
            f"a quotation mark in row {number + 1} does not close where its cell ends. The file "
            "may be cut short. Mend that row, or save the table again from a spreadsheet."
        ) from error


def _parse(lines: list[str], dialect: Dialect) -> tuple[list[list[str]], str]:
    """The rows that are not blank, as far as they can be read, and what went wrong there."""
    rows: list[list[str]] = []
    try:
        rows.extend(row for row in dialect.split(lines) if any(row))
    except csv.Error as error:
        return rows, str(error)
    return rows, ""


def _regularity(rows: list[list[str]]) -> float:
    """The share of rows that have the commonest number of cells above one."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values()) / len(rows) if widths else 0.0


def _fit(lines: list[str], dialect: Dialect) -> tuple[int, float]:
    """How well a dialect explains the lines: by the column names it finds, then by regularity."""
    rows, _ = _parse(lines[:200], dialect)
    names = max((sum(map(is_known_name, row)) for row in rows[:10]), default=0)
    if not rows or (len(rows[0]) == 1 and is_known_name(rows[0][0]) and names == 1):
        return min(names, 1), float(bool(rows))
    # Commas inside sentences are followed by a space; those between cells seldom are.
    spaced = sum(cell.startswith(" ") for row in rows for cell in row) > len(rows) / 2
    return names, _regularity(rows) / (2 if spaced else 1)


def _dialect(lines: list[str], separator: str, is_all: bool) -> Dialect:
    """Tell quotation marks that wrap cells from those that are part of the text."""
    first = next((line for line in lines if separator in line), "")
    padded = separator != "\t" and first.count(separator) == first.count(f"{separator} ") > 0
    padded = padded and any(map(is_known_name, first.split(separator)))
    with_quotes, without = Dialect(separator, True, padded), Dialect(separator, False, padded)
    quoted, fault = _parse(lines, with_quotes)
    literal, _ = _parse(lines, without)
    unclosed = "end of data" in fault
    if first.startswith('"') and f'"{separator}' in first and (unclosed or not fault):
        return with_quotes
    if separator != "\t":
        return without if fault and not unclosed and _regularity(literal) == 1 else with_quotes
    if fault and (is_all or not unclosed):
        return without
    if len(quoted) != len(literal) or _regularity(quoted) != _regularity(literal):
        return with_quotes if _regularity(quoted) > _regularity(literal) else without
    cells = [cell for row in literal for cell in row]
    doubled = any(cell.startswith('"') and '""' in cell for cell in cells)
    as_excel = {cell.startswith('"') for cell in cells if "," in cell} == {True}
    return with_quotes if doubled or as_excel else without
