"""Context tables: one use of a word a row, perhaps with its place and its sense."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wsi_core.errors import UnreadableFile, WsiError
from wsi_core.reading.columns import CONTEXT, LABEL, POSITIONS, WORD, find_column
from wsi_core.reading.documents import Context
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.labels import clean_labels, unified
from wsi_core.reading.source import Source
from wsi_core.reading.streams import opened
from wsi_core.reading.tables import Row, Table, open_table, read_table

_SPAN = re.compile(r"(\d{1,9})(?:\.0)?\s*[-–—:,; ]\s*(\d{1,9})")
_PART_OF_SPEECH = re.compile(r"(?<=\w\w)(_(nn|vb|jj)|[.-][nvajr])$")


@dataclass(frozen=True, slots=True)
class ContextTable:
    """A table's own cells, and the context that each row stands for."""

    columns: tuple[str, ...]
    rows: list[Row]
    contexts: list[Context]


def is_context_table(path: str | Path | Source) -> bool:
    """Whether a file is a table of contexts, and not running text or a table of documents."""
    source = _source(path)
    try:
        if _is_senseval(source):
            return True
        with open_table(source, peek=True) as (columns, _):
            return bool(find_column(columns, CONTEXT) and _names_targets(columns))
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

    def cells(names: Sequence[str]) -> list[str]:
        column = find_column(table.columns, names)
        place = table.columns.index(column) if column else None
        return ["" if place is None else row[place] for row in table.rows]

    positions = cells(POSITIONS)
    if not any(positions):
        positions = [f"{a}-{b}" for a, b in zip(cells(["start"]), cells(["end"]), strict=True)]
    words, labels = unified(cells(WORD)), clean_labels(cells(LABEL))
    fields = zip(words, cells(CONTEXT), positions, cells(["tokenindex"]), labels, strict=True)
    contexts = [_context(row[0] or word or "", *row[1:]) for row in fields]
    return ContextTable(table.columns, table.rows, contexts)


def _source(path: str | Path | Source) -> Source:
    return path if isinstance(path, Source) else Source.of_file(path)


def _has_offsets(columns: Sequence[str]) -> bool:
    return bool(find_column(columns, ["start"]) and find_column(columns, ["end"]))


def _names_targets(columns: Sequence[str]) -> bool:
    """Beside a column "text", a "keyword" or "position" more likely describes a document."""
    if find_column(columns, CONTEXT[:2]):
        return bool(find_column(columns, WORD + POSITIONS))
    return bool(find_column(columns, ["word", "lemma", "targetword", "headword", "positions"]))


def _is_senseval(source: Source) -> bool:
    with opened(source) as stream:
        return kind_of(stream) == "senseval"


def _senseval_table(source: Source) -> Table:
    from wsi_core.reading.senseval import senseval_rows

    with opened(source) as stream:
        columns = ("context_id", "word", "gold_sense_id", "positions", "context")
        return Table(columns, list(senseval_rows(stream)))


def _context(word: str, text: str, positions: str, token_index: str, label: str | None) -> Context:
    word = _PART_OF_SPEECH.sub("", word)
    if text.isspace():
        text = ""
    span = None
    if numbers := _SPAN.search(positions):
        span = _settle(text, word, int(numbers[1]), int(numbers[2]))
    elif token_index.isdecimal() and len(token_index) < 10:
        tokens = [token.span() for token in re.finditer(r"\S+", text)]
        span = tokens[int(token_index)] if int(token_index) < len(tokens) else None
    if span and not word:
        word = text[slice(*span)].lower()
    return Context(word, text, span, label)


def _settle(text: str, word: str, start: int, end: int) -> tuple[int, int] | None:
    """The span as given, unless another common way of counting is the one that finds the word."""
    spans = [(a, b) for a, b in _readings(text, start, end) if 0 <= a < b <= len(text)]
    whole = [span for span in spans if _is_whole_word(text, *span)]
    stem = word.casefold()[:3]
    for a, b in whole:
        if text[a:b].casefold().startswith(stem):
            return a, b
    if (start, end) in whole:  # an irregular form, such as "went"
        return start, end
    # Scripts without spaces have no visible ends of words.
    return (
        (start, end)
        if (start, end) in spans and word.casefold() in text[start:end].casefold()
        else None
    )


def _readings(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    yield start, end
    yield start, end + 1  # the end is inclusive
    yield start - 1, end  # counted from 1, as R does
    yield start - 1, end - 1  # or with an opening quotation mark that is now gone
    if not text.isascii():
        data = text.encode()
        yield len(data[:start].decode(errors="ignore")), len(data[:end].decode(errors="ignore"))


def _is_whole_word(text: str, start: int, end: int) -> bool:
    return (
        text[start].isalnum()
        and not text[end - 1].isspace()
        and not text[start - 1 : start].isalnum()
        and not text[end : end + 1].isalnum()
    )
