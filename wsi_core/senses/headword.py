"""What a person asks about: a word in all its forms, one exact form, or a phrase."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.errors import UnknownWord, WsiError
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexed import IndexedText, Mentions
from wsi_core.text.spelling import MARKS, NUMBER_ID, RARE_ID, are_words, fold
from wsi_core.text.vocabulary import Vocabulary

_LONGEST_QUERY = 200
_TAGGED = re.compile(r".*[a-z\"]/[A-Z]+")  # run/VERB, and not TCP/IP
_QUOTES = '"“”'
_GAP = "*"


@dataclass(frozen=True)
class Slot:
    """What one token of a query can be. With no `terms`, it is any word."""

    terms: tuple[int, ...] = ()  # the likeliest first
    spellings: tuple[str, ...] = ()  # of numbers and rare words, which share their terms

    def fits(self, text: IndexedText, positions: np.ndarray) -> np.ndarray:
        terms = text.terms.take(positions, mode="clip")
        if not self.terms:
            return are_words(terms) | (terms == NUMBER_ID)
        fits = np.isin(terms, self.terms)
        if self.spellings:
            unsure = np.flatnonzero(fits & (terms < len(MARKS)))
            forms, indexes = Mentions(text, positions[unsure]).forms
            fits[unsure] = np.array([fold(form) in self.spellings for form in forms], bool)[indexes]
        return fits


@dataclass(frozen=True)
class Headword:
    """`str()` gives what to type for it.

    Such as `bank`, `central bank`, `"Apple"`, `run/VERB`, `colour|color` or `give * up`.
    """

    text: str
    slots: tuple[Slot, ...]
    exact: bool = False
    pos: str | None = None
    is_former: bool = False  # it was kept under this name, by rules that read it otherwise

    @classmethod
    def of_term(cls, vocabulary: Vocabulary, *terms: int) -> "Headword":
        """Several terms make a phrase."""
        return cls(" ".join(vocabulary.names(terms)), tuple(Slot((term,)) for term in terms))

    def __str__(self) -> str:
        text = f'"{self.text}"' if self.exact else self.text
        return f"{text}/{self.pos}" if self.pos else text

    @cached_property
    def terms(self) -> tuple[int, ...]:
        return tuple(term for slot in self.slots for term in slot.terms)

    @cached_property
    def anchor(self) -> int:
        """The slot that says most about a phrase. Ids rise as frequency falls."""
        return int(np.argmax([sum(slot.terms[:1]) for slot in self.slots]))

    @property
    def rarest(self) -> int:
        return self.slots[self.anchor].terms[0]

    @property
    def is_one_term(self) -> bool:
        return len(self.terms) == len(self.slots) == 1 and not self.exact and not self.pos

    @property
    def is_plain(self) -> bool:
        return self.is_one_term and not self.is_former


def resolve(query: str, vocabulary: Vocabulary, corpus: Corpus, pos: str | None = None) -> Headword:
    """Read a word in any case or inflection, or any other form of `Headword`."""
    text = re.sub(r" ?\| ?", "|", unicodedata.normalize("NFC", " ".join(query.split())))
    if not text.strip(_QUOTES + " /|*") or len(text) > _LONGEST_QUERY:
        raise UnknownWord("Give a word, a short phrase, or an exact form in quotes.")
    tags = _tags(vocabulary, corpus)
    endings = tuple(f"/{name}" for name in tags)
    if pos is None and (text.lower().endswith(endings) or _TAGGED.fullmatch(text)):
        text, _, pos = text.rpartition("/")
    exact = len(text) > 2 and text[0] in _QUOTES and text[-1] in _QUOTES
    text = text[1:-1].strip() if exact else text
    tag = _tag(pos, tags) if pos else None

    term = None if exact else vocabulary.find(text)
    slots = (Slot((term,)),) if term is not None else phrase_slots(text, vocabulary, exact)
    known = [slot.terms for slot in slots if slot.terms]
    if not all(vocabulary.counts[[*terms]].any() for terms in known) or not any(
        max(terms) >= len(MARKS) for terms in known
    ):
        suggestions = vocabulary.near_matches(text)
        remedy = f"Did you mean {', '.join(suggestions)}?" if suggestions else "Try another word."
        raise UnknownWord(f"“{text}” is not in this model, or is too rare. {remedy}", suggestions)
    if term is not None and term < vocabulary.first_word:
        raise UnknownWord(
            f"“{text}” is a function word, so it is not indexed. To explore it all the same, "
            f'ask for its exact form, in quotes: "{text}"'
        )
    if term is not None:
        text = vocabulary.terms[term]
    elif not exact:
        acronyms = {name for terms in known for name in vocabulary.names(terms) if name.isupper()}
        text = re.sub(
            r"\w+",
            lambda word: word[0] if word[0] in acronyms or len(word[0]) == 1 else word[0].lower(),
            text,
        )
    return Headword(text, slots, exact, tag)


def phrase_slots(text: str, vocabulary: Vocabulary, exact: bool = False) -> tuple[Slot, ...]:
    """Each token may have any term that it can have, since it will be read in its context."""
    from wsi_core.text.locating import written_tokens  # Arrow is slow to load

    slots: list[Slot] = []
    is_alternative = False
    for written, lemma in written_tokens(text, vocabulary.language):
        if written == "|" and not exact:
            is_alternative = bool(slots)
            continue
        names = filter(None, vocabulary.reading(written, lemma)[:2])
        ids = [vocabulary.find(written), *(vocabulary.ids.get(name, RARE_ID) for name in names)]
        terms = [term for term in ids if term is not None]
        terms = [term for term in terms if term != RARE_ID] or terms
        spellings = (fold(written),) * (terms[0] in (RARE_ID, NUMBER_ID))
        earlier = slots.pop() if is_alternative else Slot()
        terms = sorted(dict.fromkeys((*earlier.terms, *terms)), key=lambda term: term < len(MARKS))
        slot = Slot(tuple(terms), earlier.spellings + spellings)
        slots.append(Slot() if written == _GAP and not exact else slot)
        is_alternative = False
    return tuple(slots)


def _tags(vocabulary: Vocabulary, corpus: Corpus) -> dict[str, str]:
    """By how they may be typed: the corpus's own, and the word classes that English gets."""
    read = WORD_CLASSES if vocabulary.language.code == "en" else {}
    by_name = {name: tag for tag, name in read.items()}
    return by_name | {tag.lower(): tag for tag in (*read, *corpus.tag_names) if tag}


