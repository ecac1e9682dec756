"""Users' text, kept as text, and links between pages."""

import re
from html import escape
from urllib.parse import urlencode

import streamlit as st

from pages.shared.scripts import run_script
from wsi_core.senses.palette import ink_on, sense_colour

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit redraws :names: and lone arrows even when escaped. An invisible joiner prevents it.
_REWRITTEN = re.compile(r":(?=[\w/+-]+:)|(?<!\S)[-<>~](?=(?:[->=]|->)(?!\S))")
_FLAG = re.compile(r" \(--[a-z][^()]*\)")


def plain(text: object) -> str:
    """Text that Markdown shows as written: for labels, captions, messages and `st.markdown`."""
    line = _REWRITTEN.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def message(text: object) -> str:
    """One of the core's messages, less the command's flags, which it gives in brackets."""
    return plain(_FLAG.sub("", str(text)))


def page_url(page: str = "", **parameters: object) -> str:
    """A relative URL that keeps the current model. The Senses page is `""`."""
    parameters = {"model": st.session_state.get("model"), **parameters}
    return f"./{page}?{urlencode({k: v for k, v in parameters.items() if v is not None})}"


def word_url(word: str, k: int | None = None) -> str:
    return page_url(word=word, k=k)


def word_link(word: str, label: str | None = None) -> str:
    """HTML for `st.html`: a link to a word's senses."""
    return f'<a href="{escape(word_url(word))}" target="_self">{escape(label or word)}</a>'


def open_word(word: str, k: int | None = None) -> None:
    """Go to a word's senses without reloading the browser's page. Not for use in a callback."""
    go_to(word_url(word, k))


def go_to(url: str) -> None:
    """One step in the browser's history. `st.switch_page` adds another, which spoils Back."""
    run_script(
        f'history.pushState({{}}, "", "{url}"); dispatchEvent(new PopStateEvent("popstate"))'
    )


def sense_badge(number: int) -> str:
    """HTML for `st.html`: a sense's number on its colour."""
    colour = sense_colour(number)
    style = f"background:{colour};color:{ink_on(colour)}"
    return f'<span class="sense-badge" style="{style}">{number if number > 0 else "–"}</span>'
