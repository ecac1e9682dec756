"""Which of a TEI document's dates is that of its text. A wrong year is worse than none."""

import re
from collections.abc import Mapping, Sequence

from wsi_core.reading.dates import YEAR

# How well a date's place vouches for it. The first is best.
_WRITTEN, _PRINTED, _MENTIONED = range(3)

_OF_WRITING = {"creation", "origin", "origdate", "setting", "correspaction", "recording"}
_OF_THE_TEXT = {"docdate", "docimprint", "dateline", "opener", "closer"}
_OF_SOMETHING_ELSE = set(
    "author editor person persname respstmt note notesstmt title provenance acquisition "
    "availability revisiondesc encodingdesc binding additional".split()
)
_FIRST = re.compile(r"first|original|creat|compos", re.IGNORECASE)
_LATER = re.compile(r"digit|electr|online|web|url|access|download|scan|receiv", re.IGNORECASE)


class Dates:
    """Collects the dates of one document."""

    def __init__(self) -> None:
        self._found: list[tuple[int, str, str]] = []  # rank, year, and the date as written

    def add(self, date: str, path: Sequence[str], types: str) -> None:
        """`types` holds the `type` attributes of the date and of the elements around it."""
        years = set(YEAR.findall(date))
        rank = _rank(set(path), types)
        if rank is not None and len(years) == 1:
            self._found.append((rank, years.pop(), date))

    def best(self, named_year: str) -> str:
        """The best date, unless it is only an edition's and the file's name has an earlier year."""
        rank, year, date = min(self._found, default=(_WRITTEN, "", ""))
        is_outdone = named_year and (rank == _MENTIONED or (rank == _PRINTED and named_year < year))
        return "" if is_outdone else date


def stated_date(attributes: Mapping[str, str]) -> str:
    """The date in an element's attributes, or else the ends of the range there."""
    ends = (attributes.get(name, "") for name in ("from", "notBefore", "to", "notAfter"))
    exact = attributes.get("when") or attributes.get("when-iso") or attributes.get("value")
    return exact or "/".join(filter(None, ends))


def _rank(path: set[str], types: str) -> int | None:
    if "teiheader" not in path:
        return None if path.isdisjoint(_OF_THE_TEXT) else _MENTIONED
    if not path.isdisjoint(_OF_SOMETHING_ELSE) or _LATER.search(types):
        return None
    if not path.isdisjoint(_OF_WRITING) or ("sourcedesc" in path and _FIRST.search(types)):
        return _WRITTEN
    return _PRINTED if "sourcedesc" in path else None  # the rest describes the digital edition
