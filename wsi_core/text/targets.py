"""Checking that the positions in a table of contexts point at a form of their word."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

from wsi_core.reading.contexts import ContextTable
from wsi_core.reading.documents import Context
from wsi_core.text.language import Language
from wsi_core.text.locating import locate, vocabulary_of_texts
from wsi_core.text.spelling import fold

_WORD = re.compile(r"\w+")
_QUERY = re.compile(r'[|*"/]')  # as our own concordances name "colour|color" or "run/VERB"
_STEM = 3  # letters
_DETECTED_FROM = 200  # contexts


def with_checked_targets(table: ContextTable, language: Language | None = None) -> ContextTable:
    """Positions that point at another word move to the nearest mention, and get a note.

    Without a mention they stay, since the dictionary may lack the form.
    """
    doubtful = {
        row: context
        for row, context in enumerate(table.contexts)
        if context.span
        and not _QUERY.search(context.word)
        and not fold(context.parts[1]).startswith(fold(context.word))
    }
    if not doubtful:
        return table
    texts = [context.text for context in table.contexts[:_DETECTED_FROM]]
    language = language or Language.english_or_detected(texts)
    forms = _forms({(c.word, c.parts[1]) for c in doubtful.values()}, language)
    doubtful = {row: c for row, c in doubtful.items() if (c.word, c.parts[1]) not in forms}
    forms = _forms(
        {(c.word, w) for c in doubtful.values() for w in _WORD.findall(c.text)}, language
    )
    contexts, notes = list(table.contexts), dict(table.notes)
    for row, context in doubtful.items():
        word, written = context.word, context.parts[1]
        if fold(written)[:_STEM] == fold(word)[:_STEM] and len(written) <= len(word) + _STEM:
            continue  # a form that the dictionary lacks
        notes[row] = f"the positions point at “{written}”"
        if spans := [m.span() for m in _WORD.finditer(context.text) if (word, m[0]) in forms]:
            start, end = min(spans, key=lambda span: abs(span[0] - context.start))
            contexts[row] = replace(context, span=(start, end))
            notes[row] += f"; took the nearest mention, at {start}-{end}"
    return replace(table, contexts=contexts, notes=notes)


def _forms(pairs: Iterable[tuple[str, str]], language: Language) -> set[tuple[str, str]]:
    """The pairs of a word and a written form in which one is a form of the other."""
    if not (pairs := sorted(pairs)):
        return set()
    vocabulary = vocabulary_of_texts(sorted({text for pair in pairs for text in pair}), language)
    _, found = locate(vocabulary, [Context(word, written) for word, written in pairs])
    return set(compress(pairs, found))
