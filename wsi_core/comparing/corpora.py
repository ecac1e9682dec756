"""One model's senses in another model's corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wsi_core.caching import cached_while_alive
from wsi_core.errors import UnknownWord, WsiError
from wsi_core.inventory.curated import CuratedModel
from wsi_core.methods.stored import StoredModel
from wsi_core.numeric import slices
from wsi_core.senses.cut import Cut
from wsi_core.senses.headword import find_mentions
from wsi_core.text.indexed import IndexedText, Mentions
from wsi_core.text.spelling import RARE_ID

SLOW_SAMPLE = 1000  # lines of the other corpus that an encoder reads


def check_same_language(model: StoredModel, other: StoredModel) -> None:
    if model.language != other.language:
        raise WsiError(
            f"{model.name} is in {model.language} and {other.name} is in {other.language}. "
            "Compare corpora in one language."
        )


def check_different(models: Sequence[StoredModel]) -> None:
    if len({model.id for model in models}) < len(models):
        raise WsiError("A corpus cannot be compared with itself. Name another model.")


@cached_while_alive
def _recoded(owner: CuratedModel, terms: bytes) -> IndexedText:
    text = owner.corpus.text
    return replace(
        text, terms=np.frombuffer(terms, np.int32)[text.terms], known_bounds=text.sentence_bounds
    )


@dataclass(frozen=True, eq=False)
class CorpusReader:
    """`model` reads the corpus of `owner`, which may be itself."""

    model: CuratedModel
    owner: CuratedModel

    def __post_init__(self) -> None:
        check_same_language(self.model, self.owner)

    @property
    def is_own(self) -> bool:
        return self.model.id == self.owner.id

    @cached_property
    def terms(self) -> np.ndarray:
        """The model's id for each of the owner's terms."""
        ids = self.model.vocabulary.ids
        return np.array([ids.get(term, RARE_ID) for term in self.owner.vocabulary.terms], np.int32)

    def translate(self, mentions: Mentions) -> Mentions:
        """The owner's mentions, under the model's vocabulary."""
        return (
            mentions
            if self.is_own
            else replace(mentions, text=_recoded(self.owner, self.terms.tobytes()))
        )

    def lines(self, cut: Cut, *, sample: bool = False) -> tuple[Mentions, np.ndarray, bool]:
        """The owner's mentions, each one's index in the cut or -1, and if they are a sample.

        With `sample`, an encoder reads no more of another corpus than a tree would need.
        """
        if self.is_own:
            return cut.induction.mentions, cut.line_senses, cut.induction.is_sample
        corpus, none = self.owner.corpus, np.zeros(0, np.int64)
        try:
            mentions = find_mentions(self.owner.headword(cut.word), corpus)
        except UnknownWord:
            return Mentions(corpus.text, none), none, False
        total, method = len(mentions), cut.induction.method
        if method.is_slow:
            mentions = method.sample(cut.induction.headword, mentions) if sample else mentions
            mentions = mentions[mentions.spread(SLOW_SAMPLE)]
        parts = (self.translate(mentions[part]) for part in slices(len(mentions)))
        return (
            mentions,
            np.concatenate([none, *(cut.classify(part).senses for part in parts)]),
            len(mentions) < total,
        )
