"""A model as it is stored, and the trees that each method grows from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from threadpoolctl import threadpool_limits

from wsi_core.encoder.names import BUNDLED, encoder_name
from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.errors import UnknownWord, WsiError
from wsi_core.methods.contents import Provenance, open_contents
from wsi_core.methods.growing import grow_forest
from wsi_core.methods.meaning.method import Meaning
from wsi_core.methods.meaning.settings import MeaningSettings
from wsi_core.methods.paper.method import SpectralWithEM
from wsi_core.methods.paper.spectral import Spectral
from wsi_core.methods.refined.method import Refined
from wsi_core.methods.refined.settings import RefinedSettings
from wsi_core.progress import Progress, silent
from wsi_core.senses.forest import Forest
from wsi_core.senses.headword import Headword, find_mentions, resolve
from wsi_core.senses.induction import Induction, Method, recipe_of
from wsi_core.storage.folders import damaged, find_model, read_manifest, trees_folder
from wsi_core.storage.versions import identity_of
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexed import Mentions
from wsi_core.workers import Workers, start_workers

_REMEMBERED_WORDS = 128

type Settings = MeaningSettings | RefinedSettings


class StoredModel:
    """Topics, vectors, a corpus and perhaps every word's tree. It can be shared between threads."""

    def __init__(self, path: Path, manifest: dict[str, Any], *tuned: Settings) -> None:
        self.path, self.name = path, path.name
        self.id: str = manifest["id"]  # of this build
        self.identity = identity_of(manifest)  # of the model, through all its builds
        self.settings: dict[str, Any] = manifest["settings"]
        self.provenance = Provenance.read(path, manifest)
        self.contents = open_contents(path, manifest)
        self.space, self.vocabulary = self.contents.space, self.contents.space.vocabulary
        senses = self.contents.context_senses
        chosen: dict[type, Any] = {type(settings): settings for settings in tuned}
        refined = Refined(self.space, chosen.get(RefinedSettings, RefinedSettings()))
        paper = (
            SpectralWithEM(self.space, context_senses=senses) if senses else Spectral(self.space)
        )
        self._methods: dict[str, Method] = {method.name: method for method in (refined, paper)}
        is_readable = (
            self.provenance.is_at_hand or trees_folder(self.contents.data, Meaning.name).is_dir()
        )
        if self.language == "en" and is_readable:
            meaning = Meaning(self.space, chosen.get(MeaningSettings, MeaningSettings()))
            self._methods = {meaning.name: meaning} | self._methods
        usual = paper.name if senses else self.settings.get("method") or next(iter(self._methods))
        self._usual = self._methods[usual]
        self._contextual: dict[str, Method] = {}
        self._forests: dict[Method, Forest] = {}
        self._remembered: dict[tuple[Headword, Method], Induction] = {}

    @classmethod
    def open(cls, path: str | Path | None = None, *tuned: Settings) -> Self:
        """By folder or by name, or else the bundled English model. `tuned` replace the defaults."""
        folder = find_model(path)
        manifest = read_manifest(folder)
        with _damage_explained(folder):
            return cls(folder, manifest, *tuned)

    @classmethod
    @lru_cache(maxsize=1)
    def reopen(cls, path: Path, model_id: str) -> Self:
        """In a worker, the very build that its caller has open."""
        model = cls.open(path)
        if model.id != model_id:
            raise _rebuilt(path)
        return model

    def __repr__(self) -> str:
        return f"<Model {self.name}: {len(self.vocabulary.by_frequency):,} words>"

    @property
    def corpus(self) -> Corpus:
        """Where the lines come from."""
        return self.contents.corpus

    @property
    def language(self) -> str:
        return self.vocabulary.language.code

    @property
    def data(self) -> Path:
        """The folder of this build, for work that needs its files."""
        if not self.contents.data.is_dir():
            raise _rebuilt(self.path)
        return self.contents.data

    def info(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "id": self.id,
            "documents": self.provenance.documents,
            "tokens": self.provenance.tokens,
            **({"credit": self.provenance.credit} if self.provenance.credit else {}),
            "vocabulary": len(self.vocabulary.by_frequency),
            "language": self.language,
            "topics": self.space.topics,
            "settings": self.settings,
        }

    def report(self) -> dict[str, Any]:
        """The files that the build `read`, and those it `skipped`, each with the `reason`."""
        return self.contents.report

    def forest_of(self, method: Method) -> Forest | None:
        """Every word's tree, if `grow_trees` has run with the method as it is today.

        A packed model has no texts to grow them again, so earlier ones serve while they can.
        """
        is_there = method.stores_trees and trees_folder(self.contents.data, method.name).is_dir()
        if is_there and method not in self._forests:
            with _damage_explained(self.path):
                stored = self.contents.load_forest(method.name)
            if self.provenance.is_at_hand:
                is_usable = stored.recipe == recipe_of(method)
            else:
                is_usable = method.can_sort_into(stored.recipe)
            if is_usable:
                self._forests[method] = stored
        return self._forests.get(method)

    @property
    def forest(self) -> Forest | None:
        """That of the model's usual method."""
        return self.forest_of(self._usual)

    def grow_trees(
        self,
        *,
        method: str | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> None:
        """Compute and store every word's tree, unless that is done."""
        chosen = self.method(method)
        chosen = chosen if chosen.stores_trees else self.method(Refined.name)
        if self.forest_of(chosen):
            return
        if not self.provenance.is_at_hand:
            raise WsiError(
                f"The trees of {self.name} are another release's, and it has no texts to grow "
                "new ones from. Pack it again with this release."
            )
        from filelock import FileLock

        with _failed_writing_explained(self.path), FileLock(self.data / "trees.lock"):
            if not self.forest_of(chosen):  # a second caller waits, then finds them done
                with start_workers(workers, scheduler, self.data) as pool:
                    self._grow(chosen, pool, progress)

    def _grow(self, method: Method, workers: Workers, progress: Progress) -> None:
        grow_forest(method, self.corpus, self.data, workers, progress)

    def headword(self, word: str | Headword, pos: str | None = None) -> Headword:
        if isinstance(word, Headword):
            return word
        return resolve(word, self.vocabulary, self.corpus, pos)

    @property
    def method_names(self) -> list[str]:
        return list(self._methods)

    def method(self, name: str | None = None, encoder: str | None = None) -> Method:
        """The model's usual method, or another. An encoder is not downloaded yet."""
        if encoder and encoder_name(encoder, self.language) == BUNDLED:
            name, encoder = Meaning.name, None
        if name == Meaning.name and name not in self._methods:
            raise WsiError(
                f"Senses by meaning need English texts, and {self.name} has none. "
                "Leave out the method, or choose the encoder multilingual."
            )
        if name and name not in self._methods:
            raise WsiError(f"There is no method {name!r}. Choose from: {', '.join(self._methods)}.")
        if not encoder:
            return self._methods[name] if name else self._usual
        from wsi_core.methods.contextual.method import Contextual

        encoder = encoder_name(encoder, self.language)
        if encoder not in self._contextual:
            any_words = Mentions(self.corpus.text, self.corpus.postings)
            self._contextual.setdefault(encoder, Contextual(self.space, any_words, encoder))
        return self._contextual[encoder]

    def induce(
        self,
        word: str | Headword,
        *,
        pos: str | None = None,
        method: str | None = None,
        encoder: str | None = None,
        sample: bool = False,
        progress: Progress = silent,
    ) -> Induction:
        """A word's tree, and the leaf of each line; or with `sample`, of those read so far."""
        return self._remembering(
            self.headword(word, pos), self.method(method, encoder), sample, progress
        )

    def _remembering(
        self, headword: Headword, method: Method, sample: bool, progress: Progress
    ) -> Induction:
        key = headword, method
        induction = self._remembered.get(key) or self._induce(*key, sample, progress)
        self._remembered[key] = induction
        if induction.is_sample and method.reads_sample_first and not sample:
            induction = self._completed(induction, progress)
        self._remembered.pop(key, None)
        self._remembered[key] = induction
        for stale in list(self._remembered)[:-_REMEMBERED_WORDS]:
            self._remembered.pop(stale, None)
        return induction

    def tree_alone(self, headword: Headword, method: Method) -> Induction:
        """A word's tree, without its lines if that is quicker."""
        if (forest := self.forest_of(method)) and (place := forest.place_of(headword)) is not None:
            none = np.zeros(0, np.uint8)
            mentions = Mentions(self.corpus.text, none.astype(np.int64))
            return Induction(headword, method, forest.tree(place), mentions, none, none)
        return self._remembering(headword, method, True, silent)

    def _needs_reading(self, headword: Headword) -> bool:
        """Whether its word class is none of the corpus's own tags."""
        return bool(headword.pos) and headword.pos not in self.corpus.tag_names

    def _induce(
        self, headword: Headword, method: Method, sample: bool, progress: Progress
    ) -> Induction:
        if self._needs_reading(headword):
            return self._of_class(headword, method, sample, progress)
        mentions, at_hand = find_mentions(headword, self.corpus), self.provenance.is_at_hand
        if (forest := self.forest_of(method)) and (place := forest.place_of(headword)) is not None:
            tree = forest.tree(place)
            if lines := self.contents.lines(place, forest, mentions):
                return Induction(headword, method, tree, *lines, len(mentions) * at_hand)
            return Induction.sort(headword, method, tree, mentions)
        if not len(mentions) and (method.grows_from_mentions or not headword.is_plain):
            remedy = "Check its spelling" if at_hand else "Build a model from more text"
            raise UnknownWord(f"No line of this corpus has {headword}. {remedy}, or try another.")
        with threadpool_limits(1):  # as for stored trees; more would only wait for each other
            return method.induce(headword, mentions, progress)

    def _completed(self, sampled: Induction, progress: Progress) -> Induction:
        if self._needs_reading(sampled.headword):
            return self._of_class(sampled.headword, sampled.method, False, progress)
        return sampled.completed(find_mentions(sampled.headword, self.corpus), progress)

    def _of_class(
        self, headword: Headword, method: Method, sample: bool, progress: Progress
    ) -> Induction:
        """The branch of a word's tree that has one word class."""
        if not method.tells_classes:
            raise UnknownWord(
                "This corpus has no part-of-speech tags, and only the method meaning reads word "
                f"classes. Choose that method, or ask for {headword.text} alone."
            )
        whole = self._remembering(replace(headword, pos=None), method, sample, progress)
        classes = list(map(whole.tree.word_class, whole.tree.members[: whole.tree.max_k]))
        if (wanted := WORD_CLASSES[str(headword.pos)]) not in classes:
            raise UnknownWord(
                f"{headword.text} has too few lines of the class “{wanted}” here. "
                f"Its classes are: {', '.join(dict.fromkeys(classes))}."
            )
        leaves = [leaf for leaf, own in enumerate(classes) if own == wanted]
        return replace(whole.part(leaves), headword=headword)


def _rebuilt(path: Path) -> WsiError:
    return WsiError(f"The model in {path} was rebuilt or moved while it was open. Open it again.")


@contextmanager
def _failed_writing_explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WsiError(
            f"The trees cannot be stored in {folder} ({error.strerror or error}). Check the free "
            "disk space and the permissions. The next run goes on where this one stopped."
        ) from error


@contextmanager
def _damage_explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
        raise damaged(folder, error) from error
