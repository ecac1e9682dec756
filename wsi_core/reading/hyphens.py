"""Mend words that a hyphen broke at the end of a line, and leave compounds their hyphen."""

import re
from functools import cached_property
from string import punctuation

HYPHENS = "-‐¬⸗\xad"

# A search is many times faster if it starts from one plain character, so it looks behind that.
_AFTER_HYPHEN = "|".join(rf"(?<=\w[{HYPHENS}][ \t]{{{spaces}}}\n)" for spaces in range(3))
_LINE_END = re.compile(rf"\n(?<![\w.\n]\n)(?:{_AFTER_HYPHEN})(\s*+)(?=(\w++)(-\w)?)")
_LAST_WORD = re.compile(r"(?<![\w-])(?:\w++-)*+\w++\Z")
_NEVER_SPELT = "¬\xad"
_LONGEST_WORD = 60
_SAMPLE = 3000  # characters that tell the language
_EVIDENCE = 1_000_000  # characters that show the text's own spelling
_PUNCTUATION = punctuation + "“”‘’«»„"
_SHORTEST_WORD = 4  # a shorter half, as in "re-form", is more often a syllable
_SURELY_A_WORD = 7  # the end of a longer word is seldom so long, and a word as well
_CONJUNCTIONS = set("and or und oder bzw sowie en of och eller og ja tai".split())
# Here the parts of a compound are words too, but are written without a hyphen.
_CLOSED_COMPOUNDS = set("da de et fi hu is lb nb nl nn sv".split())
_DICTIONARY_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs"}


def mend_hyphens(text: str, *, is_wrapped: bool = True) -> str:
    """Join the lines that a hyphen ends. Nothing but such hyphens and white space is removed."""
    spelling, parts, done = _Spelling(text), [], 0
    for found in _LINE_END.finditer(text):
        gap, second, more = found.groups("")
        line = text[max(0, found.start() - _LONGEST_WORD) : found.start()]
        before = line.rstrip()
        mark, word = before[-1], _LAST_WORD.search(before[:-1].rpartition(" ")[2])
        first = word[0] if word else ""
        in_compound = "-" in first or bool(more)
        may_be_cut_off = "\n" in gap or (first.islower() and not is_wrapped)
        if not first or (may_be_cut_off and not second[0].islower()):
            continue  # someone broke off in mid-word
        if mark in _NEVER_SPELT or spelling.is_one_word(first, second, in_compound):
            mark = ""
        elif second in _CONJUNCTIONS and not in_compound:  # "pre- and post-war"
            mark += " "
        parts += [text[done : found.start() - len(line) + len(before) - 1], mark]
        done = found.end()
    return "".join([*parts, text[done:]])


class _Spelling:
    """How words are written: in the text itself, or else in its language's dictionary."""

    def __init__(self, text: str) -> None:
        self._text = text

    def is_one_word(self, first: str, second: str, in_compound: bool) -> bool:
        first = first.rpartition("-")[2]
        if not (first[-1].isalpha() and second[0].isalpha()):
            return False
        if (second[0].isupper() or first[-1].isupper()) and not (first + second).isupper():
            return False  # "Anglo-American", "US-led"
        if min(len(first), len(second)) == 1:  # no typesetter breaks off one letter
            return False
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
        if len(second) >= _SURELY_A_WORD and self._knows(second):
            return False
        is_name = first.istitle() and not has_long_halves and not in_compound
        return is_name or not (self._knows(first) and self._knows(second))

    @cached_property
    def _words(self) -> set[str]:
        return {word.strip(_PUNCTUATION).lower() for word in set(self._sample(_EVIDENCE).split())}

    @cached_property
    def _language(self) -> str | None:
        import py3langid
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        code, _ = py3langid.classify(self._sample(_SAMPLE))
        code = _DICTIONARY_CODES.get(code, code)
        return code if code in SUPPORTED_LANGUAGES else None

    def _sample(self, size: int) -> str:
        start = max(0, len(self._text) - size) // 2
        return self._text[start : start + size]

    def _knows(self, word: str) -> bool:
        from simplemma import is_known

        language = self._language
        return language is not None and is_known(word.lower(), language, low_memory=True)
