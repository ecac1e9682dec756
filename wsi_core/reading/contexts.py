"""Context tables: one use of a word a row, perhaps with its place and its sense."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from wsi_core.errors import UnreadableFile, WsiError
from wsi_core.reading.columns import (
    CONTEXT,
    LABEL,
    POSITIONS,
    WORD,
    count_words,
    find_column,
    plain_name,
)
from wsi_core.reading.concordances import concordance_columns, joined_line, unlike_their_ids
from wsi_core.reading.documents import Context
from wsi_core.reading.formats import is_table
from wsi_core.reading.headers import Row
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.labels import clean_labels, is_missing, unified
from wsi_core.reading.positions import find_span, is_whole_word, token_span
from wsi_core.reading.report import counted
from wsi_core.reading.row_numbers import RowNumber, named_rows, row_numbers
from wsi_core.reading.source import Source
from wsi_core.reading.streams import opened
from wsi_core.reading.tables import Table, open_table, read_table

_PEEKED = 50  # rows
_EXPORTED = ("labelled", "copies")  # columns that tell a concordance of ours
_PART_OF_SPEECH = re.compile(r"(?<=\w\w)(_(nn|vb|jj)|[.-][nvajr])$")


@dataclass(frozen=True, slots=True)
class ContextTable:
    """A table's own cells, and the context that each row stands for."""

    columns: tuple[str, ...]
    rows: list[Row]
    contexts: list[Context]
    notes: Mapping[int, str] = field(default_factory=dict)  # on the positions of rows, from 0
    losses: Sequence[str] = ()  # what reading left out, each with the name of the file
    numbers: Sequence[RowNumber] = ()  # of the rows in their file, if they have one

    def number(self, row: int) -> RowNumber:
        """What a person calls a row that is counted here from 0."""
        return self.numbers[row] if self.numbers else row + 1

    def part(self, rows: Sequence[int]) -> "ContextTable":
        return ContextTable(
            self.columns,
            [self.rows[row] for row in rows],
            [self.contexts[row] for row in rows],
            {place: self.notes[row] for place, row in enumerate(rows) if row in self.notes},
            numbers=list(map(self.number, rows)),
        )

    def notices(self) -> list[str]:
        """What a person should know about how the table was read."""
        if not self.notes:
            return list(self.losses)
        row = min(self.notes)
        doubts = (
            f"Positions are in doubt in {counted(len(self.notes), 'row')}. "
            f"In row {self.number(row)}, {self.notes[row]}."
        )
        return [*self.losses, doubts]

    def label_notices(self) -> list[str]:
        """What a person should know before learning from the labels of an exported concordance."""
        if not (concordance_columns(self.columns) and find_column(self.columns, _EXPORTED)):
            return []
        notices = []
        marks = zip(self.contexts, _cells(self, ["labelled"]), strict=True)
        if guessed := sum(bool(context.label) and mark in ("", "0") for context, mark in marks):
            notices.append(
                f"In {counted(guessed, 'row')} the label may be the model's own. Unless you have "
                "checked those, accuracy only measures agreement with the model."
            )
        if rows := unlike_their_ids(self.contexts, _cells(self, ["senseid"])):
            notices.append(
                f"The label and the sense_id disagree in {named_rows([*map(self.number, rows)])}. "
                "The label counts. To go by sense_id, delete the column of labels."
            )
        return notices


def is_context_table(path: str | Path | Source) -> bool:
    """Whether a file is a table of contexts, and not running text or a table of documents."""
    source = _source(path)
    try:
        if _is_senseval(source):
            return True
        with open_table(source, peek=True) as (columns, rows):
            if concordance_columns(columns):
                return True
            if not find_column(columns, CONTEXT):
                return False
            return _names_targets(columns) or _has_targets(Table(columns, [*islice(rows, _PEEKED)]))
    except WsiError:
        return False


def is_running_text(path: str | Path | Source) -> bool:
    """Whether a file is prose or a list of lines, with no columns."""
    source = _source(path)
    with opened(source) as stream:
        if (kind := kind_of(stream)) != "plain":
            return kind != "senseval" and not is_table(source)
    try:
        with open_table(source, peek=True) as (columns, _):
            return not (find_column(columns, CONTEXT) or concordance_columns(columns))
    except UnreadableFile:  # such as for a quotation mark that does not close
        return True


