"""Drag λ and watch the hybrid classifier's decision regions move."""

from collections.abc import Callable, Sequence
from inspect import signature
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.shared.charts import Rows
from pages.shared.feedback import showing_errors
from pages.shared.models import current_model
from pages.shared.scripts import component
from pages.shared.starters import starter_words
from pages.shared.text import plain
from pages.shared.uploaded_tables import choose_encoding, kept_upload, uploaded_source
from wsi_core.errors import WsiError
from wsi_core.figures import boundaries as figures
from wsi_core.figures import planes
from wsi_core.figures.tables import csv_bytes, file_name
from wsi_core.hybrid import MEASURES
from wsi_core.hybrid.regions import CLASSIFIERS, Regions, find_regions
from wsi_core.hybrid.toys import TOYS, Plane, paper_toy
from wsi_core.model import Model
from wsi_core.reading.row_numbers import RowNumber, row_numbers
from wsi_core.reading.tables import Table, read_table

MENTIONS, UPLOAD = "A word's mentions", "Your own table"
UNLINKED = {"The largest change": "largest_change", "C = 0": "zero"}
MEASURES_EXPLAINED = """
**What the graphs measure**

Each class's points are linked to their near neighbours. A new spot is linked in too, and the class
whose three measures change least welcomes it most.

- **Mean degree:** how many links a point has, on average.
- **Clustering:** how often two neighbours of a point are linked to each other.
- **Assortativity:** whether points with many links are linked to others with many (towards 1), or
  to those with few (towards −1).
"""


@st.cache_resource(max_entries=8, show_spinner=False, hash_funcs={Plane: vars})
def scene(name: str, plane: Plane, **settings: Any) -> tuple[Regions, bytes]:
    regions = find_regions(plane, **settings)
    return regions, figures.pack(regions, name)


@st.cache_resource(max_entries=8, show_spinner=False)
def divided_word(model_id: str, _model: Model) -> str:
    return planes.divided_word(_model, starter_words(_model))


@st.cache_resource(max_entries=2, show_spinner=False, scope="session")
def uploaded_table(
    file_id: str, _upload: UploadedFile, encoding: str | None
) -> tuple[Table, Sequence[RowNumber]]:
    with uploaded_source(_upload, encoding) as source:
        table = read_table(source)
        return table, row_numbers(source, table)


@st.cache_resource(max_entries=8, show_spinner=False, scope="session")
def table_plane(
    file_id: str,
    _upload: UploadedFile,
    encoding: str | None,
    columns: tuple[str, str, str],
    seed: int,
) -> tuple[Plane, str]:
    table, numbers = uploaded_table(file_id, _upload, encoding)
    return planes.table_plane(table, *columns, seed, numbers)


def toy_plane(name: str, seed: int) -> Plane:
    make = TOYS[name]
    usual = signature(make).parameters["noise"].default
    key = f"{make.__name__}_noise"
    noise = st.slider("Noise", 0.0, 1.0, usual, 0.05, key=key, bind="query-params")
    if make is not paper_toy:
        return make(noise, seed)
    overlap = st.toggle(
        "Overlap the classes",
        key="overlap",
        bind="query-params",
        help="Let cloud points fall on the lattice. The test points then link to the cloud too, "
        "and the graphs seldom rescue them.",
    )
    scramble = st.toggle(
        "Scramble the lattice",
        key="scramble",
        bind="query-params",
        help="Scatter the lattice's points over the same area. Its region still grows with λ, "
        "because the method hands empty space to the smaller class.",
    )
    return make(noise, seed, overlap=overlap, scramble=scramble)


def word_plane(seed: int) -> tuple[str, Plane]:
    model = current_model()
    with st.spinner("Looking for a word with two senses"):
        starter = divided_word(model.id, model)
    word = st.text_input("Word", placeholder=starter, key="word", bind="query-params") or starter
    with st.spinner("Reading its lines"):
        plane, key = planes.mentions_plane(model, word, seed)
    st.caption(plain(f"A point is a line, placed by its context. The model's senses are {key}."))
    return f"{model.id} {word}", plane


