"""The words worth a look: the most clearly polysemous, and those whose senses shift."""

from html import escape
from threading import Lock

import streamlit as st

from pages.shared.charts import download_numbers
from pages.shared.comparison import (
    CORPORA,
    choose_basis,
    other_models,
    show_comparison,
    show_sample_lines,
)
from pages.shared.feedback import progress_bar
from pages.shared.models import current_model, model_folders, open_model, read_only
from pages.shared.text import open_word, plain, sense_badge, word_link
from wsi_core.comparing.fields import Field, document_sizes, find_field
from wsi_core.comparing.polysemy import Polysemous, most_polysemous
from wsi_core.comparing.shifts import Contrast, Shift, Shifts, find_shifts
from wsi_core.comparing.trees import stored_trees
from wsi_core.errors import WsiError
from wsi_core.figures.comparison import polysemy_rows, shift_summary
from wsi_core.model import Model
from wsi_core.senses.palette import ink_on, sense_colour
from wsi_core.storage.home import ASSETS

_NAMED_SENSES = 4
_OFFERED_VALUES = 2000
_REMEMBERED = 32


@st.cache_resource(max_entries=8)
def staging(model_id: str) -> tuple[Lock, dict[object, Shifts]]:
    """Shared by all tabs, so that trees grow once and a comparison is counted once."""
    return Lock(), {}


def prepare(model: Model) -> None:
    if model.forest is None and read_only():
        raise WsiError(
            "Discover needs every word's tree. The owner can grow them with `wsi trees`."
        )
    with progress_bar() as progress, staging(model.id)[0]:
        stored_trees(model, progress)


def ranking_row(rank: int, word: Polysemous) -> str:
    cut = word.cut
    senses = sorted(cut, key=lambda sense: -sense.share)
    bar = "".join(
        f'<span style="flex:{sense.share:.3f};background:{(colour := sense_colour(sense.number))};'
        f'color:{ink_on(colour)}">{sense.number if sense.share > 0.06 else ""}</span>'
        for sense in senses
    )
    named = [
        f"{sense_badge(sense.number)} {escape(sense.label)} <small>{sense.share:.0%}</small>"
        for sense in senses[:_NAMED_SENSES]
    ] + [f"<small>and {cut.k - _NAMED_SENSES} more</small>"] * (cut.k > _NAMED_SENSES)
    labels = "".join(f'<span class="sense">{name}</span>' for name in named)
    return (
        f'<tr><td class="number">{rank}</td><td>{word_link(cut.word)}</td>'
        f'<td class="number">{word.clarity:.2f}</td><td class="number">{word.mentions:,}</td>'
        f'<td class="shares"><div class="bar">{bar}</div></td><td>{labels}</td></tr>'
    )


