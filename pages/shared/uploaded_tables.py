"""Uploads, kept while the tab is open, and read with the readers that the command line uses."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.shared.text import plain
from wsi_core.reading.source import Source

MOST_MEGABYTES = 100


@contextmanager
def uploaded_source(upload: UploadedFile) -> Iterator[Source]:
    """The upload as a file that lasts for the block. Its own name never becomes a path."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        path.write_bytes(upload.getbuffer())
        yield Source.of_file(path, upload.name)


def kept_upload(label: str, key: str, help: str | None = None) -> UploadedFile | None:
    """A file uploader whose file outlasts a visit to another page, as Streamlit's own does not."""
    state, kept = st.session_state, f"{key}_kept"
    if (upload := state.get(kept)) and state.get(key) is None:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f":material/draft: {plain(upload.name)}", width="stretch")
            st.button("Remove", key=f"{key}_remove", on_click=state.pop, args=[kept, None])
        return upload
    return st.file_uploader(
        label,
        key=key,
        help=help,
        max_upload_size=MOST_MEGABYTES,
        on_change=lambda: state.update({kept: state[key]}),
    )
