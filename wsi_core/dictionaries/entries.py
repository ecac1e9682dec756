"""A dictionary in memory. Whatever its format calls an entry, here it is one definition."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

# Names and their short forms, and the tags of WordNet, Universal Dependencies, Penn and the BNC.
_WORD_CLASSES = {
    "proper noun": r"proper ?(noun|name)|propn|name|nnps?|np0?|pn",
    "noun": r"(common ?)?nouns?|n|nn[s012]?|n[cmfu]|subst\w*|sb",
    "verb": r"verbs?|v|v[bv][a-z]?|v[ti]r?",
    "adjective": r"adjectives?|adj|a|s|j|jj[rs]?|aj0",
    "adverb": r"adverbs?|adv|r|rb[rs]?|av0",
    "other": r"prep\w*|adp|[cs]?conj\w*|pron\w*|det\w*|interj\w*|intj|article|particle|aux\w*",
}


@dataclass(frozen=True, slots=True)
class DictionaryEntry:
    id: str  # no other entry of its word has it
    word: str
    definition: str
    pos: str = ""  # as the encoder names word classes; empty if it may be any
    examples: tuple[str, ...] = ()
    is_numbered: bool = False  # its file gives it no id, so the id changes with its place


@dataclass(frozen=True, eq=False)
class UserDictionary:
    name: str
    entries: Sequence[DictionaryEntry] = field(repr=False)
    notices: Sequence[str] = ()  # what reading left out or assumed

    def __len__(self) -> int:
        return len(self.entries)


@lru_cache(1000)
def word_class(label: str) -> str:
    """As in "n.", "transitive verb" or "ADJ". A label that names several or none gives none."""
    words = " ".join(re.findall(r"[a-z0-9]+", label.lower()))
    if re.search(r"\bproper ?(noun|name)", words):
        return "proper noun"
    named = {
        name for name, spellings in _WORD_CLASSES.items() if re.search(rf"\b({spellings})\b", words)
    }
    return named.pop() if len(named) == 1 else ""
