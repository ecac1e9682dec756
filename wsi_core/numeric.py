"""The few operations on arrays that every layer needs."""

from collections.abc import Iterable

import numpy as np


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length 1. A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-12)[..., None]


def cosines(vectors: np.ndarray) -> np.ndarray:
    """Of each row with each."""
    directions = unit(vectors)
    return directions @ directions.T


def offsets_of(lengths: Iterable[int] | np.ndarray) -> np.ndarray:
    """Where each of several runs starts when they are laid end to end, and where the last ends."""
    lengths = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ragged_ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of several ranges, end to end, and which range each is from."""
    sizes = (ends - starts).astype(np.int64)
    owners = np.arange(len(sizes)).repeat(sizes)
    return np.arange(len(owners)) + (starts - offsets_of(sizes)[:-1])[owners], owners


def index_type(limit: int) -> type[np.integer]:
    """The smallest type that holds offsets up to `limit`."""
    return np.uint32 if limit < 2**32 else np.int64


def slices(length: int, size: int = 4000) -> list[slice]:
    """Batches, which bound memory."""
    return [slice(start, start + size) for start in range(0, length, size)]


def split_by_cost(items: np.ndarray, costs: np.ndarray) -> list[np.ndarray]:
    """Runs of items whose costs add up to about 1."""
    return np.split(items, np.flatnonzero(np.diff(np.cumsum(costs).astype(int))) + 1)
