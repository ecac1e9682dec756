"""Splitting UTF-8 into tokens, a whole block at a time.

A token is a run of letters, digits and combining marks, or any one other visible character.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wsi_core.numeric import offsets_of
from wsi_core.reading.documents import Annotation
from wsi_core.text.language import REACH, SEPARATOR

SUPPLIED = "\t"  # joins a written form to its supplied lemma
_SPACE, _LETTER, _SIGN, _SIGN_TAIL = range(4)
_LONGEST_TOKEN = 2**16 - 1  # in bytes
_MARGIN = SEPARATOR.encode() * REACH


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if category[0] in "LMN" or character in "_\u00ad\u200c\u200d\u2060":
        return _LETTER
    return _SIGN if category[0] in "PS" or character in (SEPARATOR, "\n") else _SPACE


_ASCII_KINDS = bytes(_kind(chr(byte)) for byte in range(128)).ljust(256, b"\0")


@dataclass(frozen=True)
class Block:
    """Several texts as one string of bytes, with the tokens that their files supplied."""

    data: bytes
    text_starts: np.ndarray  # in bytes
    spans: np.ndarray  # (supplied tokens, 2), in bytes
    lemmas: Sequence[str]
    tags: Sequence[str]

    @classmethod
    def of(cls, texts: Sequence[str], annotations: Sequence[Annotation | None]) -> "Block":
        encoded = [text.replace(SEPARATOR, " ").encode(errors="replace") for text in texts]
        starts = offsets_of(len(data) + 1 for data in encoded)[:-1] + REACH
        spans, lemmas, tags = [np.empty((0, 2), np.int64)], list[str](), list[str]()
        for data, start, annotation in zip(encoded, starts, annotations, strict=True):
            if annotation and len(annotation.spans):
                spans.append(start + character_starts(data)[np.asarray(annotation.spans)])
                lemmas += annotation.lemmas
                tags += annotation.tags
        joined = b"".join([_MARGIN, SEPARATOR.encode().join(encoded), _MARGIN])
        return cls(joined, starts, np.concatenate(spans), lemmas, tags)


@dataclass(frozen=True)
class Tokens:
    """Token `i` is `spellings[forms[i]]`, and takes `lengths[i]` bytes from `starts[i]`."""

    starts: np.ndarray
    lengths: np.ndarray
    forms: np.ndarray
    spellings: pa.Array
    tags: np.ndarray  # indexes into `tag_names`, where 0 is no tag
    tag_names: list[str]


def character_starts(data: bytes | np.ndarray) -> np.ndarray:
    """The byte offset of each character, and of the end."""
    return np.append(np.flatnonzero(np.frombuffer(data, np.uint8) & 0xC0 != 0x80), len(data))


def _byte_kinds(data: bytes) -> np.ndarray:
    codes = np.frombuffer(data, np.uint8)
    kinds = np.frombuffer(bytearray(data).translate(_ASCII_KINDS), np.uint8)
    wide = np.flatnonzero(codes >= 0x80)
    if len(wide):
        # The bytes outside ASCII are valid UTF-8 by themselves.
        points = np.frombuffer(codes[wide].tobytes().decode().encode("utf-32-le"), np.uint32)
        seen = np.flatnonzero(np.bincount(points))
        table = np.zeros(seen[-1] + 1, np.uint8)
        table[seen] = [_kind(chr(point)) for point in seen]
        first = codes[wide] >= 0xC0
        spread = table[points][np.cumsum(first) - 1]
        kinds[wide] = np.where((spread == _SIGN) & ~first, _SIGN_TAIL, spread)
    # "won't" holds no "won". Other apostrophes divide: "bank's", "l'eau".
    for ending in (b"n't", "n’t".encode()):
        found = np.flatnonzero(codes == ending[1]) - 1
        for step, byte in enumerate(ending):
            found = found[codes[found + step] == byte]
        found = found[kinds[found + len(ending)] != _LETTER]
        kinds[found[:, None] + np.arange(len(ending))] = _LETTER
    return kinds


def tokenize(block: Block) -> Tokens:
    kinds = _byte_kinds(block.data)
    opens = np.ones(len(kinds) + 1, bool)
    opens[1:-1] = ((kinds[1:] != kinds[:-1]) | (kinds[1:] == _SIGN)) & (kinds[1:] != _SIGN_TAIL)
    opens[block.spans] = True
    bounds = np.flatnonzero(opens)
    runs = pa.LargeStringArray.from_buffers(
        len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(block.data)
    )
    visible = np.flatnonzero(kinds[bounds[:-1]] != _SPACE)
    starts, ends = bounds[visible], bounds[1:][visible]
    written = runs.take(visible)
    tags, tag_names = np.zeros(len(starts), np.uint16), [""]
    if len(block.spans):
        written, tags, tag_names = _annotate(block, written, starts, ends)
    encoded = written.dictionary_encode()
    lengths = np.minimum(ends - starts, _LONGEST_TOKEN).astype(np.uint16)
    return Tokens(starts, lengths, encoded.indices.to_numpy(), encoded.dictionary, tags, tag_names)


def _annotate(
    block: Block, written: pa.Array, starts: np.ndarray, ends: np.ndarray
) -> tuple[pa.Array, np.ndarray, list[str]]:
    """Give each token the lemma and tag of the supplied token that has the same span."""
    import pyarrow.compute as pc

    supplied = np.minimum(np.searchsorted(block.spans[:, 0], starts), len(block.spans) - 1)
    same = (block.spans[supplied, 0] == starts) & (block.spans[supplied, 1] == ends)
    chosen = np.where(same, supplied + 1, 0)
    lemmas = pa.array(["", *block.lemmas], pa.large_string()).take(chosen)
    joined = pc.binary_join_element_wise(written, lemmas, pa.scalar(SUPPLIED, pa.large_string()))
    tags = pa.array(["", *block.tags]).dictionary_encode()
    return (
        pc.if_else(pc.equal(lemmas, ""), written, joined),
        tags.indices.to_numpy()[chosen].astype(np.uint16),
        tags.dictionary.to_pylist(),
    )
