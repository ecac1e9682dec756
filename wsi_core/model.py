"""A model, and the questions that it answers."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsi_core.contextual import encoder_name, require_extra
from wsi_core.dive.space import Space
from wsi_core.errors import UnknownWord, WsiError
from wsi_core.folders import damaged, data_folder_of, find_model, read_manifest, seal_trees
from wsi_core.inventory.kept import choose_cut
from wsi_core.inventory.store import Inventory, inventory_of
from wsi_core.paper.method import SpectralWithEM
from wsi_core.paper.sense_vectors import SenseVectors
from wsi_core.progress import Progress, silent
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Cut
from wsi_core.senses.forest import Forest, grow_forest
from wsi_core.senses.headword import Headword, find_mentions, resolve
from wsi_core.senses.methods import Induction, Method
from wsi_core.senses.refined import Refined
from wsi_core.senses.spectral import Spectral
from wsi_core.storage import read_json
from wsi_core.text.corpus import Corpus
from wsi_core.text.vocabulary import Vocabulary
from wsi_core.workers import start_workers

if TYPE_CHECKING:
    from wsi_core.contextual.method import Contextual
    from wsi_core.inventory.editor import Editor
    from wsi_core.tagging.decisions import Tag

METHODS: dict[str, Callable[[Space], Method]] = {"refined": Refined, "paper": Spectral}
_REMEMBERED_WORDS = 128


def load(path: str | Path | None = None) -> "Model":
    """Open the model in a folder, or by name. Without either, the bundled English one."""
    folder = find_model(path)
    manifest = read_manifest(folder)
    try:
        return Model(folder, manifest)
    except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
        raise damaged(folder, error) from error


class Model:
    """Topics, vectors and a corpus. It can be shared between threads."""

    def __init__(self, path: Path, manifest: dict[str, Any]) -> None:
        self.path, self.name = path, path.name
        self.id: str = manifest["id"]
        self.settings: dict[str, Any] = manifest["settings"]
        self.data = data_folder_of(path, manifest)
        # A packed model has its trees but not its corpus; this says what that corpus was.
        self.packed_from: dict[str, Any] | None = manifest.get("packed_from")
        self._forest: Forest | None = None
        self.sense_vectors: SenseVectors | None = None  # what the paper's EM rounds left
        if self.packed_from:
            from wsi_core.packing import unpack

            self.space, self._forest = unpack(self.data)
        else:
            self.space = Space.load(self.data / "space")
            self.corpus = Corpus.load(self.data / "corpus")
            if self.settings["preset"] == "paper":
                self.sense_vectors = SenseVectors.load(self.data / "space")
        self._methods: dict[str, Method] = {}
        self._contextual: dict[str, Contextual] = {}
        self._remembered: dict[tuple[Headword, Method], Induction] = {}

    def __repr__(self) -> str:
        return f"<Model {self.name}: {len(self.vocabulary.by_frequency):,} words>"

    @cached_property
    def corpus(self) -> Corpus:
        """Where the lines come from."""
        from wsi_core.text.articles import example_corpus

        return example_corpus(self.vocabulary, self.id)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.space.vocabulary

    @property
    def language(self) -> str:
        return self.vocabulary.language.code

    def info(self) -> dict[str, Any]:
        counted = self.packed_from or {
            "documents": self.corpus.documents,
            "tokens": self.corpus.tokens,
        }
        return {
            "name": self.name,
            "id": self.id,
            **counted,
            "vocabulary": len(self.vocabulary.by_frequency),
            "language": self.language,
            "topics": self.space.topics,
            "settings": self.settings,
        }

    def report(self) -> dict[str, Any]:
        """The files that the build `read`, and those it `skipped`, each with the `reason`."""
        return read_json(self.corpus.folder / "report.json")

    @property
    def forest(self) -> Forest | None:
        """The whole vocabulary's trees, once `grow_trees` has run."""
        if self._forest is None and (self.data / "trees").is_dir():
            try:
                self._forest = Forest.load(self.data / "trees")
            except (OSError, ValueError, KeyError, EOFError) as error:
                raise damaged(self.path, error) from error
        return self._forest

    def grow_trees(
        self,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> None:
        """Compute and store every word's tree, unless that is done."""
        if self.forest is not None:
            return
        from filelock import FileLock

        from wsi_core.tagging.lexicon import Lexicon

        space, trees = self.data / "space", self.data / "trees"
        with FileLock(self.data / "trees.lock"):  # a second caller waits, then finds them done
            if not trees.is_dir():
                with start_workers(workers, scheduler, self.data) as pool:
                    grow_forest(space, self.corpus, trees, pool, progress)
                    Lexicon.whole(self, pool, progress)
                seal_trees(trees)

    def headword(self, word: str, pos: str | None = None) -> Headword:
        return resolve(word, self.vocabulary, self.corpus, pos)

    def method(self, name: str | None = None, encoder: str | None = None) -> Method:
        name = name or ("paper" if self.settings["preset"] == "paper" else "refined")
        if name not in METHODS:
            raise WsiError(f"There is no method {name!r}. Choose from: {', '.join(METHODS)}.")
        if encoder:
            return self.contextual(encoder)
        if name not in self._methods:
            self._methods[name] = METHODS[name](self.space)
            if name == Spectral.name and self.sense_vectors:
                self._methods[name] = SpectralWithEM(self.space, self.sense_vectors)
        return self._methods[name]

    def contextual(self, encoder: str) -> "Contextual":
        """The method that reads lines with a language model. Nothing is downloaded yet."""
        from wsi_core.contextual.method import Contextual

        require_extra()
        name = encoder_name(encoder, self.language)
        return self._contextual.setdefault(name, Contextual(self.space, self.corpus, name))

    def induce(
        self,
        word: str | Headword,
        *,
        pos: str | None = None,
        method: str | None = None,
        encoder: str | None = None,
        progress: Progress = silent,
    ) -> Induction:
        """A word's tree, and the leaf of each of its lines."""
        headword = word if isinstance(word, Headword) else self.headword(word, pos)
        key = headword, self.method(method, encoder)
        induction = self._remembered.pop(key, None) or self._induce(*key, progress)
        self._remembered[key] = induction
        for stale in list(self._remembered)[:-_REMEMBERED_WORDS]:
            self._remembered.pop(stale, None)
        return induction

    def _induce(self, headword: Headword, method: Method, progress: Progress) -> Induction:
        mentions = find_mentions(headword, self.corpus)
        if headword.is_plain and method.name == Refined.name and (forest := self.forest):
            tree = forest.tree(headword.terms[0])
            if stored := forest.sorted_mentions(headword.terms[0], self.corpus):
                return Induction(headword, method, tree, mentions, *stored)
            return Induction.sort(headword, method, tree, mentions)
        if not len(mentions) and not (headword.is_plain and method.name == Spectral.name):
            remedy = "Build a model from more text" if self.packed_from else "Check its spelling"
            raise UnknownWord(f"No line of this corpus has {headword}. {remedy}, or try another.")
        return method.induce(headword, mentions, progress)

    def senses(
        self,
        word: str | Headword,
        k: int | None = None,
        *,
        pos: str | None = None,
        method: str | None = None,
        encoder: str | None = None,
        progress: Progress = silent,
    ) -> Cut:
        """A word's senses: k of them, or else its kept cut, or else its suggested one.

        `word` may be in any case or inflection, a phrase, or an exact form in double quotes.
        """
        headword = word if isinstance(word, Headword) else self.headword(word, pos)
        encoder = encoder_name(encoder, self.language) if encoder else None
        return choose_cut(self, headword, k, method, encoder, progress)

    @cached_property
    def inventory(self) -> Inventory:
        """The words whose senses a person has kept."""
        return inventory_of(self)

    def edit(self, cut: Cut | str) -> "Editor":
        """Keep and correct a cut, or a word's usual one."""
        from wsi_core.inventory.editor import Editor

        return Editor(self, cut if isinstance(cut, Cut) else self.senses(cut))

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
    ) -> "list[Tag]":
        """A tag for each mention of `words`, or of every content word that the model knows."""
        from wsi_core.tagging.tagger import Tagger

        return Tagger(self, words, k, encoder=encoder).tag(text)
