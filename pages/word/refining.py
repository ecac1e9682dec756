"""Finer senses from a language model, for the word on show."""

from dataclasses import replace

import streamlit as st

from pages.shared.feedback import showing_errors
from pages.shared.models import read_only
from pages.word.view import View
from wsi_core.encoder.encoder import is_ready
from wsi_core.encoder.names import DOWNLOAD_MEGABYTES, SHORT_NAMES, require_hub
from wsi_core.model import Model
from wsi_core.senses.cut import Cut

_TITLES = {
    "default": "For English",
    "multilingual": "Many languages",
}
_asked: set[str] = set()


def without_unasked_encoder(model: Model, view: View) -> View:
    """A link may name an encoder that is here already. Only the button starts a download."""
    if view.encoder in SHORT_NAMES and (
        view.encoder in _asked or is_ready(view.encoder, model.language)
    ):
        return view
    return replace(view, encoder="")


def refine_menu(model: Model, cut: Cut, view: View) -> None:
    label = "By a larger model" if cut.encoder else "Larger model"
    menu = st.popover(label, icon=":material/auto_awesome:", key="refine", on_change="rerun")
    if menu.open:
        with menu, st.container(width=330):
            _offer(model, cut, view)


def _label(name: str, model: Model) -> str:
    if is_ready(name, model.language):
        return "Refine"
    require_hub()
    return f"Download {DOWNLOAD_MEGABYTES[name]} MB and refine"


def _offer(model: Model, cut: Cut, view: View) -> None:
    def refine(encoder: str) -> None:
        st.session_state["refine"] = False
        if not read_only():
            _asked.add(encoder)
        view.recut(method="" if encoder else model.method().name, encoder=encoder).visit()

    st.caption(
        "A larger language model reads a sample of the word's lines, on this computer. It takes "
        "a few seconds a word, and tells fine senses apart somewhat better."
    )
    suitable = list(_TITLES) if model.language == "en" else ["multilingual"]
    if names := [name for name in suitable if not read_only() or is_ready(name, model.language)]:
        name = st.radio("Language model", names, format_func=_TITLES.__getitem__)
        with showing_errors():
            st.button(_label(name, model), type="primary", on_click=refine, args=(name,))
    else:
        st.info("This app is shared read-only, and its owner has downloaded no language model.")
    if cut.encoder:
        st.button("Go back to the usual method", on_click=refine, args=("",))
