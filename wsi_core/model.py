"""The public model: one front for the layers below."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wsi_core.inventory.curated import CuratedModel
from wsi_core.progress import Progress
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Cut
from wsi_core.senses.induction import Method
from wsi_core.workers import Workers

if TYPE_CHECKING:  # the methods import these on first use, so that `wsi senses` starts quickly
    from wsi_core.inventory.editor import Editor
    from wsi_core.tagging.decisions import Tag


def load(path: str | Path | None = None) -> "Model":
    """Open the model in a folder, or by name. Without either, the bundled English one."""
    return Model.open(path)


class Model(CuratedModel):
    """Topics, vectors and a corpus, with the senses that a person kept. Threads can share it."""

    def edit(self, cut: Cut | str) -> "Editor":
        """Keep and correct a cut, or a word's usual one."""
        from wsi_core.inventory.editor import Editor

        return Editor(self, cut if isinstance(cut, Cut) else self.senses(cut))

    def _grow(self, method: Method, workers: Workers, progress: Progress) -> None:
        """Also what tags all the words quickly."""
        from wsi_core.tagging.lexicon import Lexicon

        super()._grow(method, workers, progress)
        Lexicon.whole(self, method, None, workers, progress)

    def tag_contexts(
        self,
        contexts: Sequence[Context],
        k: int | None = None,
        *,
        method: str | None = None,
        encoder: str | None = None,
    ) -> "list[Tag]":
        """One tag for each context. A word whose tree has fewer than k leaves uses them all."""
        from wsi_core.tagging.tagger import Tagger

        return Tagger(self, k=k, method=method, encoder=encoder).tag_contexts(contexts)

    def tag(
        self,
        text: str,
        words: str | Iterable[str] | None = None,
        k: int | None = None,
        encoder: str | None = None,
        *,
        method: str | None = None,
    ) -> "list[Tag]":
        """A tag for each mention of `words`, or of every content word that the model knows."""
        from wsi_core.tagging.notices import foreign_text, known_words
        from wsi_core.tagging.tagger import Tagger

        words, notices = known_words(self, words)
        for notice in notices + foreign_text(self, [text]):
            logging.getLogger(__name__).warning(notice)
        return Tagger(self, words, k, method=method, encoder=encoder).tag(text)
