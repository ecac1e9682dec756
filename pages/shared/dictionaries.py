"""Which dictionary a session looks at. The choice follows a person from page to page."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from pages.shared.feedback import showing_errors
from pages.shared.models import read_only
from pages.shared.text import plain
from pages.shared.uploaded_tables import MOST_MEGABYTES, choose_encoding
from wsi_core.dictionaries.entries import UserDictionary
from wsi_core.dictionaries.matching import Matcher
from wsi_core.dictionaries.reading import read_dictionary
from wsi_core.dictionaries.shelf import EXAMPLE, read_upload, shelve, shelved, take_down
from wsi_core.model import Model

NONE = "No dictionary"
_SHARED_MEGABYTES = 5


@st.cache_resource(max_entries=4, show_spinner="Opening the dictionary")
def _opened(path: Path, stamp: int) -> UserDictionary:
    return read_dictionary(path) if path == EXAMPLE else take_down(path)


def _open(path: Path) -> UserDictionary:
    return _opened(path, path.stat().st_mtime_ns)


def _on_offer() -> dict[str, Callable[[], UserDictionary]]:
    """A visitor's own lasts while the tab is open, and the owner's are not shown to visitors."""
    paths = ({} if read_only() else shelved()) | {EXAMPLE.name: EXAMPLE}
    offer: dict[str, Callable[[], UserDictionary]] = {}
    if own := st.session_state.get("visitor_dictionary"):
        offer[own.name] = lambda: own
    return offer | {name: partial(_open, path) for name, path in paths.items()}


def choose_dictionary(*, optional: bool, **options: Any) -> str:
    """Its name. `options` are those of `st.selectbox`."""
    *own, example = _on_offer()
    names = [*own, *[NONE] * optional, example]  # the first is the default, which no URL names
    state = st.session_state
    wanted = state.pop("next_dictionary", None) or state.get("dictionary")
    linked = None if wanted else st.query_params.get("dictionary")
    if linked not in (None, NONE, *names):
        st.toast(plain(f"The dictionary “{linked:.70}” is not here, so this is {names[0]}."))
    wanted = wanted or linked or state.get("last_dictionary")
    state["dictionary"] = state["last_dictionary"] = wanted if wanted in names else names[0]
    return st.selectbox("Dictionary", names, key="dictionary", bind="query-params", **options)


def dictionary_named(name: str) -> UserDictionary | None:
    return None if name == NONE else _on_offer()[name]()


def upload_key(part: str) -> str:
    """It changes with each upload, which empties the uploader and closes the menu around it."""
    return f"dictionary_{part}_{st.session_state.get('added_dictionaries', 0)}"


def add_dictionary() -> None:
    upload = st.file_uploader(
        "Your own: a table with the columns word and definition, and perhaps id, pos and example; "
        "or a file in TEI Lex-0, DMLex or WN-LMF",
        key=upload_key("file"),
        max_upload_size=_SHARED_MEGABYTES if read_only() else 3 * MOST_MEGABYTES,
    )
    encoding = choose_encoding("dictionary", "stretch")
    if not upload:
        return
    with showing_errors(), st.spinner("Reading the dictionary"):
        dictionary = read_upload(upload.name, upload.getvalue(), encoding)
        if read_only():
            st.session_state["visitor_dictionary"] = dictionary
        else:
            shelve(dictionary)
        added = st.session_state.get("added_dictionaries", 0) + 1
        st.session_state.update(next_dictionary=dictionary.name, added_dictionaries=added)
        st.rerun()


def remove_dictionary(name: str) -> None:
    with suppress(KeyError):
        shelved()[name].unlink()


@st.cache_resource(
    max_entries=4, show_spinner=False, hash_funcs={Model: id, UserDictionary: id}
)  # a matcher holds both, so their ids are not given out again
def matcher_of(model: Model, dictionary: UserDictionary | None) -> Matcher | None:
    return None if dictionary is None else Matcher(model, dictionary)
