"""What the formats share. Each renders a word into sections, then frames all words' sections."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from shutil import copyfileobj
from typing import IO, Any, BinaryIO

import msgspec

from wsi_core.inventory.entry import Entry
from wsi_core.senses.cut import Cut
from wsi_core.storage.versions import EXPORT
from wsi_core.text.corpus import Corpus


@dataclass(frozen=True)
class About:
    """The model and settings that made an export."""

    model: Mapping[str, Any]
    k: int | None  # None for each word's kept cut, or else its suggested one
    method: str | None  # None for the one that a word was kept with, or else the model's own
    encoder: str | None
    program: str
    format: str = EXPORT.name
    format_version: int = EXPORT.version

    @property
    def title(self) -> str:
        return f"Senses from {self.model['name']}"

    @property
    def cut(self) -> str:
        cut = f"up to {self.k} senses a word" if self.k else "kept cuts, or else suggested ones"
        if self.encoder:
            return f"{cut}, by the encoder {self.encoder}"
        return f"{cut}, by the {self.method} method" if self.method else cut

    @property
    def sentence(self) -> str:
        model = self.model
        settings = (
            f"{name} {value}" for name, value in model["settings"].items() if value is not None
        )
        return (
            f"Made by {self.program} from the model {model['name']} (id {model['id']}; "
            f"{model['documents']:,} documents, {model['tokens']:,} words; {', '.join(settings)}), "
            f"with {self.cut}. {model.get('credit', '')}"
        ).strip()

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


@dataclass(frozen=True)
class Word:
    entry: Entry
    about: About
    cut: Cut | None = None  # None, like `corpus`, if the model no longer has the word
    corpus: Corpus | None = None


@dataclass(frozen=True)
class Body:
    """All words, rendered."""

    about: About
    sections: Sequence[IO[bytes]]
    words: int
    suffix: str  # of the file being written


@dataclass(frozen=True)
class Format:
    title: str
    purpose: str
    suffix: str
    mime: str
    render: Callable[[Word], Sequence[bytes]]
    frame: Callable[[BinaryIO, Body], None] | None  # None if each section is a file of `files`
    files: Mapping[str, str] | None = None  # name -> header
    says_about: bool = True  # else a second file does
    needs: str = "examples"  # or "words", "vectors", "lines" or "evidence"


def join(file: IO[bytes], *pieces: str | IO[bytes]) -> None:
    for piece in pieces:
        if isinstance(piece, str):
            file.write(piece.encode())
        else:
            copyfileobj(piece, file)


def json_items(values: Sequence[object]) -> bytes:
    """Items of an array, each after a comma. `items_of` drops the first."""
    return b"".join(b",\n" + msgspec.json.encode(value) for value in values)


def items_of(section: IO[bytes]) -> IO[bytes]:
    section.read(1)
    return section
