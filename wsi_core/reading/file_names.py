"""What the names of files and folders say about their texts: a year, or a pattern's fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from wsi_core.errors import WsiError
from wsi_core.reading.columns import DATE, find_column
from wsi_core.reading.dates import YEAR, early_year, only_year, year_of
from wsi_core.reading.source import ARCHIVE, Source

_EARLIEST_YEAR = 1400  # a smaller number in a name is more likely a serial number
_SERIAL_SHARE = 0.2
_DISSENT = 0.1  # the share of a folder's files that may name another year than it does
_NUMBER = re.compile(r"\d+")
_DAY = re.compile(r"(?<!\d)(1\d{3}|20\d\d)([-_. ]?)(0[1-9]|1[0-2])\2[0-3]\d")
_MOMENT = re.compile(_DAY.pattern + r"[T_ -]?[0-2]\d[-_.:]?[0-5]\d[-_.:]?[0-5]\d")
_NO_DATE = re.compile(  # a hash, or the size of a picture
    r"\b(?=[\da-f-]*[a-f]\d+[a-f])[\da-f-]{8,}\b|\d{3,}x\d{3,}", re.IGNORECASE
)
_COLLECTION = re.compile(r"\.([ct]sv|jsonl|ndjson|parquet|xlsx?|ods|xml\S*\.(bz2|gz))\b", re.I)
_EXTENSION = re.compile(r"\.[a-z][a-z\d]{0,7}(\.(gz|bz2|xz))?$", re.IGNORECASE)
_FIELD = re.compile(r"\{([^{}]*)\}|\*")


def with_years(sources: Sequence[Source]) -> list[Source]:
    """Give each source the year in its name, or else in its nearest folder's or archive's."""
    years = _evident_years([source.name for source in sources])
    if not any(years.values()):
        return list(sources)
    trusted = _trusted_folders(sources, years)

    def dated(source: Source) -> Source:
        *folders, own = _places(source.name)
        for place in (own, *filter(trusted.__contains__, reversed(folders))):
            if place in years:
                outer = {years[f] for f in folders if f in trusted and years[f]}
                if not years[place] or outer - {years[place]}:
                    break
                kind = "file" if place == own else "archive" if ARCHIVE.search(place) else "folder"
                return replace(source, year=str(years[place]), dated_by=f"the {kind} name")
        return source

    return [dated(source) for source in sources]


def _places(name: str) -> list[str]:
    """The path of each folder above a file, from the top, and then its own."""
    return [name[: slash.start()] for slash in re.finditer("/", name)] + [name]


def _evident_years(names: Sequence[str]) -> dict[str, int | None]:
    """The year of each file and folder whose name has any. With several, or a decade, None."""
    parts = {place: place.rpartition("/")[2] for name in names for place in _places(name)}
    legible = {part: _NO_DATE.sub(" ", part) for part in set(parts.values())}
    serial, files = _serial_slots(set(legible.values())), set(names)
    collections = {p for p, part in parts.items() if p not in files or _COLLECTION.search(part)}
    exports = _export_names({parts[place] for place in collections})
    years = {}
    for place, part in parts.items():
        if not (found := YEAR.search(text := legible[part])):
            continue
        if _DAY.search(text):
            if place in collections and part in exports:
                continue
        elif int(found[1]) < _EARLIEST_YEAR or serial & _slots(text, found):
            continue
        years[place] = only_year(_MOMENT.sub(r"\1", text))
    return years


def _export_names(parts: set[str]) -> set[str]:
    """On a folder, archive or table, a time of day tells when it was saved, not written.

    So does a day beside other words, unless it is one of a series.
    """
    dated = {part: day for part in parts if (day := _DAY.search(part))}
    series = defaultdict(set)
    for part, day in dated.items():
        series[part[: day.start()]].add(day[0])
    return {
        part
        for part, day in dated.items()
        if _MOMENT.search(part)
        or (len(series[part[: day.start()]]) == 1 and _EXTENSION.sub("", part) != day[0])
    }


def _shape(text: str) -> str:
    return _NUMBER.sub("0", text)


def _slots(part: str, number: re.Match[str]) -> set[tuple[str, str | None]]:
    """A number's place among names of one shape; and a long one's among all that start alike."""
    before, after = _shape(part[: number.start()]), _shape(part[number.end() :])
    return {(before, after), (before, None)} if len(number[0]) > 3 else {(before, after)}


def _serial_slots(parts: set[str]) -> set[tuple[str, str | None]]:
    """Where many numbers cannot be years, as in 1.txt to 9999.txt, 1984 is none either."""
    if not any(map(YEAR.search, parts)):
        return set()
    counts: Counter[tuple[str, str | None]] = Counter()
    others = counts.copy()
    for part in parts:
        for number in _NUMBER.finditer(part):
            if number[0].strip("0") and number[0] != "9999":  # these stand for "unknown"
                counts.update(slots := _slots(part, number))
                if (only_year(number[0]) or 0) < _EARLIEST_YEAR:
                    others.update(slots)
    return {slot for slot, count in others.items() if count >= _SERIAL_SHARE * counts[slot]}


def _trusted_folders(sources: Sequence[Source], years: Mapping[str, int | None]) -> set[str]:
    """A folder "2024" whose files name other years was only made in 2024."""
    files, dissenting = Counter[str](), Counter[str]()
    for source in sources:
        dated = [place for place in _places(source.name) if place in years]
        for place in dated:
            files[place] += place != source.name
            dissenting[place] += years[dated[-1]] not in (None, years[place])
    return {place for place, count in files.items() if dissenting[place] <= _DISSENT * count}


def with_fields(sources: Sequence[Source], pattern: str) -> list[Source]:
    """Take fields from the names that fit a pattern such as `{genre}/{year}-{speaker}`."""
    names = [name.strip() for name in _FIELD.findall(pattern) if name.strip()]
    if not names or len(set(names)) < len(names) or "file" in names:
        raise WsiError(
            f"{pattern!r} is no pattern for file names. Put each field in braces, once, as in "
            '{year}-{speaker}, and call none of them "file".'
        )
    expression = re.compile("(?:.*/)?" + "".join(_expressions(pattern)), re.IGNORECASE)

    def named(source: Source) -> Source:
        found = expression.fullmatch(_EXTENSION.sub("", source.name))
        if not (found := found or expression.fullmatch(source.name)):
            misfit = f"the name does not fit {pattern}, so no fields were taken from it."
            return replace(source, misfit=misfit)
        fields = dict(zip(names, map(str.strip, found.groups()), strict=True))
        year, dated_by = source.year, source.dated_by
        if date := find_column(fields, DATE):
            cell = fields.pop("year", None) or fields[date]
            year = str(year_of(cell) or early_year(date, cell.lstrip("0")) or "")
            dated_by = "the name pattern"
        elif year in fields.values():  # the number has turned out to be something else
            year = ""
        return replace(source, fields=tuple(fields.items()), year=year, dated_by=dated_by)

    found = [named(source) for source in sources]
    if all(source.misfit for source in found):
        raise WsiError(
            f"No file's name fits {pattern}; the first is {sources[0].name}. "
            "Change the pattern, and write * for any part that is no field."
        )
    return found


def _expressions(pattern: str) -> Iterator[str]:
    end = 0
    for field in _FIELD.finditer(pattern):
        yield re.escape(pattern[end : field.start()].replace("\\", "/"))
        name, end = (field[1] or "").strip(), field.end()
        if name.casefold() == "year":
            yield r"(\d{3,4})(?!\d{1,3}\b)"
        elif name.casefold() == "date":
            yield r"(\d{1,4}(?:[-_. ]\d{1,4}){2}|[^/]+?)"
        else:
            yield "([^/]+?)" if name else "[^/]*?"
    yield re.escape(pattern[end:])
