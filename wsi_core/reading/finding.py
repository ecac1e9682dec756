"""From what a person names (files, folders, globs, archives, URLs) to a list of files to read."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from wsi_core.errors import UnreadableFile, WsiError
from wsi_core.progress import Progress, silent
from wsi_core.reading import limits
from wsi_core.reading.archives import list_archive
from wsi_core.reading.file_names import with_years
from wsi_core.reading.source import ARCHIVE, Source

_CLUTTER = re.compile(r"\.|~\$|(__MACOSX|Thumbs\.db|desktop\.ini)$", re.IGNORECASE)
_SHOWN = 300  # characters


class MissingFile(WsiError):
    """Something that was taken for a path names nothing."""


def find_sources(inputs: Iterable[str | Path], *, progress: Progress = silent) -> list[Source]:
    """Every file that `inputs` name, once each, in an order that does not depend on theirs."""
    paths = sorted({path for given in inputs for path in _locate(str(given), progress)})
    prefixes = _prefixes({path if path.is_dir() else path.parent for path in paths})
    files: dict[str, Source] = {}
    visited: set[Path] = set()
    for path in paths:
        if path.is_dir():
            found = list(_walk(path, prefixes[path], visited))
        else:
            found = [(str(path), prefixes[path.parent] + path.name)]
        for file, name in found:
            real = os.path.realpath(file) if os.path.islink(file) else file  # noqa: PTH114
            files.setdefault(real, Source.of_file(real, name))
    sources = [member for source in files.values() for member in _members(source)]
    if not sources:
        names = ", ".join(path.name for path in paths) or "the input"
        raise WsiError(f"There are no files to read in {names}. Name a file or a folder of texts.")
    return with_years(sorted(sources, key=lambda source: source.name))


def _locate(given: str, progress: Progress) -> list[Path]:
    if re.match(r"https?://", given, re.IGNORECASE):
        from wsi_core.reading.downloads import download

        return [download(given, progress=progress)]
    # Windows' "Copy as path" puts quotation marks around a path.
    pattern = os.path.expanduser(given.strip('"'))  # noqa: PTH111 (Path fails on "~draft.txt")
    if os.path.exists(pattern):  # noqa: PTH110 (Path takes "" for the current folder)
        matches = [Path(pattern)]
        if not (matches[0].is_file() or matches[0].is_dir()):
            raise WsiError(f"{given} is a pipe or a device. Save its text to a file and name that.")
    else:
        matches = [Path(match) for match in glob.glob(pattern, recursive=True)]  # noqa: PTH207
        matches = [match for match in matches if not _is_left_out(match)]
    if not matches:
        shown = given if len(given) <= _SHOWN else given[:_SHOWN] + "…"
        raise MissingFile(f"There is no file or folder {shown!r}. Check the name and the folder.")
    return [
        path.resolve() if path.is_dir() else path.parent.resolve() / path.name for path in matches
    ]


def _is_left_out(match: Path) -> bool:
    """Whether a glob has matched something that the walk of a folder would pass over."""
    in_model = any(_is_model(folder) for folder in (match, *match.parents[:-1][:2]))
    return in_model or "__MACOSX" in match.parts or bool(_CLUTTER.match(match.name))


def _is_model(folder: Path) -> bool:
    return os.path.isfile(folder / "model.json")  # noqa: PTH113 (Path raises without permission)


def _prefixes(folders: set[Path]) -> dict[Path, str]:
    """For each folder, just enough of its path to tell it from the others."""
    roots = {
        folder: next(root for root in (*reversed(folder.parents), folder) if root in folders)
        for folder in folders
    }
    distinct = set(roots.values())
    depth = 0 if len(distinct) == 1 else 1
    while depth and len({root.parts[-depth:] for root in distinct}) < len(distinct):
        depth += 1
    return {
        folder: "".join(f"{part}/" for part in folder.parts[max(1, len(root.parts) - depth) :])
        for folder, root in roots.items()
    }


def _walk(folder: Path, prefix: str, visited: set[Path]) -> Iterator[tuple[str, str]]:
    """The path and the name of each file below `folder`. Links are followed, but only once."""
    if folder in visited:
        return
    visited.add(folder)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: (entry.is_symlink(), entry.name))
    except OSError:
        yield str(folder), prefix.rstrip("/")  # reading it will say why
        return
    for entry in entries:
        if _CLUTTER.match(entry.name):
            continue
        if entry.is_dir():
            inner = Path(entry).resolve()
            if not (_is_model(inner) or folder.is_relative_to(inner)):
                yield from _walk(inner, f"{prefix}{entry.name}/", visited)
        elif entry.is_file() or not Path(entry).exists():  # a broken link is worth a mention
            yield entry.path, prefix + entry.name


def _members(source: Source, depth: int = 0) -> list[Source]:
    """The files in an archive. Any other file, or a broken archive, stands for itself."""
    if not ARCHIVE.search(source.name):
        return [source]
    if depth == limits.ARCHIVE_DEPTH:
        return [replace(source, problem="it is nested in too many archives. Unpack it first.")]
    try:
        path, entries = list_archive(source)
    except UnreadableFile as error:
        return [replace(source, problem=str(error).removeprefix(f"{source.name}: "))]
    members = []
    for place, entry in enumerate(entries):
        parts = [part for part in re.split(r"[/\\]", entry.filename) if part.strip(".")]
        if entry.filename.endswith(("/", "\\")) or any(map(_CLUTTER.match, parts)):
            continue
        name = "/".join([source.name, *parts])
        stamp = f"{source.stamp}-{entry.CRC:08x}"
        members += _members(Source(name, entry.compress_size, stamp, path, place), depth + 1)
    return members or [replace(source, problem="the archive is empty. Leave it out.")]
