"""Fetch and read a published BERT-like model. Only JSON and safetensors files are ever opened."""

import re
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from wsi_core.encoder.names import SHORT_NAMES, require_hub
from wsi_core.encoder.pieces import TOKENIZER
from wsi_core.errors import WsiError
from wsi_core.storage.files import read_json

CONFIG, WEIGHTS = "config.json", "model.safetensors"
FILES = CONFIG, TOKENIZER, WEIGHTS
STEPS = ".steps"  # ends the name of the row scales of a matrix that is stored in 8 bits

# These number their first position after the index of their padding token.
_LATE_STARTERS = ("roberta", "xlm-roberta", "camembert", "mpnet")
FAMILIES = ("bert", "distilbert", *_LATE_STARTERS)

# The families share one architecture and differ in what they call its parts. Applied in order.
_COMMON_NAMES = {
    r"^(bert|distilbert|roberta|mpnet)\.": "",
    r"^(encoder|transformer)\.(layer\.)?": "",
    r"gamma$": "weight",
    r"beta$": "bias",
    r"attention\.(self\.query|q_lin|attn\.q)": "query",
    r"attention\.(self\.key|k_lin|attn\.k)": "key",
    r"attention\.(self\.value|v_lin|attn\.v)": "value",
    r"attention\.(output\.dense|out_lin|attn\.o)": "attended",
    r"attention\.(output\.)?LayerNorm|sa_layer_norm": "attended_norm",
    r"intermediate\.dense|ffn\.lin1": "widen",
    r"output\.dense|ffn\.lin2": "narrow",
    r"output\.LayerNorm|output_layer_norm": "narrow_norm",
    r"(cls\.predictions\.transform|lm_head)\.dense|vocab_transform": "gap_filler",
    r"cls\.predictions\.transform\.LayerNorm|(vocab_|lm_head\.)layer_norm": "gap_filler_norm",
}
_LONGEST_WAIT = 86_400  # seconds
_REMEDY = f"Use one of {', '.join(SHORT_NAMES)}, or another BERT-like model"


@dataclass(frozen=True)
class Checkpoint:
    weights: dict[str, np.ndarray]
    layers: int
    heads: int
    epsilon: float
    first_position: int

    @property
    def fills_gaps(self) -> bool:
        """Whether it was last trained to guess a masked word. Sentence encoders have forgotten."""
        return "gap_filler.weight" in self.weights


def download(name: str) -> Path:
    """The folder that holds a Hugging Face model's files."""
    require_hub()
    from huggingface_hub import constants, errors, hf_hub_download

    # Mirrors advise a wait of decades, which overflows the client's own sockets.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    is_here = is_downloaded(name)
    try:
        for file in FILES:
            path = Path(hf_hub_download(name, file, local_files_only=is_here))
            if file == CONFIG:
                _read_config(path.parent, name)  # refuse before the large download
    except (errors.HFValidationError, errors.RepositoryNotFoundError):
        raise WsiError(
            f"{name!r} is neither a folder nor a public model on Hugging Face. {_REMEDY}."
        ) from None
    except errors.RemoteEntryNotFoundError:
        raise _lacks(name, file) from None
    except WsiError:
        raise
    except Exception as error:  # the client lets its HTTP library's own errors through
        raise WsiError(
            f"Cannot download {file} of {name} from Hugging Face. Check the name, "
            f"the network and the free disk space, or give a folder with {', '.join(FILES)}."
        ) from error
    return path.parent


def is_downloaded(name: str) -> bool:
    if not find_spec("huggingface_hub"):
        return False
    from huggingface_hub import errors, try_to_load_from_cache

    with suppress(errors.HFValidationError):
        return all(isinstance(try_to_load_from_cache(name, file), str) for file in FILES)
    return False


def require_files(folder: Path) -> list[Path]:
    for file in FILES:
        if not (folder / file).is_file():
            raise _lacks(str(folder), file)
    return [folder / file for file in FILES]


def read_checkpoint(folder: Path, name: str) -> Checkpoint:
    import onnx  # noqa: F401  (it teaches NumPy bfloat16, in which some models are saved)
    from safetensors.numpy import load_file

    config = _read_config(folder, name)
    weights = {}
    for part, values in load_file(folder / WEIGHTS).items():
        for pattern, common in _COMMON_NAMES.items():
            part = re.sub(pattern, common, part)
        weights[part] = values.astype(np.float32, copy=False)
    for part in [part for part in weights if part.endswith(STEPS)]:
        weights[part.removesuffix(STEPS)] *= weights.pop(part)[:, None]
    family = config["model_type"]
    padding = 1 if family == "mpnet" else config.get("pad_token_id", 1)  # MPNet ignores its own
    return Checkpoint(
        weights,
        layers=config.get("n_layers") or config["num_hidden_layers"],
        heads=config.get("n_heads") or config["num_attention_heads"],
        epsilon=config.get("layer_norm_eps", 1e-12),
        first_position=padding + 1 if family in _LATE_STARTERS else 0,
    )


def to_integers(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A matrix in 8 bits, and the size of a step in each row."""
    steps = np.abs(matrix).max(axis=1).clip(min=1e-12) / 127
    return np.rint(matrix / steps[:, None]).astype(np.int8), steps


def _read_config(folder: Path, name: str) -> dict[str, Any]:
    config = read_json(folder / CONFIG)
    supported = {
        "model_type": FAMILIES,
        "hidden_act": ("gelu", None),
        "activation": ("gelu", None),
        "is_decoder": (False, None),
        "position_embedding_type": ("absolute", None),
    }
    for setting, values in supported.items():
        if config.get(setting) not in values:
            raise WsiError(
                f"{name} has the {setting} {config.get(setting)!r}, which is not supported. "
                f"{_REMEDY} ({', '.join(FAMILIES)})."
            )
    return config


def _lacks(name: str, file: str) -> WsiError:
    return WsiError(
        f"{name} has no {file}. {_REMEDY} with {', '.join(FILES)}; "
        "save_pretrained of the transformers library writes all three."
    )
