"""Tables of contexts, which come back with the same rows and the predictions beside them."""

from collections.abc import Sequence
from typing import Any

from wsi_core.numeric import slices
from wsi_core.progress import Progress, silent, tracked
from wsi_core.reading.contexts import ContextTable
from wsi_core.reading.predictions import with_predictions
from wsi_core.tagging.decisions import PREDICTIONS, Tag
from wsi_core.tagging.tagger import Tagger

_ROWS_AT_ONCE = 20_000


def tag_tables(
    tagger: Tagger, tables: Sequence[ContextTable], progress: Progress = silent
) -> tuple[dict[str, list[Any]], list[Tag]]:
    """The tables' columns, with predictions; and each row's tag."""
    contexts = [context for table in tables for context in table.contexts]
    by_word = sorted(range(len(contexts)), key=lambda row: contexts[row].word)
    parts, found = slices(len(contexts), _ROWS_AT_ONCE), dict[int, Tag]()
    for part in tracked(parts, len(parts), "Tagging", progress):
        rows = by_word[part]
        found.update(zip(rows, tagger.tag_contexts([contexts[row] for row in rows]), strict=True))
    tags = [found[row] for row in range(len(contexts))]
    rows_of = [
        (t.sense_id or "", t.label or "", t.confidence, " ".join(t.cues), t.note, t.pos)
        for t in tags
    ]
    answers = {name: [row[place] for row in rows_of] for place, name in enumerate(PREDICTIONS)}
    if tagger.entries:
        answers["entry"] = [tag.entry or "" for tag in tags]
    return with_predictions(tables, answers), tags
