"""A user's own word vectors, from word2vec's text or binary format, or from gensim."""

import lzma
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.reading.source import Source
from wsi_core.text.spelling import fold
from wsi_core.text.vocabulary import Vocabulary

MAX_DIMENSIONS = 10_000
_LEAST_COVERAGE = 0.25  # of the mentions of content words
_NAMED = 20  # words without a vector
_LONGEST_LINE = 40 * MAX_DIMENSIONS
_TEXT_ROW = re.compile(rb"[^\0-\x08]*?\S((?:[ \t]+[-+]?\.?\d[-+.\deE]*+){2,}+)\s*")
_REMEDY = (
    "Give a file in word2vec's text or binary format, "
    "as gensim's save_word2vec_format writes it. A pickled model is never loaded."
)


class _Matrix:
    """A row for each of some words. A key in their own case beats the first in any other."""

    def __init__(self, words: Sequence[str], dimensions: int) -> None:
        if not 2 <= dimensions <= MAX_DIMENSIONS:
            raise ValueError(f"its vectors have {dimensions} dimensions, not 2 to {MAX_DIMENSIONS}")
        self.vectors = np.zeros((len(words), dimensions), np.float32)
        self._words, self._rows = words, defaultdict[str, list[int]](list)
        for row, word in enumerate(words):
            self._rows[fold(word)].append(row)

    def rows_for(self, key: str) -> list[int]:
        rows = self._rows.get(fold(key), ())
        return [row for row in rows if self._words[row] == key or not self.vectors[row].any()]

    def fill(self, rows: list[int], vector: np.ndarray, number: int, key: str) -> None:
        if len(vector) != (dimensions := self.vectors.shape[1]) or not np.isfinite(vector).all():
            raise ValueError(f"vector {number}, of {key!r}, is not {dimensions} finite numbers")
        self.vectors[rows] = vector


