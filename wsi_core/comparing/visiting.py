"""One model's senses in another model's corpus."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wsi_core.errors import UnknownWord, WsiError
from wsi_core.model import Model
from wsi_core.senses.cut import Cut
from wsi_core.senses.headword import find_mentions
from wsi_core.tagging.decisions import slices
from wsi_core.text.indexed import IndexedText, Mentions
from wsi_core.text.tokens import REACH
from wsi_core.text.vocabulary import RARE_ID


@dataclass(frozen=True, eq=False)
class Visit:
    """`model` reads the corpus of `host`, which may be itself."""

    model: Model
    host: Model

    def __post_init__(self) -> None:
        if self.model.language != self.host.language:
            raise WsiError(
                f"{self.model.name} is in {self.model.language} and {self.host.name} is in "
                f"{self.host.language}. Compare corpora in one language."
            )

    @property
    def is_home(self) -> bool:
        return self.model.id == self.host.id

    @cached_property
    def terms(self) -> np.ndarray:
        """The model's id for each of the host's terms."""
        ids = self.model.vocabulary.ids
        return np.array([ids.get(term, RARE_ID) for term in self.host.vocabulary.terms], np.int32)

    def translate(self, mentions: Mentions) -> Mentions:
        """The host's mentions, with the tokens around them, under the model's vocabulary."""
        if self.is_home:
            return mentions
        text, size = mentions.text, 2 * REACH + mentions.width
        tokens = (mentions.positions[:, None] + np.arange(-REACH, size - REACH)).ravel()
        starts, lengths, terms, capitals = (
            array.take(tokens, mode="clip")
            for array in (text.starts, text.lengths, text.terms, text.capitals)
        )
        firsts = np.arange(len(mentions)) * size
        excerpts = IndexedText(text.data, starts, lengths, self.terms[terms], capitals, firsts)
        return Mentions(excerpts, firsts + REACH, mentions.width)

    def lines(self, cut: Cut) -> tuple[Mentions, np.ndarray]:
        """The host's mentions of a cut's word, and each one's index in the cut, or -1."""
        if self.is_home:
            return cut.induction.mentions, cut.line_senses
        corpus, none = self.host.corpus, np.zeros(0, np.int64)
        try:
            mentions = find_mentions(self.host.headword(cut.word), corpus)
        except UnknownWord:
            return Mentions(corpus.text, none), none
        if cut.induction.sampled_from:  # an encoder is too slow for more
            mentions = mentions[mentions.spread(len(cut.induction.mentions))]
        parts = (self.translate(mentions[part]) for part in slices(len(mentions)))
        return mentions, np.concatenate([none, *(cut.classify(part)[0] for part in parts)])
