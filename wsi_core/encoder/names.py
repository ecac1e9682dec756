"""What an encoder's name stands for."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from wsi_core.errors import MissingExtra
from wsi_core.storage.home import ASSETS

BUNDLED = "bundled"
PUBLISHED = {
    "default": "google-bert/bert-base-uncased",
    "fast": "distilbert/distilbert-base-uncased",
    "multilingual": "google-bert/bert-base-multilingual-cased",
}
SHORT_NAMES = (BUNDLED, *PUBLISHED)
DOWNLOAD_MEGABYTES = {"default": 440, "fast": 270, "multilingual": 710}
SHIPPED = ASSETS / "encoders"
TUNING = "tuning.safetensors"


@dataclass(frozen=True)
class Origin:
    base: str | Path  # a model on Hugging Face, or a folder
    tuning: Path | None  # what training added to it

    @classmethod
    def of(cls, name: str) -> "Origin":
        folder = SHIPPED / name if name in SHORT_NAMES else Path(name).resolve()
        base = PUBLISHED.get(name) or (folder if name and folder.is_dir() else name)
        return cls(base, folder / TUNING if name and (folder / TUNING).is_file() else None)


def encoder_name(typed: str, language: str) -> str:
    """One name for each encoder, which means the same wherever the program is run from."""
    name = typed.strip()
    if name.lower() == "default" and language != "en":
        return "multilingual"
    if name.lower() in SHORT_NAMES:
        return name.lower()
    if name and (folder := Path(name).expanduser()).is_dir():
        return str(folder.resolve())
    return name


def require_hub() -> None:
    if not find_spec("huggingface_hub"):
        raise MissingExtra.naming("Downloading a language model", "contextual")
