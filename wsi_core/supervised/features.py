"""Descriptions of mentions that need no fitting, computed from whole windows of tokens at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array

from wsi_core.dive.contexts import context_topics, context_vectors, slot_sums
from wsi_core.dive.space import Space
from wsi_core.errors import WsiError
from wsi_core.methods.stored import StoredModel
from wsi_core.numeric import slices, unit
from wsi_core.progress import Progress, silent, tracked
from wsi_core.text.indexed import Mentions
from wsi_core.text.spelling import EDGE_ID, RARE_ID, REACH
from wsi_core.text.vocabulary import Vocabulary

type WordKnowledge = StoredModel | Vocabulary
"""What lines are read with. A bare vocabulary has no vectors, and leaves words alone as clues."""

type Extra = Callable[[Mentions], np.ndarray]
"""A further dense description, such as a language model's: a row for each mention."""

COLUMNS = 2**20
"""Sparse features are hashed into this many columns."""

OFFSETS = np.r_[-REACH:0, 1 : REACH + 1]

# Each block's part in the similarity of two mentions.
WEIGHTS = {
    "words": 2,
    "neighbours": 1.3,
    "context": 3,
    "topics": 0.3,
    "sides": 0.6,
    "slot": 0.8,
    "extra": 6,
}
_PATTERNS = {(-1,): 3, (1,): 3, (-2,): 2, (2,): 2, (-2, -1): 3, (1, 2): 3, (-1, 1): 3}
_NEAR = (-3, -2, -1, 1, 2, 3)
_SIDE_REACH = 5
_SIDE_DIMENSIONS = 128
_READ_AT_ONCE = 500  # lines: a second or two
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Description:
    """Features in two parts, because a sparse matrix holds dense columns slowly."""

    sparse: csr_array
    dense: np.ndarray
    places: np.ndarray | csr_array
    """Coordinates for the class graphs: the context's topics, or else its words."""

    def __getitem__(self, rows: np.ndarray) -> "Description":
        return Description(self.sparse[rows], self.dense[rows], self.places[rows])


def vocabulary_of(knowledge: WordKnowledge) -> Vocabulary:
    return knowledge if isinstance(knowledge, Vocabulary) else knowledge.vocabulary


def encoded(
    knowledge: WordKnowledge, encoder: str | None, progress: Progress = silent
) -> Extra | None:
    """The `Extra` of a language model, if one is named."""
    if not encoder:
        return None
    if isinstance(knowledge, Vocabulary):
        raise WsiError(
            "An encoder needs a model in the language of the lines. Name one, or build it."
        )
    method = knowledge.method(encoder=encoder)

    def extra(mentions: Mentions) -> np.ndarray:
        method.prepare(mentions, progress, "the word")
        parts = slices(len(mentions), _READ_AT_ONCE)
        steps = tracked(parts, len(parts), "Reading the lines", progress)
        return np.vstack([method.describe(mentions[part]) for part in steps])

    return extra


def describe(
    knowledge: WordKnowledge, mentions: Mentions, extra: Extra | None = None
) -> Description:
    """Everything that the default classifier sees, in rows of about length 1."""
    vocabulary = vocabulary_of(knowledge)
    terms = window_terms(vocabulary, mentions)
    scale = {
        name: np.float32(np.sqrt(weight / sum(WEIGHTS.values())))
        for name, weight in WEIGHTS.items()
    }
    words, neighbours = word_entries(vocabulary, terms), neighbour_entries(mentions, terms)
    sparse = to_matrix(
        np.hstack([words[0], neighbours[0]]),
        np.hstack([scale["words"] * words[1], scale["neighbours"] * neighbours[1]]),
    )
    blocks = {"extra": unit(extra(mentions))} if extra else {}
    if isinstance(knowledge, StoredModel):
        blocks["context"] = context_vectors(knowledge.space, mentions)
        blocks["topics"] = unit(context_topics(knowledge.space, blocks["context"]))
        blocks["slot"] = unit(slot_sums(knowledge.space, mentions))
        blocks["sides"] = side_vectors(knowledge.space, mentions)
    dense = np.hstack(
        [np.empty((len(mentions), 0)), *(scale[name] * block for name, block in blocks.items())],
        dtype=np.float32,
    )
    places = blocks["topics"] if "topics" in blocks else to_matrix(*words)
    return Description(sparse, dense, places)


