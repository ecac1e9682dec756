"""What a person should know before trusting tags: unknown words, and text in another language."""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from wsi_core.errors import UnknownWord
from wsi_core.inventory.curated import CuratedModel
from wsi_core.text.language import Language, language_shares
from wsi_core.text.locating import index_texts
from wsi_core.text.spelling import MARKS, RARE_ID

PASSAGE = 500  # characters
_PASSAGES = 100
_FEWEST_WORDS = 12  # detection goes wrong on less
_UNKNOWN_SHARE = 0.25  # of a passage's words: with more that the model lacks, it is in doubt
_FUNCTION_SHARE = 0.2  # and so it is with fewer function words
_NOTABLE_SHARE = 0.1


def known_words(
    model: CuratedModel, words: str | Iterable[str] | None
) -> tuple[list[str] | None, list[str]]:
    """The words that the model can tag, and a notice for each other. It must know at least one."""
    if words is None:
        return None, []
    known, errors = [], []
    for word in dict.fromkeys([words] if isinstance(words, str) else words):
        try:
            headword = model.headword(word)
            if not (headword.is_plain or headword.pos):
                model.induce(
                    headword, sample=True
                )  # the corpus may have a phrase's words, but not the phrase
            known.append(word)
        except UnknownWord as error:
            errors.append(error)
    if errors and not known:
        raise UnknownWord("\n".join(map(str, errors)), errors[0].suggestions)
    return known, [f"Left out of the words to tag: {error}" for error in errors]


def foreign_text(model: CuratedModel, texts: Sequence[str]) -> list[str]:
    """A notice for each other language that a notable share of the texts is in."""
    step = 1 + len(texts) // _PASSAGES**2
    whole = " ".join(text[: _PASSAGES * PASSAGE // step] for text in texts[::step])
    starts = range(0, len(whole), max(PASSAGE, len(whole) // _PASSAGES))
    passages = [whole[start : start + PASSAGE] for start in starts]
    doubtful = [(passage, len(passage)) for passage in _in_doubt(model, passages)]
    weight = sum(size for _, size in doubtful) / max(1, sum(map(len, passages)))
    if weight < _NOTABLE_SHARE:  # detection takes long to load
        return []
    own, notices = model.vocabulary.language, []
    for code, share in language_shares(doubtful).items():
        if (share := share * weight) >= _NOTABLE_SHARE and not own.is_like(code):
            amount = "This text" if share > 0.9 else f"About {share:.0%} of this text"
            other = Language(code).name
            notices.append(
                f"{amount} looks {other}, but the model {model.name} is in {own.name}, so such "
                f"tags mean nothing. Choose a model in {other}."
            )
    return notices


def _in_doubt(model: CuratedModel, passages: list[str]) -> list[str]:
    # A script without spaces has few words by this count, and many bytes.
    passages = [
        p
        for p in passages
        if max(len(p.split()), len(p.encode(errors="replace")) // 8) >= _FEWEST_WORDS
    ]
    if not passages:
        return []
    text = index_texts(model.vocabulary, passages)
    is_rare, is_known = text.terms == RARE_ID, text.terms >= len(MARKS)
    words, unknown, function_words = (
        np.bincount(text.text_of(np.flatnonzero(chosen)), minlength=len(passages))
        for chosen in (
            is_rare | is_known,
            is_rare,
            is_known & (text.terms < model.vocabulary.first_word),
        )
    )
    is_odd = (unknown > _UNKNOWN_SHARE * words) | (function_words < _FUNCTION_SHARE * words)
    return list(compress(passages, is_odd))
