"""Uploaded files, kept on disk for as long as someone holds on to them."""

import re
import shutil
import time
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from wsi_core.errors import WsiError
from wsi_core.storage.home import cache_folder

_FORGOTTEN_SECONDS = 24 * 3600
_BUNDLE = re.compile(r"\.\d+-files$")


class Upload:
    """A folder of files, under the names and subfolders that the browser gave."""

    def __init__(self, files: Iterable[tuple[str, BytesIO]]) -> None:
        uploads = cache_folder() / "uploads"
        try:
            uploads.mkdir(parents=True, exist_ok=True)
            for folder in uploads.iterdir():  # what a killed server left
                if time.time() - folder.stat().st_mtime > _FORGOTTEN_SECONDS:
                    shutil.rmtree(folder, ignore_errors=True)
            self._scratch = TemporaryDirectory(dir=uploads, ignore_cleanup_errors=True)
            self.folder = Path(self._scratch.name)
            for name, content in files:
                for member, data in _members(name, content.getbuffer()):
                    self._place(member).write_bytes(data)
            if len(tops := list(self.folder.iterdir())) == 1 and tops[0].is_dir():
                self.folder = tops[0]  # so that files get the names that its path would give
        except OSError as error:
            raise WsiError(
                f"The upload cannot be stored in {uploads} ({error.strerror}). "
                "Make room on that disk, or give the files' path instead."
            ) from error

    def _place(self, name: str) -> Path:
        """Inside the folder whatever the name, and never over another file."""
        safe = re.sub(r'[\x00-\x1f<>:"|?*]', "_", name)
        parts = [part for part in re.split(r"[/\\]", safe) if part.strip(". ")]
        path = self.folder.joinpath(*parts or ["upload"])
        path.parent.mkdir(parents=True, exist_ok=True)
        stem, dot, suffixes = path.name.partition(".")
        names = (f"{stem} ({n}){dot}{suffixes}" if n > 1 else path.name for n in count(1))
        return next(place for place in map(path.with_name, names) if not place.exists())


def _members(name: str, data: memoryview) -> Iterator[tuple[str, memoryview]]:
    """The file itself, or those that assets/bundle.js joined after a line of names and sizes."""
    if not _BUNDLE.search(name):
        yield name, data
        return
    line_end = re.search(b"\n", data)
    start = line_end.end() if line_end else 0
    try:
        index = msgspec.json.decode(data[:start], type=list[tuple[str, int]])
    except msgspec.DecodeError:
        index = []
    if start + sum(size for _, size in index) != len(data):
        raise WsiError(f"{name} did not arrive whole. Remove it, and upload it again.")
    for member, size in index:
        yield member, data[start : start + size]
        start += size
