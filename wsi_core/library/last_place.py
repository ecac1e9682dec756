"""The model and the word that a person last looked at, where the app opens next time."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from wsi_core.storage.files import write_json
from wsi_core.storage.home import data_folder


@dataclass(frozen=True)
class Place:
    model: str = ""  # its folder
    word: str = ""


def _path() -> Path:
    return data_folder() / "last-place.json"


def last_place() -> Place:
    with suppress(OSError, ValueError):
        return msgspec.json.decode(_path().read_bytes(), type=Place)
    return Place()


def remember_place(model: Path, word: str | None = None) -> None:
    """Without a word, the last one stays for as long as the model does."""
    last = last_place()
    place = Place(str(model), word or (last.word if last.model == str(model) else ""))
    if place != last:
        with suppress(OSError):  # a full disk must not keep anyone from reading
            write_json(_path(), place)
