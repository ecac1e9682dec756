"""The year of a date, however it is written. A wrong year is worse than none."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache

LATEST_YEAR = datetime.now(UTC).year + 1
_YEAR, _MONTH, _DAY = r"1\d{3}|20\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
YEAR = re.compile(rf"(?<!\d)({_YEAR})(?:{_MONTH}{_DAY}(?:\d{{4}}|\d{{6}})?)?(?!\d)")
TIME = re.compile(r"(?:\d\d?:\d\d(?::\d\d)?|(?<=\d)T\d{4,6})(?:[.,]\d+)?(?: ?[-+]\d{4})?")
_ISO = re.compile(rf"({_YEAR})-\d\d-\d\d(?:[ T]\d\d:[\d:.+Z-]*)?")
_WHOLE = re.compile(rf"(1[5-9]\d\d|20\d\d){_MONTH}|[0-3]\d[0-3]\d(19\d\d|20\d\d)")
_DECADE = re.compile(r"\d{3}0['’]?s\b")
_SHORT_SPAN = re.compile(r"(?<![\d/-])(\d\d)(\d\d)[-–/](\d\d)(?![\d/-])")
# What spreadsheets and databases write for a missing date.
_ZERO = re.compile(r"1899-12-3[01]|1900-01-00|0?0/0?1/1900|1970-01-01[ T]00:00:00")
_PARTS = re.compile(r"\d+|[^\W\d]{3,}")
_NEAR = 25  # years: how far a two-digit year may lie outside the others of its column


@lru_cache(4096)
def year_of(date: str) -> int | None:
    """The year of a date that gives it in full."""
    date = date.strip()
    if (usual := _ISO.fullmatch(date)) and not _ZERO.match(date):
        year = int(usual[1])
    elif re.fullmatch(r"[1-6]\d{4}(\.\d+)?", date):  # a spreadsheet's count of days
        year = (datetime(1899, 12, 30) + timedelta(days=float(date))).year
    elif unix := re.fullmatch(r"([1-9]\d{8}|1[0-8]\d{8})(\d{3}|\.\d+)?", date):
        year = datetime.fromtimestamp(int(unix[1]), UTC).year
    elif whole := _WHOLE.fullmatch(date):
        year = int(whole[1] or whole[2])
    else:
        return None if _ZERO.match(date) else only_year(TIME.sub(" ", date))
    return year if year <= LATEST_YEAR else None


def early_year(field: str, cell: str) -> int | None:
    """Three digits are a year only under that very name."""
    return int(cell) if field.casefold() == "year" and re.fullmatch(r"[1-9]\d\d", cell) else None


def only_year(text: str) -> int | None:
    """The one year that a text names. 1996-97 counts as 1996; a longer period is no year."""
    years = sorted({int(year) for year in YEAR.findall(text)})
    if span := _SHORT_SPAN.search(text):
        is_month = int(span[3]) <= 12
        years += [] if is_month or span[3] < span[2] else [int(span[1] + span[3])]
    if not years or max(years) - years[0] > 1 or _DECADE.search(text):
        return None
    return years[0] if years[0] <= LATEST_YEAR else None


@dataclass(frozen=True)
class DateColumn:
    """What a column's other cells say about a date such as 03/04/05."""

    years: range = range(0)  # where a two-digit year may lie
    year_places: frozenset[int] = frozenset()  # of three parts: 0 is the first, 2 the last
    is_yymmdd: bool = False  # then 200304 is not March 2003

    @classmethod
    def of(cls, cells: Iterable[str], years_from: int | None = None) -> "DateColumn":
        cells = set(cells)
        is_yymmdd = any(_is_compact(cell) and not year_of(cell) for cell in cells)
        full = [year for c in cells if not (is_yymmdd and _is_compact(c)) and (year := year_of(c))]
        if years_from is not None:
            years = range(years_from, years_from + 100)
        else:
            years = range(min(full) - _NEAR, max(full) + _NEAR + 1) if full else range(0)
        places = frozenset(place for cell in cells for place in _year_places(_parts(cell)))
        return cls(years, places, is_yymmdd)

    def year(self, cell: str) -> int | None:
        if not (self.is_yymmdd and _is_compact(cell)) and (year := year_of(cell)):
            return year
        if (short := self.short_year(cell)) is None:
            return None
        fitting = [year for year in self.years if year % 100 == short and year <= LATEST_YEAR]
        return fitting[0] if len(fitting) == 1 else None

    def is_date(self, cell: str) -> bool:
        return bool(year_of(cell)) or self.short_year(cell) is not None

    def short_year(self, cell: str) -> int | None:
        """The two digits that stand for the year, if it is clear which they are."""
        if _is_compact(cell):
            return int(cell[:2])
        parts = _parts(cell)
        if not 1 <= len(parts) <= 3 or any(len(p) > 2 and p.isdecimal() for p in parts):
            return None
        if len(parts) < 3:  # "Mar-04" may be a day
            places = {-1} if len(parts) == 1 or (parts[0].isalpha() and parts[1] > "31") else set()
        else:
            is_iso = "-" in cell and parts[1].isdecimal()
            places = _year_places(parts) or set(self.year_places) or ({0, 2} if is_iso else {2})
        found = {parts[place] for place in places}
        return (
            int(short) if len(found) == 1 and re.fullmatch(r"\d\d", short := min(found)) else None
        )


def _is_compact(cell: str) -> bool:
    return len(cell) == 6 and bool(re.fullmatch(rf"\d\d{_MONTH}{_DAY}", cell))


def _parts(cell: str) -> list[str]:
    return _PARTS.findall(TIME.sub(" ", cell))


def _year_places(parts: list[str]) -> set[int]:
    """The ends of a date that can be neither a day nor a month."""
    ends = (0, 2) if len(parts) == 3 else ()
    return {end for end in ends if parts[end].isdecimal() and not 1 <= int(parts[end][:5]) <= 31}
