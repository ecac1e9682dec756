"""Files and folders that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from glob import escape
from pathlib import Path
from secrets import token_hex
from socket import gethostname
from tempfile import TemporaryFile
from typing import Any, BinaryIO
from zlib import crc32

import msgspec

from wsi_core.errors import WsiError

to_json = msgspec.json.Encoder(enc_hook=lambda array: array.tolist()).encode


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """A free name beside `path`, cleared afterwards. So is any that a killed process left."""
    import psutil

    machine = crc32(gethostname().encode())  # a cluster shares folders, but not process ids
    stem = f".{path.name[:40]}.draft-{machine:x}-"
    for left in path.parent.glob(f"{escape(stem)}*"):
        owner = left.name.removeprefix(stem).partition("-")[0]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            _remove(left)
    draft = path.with_name(f"{stem}{os.getpid()}-{token_hex(4)}")
    try:
        yield draft
    finally:
        _remove(draft)


@contextmanager
def new_file(path: str | Path) -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` once it is whole. After a failure, the old one stays.

    It has no name while it is written, so a process that is killed leaves nothing behind.
    """
    path = Path(path).expanduser()
    if path.is_dir():
        raise WsiError(f"{path} is a folder. Give the name of a file to write.")
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as device:
            yield device
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryFile(dir=path.parent) as unnamed, _draft_of(path) as draft:
            yield unnamed
            unnamed.seek(0)
            with draft.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, draft)  # a private file stays private
                shutil.copyfileobj(unnamed, file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        if error.errno and Path(error.filename or path).parent == path.parent:
            error.filename = str(path)
        raise


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a draft that becomes `folder` once it is whole. The first of two rivals wins."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _draft_of(folder) as draft:
        draft.mkdir()
        yield draft
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise


def flush_to_disk(folder: Path) -> None:
    """Make sure that a power cut cannot leave these files half written."""
    for path in folder.rglob("*.*"):
        with path.open("rb+") as file:
            os.fsync(file.fileno())


def read_json(path: Path) -> Any:
    return msgspec.json.decode(path.read_bytes())


def write_json(path: Path, value: object) -> None:
    with new_file(path) as file:
        file.write(to_json(value))
