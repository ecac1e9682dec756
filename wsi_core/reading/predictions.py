"""Tables of contexts go back to their owner with the same rows, and predictions beside them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from wsi_core.errors import WsiError
from wsi_core.reading.columns import find_column, plain_name
from wsi_core.reading.contexts import ContextTable
from wsi_core.reading.source import Source
from wsi_core.reading.streams import opened
from wsi_core.storage.files import new_file
from wsi_core.storage.tables import TableFormat

_BREAK = re.compile(r"[\t\r\n]")
_DOUBLED_QUOTES = re.compile(r'(?m)(^|[\t,;])"([^"\t\n]*"")+[^"\t\n]*"([\t,;]|\r?$)')


def prediction_format(out: Path, inputs: Sequence[Source] = ()) -> TableFormat:
    """The format that `out` names, unless writing there would lose one of the inputs."""
    if out.expanduser().resolve() in {Path(source.path).resolve() for source in inputs}:
        raise WsiError(f"{out} is among the inputs, and would be lost. Give --out another name.")
    named = TableFormat.of(out, "tsv" if out.suffix.lower() in ("", ".txt") else None)
    return replace(named, marked=named.kind == "csv")  # a TSV file is for programs


def with_predictions(
    tables: Sequence[ContextTable], predictions: Mapping[str, Sequence[Any]]
) -> dict[str, list[Any]]:
    """The columns of the tables, one table after another, and `predict_NAME` for each name."""
    columns: dict[str, list[Any]] = {name: [] for table in tables for name in table.columns}
    for table in tables:
        for name, cells in columns.items():
            place = table.columns.index(name) if name in table.columns else None
            cells += ["" if place is None else row[place] for row in table.rows]
    for name, answers in predictions.items():
        plain = plain_name(f"predict_{name}")
        given = find_column(columns, [plain, f"{plain}s"])  # TWSI has "ids"
        columns[given or f"predict_{name}"] = list(answers)
    return columns


def write_predictions(
    out: Path, columns: Mapping[str, list[Any]], inputs: Sequence[Source]
) -> None:
    """A TSV file holds each cell exactly as it was, because scorers count its characters."""
    table_format = prediction_format(out, inputs)
    if table_format.kind == "tsv":
        cells = (cell for column in (columns, *columns.values()) for cell in column)
        breaks = any(isinstance(cell, str) and _BREAK.search(cell) for cell in cells)
        quoted = breaks or any(map(_doubles_quotes, inputs))
        table_format = replace(table_format, guarded=False, quoted=quoted)
    with new_file(out) as file:
        table_format.write_rows(file, list(columns), zip(*columns.values(), strict=True))


def _doubles_quotes(source: Source) -> bool:
    """Whether a file wraps cells in quotation marks. RUSSE's format does not."""
    with opened(source) as stream:
        return bool(_DOUBLED_QUOTES.search(stream.opening()))
