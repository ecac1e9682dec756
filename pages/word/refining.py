"""Finer senses from a language model, for the word on show."""

from dataclasses import replace

import streamlit as st

from pages.shared.feedback import progress_bar, show_error, showing_errors
from pages.shared.models import read_only
from pages.word.view import View
from wsi_core.encoder.encoder import is_ready, load_encoder
from wsi_core.encoder.names import DOWNLOAD_MEGABYTES, SHORT_NAMES, encoder_name, require_hub
from wsi_core.errors import WsiError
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


def without_failing_encoder(model: Model, view: View) -> View:
    """If the encoder cannot be fetched, go on without it, and offer to try again."""
    if view.encoder:
        try:
            with progress_bar() as progress:
                load_encoder(encoder_name(view.encoder, model.language), progress)
        except WsiError as error:
            _asked.discard(view.encoder)
            st.session_state["failed_encoder"] = view.word, view.encoder, error
            (view := view.recut(encoder="")).visit()
    word, encoder, failure = st.session_state.get("failed_encoder", (None, "", None))
    if word == view.word:
        with st.container(horizontal=True, vertical_alignment="center"):
            show_error(failure)
            st.button("Try again", on_click=_refine, args=(model, view, encoder))
    return view


def _refine(model: Model, view: View, encoder: str) -> None:
    st.session_state["refine"] = False
    st.session_state.pop("failed_encoder", None)
    if not read_only():
        _asked.add(encoder)
    view.recut(method="" if encoder else model.method().name, encoder=encoder).visit()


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
    st.caption(
        "A larger language model reads a sample of the word's lines, on this computer. It takes "
        "a few seconds a word, and tells fine senses apart somewhat better."
    )
    suitable = list(_TITLES) if model.language == "en" else ["multilingual"]
    if names := [name for name in suitable if not read_only() or is_ready(name, model.language)]:
        name = st.radio("Language model", names, format_func=_TITLES.__getitem__)
        with showing_errors():
            st.button(
                _label(name, model), type="primary", on_click=_refine, args=(model, view, name)
            )
    else:
        st.info("This app is shared read-only, and its owner has downloaded no language model.")
    if cut.encoder:
        st.button("Go back to the usual method", on_click=_refine, args=(model, view, ""))
