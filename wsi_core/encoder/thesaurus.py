"""Words that could replace another in one of its senses: those whose own senses lie nearest.

`python -m training.thesaurus` lists the senses of common words, as the bundled encoder sees them.
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from wsi_core.encoder.names import BUNDLED, SHIPPED
from wsi_core.encoder.word_classes import NOUN_INDEX
from wsi_core.numeric import cosines, unit
from wsi_core.storage.arrays import load_array
from wsi_core.storage.files import read_json

THESAURUS = SHIPPED / BUNDLED / "thesaurus"
SYNONYMS = 5
_NEAREST = 16
_LEAST_COSINE = 0.5
_STEM = 5  # letters; a word that starts alike is another form or spelling


@dataclass(frozen=True)
class Thesaurus:
    """Senses, in order of word class."""

    words: list[str]
    bounds: np.ndarray  # of each class
    vectors: np.ndarray
    bonuses: np.ndarray  # added to a cosine, since a familiar word explains more
    opposites: dict[str, str]  # they stand in the same places, and so lie near

    def synonyms(self, word: str, senses: np.ndarray, word_class: int) -> list[list[str]]:
        """For each of a word's `senses` (senses, dimensions) in one class, the best first."""
        start, end = self.bounds[word_class : word_class + 2]
        if end - start <= _NEAREST:
            return [[] for _ in senses]
        likeness = unit(senses) @ self.vectors[start:end].T
        scores = likeness + self.bonuses[start:end]
        stems, opposites, found = _stems(word), self.opposites.get(word, "").split(), []
        for row, nearest in enumerate(np.argpartition(-scores, _NEAREST, axis=1)[:, :_NEAREST]):
            nearest = nearest[np.argsort(-scores[row, nearest], kind="stable")]
            chosen: dict[str, str] = {}
            for at in nearest[likeness[row, nearest] >= _LEAST_COSINE].tolist():
                other = self.words[start + at]
                if (
                    not other.startswith(stems)
                    and other not in opposites
                    and not _is_negation(word, other)
                ):
                    chosen.setdefault(other[:_STEM], other)
            found.append(list(chosen.values())[:SYNONYMS])
        return found

    def overlaps(
        self, word: str, senses: np.ndarray, word_class: int, breadth: float
    ) -> np.ndarray:
        """(senses, senses), from 0 to 1: how far the same other words could stand for both.

        Where senses lie thick, as among units or instruments, a short step leads to other words.
        `breadth` is the fall in cosine over which a word counts e times less.
        """
        start, end = self.bounds[word_class : word_class + 2]
        if end - start <= _NEAREST:  # a name is likest to a noun
            start, end = self.bounds[NOUN_INDEX : NOUN_INDEX + 2]
        weights = unit(senses) / np.float32(breadth) @ self.vectors[start:end].T
        np.exp(weights, out=weights)
        weights[:, np.isin(self._beginnings[start:end], _stems(word))] = 0
        return cosines(weights)

    @cached_property
    def _beginnings(self) -> np.ndarray:
        return np.array(self.words, f"U{_STEM}")


def _stems(word: str) -> tuple[str, ...]:
    return tuple(part[:_STEM].lower() for part in re.findall(r"\w{3,}", word)) or (word.lower(),)


def _is_negation(word: str, other: str) -> bool:
    shorter, longer = sorted((word, other), key=len)
    return longer.removesuffix(shorter) in ("un", "in", "im", "il", "ir", "dis", "non")


@cache
def thesaurus() -> Thesaurus:
    listed = read_json(THESAURUS / "words.json")
    bounds, codes, bonuses = (load_array(THESAURUS, n) for n in ("bounds", "codes", "bonuses"))
    levels = np.stack([codes & 15, codes >> 4], axis=2).reshape(len(codes), -1)
    return Thesaurus(
        listed["words"],
        bounds,
        unit(levels - np.float32(7.5)),
        bonuses.astype(np.float32),
        listed["opposites"],
    )
