"""Indexing a few texts in memory, under a vocabulary that already exists."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from wsi_core.reading.documents import Annotation, Context
from wsi_core.text.indexed import IndexedText, Mentions
from wsi_core.text.language import Language
from wsi_core.text.readings import Reading, other_readings, traits_of
from wsi_core.text.spelling import EDGE_ID, MARKS, RARE_ID, REACH, are_words, fold
from wsi_core.text.tokens import SUPPLIED, Block, Tokens, tokenize
from wsi_core.text.vocabulary import Vocabulary


def index_texts(
    vocabulary: Vocabulary,
    texts: Sequence[str],
    annotations: Sequence[Annotation | None] | None = None,
) -> IndexedText:
    supplied = annotations or [None] * len(texts)
    segmented = [
        annotation or vocabulary.language.segment(text)
        for text, annotation in zip(texts, supplied, strict=True)
    ]
    block = Block.of(texts, segmented)
    tokens = tokenize(block, vocabulary.language)
    spellings = tokens.spellings.to_pylist()
    readings = [vocabulary.reading(*form.split(SUPPLIED, 1)) for form in spellings]
    ids = np.array(
        [vocabulary.ids.get(term, RARE_ID) for r in readings for term in r[:2]], np.int32
    )
    capitals = np.array([form[0].isupper() for form in spellings])
    return IndexedText(
        data=np.frombuffer(block.data, np.uint8),
        starts=tokens.starts,
        lengths=tokens.lengths,
        terms=ids[_chosen(readings, tokens, vocabulary.language)],
        capitals=capitals[tokens.forms],
        text_starts=np.searchsorted(tokens.starts, block.text_starts),
    )


def _chosen(readings: Sequence[Reading], tokens: Tokens, language: Language) -> np.ndarray:
    """Each token's index among the terms of all readings, of which each has two."""
    chosen = 2 * tokens.forms
    chosen[other_readings(traits_of(readings), tokens.forms, language.code)] += 1
    return chosen


def written_tokens(text: str, language: Language) -> list[tuple[str, str]]:
    """Each token of a short text, with the lemma that a segmenter gave it, if any."""
    tokens = tokenize(Block.of([text], [language.segment(text)]), language)
    spellings = tokens.spellings.take(tokens.forms[REACH:-REACH]).to_pylist()
    return [spelling.partition(SUPPLIED)[::2] for spelling in spellings]


def vocabulary_of_texts(texts: Sequence[str], language: Language) -> Vocabulary:
    """Every word of some texts, however rare."""
    tokens = tokenize(Block.of(texts, [language.segment(text) for text in texts]), language)
    readings = [language.reading(*form.split(SUPPLIED, 1)) for form in tokens.spellings.to_pylist()]
    chosen = _chosen(readings, tokens, language)
    counts: Counter[str] = Counter()
    for reading, count in zip(*np.unique(chosen, return_counts=True), strict=True):
        counts[readings[reading // 2][reading % 2]] += count
    closed = [*MARKS, *language.function_words()]
    names = list(dict.fromkeys([*closed, *(term for term, _ in counts.most_common())]))
    return Vocabulary(language, names, np.array([counts[name] for name in names]), len(closed))


def locate(vocabulary: Vocabulary, contexts: Sequence[Context]) -> tuple[Mentions, np.ndarray]:
    """Each context's target, and whether it was found; the mentions are those found.

    The target is the token at the context's span, or else the first form of its word.
    """
    text = index_texts(vocabulary, [context.text for context in contexts])
    bounds = np.append(text.text_starts, len(text.terms)).tolist()
    positions = np.full(len(contexts), -1)
    terms: dict[str, int | None] = {}
    for row, context in enumerate(contexts):
        first, end = bounds[row], bounds[row + 1]
        if context.span is not None:
            positions[row] = _token_at(text, first, end, context)
            continue
        if context.word not in terms:
            terms[context.word] = vocabulary.find(context.word.strip())
        positions[row] = _first_mention(vocabulary, text, first, end, context, terms[context.word])
    found = positions >= 0
    return Mentions(text, positions[found]), found


def why_not_found(context: Context) -> str:
    if not context.text.strip():
        return "empty context"
    return "the word is not in the context" if context.word.strip() else "no word"


def _token_at(text: IndexedText, first: int, end: int, context: Context) -> int:
    """The first word that overlaps the span."""
    start, stop = context.span or (0, 0)
    if not 0 <= start < min(stop, len(context.text)):
        return -1
    origin = text.origins(first)
    low, high = (origin + len(context.text[:at].encode(errors="replace")) for at in (start, stop))
    starts = text.starts[first:end]
    overlap = (starts < high) & (starts + text.lengths[first:end] > low)
    terms = text.terms[first:end]
    words = np.flatnonzero(overlap & are_words(terms))
    return first + int(words[0]) if len(words) else -1


def _first_mention(
    vocabulary: Vocabulary,
    text: IndexedText,
    first: int,
    end: int,
    context: Context,
    term: int | None,
) -> int:
    hits = np.flatnonzero(text.terms[first:end] == (-1 if term is None else term))
    if len(hits):
        return first + int(hits[0])
    # The word is unknown, or its form was read as another ("leaves": "leaf" or "leave").
    word = fold(context.word.strip())
    wanted = {word, vocabulary.language.term(word)} - set(MARKS)
    candidates = first + np.flatnonzero(text.terms[first:end] != EDGE_ID)
    forms, indexes = Mentions(text, candidates).forms
    matches = [bool(wanted & {fold(form), *vocabulary.language.terms(form)}) for form in forms]
    hits = candidates[np.array(matches, bool)[indexes]]
    return int(hits[0]) if len(hits) else -1
