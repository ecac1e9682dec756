"""Listing, naming, renaming and deleting models, and choosing one to borrow from."""

import gc
import re
import unicodedata
from collections.abc import Collection, Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from wsi_core.errors import WsiError
from wsi_core.inventory.database import follow_rename
from wsi_core.methods.contents import Provenance
from wsi_core.storage.folders import BUNDLED_NAME, check_destination, read_manifest
from wsi_core.storage.home import models_folder
from wsi_core.storage.staging import lock_place, open_staging
from wsi_core.storage.versions import MANIFEST
from wsi_core.text.language import Language

LONGEST_NAME = 50
SMALL_CORPUS = 5_000_000  # words
_LARGER = 5  # times: a base that is worth borrowing from
_FORBIDDEN = re.compile(r'[\x00-\x1f<>:"/\\|?*]')  # on Windows
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Listing:
    """What can be said of a model without opening it. A damaged one has only a `problem`."""

    name: str
    folder: Path
    problem: str = ""
    language: Language | None = None
    words: int = 0
    documents: int = 0
    size: int = 0  # bytes
    base: str | None = None
    built: datetime | None = None

    @classmethod
    def of(cls, folder: Path) -> "Listing":
        try:
            manifest = read_manifest(folder)
            texts = Provenance.read(folder, manifest)
            return cls(
                folder.name,
                folder,
                language=Language(manifest["settings"]["language"]),
                words=texts.tokens,
                documents=texts.documents,
                size=sum(path.stat().st_size for path in folder.rglob("*.*")),
                base=manifest["settings"]["base"],
                built=datetime.fromtimestamp((folder / MANIFEST).stat().st_mtime),
            )
        except (WsiError, OSError, ValueError, KeyError, TypeError, EOFError) as error:
            return cls(folder.name, folder, str(error))

    @property
    def is_own(self) -> bool:
        """Whether it is in the user's folder. No other model is ever renamed or deleted."""
        return self.folder.parent.resolve() == models_folder().resolve()


def list_models(others: Iterable[Path] = ()) -> list[Listing]:
    """The models in the user's folder, damaged ones too, and `others`; the newest first."""
    folders = {folder.name: folder for folder in models_folder().glob("[!.]*") if folder.is_dir()}
    folders |= {folder.name: folder for folder in others}
    listings = map(Listing.of, folders.values())
    return sorted(listings, key=lambda one: (one.is_own, one.built or datetime.max), reverse=True)


def valid_name(typed: str) -> str:
    """A name that can be a folder's on any system."""
    name = unicodedata.normalize("NFC", typed.strip())
    if name.casefold() == BUNDLED_NAME:
        raise WsiError(f"“{name}” is the name of the bundled model. Choose another.")
    if (
        not 0 < len(name) <= LONGEST_NAME
        or name != name.strip(".")
        or _FORBIDDEN.search(name)
        or _DEVICE.fullmatch(name)
    ):
        raise WsiError(
            f"“{name[:80]}” cannot be a model's name. Use 1 to {LONGEST_NAME} letters, digits, "
            "spaces and hyphens."
        )
    return name


def suggest_name(file_name: str, taken: Collection[str]) -> str:
    """A valid name that is not taken, from that of a file or a folder."""
    stem = _FORBIDDEN.sub("-", file_name.lstrip(".").partition(".")[0])[: LONGEST_NAME - 5].strip()
    stem = stem if stem and not _DEVICE.fullmatch(stem) else "my-corpus"
    used = {name.casefold() for name in (*taken, BUNDLED_NAME)}
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name.casefold() not in used)


def rename_model(model: Listing, typed: str, taken: Collection[str] = ()) -> Path:
    """Rename one of the user's models. Its inventory follows."""
    _prepare_to_move(model)
    new = models_folder() / valid_name(typed)
    others = {*taken, *(path.name for path in models_folder().iterdir())} - {model.name}
    if new.name.casefold() in map(str.casefold, others):
        raise WsiError(f"There is already a model called “{new.name}”. Choose another name.")
    is_same_place = new.name.casefold() == model.name.casefold()  # on some systems
    with lock_place(model.folder), nullcontext() if is_same_place else lock_place(new):
        old = model.folder.resolve()
        model.folder.rename(new)
        try:
            follow_rename(old, new)
        except Exception:
            new.rename(model.folder)
            raise
    return new


def delete_model(model: Listing) -> None:
    """Delete one of the user's models. Its inventory and the original files stay."""
    _prepare_to_move(model)
    check_destination(model.folder)
    with open_staging(model.folder) as staging:
        model.folder.rename(staging.folder / "deleted")  # at once, and never by halves


def _prepare_to_move(model: Listing) -> None:
    if not model.is_own or not model.folder.is_dir():
        raise WsiError(f"“{model.name}” is not among the models built here, so it was left alone.")
    gc.collect()  # Windows cannot move files that a forgotten tagger still maps


def possible_bases(language: Language, models: Iterable[Listing]) -> list[Listing]:
    """The models in this language that learned their own topics, largest first."""
    alike = [m for m in models if m.language and language.is_like(m.language.code) and not m.base]
    return sorted(alike, key=lambda model: -model.words)


def propose_base(language: Language, words: int, models: Iterable[Listing]) -> Listing | None:
    """The model to borrow from, if a corpus of this size is likely to gain by it."""
    bases = possible_bases(language, models)
    return bases[0] if bases and words < min(SMALL_CORPUS, bases[0].words / _LARGER) else None
