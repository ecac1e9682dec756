"""Data frames in, and data frames out, with the columns of the files that the commands write."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wsi_core.progress import Progress
from wsi_core.reading.columns import LABEL, find_column, plain_name
from wsi_core.reading.contexts import ContextTable, is_context_table, read_contexts
from wsi_core.reading.memory import ROW, Held
from wsi_core.reading.records import as_cell
from wsi_core.tagging.decisions import PREDICTIONS, Tag
from wsi_core.tagging.notices import foreign_text
from wsi_core.tagging.tables import tag_tables
from wsi_core.tagging.tagger import Tagger
from wsi_core.text.language import Language
from wsi_core.text.targets import with_checked_targets

_SENSES = ("predictsenseid", "predictsenseids", "predictlabel")
_PEEKED = 100  # rows


def tag_frame(
    tagger: Tagger, held: Held, text_column: str | None, progress: Progress
) -> tuple[pd.DataFrame, list[str]]:
    """A table of contexts filled in, or else a row for each mention; and what to beware of."""
    model = tagger.model
    if text_column is None and held.first and _is_context_table(held):
        frame, table = context_frame(held, language=model.vocabulary.language)
        notices = table.notices() + foreign_text(model, [line.text for line in table.contexts])
        return with_answers(frame, table, tag_tables(tagger, [table], progress)[0], {}), notices
    texts = held.texts(text_column)
    frame = _mentions(texts, tagger.tag_texts(texts, progress))
    index = held.given.index if held.is_pandas else pd.RangeIndex(len(texts))
    return frame.set_axis(index[frame[ROW].to_numpy()]), foreign_text(model, texts)


def _is_context_table(held: Held) -> bool:
    with Held.whole(held.first[:_PEEKED]).as_file() as source:
        return is_context_table(source)


def _mentions(texts: Sequence[str], tags: Sequence[Sequence[Tag]]) -> pd.DataFrame:
    rows = [
        (
            *(row, tag.start, tag.end, texts[row][tag.start : tag.end], tag.word),
            *(tag.sense_id, tag.label, tag.confidence, " ".join(tag.cues), tag.note, tag.pos),
        )
        for row, own in enumerate(tags)
        for tag in own
    ]
    columns = [ROW, "start", "end", "form", "word", *(f"predict_{name}" for name in PREDICTIONS)]
    return pd.DataFrame(rows, columns=columns).astype({ROW: np.int64})


def context_frame(
    given: Any, word: str | None = None, language: Language | None = None
) -> tuple[pd.DataFrame, ContextTable]:
    """A table of contexts, from a file or from memory: as its owner has it, and as it is read."""
    if isinstance(given, str | os.PathLike):
        frame = frame_of(table := read_contexts(Path(given).expanduser(), word=word))
    else:
        held = given if isinstance(given, Held) else Held.whole(given)
        with held.as_file() as source:
            frame, table = held.frame(), read_contexts(source, word=word)
    return frame, with_checked_targets(table, language)


def frame_of(table: ContextTable) -> pd.DataFrame:
    return pd.DataFrame(table.rows, columns=list(table.columns))


def with_answers(
    frame: pd.DataFrame,
    table: ContextTable,
    columns: Mapping[str, list[Any]],
    labels: Mapping[str, Any],
) -> pd.DataFrame:
    """The frame, with the predictions among `columns`. No sense is a missing value."""
    answers = {
        name: [labels.get(cell, cell or None) for cell in cells]
        if plain_name(name) in _SENSES
        else cells
        for name, cells in columns.items()
        if name not in table.columns or name.casefold().startswith("predict_")
    }
    return frame.assign(**answers).astype({"predict_confidence": float})


def own_labels(frame: pd.DataFrame) -> dict[str, Any]:
    """The labels that are numbers, by how they are read, so that they can go back as numbers."""
    names = {str(column): column for column in frame.columns}
    column = find_column(names, LABEL)
    labels = frame[names[column]].dropna().tolist() if column else []
    return {as_cell(label): label for label in labels if isinstance(label, int | float)}
