"""A small copy of a model, with every tree and no text. The bundled model is one."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory

from wsi_core.errors import WsiError
from wsi_core.methods.packing import MOST_WORDS, save_packed
from wsi_core.methods.stored import StoredModel
from wsi_core.progress import Progress, silent
from wsi_core.storage.folders import check_destination, publish


def pack(
    model: StoredModel, out: str | Path, words: int, credit: str = "", progress: Progress = silent
) -> None:
    """Write the model's most frequent `words`, with their trees."""
    out, texts = Path(out).expanduser().resolve(), model.provenance
    check_destination(out)
    if (
        not texts.is_at_hand
        or model.settings["base"]
        or model.settings["preset"]
        or out == model.path
    ):
        raise WsiError("Pack a whole model, built without --base or --preset, into another folder.")
    if model.language != "en" or words > MOST_WORDS:
        raise WsiError(f"Only English models can be packed, with up to {MOST_WORDS:,} words.")
    model.grow_trees(progress=progress)
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".pack", dir=out.parent) as scratch:
        data = Path(scratch) / "data"
        codes = save_packed(model.space, model.contents.load_forest(), words, data)
        manifest = {
            "id": hashlib.sha256(model.id.encode() + codes).hexdigest()[:16],
            "settings": model.settings,
            "packed_from": {"documents": texts.documents, "tokens": texts.tokens, "credit": credit},
        }
        publish(data, manifest, out)
