"""Errors and progress, as a page shows them."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from pages.shared.models import read_only, served_folder
from pages.shared.text import message, plain
from wsi_core.errors import WsiError
from wsi_core.progress import Progress
from wsi_core.storage.home import cache_folder, data_folder

_REDRAW_SECONDS = 0.15


def show_error(error: Exception) -> bool:
    """Show a user's mistake without a traceback. Returns whether it was one."""
    if not isinstance(error, WsiError):
        return False
    told = str(error)
    if read_only():
        for folder in (served_folder(), cache_folder(), data_folder()):
            told = told.replace(str(folder), folder.name)
    st.error(message(told), icon=":material/error:")
    return True


def warn(notices: Sequence[str], most: int = 8) -> None:
    """Any number of warnings, in one box."""
    lines = [message(notice) for notice in notices[:most]]
    if more := len(notices) - len(lines):
        lines.append(f"And {more:,} more.")
    if lines:
        text = "\n".join(f"- {line}" for line in lines) if lines[1:] else lines[0]
        st.warning(text, icon=":material/warning:")


@contextmanager
def showing_errors() -> Iterator[None]:
    """Show a `WsiError` in place, and go on with the rest of the page."""
    try:
        yield
    except WsiError as error:
        show_error(error)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that goes when the work ends. A new stage shows at once: it may not report again."""
    place, drawn, drawn_stage = st.empty(), 0.0, ""

    def report(stage: str, done: float) -> None:
        nonlocal drawn, drawn_stage
        if stage != drawn_stage or time.monotonic() - drawn > _REDRAW_SECONDS:
            place.progress(min(max(done, 0.0), 1.0), plain(stage))
            drawn, drawn_stage = time.monotonic(), stage

    try:
        yield report
    finally:
        place.empty()
