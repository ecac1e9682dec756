"""The lines to be labelled: a table of contexts, a list of lines, or any running text."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.numeric import slices
from wsi_core.reading.contexts import ContextTable, is_running_text, read_contexts
from wsi_core.reading.documents import Context
from wsi_core.reading.formats import read_source
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.report import Account, listed
from wsi_core.reading.source import Source
from wsi_core.reading.streams import opened
from wsi_core.senses.headword import Headword, scan_mentions
from wsi_core.supervised.features import vocabulary_of
from wsi_core.supervised.lines import LabelledLines, WordLines, headword_of
from wsi_core.text.locating import index_texts
from wsi_core.text.targets import with_checked_targets

_REACH = 400  # bytes a side, which is about as far as the classifier looks


def read_new_lines(
    path: str | Path | Source, labelled: LabelledLines, word: str | None = None
) -> ContextTable:
    """A table's rows, or a row for each mention of a labelled word in a text.

    A text file is a list if at least half of its lines have such a mention. Then the rest keep
    their rows too.
    """
    source = path if isinstance(path, Source) else Source.of_file(path)
    word = word or labelled.only_word
    if not is_running_text(source):
        return with_checked_targets(read_contexts(source, word=word))

    lines = _numbered_lines(source)
    found = _mentions(labelled, list(lines.values()))
    if lines and 2 * sum(map(bool, found)) >= len(lines):
        whole = ([Context(word or "", text)] for text in lines.values())
        rows = [own or line for own, line in zip(found, whole, strict=True)]
        return _table("line", list(lines), rows)

    account = Account()
    paragraphs = [part for own in read_source(source, account) for part in own.text.split("\n")]
    if not any(found := _mentions(labelled, paragraphs)):
        raise WsiError(
            f"{source.name} has no mention of a labelled word ({listed(list(labelled.words))}). "
            "Check that it is the right file."
        )
    table = _table("paragraph", range(1, len(paragraphs) + 1), found)
    return replace(table, losses=[f"{source.name}: {loss}" for loss in account.losses])


def _numbered_lines(source: Source) -> dict[int, str]:
    with opened(source) as stream:
        lines = stream.whole_text().split("\n") if kind_of(stream) == "plain" else []
    return {number: line.strip() for number, line in enumerate(lines, start=1) if line.strip()}


def _mentions(labelled: LabelledLines, texts: Sequence[str]) -> list[list[Context]]:
    """Those in each text, from left to right."""
    found: list[list[Context]] = [[] for _ in texts]
    headwords = list(map(_headword, labelled.words.values()))
    for batch in slices(len(texts)):
        text = index_texts(vocabulary_of(labelled.knowledge), texts[batch])
        placed: dict[int, Context] = {}
        for headword in headwords:
            mentions = scan_mentions(headword, text)
            for at, line in zip(mentions.positions, mentions.paragraphs(_REACH), strict=True):
                placed.setdefault(at, replace(line, word=headword.text))
        order = sorted(placed)
        for at, owner in zip(order, text.text_of(np.array(order, int)), strict=True):
            found[batch.start + owner].append(placed[at])
    return found


def _headword(lines: WordLines) -> Headword:
    """A single word also has the forms in its labelled lines, which the model may not know."""
    vocabulary = vocabulary_of(lines.knowledge)
    headword = headword_of(lines.word, vocabulary)
    if len(headword.slots) > 1:
        return headword
    forms = [form for form in lines.mentions.forms[0] if vocabulary.find(form) is None]
    return replace(headword_of("|".join([*forms, lines.word]), vocabulary), text=lines.word)


def _table(unit: str, numbers: Sequence[int], found: Sequence[list[Context]]) -> ContextTable:
    placed = [(number, line) for number, own in zip(numbers, found, strict=True) for line in own]
    rows = [
        [str(number), line.word, f"{line.start}-{line.end}" if line.span else "", line.text]
        for number, line in placed
    ]
    columns = (f"{unit}_number", "word", "positions", "context")
    return ContextTable(columns, rows, [line for _, line in placed])
