"""The terms that a model knows, and how written forms map to them."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

import numpy as np

from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.storage.files import read_json, write_json
from wsi_core.text.first_rules import FirstRules
from wsi_core.text.language import Language
from wsi_core.text.readings import KNOWN_ACRONYM, POSSIBLE_ACRONYM, Reading
from wsi_core.text.spelling import MARKS, RARE_ID, fold


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Terms by id: the `MARKS`, the function words, then from `first_word` the content words.

    Content words come most frequent first; those that a borrowed vocabulary gains come last.
    """

    language: Language
    terms: Sequence[str]
    counts: np.ndarray
    first_word: int
    supplied: Mapping[str, str] = field(default_factory=dict)  # form -> the corpus's own lemma
    usual: Mapping[str, str] = field(default_factory=dict)  # lemma -> the form it mostly takes
    rarer: Sequence[str] = ()  # words that a packed model shows in labels, but knows nothing of

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self)), strict=True))

    @cached_property
    def total(self) -> int:
        """The number of tokens that are words of the vocabulary."""
        return max(1, int(self.counts[len(MARKS) :].sum()))

    @cached_property
    def by_frequency(self) -> np.ndarray:
        """The ids of the content words that the corpus has, most frequent first."""
        counts = self.counts[self.first_word :]
        return self.first_word + np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]

    @cached_property
    def cues(self) -> list[str]:
        """The terms as a label shows them: "united", where that is what "unite" stands for."""
        return [self.usual.get(term, term) for term in self.terms] + list(self.rarer)

    def words(self, limit: int | None = None) -> list[str]:
        return self.names(self.by_frequency[:limit])

    def names(self, ids: Iterable[int] | np.ndarray) -> list[str]:
        return [self.terms[term] for term in (ids.tolist() if isinstance(ids, np.ndarray) else ids)]

    def reading(self, written: str, lemma: str = "") -> Reading:
        """What a token can count as in running text."""
        if not lemma and self.supplied:
            lemma = self.supplied.get(fold(written), "")
        reading = self.language.reading(written, lemma)
        is_stressed = reading.question == POSSIBLE_ACRONYM and reading.other not in self.ids
        return reading._replace(other=reading.term) if is_stressed else reading

    def find(self, query: str) -> int | None:
        """The id of a word typed in any case or inflection. An acronym is typed in capitals."""
        term = self.ids.get(query, RARE_ID)
        if term < len(MARKS) and query.isupper():
            reading = self.reading(query)
            if reading.question == KNOWN_ACRONYM:
                return self.ids.get(reading.other)
        if term < len(MARKS):
            term = self.ids.get(fold(query), RARE_ID)
        if term < len(MARKS) or not self.counts[term]:
            reading = self.reading(query)
            ids = [self.ids.get(name, RARE_ID) for name in (*reading[:2], query.upper())]
            term = next((own for own in ids if own >= len(MARKS) and self.counts[own]), ids[0])
        return term if term >= len(MARKS) else None

    def near_matches(self, query: str, limit: int = 5) -> list[str]:
        query, words = fold(query), self.words()
        alike = [
            word
            for word in words
            if abs(len(word) - len(query)) <= 2
            and (word[0] == query[:1] or word[-2:] == query[-2:])
        ]
        close = get_close_matches(query, alike[:4000], n=3 * limit, cutoff=0.7)
        rank = {word: place for place, word in enumerate(close)}
        # A likelier word beats a slightly closer one.
        close.sort(key=lambda w: rank[w] - 1.5 * np.log(self.counts[self.ids[w]]))
        bare = _unaccented(query)
        same = [word for word in words if len(word) == len(query) and _unaccented(word) == bare]
        return list(dict.fromkeys(same + close))[:limit]

    def save(self, folder: Path) -> None:
        save_arrays(folder, term_counts=self.counts)
        write_json(
            folder / "vocabulary.json",
            {
                "language": self.language.code,
                "rules": self.language.rules,
                "first_word": self.first_word,
                "terms": self.terms,
                "supplied": self.supplied,
                "usual": self.usual,
                "rarer": self.rarer,
            },
        )

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        saved = read_json(folder / "vocabulary.json")
        counts = load_array(folder, "term_counts")
        language = Language(saved["language"])
        if saved.get("rules", FirstRules.rules) == FirstRules.rules:
            stopped = frozenset(saved["terms"][len(MARKS) : saved["first_word"]])
            language = FirstRules(language.code, stopped)
        return cls(
            language,
            saved["terms"],
            counts,
            saved["first_word"],
            saved["supplied"],
            saved["usual"],
            saved["rarer"],
        )


def _unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
