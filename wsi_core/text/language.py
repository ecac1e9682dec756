"""What a language adds to plain tokens: lemmas, function words and word boundaries."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from wsi_core.errors import MissingExtra, WsiError
from wsi_core.reading.documents import Annotation

SEPARATOR = "\x1e"  # stands between documents
LONGEST_WORD = 100  # in characters; a longer token is kept in the text, but is no word

# Terms for tokens that are not words. Every vocabulary starts with them, in this order.
EDGE, RARE, NUMBER, PARAGRAPH, SIGN = "<edge>", "<rare>", "<number>", "<paragraph>", "<sign>"
MARKS = (EDGE, RARE, NUMBER, PARAGRAPH, SIGN, *".,;:()-'\"$%/&")

_SIGNS = {SEPARATOR: EDGE, "\n": PARAGRAPH} | {
    sign: signs[0]
    for signs in (".!?。！？।؟…", ",，、،", ";；", ":：", "([{（", ")]}）", "-‐‑–—", "'‘’")
    + ('"“”„«»「」', "$£€¥", "%", "/", "&")
    for sign in signs
}
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u2060"))  # soft hyphen, word joiner
_JOINERS = "\u200c\u200d'"  # part of a word's spelling in Persian, Indic scripts and "don't"

# These lists hold function words alone. Those of stopwordsiso also hold words like "computer".
_SNOWBALL_LISTS = {
    **{"da": "DANISH", "de": "GERMAN", "en": "EN_PLUS", "es": "SPANISH", "fr": "FRENCH"},
    **{"it": "ITALIAN", "nl": "DUTCH", "no": "NORWEGIAN", "pt": "PORTUGUESE", "ru": "RUSSIAN"},
    **{"nb": "NORWEGIAN", "nn": "NORWEGIAN", "sv": "SWEDISH", "tr": "TURKISH"},
}
_LONGEST_FUNCTION_WORD = 4
_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}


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
    def named(cls, code: str) -> "Language":
        """Accept what people type, such as `ES` or `pt-BR`."""
        plain = code.strip().lower().replace("_", "-").partition("-")[0]
        if not (plain.isascii() and plain.isalpha() and 2 <= len(plain) <= 3):
            raise WsiError(f"{code!r} is not a language code. Give one such as en, es or zh.")
        return cls(plain)

    @classmethod
    def detect(cls, texts: Iterable[str]) -> "Language":
        """The language of most of the characters in `texts`."""
        import py3langid

        votes: Counter[str] = Counter()
        for text in texts:
            votes[py3langid.classify(text)[0]] += len(text)
        code = votes.most_common(1)[0][0] if votes else "und"
        return cls({"wuu": "zh", "yue": "zh", "lzh": "zh"}.get(code, code))

    @property
    def has_lemmas(self) -> bool:
        return _lemmatizer(self.code) is not None

    def term(self, written: str, lemma: str = "") -> str:
        """What a token counts as: its lemma (the supplied one, if any), or one of `MARKS`."""
        if written in _SIGNS:
            return _SIGNS[written]
        form = fold(written)
        if not _is_word(form) or len(form) > LONGEST_WORD:
            return NUMBER if form[:1].isdigit() else RARE if len(written) > 1 else SIGN
        if not lemma and (lemmatize := _lemmatizer(self.code)):
            lemma = lemmatize(form)
        lemma = fold(lemma)
        return lemma if _is_word(lemma) else form

    def function_words(self) -> list[str]:
        """The words that never count as context, as written and as lemmas."""
        listed = {fold(word) for word in _stop_list(self.code)}
        listed |= set("abcdefghijklmnopqrstuvwxyz")
        # A long form of another word is left alone: the Spanish list has "sentido" of "sentir".
        lemmas = {self.term(word) for word in listed if len(word) <= _LONGEST_FUNCTION_WORD}
        lemmas = {lemma for lemma in lemmas if len(lemma) <= 3}
        return sorted(word for word in listed | lemmas if _is_word(word))

    def segment(self, text: str) -> Annotation | None:
        """The words of a script that leaves no spaces between them."""
        return _segmenter(self.code)(text) if self.code in ("zh", "ja") else None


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


def _stop_list(code: str) -> Iterable[str]:
    if code in _SNOWBALL_LISTS:
        from bm25s import stopwords

        return getattr(stopwords, f"STOPWORDS_{_SNOWBALL_LISTS[code]}")
    import stopwordsiso

    return (word for word in stopwordsiso.stopwords(code) if len(word) <= _LONGEST_FUNCTION_WORD)


@cache
def _segmenter(code: str) -> Callable[[str], Annotation]:
    try:
        from wsi_core.text import segmenters
    except ImportError:
        raise MissingExtra.naming("Splitting Chinese or Japanese into words", "cjk") from None
    return segmenters.chinese if code == "zh" else segmenters.japanese
