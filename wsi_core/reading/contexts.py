"""Context tables: one use of a word a row, perhaps with its place and its sense."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from wsi_core.errors import UnreadableFile, WsiError
from wsi_core.reading.columns import CONTEXT, LABEL, POSITIONS, WORD, find_column
from wsi_core.reading.documents import Context
from wsi_core.reading.headers import Row
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.labels import clean_labels, is_missing, unified
from wsi_core.reading.positions import find_span, is_whole_word, token_span
from wsi_core.reading.report import counted
from wsi_core.reading.source import Source
from wsi_core.reading.streams import opened
from wsi_core.reading.tables import Table, open_table, read_table

_PEEKED = 50  # rows
_PART_OF_SPEECH = re.compile(r"(?<=\w\w)(_(nn|vb|jj)|[.-][nvajr])$")


@dataclass(frozen=True, slots=True)
class ContextTable:
    """A table's own cells, and the context that each row stands for."""

    columns: tuple[str, ...]
    rows: list[Row]
    contexts: list[Context]
    notes: Mapping[int, str] = field(default_factory=dict)  # on the positions of rows, from 0
    losses: Sequence[str] = ()  # what reading left out, each with the name of the file

    def notices(self) -> list[str]:
        """What a person should know about how the table was read."""
        if not self.notes:
            return list(self.losses)
        row = min(self.notes)
        doubts = (
            f"Positions are in doubt in {counted(len(self.notes), 'row')}. "
            f"In row {row + 1:,}, {self.notes[row]}."
        )
        return [*self.losses, doubts]


def is_context_table(path: str | Path | Source) -> bool:
    """Whether a file is a table of contexts, and not running text or a table of documents."""
    source = _source(path)
    try:
        if _is_senseval(source):
            return True
        with open_table(source, peek=True) as (columns, rows):
            if not find_column(columns, CONTEXT):
                return False
            return _names_targets(columns) or _has_targets(Table(columns, [*islice(rows, _PEEKED)]))
    except WsiError:
        return False


def read_contexts(path: str | Path | Source, *, word: str | None = None) -> ContextTable:
    """Read one context for each row. `word` is the target of the rows that name none.

    A row without text has an empty `text`, and one whose positions make no sense has no `span`.
    """
    source = _source(path)
    table = _senseval_table(source) if _is_senseval(source) else read_table(source)
    found = ", ".join(table.columns[:12])[:200]
    context = find_column(table.columns, CONTEXT)
    if context is None:
        raise UnreadableFile(
            f'{source.name}: no column is called "context". The header has: {found}. '
            'Give the column of sentences the name "context", and that of targets "word".'
        )
    if word is None and not (
        find_column(table.columns, WORD + POSITIONS) or _has_offsets(table.columns)
    ):
        raise UnreadableFile(
            f"{source.name}: nothing says which word the contexts are about. The header has: "
            f'{found}. Add a column called "word".'
        )
    read = _contexts(table, word or "")
    notes = {row: note for row, (_, note) in enumerate(read) if note}
    losses = [f"{source.name}: {loss}" for loss in table.losses]
    return ContextTable(table.columns, table.rows, [context for context, _ in read], notes, losses)


def _contexts(table: Table, word: str) -> list[tuple[Context, str]]:
    def cells(names: Sequence[str]) -> list[str]:
        column = find_column(table.columns, names)
        place = table.columns.index(column) if column else None
        return ["" if place is None else row[place] for row in table.rows]

    positions = cells(POSITIONS)
    if not any(positions):
        ends = zip(cells(["start"]), cells(["end"]), strict=True)
        positions = ["-".join(cell for cell in pair if not is_missing(cell)) for pair in ends]
    words, labels = unified(cells(WORD)), clean_labels(cells(LABEL))
    fields = zip(words, cells(CONTEXT), positions, cells(["tokenindex"]), labels, strict=True)
    return [_context(row[0] or word, *row[1:]) for row in fields]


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
