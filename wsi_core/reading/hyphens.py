"""Mend words that a hyphen broke at the end of a line, and leave compounds their hyphen."""

import re
from functools import cached_property
from string import punctuation

HYPHENS = "-‐¬⸗\xad"

# The search starts from the rare hyphen. The half before it is looked up afterwards.
_LINE_END = re.compile(rf"([{HYPHENS}])(?<=\w.)[ \t]*+\n(\s*+)(\w++)(-(?=\w))?")
_LAST_WORD = re.compile(r"(?<![\w-])(?:\w++-)*+\w++\Z")
_LONGEST_WORD = 60
_SAMPLE = 3000  # characters that tell the language
_SHORTEST_WORD = 4  # a shorter half, as in "re-form", is more often a syllable
_CONJUNCTIONS = set("and or und oder bzw sowie en of och eller og ja tai".split())
# Here the parts of a compound are words too, but are written without a hyphen.
_CLOSED_COMPOUNDS = set("da de et fi hu is lb nb nl nn sv".split())
_DICTIONARY_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs"}


def mend_hyphens(text: str, *, is_wrapped: bool = True) -> str:
    """Join the lines that a hyphen ends. Nothing but such hyphens and white space is removed."""
    spelling = _Spelling(text)

    def mended(found: re.Match[str]) -> str:
        mark, gap, second, more = found.groups("")
        start = found.start()
        word = _LAST_WORD.search(text[max(0, start - _LONGEST_WORD) : start])
        first = word[0] if word else ""
        if mark in "¬\xad":  # these never belong to a word
            return second + more
        may_be_cut_off = "\n" in gap or (first.islower() and not is_wrapped)
        if not first or (may_be_cut_off and not second[0].islower()):
            return found[0]  # someone broke off in mid-word
        if spelling.is_one_word(first, second, in_compound="-" in first or bool(more)):
            return second + more
        is_suspended = second in _CONJUNCTIONS and not more and "-" not in first  # "pre- and"
        return mark + " " * is_suspended + second + more

    return _LINE_END.sub(mended, text)


class _Spelling:
    """How words are written: in the text itself, or else in its language's dictionary."""

    def __init__(self, text: str) -> None:
        self._text = text

    def is_one_word(self, first: str, second: str, in_compound: bool) -> bool:
        first = first.rpartition("-")[2]
        if not (first[-1].isalpha() and second[0].isalpha()):
            return False
        if second[0].isupper() != first[-1].isupper():  # "Anglo-American", "US-led"
            return len(first) == 1 and second.islower() and (first + second).lower() in self._words
        joined, hyphenated = first + second, f"{first}-{second}"
        if (joined.lower() in self._words) != (hyphenated.lower() in self._words):
            return joined.lower() in self._words
        has_long_halves = min(len(first), len(second)) >= _SHORTEST_WORD
        if self._knows(joined):
            return not (has_long_halves and self._knows(hyphenated))
        if self._knows(hyphenated) or second in _CONJUNCTIONS:
            return False
        if self._language in _CLOSED_COMPOUNDS:
            return True
        is_name = first.istitle() and not has_long_halves and not in_compound
        return is_name or not (self._knows(first) and self._knows(second))

    @cached_property
    def _words(self) -> set[str]:
        return {word.strip(punctuation + "“”‘’«»„").lower() for word in set(self._text.split())}

    @cached_property
    def _language(self) -> str | None:
        import py3langid
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        start = max(0, len(self._text) - _SAMPLE) // 2
        code, _ = py3langid.classify(self._text[start : start + _SAMPLE])
        code = _DICTIONARY_CODES.get(code, code)
        return code if code in SUPPORTED_LANGUAGES else None

    def _knows(self, word: str) -> bool:
        from simplemma import is_known

        language = self._language
        return language is not None and is_known(word.lower(), language, low_memory=True)
