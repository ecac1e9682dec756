"""Indexing a few texts in memory, under a vocabulary that already exists."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from wsi_core.reading.documents import Annotation, Context
from wsi_core.text.indexed import IndexedText, Mentions
from wsi_core.text.language import MARKS, Language, fold
from wsi_core.text.tokens import SUPPLIED, Block, tokenize
from wsi_core.text.vocabulary import EDGE_ID, RARE_ID, Vocabulary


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
    tokens = tokenize(block)
    spellings = tokens.spellings.to_pylist()
    terms = np.array([vocabulary.encode(*form.split(SUPPLIED, 1)) for form in spellings], np.int32)
    capitals = np.array([form[0].isupper() for form in spellings])
    return IndexedText(
        data=np.frombuffer(block.data, np.uint8),
        starts=tokens.starts,
        lengths=tokens.lengths,
        terms=terms[tokens.forms],
        capitals=capitals[tokens.forms],
        text_starts=np.searchsorted(tokens.starts, block.text_starts),
    )


def vocabulary_of_texts(texts: Sequence[str], language: Language) -> Vocabulary:
    """Every word of some texts, however rare."""
    tokens = tokenize(Block.of(texts, [language.segment(text) for text in texts]))
    counts: Counter[str] = Counter()
    for form, count in zip(tokens.spellings.to_pylist(), np.bincount(tokens.forms), strict=True):
        counts[language.term(*form.split(SUPPLIED, 1))] += count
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
    words = np.flatnonzero(overlap & ((terms >= len(MARKS)) | (terms == RARE_ID)))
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
    # The word is unknown, or its form here has another lemma ("building", "build").
    word = fold(context.word.strip())
    wanted = {word, vocabulary.language.term(word)} - set(MARKS)
    candidates = first + np.flatnonzero(text.terms[first:end] != EDGE_ID)
    forms, indexes = Mentions(text, candidates).forms
    matches = [fold(form) in wanted or vocabulary.language.term(form) in wanted for form in forms]
    hits = candidates[np.array(matches, bool)[indexes]]
    return int(hits[0]) if len(hits) else -1
