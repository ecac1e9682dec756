"""Which words only hold a sentence together: each language's closed classes.

Published stop lists are made for search engines. Each of those that we measured either misses
a tenth of some language's function words, or stops nouns such as "year" and "time".
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase

from wsi_core.storage.home import ASSETS
from wsi_core.text.spelling import fold, is_word

_LISTS = ASSETS / "function-words"


@dataclass(frozen=True)
class ClosedClasses:
    classes: dict[str, str]  # a word -> its first class, such as "adpositions"
    words: frozenset[str]  # those, and the lone small Latin letters
    clitics: frozenset[str]  # what an apostrophe divides from a word: 's or l'
    content: frozenset[str]  # forms that are mostly content words, though their lemma is listed


@cache
def closed_classes(code: str) -> ClosedClasses:
    path = _LISTS / f"{code}.toml"
    listed = tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}
    lists = {name: fold(words).split() for name, words in listed.items()}
    clitics, content = (frozenset(lists.pop(name, ())) for name in ("clitics", "content"))
    classes = {word: name for name in reversed(lists) for word in lists[name] if is_word(word)}
    classes = {clitic.strip("'"): "particles" for clitic in clitics} | classes
    words = frozenset({*classes, *ascii_lowercase})
    return ClosedClasses(classes, words, clitics | {"'s"}, content)  # English names go everywhere


def listed_languages() -> list[str]:
    return sorted(path.stem for path in _LISTS.glob("*.toml"))
