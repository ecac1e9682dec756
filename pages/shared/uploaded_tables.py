"""Uploads, kept while the tab is open, and read with the readers that the command line uses."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.shared.text import plain
from wsi_core.reading.choices import encoded_file
from wsi_core.reading.source import Source

MOST_MEGABYTES = 100
_ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    "cp1252": "Western, Windows",
    "mac_roman": "Western, Mac",
    "cp1250": "Central European",
    "iso8859-2": "Central European",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese, Shift JIS",
    "cp949": "Korean",
}


def choose_encoding(key: str, width: int | Literal["stretch"] = 230) -> str | None:
    return st.selectbox(
        "Encoding",
        _ENCODINGS,
        None,
        format_func=lambda name: f"{_ENCODINGS[name]} ({name})" if name in _ENCODINGS else name,
        placeholder="Detected",
        accept_new_options=True,
        key=f"encoding_{key}",
        persist_state="session",
        width=width,
        help="Choose one if accents look wrong. You can type the name of any other.",
    )


@contextmanager
def uploaded_source(upload: UploadedFile, encoding: str | None) -> Iterator[Source]:
    """The upload as a file that lasts for the block. Its own name never becomes a path."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        path.write_bytes(upload.getbuffer())
        yield encoded_file(path, encoding, upload.name)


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
