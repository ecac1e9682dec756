"""The word box, the method and the downloads."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from pages.shared.charts import download_numbers
from pages.shared.text import plain
from pages.workbench.view import View
from wsi_core.figures.network import edge_rows
from wsi_core.figures.tree import tree_rows
from wsi_core.model import Model
from wsi_core.senses.cut import Cut

_HINT = (
    'Any inflection or case works. So does a phrase (central bank), an exact form in quotes ("Apple")'
    " and, in a tagged corpus, a part of speech (run/VERB)."
)


def mirror(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Options for a widget that shows a value kept elsewhere, and reports a new one."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def word_box(view: View) -> None:
    st.text_input(
        "Word",
        placeholder='A word, a phrase or an "Exact" form',
        icon=":material/search:",
        label_visibility="collapsed",
        autocomplete="off",
        width=330,
        **mirror("word", view.word, view.open),
    )


def word_choices(label: str, words: Sequence[str], view: View, key: str) -> None:
    st.pills(
        label,
        words,
        format_func=plain,
        label_visibility="collapsed",
        **mirror(key, None, view.open),
    )


def method_menu(model: Model, cut: Cut, view: View) -> None:
    st.toggle(
        "The paper's method",
        help="Cluster the word's topics spectrally, without refining them by its lines.",
        **mirror(
            "paper",
            cut.induction.method.name == "paper",
            lambda on: view.recut(method="paper" if on else "refined", encoder=""),
        ),
    )


def download_menu(model: Model, cut: Cut) -> None:
    download_numbers(
        lambda: tree_rows(cut),
        f"{cut.word}-tree",
        key="tree_numbers",
        label="The tree's numbers (CSV)",
    )
    download_numbers(
        lambda: edge_rows(cut),
        f"{cut.word}-network",
        key="edge_numbers",
        label="The network's numbers (CSV)",
    )
