"""A chart's numbers as a file."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from typing import Any


def file_name(name: str, suffix: str = "") -> str:
    """A name that is safe on every system, whatever the word in it."""
    stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:80] or "senses"
    return f"{stem}.{suffix}" if suffix else stem


def csv_bytes(rows: Iterable[Mapping[str, Any]]) -> bytes:
    """UTF-8 that Excel recognises, in which no text is taken for a formula."""
    rows, file = list(rows), io.StringIO()
    writer = csv.writer(file)
    for cells in [*rows[:1], *(row.values() for row in rows)]:
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
            for cell in cells
        )
    return file.getvalue().encode("utf-8-sig")
