"""A document's metadata, whatever format it comes from."""

import html
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from wsi_core.reading.columns import DATE, TITLE, find_column
from wsi_core.reading.dates import early_year, year_of

_ATTRIBUTE = re.compile(
    r"""\s([\w:.-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|(.*?)(?=\s[\w:.-]+=|/?>$))"""
)


def described(
    meta: Mapping[str, str],
    fields: Mapping[str, str],
    dating: Callable[[Mapping[str, str]], int | None] | None = None,
) -> dict[str, str]:
    """A file's metadata and one document's own, with "title" and "year" under those names.

    `dating` finds the year in the fields, for a reader that knows more than one document does.
    """
    if "" in fields.values():
        fields = {name: value for name, value in fields.items() if value}
    merged = {**meta, **fields}
    if "file" in fields:
        merged["file"], merged["original file"] = meta["file"], fields["file"]
    title, date = _title_and_date(tuple(fields))
    if title:
        merged["title"] = fields[title]
    year = date and (
        dating(fields) if dating else year_of(fields[date]) or early_year(date, fields[date])
    )
    if not year and "year" in fields:
        merged["original year"] = merged.pop("year")
    if year or "year" in meta:
        merged["year"] = str(year or meta["year"])
    return merged


def attributes(tag: str) -> dict[str, str]:
    """The attributes of an opening tag, with or without quotation marks."""
    return {
        name: html.unescape("".join(values).strip()) for name, *values in _ATTRIBUTE.findall(tag)
    }


def find_field(names: Iterable[str], wanted: Iterable[str]) -> str | None:
    """As `find_column`, or else a nested field such as `source.year`."""
    names, wanted = list(names), list(wanted)
    nested = {name.rpartition(".")[2]: name for name in reversed(names)}
    return find_column(names, wanted) or nested.get(find_column(nested, wanted) or "")


@lru_cache(maxsize=256)
def _title_and_date(names: tuple[str, ...]) -> tuple[str | None, str | None]:
    return find_field(names, TITLE), find_field(names, DATE)
