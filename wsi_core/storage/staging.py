"""Where a build works until its model is whole, and what lets a stopped build go on."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import filelock

from wsi_core.errors import LostCluster, WsiError
from wsi_core.storage.files import flush_to_disk, read_json, write_json


class _Taken(WsiError):
    """The folder is another build's, so it must not be cleared."""


class Staging:
    """Each stage makes one subfolder of `data`. A journal lists those that are safely on disk."""

    def __init__(self, folder: Path, background: Executor) -> None:
        self.folder, self.data = folder, folder / "data"
        self._journal, self._background = folder / "journal.json", background
        self._plan, self._done = "", list[str]()
        self._records: list[Future[None]] = []

    def follow(self, *plan: object) -> None:
        """Say all that decides the result. What another plan left is thrown away."""
        self._plan = hashlib.sha256(repr(plan).encode()).hexdigest()
        if self._journal.exists() and self.data.exists():
            self._done = read_json(self._journal).get(self._plan, [])
        if not self._done:
            self._journal.unlink(missing_ok=True)
            shutil.rmtree(self.data, ignore_errors=True)

    def stage(self, name: str, make: Callable[[Path], None]) -> None:
        if name not in self._done:
            shutil.rmtree(self.data / name, ignore_errors=True)
            (self.data / name).mkdir(parents=True)
            make(self.data / name)
            self._done.append(name)
            # The next stage need not wait for the disk.
            self._records.append(self._background.submit(self._record, self._done.copy()))

    def _record(self, done: list[str]) -> None:
        flush_to_disk(self.data / done[-1])
        write_json(self._journal, {self._plan: done})

    def survives(self, error: Exception) -> bool:
        """Whether there is finished work, and this error has nothing to do with it."""
        is_outside = not self._plan or isinstance(error, LostCluster | MemoryError)
        return is_outside and self._journal.exists()

    def settle(self) -> None:
        """Wait until every finished stage is on disk."""
        for record in self._records:
            record.result()


def staging_folder(out: Path) -> Path:
    """Beside `out`, unless a rename cannot lead from there into it."""
    inside = out.is_dir() and (os.path.ismount(out) or not os.access(out.parent, os.W_OK))
    return (out if inside else out.parent) / f".{out.name}.building"


@contextmanager
def lock_place(out: Path) -> Iterator[None]:
    """Keep every other process from writing a model to `out`."""
    folder = staging_folder(out)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / "lock", timeout=0).acquire()
    except filelock.Timeout:
        raise _Taken(f"Another build is writing {out}. Wait for it, or stop it.") from None
    try:
        with lock:
            yield
    finally:
        if {path.name for path in folder.glob("*")} <= {"lock"}:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def open_staging(out: Path) -> Iterator[Staging]:
    """The place to build the model `out`. Only a build stopped from outside leaves it."""
    folder, background = staging_folder(out), ThreadPoolExecutor(1)
    staging = Staging(folder, background)
    try:
        with lock_place(out), background:
            yield staging
    except _Taken:
        raise
    except Exception as error:
        if not staging.survives(error):
            shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise WsiError(
                f"The model cannot be written to {out} ({error.strerror or error}). Check the free "
                "disk space and the permissions, or choose another folder. Nothing was lost."
            ) from error
        raise
    shutil.rmtree(folder, ignore_errors=True)
