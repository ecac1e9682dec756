"""A chart, with its numbers and its picture to download."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from pages.shared.scripts import component
from wsi_core.figures.style import PLOTLY_CONFIG
from wsi_core.figures.tables import csv_bytes, file_name

type Rows = Iterable[Mapping[str, Any]]


def download_numbers(
    rows: Rows | Callable[[], Rows], name: str, *, key: str, label: str = "Numbers (CSV)"
) -> None:
    """A quiet button for `name`.csv. A function is called only when someone clicks."""
    source = rows if callable(rows) else list(rows).copy
    st.download_button(
        label,
        lambda: csv_bytes(source()),
        file_name(name, "csv"),
        "text/csv",
        key=key,
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def chart(
    figure: Any, rows: Rows | Callable[[], Rows], name: str, *, key: str, **options: Any
) -> Any:
    """Draw a plotly figure. `options` and the result are those of `st.plotly_chart`."""
    config: dict[str, Any] = PLOTLY_CONFIG | {"displayModeBar": False}
    if options.get("on_select") and figure["layout"].get("dragmode") is False:
        # With no zoom to undo, two quick clicks are two choices. As a double click they are none.
        config |= {"doubleClickDelay": 0}
    with st.container(key=f"chart_{key}", gap=None):
        event = st.plotly_chart(figure, key=key, config=config, **options)
        with st.container(horizontal=True, vertical_alignment="center"):
            download_numbers(rows, name, key=f"{key}_numbers")
            component("picture")(
                key=f"{key}_picture".replace("__", "_"), data=file_name(name), width="content"
            )
    return event
