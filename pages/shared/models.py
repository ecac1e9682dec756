"""Which model a session looks at, and what the session may do."""

import os
from functools import cache
from pathlib import Path
from threading import Lock

import streamlit as st

from pages.shared.text import plain
from wsi_core.library.last_place import Place, last_place, remember_place
from wsi_core.library.models import LONGEST_NAME
from wsi_core.library.serving import MODEL_VARIABLE, SHARE_VARIABLE, is_loopback
from wsi_core.model import Model, load
from wsi_core.storage.folders import BUNDLED, BUNDLED_NAME, find_model
from wsi_core.storage.home import data_folder, models_folder
from wsi_core.storage.versions import MANIFEST

_MOST_OPEN = 6
_open: dict[Path, tuple[object, Model]] = {}
_opening = Lock()


def read_only() -> bool:
    """Whether other people can reach this server. If so, no page may touch the owner's machine."""
    return bool(os.environ.get(SHARE_VARIABLE)) or not is_loopback(st.get_option("server.address"))


def served_folder() -> Path:
    return find_model(os.environ.get(MODEL_VARIABLE) or None)


@cache
def _place_at_start(home: Path) -> Place:
    """A model from outside the user's folder stays on offer for as long as the app runs."""
    return last_place()


def model_folders() -> dict[str, Path]:
    """The models on offer, by name. The one that the server was started on comes first."""
    served = served_folder()
    folders = {served.name: served}
    if not read_only():
        folders.setdefault(BUNDLED_NAME, BUNDLED)
        for manifest in sorted(models_folder().glob(f"[!.]*/{MANIFEST}")):
            folders.setdefault(manifest.parent.name, manifest.parent)
        if last := _place_at_start(data_folder()).model:
            folders.setdefault(Path(last).name, Path(last))
    present = {name: path for name, path in folders.items() if (path / MANIFEST).is_file()}
    return present or folders


def open_model(folder: Path) -> Model:
    """The one copy of a model that all sessions share, opened again after a rebuild."""
    manifest = folder / MANIFEST
    with _opening:
        stamp = manifest.is_file() and (manifest.stat().st_mtime_ns, manifest.read_bytes())
        known = _open.pop(folder, None)
        _open[folder] = known if known and known[0] == stamp else (stamp, load(folder))
        for stale in list(_open)[:-_MOST_OPEN]:
            del _open[stale]
        return _open[folder][1]


def close_model(folder: Path) -> None:
    """Let go of a model's files: Windows cannot rename or delete them while they are mapped."""
    with _opening:
        _open.pop(folder, None)
    st.cache_resource.clear()


def current_model() -> Model:
    folders = model_folders()
    return open_model(
        folders.get(st.session_state.get("model", "")) or next(iter(folders.values()))
    )


def choose_model(name: str) -> None:
    """Make this the current model from the next run on. Follow it with a rerun or a page switch."""
    st.session_state["next_model"] = name


def model_picker() -> None:
    folders = model_folders()
    names, is_fresh = list(folders), "model" not in st.session_state and not st.query_params
    if is_fresh and not (read_only() or os.environ.get(MODEL_VARIABLE)):
        last = last_place()
        if folders.get(name := Path(last.model).name) == Path(last.model):
            st.session_state.update(next_model=name, last_word=last.word)
    if (chosen := st.session_state.pop("next_model", None)) in names:
        st.session_state["model"] = chosen
    elif (wanted := st.query_params.get("model", names[0])) not in names:
        st.session_state["missing_model"] = wanted[:LONGEST_NAME]
    with st.container(key="model_picker", horizontal=True, vertical_alignment="center"):
        st.caption("Shared" if read_only() else "Model", width="content")
        st.selectbox("Model", names, key="model", bind="query-params", label_visibility="collapsed")
    with st.container(key="missing_model_notice"):
        _show_missing_model()
    note_place()


def _show_missing_model() -> None:
    if missing := st.session_state.get("missing_model"):
        with st.container(horizontal=True, vertical_alignment="center"):
            told = f"The model “{missing}” is not here: it may have been renamed or deleted."
            st.warning(plain(f"{told} What you see is from {st.session_state['model']}."))
            st.button("Close", on_click=st.session_state.pop, args=("missing_model", None))


def note_place(word: str | None = None) -> None:
    if not read_only() and (folder := model_folders().get(st.session_state["model"])):
        remember_place(folder, word)
