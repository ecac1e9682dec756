"""Splitting UTF-8 into tokens, a whole block at a time.

A token is a run of letters, digits and combining marks, or any one other visible character.
Some signs join two runs, as in "o'clock" and "col·legi". A token with a supplied lemma is whole.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from wsi_core.numeric import offsets_of
from wsi_core.reading.documents import Annotation
from wsi_core.text.language import Language
from wsi_core.text.spelling import APOSTROPHES, REACH, SEPARATOR

SUPPLIED = "\t"  # joins a written form to its supplied lemma
_SPACE, _LETTER, _SIGN_TAIL, _SIGN, _INNER_SIGN = range(5)
_LONGEST_TOKEN = 2**16 - 1  # in bytes
_MARGIN = SEPARATOR.encode() * REACH


def _kind(character: str, language: Language) -> int:
    if language.is_letter(character):
        return _LETTER
    if character in language.inner_signs:
        return _INNER_SIGN
    is_visible = unicodedata.category(character)[0] in "PSN" or character in (SEPARATOR, "\n")
    return _SIGN if is_visible else _SPACE


@cache
def _ascii_kinds(language: Language) -> bytes:
    return bytes(_kind(chr(byte), language) for byte in range(128)).ljust(256, b"\0")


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


def _byte_kinds(data: bytes, language: Language) -> np.ndarray:
    codes = np.frombuffer(data, np.uint8)
    kinds = np.frombuffer(bytearray(data).translate(_ascii_kinds(language)), np.uint8)
    wide = np.flatnonzero(codes >= 0x80)
    if len(wide):
        # The bytes outside ASCII are valid UTF-8 by themselves.
        points = np.frombuffer(codes[wide].tobytes().decode().encode("utf-32-le"), np.uint32)
        seen = np.flatnonzero(np.bincount(points))
        table = np.zeros(seen[-1] + 1, np.uint8)
        table[seen] = [_kind(chr(point), language) for point in seen]
        first = codes[wide] >= 0xC0
        spread = table[points][np.cumsum(first) - 1]
        kinds[wide] = np.where((spread >= _SIGN) & ~first, _SIGN_TAIL, spread)
    return kinds


def _runs(data: bytes, bounds: np.ndarray) -> pa.Array:
    return pa.LargeStringArray.from_buffers(
        len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(data)
    )


def _joining_signs(
    data: bytes, bounds: np.ndarray, kinds: np.ndarray, language: Language
) -> np.ndarray:
    """Which runs are signs that make one word of those on either side. `kinds` is of each run."""
    signs = np.flatnonzero(kinds == _INNER_SIGN)
    signs = signs[(kinds[signs - 1] == _LETTER) & (kinds[signs + 1] == _LETTER)]
    runs = _runs(data, bounds)
    triples = zip(*(runs.take(signs + step).to_pylist() for step in (-1, 0, 1)), strict=True)
    joins = [
        sign not in APOSTROPHES or language.joins(left, right) for left, sign, right in triples
    ]
    return signs[np.array(joins, bool)]


def _bounds(block: Block, kinds: np.ndarray, language: Language) -> np.ndarray:
    """Where each token or stretch of space starts, and where the last ends."""
    opens = np.ones(len(kinds) + 1, bool)
    opens[1:-1] = ((kinds[1:] != kinds[:-1]) | (kinds[1:] >= _SIGN)) & (kinds[1:] != _SIGN_TAIL)
    bounds = np.flatnonzero(opens)
    signs = _joining_signs(block.data, bounds, kinds[bounds[:-1]], language)
    if not len(block.spans):
        return np.delete(bounds, [signs, signs + 1])
    opens[bounds[[signs, signs + 1]]] = False
    if language.keeps_supplied_whole:
        first, end = block.spans[np.fromiter(map(bool, block.lemmas), bool)].T
        depths = np.bincount(first, minlength=len(opens)) - np.bincount(end, minlength=len(opens))
        opens &= np.cumsum(depths) == 0
    opens[block.spans] = True
    return np.flatnonzero(opens)


def tokenize(block: Block, language: Language) -> Tokens:
    kinds = _byte_kinds(block.data, language)
    bounds = _bounds(block, kinds, language)
    visible = np.flatnonzero(kinds[bounds[:-1]] != _SPACE)
    starts, ends = bounds[visible], bounds[1:][visible]
    written = _runs(block.data, bounds).take(visible)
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