def read_contexts(path: str | Path | Source, *, word: str | None = None) -> ContextTable:
    """Read one context for each row. `word` is the target of the rows that name none.

    A row without text has an empty `text`, and one whose positions make no sense has no `span`.
    """
    source = _source(path)
    table = _senseval_table(source) if _is_senseval(source) else read_table(source)
    if _is_concordance(table):
        read = [(line, "") for line in _joined_lines(table, word or "")]
    else:
        _check_columns(table.columns, source.name, word)
        read = _contexts(table, word or "")
    return ContextTable(
        table.columns,
        table.rows,
        [context for context, _ in read],
        {row: note for row, (_, note) in enumerate(read) if note},
        [f"{source.name}: {loss}" for loss in table.losses],
        row_numbers(source, table),
    )


def _check_columns(columns: Sequence[str], name: str, word: str | None) -> None:
    found = ", ".join(columns[:12])[:200]
    if not find_column(columns, CONTEXT):
        raise UnreadableFile(
            f'{name}: no column is called "context". The header has: {found}. '
            'Give the column of sentences the name "context", and that of targets "word".'
        )
    if word is None and not (find_column(columns, WORD + POSITIONS) or _has_offsets(columns)):
        raise UnreadableFile(
            f"{name}: nothing says which word the contexts are about. The header has: "
            f'{found}. Add a column called "word".'
        )


def _cells(table: Table | ContextTable, names: Sequence[str]) -> list[str]:
    column = find_column(table.columns, names)
    place = table.columns.index(column) if column else None
    return ["" if place is None else row[place] for row in table.rows]


def _contexts(table: Table, word: str) -> list[tuple[Context, str]]:
    cells = partial(_cells, table)
    positions = cells(POSITIONS)
    if not any(positions):
        ends = zip(cells(["start"]), cells(["end"]), strict=True)
        positions = ["-".join(cell for cell in pair if not is_missing(cell)) for pair in ends]
    words, labels = unified(cells(WORD)), clean_labels(cells(LABEL))
    fields = zip(words, cells(CONTEXT), positions, cells(["tokenindex"]), labels, strict=True)
    return [_context(row[0] or word, *row[1:]) for row in fields]


def _is_concordance(table: Table) -> bool:
    """Beside the three parts, a column "line" or "sentence" may hold only a number."""
    return bool(concordance_columns(table.columns)) and not any(
        map(count_words, _cells(table, CONTEXT)[:_PEEKED])
    )


def _joined_lines(table: Table, word: str) -> list[Context]:
    parts = concordance_columns(table.columns)
    words = _cells(table, [name for name in WORD if name != plain_name(parts[1])])
    cells = (_cells(table, [plain_name(part)]) for part in parts)
    fields = zip(unified(words), *cells, clean_labels(_cells(table, LABEL)), strict=True)
    return [joined_line(row[0] or word, *row[1:]) for row in fields]


def _source(path: str | Path | Source) -> Source:
    return path if isinstance(path, Source) else Source.of_file(path)


def _has_offsets(columns: Sequence[str]) -> bool:
    return bool(find_column(columns, ["start"]) and find_column(columns, ["end"]))


def _names_targets(columns: Sequence[str]) -> bool:
    """Beside a column "text", a "keyword" or "position" more likely describes a document."""
    if find_column(columns, CONTEXT[:2]):
        return bool(find_column(columns, WORD + POSITIONS)) or _has_offsets(columns)
    return bool(find_column(columns, ["word", "lemma", "targetword", "headword", "positions"]))


def _has_targets(table: Table) -> bool:
    """Whether the rows bear it out: a "target" may be a class, and a "start" a time."""
    has_words = find_column(table.columns, WORD) == (find_column(table.columns, ["target"]) or "")
    contexts = [context for context, _ in _contexts(table, "") if context.text]
    hits = sum(
        is_whole_word(c.text, *c.span)
        if c.span
        else has_words and c.word[:1].isalpha() and c.word.casefold()[:4] in c.text.casefold()
        for c in contexts
    )
    return 2 * hits > len(contexts)


def _is_senseval(source: Source) -> bool:
    with opened(source) as stream:
        return kind_of(stream) == "senseval"


def _senseval_table(source: Source) -> Table:
    from wsi_core.reading.senseval import senseval_rows

    with opened(source) as stream:
        columns = ("context_id", "word", "gold_sense_id", "positions", "context")
        return Table(columns, list(senseval_rows(stream)), stream.losses)


def _context(
    word: str, text: str, positions: str, token: str, label: str | None
) -> tuple[Context, str]:
    word = _PART_OF_SPEECH.sub("", word)
    if not text.strip():
        return Context(word, "", None, label), ""
    span, note = None, ""
    if not is_missing(positions):
        span, note = find_span(text, word, positions.strip())
    elif token.isdecimal() and len(token) < 10:
        span = token_span(text, int(token))
        note = "" if span else f"there is no token {token}; took the first mention"
    if span and not word:
        word = text[slice(*span)].lower()
    return Context(word, text, span, label), note