def upload_plane(seed: int) -> tuple[str, Plane]:
    with stage:
        upload = kept_upload("A table with two columns of numbers and one of classes", "points")
    if upload is None:
        st.stop()
    encoding = choose_encoding(upload.file_id, "stretch")
    table, _ = uploaded_table(upload.file_id, upload, encoding)
    label = planes.class_column(table)
    numeric = sorted(planes.numeric_columns(table), key=label.__eq__)

    def choose(role: str, columns: Sequence[str], first: int) -> str:
        key = f"{role}_{upload.file_id}"
        return st.selectbox(role, columns, first, key=key, persist_state="session")

    x, y = choose("Across", numeric, 0), choose("Up", numeric, 1)
    label = choose("Class", table.columns, table.columns.index(label))
    plane, note = table_plane(upload.file_id, upload, encoding, (x, y, label), seed)
    st.caption(plain(note))
    return f"{upload.file_id} {x} {y}", plane


def graph_settings() -> dict[str, Any]:
    """The paper's symbols. The slider's own λ never needs the server."""
    neighbours = st.number_input(
        "k: links of a point in a sparse place",
        1,
        20,
        3,
        key="k",
        bind="query-params",
    )
    radius = st.number_input(
        "ε: the radius within which points link",
        min_value=0.0,
        value=None,
        step=0.005,
        format="%.3f",
        placeholder="To suit the data",
        help="In the units of the axes, unless your table is measured in standard deviations.",
        key="epsilon",
        bind="query-params",
    )
    alpha = tuple(
        st.slider(
            f"α: weight of {name}",
            0.0,
            1.0,
            1.0,
            0.05,
            key=name,
            bind="query-params",
        )
        for name in MEASURES
    )
    unlinked = st.radio(
        "A class with no link gets",
        UNLINKED,
        key="unlinked",
        bind="query-params",
    )
    settings = {"n_neighbors": neighbours, "alpha": alpha, "unlinked": UNLINKED[unlinked]}
    return settings if radius is None else settings | {"radius": radius}


def download(label: str, rows: Callable[[], Rows]) -> None:
    st.download_button(
        f"{label} (CSV)",
        lambda: csv_bytes(rows()),
        file_name(label.lower(), "csv"),
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def keep_view() -> None:
    for name, value in st.session_state["regions"].view.items():
        if value:
            st.query_params[name] = value
        else:
            st.query_params.pop(name, None)


st.title("Decision boundaries")
st.caption(
    "The hybrid classifier blends an ordinary classifier with a second opinion: which class's "
    "graph would a new point disturb least? Drag λ to move between the two."
)
controls, stage = st.columns([2, 9], gap="medium")
with controls:
    data = st.selectbox(
        "Data", [*TOYS, MENTIONS, UPLOAD], key="data", bind="query-params", persist_state="session"
    )
    low_level = st.selectbox("Classifier", CLASSIFIERS, key="low", bind="query-params")
    with st.popover("Graphs: k, ε, α", width="stretch"):
        graph = graph_settings()
    seed = st.number_input("Seed", 0, 9999, key="seed", bind="query-params")
with stage, showing_errors():
    with controls:
        if data in TOYS:
            name, plane = data, toy_plane(data, seed)
        else:
            name, plane = word_plane(seed) if data == MENTIONS else upload_plane(seed)
        vote = st.toggle(
            "Use a plain ε vote",
            key="vote",
            bind="query-params",
            help="Replace the graph measures with each class's share of the points within ε. On "
            "the paper's toy this rescues the same five points.",
        )
    if not any(graph["alpha"]):
        raise WsiError("All three weights α are 0. Raise at least one.")
    regions, packed = scene(name, plane, low_level=low_level, vote=vote, **graph)
    component("boundaries")(key="regions", data=packed, on_view_change=keep_view)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(f"{figures.reach(regions)} Test points show ✓ or ✕."), width="content")
        download("Accuracy and area", lambda: figures.accuracy_rows(regions))
        download("Points", lambda: figures.point_rows(plane))
        download("Grid", lambda: figures.grid_rows(regions))
    left, right = st.columns(2, gap="large")
    left.markdown(MEASURES_EXPLAINED)
    right.markdown(f"**Why empty space changes class**\n\n{plain(figures.empty_space(regions))}")
