"""Labels and words as people type them into a table."""

import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import normalize

_MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null", "<na>", "n.a.", "#ref!", "#value!"}


def unified(cells: Iterable[str]) -> list[str]:
    """Give "river", "River " and "river." the spelling that most of them have. So too 1 and 1.0."""
    written = [" ".join(cell.split()) for cell in cells]
    commonest: dict[str, str] = {}
    spelling = {
        cell: commonest.setdefault(_plain(cell), cell) for cell, _ in Counter(written).most_common()
    }
    return [spelling[cell] for cell in written]


def clean_labels(cells: Iterable[str | None]) -> list[str | None]:
    """One spelling for each sense, and None for the usual ways of leaving a label out."""
    labels = unified(cell or "" for cell in cells)
    return [None if is_missing(label) else label for label in labels]


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in _MISSING


def word_list(typed: str) -> list[str]:
    return [word.strip() for word in typed.split(",") if word.strip()]


def _plain(cell: str) -> str:
    return re.sub(r"(?<=\w)\.0?$", "", normalize("NFKC", cell).casefold())
