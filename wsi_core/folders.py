"""A model's folder: `model.json`, which names the one subfolder that holds its arrays.

A rebuild adds a new subfolder and then replaces `model.json` in one step, so at every moment the
folder holds the whole old model or the whole new one.
"""

import shutil
from pathlib import Path
from typing import Any

from wsi_core.errors import WsiError
from wsi_core.home import ASSETS, models_folder
from wsi_core.storage import flush_to_disk, read_json, write_json

FORMAT = "wsi-model"
FORMAT_VERSION = 1
MANIFEST = "model.json"
BUNDLED_NAME = "english"
BUNDLED = ASSETS / BUNDLED_NAME


def find_model(name: str | Path | None) -> Path:
    """A folder; or else the name of the bundled model, or of one built in the app."""
    if name is None:
        return BUNDLED
    path = Path(name).expanduser()
    if str(name) == BUNDLED_NAME and not (path / MANIFEST).is_file():
        return BUNDLED
    if not path.exists() and len(path.parts) == 1 and (models_folder() / path).is_dir():
        return models_folder() / path
    return path.resolve()


def damaged(folder: Path, detail: object) -> WsiError:
    return WsiError(
        f"The model in {folder} is damaged ({detail}). Restore it from a copy, "
        "or build it again with `wsi build`. Your inventory is stored elsewhere, and is safe."
    )


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise WsiError(
            f"There is no model in {folder}. Check the path, or make one: wsi build FILES --out DIR"
        )
    try:
        manifest = read_json(folder / MANIFEST)
        kind, version = manifest["format"], int(manifest["format_version"])
    except (ValueError, KeyError, TypeError):
        raise damaged(folder, f"{MANIFEST} cannot be read") from None
    if kind != FORMAT:
        raise WsiError(f"{folder} holds another program's model. Check the path.")
    if version > FORMAT_VERSION:
        raise WsiError(
            f"The model in {folder} has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade Sense Explorer to open it."
        )
    return manifest


def data_folder_of(folder: Path, manifest: dict[str, Any]) -> Path:
    return folder / f"data-{int(manifest['generation'])}"


def check_destination(folder: Path) -> None:
    """Refuse a place that holds anything but one of our models."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    manifest = folder / MANIFEST
    if not (manifest.is_file() and f'"{FORMAT}"'.encode() in manifest.read_bytes()):
        raise WsiError(
            f"{folder} exists and is not a model, so it was left alone. "
            "Choose a new or empty folder."
        )


def publish(data: Path, manifest: dict[str, Any], folder: Path) -> None:
    """Make the arrays in `data`, which is on the same disk, the model in `folder`."""
    check_destination(folder)
    flush_to_disk(data)
    old = [path for path in folder.glob("data-*") if path.name[5:].isdecimal()]
    generation = 1 + max((int(path.name[5:]) for path in old), default=0)
    manifest = {"format": FORMAT, "format_version": FORMAT_VERSION} | manifest
    manifest["generation"] = generation
    is_new = not (folder / MANIFEST).exists()
    target = data.with_name("whole") if is_new else folder
    if is_new:
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
    data.rename(data_folder_of(target, manifest))
    write_json(target / MANIFEST, manifest)
    if is_new:
        if folder.exists():
            folder.rmdir()
        target.rename(folder)
    for path in old:
        shutil.rmtree(path, ignore_errors=True)  # Windows keeps those that an open app still maps
