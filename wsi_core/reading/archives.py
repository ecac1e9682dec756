"""List the members of zip and tar archives."""

import hashlib
import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from wsi_core.errors import UnreadableFile
from wsi_core.reading import limits
from wsi_core.reading.source import Source
from wsi_core.reading.streams import Stream, damaged, opened
from wsi_core.storage.files import new_file
from wsi_core.storage.home import cache_folder

_ENCRYPTED = 0x1  # among the flags of a zip entry


def list_archive(source: Source) -> tuple[str, list[zipfile.ZipInfo]]:
    """The path of a zip that holds the archive's files, and its entries.

    Members are read in any order and by several processes, which only a zip on disk allows. Any
    other archive is therefore copied into one, in the cache.
    """
    with opened(source) as stream:
        is_zip = stream.head.startswith(b"PK")
        path = source.path
        if not (is_zip and stream.seekable()):
            key = hashlib.sha256(ascii((source.path, source.member)).encode()).hexdigest()[:24]
            copy = cache_folder() / "archives" / f"{key}.zip"
            with new_file(copy) as file:
                (shutil.copyfileobj if is_zip else _repack)(stream, file)
            path = str(copy)
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
        limits.check_unpacked(sum(entry.file_size for entry in entries), source.size)
        return path, entries


def _repack(stream: Stream, file: IO[bytes]) -> None:
    unpacked = 0
    with tarfile.open(fileobj=stream, mode="r|") as tar, zipfile.ZipFile(file, "w") as archive:
        for entry in tar:
            if entry.isfile() and (content := tar.extractfile(entry)):
                unpacked += entry.size
                if entry.issparse():
                    limits.check_unpacked(unpacked, 0)
                name = entry.name.encode(errors="replace").decode()
                with archive.open(name, "w", force_zip64=True) as member:
                    shutil.copyfileobj(content, member)
        # tarfile takes a cut between members for the end. A whole archive has a second empty block.
        if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise damaged("the archive")
    while stream.read(limits.MEGABYTE):  # the checksum is at the very end
        pass


@contextmanager
def container(stream: Stream) -> Iterator[zipfile.ZipFile]:
    """The parts of a document that is a zip."""
    with stream.random_access() as file:
        check_container(file)
        with zipfile.ZipFile(file) as archive:
            if any(entry.flag_bits & _ENCRYPTED for entry in archive.infolist()):
                raise UnreadableFile("it has a password. Save a copy without it.")
            yield archive


def check_container(file: IO[bytes]) -> None:
    """Hold an Office file, which is a zip, to the limits of an archive."""
    if file.read(2) == b"PK":
        entries = zipfile.ZipFile(file).infolist()
        unpacked = sum(entry.file_size for entry in entries)
        limits.check_unpacked(unpacked, sum(entry.compress_size for entry in entries))
        if unpacked > limits.WHOLE_FILE:
            raise limits.too_large("its content", limits.WHOLE_FILE)
    file.seek(0)
