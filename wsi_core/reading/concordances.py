"""Tables that have each line in three cells: the left side, the word, and the right side."""

import re
from collections import Counter
from collections.abc import Sequence

from wsi_core.reading.columns import find_column
from wsi_core.reading.documents import Context
from wsi_core.reading.labels import clean_labels

_PARTS = (
    ("left", "leftcontext", "contextleft", "before", "pre"),
    ("form", "kwic", "hit", "node", "keyword", "match", "word"),
    ("right", "rightcontext", "contextright", "after", "post"),
)
_GUARD = re.compile(r"^'(?=[=+\-@])")  # which keeps a spreadsheet from running the cell
_QUERY = re.compile(r'"?(.+?)"?(?:(?<=[a-z"])/[A-Z]+)?', re.DOTALL)  # "Apple", or run/VERB


def concordance_columns(columns: Sequence[str]) -> list[str]:
    """The three, in the order of the text; or none."""
    found = [column for names in _PARTS if (column := find_column(columns, names))]
    return found if len(found) == len(_PARTS) else []


def joined_line(word: str, left: str, form: str, right: str, label: str | None) -> Context:
    """Our exports keep the spaces round the word; other programs drop them."""
    left, form, right = (_GUARD.sub("", cell) for cell in (left, form.strip(), right))
    left += " " * (left[-1:].isalnum() or left.endswith(tuple(".,;:!?")))
    right = " " * right[:1].isalnum() + right
    word = query[1] if (query := _QUERY.fullmatch(word)) else form.lower()
    span = (len(left), len(left) + len(form)) if form else None
    return Context(word, left + form + right, span, label)


def unlike_their_ids(contexts: Sequence[Context], ids: Sequence[str]) -> list[int]:
    """The rows, from 0, whose label and sense id do not go together in most other rows."""
    senses = zip(contexts, clean_labels(ids), strict=True)
    pairs = {row: (c.word, sense, c.label) for row, (c, sense) in enumerate(senses) if sense}
    label_of: dict[tuple[str, str], str | None] = {}
    id_of: dict[tuple[str, str | None], str] = {}
    for (word, sense, label), _ in Counter(pairs.values()).most_common():
        label_of.setdefault((word, sense), label)
        id_of.setdefault((word, label), sense)
    return [
        row
        for row, (word, sense, label) in pairs.items()
        if label and (label_of[word, sense], id_of[word, label]) != (label, sense)
    ]
