"""The records of any table as documents: one cell is the text, and the others describe it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from wsi_core.reading import limits
from wsi_core.reading.columns import (
    DATE,
    RECORDED,
    choose_text_column,
    count_words,
    find_column,
    is_text_name,
    plain_name,
)
from wsi_core.reading.dates import TIME, DateColumn, early_year
from wsi_core.reading.documents import Document
from wsi_core.reading.metadata import described, find_field
from wsi_core.reading.records import Record
from wsi_core.reading.report import Account, counted, listed
from wsi_core.reading.source import Source

_SAMPLE = 1000  # records
_LONGEST_WAIT = 100  # samples
_WEIGHED = 100  # records of a sample; and later, one record in so many


def as_documents(records: Iterator[Record], source: Source, account: Account) -> Iterator[Document]:
    """One document for each record that has text. `account` is told of every other record."""
    records = filter(None, records)
    held, sample = _read_ahead(records)
    if not held:
        return
    texts, years = _Texts(sample, source.text_columns), _Years(held, source.years_from)
    meta, year_of = source.meta, years.of
    if years.has_dates:  # a row without a date is not of the year in which the table was saved
        meta.pop("year", None)
    rows = documents = 0
    for rows, record in enumerate(chain(held, records), start=1):
        if not rows % _WEIGHED:
            texts.weigh(record)
        text = record.pop(texts.column, "")
        if (not text or text.isspace()) and not (text := texts.stand_in(record, rows)):
            continue
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        documents += 1
        yield Document(text, described(meta, record, year_of))
    account.losses += texts.losses(rows)
    account.undated += years.losses()
    account.dated.update({f"the column “{name}”": count for name, count in years.dated.items()})
    if "year" in meta:
        account.dated[source.dated_by] += documents - years.dated.total()


def _read_ahead(records: Iterator[Record]) -> tuple[list[Record], list[Record]]:
    """The first records, and some that show which column holds the text: it may start late."""
    held = _some(records)
    filled = {name for record in held for name, cell in record.items() if cell}
    awaited = [name for record in held[:1] for name in record.keys() - filled if is_text_name(name)]
    for _ in range(_LONGEST_WAIT if awaited else 0):
        held += (latest := _some(records))
        if any(record.get(name) for record in latest for name in awaited):
            held += (following := _some(records))
            return held, _spread(latest + following)
        if not latest or _size(latest) > limits.PIECE // 10:  # another column has the text
            break
    return held, _spread(held)


def _some(records: Iterator[Record]) -> list[Record]:
    taken, size = [], 0
    for record in islice(records, _SAMPLE):
        taken.append(record)
        if (size := size + _size([record])) > limits.PIECE:
            break
    return taken


def _size(records: Sequence[Record]) -> int:
    return sum(sum(map(len, record.values())) for record in records)


def _spread(records: list[Record]) -> list[Record]:
    return records[:: 1 + len(records) // _WEIGHED]


class _Texts:
    """Where a table's text is, and which of its records have it elsewhere or not at all."""

    def __init__(self, sample: Sequence[Record], wanted: Sequence[str]) -> None:
        self.column = choose_text_column(sample, wanted)
        self._wanted = [plain_name(name) for name in wanted]
        self._is_chosen = plain_name(self.column) in self._wanted
        self._lacking = [] if self._is_chosen else wanted
        self._beside = {name for r in sample if r.get(self.column) for name in r if r[name]}
        self._stand_ins, self._words = Counter[str](), Counter[str]()
        self._empty, self._first_empty = 0, 0

    def weigh(self, record: Record) -> None:
        for name, cell in record.items():
            self._words[name] += cell.count(" ", 0, 2000)

    def stand_in(self, record: Record, row: int) -> str:
        """The text of a record that calls it something else, as merged files do."""
        filled = [name for name, cell in record.items() if cell.strip()]
        name = find_column(filled, [plain_name(self.column), *self._wanted])
        if not (name or self._is_chosen):
            others = [name for name in filled if is_text_name(name) and name not in self._beside]
            name = max(others, key=lambda other: count_words(record[other]), default=None)
        if name:
            self._stand_ins[name] += plain_name(name) not in (
                plain_name(self.column),
                *self._wanted,
            )
            return record.pop(name)
        if filled:
            self._empty, self._first_empty = self._empty + 1, self._first_empty or row
        return ""

    def losses(self, rows: int) -> Iterator[str]:
        column = f"“{self.column}”"
        if self._lacking:
            lacking = " or ".join(f"“{name}”" for name in self._lacking)
            yield f"there is no column {lacking}, so the text was taken from {column}."
        if stand_ins := +self._stand_ins:
            yield (
                f"took the text of {counted(stand_ins.total(), 'row')} without {column} from "
                f"{listed([f'“{name}”' for name in stand_ins])}."
            )
        if self._empty:
            yield (
                f"left out {self._empty:,} of {counted(rows, 'row')} with nothing under {column}, "
                f"starting with row {self._first_empty:,} of the data."
            )
        for name, words in self._words.most_common(1):
            is_read = self._is_chosen or name in self._stand_ins
            if not is_read and words > 3 * self._words[self.column] + 20:
                yield (
                    f"read the column {column}, although “{name}” has far more text. "
                    "To read that one, choose it as the text column (--text-column)."
                )


class _Years:
    """The years in a table's date columns. Later columns stand in where an earlier is blank."""

    def __init__(self, sample: Sequence[Record], years_from: int | None) -> None:
        self._years_from = years_from
        names = list({name: None for record in sample for name in record})
        cells = {
            name: {record.get(name, "") for record in sample}
            for name in names
            if find_field([name], DATE)
        }
        columns = {name: DateColumn.of(cells[name], years_from) for name in cells}
        # "published" may hold true or false, and "timestamp" a time within a recording.
        dated = [name for name in columns if any(map(columns[name].is_date, cells[name]))]
        self.has_dates = bool(dated)
        self._columns = {name: columns[name] for name in _date_columns(dated or list(columns))}
        self.dated, self._undated = Counter[str](), Counter[tuple[str, bool]]()
        self._examples: dict[tuple[str, bool], str] = {}

    def of(self, fields: Mapping[str, str]) -> int | None:
        if not self._columns:  # the first dates come late in the file
            self._columns = {
                n: DateColumn.of([], self._years_from) for n in _date_columns([*fields])
            }
        failed = None
        for name, column in self._columns.items():
            if cell := fields.get(name):
                if year := column.year(cell) or early_year(name, cell):
                    self.dated[name] += 1
                    return year
                if not failed and any(map(str.isdecimal, TIME.sub("", cell))):
                    failed = name, column.short_year(cell) is not None
        if failed:
            self._undated[failed] += 1
            self._examples.setdefault(failed, fields[failed[0]][:40])
        return None

    def losses(self) -> Iterator[str]:
        for (name, is_short), count in self._undated.items():
            start = f"left {counted(count, 'row')} undated: “{name}” has"
            example = f"such as “{self._examples[name, is_short]}”"
            if is_short:
                yield (
                    f"{start} two-digit years, {example}. Which century are they in? "
                    "Give the earliest year that they may mean (--years-from)."
                )
            else:
                yield f"{start} cells with no clear year, {example}. Write them as 1998-03-04."


def _date_columns(names: list[str]) -> list[str]:
    """When a record was made dates its text only if no column says when that was published."""
    for known in (DATE[: -len(RECORDED)], RECORDED):
        if found := [name for wanted in known if (name := find_column(names, [wanted]))]:
            return found
    return [nested] if (nested := find_field(names, DATE)) else []
