"""A user's own word vectors, from word2vec's text or binary format."""

import lzma
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.text.spelling import fold
from wsi_core.text.vocabulary import Vocabulary

MAX_DIMENSIONS = 10_000
_LEAST_COVERAGE = 0.25  # of the mentions of content words
_LONGEST_LINE = 40 * MAX_DIMENSIONS
_TEXT_ROW = re.compile(rb"[^\0-\x08]*?\S((?:[ \t]+[-+]?\.?\d[-+.\deE]*+){2,}+)\s*")
_REMEDY = (
    "Give a file in word2vec's text or binary format, "
    "as gensim's save_word2vec_format writes it. A pickled model is never loaded."
)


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
    if not 2 <= dimensions <= MAX_DIMENSIONS:
        raise ValueError(f"its vectors have {dimensions} dimensions, not 2 to {MAX_DIMENSIONS}")

    index = {word: number for number, word in enumerate(words)}
    vectors = np.zeros((len(words), dimensions), np.float32)
    rows = _binary_rows(file, dimensions) if binary else _text_rows(chain([first], file))
    seen = 0
    for seen, (key, numbers) in enumerate(rows, start=1):
        word = key.decode(errors="replace")
        number = index.get(fold(word))
        if number is None or (word not in index and vectors[number].any()):
            continue
        if not binary and len(numbers.split()) > dimensions:  # a key such as "at home"
            continue
        vector = np.frombuffer(numbers, "<f4") if binary else np.array(numbers.split(), np.float32)
        if len(vector) != dimensions or not np.isfinite(vector).all():
            raise ValueError(f"vector {seen}, of {word!r}, is not {dimensions} finite numbers")
        vectors[number] = vector
    if expected not in (None, seen):
        raise ValueError(f"it announces {expected} words and holds {seen}")
    return vectors


def read_word2vec(path: Path, words: Sequence[str]) -> np.ndarray:
    """The vectors of the lower-case `words`, with zeros for those that the file lacks.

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


def vectors_for(vocabulary: Vocabulary, path: Path) -> np.ndarray:
    """A row for each term. A file that fits the corpus badly is refused."""
    first = vocabulary.first_word
    vectors, counts = read_word2vec(path, vocabulary.terms), vocabulary.counts[first:]
    vectors[:first] = 0
    known = vectors[first:].any(axis=1)
    if counts[known].sum() < _LEAST_COVERAGE * counts.sum():
        missing = ", ".join(vocabulary.names(first + np.flatnonzero(~known)[:3]))
        raise WsiError(
            f"{path} has vectors for only {counts[known].sum() / counts.sum():.0%} of the corpus's "
            f"words, and lacks {missing}. Give vectors in its language, whose keys are plain words."
        )
    return vectors
