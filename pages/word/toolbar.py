"""The word box, the choice of method and the downloads."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from pages.shared.charts import download_numbers
from pages.shared.dictionaries import (
    add_dictionary,
    choose_dictionary,
    dictionary_named,
    matcher_of,
    upload_key,
)
from pages.shared.feedback import showing_errors, warn
from pages.shared.text import plain
from pages.word.view import View
from wsi_core.dictionaries.matching import Matcher
from wsi_core.exports.exporting import export_cut
from wsi_core.exports.formats import FORMATS
from wsi_core.figures.network import edge_rows
from wsi_core.figures.tables import file_name
from wsi_core.figures.tree import tree_rows
from wsi_core.model import Model
from wsi_core.senses.cut import Cut
from wsi_core.senses.headword import find_mentions

_METHODS = {"meaning": "Meaning", "refined": "Subject", "paper": "Paper's method"}
_CUT_FORMATS = {"csv": "CSV", "json": "JSON", "xlsx": "Excel", "html": "HTML report"}


def mirror(key: str, value: Any, lead: Callable[[Any], View]) -> dict[str, Any]:
    """Options for a widget that shows part of the view. A new value leads to another view."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: lead(st.session_state[key]).visit()}


def word_box(view: View) -> None:
    st.text_input(
        "Word",
        placeholder='Word, phrase or "Exact" form',
        icon=":material/search:",
        label_visibility="collapsed",
        autocomplete="off",
        width=235,
        **mirror("word", view.word, view.open),
    )


def word_choices(label: str, words: Sequence[str], view: View, key: str) -> None:
    options = mirror(key, None, view.open)
    st.pills(label, words, format_func=plain, label_visibility="collapsed", **options)


def tag_picker(model: Model, cut: Cut, view: View) -> None:
    """In a tagged corpus, each of a word's parts of speech can be explored apart."""
    corpus, headword = model.corpus, cut.induction.headword
    if len(corpus.tag_names) < 2 or headword.pos not in (None, *corpus.tag_names):
        return
    mentions = find_mentions(replace(headword, pos=None), corpus)
    counts = np.bincount(corpus.tags[mentions.positions + mentions.width - 1])
    tags = {
        corpus.tag_names[tag]: counts[tag] for tag in np.argsort(-counts).tolist() if counts[tag]
    }
    st.selectbox(
        "Tag in the corpus",
        ["", *filter(None, tags)],
        format_func=lambda tag: f"{tag} ({tags[tag]:,})" if tag else "Any tag",
        label_visibility="collapsed",
        width=150,
        **mirror("tag", headword.pos or "", lambda tag: view.open(str(replace(headword, pos=tag)))),
    )


def method_switch(model: Model, cut: Cut, view: View) -> None:
    def switched(name: str) -> View:
        return view.recut(method=name, encoder="")

    shown = cut.induction.method.name
    st.segmented_control(
        "Method",
        model.method_names,
        format_func=_METHODS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **mirror("method_switch", shown if shown in _METHODS else None, switched),
    )


def dictionary_menu(model: Model) -> Matcher | None:
    menu = st.popover("Entries", icon=":material/menu_book:", key=upload_key("menu"))
    with menu, st.container(width=330):
        st.caption("Set each sense beside the entry that fits it best.")
        matcher = None
        with showing_errors():
            matcher = matcher_of(model, dictionary_named(choose_dictionary(optional=True)))
        warn(matcher.notices if matcher else ())
        add_dictionary()
    return matcher


def download_menu(model: Model, cut: Cut) -> None:
    with st.popover("Download", icon=":material/download:"), st.container(gap=None):
        for name, title in _CUT_FORMATS.items():
            st.download_button(
                f"This cut ({title})",
                partial(export_cut, model, cut, name),
                file_name(f"{cut.word}-senses", FORMATS[name].suffix),
                FORMATS[name].mime,
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )
        for part, rows in (("tree", tree_rows), ("network", edge_rows)):
            label = f"The {part}'s numbers (CSV)"
            download_numbers(
                partial(rows, cut),
                f"{cut.word}-{part}{'-sample' * cut.induction.is_sample}",
                key=part,
                label=label,
            )
