"""What a language adds to plain tokens: lemmas, function words and word boundaries."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from functools import cache, cached_property
from string import ascii_uppercase
from typing import Any, ClassVar

from wsi_core.errors import WsiError
from wsi_core.reading.documents import Annotation
from wsi_core.text import readings
from wsi_core.text.dictionary import Dictionary, dictionary_of
from wsi_core.text.function_words import ClosedClasses, closed_classes, listed_languages
from wsi_core.text.readings import Reading, inflections
from wsi_core.text.segmenters import SEGMENTERS, segmenter
from wsi_core.text.spelling import (
    APOSTROPHES,
    EDGE,
    INNER_SIGNS,
    LONGEST_WORD,
    PARAGRAPH,
    fold,
    is_word,
    mark_of,
    normalised,
)

UNKNOWN = "und"

_SHARED_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}  # of dictionaries and lists
# Varieties that share the standard language's written words, and that detection mixes up with it.
_STANDARD = {"cmn": "zh", "wuu": "zh", "yue": "zh", "arb": "ar", "ary": "ar", "arz": "ar"}
_STANDARD |= {"fil": "tl"}
_EVERYDAY_NAMES = {"farsi": "fa", "slovene": "sl", "mandarin": "zh", "bokmål": "nb", "gaelic": "gd"}
_CAPITALISES_NOUNS = ("de", "lb")
_ENGLISH_SHARE = 0.1  # of function words among the words of three letters or more
_SURE = 0.5  # a passage that is less likely than this to be in any one language has no vote
_LONGEST_ACRONYM = 5  # that no dictionary has; a longer word in capitals is being stressed


@dataclass(frozen=True)
class Language:
    """A language, by its ISO 639 code. One that the libraries lack gets plain word forms."""

    code: str
    rules: ClassVar[int] = 2  # a vocabulary records them, and new text is read as its corpus was
    inner_signs: ClassVar[str] = f"{APOSTROPHES}{INNER_SIGNS}_"  # they join what they stand between
    keeps_supplied_whole: ClassVar[bool] = True  # "e-mail" and "New York", given their lemmas

    @classmethod
    def named(cls, typed: str) -> "Language":
        """Accept what people type, such as `ES`, `pt-BR`, `spa`, `Spanish` or `Greek`."""
        from iso639 import Lang, is_language

        name = " ".join(typed.lower().split())
        plain = name.replace("_", "-").partition("-")[0]
        known = {cls(code).name.lower(): code for code in language_codes()} | _EVERYDAY_NAMES
        for spelling in (known.get(name, plain), name.title(), plain.title()):
            if is_language(spelling):
                code = Lang(spelling).pt1 or Lang(spelling).pt3 or plain
                return cls("hbs" if code == "sh" else _STANDARD.get(code, code))
        raise WsiError(f"{typed!r} is not a language code. Give one such as en, es or zh.")

    @classmethod
    def detect(cls, texts: Iterable[str]) -> "Language":
        """The language of most of the characters in `texts`."""
        return cls(next(iter(language_shares((text, len(text)) for text in texts)), UNKNOWN))

    @classmethod
    def english_or_detected(cls, texts: Sequence[str]) -> "Language":
        """Detection takes long to load, and goes wrong on a few short lines."""
        words = [word for text in texts for word in text.lower().split() if len(word) > 2]
        listed = sum(map(closed_classes("en").words.__contains__, words))
        found = cls("en") if listed >= _ENGLISH_SHARE * len(words) else cls.detect(texts)
        return cls("en") if found.code == UNKNOWN else found

    @property
    def name(self) -> str:
        from iso639 import Lang, is_language

        name = Lang(self.code).name if is_language(self.code) else self.code
        return name.partition(" (")[0].removeprefix("Modern ")

    @property
    def _shared_code(self) -> str:
        return _SHARED_CODES.get(self.code, self.code)

    def is_like(self, code: str) -> bool:
        """Whether another code gets the same lemmas, as `no` and `nb` do."""
        return Language(code)._shared_code == self._shared_code

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """A worker loads its own dictionary."""
        return type(self), astuple(self)

    @cached_property
    def closed_classes(self) -> ClosedClasses:
        return closed_classes(self._shared_code)

    @cached_property
    def _dictionary(self) -> Dictionary | None:
        return dictionary_of(self._shared_code)

    def function_words(self) -> list[str]:
        """The terms that never count as context."""
        return sorted(self.closed_classes.words)

    def segment(self, text: str) -> Annotation | None:
        """The words of a script that leaves no spaces between them."""
        return segmenter(self.code)(text) if self.code in SEGMENTERS else None

    @staticmethod
    def is_letter(character: str) -> bool:
        """Or digit. A raised digit is a note mark, and no part of its word."""
        category = unicodedata.category(character)
        is_raised = unicodedata.decomposition(character).startswith("<super>") and category == "No"
        return (category[0] in "LMN" and not is_raised) or character in "\u00ad\u200c\u200d\u2060"

    def joins(self, left: str, right: str) -> bool:
        """Whether an apostrophe makes one word of these, as in "o'clock" and unlike "bank's"."""
        clitics = self.closed_classes.clitics
        return left[-1].isalpha() and clitics.isdisjoint([f"{left.lower()}'", f"'{right.lower()}"])

    def term(self, written: str, lemma: str = "") -> str:
        """What a token counts as when it stands alone: its lemma, or one of `MARKS`."""
        return self.reading(written, lemma).term

    def terms(self, written: str) -> set[str]:
        """Every term that a form can have."""
        return set(self.reading(written)[:2]) - {""}

    def reading(self, written: str, lemma: str = "") -> Reading:
        """`lemma` is the one that the file supplied, if any."""
        form = normalised(written).replace("ʼ", "'")
        small, case = (
            self._fold(form),
            readings.CAPITALS if form.isupper() else readings.SMALL_LETTERS,
        )
        if lemma and (is_word(form) or not form[:1].isdigit()) and _has_letters(form, lemma):
            found = Reading(self._supplied(normalised(lemma)))
        elif is_word(form):
            found = self._ordinary(form, small)
            found = self._as_acronym(form, found.term) or found
        else:
            found = Reading(small := mark_of(written))
            is_break = small in (EDGE, PARAGRAPH)
            small, case = (EDGE, readings.BREAK) if is_break else (small, readings.NO_CASE)
        model = inflections(self.code)
        return Reading(*found[:4], model.signature(small, form[:1].isupper()) if model else 0, case)

    def _supplied(self, lemma: str) -> str:
        acronym = self._as_acronym(lemma, "")
        is_known = acronym and acronym.question == readings.KNOWN_ACRONYM
        return lemma if is_known else self._fold(lemma)

    def _ordinary(self, form: str, small: str) -> Reading:
        model = inflections(self.code)
        if model and small in model.open_forms:
            return Reading(*model.open_forms[small])
        if model and small in model.lemmas:
            return Reading(model.lemmas[small])
        dictionary, closed = self._dictionary, self.closed_classes
        if form in ascii_uppercase and len(form) == 1 and small not in closed.classes:
            return Reading(form)  # vitamin C
        if dictionary is None or (not small.isalpha() and re.search(r"\d", small)):
            return Reading(small)
        is_noun = self.code in _CAPITALISES_NOUNS and form[0].isupper()
        # Elsewhere a capital more likely opens a sentence than makes a name of a common word.
        asked = form if form != small and (is_noun or not dictionary.has(small)) else small
        lemma = self._fold(dictionary.lemma(asked.title() if asked.isupper() else asked))
        if lemma in closed.words:
            return Reading(small if small in closed.content else lemma)
        # The dictionary must not take a function word for a rare noun, but "Waren" is one.
        if small in closed.words and not (is_noun and lemma != self._fold(dictionary.lemma(small))):
            return Reading(small)
        return Reading(lemma if is_word(lemma) else small)

    def _as_acronym(self, form: str, ordinary: str) -> Reading | None:
        """An acronym keeps its capitals only if it would else be taken for another word."""
        letters = form.removesuffix("s")
        if len(letters) < 2 or not letters.isupper():
            return None
        small, dictionary = self._fold(letters), self._dictionary
        is_function_word = small in self.closed_classes.words
        is_known = bool(dictionary and dictionary.has(letters))
        if not is_known and len(letters) > (2 if is_function_word else _LONGEST_ACRONYM):
            return None
        if not is_function_word and not (dictionary and dictionary.has(small)):
            return Reading(small)
        question = readings.KNOWN_ACRONYM if is_known else readings.POSSIBLE_ACRONYM
        return Reading(ordinary, letters, question)

    def _fold(self, written: str) -> str:
        if self.code in ("tr", "az"):  # the small letter of I is ı
            written = unicodedata.normalize("NFC", written).replace("I", "ı")
        return fold(written)


def _has_letters(*spellings: str) -> bool:
    return all(len(each) <= LONGEST_WORD and any(map(str.isalpha, each)) for each in spellings)


def language_shares(passages: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Each language's share of some weighted passages, largest first."""
    sure, guessed = defaultdict[str, float](float), defaultdict[str, float](float)
    for text, weight in passages:
        code, chance = _identifier().classify(text)
        if code != "zxx" and any(map(str.isalpha, text)):  # zxx is no language at all
            (sure if chance >= _SURE else guessed)[_STANDARD.get(code, code)] += weight
    votes = sure if 4 * sum(sure.values()) >= sum(guessed.values()) else guessed
    total = sum(votes.values())
    return {code: votes[code] / total for code in sorted(votes, key=lambda c: (-votes[c], c))}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def language_codes() -> list[str]:
    """The languages that have function words. All those with lemmas are among them."""
    return sorted({*listed_languages(), *_SHARED_CODES})
