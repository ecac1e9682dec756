"""The paper's baselines, trained on a model's own corpus."""

import hashlib
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

import numpy as np

from wsi_core.dive.sense_vectors import SenseVectors
from wsi_core.errors import WsiError
from wsi_core.evaluation.systems import (
    AtRandom,
    Blank,
    Embedding,
    ModelSystem,
    System,
    VectorSystem,
)
from wsi_core.evaluation.word_graph import word_graph_senses
from wsi_core.methods.paper.em import ROUNDS, refine
from wsi_core.methods.paper.preset import content_sentences
from wsi_core.methods.paper.skipgram import SkipGram, train_skipgram
from wsi_core.methods.stored import StoredModel
from wsi_core.progress import Progress, silent
from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.storage.files import new_folder
from wsi_core.storage.home import cache_folder

ROUND_SENTENCES = 600_000  # the most that one EM round reads here
_CACHE_VERSION = 2


class Trainer:
    """Skip-gram systems in which only `words` have senses. Every training is cached.

    It uses one core, so that its results can be repeated.
    """

    def __init__(
        self, model: StoredModel, words: Iterable[str], progress: Progress = silent
    ) -> None:
        if not model.provenance.is_at_hand:
            raise WsiError(
                f"This baseline trains on a corpus, and the model {model.name} comes without one. "
                "Build a model with `wsi build`, and name it with --model."
            )
        self.vocabulary, self.progress = model.vocabulary, progress
        self.sentences = content_sentences(model.corpus, model.vocabulary)
        found = {self.vocabulary.find(word) or 0 for word in words}
        self.terms = sorted(term for term in found if term >= self.vocabulary.first_word)

    def cached(self, name: str, make: Callable[[Path], None], *inputs: np.ndarray) -> Path:
        """The folder that `make` fills, once for this corpus and these `inputs`."""
        digest = hashlib.sha256(f"{_CACHE_VERSION} {len(self.vocabulary)}".encode())
        for array in (self.sentences, *inputs):
            digest.update(array.data)
        folder = cache_folder() / "baselines" / f"{name}-{digest.hexdigest()[:16]}"
        if not folder.is_dir():
            with new_folder(folder) as draft:
                make(draft)
        return folder

    @cached_property
    def skipgram(self) -> SkipGram:
        def train(folder: Path) -> None:
            layers = train_skipgram(self.sentences, len(self.vocabulary), progress=self.progress)
            save_arrays(folder, vectors=layers.vectors, outputs=layers.outputs)

        folder = self.cached("skip-gram", train)
        return SkipGram(load_array(folder, "vectors"), load_array(folder, "outputs"))

    def as_they_are(self, senses: SenseVectors) -> VectorSystem:
        return VectorSystem(Embedding(self.vocabulary, self.skipgram.vectors, senses))

    def after_em(self, senses: SenseVectors, *, random_start: bool = False) -> VectorSystem:
        """On a large corpus, each round reads another random part."""

        def train(folder: Path) -> None:
            order = np.random.default_rng(0).permutation(len(self.sentences))
            parts = np.resize(order, (ROUNDS, min(len(order), ROUND_SENTENCES)))
            rounds = [self.sentences[part] for part in parts]
            refined = refine(
                rounds, self.skipgram, senses, random_start=random_start, progress=self.progress
            )
            refined.senses.save(folder)
            save_arrays(folder, words=refined.words)

        folder = self.cached("random-em" if random_start else "em", train, senses.vectors)
        words = load_array(folder, "words")
        return VectorSystem(Embedding(self.vocabulary, words, SenseVectors.load(folder)))

    def one_vector(self) -> VectorSystem:
        return VectorSystem(Embedding.of_words(self.vocabulary, self.skipgram.vectors))

    def mssg(self, k: int = 2) -> VectorSystem:
        vectors = self.skipgram.vectors
        copies = SenseVectors.splitting(vectors, {t: vectors[[t] * k] for t in self.terms})
        return self.after_em(copies, random_start=True)

    def word_graph(self) -> SenseVectors:
        def cluster(folder: Path) -> None:
            word_graph_senses(self.skipgram.vectors, self.terms, progress=self.progress).save(
                folder
            )

        return SenseVectors.load(self.cached("word-graph", cluster, np.array(self.terms)))


def baseline(
    name: str, system: ModelSystem, words: Iterable[str], progress: Progress = silent
) -> System:
    """A baseline to set beside `system`, with senses for `words`."""
    if name == "random-sense":
        return AtRandom(system)
    if name in ("all-in-one", "random"):
        return AtRandom(Blank(system.k or 2)) if name == "random" else Blank()
    trainer = Trainer(system.model, words, progress)
    if name == "skip-gram":
        return trainer.one_vector()
    if name == "mssg":
        return trainer.mssg(system.k or 2)
    finish = {"word-graph": trainer.as_they_are, "word-graph-em": trainer.after_em}[name]
    return finish(trainer.word_graph())
