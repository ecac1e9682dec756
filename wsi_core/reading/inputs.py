"""Whether the strings given to a build name files, or are the texts themselves.

In doubt they name files: a wrong guess then costs an error, and not a model of a few names.
"""

import os
import re
from typing import Any

from wsi_core.errors import WsiError
from wsi_core.reading.columns import count_words
from wsi_core.reading.memory import Held
from wsi_core.reading.plain import SENTENCE_ENDS

_PHRASE = 3  # words
_PROSE = 30  # words, which no name has
_MANY = 100  # strings
_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_ROOTED = re.compile(r"([a-z]:|~|\.{0,2})[/\\]", re.IGNORECASE)
_EXTENSION = re.compile(r"\S\.(\*|[a-z][a-z\d]{0,7})$", re.IGNORECASE)


def paths_or_texts(inputs: Any) -> list[str] | Held:
    held = Held.streamed([inputs] if isinstance(inputs, str | os.PathLike) else inputs)
    if not _are_paths(held.first):
        return held
    paths = list(held)
    for row, path in enumerate(paths):
        if not isinstance(path, str | os.PathLike):
            raise WsiError(f"Item {row:,} is {path!r:.40}, and the others are paths. Leave it out.")
    return list(map(os.fspath, paths))


def may_be_text(string: str) -> bool:
    return count_words(string) >= _PHRASE and not _looks_like_path(string)


def _are_paths(items: list[Any]) -> bool:
    if any(isinstance(item, os.PathLike) for item in items):
        return True
    if not (strings := [item.strip() for item in items if isinstance(item, str)]):
        return False
    strings = list(filter(None, strings))
    if _MANY * sum(map(_exists, strings)) > len(strings):
        return True
    if 2 * sum(map(_looks_like_path, strings)) >= len(strings):
        return True
    words = list(map(count_words, strings))
    if max(words) >= _PROSE or (len(words) >= _MANY and sum(words) >= _PHRASE * len(words)):
        return False
    return sum(may_be_text(s) and s.endswith(SENTENCE_ENDS) for s in strings) < 2


def _exists(string: str) -> bool:
    """Path would raise for a text that is too long for a name."""
    return os.path.exists(os.path.expanduser(string.strip('"')))  # noqa: PTH110, PTH111


def _looks_like_path(string: str) -> bool:
    line = string.partition("\n")[0].strip().strip('"')
    if _URL.fullmatch(line):
        return count_words(string) <= string.count("\n") + 1
    if count_words(line := _URL.sub("", line)) >= _PROSE:
        return False
    has_folders = re.search(r"[/\\*]", line) and not line.endswith(SENTENCE_ENDS)
    return bool(has_folders or _ROOTED.match(line) or _EXTENSION.search(line))
