"""One file to read, wherever it is."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

ARCHIVE = re.compile(r"\.(zip|tar|tgz|tbz2?|txz)(\.(gz|bz2|xz))?$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Source:
    """One file to read, on disk or inside an archive."""

    name: str  # for people: relative, with forward slashes
    size: int  # bytes as stored
    stamp: str  # changes when the content does
    path: str
    member: int | None = None  # its place in the zip at `path`
    year: str = ""
    encoding: str = ""  # the user's choice, in place of detection
    problem: str = ""  # why it cannot be read, if that is known already
    dated_by: str = ""  # what gave the year, for the report
    fields: tuple[tuple[str, str], ...] = ()  # those that the user's pattern finds in the name
    misfit: str = ""  # for the report, if the name does not fit that pattern
    text_columns: tuple[str, ...] = ()  # the user's choices: the first that a table has is read
    years_from: int | None = None  # the user's choice of the earliest two-digit year

    @classmethod
    def of_file(cls, path: str | Path, name: str | None = None) -> "Source":
        name = _printable(name or Path(path).name)
        try:
            status = os.stat(path)  # noqa: PTH116 (a Path for each of 100,000 files is slow)
        except OSError as error:
            problem = f"it cannot be opened ({error.strerror}). Check the name and the folder."
            return cls(name, 0, "", str(path), problem=problem)
        # Copying can preserve the modification time, but not the time of the last change.
        stamp = f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"
        return cls(name, status.st_size, stamp, str(path))

    @property
    def meta(self) -> dict[str, str]:
        """What the file's name and place say about its documents."""
        parents = self.name.split("/")[:-1]
        folders = [part for part in parents if not ARCHIVE.search(part)]
        meta = {"file": self.name}
        if parents:
            meta["folder"] = "/".join(folders) or ARCHIVE.sub("", parents[-1])
        meta.update(self.fields)
        if self.year:
            meta["year"] = self.year
        return meta


def _printable(name: str) -> str:
    """A file name in a legacy encoding reaches Python with lone surrogates in it."""
    return name.encode(errors="replace").decode()