def _tag(pos: str, tags: dict[str, str]) -> str:
    if not tags:
        raise WsiError(
            "This model's corpus has no part-of-speech tags. Leave out the tag, "
            "or build from CoNLL-U or vertical files that have them."
        )
    if pos.lower() not in tags:
        known = ", ".join(dict.fromkeys(tags.values()))
        raise WsiError(f"The corpus has no tag {pos!r}. Its tags are: {known}.")
    return pos if pos in tags.values() else tags[pos.lower()]


def find_mentions(headword: Headword, corpus: Corpus) -> Mentions:
    """Those in a repeated sentence are found in its first copy alone."""
    indexed = [corpus.mentions(term).positions for term in headword.slots[headword.anchor].terms]
    if headword.is_plain:
        return Mentions(corpus.text, indexed[0])
    anchors = np.sort(np.concatenate(indexed)) if all(map(len, indexed)) else None
    mentions = scan_mentions(headword, corpus.text, anchors)
    mentions = mentions[mentions.copies > 0]
    if not headword.pos or headword.pos not in corpus.tag_names:
        return mentions
    tags = corpus.tags[mentions.positions + mentions.width - 1]
    return mentions[tags == corpus.tag_names.index(headword.pos)]


def locate_headword(
    headword: Headword, text: IndexedText, positions: np.ndarray, texts: Sequence[int]
) -> tuple[Mentions, np.ndarray]:
    """The mentions in some texts, and which have one. `positions` has those known, or -1."""
    if not headword.is_plain and (positions < 0).any():
        firsts = first_mentions(headword, text)[list(texts)]
        positions = np.where(positions < 0, firsts, positions)
    return Mentions(text, positions[positions >= 0], len(headword.slots)), positions >= 0


def first_mentions(headword: Headword, text: IndexedText) -> np.ndarray:
    """The position of its first mention in each text, or -1."""
    scanned = scan_mentions(headword, text).positions
    having, firsts = np.unique(text.text_of(scanned), return_index=True)
    positions = np.full(len(text.text_starts), -1)
    positions[having] = scanned[firsts]
    return positions


def scan_mentions(
    headword: Headword, text: IndexedText, anchors: np.ndarray | None = None
) -> Mentions:
    """A headword's mentions, of any tag. `anchors` has the places of its anchor, if known."""
    if anchors is None:
        terms = headword.slots[headword.anchor].terms
        anchors = np.unique(np.concatenate([np.flatnonzero(text.terms == term) for term in terms]))
    positions = anchors - headword.anchor
    for step, slot in enumerate(headword.slots):
        positions = positions[slot.fits(text, positions + step)]
    mentions = Mentions(text, positions, len(headword.slots))
    if not headword.exact:
        return mentions
    forms, indexes = mentions.forms
    same = [unicodedata.normalize("NFC", form) == headword.text for form in forms]
    return mentions[np.array(same, bool)[indexes]]