def show_polysemy(model: Model) -> None:
    st.caption(
        "A word ranks high if it has senses that lie far apart, are each common, and come back "
        "when its mentions are resampled. Click a word to explore it."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        least = st.selectbox(
            "Mentions, at least",
            [30, 100, 1000, 10_000],
            key="least",
            bind="query-params",
            width=160,
        )
        top = st.selectbox("Words", [50, 200, 500], key="top", bind="query-params", width=120)
        found = most_polysemous(model, top, least)
        download_numbers(polysemy_rows(found), f"{model.name}-polysemous", key="polysemous")
    if not found:
        st.info("No word this common has clearly separate senses. More varied text will show more.")
        return
    head = (
        '<th class="number"></th><th>Word</th><th class="number">Clarity</th>'
        '<th class="number">Mentions</th><th class="shares">Shares</th><th>Senses</th>'
    )
    rows = "".join(ranking_row(rank, word) for rank, word in enumerate(found, start=1))
    st.html(ASSETS / "comparing.css")
    st.html(f'<table class="ranking"><tr>{head}</tr>{rows}</table>')
    if any(word.cut.mentions < word.mentions for word in found):
        st.caption("In a corpus this large, the shares are those of a sample of each word's lines.")


def choose_sides(model: Model, field: Field) -> tuple[list[str], list[str]]:
    usual = field.usual_side(document_sizes(model.corpus))
    if field.numbers is not None:
        hint = f"From {field.values[0]} to {field.values[-1]}. Give values or ranges, with commas."
        first, second = (
            st.text_input(
                label, start, key=key, bind="query-params", placeholder="the rest", help=hint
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


def choose_contrast(model: Model) -> tuple[Contrast, object] | None:
    """The two groups on show, and what tells them from any other two."""
    with st.container(horizontal=True):
        if (basis := choose_basis(model)) is None:
            return None
        if basis == CORPORA:
            name = st.selectbox("Against", other_models(model), key="against", bind="query-params")
            other = open_model(model_folders()[name])
            return Contrast.of_corpora(model, other), other.id
        first, second = choose_sides(model, find_field(model.corpus, basis))
    return Contrast.of_field(model, basis, first, second), (basis, *first, None, *second)


def counted(contrast: Contrast, key: object) -> Shifts:
    inventory, known = contrast.model.inventory, staging(contrast.model.id)[1]
    key = key, *((word, inventory.state(word).revision) for word in inventory.words())
    if (shifts := known.get(key)) is None:
        with progress_bar() as progress:
            shifts = known[key] = find_shifts(contrast, progress)
        for stale in list(known)[:-_REMEMBERED]:
            known.pop(stale, None)
    return shifts


def choose_shift(shifts: Shifts) -> Shift:
    found, config = shifts.found, st.column_config

    def choose() -> None:
        for row, _ in st.session_state["shifts"].selection.cells:
            st.query_params["of"] = found[row].word

    first, second = (
        config.ProgressColumn(name, format="%d%%", min_value=0, max_value=100, color="gray")
        for name in shifts.names
    )
    st.dataframe(
        {
            "Sense": [shift.sense for shift in found],
            "Label": [shift.label for shift in found],
            "first": [round(100 * shift.first_share) for shift in found],
            "second": [round(100 * shift.second_share) for shift in found],
        },
        key="shifts",
        height=740 if len(found) > 20 else "content",
        hide_index=True,
        column_config={"first": first, "second": second},
        on_select=choose,
        selection_mode="single-cell",
    )
    download_numbers(lambda: map(Shift.to_dict, found), "-".join(shifts.names), key="shifted")
    return next((shift for shift in found if shift.word == st.query_params.get("of")), found[0])


def show_shift(contrast: Contrast, shift: Shift) -> None:
    cut = contrast.model.senses(shift.word, sample=True)
    if is_finer := cut.k != shift.k and not cut.kept:
        cut = contrast.model.senses(shift.word, shift.k, sample=True)
    comparison = contrast.compare(cut)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(shift.word))
        if st.button("Explore its senses", icon=":material/arrow_forward:"):
            open_word(shift.word, shift.k if is_finer else None)
    if is_finer:
        st.caption(f"Its tree suggests one sense. The groups differ in a finer cut, into {cut.k}.")
    sense = next((index for index, each in enumerate(cut) if each.id == shift.sense), 0)
    richer = comparison.samples[shift.second_share > shift.first_share]
    show_sample_lines(cut, *show_comparison(comparison) or (richer, sense))


def show_shifts(model: Model) -> None:
    st.caption(
        "The words whose senses differ most between two periods, genres or corpora. Each comes "
        "with the sense that differs most surely, and its share in both. Click a row to see why."
    )
    if not (chosen := choose_contrast(model)):
        return
    shifts = counted(*chosen)
    summary = shift_summary(shifts)
    if not model.provenance.is_at_hand:
        summary += " This model has only a few example articles; your own texts will show more."
    (st.markdown if shifts.found else st.info)(plain(summary))
    if shifts.found:
        left, right = st.columns(2, gap="large")
        with left:
            shift = choose_shift(shifts)
        with right:
            show_shift(chosen[0], shift)


model = current_model()
st.title("Discover")
prepare(model)
tabs = st.tabs(
    ["Most polysemous", "Shifting senses"], key="view", on_change="rerun", bind="query-params"
)
for tab, show in zip(tabs, (show_polysemy, show_shifts), strict=True):
    if tab.open:
        with tab:
            show(model)
