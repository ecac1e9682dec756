"""One word's shift: the two groups side by side, and its senses over time."""

from html import escape

import numpy as np
import streamlit as st

from pages.shared.charts import download_numbers
from pages.shared.comparison import choose_width, lines_html, show_comparison, show_sample_lines
from pages.shared.models import model_folders
from pages.shared.text import page_url, plain, sense_badge
from wsi_core.comparing.evidence import ShiftEvidence, Side
from wsi_core.comparing.fields import find_field
from wsi_core.comparing.shares import by_field
from wsi_core.figures.comparison import sample_rows, shift_verdict
from wsi_core.model import Model
from wsi_core.reading.report import counted
from wsi_core.senses.cut import Cut
from wsi_core.storage.home import ASSETS


def head_html(cut: Cut, side: Side, verb: str) -> str:
    sense, sample, move = cut[side.sense], side.sample, side.move
    head = f"<h4>{escape(sample.name)} <small>{counted(len(sample.lines), 'line')}</small></h4>"
    head += f"<p>{sense_badge(sense.number)} <b>{escape(sense.label)}</b><br>"
    if move:
        head += f'<span class="move">{verb} from {move.first_share:.0%} to {move.second_share:.0%}'
        head += "</span>" + f' <span class="mark">{move.mark} sense</span>' * bool(move.mark)
    return f"{head}</p>"


def patterns_html(side: Side, other: Side) -> str:
    rows = "".join(
        f'<tr><td dir="auto">{escape(own.text)}</td><td class="number">{own.share:.0%} '
        f'<small>({own.count:,})</small></td><td class="number">{own.other_share:.0%}</td></tr>'
        for own in side.patterns
    )
    names = (escape(own.sample.name) for own in (side, other))
    titles = "".join(f'<th class="number" title="{name}">{name}</th>' for name in names)
    return f'<table class="ranking"><tr><th>Pattern</th>{titles}</tr>{rows}</table>' * bool(rows)


def show_sides(evidence: ShiftEvidence) -> None:
    cut, shift, sides = evidence.comparison.cut, evidence.shift, evidence.sides
    cells = (
        (head_html(cut, side, verb), lines_html(side.lines), patterns_html(side, other))
        for side, other, verb in zip(sides, sides[::-1], ("Fell", "Rose"), strict=True)
    )
    grid = "".join(f"<div>{cell}</div>" for column in cells for cell in column)
    st.html(ASSETS / "comparing.css")
    st.html(f'<div class="sides">{grid}</div>')
    download_numbers(
        lambda: (
            {"group": side.sample.name} | row
            for side in sides
            for row in sample_rows(cut, side.sample, np.arange(len(side.sample.lines)))
        ),
        f"{shift.word}-lines{'-sample' * shift.sample}",
        key="both_sides",
        label="All lines of both groups (CSV)",
    )


def onward_link(word: str, k: int | None) -> str:
    """One step in the browser's history, so that Back restores this view.

    Streamlit adds a step for its own page switch, and for a URL that names the usual model.
    """
    is_usual = st.session_state["model"] == next(iter(model_folders()))
    url = page_url(word=word, k=k, model=None if is_usual else st.session_state["model"])
    return f'<a class="onward" href="{escape(url)}" target="_self">Explore its senses →</a>'


def show_evidence(evidence: ShiftEvidence) -> None:
    shift, cut = evidence.shift, evidence.comparison.cut
    is_finer = not cut.kept and cut.k != cut.suggested_k
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(shift.word))
        st.html(onward_link(shift.word, shift.k if is_finer else None), width="content")
    finer = f" It shows in a cut into {cut.k} senses, where the tree suggests {cut.suggested_k}."
    st.caption(plain(shift_verdict(evidence) + finer * is_finer))
    show_sides(evidence)


def show_course(model: Model, evidence: ShiftEvidence, field_name: str | None) -> None:
    """All the word's senses: along a numeric field, or else in the two groups."""
    comparison, cut = evidence.comparison, evidence.comparison.cut
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = st.container()
        if field_name and (field := find_field(model.corpus, field_name)).bin_widths:
            comparison = by_field(model, cut, field_name, choose_width(field))
    title.markdown(f"#### {plain(f'The senses of “{cut.word}” by {field_name or comparison.by}')}")
    if clicked := show_comparison(comparison, [side.sense for side in evidence.sides if side.move]):
        show_sample_lines(cut, *clicked)
