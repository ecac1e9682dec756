"""Running text's tags as a table, built a column at a time."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsi_core.reading.documents import Context
from wsi_core.storage.tables import joined
from wsi_core.tagging.decisions import CLASS_NAMES, PREDICTIONS, Decisions
from wsi_core.tagging.pieces import Piece
from wsi_core.text.indexed import Mentions

_MENTION = ("file", "document", "title", "start", "end", "form", "word")
_CONTEXT = ("positions", "context")


def mention_table(
    decisions: Decisions, pieces: Sequence[Piece], terms: Sequence[str], with_context: bool
) -> pa.Table:
    """A row a mention. Text is held in dictionaries, so each distinct cell is handled once."""

    def repeated(values: Iterable[str | None], indexes: np.ndarray) -> pa.Array:
        return pa.DictionaryArray.from_arrays(indexes, _strings(values))

    texts, answers, choices = decisions.texts, decisions.answers, decisions.choices
    words, ids, labels, notes = (_strings(a[part] for a in answers) for part in range(4))
    columns = [
        repeated((piece.file for piece in pieces), texts),
        np.array([piece.number for piece in pieces])[texts],
        repeated((piece.document.meta.get("title") for piece in pieces), texts),
        *_places(decisions, pieces),
        _forms(decisions),
        *(pa.DictionaryArray.from_arrays(choices, cells) for cells in (words, ids, labels)),
        decisions.rounded_confidences,
        _cues(decisions.cues, terms),
        pa.DictionaryArray.from_arrays(choices, notes),
        repeated(CLASS_NAMES, decisions.classes),
    ]
    if decisions.entries is not None:
        columns.append(_strings(e.id if e else "" for e in decisions.entries).dictionary_encode())
    if with_context:
        lines = _sentences(decisions)
        columns.append(_strings(f"{line.start}-{line.end}" for line in lines).dictionary_encode())
        columns.append(_strings(line.text for line in lines).dictionary_encode())
    return pa.table(columns, column_names(with_context, decisions.entries is not None))


def column_names(with_context: bool, with_entries: bool) -> list[str]:
    return [
        *_MENTION,
        *(f"predict_{name}" for name in PREDICTIONS),
        *(["predict_entry"] if with_entries else ()),
        *(_CONTEXT if with_context else ()),
    ]


def _strings(values: Iterable[str | None]) -> pa.Array:
    return pa.array(list(values), pa.large_string()).fill_null("")


def _places(decisions: Decisions, pieces: Sequence[Piece]) -> tuple[np.ndarray, np.ndarray]:
    starts, ends = decisions.spans
    places = np.stack([starts, ends - 1])
    bounds = np.searchsorted(decisions.texts, np.arange(len(pieces) + 1)).tolist()
    for piece, first, end in zip(pieces, bounds, bounds[1:], strict=False):
        if piece.original:
            places[:, first:end] = piece.original_places(places[:, first:end])
    places += np.array([piece.offset for piece in pieces])[decisions.texts]
    return places[0], places[1] + 1


def _forms(decisions: Decisions) -> pa.Array:
    starts, ends = decisions.byte_spans
    lengths = ends - starts
    bounds = np.concatenate([[0], lengths.cumsum()])
    data = decisions.text.data[np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(lengths)]
    forms = pa.LargeStringArray.from_buffers(len(starts), pa.py_buffer(bounds), pa.py_buffer(data))
    return forms.dictionary_encode()


def _cues(cues: np.ndarray, terms: Sequence[str]) -> pa.Array:
    seen = np.bincount(cues.ravel(), minlength=1) > 0
    names = _strings(terms[term] if term else "" for term in np.flatnonzero(seen).tolist())
    columns = [names.take(column) for column in (seen.cumsum() - 1)[cues.T]]
    return pc.utf8_rtrim(joined(columns, " "), " ")


def _sentences(decisions: Decisions) -> list[Context]:
    widths, lines = decisions.lasts - decisions.firsts + 1, dict[int, Context]()
    for width in np.unique(widths).tolist():
        rows = np.flatnonzero(widths == width)
        sentences = Mentions(decisions.text, decisions.firsts[rows], width).sentences()
        lines.update(zip(rows.tolist(), sentences, strict=True))
    return [lines[row] for row in range(len(widths))]
