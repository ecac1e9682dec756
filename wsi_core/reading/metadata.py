"""A document's metadata, whatever format it comes from."""

import html
import re
from collections.abc import Mapping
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
    if date and (year := YEAR.search(fields[date])):
        merged["year"] = year[1]
    return merged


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
