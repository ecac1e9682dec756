"""A word's lines, filtered and sorted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wsi_core.caching import cached_while_alive
from wsi_core.errors import WsiError
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Cut
from wsi_core.senses.frames import Frame
from wsi_core.senses.induction import Induction
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexed import Mentions
from wsi_core.text.spelling import SEPARATOR

LINE_COLUMNS = ("word", "sense_id", "label", "left", "form", "right", "source", "copies")
ORDERS = {
    "typical": "Most typical",
    "left": "Words to the left",
    "right": "Words to the right",
    "corpus": "Corpus order",
    "random": "Random",
}
_SEARCHED_BYTES = 120  # a side: about what a line shows
_SORTED_TOKENS = 3
_SORTED_BYTES = 16  # of each token
_PARAGRAPH_END = re.compile(f"[\n{SEPARATOR}]")
_LOWER = np.frombuffer(bytes(range(256)).lower(), np.uint8)


@dataclass(frozen=True)
class LineQuery:
    sense: int | None = None  # its number; 0 for the lines that have no sense
    leaf: int | None = None
    search: str = ""  # in the line or its source, in any case
    form: str = ""
    capitalised: bool | None = None
    order: str = "typical"
    pattern: str = ""  # its key


def select_lines(
    cut: Cut, corpus: Corpus | None, query: LineQuery, among: np.ndarray | None = None
) -> np.ndarray:
    """Indexes into the cut's mentions. Lines given as `among` keep their order by default."""
    if query.order not in ORDERS:
        raise WsiError(f"Lines have no order {query.order!r}. Choose from: {', '.join(ORDERS)}.")
    induction, mentions = cut.induction, cut.induction.mentions
    wanted = np.ones(len(mentions), bool)
    if query.sense is not None:
        wanted &= cut.numbers(cut.line_senses) == query.sense
    if query.leaf is not None:
        wanted &= induction.leaves == query.leaf
    if query.form:
        forms, indexes = mentions.forms
        wanted &= np.array([form == query.form for form in forms], bool)[indexes]
    if query.capitalised is not None:
        wanted &= mentions.capitals == query.capitalised
    if query.pattern:
        wanted &= induction.frames.lines_of(Frame.named(query.pattern, induction.frames.vocabulary))
    if query.search.strip():
        wanted &= _containing(mentions, corpus, query.search.strip().casefold())
    if among is not None and query.order == "typical":
        return among[wanted[among]]
    if among is not None:
        wanted &= np.isin(np.arange(len(mentions)), among)
    lines = _ordered(induction, query.order)
    lines = lines[wanted[lines]]
    if query.order == "typical":  # the senses take turns, so that the first page shows them all
        lines = lines[np.argsort(_ranks_within(cut.line_senses[lines]), kind="stable")]
    return lines


def _ranks_within(groups: np.ndarray) -> np.ndarray:
    """How many earlier entries are in the same group as each."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty(len(groups), int)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


@cached_while_alive
def _ordered(induction: Induction, order: str) -> np.ndarray:
    mentions = induction.mentions
    if order == "typical":  # a document's second line waits for every other document's first
        lines = np.argsort(~induction.fits, kind="stable")
        return lines[np.argsort(_ranks_within(mentions.passages[lines]), kind="stable")]
    if order in ("left", "right"):
        steps = range(_SORTED_TOKENS, 0, -1)
        offsets = (-step if order == "left" else mentions.width - 1 + step for step in steps)
        return np.lexsort([_spellings(mentions, offset) for offset in offsets])
    if order == "random":
        return np.random.default_rng(0).permutation(len(mentions))
    return np.arange(len(mentions))


def _spellings(mentions: Mentions, offset: int) -> np.ndarray:
    """The token at this distance from each mention, as a key to sort by."""
    text, steps = mentions.text, np.arange(_SORTED_BYTES)
    tokens = mentions.positions + offset
    letters = text.data.take(text.starts[tokens][:, None] + steps, mode="clip")
    return (
        (_LOWER[letters] * (steps < text.lengths[tokens][:, None])).view(f"S{len(steps)}").ravel()
    )


@cached_while_alive
def _containing(mentions: Mentions, corpus: Corpus | None, needle: str) -> np.ndarray:
    decode, reach = mentions.text.decode, _SEARCHED_BYTES

    def has_needle(start: int, end: int) -> bool:
        if needle not in (around := decode(start - reach, end + reach)).casefold():
            return False
        if not _PARAGRAPH_END.search(around):
            return True
        left = _PARAGRAPH_END.split(decode(start - reach, end))[-1]
        return needle in (left + _PARAGRAPH_END.split(decode(end, end + reach))[0]).casefold()

    in_text = np.fromiter(map(has_needle, *(side.tolist() for side in mentions.byte_spans)), bool)
    if corpus is None:
        return in_text
    documents, inverse = np.unique(corpus.document_of(mentions.positions), return_inverse=True)
    in_source = [needle in corpus.source(document).casefold() for document in documents.tolist()]
    return in_text | np.array(in_source, bool)[inverse]


def concordance_row(
    word: str, sense_id: str, label: str, line: Context, copies: int = 1
) -> dict[str, Any]:
    """One line, as every table of lines has it."""
    return dict(
        zip(LINE_COLUMNS, (word, sense_id, label, *line.parts, line.source, copies), strict=True)
    )


def concordance_rows(
    cut: Cut, corpus: Corpus | None, mentions: Mentions, senses: np.ndarray
) -> Iterator[dict[str, Any]]:
    """Some mentions, perhaps in a corpus, each with its index into the cut."""
    names = [*((sense.id, sense.label) for sense in cut), ("", "")]
    quoted = corpus.quote(mentions) if corpus else mentions.sentences()
    lines = zip(quoted, senses.tolist(), mentions.copies.tolist(), strict=True)
    for line, sense, copies in lines:
        sense_id, label = names[sense]
        yield concordance_row(cut.word, sense_id, label, line, copies)
