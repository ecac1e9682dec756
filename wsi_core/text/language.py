"""What a language adds to plain tokens: lemmas, function words and word boundaries."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from wsi_core.errors import WsiError
from wsi_core.reading.documents import Annotation
from wsi_core.text.function_words import content_words, listed_function_words
from wsi_core.text.segmenters import SEGMENTERS, segmenter

SEPARATOR = "\x1e"  # stands between documents
UNKNOWN = "und"
REACH = 40  # the widest context, in tokens a side; so many separators start and end a block
LONGEST_WORD = 100  # in characters; a longer token is kept in the text, but is no word

# Terms for tokens that are not words. Every vocabulary starts with them, in this order.
EDGE, RARE, NUMBER, PARAGRAPH, SIGN = "<edge>", "<rare>", "<number>", "<paragraph>", "<sign>"
MARKS = (EDGE, RARE, NUMBER, PARAGRAPH, SIGN, *".,;:()-'\"$%/&")

_ALIKE = """.!?。！？।؟… ,，、، ;； :： ([{（ )]}） -‐‑–— '‘’ "“”„«»「」 $£€¥ % / &""".split()
_SIGNS = {SEPARATOR: EDGE, "\n": PARAGRAPH} | {sign: row[0] for row in _ALIKE for sign in row}
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u2060"))  # soft hyphen, word joiner
_JOINERS = "\u200c\u200d'"  # part of a word's spelling in Persian, Indic scripts and "don't"

_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
# Varieties that share the standard language's written words, and that detection mixes up with it.
_STANDARD = {"cmn": "zh", "wuu": "zh", "yue": "zh", "arb": "ar", "ary": "ar", "arz": "ar"}
_STANDARD |= {"fil": "tl"}
_ENGLISH_SHARE = 0.1  # of function words among the words of three letters or more
_SURE = 0.5  # a passage that is less likely than this to be in any one language has no vote


def fold(written: str) -> str:
    """One spelling for all cases and Unicode forms of a word."""
    if written.isascii():
        return written.lower()
    # Lower-casing the Turkish İ would leave its dot as a separate mark.
    plain = unicodedata.normalize("NFKC", written.translate(_INVISIBLE))
    return plain.replace("İ", "i").replace("’", "'").lower()


def _is_word(form: str) -> bool:
    return form.isalpha() or (
        form[:1].isalpha()
        and all(unicodedata.category(letter)[0] in "LM" or letter in _JOINERS for letter in form)
    )


@dataclass(frozen=True)
class Language:
    """A language, by its ISO 639 code. One that the libraries lack gets plain word forms."""

    code: str

    @classmethod
    def named(cls, typed: str) -> "Language":
        """Accept what people type, such as `ES`, `pt-BR`, `spa` or `Spanish`."""
        from iso639 import Lang, is_language

        plain = typed.strip().lower().replace("_", "-").partition("-")[0]
        for spelling in (plain, plain.title()):
            if is_language(spelling):
                code = Lang(spelling).pt1 or Lang(spelling).pt3 or plain
                return cls(_STANDARD.get(code, code))
        raise WsiError(f"{typed!r} is not a language code. Give one such as en, es or zh.")

    @classmethod
    def detect(cls, texts: Iterable[str]) -> "Language":
        """The language of most of the characters in `texts`."""
        return cls(next(iter(language_shares((text, len(text)) for text in texts)), UNKNOWN))

    @classmethod
    def english_or_detected(cls, texts: Sequence[str]) -> "Language":
        """Detection takes long to load, and goes wrong on a few short lines."""
        words = [word for text in texts for word in text.lower().split() if len(word) > 2]
        listed = sum(map(_function_words("en").__contains__, words))
        found = cls("en") if listed >= _ENGLISH_SHARE * len(words) else cls.detect(texts)
        return cls("en") if found.code == UNKNOWN else found

    @property
    def name(self) -> str:
        from iso639 import Lang, is_language

        name = Lang(self.code).name if is_language(self.code) else self.code
        return name.partition(" (")[0].removeprefix("Modern ")

    @property
    def has_dotless_i(self) -> bool:
        """Whether the small letter of I is ı."""
        return self.code in ("tr", "az")

    def is_like(self, code: str) -> bool:
        """Whether another code gets the same lemmas, as `no` and `nb` do."""
        return _SIMPLEMMA_CODES.get(code, code) == _SIMPLEMMA_CODES.get(self.code, self.code)

    def term(self, written: str, lemma: str = "") -> str:
        """What a token counts as: its lemma (the supplied one, if any), or one of `MARKS`."""
        if written in _SIGNS:
            return _SIGNS[written]
        form = self._fold(written)
        if not _is_word(form) or len(form) > LONGEST_WORD:
            return NUMBER if form[:1].isdigit() else RARE if len(written) > 1 else SIGN
        lemma = self._fold(lemma) if lemma else self._look_up(form)
        return lemma if _is_word(lemma) else form

    def _fold(self, written: str) -> str:
        if self.has_dotless_i:
            written = unicodedata.normalize("NFC", written).replace("I", "ı")
        return fold(written)

    def _look_up(self, form: str) -> str:
        """The dictionary's lemma, unless it takes a homograph onto or off the stop list."""
        lemmatize = _lemmatizer(self.code)
        if lemmatize is None:
            return form
        lemma, stopped = self._fold(lemmatize(form)), _function_words(self.code)
        if lemma in stopped:
            return form if form in content_words(self.code) else lemma
        return form if form in stopped else lemma

    def function_words(self) -> list[str]:
        """The terms that never count as context."""
        return sorted(_function_words(self.code))

    def segment(self, text: str) -> Annotation | None:
        """The words of a script that leaves no spaces between them."""
        return segmenter(self.code)(text) if self.code in SEGMENTERS else None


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
    """The languages that have lemmas or stop words."""
    import stopwordsiso
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return sorted({*SUPPORTED_LANGUAGES, *stopwordsiso.langs()})


@cache
def _lemmatizer(code: str) -> Callable[[str], str] | None:
    from simplemma import Lemmatizer
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _SIMPLEMMA_CODES.get(code, code)
    if code not in SUPPORTED_LANGUAGES:
        return None
    lemmatizer = Lemmatizer(cache_max_size=0)  # callers ask once for each distinct form
    return lambda form: lemmatizer.lemmatize(form, code)


@cache
def _function_words(code: str) -> frozenset[str]:
    return frozenset(filter(_is_word, map(fold, listed_function_words(code))))
