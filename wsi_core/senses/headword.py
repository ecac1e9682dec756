"""What a person asks about: a word in all its forms, one exact form, or a phrase."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wsi_core.errors import UnknownWord, WsiError
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexed import IndexedText, Mentions
from wsi_core.text.language import MARKS
from wsi_core.text.vocabulary import EDGE_ID, RARE_ID, Vocabulary

_LONGEST_QUERY = 200
_TAGGED = re.compile(r".*[a-z\"]/[A-Z]+")  # run/VERB, and not TCP/IP
_QUOTES = '"“”'


@dataclass(frozen=True)
class Headword:
    """`str()` gives what to type for it: `bank`, `central bank`, `"Apple"` or `run/VERB`."""

    text: str
    terms: tuple[int, ...]
    exact: bool = False
    pos: str | None = None

    def __str__(self) -> str:
        text = f'"{self.text}"' if self.exact else self.text
        return f"{text}/{self.pos}" if self.pos else text

    @property
    def rarest(self) -> int:
        """The term that says most about a phrase. Ids rise as frequency falls."""
        return max(self.terms)

    @property
    def is_plain(self) -> bool:
        return len(self.terms) == 1 and not self.exact and not self.pos


def resolve(query: str, vocabulary: Vocabulary, corpus: Corpus, pos: str | None = None) -> Headword:
    """Read a word in any case or inflection, a phrase, an exact form in quotes, or `word/TAG`."""
    text = unicodedata.normalize("NFC", " ".join(query.split()))
    if not text.strip(_QUOTES + " /") or len(text) > _LONGEST_QUERY:
        raise UnknownWord("Give a word, a short phrase, or an exact form in quotes.")
    endings = tuple(f"/{name.lower()}" for name in corpus.tag_names if name)
    if pos is None and (text.lower().endswith(endings) or _TAGGED.fullmatch(text)):
        text, _, pos = text.rpartition("/")
    exact = len(text) > 2 and text[0] in _QUOTES and text[-1] in _QUOTES
    text = text[1:-1].strip() if exact else text
    tag = _tag(pos, corpus) if pos else None

    term = None if exact else vocabulary.find(text)
    terms = (term,) if term is not None else phrase_terms(text, vocabulary)
    if (
        RARE_ID in terms
        or max(terms, default=0) < len(MARKS)
        or not vocabulary.counts[[*terms]].all()
    ):
        suggestions = vocabulary.near_matches(text)
        remedy = f"Did you mean {', '.join(suggestions)}?" if suggestions else "Try another word."
        raise UnknownWord(f"“{text}” is not in this model, or is too rare. {remedy}", suggestions)
    if len(terms) == 1 and not exact:
        if terms[0] < vocabulary.first_word:
            raise UnknownWord(
                f"“{text}” is a function word, so it is not indexed. To explore it all the same, "
                f'ask for its exact form, in quotes: "{text}"'
            )
        text = vocabulary.terms[terms[0]]
    return Headword(text if exact else text.lower(), terms, exact, tag)


def phrase_terms(text: str, vocabulary: Vocabulary) -> tuple[int, ...]:
    from wsi_core.text.locating import index_texts  # Arrow is slow to load, and one word needs none

    terms = index_texts(vocabulary, [text]).terms
    return tuple(terms[terms != EDGE_ID].tolist())


def _tag(pos: str, corpus: Corpus) -> str:
    tags = {name.lower(): name for name in corpus.tag_names if name}
    if not tags:
        raise WsiError(
            "This model's corpus has no part-of-speech tags. Leave out the tag, "
            "or build from CoNLL-U or vertical files that have them."
        )
    if pos.lower() not in tags:
        raise WsiError(f"The corpus has no tag {pos!r}. Its tags are: {', '.join(tags.values())}.")
    return pos if pos in corpus.tag_names else tags[pos.lower()]


def find_mentions(headword: Headword, corpus: Corpus) -> Mentions:
    starts = corpus.mentions(headword.rarest).positions
    mentions = scan_mentions(headword, corpus.text, starts if len(starts) else None)
    if not headword.pos:
        return mentions
    tags = corpus.tags[mentions.positions + mentions.width - 1]
    return mentions[tags == corpus.tag_names.index(headword.pos)]


def locate_headword(
    headword: Headword, text: IndexedText, positions: np.ndarray, texts: Sequence[int]
) -> tuple[Mentions, np.ndarray]:
    """The mentions in some texts, and which have one. `positions` has those known, or -1."""
    if not headword.is_plain and (positions < 0).any():
        scanned = scan_mentions(headword, text).positions
        having, firsts = np.unique(text.text_of(scanned), return_index=True)
        places = np.full(len(text.text_starts), -1)
        places[having] = scanned[firsts]
        positions = np.where(positions < 0, places[list(texts)], positions)
    return Mentions(text, positions[positions >= 0], len(headword.terms)), positions >= 0


def scan_mentions(
    headword: Headword, text: IndexedText, rarest: np.ndarray | None = None
) -> Mentions:
    """A headword's mentions, of any tag. `rarest` has the places of its rarest term, if known."""
    terms = headword.terms
    positions = np.flatnonzero(text.terms == headword.rarest) if rarest is None else rarest
    positions = positions - terms.index(headword.rarest)
    for step, term in enumerate(terms if len(terms) > 1 else ()):
        positions = positions[text.terms.take(positions + step, mode="clip") == term]
    mentions = Mentions(text, positions, len(terms))
    if not headword.exact:
        return mentions
    forms, indexes = mentions.forms
    same = [unicodedata.normalize("NFC", form) == headword.text for form in forms]
    return mentions[np.array(same, bool)[indexes]]