def window_terms(vocabulary: Vocabulary, mentions: Mentions) -> np.ndarray:
    """The term at each of `OFFSETS`. A word that the vocabulary lacks is numbered by spelling."""
    terms = mentions.windows(REACH)
    rows, places = np.nonzero(terms == RARE_ID)
    tokens = mentions.positions[rows] + OFFSETS[places] + (places >= REACH) * (mentions.width - 1)
    terms[rows, places] = len(vocabulary) + _hashed(_spellings(mentions, tokens))
    return terms


def content_terms(vocabulary: Vocabulary, mentions: Mentions) -> np.ndarray:
    """The same, with 0 for function words and punctuation."""
    terms = window_terms(vocabulary, mentions)
    return terms * (terms >= vocabulary.first_word)


def word_entries(vocabulary: Vocabulary, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """TF-IDF: a word counts more the rarer it is in the corpus, and a little more if it is near."""
    counts = np.append(vocabulary.counts, 0) + 1  # the last stands for every unknown word
    rarity = np.log(counts.sum() / counts).astype(np.float32)
    rarity[: vocabulary.first_word] *= 0.4
    rarity[EDGE_ID] = 0
    nearness = np.abs(OFFSETS).astype(np.float32) ** -0.3
    return terms % COLUMNS, unit(rarity.take(terms, mode="clip") * nearness)


def neighbour_entries(mentions: Mentions, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tokens next to the target by position, alone and in pairs, and the target's own form."""
    at = {offset: terms[:, REACH + offset - (offset > 0)] for offset in _NEAR}
    columns = [
        *(_hashed(kind, *(at[i] for i in offsets)) for kind, offsets in enumerate(_PATTERNS, 3)),
        *(_hashed(0, at[offset]) for offset in _NEAR),
        _hashed(1, _spellings(mentions, mentions.positions)),
        _hashed(2, mentions.capitals),
    ]
    values = np.sqrt(np.array([*_PATTERNS.values(), *[1] * len(_NEAR), 2, 2], np.float32))
    return np.column_stack(columns), np.tile(unit(values), (len(mentions), 1))


def side_vectors(space: Space, mentions: Mentions) -> np.ndarray:
    """The few words to the left as one vector, and those to the right as another."""
    terms = mentions.windows(_SIDE_REACH)
    nearness = np.arange(1, _SIDE_REACH + 1, dtype=np.float32) ** -1.5
    sides = []
    for outwards in (terms[:, _SIDE_REACH - 1 :: -1], terms[:, _SIDE_REACH:]):
        bag = to_matrix(outwards, np.tile(nearness, (len(terms), 1)), len(space.vectors))
        sides.append(unit((bag @ space.vectors)[:, :_SIDE_DIMENSIONS]))
    return unit(np.hstack(sides))


def to_matrix(columns: np.ndarray, values: np.ndarray, width: int = COLUMNS) -> csr_array:
    """Equally many entries a row. A column may come twice in a row, and then its values add."""
    kept = values > 0
    offsets = np.r_[0, np.cumsum(kept.sum(axis=1))].astype(np.int32)
    return csr_array((values[kept], columns[kept], offsets), shape=(len(columns), width))


def _spellings(mentions: Mentions, tokens: np.ndarray) -> np.ndarray:
    """A number for the first 16 bytes of each token, whatever the case of its ASCII letters."""
    text = mentions.text
    heads = sliding_window_view(text.data, 16)[text.starts[tokens]] | 0x20
    heads *= np.arange(16) < text.lengths[tokens, None]
    first, second = heads.view(np.uint64).T
    return first * _MIXER + second


def _hashed(*parts: np.ndarray | int) -> np.ndarray:
    mixed = np.ones(1, np.uint64)
    for part in parts:
        mixed = (mixed ^ (mixed >> 29) ^ np.asarray(part).astype(np.uint64)) * _MIXER
    return (mixed >> 44).astype(np.int32)
