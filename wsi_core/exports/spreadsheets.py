"""A row for each sense, or for each line."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import msgspec
import numpy as np

from wsi_core.exports.parts import Body, Word
from wsi_core.inventory.entry import EntrySense
from wsi_core.inventory.kept import KeptCut
from wsi_core.senses.concordance import LINE_COLUMNS, concordance_row, concordance_rows
from wsi_core.storage.tables import TableFormat
from wsi_core.storage.workbooks import add_sheets, workbook

SENSE_COLUMNS = (
    *("word", "sense_id", "label", "definition", "pos", "parent", "count", "share"),
    *("words", "examples", "method", "model", "model_id"),
    *("synonyms", "phrase", "patterns", "sampled_from", "entry", "dictionary"),
)
_MARKED_COLUMNS = (*LINE_COLUMNS, "confidence", "labelled", "starred", "note", "entry")
_ENCODER = msgspec.json.Encoder()


def render_senses(word: Word) -> list[bytes]:
    entry, model = word.entry, word.about.model
    rows = [
        (
            *(entry.word, sense.id, sense.label, sense.definition, sense.pos, sense.parent),
            *(sense.count, round(sense.share, 6), ", ".join(sense.words)),
            "\n".join(example.text for example in sense.examples),
            *(entry.encoder or entry.method, model["name"], model["id"]),
            *(", ".join(sense.synonyms), sense.phrase),
            "\n".join(f"{p.text} ({p.relation}, {p.count})" for p in sense.patterns),
            entry.sampled_from or None,
            _entry_ids(sense),
            "\n".join(link.dictionary for link in sense.links),
        )
        for sense in entry.senses
    ]
    return [_ENCODER.encode_lines(rows)]


def _entry_ids(sense: EntrySense) -> str:
    return "\n".join(link.entry for link in sense.links)


def render_lines(word: Word) -> list[bytes]:
    linked = {sense.id: _entry_ids(sense) for sense in word.entry.senses}
    rows, sense = (*_corpus_lines(word), *_lost_lines(word)), LINE_COLUMNS.index("sense_id")
    return [_ENCODER.encode_lines([(*row, linked.get(row[sense], "")) for row in rows])]


def _corpus_lines(word: Word) -> Iterator[tuple[Any, ...]]:
    cut, corpus = word.cut, word.corpus
    if cut is None or corpus is None:
        return
    size, sampled_from = len(cut.line_senses), word.entry.sampled_from
    sample = f"one of a sample of {size:,} lines in {sampled_from:,}" * bool(sampled_from)
    marks = (cut.labelled, cut.starred) if isinstance(cut, KeptCut) else np.zeros((2, size))
    for row, *remarks in zip(
        concordance_rows(cut, corpus, cut.induction.mentions, cut.line_senses),
        cut.line_confidences.astype(float).round(3).tolist(),
        *(mark.astype(int).tolist() for mark in marks),
        strict=True,
    ):
        yield *row.values(), *remarks, sample if row["sense_id"] else "no sense"


def _lost_lines(word: Word) -> Iterator[tuple[Any, ...]]:
    entry = word.entry
    names, stars = {sense.number: (sense.id, sense.label) for sense in entry.senses}, {*entry.stars}
    for key in word.cut.lost_lines if isinstance(word.cut, KeptCut) else entry.labels:
        line, sense = entry.lines[key], names.get(entry.labels[key], ("", ""))
        marks = 1, 1, int(key in stars), "not among the model's lines"
        yield *concordance_row(entry.word, *sense, line).values(), *marks


def _rows(body: Body) -> Iterator[list[Any]]:
    return map(msgspec.json.decode, body.sections[0])


def _format(body: Body) -> TableFormat:
    """The file's name decides, because Excel refuses a file that is not what its name says."""
    return TableFormat.of(f"table.{body.suffix}", "csv")


def frame_csv(file: BinaryIO, body: Body) -> None:
    _format(body).write_rows(file, SENSE_COLUMNS, _rows(body))


def frame_xlsx(file: BinaryIO, body: Body) -> None:
    model = dict(body.about.model)
    facts = {"program": body.about.program, "cut": body.about.cut}
    facts |= model.pop("settings") | {f"model {name}": value for name, value in model.items()}
    with workbook(file) as book:
        add_sheets(book, "Senses", SENSE_COLUMNS, _rows(body))
        add_sheets(book, "About", ("setting", "value"), facts.items())


def frame_lines(file: BinaryIO, body: Body) -> None:
    _format(body).write_rows(file, _MARKED_COLUMNS, _rows(body))
