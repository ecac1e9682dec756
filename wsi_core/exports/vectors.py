"""Formats for programs that work with vectors and word clusters."""

import re
from typing import BinaryIO

from wsi_core.exports.parts import Body, Word, join
from wsi_core.inventory.entry import EntrySense
from wsi_core.storage.files import to_json

PROJECTOR_FILES = {"vectors.tsv": "", "metadata.tsv": "sense\tword\tlabel\tcount\tshare\n"}
_SEPARATORS = re.compile(r"[\s,:]")


def _numbers(sense: EntrySense, separator: bytes) -> bytes:
    array = to_json(sense.coordinates.astype(float).round(6))
    return array[1:-1].replace(b",", separator) + b"\n"


def render_word2vec(word: Word) -> list[bytes]:
    return [
        b"".join(
            "_".join(sense.id.split()).encode() + b" " + _numbers(sense, b" ")
            for sense in word.entry.senses
        )
    ]


def frame_word2vec(file: BinaryIO, body: Body) -> None:
    (section,) = body.sections
    width = section.readline().count(b" ")
    count = 1 + sum(1 for _ in section)
    section.seek(0)
    join(file, f"{count} {width}\n", section)


def render_projector(word: Word) -> list[bytes]:
    senses = word.entry.senses
    metadata = (
        f"{s.id}\t{word.entry.word}\t{' '.join(s.label.split())}\t{s.count}\t{s.share:.4f}\n"
        for s in senses
    )
    return [b"".join(_numbers(sense, b"\t") for sense in senses), "".join(metadata).encode()]


def render_sensegram(word: Word) -> list[bytes]:
    headword, rows = re.sub("[,:]", "_", word.entry.word), []
    for sense in word.entry.senses:
        weighted = sorted(zip(sense.similarities, sense.words, strict=False), reverse=True)
        # SenseGram averages a cluster's vectors with these weights, so they must be positive.
        cluster = (f"{_SEPARATORS.sub('_', w)}:{max(weight, 1e-4):.4f}" for weight, w in weighted)
        rows.append(f"{headword}\t{sense.number}\t{', '.join(cluster)}\t\n")
    return ["".join(rows).encode()]


def frame_sensegram(file: BinaryIO, body: Body) -> None:
    join(file, "word\tcid\tcluster\tisas\n", *body.sections)
