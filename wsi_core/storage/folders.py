"""A model's folder: `model.json`, which names the one subfolder that holds its arrays.

A rebuild adds a new subfolder and then replaces `model.json` in one step, so at every moment the
folder holds the whole old model or the whole new one.
"""

import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from wsi_core.errors import WsiError
from wsi_core.storage.files import flush_to_disk, read_json, write_json
from wsi_core.storage.home import ASSETS, models_folder
from wsi_core.storage.versions import FIRST_RECIPE, MANIFEST, MODEL, identity_of

_SEAL = "sizes.json"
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
    """The manifest of a model that this release can read, and whose files are all there."""
    if not (folder / MANIFEST).is_file():
        if _generations(folder):
            raise damaged(folder, f"{MANIFEST} is missing")
        raise WsiError(f"There is no model in {folder}. Check the path, or build a model there.")
    try:
        manifest = read_json(folder / MANIFEST)
        if manifest.get("format") != MODEL.name:
            raise WsiError(f"{folder} holds another program's model. Check the path.")
        MODEL.check(int(manifest["format_version"]), f"The model in {folder}")
        data = data_folder_of(folder, manifest)
        if name := _first_changed(data, manifest.get("sizes", {})):
            raise damaged(folder, f"{name} is missing or cut short")
    except (ValueError, KeyError, TypeError, AttributeError):
        raise damaged(folder, f"{MANIFEST} cannot be read") from None
    for trees in data.glob("trees*/"):
        _check_trees(trees)
    return manifest


def _sizes(folder: Path) -> dict[str, int]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}


def _first_changed(folder: Path, sizes: dict[str, int]) -> str | None:
    for name, size in sizes.items():
        if not (folder / name).is_file() or (folder / name).stat().st_size != size:
            return name
    return None


def seal_trees(trees: Path) -> None:
    """Trees come after the manifest, so they keep their own list of files."""
    flush_to_disk(trees)
    (trees / _SEAL).unlink(missing_ok=True)
    write_json(trees / _SEAL, _sizes(trees))


def _check_trees(trees: Path) -> None:
    with suppress(ValueError):
        if not (trees / _SEAL).is_file() or not _first_changed(trees, read_json(trees / _SEAL)):
            return
    raise WsiError(
        f"The trees in {trees} are damaged. Delete that folder: `wsi trees` computes them again."
    )


def data_folder_of(folder: Path, manifest: dict[str, Any]) -> Path:
    return folder / f"data-{int(manifest['generation'])}"


def trees_folder(data: Path, method: str) -> Path:
    return data / ("trees" if method == FIRST_RECIPE["method"] else f"trees-{method}")


def _generations(folder: Path) -> list[Path]:
    """Our subfolders. A person's own `data-2020` is not one."""
    return [
        path
        for path in folder.glob("data-*")
        if re.fullmatch(r"data-[0-9]+", path.name)
        and any((path / part / "vocabulary.json").is_file() for part in ("space", "corpus"))
    ]


def _our_manifest(folder: Path) -> dict[str, Any]:
    """Empty if there is none that can be read."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (manifest := read_json(folder / MANIFEST))["format"] == MODEL.name:
            return manifest | {"format_version": int(manifest["format_version"])}
    return {}


def identity_in(folder: Path) -> str | None:
    """That of the model in a folder, if it holds one."""
    manifest = _our_manifest(folder)
    return identity_of(manifest) if "id" in manifest else None


def is_nameless(folder: Path) -> bool:
    """Whether it holds a model whose manifest is lost."""
    return bool(_generations(folder)) and identity_in(folder) is None


def check_destination(folder: Path) -> None:
    """Refuse a place that holds anything but one of our models, whole or damaged."""
    if manifest := _our_manifest(folder):
        return MODEL.check(manifest["format_version"], f"The model in {folder}, left as it was,")
    if not folder.exists():
        return None
    if folder.is_dir():
        ours = _generations(folder)
        ours += [folder / MANIFEST] if ours else []
        litter = (".DS_Store", "Thumbs.db", "lost+found", f".{folder.name}.building")
        if all(path in ours or path.name in litter for path in folder.iterdir()):
            return None
    raise WsiError(
        f"{folder} exists and is not a model, so it was left alone. Choose a new or empty folder."
    )


def publish(
    data: Path, manifest: dict[str, Any], folder: Path, identity: str | None = None
) -> None:
    """Make the arrays in `data`, which is on the same disk, the model in `folder`.

    It takes over the identity of the model there, or else `identity`, or else draws one.
    """
    check_destination(folder)
    flush_to_disk(data)
    old = _generations(folder)
    generation = 1 + max((int(path.name[5:]) for path in old), default=0)
    while (folder / f"data-{generation}").exists():
        generation += 1
    manifest = {"format": MODEL.name, "format_version": MODEL.version} | manifest
    manifest["identity"] = identity_in(folder) or identity or uuid4().hex
    manifest |= {"generation": generation, "sizes": _sizes(data)}
    target = folder if folder.exists() else data.with_name("whole")
    if target != folder:
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
    data = data.rename(data_folder_of(target, manifest))
    try:
        write_json(target / MANIFEST, manifest)
    except OSError:
        shutil.rmtree(data, ignore_errors=True)
        raise
    if target != folder:
        target.rename(folder)
    for path in old:
        shutil.rmtree(path, ignore_errors=True)  # Windows keeps those that an open app still maps
