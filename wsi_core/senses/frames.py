"""The frames that a mention stands in: what stands next to it, past articles and auxiliaries.

There is no parser. A frame is read off the closed classes, so it works in any listed language.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wsi_core.caching import cached_while_alive
from wsi_core.text.indexed import Mentions
from wsi_core.text.readings import inflections
from wsi_core.text.spelling import NUMBER_ID
from wsi_core.text.vocabulary import Vocabulary

LONGEST_PHRASE = 5  # words, with the headword
# What a term is to a frame. The kinds from `CONTENT` on are content words.
OTHER, ADPOSITION, COMPLEMENTISER, DETERMINER, AUXILIARY, CONTENT, NOUN, VERB, ADJ, ADV = range(10)
_CLOSED = {"adpositions": ADPOSITION, "complementisers": COMPLEMENTISER, "auxiliaries": AUXILIARY}
_CLOSED |= dict.fromkeys(["determiners", "numerals"], DETERMINER)
_OPEN = {"n": NOUN, "v": VERB, "a": ADJ, "r": ADV}
_UNGOVERNED = ("verb", "adjective", "adverb")  # a preposition before these is not theirs
_BEFORE_A_VERB = {VERB: "clause", ADJ: "modifier"}
_REACH = LONGEST_PHRASE - 1
_BITS = 24  # of a term in a code
_HEAD = "_"
_WORDED_LINES = 200

type Wordings = Counter[tuple[str, str]]
"""For a text, with the form of the headword in it, the number of passages that have it."""


class Frame(NamedTuple):
    """A preposition or the like, a content word, or both, on one side of the headword."""

    is_right: bool
    link: int  # 0 for none
    collocate: int

    @classmethod
    def of(cls, code: int) -> "Frame":
        return cls(bool(code & 1), code >> 1 & (1 << _BITS) - 1, code >> 1 + _BITS)

    @classmethod
    def named(cls, name: str, vocabulary: Vocabulary) -> "Frame | None":
        """None if the vocabulary lacks one of its words."""
        words = name.split("\t")
        terms = [vocabulary.ids.get(word, 0) for word in words if word != _HEAD]
        links = [term for term in terms if term < vocabulary.first_word]
        if not terms or not all(terms):
            return None
        return cls(words[0] == _HEAD, sum(links), sum(terms) - sum(links))

    @property
    def code(self) -> int:
        return _code(self.is_right, self.link, self.collocate)

    def name(self, vocabulary: Vocabulary) -> str:
        """The same in every build of a model."""
        words = [_HEAD, *vocabulary.names(filter(None, self[1:]))]
        return "\t".join(words if self.is_right else reversed(words))


def _code(is_right: int, link: Any, collocate: Any) -> Any:
    """Of one frame, or of arrays of them."""
    return (collocate << _BITS | link) << 1 | is_right


@cached_while_alive
def term_kinds(vocabulary: Vocabulary) -> np.ndarray:
    closed, model = (
        vocabulary.language.closed_classes.classes,
        inflections(vocabulary.language.code),
    )
    classes, first = model.classes if model else {}, vocabulary.first_word
    kinds = [_CLOSED.get(closed.get(term, ""), OTHER) for term in vocabulary.terms[:first]]
    kinds += [_OPEN.get(classes.get(term, "")[:1], CONTENT) for term in vocabulary.terms[first:]]
    kinds[NUMBER_ID] = DETERMINER
    return np.array(kinds, np.uint8)


@dataclass(frozen=True, eq=False)
class Frames:
    """Each mention has up to four: on each side a link alone, and the nearest content word."""

    vocabulary: Vocabulary
    mentions: Mentions
    codes: np.ndarray  # (mentions, 4); 0 for none
    ends: np.ndarray  # how many tokens each reaches from the headword
    passed: np.ndarray  # a bit for each kind of function word on the way, or after a lone link

    @classmethod
    def of(cls, vocabulary: Vocabulary, mentions: Mentions) -> "Frames":
        terms, kinds = mentions.windows(_REACH).astype(np.int64), term_kinds(vocabulary)
        reach = max(LONGEST_PHRASE - mentions.width, 1)
        left, right = terms[:, _REACH - 1 :: -1], terms[:, _REACH:]
        columns = [
            find(is_right, side, kinds[side])
            for is_right, side in ((0, left), (1, right))
            for find in (_links, _collocates)
        ]
        codes, ends, passed = (np.stack(part, axis=1) for part in zip(*columns, strict=True))
        return cls(vocabulary, mentions, codes * (ends <= reach), ends.astype(np.uint8), passed)

    def lines_of(self, frame: Frame | None) -> np.ndarray:
        """Whether each mention has it."""
        return self.codes[:, _column(frame)] == frame.code if frame else self.codes[:, 0] < 0

    def usual_link(self, is_right: bool, lines: np.ndarray, share: float) -> Frame | None:
        """The link on one side that this share of some lines have, as "in" before "place of"."""
        codes, counts = np.unique(self.codes[lines, 2 * is_right], return_counts=True)
        code = int(codes[counts.argmax()])
        return Frame.of(code) if code and counts.max() >= share * len(lines) else None

    def relation(self, frame: Frame, lines: np.ndarray, word_class: str) -> str:
        """How a frame goes with the headword in most of these lines; empty if only by chance."""
        kinds, passed = term_kinds(self.vocabulary), self.passed[lines, _column(frame)]

        def mostly(kind: int) -> bool:
            return 2 * int(np.count_nonzero(passed >> kind & 1)) > len(lines)

        partner = kinds[frame.collocate]
        is_to = self.vocabulary.terms[frame.link] == "to"
        if frame.link and not frame.is_right and word_class in _UNGOVERNED:
            return "clause" if is_to and word_class == "verb" and frame.collocate else ""
        if frame.link:
            has_verb = mostly(VERB) or (partner == VERB and not mostly(DETERMINER))
            is_clause = (is_to and frame.is_right and has_verb) or kinds[
                frame.link
            ] == COMPLEMENTISER
            return "clause" if is_clause else "preposition"
        if (
            mostly(DETERMINER)
            and word_class
            and word_class != ("verb" if frame.is_right else "noun")
        ):
            return ""
        if partner == ADV or word_class == "adverb":
            return "modifier"
        if word_class == "verb":
            return "object" if frame.is_right else _BEFORE_A_VERB.get(partner, "subject")
        if mostly(AUXILIARY) or (frame.is_right and partner == VERB and word_class == "noun"):
            return "subject"
        return "object" if mostly(DETERMINER) else "modifier"

    def wordings(self, frame: Frame, lines: np.ndarray, opposite: Frame | None = None) -> Wordings:
        """How some of these lines write a frame, perhaps with one on the other side."""
        lines = lines[:: 1 + len(lines) // _WORDED_LINES]
        text, heads = self.mentions.text, self.mentions[lines]
        bounds = [heads.positions, heads.positions + heads.width - 1]
        for own in filter(None, (frame, opposite)):
            steps = self.ends[lines, _column(own)].astype(np.int64)
            bounds[own.is_right] = bounds[own.is_right] + (steps if own.is_right else -steps)
        first, last = text.starts[bounds[0]], text.starts[bounds[1]].astype(np.int64)
        columns = first, last + text.lengths[bounds[1]], *heads.byte_spans, self.passages[lines]
        found = {
            ((text.decode(start, end), text.decode(head_start, head_end)), passage): None
            for start, end, head_start, head_end, passage in zip(
                *(c.tolist() for c in columns), strict=True
            )
        }
        return Counter(wording for wording, _ in found)

    @cached_property
    def passages(self) -> np.ndarray:
        """Numbered from 0."""
        passages = self.mentions.passages
        return np.cumsum(np.diff(passages, prepend=passages[:1]) != 0)


def _column(frame: Frame) -> int:
    return 2 * frame.is_right + bool(frame.collocate)


def _links(is_right: int, terms: np.ndarray, kinds: np.ndarray) -> tuple[np.ndarray, ...]:
    """As in "critical of", "maintain that" and "on the bank". Tokens are in outward order."""
    rows = np.arange(len(terms))
    at = np.zeros(len(terms), int) if is_right else (kinds[:, 0] == DETERMINER).astype(int)
    is_link = (kinds[rows, at] == ADPOSITION) | ((kinds[:, 0] == COMPLEMENTISER) & bool(is_right))
    following = np.uint16(1) << kinds[:, 1]
    return _code(is_right, terms[rows, at], 0) * is_link, at + 1, following


def _collocates(is_right: int, terms: np.ndarray, kinds: np.ndarray) -> tuple[np.ndarray, ...]:
    """As in "central bank", "serve a long sentence" and "llevar a cabo"."""
    rows, places = np.arange(len(terms)), np.arange(_REACH)
    at = (kinds >= CONTENT).argmax(axis=1)
    between = places < at[:, None]
    is_link = between & (kinds == ADPOSITION)
    is_passed = (kinds == DETERMINER) | (kinds == AUXILIARY) | is_link
    found = (kinds[rows, at] >= CONTENT) & is_passed.all(axis=1, where=between)
    found &= is_link.sum(axis=1) <= 1
    if is_right:  # on to the head of a noun phrase, where word classes are known
        for _ in range(2):
            following = kinds[rows, np.minimum(at + 1, _REACH - 1)]
            is_attribute = (kinds[rows, at] == ADJ) | ((kinds[rows, at] == NOUN) & (at > 0))
            at += is_attribute & (following == NOUN) & (at + 1 < _REACH)
    passed = np.bitwise_or.reduce((np.uint16(1) << kinds) * between, axis=1)
    return _code(is_right, (terms * is_link).sum(axis=1), terms[rows, at]) * found, at + 1, passed
