"""Tables of contexts, which come back with the same rows and the predictions beside them."""

import re
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from wsi_core.exports.files import new_file
from wsi_core.progress import Progress, silent, tracked
from wsi_core.reading.columns import find_column, plain_name
from wsi_core.reading.contexts import read_contexts
from wsi_core.reading.sources import Source
from wsi_core.reading.streams import opened
from wsi_core.tagging.decisions import Tag, slices
from wsi_core.tagging.rows import PREDICTIONS, output_kind, table_rows, write_tables
from wsi_core.tagging.tagger import Tagger

_ROWS_AT_ONCE = 20_000
_BREAK = re.compile(r"[\t\r\n]")


def tag_tables(
    tagger: Tagger, sources: Sequence[Source], progress: Progress = silent
) -> tuple[pa.Table, list[Tag]]:
    """The tables' rows, one table after another, with predictions; and each row's tag."""
    tables = [read_contexts(source) for source in sources]
    contexts = [context for table in tables for context in table.contexts]
    by_word = sorted(range(len(contexts)), key=lambda row: contexts[row].word)
    parts, found = slices(len(contexts), _ROWS_AT_ONCE), dict[int, Tag]()
    for part in tracked(parts, len(parts), "Tagging", progress):
        rows = by_word[part]
        found.update(zip(rows, tagger.tag_contexts([contexts[row] for row in rows]), strict=True))
    tags = [found[row] for row in range(len(contexts))]

    names = dict.fromkeys(name for table in tables for name in table.columns)
    columns: dict[str, list[object]] = {name: [] for name in names}
    for table in tables:
        for name, cells in columns.items():
            place = table.columns.index(name) if name in table.columns else None
            cells += ["" if place is None else row[place] for row in table.rows]
    answers = [
        (t.sense_id or "", t.label or "", t.confidence, " ".join(t.cues), t.note) for t in tags
    ]
    for place, name in enumerate(PREDICTIONS):
        given = find_column(names, [plain_name(name), plain_name(f"{name}s")])  # TWSI has "ids"
        columns[given or name] = [row[place] for row in answers]
    return pa.table(columns), tags


def write_tagged_table(path: Path, table: pa.Table, sources: Sequence[Source]) -> None:
    """A TSV file holds each cell exactly as it was, because scorers count its characters."""
    kind = output_kind(path)
    with new_file(path) as file:
        if kind != "tsv":
            write_tables(file, table.schema, [table], kind)
            return
        cells = (table.column_names, *table_rows(table))
        rows = [["" if cell is None else str(cell) for cell in row] for row in cells]
        breaks = any(_BREAK.search(cell) for row in rows for cell in row)
        if breaks or any(map(_doubles_quotes, sources)):
            rows = [list(map(_quoted, row)) for row in rows]
        file.writelines(("\t".join(row) + "\n").encode(errors="replace") for row in rows)


def _doubles_quotes(source: Source) -> bool:
    """Whether a file wraps cells in quotation marks. RUSSE's format does not."""
    with opened(source) as stream:
        return bool(
            re.search(r'(?m)(^|[\t,;])"([^"\t\n]*"")+[^"\t\n]*"([\t,;]|\r?$)', stream.opening())
        )


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if '"' in cell or _BREAK.search(cell) else cell
