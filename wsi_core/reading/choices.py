"""What a person says about reading their files, handed to the sources that it concerns."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

from wsi_core.errors import UnreadableFile, WsiError
from wsi_core.reading.columns import TextColumnNeeded, find_column, plain_name
from wsi_core.reading.dates import LATEST_YEAR
from wsi_core.reading.encodings import codec_named
from wsi_core.reading.file_names import with_fields
from wsi_core.reading.formats import is_table
from wsi_core.reading.source import Source
from wsi_core.reading.tables import column_names

type TextColumns = str | Sequence[str] | Mapping[str, str] | None

_EVERY_FILE = "*"
_MOST_OPENED = 40
_TABLE_NAME = re.compile(r"\.([ct]sv|jsonl?|parquet|xlsx?|ods)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Choices:
    """`text_column` is `NAME` or `FILE=NAME`, a list of those, or a mapping of files to names."""

    text_column: TextColumns = None
    encoding: str | None = None
    name_pattern: str | None = None
    years_from: int | None = None  # two-digit years lie in the hundred years from this one

    @property
    def stored_text_column(self) -> TextColumns:
        """As JSON can hold it, and the same however a single name was given."""
        given = self.text_column
        if isinstance(given, Mapping):
            return {str(files): column for files, column in given.items()} or None
        names = [given] if isinstance(given, str) else list(given or ())
        return names[0] if len(names) == 1 else names or None

    def applied_to(self, sources: Sequence[Source]) -> list[Source]:
        if self.years_from is not None and not 1000 <= self.years_from <= LATEST_YEAR:
            raise WsiError(
                f"The earliest year (--years-from) is {self.years_from}. "
                "Give a whole year, such as 1930."
            )
        if self.encoding or self.years_from:
            encoding = codec_named(self.encoding) if self.encoding else ""
            sources = [replace(s, encoding=encoding, years_from=self.years_from) for s in sources]
        if self.name_pattern:
            sources = with_fields(sources, self.name_pattern)
        if not (wishes := _wishes(self.stored_text_column, sources)):
            return list(sources)
        for files, column in wishes:
            _check_column([s for s in sources if _is_named(s, files)], files, column)
        return [
            replace(s, text_columns=tuple(name for files, name in wishes if _is_named(s, files)))
            for s in sources
        ]


def encoded_file(path: str | Path, encoding: str | None, name: str | None = None) -> Source:
    """One file, to be read in an encoding that a person may have chosen."""
    return replace(Source.of_file(path, name), encoding=codec_named(encoding) if encoding else "")


def table_columns(sources: Sequence[Source]) -> dict[str, list[str]]:
    """The columns to choose from, by table. Of very many files, only the likeliest are opened."""
    tables = {}
    likeliest = sorted(
        sources, key=lambda source: (not _TABLE_NAME.search(source.name), -source.size)
    )
    for source in filter(is_table, likeliest[:_MOST_OPENED]):
        with suppress(UnreadableFile):
            if len(columns := column_names(source)) > 1:
                tables[source.name] = columns
    return tables


def _wishes(given: TextColumns, sources: Sequence[Source]) -> list[tuple[str, str]]:
    """Pairs of files and their column, with those for every file last."""
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        pairs = []
        for typed in filter(None, [given] if isinstance(given, str) else given or ()):
            files, _, column = typed.rpartition("=")
            has_file = files and any(_is_named(source, files) for source in sources)
            pairs.append((files, column) if has_file else (_EVERY_FILE, typed))
    return sorted(pairs, key=lambda pair: pair[0] == _EVERY_FILE)


def _is_named(source: Source, files: str) -> bool:
    """By its name in the report, by its path, by the end of either, or by a glob."""
    if files in (_EVERY_FILE, source.name):
        return True
    files, path = Path(files).as_posix(), Path(source.path).as_posix()
    return any(fnmatch(f"/{name}", f"*/{files.lstrip('/')}") for name in (source.name, path))


def _check_column(sources: Iterable[Source], files: str, column: str) -> None:
    """Some table must have it. The others are left to their own obvious column."""
    seen: dict[str, None] = {}
    first, is_any_table = "", False
    for source in filter(is_table, sources):
        is_any_table = True
        with suppress(UnreadableFile):  # the report will name it
            seen |= dict.fromkeys(column_names(source))
            first = first or source.name
            if column in seen or find_column(seen, [plain_name(column)]):
                return
    if seen:
        raise TextColumnNeeded(
            f"{first}: there is no column {column!r}. "
            f"Choose the text column (--text-column) from: {', '.join(list(seen)[:30])}.",
            list(seen),
        )
    if files != _EVERY_FILE and not is_any_table:
        raise WsiError(
            f"No table among the inputs is called {files}. Check the text column (--text-column)."
        )
    if not is_any_table:
        raise WsiError(
            "No input is a table, so none has columns. Leave out the text column (--text-column)."
        )
