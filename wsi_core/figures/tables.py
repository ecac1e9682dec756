"""A chart's numbers as a file."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from wsi_core.storage.tables import table_bytes


def file_name(name: str, suffix: str = "") -> str:
    """A name that is safe on every system, whatever the word in it."""
    stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:80] or "senses"
    return f"{stem}.{suffix}" if suffix else stem


def csv_bytes(rows: Iterable[Mapping[str, Any]]) -> bytes:
    rows = list(rows)
    return table_bytes(list(rows[0]) if rows else [], (list(row.values()) for row in rows))
