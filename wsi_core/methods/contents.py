"""What a model's folder holds. Only here does it matter whether the model is whole or packed."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from wsi_core.dive.sense_vectors import SenseVectors
from wsi_core.dive.space import Space
from wsi_core.methods.packing import unpack_forest, unpack_space
from wsi_core.senses.forest import Forest
from wsi_core.storage.files import read_json
from wsi_core.storage.folders import data_folder_of
from wsi_core.storage.home import cache_folder
from wsi_core.text.articles import example_corpus
from wsi_core.text.corpus import Corpus


@dataclass(frozen=True)
class Provenance:
    """The texts that a model was built from."""

    documents: int
    tokens: int
    credit: str = ""
    is_at_hand: bool = True  # else the model's lines are examples from other texts

    @classmethod
    def read(cls, folder: Path, manifest: dict[str, Any]) -> "Provenance":
        if packed := manifest.get("packed_from"):
            return cls(**packed, is_at_hand=False)
        corpus = Corpus.load(data_folder_of(folder, manifest) / "corpus")
        return cls(corpus.documents, corpus.tokens)


class Contents:
    """A whole model. All but its trees are opened at once, so that a rebuild cannot take them."""

    def __init__(self, data: Path, manifest: dict[str, Any]) -> None:
        self.data = data
        self.derived = data / "trees"  # the place for what is computed from the trees
        self.space, self.corpus = Space.load(data / "space"), Corpus.load(data / "corpus")
        self.report: dict[str, Any] = read_json(data / "corpus" / "report.json")
        self.context_senses: SenseVectors | None = None  # what the paper's EM rounds left
        if manifest["settings"]["preset"] == "paper":
            self.context_senses = SenseVectors.load(data / "space")

    def load_forest(self) -> Forest:
        return Forest.load(self.data / "trees")


class PackedContents(Contents):
    def __init__(self, data: Path, manifest: dict[str, Any]) -> None:
        self.data, self._id = data, manifest["id"]
        self.derived = cache_folder() / "packed" / self._id  # its own folder may be read-only
        self.space, self.context_senses = unpack_space(data / "space"), None
        self.report = {"read": [], "skipped": [], "languages": {}, "notices": []}

    @cached_property
    def corpus(self) -> Corpus:  # type: ignore[override]
        return example_corpus(self.space.vocabulary, self._id)

    def load_forest(self) -> Forest:
        return unpack_forest(self.data / "trees")


def open_contents(folder: Path, manifest: dict[str, Any]) -> Contents:
    kind = PackedContents if manifest.get("packed_from") else Contents
    return kind(data_folder_of(folder, manifest), manifest)
