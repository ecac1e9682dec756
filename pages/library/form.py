"""From chosen texts to a started build: a preview, and the few settings that matter."""

from collections.abc import Sequence
from dataclasses import asdict
from html import escape
from pathlib import Path
from threading import Thread

import streamlit as st

from pages.library.choosing import choose_texts, language_names
from pages.library.reading import choose_reading, preview_of
from pages.library.wording import disk_size, rough_words
from pages.shared.feedback import warn
from pages.shared.text import plain
from wsi_core.encoder.encoder import warm_up
from wsi_core.library import jobs
from wsi_core.library.models import (
    LONGEST_NAME,
    Listing,
    possible_bases,
    propose_base,
    suggest_name,
)
from wsi_core.reading.report import counted
from wsi_core.text.language import Language
from wsi_core.text.preview import Preview, Token, first_tokens, language_notices

_TOKENS = 60
_OPENING = 300  # characters


def show_form(models: Sequence[Listing]) -> None:
    if not (texts := choose_texts()):
        return
    # The keys hold the place, so that the settings of one corpus never stick to the next.
    key = texts.place
    choices = choose_reading(texts)
    seen = None if texts.is_remote else preview_of(texts, choices)
    if not (seen or texts.is_remote):
        return
    if seen:
        amount = f"{counted(seen.files, 'file')}, {disk_size(seen.size)}"
        st.markdown(f"**{amount}:** roughly {rough_words(seen.words)}.")

    places = st.columns(3)
    taken = [model.name for model in models]
    name = places[0].text_input(
        "Name", suggest_name(texts.name, taken), max_chars=LONGEST_NAME, key=f"name_{key}"
    )
    with places[1]:
        chosen = _choose_language(seen, key)
    language = chosen or (seen.language if seen else None)
    with places[2]:
        base, advice = _choose_base(language, seen, models, key)
    if advice:
        st.caption(plain(advice))
    if seen and language:
        for notice in language_notices(language, seen.languages):
            st.warning(plain(notice), icon=":material/translate:")
        tokens = first_tokens(seen.documents[0], language, _TOKENS)  # a missing extra shows here

    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        button, more = st.container(width="content"), st.popover("More settings", type="tertiary")
        namesake = next((m for m in models if m.name.casefold() == name.strip().casefold()), None)
        replacing = bool(namesake and namesake.is_own) and st.checkbox(
            "Replace the model of this name. Its kept senses carry over.", key=f"replace_{name}"
        )
    topics = more.number_input(
        "Number of topics", 2, 1000, None, placeholder="By size", disabled=bool(base)
    )
    seed = more.number_input("Random seed", 0, 2**32 - 1, 0)
    keep_repeats = more.checkbox("Count every copy of a repeated sentence")
    label = "Build the example" if texts.is_example else "Build"
    is_busy = any(job.name == name and job.status().state == "running" for job in jobs.jobs())
    is_blocked = is_busy or (bool(namesake) and not replacing)
    if button.button(label, type="primary", disabled=is_blocked):
        jobs.start_build(
            namesake.name if namesake else name,
            [] if texts.is_upload else [texts.place],
            uploads=Path(texts.place) if texts.is_upload else None,
            replacing=replacing,
            language=chosen.code if chosen else None,
            **asdict(choices),
            base=str(base.folder) if base else None,
            topics=None if base else topics,
            seed=seed,
            keep_repeats=keep_repeats,
        )
        if language and language.code == "en":
            Thread(target=warm_up, daemon=True).start()  # for the new model's first word
        st.session_state["has_new_build"] = True
        st.rerun()
    if namesake and not namesake.is_own:
        st.caption("Another model has this name. Choose a different one.")
    if seen and language:
        _show_preview(seen, tokens)


def _choose_language(seen: Preview | None, key: str) -> Language | None:
    names = language_names()
    code = st.selectbox(
        "Language",
        ["", *names],
        format_func=lambda code: (
            names.get(code, code) or (f"Detected: {seen.language.name}" if seen else "Detect it")
        ),
        accept_new_options=True,
        key=f"language_{key}",
        help="It decides the lemmas and the function words. You can type any ISO 639 code.",
    )
    return Language.named(code) if code else None


def _choose_base(
    language: Language | None, seen: Preview | None, models: Sequence[Listing], key: str
) -> tuple[Listing | None, str]:
    """The model to borrow from, if any, and why one is proposed."""
    bases = {base.name: base for base in (possible_bases(language, models) if language else ())}
    proposed = language and seen and propose_base(language, seen.words, models)
    options = ["", *bases]
    name = st.selectbox(
        "Topics",
        options,
        options.index(proposed.name) if proposed else 0,
        format_func=lambda name: f"Borrow from {name}" if name else "Learn from these texts",
        key=f"base_{key}_{proposed and proposed.name}",
        help="A small corpus can borrow the topics and word vectors of a large one.",
    )
    advice = proposed and (
        f"These texts are few to learn topics from, so we propose those of {proposed.name}. "
        "The senses, their shares and their lines still come from your texts."
    )
    return bases.get(name), advice or ""


def _show_preview(seen: Preview, tokens: Sequence[Token]) -> None:
    warn([*(f"This will be skipped. {reason}" for reason in seen.skipped[:3]), *seen.losses])
    st.markdown("##### Preview")
    rows = [
        {"Text": document.text[:_OPENING], **{f"{k} ": v for k, v in document.meta.items()}}
        for document in seen.documents
    ]
    st.dataframe(
        rows,
        hide_index=True,
        height=min(212, 37 + 35 * len(rows)),
        column_config={"Text": st.column_config.TextColumn(width="large")},
        placeholder="",
    )
    st.caption("How the first words are read. Faint ones are left out; a lemma is in brackets.")
    st.html(f'<p dir="auto" style="line-height:2.1">{" ".join(map(_chip, tokens))}</p>')


def _chip(token: Token) -> str:
    if not token.is_content:
        return f'<span style="opacity:.5">{escape(token.written)}</span>'
    lemma = (
        ""
        if token.term.lower() == token.written.lower()
        else f" <small>[{escape(token.term)}]</small>"
    )
    style = "padding:.15em .35em;border-radius:.35em;white-space:nowrap;background:#8882"
    return f'<span style="{style}">{escape(token.written)}{lemma}</span>'
