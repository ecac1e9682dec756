"""Fixed phrases among the lines that a person moved, such as "Hell in a Cell" or "food court".

Such lines may share nothing else, so a classifier learns too little from a few of them.
"""

from dataclasses import dataclass

import numpy as np

from wsi_core.senses.assignment import NO_SENSE
from wsi_core.text.indexed import Mentions
from wsi_core.text.vocabulary import Vocabulary

_REACH = 4  # tokens
_FEWEST = 3  # lines that share a phrase, unless a sense has only two


@dataclass(frozen=True)
class Formulas:
    """A phrase runs from the word to its nearest content word, on the left or on the right."""

    vocabulary: Vocabulary
    senses: dict[bytes, int]

    @classmethod
    def learn(
        cls, vocabulary: Vocabulary, mentions: Mentions, labels: np.ndarray, is_moved: np.ndarray
    ) -> "Formulas":
        """Those that several moved lines of one sense have, and no labelled line of another."""
        senses, sizes = {}, np.bincount(labels)
        for phrases in _phrases(vocabulary, mentions):
            for phrase in np.unique(phrases[is_moved & (phrases != b"")]).tolist():
                own = labels[phrases == phrase]
                if not np.ptp(own) and len(own) >= max(2, min(_FEWEST, sizes[own[0]])):
                    senses[phrase] = int(own[0])
        return cls(vocabulary, senses)

    def of(self, mentions: Mentions) -> np.ndarray:
        """The sense of the phrase that each mention is in, or `NO_SENSE`."""
        found = np.full(len(mentions), NO_SENSE)
        for phrases in _phrases(self.vocabulary, mentions) if self.senses else ():
            for row in np.flatnonzero(np.isin(phrases, list(self.senses))):
                found[row] = self.senses[phrases[row]]
        return found


def _phrases(vocabulary: Vocabulary, mentions: Mentions) -> list[np.ndarray]:
    """For each side, each mention's phrase as bytes, with the word's case; empty if it has none."""
    terms, phrases = mentions.windows(_REACH), []
    for side, outwards in enumerate((terms[:, _REACH - 1 :: -1], terms[:, _REACH:]), 1):
        is_content = outwards >= vocabulary.first_word
        within = outwards * (np.cumsum(is_content, axis=1) - is_content == 0)
        keys = np.column_stack([2 * side + mentions.capitals, within]).astype(np.int32, "C")
        phrases.append(
            (keys * is_content.any(axis=1, keepdims=True)).view(f"S{4 + 4 * _REACH}").ravel()
        )
    return phrases
