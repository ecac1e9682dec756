"""What a model's folder holds. Only here does it matter whether the model is whole or packed."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wsi_core.dive.sense_vectors import SenseVectors
from wsi_core.dive.space import Space
from wsi_core.methods.packing import unpack_forest, unpack_space
from wsi_core.senses.forest import BY_MENTION, UNREAD, Forest
from wsi_core.storage.files import read_json
from wsi_core.storage.folders import data_folder_of, trees_folder
from wsi_core.storage.home import cache_folder
from wsi_core.text.articles import example_corpus
from wsi_core.text.corpus import Corpus
from wsi_core.text.fingerprints import fingerprints, shortened
from wsi_core.text.indexed import Mentions

type Lines = tuple[Mentions, np.ndarray, np.ndarray]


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
        self.space, self.corpus = Space.load(data / "space"), Corpus.load(data / "corpus")
        self.report: dict[str, Any] = read_json(data / "corpus" / "report.json")
        self.context_senses: SenseVectors | None = None  # what the paper's EM rounds left
        if manifest["settings"]["preset"] == "paper":
            self.context_senses = SenseVectors.load(data / "space")

    def derived(self, method: str) -> Path:
        """The place for what is computed from a method's trees."""
        return trees_folder(self.data, method)

    def load_forest(self, method: str) -> Forest:
        return Forest.load(trees_folder(self.data, method))

    def lines(self, word: int, forest: Forest, mentions: Mentions) -> Lines | None:
        """The mentions that are sorted into a word's stored tree, with their leaves and fits."""
        span = slice(*self.corpus.posting_offsets[word : word + 2])
        leaves, fits = (forest.arrays[name][span] for name in BY_MENTION)
        is_read = leaves != UNREAD
        if is_read.all():
            return mentions, leaves, fits
        return mentions[is_read], leaves[is_read], fits[is_read]


class PackedContents(Contents):
    def __init__(self, data: Path, manifest: dict[str, Any]) -> None:
        self.data, self._id = data, manifest["id"]
        self.space, self.context_senses = unpack_space(data / "space"), None
        self.report = {"read": [], "skipped": [], "languages": {}, "notices": []}

    @cached_property
    def corpus(self) -> Corpus:  # type: ignore[override]
        return example_corpus(self.space.vocabulary, self._id)

    def derived(self, method: str) -> Path:
        return cache_folder() / "packed" / self._id  # its own folder may be read-only

    def load_forest(self, method: str) -> Forest:
        return unpack_forest(trees_folder(self.data, method))

    def lines(self, word: int, forest: Forest, mentions: Mentions) -> Lines | None:
        """Those that the tagger was sure of when the model was packed, if it noted them."""
        if "sure_lines" not in forest.arrays:
            return None
        sure = forest.arrays["sure_lines"][slice(*forest.arrays["sure_offsets"][word : word + 2])]
        marks = shortened(fingerprints(mentions))
        is_sure = np.isin(marks, sure["fingerprint"])
        own = sure[sure["fingerprint"].searchsorted(marks[is_sure])]
        return mentions[is_sure], own["leaf"], own["fit"]


def open_contents(folder: Path, manifest: dict[str, Any]) -> Contents:
    kind = PackedContents if manifest.get("packed_from") else Contents
    return kind(data_folder_of(folder, manifest), manifest)
