"""How the chosen files are to be read, and a preview of them read that way."""

from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from pages.library.choosing import Texts
from pages.shared.text import plain
from pages.shared.uploaded_tables import choose_encoding
from wsi_core.errors import WsiError
from wsi_core.reading.choices import Choices, table_columns
from wsi_core.reading.columns import TextColumnNeeded
from wsi_core.reading.dates import LATEST_YEAR
from wsi_core.reading.finding import find_sources
from wsi_core.text.preview import Preview, preview

_SHOWN_TABLES = 9
_WIDTH = 230


@st.cache_resource(ttl=120, max_entries=8, show_spinner="Looking at the files…")
def _look_at(place: str, **choices: Any) -> Preview:
    return preview(Choices(**choices).applied_to(find_sources([place])))


@st.cache_resource(ttl=120, max_entries=8, show_spinner="Looking at the files…")
def _tables(place: str, encoding: str | None) -> dict[str, list[str]]:
    return table_columns(Choices(encoding=encoding).applied_to(find_sources([place])))


def choose_reading(texts: Texts) -> Choices:
    if texts.is_example:
        return Choices()
    key = texts.place
    with st.expander("Encoding, file names and dates"), st.container(horizontal=True):
        encoding = choose_encoding(key, _WIDTH)
        pattern = st.text_input(
            "Fields in file names",
            placeholder="{year}-{speaker}",
            key=f"pattern_{key}",
            width=_WIDTH,
            help="Each name in braces becomes a field to compare by. Write \\* for any other part, "
            "and / for a folder: `{genre}/{year}-*`.",
        )
        years_from = st.number_input(
            "Earliest two-digit year",
            1000,
            LATEST_YEAR,
            None,
            placeholder="Such as 1930",
            key=f"years_{key}",
            width=180,
            help="With 1930, the date 3/4/98 is in 1998, and 3/4/04 in 2004.",
        )
    choices = Choices(None, encoding, pattern.strip() or None, years_from)
    if texts.is_remote:
        column = st.text_input("Text column, if it is a table", key=f"column_{key}", width=_WIDTH)
        return replace(choices, text_column=column or None)
    return replace(choices, text_column=_choose_columns(key, _tables(key, encoding)) or None)


def _choose_columns(key: str, tables: dict[str, list[str]]) -> list[str]:
    """A choice for each table. Among many, a column is chosen for all the tables that have it."""
    is_many, chosen = len(tables) > _SHOWN_TABLES, []
    if is_many:
        firsts = {tuple(columns): name for name, columns in sorted(tables.items(), reverse=True)}
        tables = {name: list(columns) for columns, name in firsts.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, columns in sorted(tables.items())[:_SHOWN_TABLES]:
            label = f"Text column of {name}{' and the like' * is_many}"
            if column := st.selectbox(
                plain(label if len(tables) > 1 else "Text column"),
                columns,
                None,
                key=f"column_{name}_{key}",
                placeholder="Detect it",
                width=_WIDTH,
            ):
                chosen.append(column if is_many else f"{name}={column}")
    return chosen


def preview_of(texts: Texts, choices: Choices) -> Preview | None:
    """The preview, unless a person must first say which column holds the text."""
    try:
        seen = _look_at(texts.place, **asdict(choices))
    except TextColumnNeeded as question:
        table = str(question).partition(": ")[0]
        st.info(plain(f"More than one column of {table} could hold the text. Which is it?"))
        return None
    if not seen.documents:
        raise WsiError(" ".join(["No text was found.", *seen.skipped[:3]]))
    return seen
