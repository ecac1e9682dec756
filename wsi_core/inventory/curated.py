"""A model together with the senses that a person kept."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from wsi_core.encoder.names import BUNDLED, encoder_name
from wsi_core.inventory.kept import induction_of, kept_cut
from wsi_core.inventory.store import Inventory, inventory_of
from wsi_core.methods.stored import StoredModel
from wsi_core.progress import Progress, silent
from wsi_core.senses.cut import Cut, cut_tree
from wsi_core.senses.headword import Headword, Slot


class CuratedModel(StoredModel):
    @cached_property
    def inventory(self) -> Inventory:
        """The words whose senses a person has kept."""
        return inventory_of(self)

    def headword(self, word: str | Headword, pos: str | None = None) -> Headword:
        """A kept word still opens after a rebuild that makes it a function word, or renames it."""
        if isinstance(word, str) and not pos and (term := self.vocabulary.find(word)):
            is_listed = term >= self.vocabulary.first_word and self.vocabulary.terms[term] == word
            if not is_listed and self.inventory.state(word).entry:
                return Headword(word, (Slot((term,)),), is_former=True)
        return super().headword(word, pos)

    def senses(
        self,
        word: str | Headword,
        k: int | None = None,
        *,
        pos: str | None = None,
        method: str | None = None,
        encoder: str | None = None,
        sample: bool = False,
        progress: Progress = silent,
    ) -> Cut:
        """A word's senses: k of them, or else its kept cut, or else its suggested one.

        `word` may be in any case or inflection, a phrase, or an exact form in double quotes.
        A kept word's own method is its default. With `sample`, the encoder reads no more lines
        than the tree needs; the senses are the same, and their counts are the sample's.
        """
        headword = self.headword(word, pos)
        encoder = encoder_name(encoder, self.language) if encoder else None
        if encoder == BUNDLED:
            method, encoder = self.method(encoder=encoder).name, None
        stored = self.inventory.state(str(headword)).entry
        if stored and (method, encoder) in ((None, None), (stored.method, stored.encoder)):
            method, encoder = stored.method, stored.encoder
            induction = induction_of(self, headword, stored, progress, sample=sample)
        else:
            induction = self.induce(
                headword, method=method, encoder=encoder, sample=sample, progress=progress
            )
        if stored and encoder == stored.encoder and (encoder or method == stored.method):
            kept = kept_cut(self, induction, stored)
            if k is None or (k == kept.k and _is_cut_of_its_tree(kept)):
                return kept
        cut = replace(cut_tree(induction, k), method=method, encoder=encoder)
        return cut.as_provisional() if stored else cut

    def quick_senses(
        self,
        headword: Headword,
        k: int | None = None,
        *,
        is_kept: bool,
        method: str | None = None,
        encoder: str | None = None,
    ) -> Cut:
        """The same for work on many words: perhaps without lines, and with up to k senses."""
        if is_kept and k is None:
            return self.senses(headword, method=method, encoder=encoder, sample=True)
        induction = self.tree_alone(headword, self.method(method, encoder))
        k = k and min(k, induction.tree.max_k)
        if is_kept:
            return self.senses(headword, k, method=method, encoder=encoder, sample=True)
        return cut_tree(induction, k, examples=0)


def _is_cut_of_its_tree(cut: Cut) -> bool:
    if cut.k > cut.max_k:
        return True  # no other cut has so many senses
    members = cut.induction.tree.members[cut.induction.tree.nodes(cut.k)]
    return {frozenset(np.flatnonzero(own)) for own in members} == {frozenset(s.leaves) for s in cut}
