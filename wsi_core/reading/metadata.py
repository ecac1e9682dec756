"""A document's metadata, whatever format it comes from."""

import html
import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from wsi_core.reading.columns import DATE, TITLE, find_column

YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_ATTRIBUTE = re.compile(
    r"""\s([\w:.-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|(.*?)(?=\s[\w:.-]+=|/?>$))"""
)


def described(meta: Mapping[str, str], fields: Mapping[str, str]) -> dict[str, str]:
    """A file's metadata and one document's own, with "title" and "year" under those names."""
    if "" in fields.values():
        fields = {name: value for name, value in fields.items() if value}
    merged = {**meta, **fields}
    if "file" in fields:
        merged["file"], merged["original file"] = meta["file"], fields["file"]
    title, date = _title_and_date(tuple(fields))
    if title:
        merged["title"] = fields[title]
    if date and (year := _year_of(fields[date])):
        merged["year"] = year
    return merged


def _year_of(date: str) -> str | None:
    if re.fullmatch(r"[1-6]\d{4}(\.\d+)?", date):  # a spreadsheet's count of days
        return str((datetime(1899, 12, 30) + timedelta(days=float(date))).year)
    if re.fullmatch(
        r"(\d{9}|1[0-8]\d{8})(\d{3}|\.\d+)?", date
    ):  # Unix time, perhaps in milliseconds
        seconds = float(date) / (1000 if date.isdigit() and len(date) > 10 else 1)
        return str(datetime.fromtimestamp(seconds, UTC).year)
    year = YEAR.search(date)
    return year[1] if year else None


def attributes(tag: str) -> dict[str, str]:
    """The attributes of an opening tag, with or without quotation marks."""
    return {
        name: html.unescape("".join(values).strip()) for name, *values in _ATTRIBUTE.findall(tag)
    }


@lru_cache(maxsize=256)
def _title_and_date(names: tuple[str, ...]) -> tuple[str | None, str | None]:
    nested = {name.rpartition(".")[2]: name for name in reversed(names)}
    title, date = (
        find_column(names, wanted) or nested.get(find_column(nested, wanted) or "")
        for wanted in (TITLE, DATE)
    )
    return title, date
