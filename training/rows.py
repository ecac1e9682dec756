"""Lines of word pieces, packed into rows of one length so that no arithmetic goes to padding."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch

from training.labelled import Sentence, Text, Token
from wsi_core.encoder.pieces import LOWER, Splitter

ROW = 64
_ROOM = ROW - 2  # for the start and end marks
_SHORTEST_JOINED = 20


def lines_of(texts: Iterable[Text], splitter: Splitter, random: Random) -> Iterator[Sentence]:
    """Short sentences are joined and long ones cut, as the windows around mentions will be."""
    for text in texts:
        line: Sentence = []
        length = 0
        for sentence in text:
            sizes = [len(splitter.cased(token.text)) for token in sentence]
            if line and length + sum(sizes) > random.randint(_SHORTEST_JOINED, _ROOM):
                yield line
                line, length = [], 0
            for token, size in zip(sentence, sizes, strict=True):
                if line and length + size > _ROOM:
                    yield line
                    line, length = [], 0
                if 0 < size <= _ROOM:
                    line.append(token)
                    length += size
        if line:
            yield line


@dataclass(frozen=True)
class Batch:
    ids: torch.Tensor  # (rows, ROW), as are the next three
    casings: torch.Tensor
    positions: torch.Tensor
    lines: torch.Tensor  # which line of its row a piece is in
    words: torch.Tensor  # the numbers of the marked words in these rows
    pieces: torch.Tensor  # their pieces, as indexes into the flattened rows
    owners: torch.Tensor  # each of those pieces' word, as an index into `words`

    def pooled(self, states: torch.Tensor) -> torch.Tensor:
        """(words, width): the mean of each word's pieces, from (pieces, width)."""
        sums = torch.zeros(len(self.words), states.shape[1]).index_add(
            0, self.owners, states.float()
        )
        return sums / torch.bincount(self.owners)[:, None]


@dataclass(frozen=True)
class Rows:
    cells: np.ndarray  # (rows, 5, ROW): id, casing, position, line, and marked word or -1

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def marks(self) -> np.ndarray:
        return self.cells[:, 4]

    @property
    def word_count(self) -> int:
        return int(self.marks.max()) + 1

    def batch(self, rows: np.ndarray | slice) -> Batch:
        ids, casings, positions, lines, marks = torch.tensor(
            self.cells[rows], dtype=torch.long
        ).unbind(1)
        (pieces,) = torch.where(marks.flatten() >= 0)
        words, owners = marks.flatten()[pieces].unique(return_inverse=True)
        return Batch(ids, casings, positions, lines, words, pieces, owners)

    def slices(self, size: int) -> list[slice]:
        return [slice(start, start + size) for start in range(0, len(self), size)]


def pack(
    lines: Sequence[Sentence], splitter: Splitter, is_marked: Callable[[Token], bool]
) -> tuple[Rows, list[Token]]:
    """The rows, and the tokens that `is_marked` accepts, which are numbered in the lines' order."""
    marked: list[Token] = []
    by_length = defaultdict(list)
    for line in lines:
        pieces = [(splitter.start, LOWER, -1)]
        for token in line:
            mark = len(marked) if is_marked(token) else -1
            marked += [token] * (mark >= 0)
            pieces += [(*piece, mark) for piece in splitter.cased(token.text)]
        by_length[len(pieces) + 1].append(np.array([*pieces, (splitter.end, LOWER, -1)], np.int32))
    random, rows = Random(0), []
    for same in by_length.values():
        random.shuffle(same)
    while any(by_length.values()):
        row, used = np.zeros((5, ROW), np.int32), 0
        row[3:] = -1
        while length := next((n for n in range(ROW - used, 0, -1) if by_length[n]), 0):
            cells = row[:, used : used + length]
            cells[[0, 1, 4]] = by_length[length].pop().T
            cells[2], cells[3] = np.arange(length), used
            used += length
        rows.append(row)
    random.shuffle(rows)
    return Rows(np.stack(rows)), marked
