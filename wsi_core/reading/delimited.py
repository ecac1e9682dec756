"""CSV and TSV, with whatever separator and quoting the file turns out to have."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from wsi_core.errors import UnreadableFile
from wsi_core.reading import limits
from wsi_core.reading.columns import is_known_name
from wsi_core.reading.streams import HEAD, Stream, bounded_lines

_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_ROWS = 2000
_R_HEADER = re.compile(r'"[^"\n]+"( "[^"\n]+")*\n"[^"\n]+" ')  # write.table's default
_TELLING_QUOTE = re.compile(r'(?:^|\t)"(?![^"\t\n]*"(?:\t|$))')  # starts a cell, and is not plain


@dataclass(frozen=True, slots=True)
class Dialect:
    separator: str
    quoted: bool = True
    padded: bool = False  # a space follows each separator
    escaped: bool = False  # a quotation mark in a cell follows a backslash, as R writes it

    def split(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(
            (line.replace('\\"', '""') for line in lines) if self.escaped else lines,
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
    marks = hint[1] if hint else " " if _R_HEADER.match("".join(lines[:2])) else _SEPARATORS
    dialects = [_dialect(lines, mark, is_all) for mark in marks]
    usual = "\t" if stream.suffix in (".tsv", ".tab") else ","
    dialect = max(dialects, key=lambda each: (_fit(lines, each), each.separator == usual))
    if dialect == Dialect("\t", quoted=False) and not any(map(_has_telling_quote, lines)):
        return _checked(_split_undecided(bounded_lines(file), lines[:20])), dialect.separator
    return _checked(dialect.split(bounded_lines(file))), dialect.separator


def _has_telling_quote(line: str) -> bool:
    return (line[:1] == '"' or '\t"' in line) and bool(_TELLING_QUOTE.search(line))


def _split_undecided(lines: Iterator[str], opening: list[str]) -> Iterator[list[str]]:
    """TSV quotes only the cells that need it, so how it quotes may show anywhere in the file."""
    for line in lines:
        if _has_telling_quote(line):
            ahead, size = [line], 0
            while len(ahead) < _SAMPLE_ROWS and size < HEAD and (following := next(lines, "")):
                ahead.append(following)
                size += len(following)
            is_all = len(ahead) < _SAMPLE_ROWS and size < HEAD
            yield from _dialect(opening + ahead, "\t", is_all).split(chain(ahead, lines))
        else:
            yield line.removesuffix("\n").split("\t")


def _checked(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    number = 0
    try:
        for row in rows:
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
    if fault and any('\\"' in line for line in lines):
        escaped = replace(with_quotes, escaped=True)
        if len(_parse(lines, escaped)[0]) > len(quoted):
            return escaped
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
