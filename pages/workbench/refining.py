"""Finer senses from a language model, for the word on show."""

from dataclasses import replace

import streamlit as st

from pages.shared.models import read_only
from pages.shared.text import plain
from pages.workbench.view import View
from wsi_core.contextual import DOWNLOAD_MEGABYTES, SHORT_NAMES, require_extra
from wsi_core.errors import MissingExtra
from wsi_core.model import Model
from wsi_core.senses.cut import Cut

_TITLES = {
    "default": "Best for English",
    "fast": "Faster, for English",
    "multilingual": "Many languages",
}
_asked: set[str] = set()


def _is_ready(name: str, model: Model) -> bool:
    from wsi_core.contextual.encoder import is_ready

    return is_ready(name, model.language)


def without_unasked_encoder(model: Model, view: View) -> View:
    """A link may name an encoder that is here already. Only the button starts a download."""
    if view.encoder in SHORT_NAMES and (view.encoder in _asked or _is_ready(view.encoder, model)):
        return view
    return replace(view, encoder="")


def refine_menu(model: Model, cut: Cut, view: View) -> None:
    label = "Refined with a language model" if cut.encoder else "Refine with a language model"
    menu = st.popover(label, icon=":material/auto_awesome:", key="refine", on_change="rerun")
    if menu.open:
        with menu, st.container(width=330):
            _offer(model, cut, view)


def _offer(model: Model, cut: Cut, view: View) -> None:
    def refine(encoder: str) -> None:
        st.session_state["refine"] = False
        if not read_only():
            _asked.add(encoder)
        view.recut(method="" if encoder else "refined", encoder=encoder).visit()

    st.caption(
        "Topics separate homonyms well. A language model reads a sample of the word's lines, on "
        "this computer, and also tells apart the finer senses of verbs and adjectives."
    )
    try:
        require_extra()
    except MissingExtra as error:
        st.info(plain(error))
        return
    suitable = list(_TITLES) if model.language == "en" else ["multilingual"]
    if names := [name for name in suitable if not read_only() or _is_ready(name, model)]:
        name = st.radio("Language model", names, format_func=_TITLES.__getitem__)
        download = f"Download {DOWNLOAD_MEGABYTES[name]} MB and refine"
        label = "Refine" if _is_ready(name, model) else download
        st.button(label, type="primary", on_click=refine, args=(name,))
    else:
        st.info("This app is shared read-only, and its owner has downloaded no language model.")
    if cut.encoder:
        st.button("Go back to topics", on_click=refine, args=("",))
