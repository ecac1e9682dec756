"""Open a source as bytes or as text, whatever it is packed in."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import IO, Any

from wsi_core.errors import UnreadableFile, WsiError
from wsi_core.reading import limits
from wsi_core.reading.encodings import encoding_of, undecodable
from wsi_core.reading.source import Source

HEAD = 4 * limits.MEGABYTE

_PACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
_PACKED = re.compile(rb"\x1f\x8b|BZh(?=[1-9](1AY&SY|\x17rE8P))|\xfd7zXZ\x00")
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


class Stream(io.BufferedReader):
    """The unpacked bytes of a source. `head` holds the first few megabytes, without using them."""

    def __init__(self, raw: io.RawIOBase, buffer_size: int, source: Source) -> None:
        super().__init__(raw, buffer_size)
        self.head = self.peek()
        self.is_short = len(self.head) < buffer_size  # then `head` is all of it
        plain_name = re.sub(r"\.(gz|bz2|xz)$", "", source.name.lower())
        self.suffix = os.path.splitext(plain_name)[1]  # noqa: PTH122 (it runs for every file)
        self.losses: list[str] = []  # what a reader left out, each as a sentence for the report
        self.chosen_encoding = source.encoding
        self._encoding: str | None = None

    @property
    def encoding(self) -> str:
        self._encoding = self._encoding or encoding_of(self.head, self.chosen_encoding)
        return self._encoding

    def lose(self, what: str) -> None:
        """Note a loss, once however often it happens."""
        if what not in self.losses:
            self.losses.append(what)

    def share_read(self, size: int) -> float:
        """About how much has been used of a source that is stored in `size` bytes."""
        if self.closed:
            return 1.0
        if isinstance(self.raw, _Metered):
            return self.raw.stored_for(unused=len(self.peek())) / size
        return min(self.tell() / max(size, 1), 1.0)

    def opening(self, size: int = HEAD) -> str:
        """The start of the text, to tell what kind of file this is."""
        return self.head[:size].decode(self.encoding, "ignore")

    def text(self) -> io.TextIOWrapper:
        """The text, with every kind of line end as a line feed."""
        return io.TextIOWrapper(self, self.encoding)

    def whole(self) -> bytes:
        """All the bytes, for a format that cannot be streamed."""
        if self.is_short:
            return self.head
        data = self.read(limits.WHOLE_FILE + 1)
        if len(data) > limits.WHOLE_FILE:
            raise limits.too_large("the file", limits.WHOLE_FILE)
        return data

    def whole_text(self) -> str:
        return io.TextIOWrapper(io.BytesIO(self.whole()), self.encoding).read()

    @contextmanager
    def random_access(self) -> Iterator[IO[bytes]]:
        """The bytes as a file that can seek. Packed ones pass through a temporary file."""
        if self.seekable():
            yield self
            return
        import shutil
        import tempfile

        with tempfile.SpooledTemporaryFile(16 * HEAD) as copy:
            shutil.copyfileobj(self, copy)
            copy.seek(0)
            yield copy


class _Metered(io.RawIOBase):
    """Passes unpacked bytes on, and stops when they are out of all proportion."""

    def __init__(self, unpacked: IO[bytes], stored_so_far: Callable[[], int]) -> None:
        self._unpacked, self._stored_so_far, self._count = unpacked, stored_so_far, 0

    def readable(self) -> bool:
        return True

    def stored_for(self, unused: int) -> float:
        """The stored bytes behind all that was passed on, but for its last `unused` bytes."""
        return self._stored_so_far() * (1 - unused / self._count)

    def readinto(self, buffer: Any) -> int:
        data = self._unpacked.read(len(buffer))
        buffer[: len(data)] = data
        self._count += len(data)
        limits.check_unpacked(self._count, self._stored_so_far())
        return len(data)


@contextmanager
def opened(source: Source) -> Iterator[Stream]:
    """Open `source`. Whatever goes wrong while it is read becomes an error that names it."""
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(_open(source, stack))
            if not stream.head:
                raise UnreadableFile("the file is empty. Leave it out, or save it again.")
            yield stream
    except WsiError as error:
        error.args = (f"{source.name}: {error}",)
        raise
    except (OSError, UnicodeError, *_DAMAGE) as error:
        raise UnreadableFile(f"{source.name}: {_explain(error)}") from error


def damaged(kind: str = "the file") -> UnreadableFile:
    return UnreadableFile(f"{kind} is damaged or cut short. Download, copy or save it again.")


def bounded_lines[AnyStr: (bytes, str)](file: IO[AnyStr]) -> Iterator[AnyStr]:
    while line := file.readline(limits.RECORD):
        if len(line) == limits.RECORD:
            raise limits.too_large("one line", limits.RECORD)
        yield line


def _open(source: Source, stack: ExitStack) -> Stream:
    if source.problem:
        raise UnreadableFile(source.problem)
    stored: Any
    if source.member is None:
        stored = stack.enter_context(io.FileIO(source.path))
    else:
        stored = stack.enter_context(_open_member(source.path, source.member))
    packed = _PACKED.match(stored.read(10))
    stored.seek(0)
    if source.member is None and not packed:
        return Stream(stored, min(HEAD, max(source.size + 1, 8192)), source)
    unpacked = stack.enter_context(_PACKERS[packed[0]](stored)) if packed else stored
    return Stream(_Metered(unpacked, lambda: min(stored.tell(), source.size)), HEAD, source)


def _open_member(path: str, place: int) -> IO[bytes]:
    status = os.stat(path)  # noqa: PTH116
    archive = _zip(path, status.st_size, status.st_ctime_ns, status.st_mtime_ns, os.getpid())
    try:
        return archive.open(archive.infolist()[place])
    except (RuntimeError, IndexError) as error:
        raise UnreadableFile(
            "its archive has a password or an unusual compression. Unpack it first."
        ) from error


@lru_cache(maxsize=1)
def _zip(path: str, *version: int) -> zipfile.ZipFile:
    """Reading the directory again for each member would take quadratic time."""
    return zipfile.ZipFile(path)


def _explain(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return undecodable(error)
    if isinstance(error, UnicodeError):
        return f"its text cannot be decoded ({error}). Choose the encoding (--encoding)."
    if isinstance(error, OSError) and error.strerror:
        return f"it cannot be read ({error.strerror}). Check the file and its permissions."
    return str(damaged())
