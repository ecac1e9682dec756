"""Documents with their text and metadata, indexed so that a word's mentions are found at once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from wsi_core.reading.documents import Context
from wsi_core.storage.arrays import load_array
from wsi_core.storage.files import read_json
from wsi_core.text.indexed import IndexedText, Mentions


@dataclass(frozen=True, eq=False)
class Corpus:
    """A folder of memory-mapped arrays. A long document is several of `text`'s texts."""

    folder: Path
    text: IndexedText
    text_documents: np.ndarray
    postings: np.ndarray  # the positions of each content word in turn, without repeated lines
    posting_offsets: np.ndarray
    meta: np.ndarray  # a JSON object a document
    meta_offsets: np.ndarray
    tags: np.ndarray  # indexes into `tag_names`; empty if no file supplied any
    tag_names: Sequence[str]
    tokens: int  # all words read, function words too

    @classmethod
    def load(cls, folder: Path) -> "Corpus":
        text = IndexedText.load(folder)
        names = ("text_documents", "postings", "posting_offsets", "meta", "meta_offsets", "tags")
        arrays: dict[str, Any] = {name: load_array(folder, name) for name in names}
        return cls(
            folder,
            text,
            **arrays,
            **read_json(folder / "corpus.json"),
        )

    @property
    def documents(self) -> int:
        return len(self.meta_offsets) - 1

    def mentions(self, word: int) -> Mentions:
        start, end = self.posting_offsets[word : word + 2]
        return Mentions(self.text, self.postings[start:end].astype(np.int64))

    def document_of(self, positions: np.ndarray) -> np.ndarray:
        return self.text_documents[self.text.text_of(positions)]

    def metadata(self, document: int) -> dict[str, str]:
        start, end = self.meta_offsets[document : document + 2]
        return msgspec.json.decode(self.meta.data[start:end])

    def source(self, document: int) -> str:
        """What to call a document under one of its lines."""
        meta = self.metadata(document)
        return meta.get("title") or meta.get("file", "")

    def sources(self, mentions: Mentions) -> list[str]:
        documents = self.document_of(mentions.positions).tolist()
        names = {document: self.source(document) for document in set(documents)}
        return [names[document] for document in documents]

    def quote(self, mentions: Mentions) -> list[Context]:
        """Each mention in its sentence, with its source."""
        sourced = zip(mentions.sentences(), self.sources(mentions), strict=True)
        return [Context(line.word, line.text, line.span, None, source) for line, source in sourced]

    @cached_property
    def _all_metadata(self) -> list[dict[str, str]]:
        return msgspec.json.Decoder().decode_lines(self.meta.data)

    def fields(self) -> list[str]:
        """The metadata fields, commonest first."""
        counts = Counter(name for meta in self._all_metadata for name in meta)
        return [name for name, _ in counts.most_common()]

    def field(self, name: str) -> list[str]:
        """Each document's value of a field, empty where it has none."""
        return [meta.get(name, "") for meta in self._all_metadata]
