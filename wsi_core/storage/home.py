"""Where things live: the user's folders, and the files that ship with the package."""

import os
from pathlib import Path

import platformdirs

_APPLICATION = "wsi-explorer"
_PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries the app inside the package; a checkout has it next door.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = APP_ROOT / "assets"


def data_folder() -> Path:
    """The user's own work: built models and inventories."""
    home = os.environ.get("WSI_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path(_APPLICATION, False)


def cache_folder() -> Path:
    """Whatever can be computed again."""
    if os.environ.get("WSI_HOME"):
        return data_folder() / "cache"
    return platformdirs.user_cache_path(_APPLICATION, False)


def models_folder() -> Path:
    return data_folder() / "models"
