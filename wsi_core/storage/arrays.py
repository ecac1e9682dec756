"""Arrays on disk. Nothing is ever pickled."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike


def save_arrays(folder: Path, **arrays: np.ndarray) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        with (folder / f"{name}.npy").open("wb") as file:
            # Handed the file itself, NumPy would report a full disk without saying so.
            np.save(SimpleNamespace(write=file.write), array, allow_pickle=False)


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
