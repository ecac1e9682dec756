"""What sets a corpus apart from a reference, for someone who starts with no word list."""

from collections.abc import Sequence

import streamlit as st

from pages.shared.charts import download_numbers
from pages.shared.comparison import other_models
from pages.shared.models import model_folders, open_model, read_only
from pages.shared.text import plain, word_link
from wsi_core.comparing.keyness import Keyness, KeyWord, usual_reference
from wsi_core.figures.comparison import key_rows
from wsi_core.library.models import Listing
from wsi_core.model import Model
from wsi_core.storage.home import ASSETS


@st.cache_resource(max_entries=16, show_spinner="Counting words and terms")
def listed(ids: tuple[str, str], top: int, _keyness: Keyness) -> list[list[KeyWord]]:
    return [_keyness.words(top), _keyness.terms(top)]


def own_reference(model: Model) -> Model | None:
    """Visitors see none of the owner's other models, and so not the base."""
    return usual_reference(model, may_open_base=not read_only())


def choose_reference(model: Model) -> Model | None:
    usual, folders = own_reference(model), model_folders()
    listings = {name: Listing.of(folders[name]) for name in other_models(model)}
    choices = [usual.name] if usual else []
    choices += [
        name
        for name, own in listings.items()
        if own.language and own.language.code == model.language and name not in choices
    ]
    if not choices:
        st.info(
            "Key words are found against a reference corpus in the same language. Build a model "
            "of general text, such as part of Wikipedia, on the Corpora page."
        )
        return None
    name = st.selectbox("Against", choices, key="reference", bind="query-params", width=220)
    return usual if usual and name == usual.name else open_model(folders[name])


def table_html(title: str, found: Sequence[KeyWord]) -> str:
    titles = "".join(
        f'<th class="number">{name}</th>'
        for name in ("Keyness", "Mentions", "Per million", "In the reference")
    )
    rows = "".join(
        f'<tr><td class="number">{rank}</td><td>{word_link(own.word)}</td>'
        f'<td class="number">{own.keyness:.1f}</td><td class="number">{own.mentions:,}</td>'
        f'<td class="number">{own.per_million:,.0f}</td>'
        f'<td class="number">{own.reference_per_million:,.1f}</td></tr>'
        for rank, own in enumerate(found, start=1)
    )
    head = f'<th class="number"></th><th>{title}</th>{titles}'
    return f'<table class="ranking"><tr>{head}</tr>{rows}</table>'


def show_key_words(model: Model) -> None:
    summary = st.empty()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not (reference := choose_reference(model)):
            return
        top = st.selectbox("Words", [50, 200, 500], key="top", bind="query-params", width=120)
        keyness = Keyness.of(model, reference)
        words, terms = listed((model.id, reference.id), top, keyness)
        download_numbers(key_rows(words, terms), f"{model.name}-key-words", key="key_words")
    summary.caption(
        plain(f"{keyness.summary} A term's rate there is an estimate. Click one to see its senses.")
    )
    st.html(ASSETS / "comparing.css")
    columns = st.columns(2, gap="large")
    for column, title, found in zip(columns, ("Word", "Term"), (words, terms), strict=True):
        if found:
            column.html(table_html(title, found))
        else:
            column.info(f"No {title.lower()} stands out in three passages or more. Add more text.")
