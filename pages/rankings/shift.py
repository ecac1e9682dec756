"""One word's shift: the two groups side by side, and its senses over time."""

from html import escape

import numpy as np
import streamlit as st

from pages.shared.charts import download_numbers
from pages.shared.comparison import choose_width, lines_html, show_comparison, show_sample_lines
from pages.shared.models import model_folders
from pages.shared.text import page_url, plain, sense_badge
from wsi_core.comparing.evidence import Evidence, Side
from wsi_core.comparing.fields import find_field
from wsi_core.comparing.shares import by_field
from wsi_core.comparing.shifts import Contrast, Shift
from wsi_core.figures.comparison import sample_rows, shift_verdict
from wsi_core.reading.report import counted
from wsi_core.senses.cut import Cut
from wsi_core.storage.home import ASSETS


def side_cells(cut: Cut, side: Side, verb: str) -> list[str]:
    """Its head, its lines and its patterns."""
    sense, sample, move = cut[side.sense], side.sample, side.move
    head = f"<h4>{escape(sample.name)} <small>{counted(len(sample.lines), 'line')}</small></h4>"
    head += f"<p>{sense_badge(sense.number)} <b>{escape(sense.label)}</b><br>"
    if move:
        head += f"{verb} from {move.first_share:.0%} to {move.second_share:.0%}"
        head += f' <span class="mark">{move.mark} sense</span>' * bool(move.mark)
    rows = "".join(
        f'<tr><td dir="auto">{escape(own.text)}</td><td class="number">{own.count:,}</td>'
        f'<td class="number">{own.share:.0%}</td><td class="number">{own.other_share:.0%}</td></tr>'
        for own in side.patterns
    )
    titles = "<th>Pattern</th>" + "".join(
        f'<th class="number">{title}</th>' for title in ("Lines", "Here", "There")
    )
    patterns = f'<table class="ranking"><tr>{titles}</tr>{rows}</table>' * bool(rows)
    return [f"{head}</p>", lines_html(side.lines), patterns]


def show_sides(evidence: Evidence) -> None:
    cut, shift, sides = evidence.comparison.cut, evidence.shift, evidence.sides
    cells = side_cells(cut, sides[0], "Fell"), side_cells(cut, sides[1], "Rose")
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


def show_shift(contrast: Contrast, shift: Shift, field_name: str | None) -> None:
    evidence = Evidence.of(contrast, shift)
    model, comparison, cut = contrast.model, evidence.comparison, evidence.comparison.cut
    is_finer = not cut.kept and cut.k != cut.suggested_k
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(shift.word))
        st.html(onward_link(shift.word, shift.k if is_finer else None), width="content")
    finer = f" It shows in a cut into {cut.k} senses, where the tree suggests {cut.suggested_k}."
    st.caption(plain(shift_verdict(evidence) + finer * is_finer))
    show_sides(evidence)
    if field_name and (field := find_field(model.corpus, field_name)).bin_widths:
        comparison = by_field(model, cut, field_name, choose_width(field))
    if clicked := show_comparison(comparison):
        show_sample_lines(cut, *clicked)
