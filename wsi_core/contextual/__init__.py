"""Finer senses from a pretrained language model. This needs the extra wsi-explorer[contextual]."""

from importlib.util import find_spec
from pathlib import Path

from wsi_core.errors import MissingExtra

SHORT_NAMES = {
    "default": "google-bert/bert-base-uncased",
    "fast": "distilbert/distilbert-base-uncased",
    "multilingual": "google-bert/bert-base-multilingual-cased",
}
DOWNLOAD_MEGABYTES = {"default": 440, "fast": 270, "multilingual": 710}
_LIBRARIES = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")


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


def is_installed() -> bool:
    return all(map(find_spec, _LIBRARIES))


def require_extra() -> None:
    if not is_installed():
        raise MissingExtra.naming("Refining with a language model", "contextual")
