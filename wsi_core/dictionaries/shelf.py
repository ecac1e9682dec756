"""The dictionaries that a person has given to the app, which it keeps for the next visit."""

import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from wsi_core.dictionaries.entries import UserDictionary
from wsi_core.dictionaries.reading import read_dictionary
from wsi_core.errors import WsiError
from wsi_core.storage.files import new_file
from wsi_core.storage.home import ASSETS, data_folder

EXAMPLE = ASSETS / "example-dictionary.csv"
_SUFFIX = ".entries"


def _folder() -> Path:
    return data_folder() / "dictionaries"


def _safe(name: str) -> str:
    """On every system, and never the example's."""
    name = re.sub(r"[^\w .()-]+", "-", name.encode(errors="replace").decode())[-70:].lstrip(". ")
    return f"my-{name}" if name in ("", EXAMPLE.name) else name


def read_upload(name: str, data: bytes, encoding: str | None = None) -> UserDictionary:
    with TemporaryDirectory() as scratch:
        (path := Path(scratch, _safe(name))).write_bytes(data)
        dictionary = read_dictionary(path, encoding)
    return replace(dictionary, name=_safe(dictionary.name))


def shelve(dictionary: UserDictionary) -> None:
    """It takes the place of its namesake."""
    with new_file(_folder() / f"{_safe(dictionary.name)}{_SUFFIX}") as file:
        file.write(msgspec.json.encode(dictionary))


def shelved() -> dict[str, Path]:
    """By name, the newest first."""
    paths = sorted(_folder().glob(f"*{_SUFFIX}"), key=lambda path: -path.stat().st_mtime_ns)
    return {path.stem: path for path in paths}


def take_down(path: Path) -> UserDictionary:
    try:
        return msgspec.json.decode(path.read_bytes(), type=UserDictionary)
    except (OSError, ValueError) as error:
        raise WsiError(f"The copy of {path.stem} is damaged ({error}). Add it again.") from error
