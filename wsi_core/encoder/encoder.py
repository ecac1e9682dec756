"""Vectors for a word in its line. Each line is read once, and then comes from the cache."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from wsi_core.encoder.cache import Cache, damage_explained, digest
from wsi_core.encoder.checkpoint import download, is_downloaded, require_files
from wsi_core.encoder.names import BUNDLED, Origin, encoder_name
from wsi_core.encoder.substitutes import substitutes
from wsi_core.encoder.transformer import REACH, Shape, Transformer
from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.errors import WsiError
from wsi_core.numeric import unit
from wsi_core.progress import Progress, silent
from wsi_core.reading.documents import Context
from wsi_core.storage.files import flush_to_disk, new_folder
from wsi_core.storage.home import cache_folder

_CONVERSION = 7  # raise it when converted folders change
_CHARACTERS = 300  # a side, which is more than the network reads
_DEFINITION_PIECES = 48
_CACHED_LINES = 50_000  # about 250 MB with the default model


def load_encoder(name: str = BUNDLED, progress: Progress = silent) -> "Encoder":
    """A short name, a Hugging Face model or a folder. Only a first download needs the network."""
    origin = Origin.of(name)
    folder = _folder(origin)
    if not folder.is_dir():
        is_here = isinstance(origin.base, Path) or is_downloaded(origin.base)
        stage = f"{'Preparing' if is_here else 'Downloading and preparing'} the encoder {name}"
        progress(stage, 0.0)
        _prepare(origin, folder)
        progress(stage, 1.0)
    return _opened(folder)


def warm_up() -> None:
    """Take now the seconds that the bundled encoder's first line would."""
    load_encoder().transformer.warm_up()


def is_ready(name: str, language: str) -> bool:
    """Whether this encoder can be used without a download."""
    origin = Origin.of(encoder_name(name, language))
    return isinstance(origin.base, Path) or _folder(origin).is_dir() or is_downloaded(origin.base)


def _folder(origin: Origin) -> Path:
    """A model is converted again when its local files change."""
    files = require_files(origin.base) if isinstance(origin.base, Path) else []
    stats = map(Path.stat, [*files, *filter(None, [origin.tuning])])
    stamps = [(file.st_size, file.st_mtime_ns) for file in stats]
    return cache_folder() / "encoders" / digest(_CONVERSION, str(origin.base), stamps).hex()


def _prepare(origin: Origin, folder: Path) -> None:
    from wsi_core.encoder.conversion import convert
    from wsi_core.encoder.tuning import Tuning

    source = origin.base if isinstance(origin.base, Path) else download(origin.base)
    with new_folder(folder) as draft:
        try:
            tuning = Tuning.load(origin.tuning) if origin.tuning else None
            convert(source, str(origin.base), tuning, draft)
            Transformer(draft).warm_up()
        except (WsiError, OSError):
            raise
        except Exception as error:  # the tokenizer and the runtime raise nothing narrower
            raise WsiError(
                f"Cannot use the model in {source} ({type(error).__name__}: {error}). "
                "Download or save it again, or choose another."
            ) from error
        flush_to_disk(draft)


@dataclass(frozen=True, eq=False)
class Meanings:
    """What a tuned encoder makes of some mentions."""

    vectors: np.ndarray  # (mentions, 256), of length 1; equal senses lie together
    word_classes: list[str]


class Encoder:
    """It can be shared between threads, and its folder between processes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with damage_explained(self.folder):
            self.shape = Shape.load(folder)

    @cached_property
    def transformer(self) -> Transformer:
        with damage_explained(self.folder):
            return Transformer(self.folder)

    def meanings(self, lines: Sequence[Context], reach: int = REACH) -> Meanings:
        """Of the word at each line's `span`."""
        if not self.shape.is_tuned:
            raise WsiError("This encoder is not tuned. Use bundled, default or multilingual.")
        if spanless := next((line for line in lines if not line.parts[1]), None):
            raise WsiError(f"“{spanless.text[:60]}” has no span. Give the place of its word.")
        readings, names = self.read(lines, reach=reach), list(WORD_CLASSES.values())
        classes = readings["word_class"].argmax(axis=1).tolist()
        return Meanings(unit(readings["sense"].astype(np.float32)), [names[c] for c in classes])

    def definitions(self, word: str, definitions: Sequence[str]) -> np.ndarray:
        """A vector for each of a word's definitions, among those of its mentions."""
        lines = [Context.around("", word, f": {definition}") for definition in definitions]
        return self.meanings(lines, _DEFINITION_PIECES).vectors

    def read(
        self,
        lines: Sequence[Context],
        progress: Progress = silent,
        stage: str = "Reading lines",
        reach: int = REACH,
    ) -> np.ndarray:
        """A `Shape.reading` for each line, which depends on that line alone."""
        parts = (line.parts for line in lines)
        lines = [Context.around(a[-_CHARACTERS:], form, b[:_CHARACTERS]) for a, form, b in parts]
        keys = [digest(reach, *line.parts) for line in lines]
        cache = Cache(self.folder / "lines.sqlite", _CACHED_LINES)
        known = cache.get(keys)
        if unread := {key: line for key, line in zip(keys, lines, strict=True) if key not in known}:
            progress(stage, 0.0)
            unread_keys, done = list(unread), 0
            for indexes, readings in self.transformer.read(list(unread.values()), reach):
                pairs = zip(indexes, readings, strict=True)
                cache.put(read := {unread_keys[at]: reading.tobytes() for at, reading in pairs})
                known |= read
                done += len(read)
                progress(stage, done / len(unread))
        return np.frombuffer(b"".join(known[key] for key in keys), self.shape.reading)

    def substitutes(self, lines: Sequence[Context], groups: np.ndarray) -> list[list[str]]:
        """For each row of `groups` (groups, lines), the words that could stand there instead."""
        if not self.shape.fills_gaps:
            return [[] for _ in groups]
        gaps = self.read(lines)["gap"].astype(np.float32)
        with damage_explained(self.folder):
            return substitutes(self.folder, gaps, groups)


_opened = lru_cache(maxsize=2)(Encoder)
