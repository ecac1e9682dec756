"""A cut's senses side by side: their shares in groups of documents, and the company they keep."""

from collections.abc import Collection, Sequence
from html import escape
from zlib import crc32

import numpy as np
import streamlit as st

from pages.shared.charts import chart, download_numbers
from pages.shared.feedback import progress_bar, showing_errors
from pages.shared.models import model_folders, open_model
from pages.shared.text import plain, sense_badge, word_link
from wsi_core.comparing.company import Neighbour, collocations, nearest_senses
from wsi_core.comparing.fields import Field, find_field, useful_fields
from wsi_core.comparing.shares import Comparison, Sample, across_corpora, by_field
from wsi_core.figures.comparison import company_rows, sample_rows, shares_caption, shares_figure
from wsi_core.model import Model
from wsi_core.reading.documents import Context
from wsi_core.reading.report import counted
from wsi_core.senses.cut import Cut
from wsi_core.storage.home import ASSETS

type Picked = tuple[np.ndarray, str] | None
"""Indexes into `cut.induction.mentions`, and what to call those lines."""

CORPORA = "other corpora"
_SHOWN_LINES = 12
_CARDS_A_ROW = 3


def other_models(model: Model) -> list[str]:
    return [name for name, folder in model_folders().items() if folder != model.path]


def choose_basis(model: Model) -> str | None:
    """A metadata field or `CORPORA`; None if there is nothing to compare by."""
    choices = useful_fields(model.corpus) + [CORPORA] * bool(other_models(model))
    if not choices:
        st.info(
            "Nothing divides this corpus's documents. Build a model from several files or folders, "
            "or from a table with a column such as year or genre."
        )
        return None
    return st.selectbox("Compare by", choices, key="by", bind="query-params", width=220)


def choose_width(field: Field) -> float | None:
    """Of a numeric field's bins. None leaves it to the field."""
    usual, widths = field.usual_width, field.bin_widths
    if not widths:
        return None

    def name(width: float | None) -> str:
        if width is None:
            return "One value"
        return (
            counted(int(width), "year") if field.name == "year" and width % 1 == 0 else f"{width:g}"
        )

    choices = {name(width): width for width in sorted({*widths, usual}, key=lambda w: w or 0)}
    chosen = st.selectbox(
        "Bins of",
        list(choices),
        list(choices.values()).index(usual),
        key="bins",
        bind="query-params",
        width=140,
    )
    return choices[chosen]


def show_shares(model: Model, cut: Cut) -> Picked:
    """Each sense's share by a metadata field or across corpora. Gives a clicked bar's lines."""
    with st.container(horizontal=True):
        if (basis := choose_basis(model)) == CORPORA:
            names = other_models(model)
            chosen = st.multiselect("Corpora", names, names[:1], key="corpora", bind="query-params")
        elif basis:
            width = choose_width(find_field(model.corpus, basis))
    if basis is None:
        return None
    if not model.provenance.is_at_hand:
        st.caption(
            "These shares count the example articles' few lines. Your own texts will show more."
        )
    with showing_errors():
        if basis == CORPORA:
            others = [open_model(model_folders()[name]) for name in chosen]
            comparison = across_corpora(model, cut, others)
        else:
            comparison = by_field(model, cut, basis, width)
        if clicked := show_comparison(comparison):
            sample, sense = clicked
            if sample.corpus is model.corpus:
                return sample.lines[sample.senses == sense], f"{cut[sense].id} in {sample.name}"
            show_sample_lines(cut, sample, sense)
    return None


def show_comparison(
    comparison: Comparison, stressed: Collection[int] = ()
) -> tuple[Sample, int] | None:
    """Draw the chart. Gives the group and the sense of the bar or point that was clicked."""
    cut, rows = comparison.cut, comparison.rows()
    if not any(row["mentions"] for row in rows):
        st.info(plain(f"These documents have no line of {cut.word}. Try another word or field."))
        return None
    event = chart(
        shares_figure(comparison, stressed),
        rows,
        f"{cut.word}-by-{comparison.by}",
        key=f"shares_{crc32(repr(rows).encode())}",  # other numbers drop the old selection
        on_select="rerun",
        selection_mode="points",
    )
    st.caption(plain(f"{shares_caption(comparison)} {comparison.caveat or ''}"))
    for point in event.selection.points:
        group, sense = map(int, point["customdata"].split(":"))
        return comparison.samples[group], sense
    return None