def _text_rows(lines: Iterator[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """The first word of each line, and the rest: its numbers, unless the key has spaces."""
    for line in lines:
        if line.strip():
            word, *rest = line.split(maxsplit=1)
            yield word, b"".join(rest)


def _binary_rows(file: BinaryIO, dimensions: int) -> Iterator[tuple[bytes, bytes]]:
    row = re.compile(rb"\n?([^ \n]+) (.{%d})" % (4 * dimensions), re.DOTALL)
    rest = b""
    while len(rest) < _LONGEST_LINE and (block := file.read(1 << 20)):
        rest, at = rest + block, 0
        while found := row.match(rest, at):
            yield found[1], found[2]
            at = found.end()
        rest = rest[at:]
    if rest.strip():
        raise ValueError("it ends in the middle of a vector")


def _read(file: BinaryIO, words: Sequence[str]) -> np.ndarray:
    first = file.readline(_LONGEST_LINE).removeprefix(b"\xef\xbb\xbf")
    if header := re.fullmatch(rb"\s*(\d+)\s+(\d+)\s*", first):
        expected, dimensions = map(int, header.groups())
        body = file.tell()
        first = file.readline(_LONGEST_LINE)
        binary = not _TEXT_ROW.fullmatch(first)
        if binary:
            file.seek(body)
    elif row := _TEXT_ROW.fullmatch(first):  # GloVe's files have no header
        expected, dimensions, binary = None, len(row[1].split()), False
    else:
        raise ValueError("it starts with neither a count of words nor a vector")

    matrix = _Matrix(words, dimensions)
    rows = _binary_rows(file, dimensions) if binary else _text_rows(chain([first], file))
    seen = 0
    for seen, (key, numbers) in enumerate(rows, start=1):
        word = key.decode(errors="replace")
        if not (wanted := matrix.rows_for(word)):
            continue
        if not binary and len(numbers.split()) > dimensions:  # a key such as "at home"
            continue
        vector = np.frombuffer(numbers, "<f4") if binary else np.array(numbers.split(), np.float32)
        matrix.fill(wanted, vector, seen, word)
    if expected not in (None, seen):
        raise ValueError(f"it announces {expected} words and holds {seen}")
    return matrix.vectors


def read_word2vec(path: Path, words: Sequence[str]) -> np.ndarray:
    """The vectors of `words`, with zeros for those that the file lacks.

    "Paris" stands in for "paris" unless the file has both. The file may be compressed. Only the
    rows of `words` are parsed and kept, so a file of millions of words costs little.
    """
    from gensim.utils import open as open_compressed

    try:
        with open_compressed(path.resolve(), "rb") as file:
            vectors = _read(file, words)
    except (ValueError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise WsiError(f"Cannot read the vectors in {path}: {error}. {_REMEDY}") from error
    return vectors


def read_keyed(keyed: Any, words: Sequence[str]) -> np.ndarray:
    """The same from gensim's `KeyedVectors`."""
    try:
        matrix = _Matrix(words, keyed.vector_size)
        for place, key in enumerate(keyed.index_to_key):
            if isinstance(key, str) and (wanted := matrix.rows_for(key)):
                matrix.fill(wanted, keyed.vectors[place], place + 1, key)
    except ValueError as error:
        raise WsiError(f"Cannot use the KeyedVectors: {error}. Train or load them anew.") from error
    return matrix.vectors


@dataclass(frozen=True, eq=False)
class OwnVectors:
    name: str
    stamp: object  # changes when the vectors do
    origin: Any  # a path, or `KeyedVectors`

    @classmethod
    def of(cls, given: Any) -> "OwnVectors":
        """A file, `KeyedVectors`, or a gensim model that has some."""
        if isinstance(given, str | PathLike):
            if not (path := Path(given).expanduser()).is_file():
                raise WsiError(f"There is no file of vectors {path}. Check the path.")
            return cls(path.name, Source.of_file(path.resolve()), path)
        keyed = getattr(given, "wv", given)
        if not hasattr(keyed, "index_to_key"):
            raise WsiError(
                f"Cannot take vectors from an object of the type {type(given).__name__}. "
                "Give gensim's KeyedVectors, or the path of a word2vec file."
            )
        keys, numbers = repr(keyed.index_to_key).encode(), np.ascontiguousarray(keyed.vectors)
        return cls("KeyedVectors", (zlib.crc32(keys), zlib.crc32(numbers.data)), keyed)

    def fitted_to(self, vocabulary: Vocabulary) -> np.ndarray:
        """A row for each term. Vectors that fit the corpus badly are refused."""
        read = read_word2vec if isinstance(self.origin, Path) else read_keyed
        vectors = read(self.origin, vocabulary.terms)
        vectors[: vocabulary.first_word] = 0
        if (found := Coverage.of(vocabulary, vectors)).share_of_mentions < _LEAST_COVERAGE:
            raise WsiError(
                f"{self.name} has vectors for only {found.share_of_mentions:.0%} of the corpus's "
                f"words, and lacks {', '.join(found.missing[:3])}. Give vectors in its language, "
                "whose keys are plain words."
            )
        return vectors


@dataclass(frozen=True)
class Coverage:
    """How many of a corpus's content words have a vector."""

    covered: int
    words: int
    share_of_mentions: float
    missing: list[str]  # the commonest of the rest

    @classmethod
    def of(cls, vocabulary: Vocabulary, vectors: np.ndarray) -> "Coverage":
        terms = vocabulary.by_frequency
        known, counts = np.asarray(vectors.any(axis=1))[terms], vocabulary.counts[terms]
        share = float(1 - counts[~known].sum() / max(1, counts.sum()))
        missing = vocabulary.names(terms[~known][:_NAMED])
        return cls(int(known.sum()), len(terms), round(share, 4), missing)

    def __str__(self) -> str:
        return (
            f"Your vectors cover {self.covered:,} of the corpus's {self.words:,} content words, "
            f"and {self.share_of_mentions:.1%} of their mentions."
        ) + f" The commonest without one: {', '.join(self.missing[:5])}." * bool(self.missing)
