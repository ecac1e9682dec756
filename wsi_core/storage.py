"""Arrays and JSON on disk. Nothing is ever pickled."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import numpy as np
import orjson
from numpy.typing import DTypeLike


def save_arrays(folder: Path, **arrays: np.ndarray) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def load_array(folder: Path, name: str) -> np.ndarray:
    """Map an array into memory, read-only, so that all readers share one copy."""
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))


@contextmanager
def array_writer(
    folder: Path, name: str, dtype: DTypeLike, shape: tuple[int, ...]
) -> Iterator[Any]:
    """Yield a function that appends rows to an array too large to hold in memory."""
    descr = np.lib.format.dtype_to_descr(np.dtype(dtype))
    header = {"descr": descr, "fortran_order": False, "shape": tuple(map(int, shape))}
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{name}.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        yield lambda rows: file.write(np.ascontiguousarray(rows, dtype=dtype).reshape(-1).data)


def join_arrays(parts: Sequence[Path], name: str, folder: Path) -> None:
    """Concatenate the array of this name in each of `parts`, one part in memory at a time."""
    first = load_array(parts[0], name)
    rows = sum(len(load_array(part, name)) for part in parts)
    with array_writer(folder, name, first.dtype, (rows, *first.shape[1:])) as append:
        for part in parts:
            append(load_array(part, name))


def offsets_of(lengths: Iterable[int] | np.ndarray) -> np.ndarray:
    """Where each of several runs starts when they are laid end to end, and where the last ends."""
    lengths = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def index_type(limit: int) -> type[np.integer]:
    """The smallest type that holds offsets up to `limit`."""
    return np.uint32 if limit < 2**32 else np.int64


def read_json(path: Path) -> Any:
    return orjson.loads(path.read_bytes())


def write_json(path: Path, value: object) -> None:
    """Replace a file in one step: a reader sees the old content or the new."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.write(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def flush_to_disk(folder: Path) -> None:
    """Make sure that a power cut cannot leave these files half written."""
    for path in folder.rglob("*.*"):
        with path.open("rb+") as file:
            os.fsync(file.fileno())


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a draft that becomes `folder` once it is whole. The first of two rivals wins."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(mkdtemp(prefix=f".{folder.name}.", dir=folder.parent))
    draft = scratch / folder.name  # unlike `scratch`, it has the user's usual permissions
    draft.mkdir()
    try:
        yield draft
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
