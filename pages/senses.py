"""A word's sense tree, ego network, senses and lines, and the means to correct them."""

import time
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.shared.feedback import progress_bar, show_error, showing_errors
from pages.shared.models import current_model, note_place
from pages.shared.starters import starter_words
from pages.shared.text import message, plain
from pages.word import toolbar
from pages.word.evidence import show_evidence
from pages.word.explorer import show_explorer
from pages.word.lines import show_lines
from pages.word.refining import refine_menu, without_failing_encoder, without_unasked_encoder
from pages.word.session import Session, open_session
from pages.word.view import View
from wsi_core.errors import UnknownWord, WsiError
from wsi_core.model import Model
from wsi_core.senses.cut import Cut

_PAINTING = 0.4  # seconds in which the browser has the cores, to draw what it was sent
_POLL_SECONDS, _REDRAW_SECONDS = 0.05, 1.0
TABS = {"": "Lines", "shares": "By year, genre or corpus", "company": "Collocations and neighbours"}


def find_cut(model: Model, view: View) -> Cut:
    """The cut in the URL. If its k is impossible, say so and show the usual one."""
    with progress_bar() as progress:
        try:
            return view.cut(model, progress)
        except WsiError as error:
            if view.k is None:
                raise
            usual = replace(view, k=None).cut(model, progress)
            st.warning(message(error))
            return usual


def provenance(model: Model, cut: Cut) -> str:
    corpus, lines = model.corpus, len(cut.induction.mentions)
    if (texts := model.provenance).is_at_hand:
        return f"From {model.name}: {corpus.tokens:,} words in {corpus.documents:,} documents."
    size = f"{texts.tokens / 1e6:,.0f} million" if texts.tokens > 2e6 else f"{texts.tokens:,}"
    counted = f"{size} words of {texts.credit or 'text'}"
    sample = f"{corpus.documents} Wikipedia articles, with {lines:,} lines of this word"
    if lines == cut.mentions:
        return f"Topics come from {counted}. Shares and lines come from {sample}."
    if (notes := cut.induction.tree.notes) and notes.usage:
        counts = f"Senses, counts and patterns come from {counted}."
        return f"{counts} Lines come from {sample} whose sense is clear."
    return f"Senses and shares come from {counted}. Lines and forms come from {sample}."


def show_tabs(session: Session, model: Model, cut: Cut, view: View) -> None:
    names = {title: name for name, title in TABS.items()}
    chosen = view.tab if view.tab in TABS else ""
    options = toolbar.mirror("tab", TABS[chosen], lambda title: view.on_tab(names[title]))
    with st.tabs(list(names), **options)[list(TABS).index(chosen)], showing_errors():
        if not chosen:
            show_lines(session, model, cut, view)
            return
        from pages.shared.comparison import show_company, show_shares  # slow to import

        if picked := (show_shares if chosen == "shares" else show_company)(model, cut):
            show_lines(session, model, cut, view, *picked)


def show_word(session: Session, model: Model, cut: Cut, view: View) -> DeltaGenerator:
    """Returns the place of the line that says where the figures come from."""
    session.cut = cut
    session.sample = cut.induction if cut.induction.is_sample else session.sample
    with st.container(gap="xsmall"):
        show_explorer(session, model, cut, view)
        status = st.empty()
        status.caption(plain(provenance(model, cut)))
    show_tabs(session, model, cut, view)
    figure_2 = st.expander(
        "How the paper's method makes its network (its Figure 2)",
        key="figure2",
        on_change="rerun",
        bind="query-params",
    )
    if figure_2.open:
        with figure_2:
            show_evidence(model, cut)
    return status


def read_the_rest(session: Session, model: Model, cut: Cut, status: DeltaGenerator) -> None:
    """Last of all, so that the page works meanwhile. What is read is kept if a click cuts in."""
    lines = len(cut.induction.mentions)
    told = f"Counts are from a sample of {lines:,} lines. Reading the rest"
    shown = -_REDRAW_SECONDS

    def report(_: str, done: float) -> None:
        nonlocal shown
        while time.monotonic() < session.busy_until:
            time.sleep(_POLL_SECONDS)
        if time.monotonic() - shown > _REDRAW_SECONDS:
            status.caption(f":orange[{told}: {done:.0%}]")
            shown = time.monotonic()
        st.session_state.get("word")  # Streamlit gives up a run here, if the person has gone on

    report("", 0)
    session.busy_until = time.monotonic() + _PAINTING
    with showing_errors():
        model.induce(cut.induction.headword, method=cut.induction.method.name, progress=report)
        st.rerun()


model = current_model()
session, starters = open_session(model), starter_words(model)
view = session.settle(is_returning="word" not in st.session_state)
last_word = st.session_state.pop("last_word", "")
if last_word and not view.word:
    (view := replace(view, word=last_word)).visit()
view = replace(view, word=view.word.strip() or starters[0])
bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar")
with bar:
    toolbar.word_box(view)
    toolbar.word_choices("Words to try", starters, view, "starter")
    st.space("stretch")

# Messages share one place, so that the explorer below is never moved and so never rebuilt.
with st.container(key="messages"):
    if (allowed := without_unasked_encoder(model, view)) != view:
        st.info("This link asks for a language model that is not downloaded, so it was left out.")
        view = allowed
    view = without_failing_encoder(model, view)
    try:
        cut = find_cut(model, view)
    except WsiError as error:
        show_error(error)
        if isinstance(error, UnknownWord) and error.suggestions:
            toolbar.word_choices("Near matches", error.suggestions, view, "near_match")
        st.stop()
    is_unfinished = cut.induction.is_sample and cut.induction.method.reads_sample_first
    for warning in filter(None, (None if is_unfinished else cut.caveat, *cut.notices)):
        st.warning(message(warning))
with bar:
    toolbar.tag_picker(model, cut, view)
    toolbar.method_switch(model, cut, view)
    refine_menu(model, cut, view)
    session.matcher = toolbar.dictionary_menu(model)
    toolbar.download_menu(model, cut)
status = show_word(session, model, cut, view)
note_place(cut.word)
if is_unfinished:
    read_the_rest(session, model, cut, status)