def lines_html(lines: Sequence[Context]) -> str:
    """It needs `comparing.css`. The folder that different sources share is left to a tooltip."""
    sources = {line.source for line in lines}
    folders = {source[: source.rfind("/") + 1] for source in sources}
    folder = min(folders) if len(folders) == 1 < len(sources) else ""
    items = "".join(
        '<li dir="auto">{}<mark>{}</mark>{} <cite title="{}">{}</cite></li>'.format(
            *map(escape, (*line.parts, line.source, line.source.removeprefix(folder)))
        )
        for line in lines
    )
    return f'<ul class="lines">{items}</ul>'


def show_sample_lines(cut: Cut, sample: Sample, sense: int) -> None:
    chosen = np.flatnonzero(sample.senses == sense)
    shown = chosen[sample.mentions[chosen].spread(_SHOWN_LINES)]
    count = f"{len(shown)} of {len(chosen):,} lines" if len(shown) < len(chosen) else "all lines"
    head = f"{sense_badge(cut[sense].number)} <b>{escape(cut[sense].label)}</b>"
    lines = lines_html(sample.corpus.quote(sample.mentions[shown]))
    st.html(ASSETS / "comparing.css")
    st.html(f"<p>{head} in {escape(sample.name)}: {count}</p>{lines}")
    download_numbers(
        lambda: sample_rows(cut, sample, chosen),
        f"{cut[sense].id}-{sample.name}",
        key="sample_lines",
        label="These lines (CSV)",
    )


def show_company(model: Model, cut: Cut) -> Picked:
    """Each sense's collocations and nearest senses. Gives a chosen collocation's lines."""
    with progress_bar() as progress:
        neighbours = nearest_senses(model, cut, progress=progress)
    st.html(ASSETS / "comparing.css")
    keys = [f"company_{crc32(f'{sense.id} {sense.count}'.encode())}" for sense in cut]
    picked = None
    for first in range(0, cut.k, _CARDS_A_ROW):
        columns = st.columns(min(_CARDS_A_ROW, max(cut.k, 2)))
        for index, column in zip(range(first, cut.k), columns, strict=False):
            with column, st.container(border=True, height="stretch"):
                picked = _show_card(model, cut, index, neighbours[index], keys) or picked
    download_numbers(
        lambda: company_rows(model, cut),
        f"{cut.word}-company{'-sample' * cut.induction.is_sample}",
        key="company",
    )
    return picked


def _show_card(
    model: Model, cut: Cut, index: int, near: list[Neighbour], keys: list[str]
) -> Picked:
    sense, found = cut[index], {each.word: each for each in collocations(model, cut, index)}
    st.html(f"{sense_badge(sense.number)} <b>{escape(sense.label)}</b>")
    word = None
    if found:
        word = st.pills(
            "Collocations",
            list(found),
            format_func=lambda word: (
                f"{plain(found[word].pattern)} :gray[{len(found[word].lines)}]"
            ),
            key=keys[index],
            on_change=lambda: st.session_state.update({k: None for k in keys if k != keys[index]}),
            help="Strongest first (logDice), with their numbers of lines. Choose one to read them.",
            wrap=True,
        )
    else:
        st.caption("This corpus has too few lines of this sense for collocations.")
    items = "".join(
        f"<li>{word_link(each.word, each.sense.id)} <span>{escape(each.sense.label)}</span></li>"
        for each in near
    )
    st.html(f'<div class="neighbours">Nearest senses of other words<ul>{items}</ul></div>')
    return (found[word].lines, f"{sense.id} near “{word}”") if word in found else None
