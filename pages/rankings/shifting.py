"""The words whose senses differ between two groups, and the choice of those groups."""

from collections.abc import Sequence
from zlib import crc32

import streamlit as st

from pages.rankings.shift import show_course, show_evidence
from pages.shared.charts import download_numbers
from pages.shared.comparison import CORPORA, choose_basis, other_models
from pages.shared.feedback import progress_bar, warn
from pages.shared.growth import await_trees
from pages.shared.models import model_folders, open_model
from pages.shared.text import plain
from wsi_core.comparing.change import LESSER_KINDS
from wsi_core.comparing.evidence import ShiftEvidence
from wsi_core.comparing.fields import Field, document_sizes, find_field
from wsi_core.comparing.shifts import Contrast, Shift, Shifts, find_shifts
from wsi_core.errors import WsiError
from wsi_core.figures.comparison import shift_note, shift_rows, shift_summary
from wsi_core.model import Model
from wsi_core.reading.labels import word_list

_OFFERED_VALUES = 2000
_REMEMBERED = 32
_MOST_WORDS = 200
_ROWS_SHOWN, _TABLE_HEIGHT = 18, 668


@st.cache_resource(max_entries=8, show_spinner=False)
def remembered(model_id: str) -> dict[object, Shifts]:
    """Shared by all tabs, so that a comparison is counted once."""
    return {}


def choose_sides(model: Model, field: Field) -> tuple[list[str], list[str]]:
    usual = field.usual_side(document_sizes(model.corpus))
    if field.numbers is not None:
        hint = f"From {field.values[0]} to {field.values[-1]}. Give values or ranges, with commas."
        first, second = (
            st.text_input(
                label,
                start,
                key=f"{key}_{field.name}",
                bind="query-params",
                placeholder="the rest",
                help=hint,
            )
            for label, start, key in (("This group", usual[0], "from"), ("Against", "", "to"))
        )
        return [*filter(str.strip, first.split(","))], [*filter(str.strip, second.split(","))]
    values = list(dict.fromkeys([*usual, *field.values[:_OFFERED_VALUES]]))
    chosen, others = (
        st.multiselect(
            label,
            values,
            start,
            key=f"{key}_{field.name}",
            bind="query-params",
            placeholder="the rest",
            accept_new_options=len(field.values) > _OFFERED_VALUES,
        )
        for label, start, key in (("This group", usual, "first"), ("Against", [], "second"))
    )
    return chosen, others


def choose_contrast(model: Model, basis: str) -> tuple[Contrast, object]:
    """The two groups on show, and what tells them from any other two."""
    if basis == CORPORA:
        name = st.selectbox("Against", other_models(model), key="against", bind="query-params")
        other = open_model(model_folders()[name])
        return Contrast.of_corpora(model, other), other.id
    first, second = choose_sides(model, find_field(model.corpus, basis))
    return Contrast.of_field(model, basis, first, second), (basis, *first, None, *second)


def counted(model: Model, contrast: Contrast, key: object, words: list[str]) -> Shifts:
    if len(words) > _MOST_WORDS:
        raise WsiError(f"That is {len(words):,} words. Give {_MOST_WORDS} or fewer at a time.")
    inventory, known = model.inventory, remembered(model.id)
    key = key, *words, *((word, inventory.state(word).revision) for word in inventory.words())
    if (shifts := known.get(key)) is None:
        with progress_bar() as progress:
            if not words:
                await_trees(model, progress)
            shifts = known[key] = find_shifts(contrast, progress, words=words or None)
        for stale in list(known)[:-_REMEMBERED]:
            known.pop(stale, None)
    return shifts


def choose_shift(found: Sequence[Shift], name: str) -> Shift:
    config, words = st.column_config, [shift.word for shift in found]
    key = f"shifts_{crc32(repr(words).encode())}"  # another list drops the old selection
    chosen = words.index(word) if (word := st.query_params.get("of")) in words else 0

    def choose() -> None:
        for row, _ in st.session_state[key].selection.cells:
            st.query_params["of"] = words[row]

    st.dataframe(
        {
            "Word": words,
            "Change": [shift.change for shift in found],
            "Sense that rose": [shift.rose.label if shift.rose else "" for shift in found],
            "Note": list(map(shift_note, found)),
        },
        key=key,
        height=_TABLE_HEIGHT if len(found) > _ROWS_SHOWN else "content",
        hide_index=True,
        column_config={
            "Word": config.TextColumn(width=90),
            "Change": config.NumberColumn(format="%.2f", width=62),
            "Sense that rose": config.TextColumn(width=205),
            "Note": config.TextColumn(width=98),
        },
        on_select=choose,
        selection_mode="single-cell",
        selection_default={"selection": {"cells": [(chosen, "Word")]}},
    )
    download_numbers(lambda: shift_rows(found), name, key="shifted")
    return found[chosen]


def show_shifts(model: Model) -> None:
    st.caption(
        "The words whose meaning differs most between two periods, genres or corpora. Change runs "
        "from 0 to 1. Click a row to read the evidence."
    )
    controls = st.container(horizontal=True)
    with controls:
        if (basis := choose_basis(model)) is None:
            return
        contrast, key = choose_contrast(model, basis)
        typed = st.text_input(
            "Words", key="scored", bind="query-params", placeholder="all, or your own with commas"
        )
        hidden = st.pills(
            "Hide shifts of only a",
            LESSER_KINDS,
            selection_mode="multi",
            key="hide",
            bind="query-params",
        )
    shifts = counted(model, contrast, key, word_list(typed))
    warn(shifts.notices)
    found, summary = shifts.without(hidden), shift_summary(shifts)
    if len(found) < len(shifts.found):
        summary += f" Hidden: {len(shifts.found) - len(found):,}."
    if not model.provenance.is_at_hand:
        summary += " This model has only a few example articles; your own texts will show more."
    (st.markdown if found else st.info)(plain(summary))
    if found:
        left, right = st.columns([2, 3], gap="medium")
        with left:
            shift = choose_shift(found, "-".join(shifts.names))
        evidence = ShiftEvidence.of(contrast, shift)
        with right:
            show_evidence(evidence)
        show_course(model, evidence, None if basis == CORPORA else basis)
