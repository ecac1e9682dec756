"""Results that are computed once for every row, and kept on disk."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from training.rows import Rows
from training.steps import log, mixed_precision, side_by_side
from wsi_core.storage.files import read_json, write_json

_ROWS = 16
_NOTED_EVERY = 250  # batches


def mapped(path: Path, shape: tuple[int, ...]) -> torch.Tensor:
    """A file of bfloat16 numbers."""
    numbers = np.memmap(path, np.int16, "r+" if path.exists() else "w+", shape=shape)
    return torch.from_numpy(numbers).view(torch.bfloat16)


def filled(journal: Path, rows: Rows, fill: Callable[[slice], None]) -> None:
    """Call `fill` on all the rows that an earlier run did not get to."""

    def without_gradients(part: slice) -> None:
        with torch.no_grad(), mixed_precision():
            fill(part)

    parts, first = rows.slices(_ROWS), read_json(journal) if journal.exists() else 0
    with side_by_side() as each:
        for done, _ in enumerate(each(without_gradients, parts[first:]), first + 1):
            if done % _NOTED_EVERY == 0 or done == len(parts):
                write_json(journal, done)
                log.info("%s: %d of %d", journal.stem, done, len(parts))
