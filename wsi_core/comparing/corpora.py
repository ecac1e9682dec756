"""One model's senses in another model's corpus."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wsi_core.caching import cached_while_alive
from wsi_core.errors import UnknownWord, WsiError
from wsi_core.inventory.curated import CuratedModel
from wsi_core.numeric import slices
from wsi_core.senses.cut import Cut
from wsi_core.senses.headword import find_mentions
from wsi_core.text.indexed import IndexedText, Mentions
from wsi_core.text.spelling import RARE_ID

SLOW_SAMPLE = 1000  # lines of the other corpus that an encoder reads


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
        if self.model.language != self.owner.language:
            raise WsiError(
                f"{self.model.name} is in {self.model.language} and {self.owner.name} is in "
                f"{self.owner.language}. Compare corpora in one language."
            )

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

    def lines(self, cut: Cut) -> tuple[Mentions, np.ndarray, bool]:
        """The owner's mentions, each one's index in the cut or -1, and if they are a sample."""
        if self.is_own:
            return cut.induction.mentions, cut.line_senses, cut.induction.is_sample
        corpus, none = self.owner.corpus, np.zeros(0, np.int64)
        try:
            mentions = find_mentions(self.owner.headword(cut.word), corpus)
        except UnknownWord:
            return Mentions(corpus.text, none), none, False
        if is_sample := cut.induction.method.is_slow and len(mentions) > SLOW_SAMPLE:
            mentions = mentions[mentions.spread(SLOW_SAMPLE)]
        parts = (self.translate(mentions[part]) for part in slices(len(mentions)))
        return (
            mentions,
            np.concatenate([none, *(cut.classify(part).senses for part in parts)]),
            is_sample,
        )
