"""Where a new model's texts come from."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from pages.shared.scripts import component
from wsi_core.library.uploads import Upload
from wsi_core.reading.wikipedia import DUMPS, dump_url
from wsi_core.text.articles import example_dump
from wsi_core.text.language import Language, language_codes

MIRROR_VARIABLE = "WSI_WIKIPEDIA_DUMPS"
_FILES, _FOLDER, _PATH, _WIKIPEDIA = "Upload files", "Upload a folder", "Type a path", "Wikipedia"
_FORMATS = (
    "Text, Word, ODT, RTF, PDF, EPUB, HTML, XML, e-mail, subtitles, CSV, Excel, JSON, CoNLL-U "
    "and vertical files, or a zip."
)


@dataclass(frozen=True)
class Texts:
    place: str  # a path or an address
    name: str  # what to call the model after
    is_upload: bool = False
    is_example: bool = False

    @property
    def is_remote(self) -> bool:
        return bool(re.match(r"https?://", self.place, re.IGNORECASE))


def language_names() -> dict[str, str]:
    names = {code: Language(code).name for code in language_codes()}
    return dict(sorted(names.items(), key=lambda item: item[1]))


def choose_texts() -> Texts | None:
    way = st.segmented_control(
        "Texts",
        [_FILES, _FOLDER, _PATH, _WIKIPEDIA],
        default=_FILES,
        required=True,
        key="corpus_way",
        label_visibility="collapsed",
    )
    if way == _PATH:
        return _typed()
    return _wikipedia() if way == _WIKIPEDIA else _uploaded(way == _FOLDER)


def _uploaded(whole_folder: bool) -> Texts:
    with st.container(key="corpus_uploader", gap=None):
        files = st.file_uploader(
            _FORMATS,
            accept_multiple_files="directory" if whole_folder else True,
            key=f"corpus_files_{whole_folder}",
        )
        component("bundle")(key="bundle", data=".st-key-corpus_uploader")
    if not files:
        st.session_state.pop("corpus_upload", None)
        st.info("Nothing uploaded yet, so here is an example to try: 106 Wikipedia articles.")
        return Texts(str(example_dump()), "example", is_example=True)
    ids = [file.file_id for file in files]
    known_ids, upload = st.session_state.get("corpus_upload", (None, None))
    if ids != known_ids or not upload.folder.is_dir():
        upload = Upload((file.name, file) for file in files)
        st.session_state["corpus_upload"] = ids, upload
    names = {file.name.partition("/")[0] for file in files}
    return Texts(str(upload.folder), names.pop() if len(names) == 1 else "", is_upload=True)


def _typed() -> Texts | None:
    place = st.text_input(
        "A folder, a file, a pattern such as letters/\\*.txt, or a web address",
        placeholder=str(Path.home() / "Documents" / "letters"),
        key="corpus_path",
    ).strip()
    if not place:
        st.caption(f"{_FORMATS} They are read where they are, so this suits large corpora.")
        return None
    parts = [part for part in re.split(r'[/\\"]', place) if part and "*" not in part]
    return Texts(place, parts[-1] if parts else "")


def _wikipedia() -> Texts:
    names = {"simple": "Simple English"} | language_names()
    code = st.selectbox(
        "Which Wikipedia? Choose one, or type its code.",
        list(names),
        format_func=lambda code: f"{names[code]} ({code})" if code in names else code,
        accept_new_options=True,
        key="corpus_wikipedia",
    )
    url = dump_url(code, os.environ.get(MIRROR_VARIABLE) or DUMPS)
    st.caption(
        f"Build downloads `{url}`. A small Wikipedia is a few hundred megabytes; the largest are "
        "many gigabytes, and take hours."
    )
    return Texts(url, url.rpartition("/")[2].partition("-")[0])
