"""Words that could replace another in one of its senses: those whose own senses lie nearest.

`python -m training.thesaurus` lists the senses of common words, as the bundled encoder sees them.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from wsi_core.encoder.names import BUNDLED, SHIPPED
from wsi_core.numeric import unit
from wsi_core.storage.arrays import load_array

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

    def synonyms(self, word: str, senses: np.ndarray, word_class: int) -> list[list[str]]:
        """For each of a word's `senses` (senses, dimensions) in one class, the best first."""
        start, end = self.bounds[word_class : word_class + 2]
        if end - start <= _NEAREST:
            return [[] for _ in senses]
        cosines = unit(senses) @ self.vectors[start:end].T
        scores = cosines + self.bonuses[start:end]
        found = []
        for row, nearest in enumerate(np.argpartition(-scores, _NEAREST, axis=1)[:, :_NEAREST]):
            nearest = nearest[np.argsort(-scores[row, nearest], kind="stable")]
            stems = {part[:_STEM].lower(): "" for part in word.replace("|", " ").split()}
            for at in nearest[cosines[row, nearest] >= _LEAST_COSINE].tolist():
                stems.setdefault(self.words[start + at][:_STEM], self.words[start + at])
            found.append(list(filter(None, stems.values()))[:SYNONYMS])
        return found


@cache
def thesaurus() -> Thesaurus:
    words = (THESAURUS / "words.txt").read_text("utf-8").split()
    bounds, codes, bonuses = (load_array(THESAURUS, n) for n in ("bounds", "codes", "bonuses"))
    levels = np.stack([codes & 15, codes >> 4], axis=2).reshape(len(codes), -1)
    return Thesaurus(words, bounds, unit(levels - np.float32(7.5)), bonuses.astype(np.float32))
