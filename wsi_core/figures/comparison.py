"""A comparison as a chart, and the tables of the words worth a look."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wsi_core.comparing.company import collocations, nearest_senses
from wsi_core.comparing.polysemy import Polysemous
from wsi_core.comparing.shares import Comparison, Sample
from wsi_core.comparing.shifts import LEAST_MENTIONS, Shifts
from wsi_core.figures.style import plotly_text
from wsi_core.inventory.curated import CuratedModel
from wsi_core.progress import Progress, silent
from wsi_core.senses.concordance import concordance_rows
from wsi_core.senses.cut import Cut
from wsi_core.senses.palette import NEUTRAL, sense_colour

POLYSEMY_COLUMNS = ["word", "clarity", "mentions", "senses", "shares_from"]
COMPANY_COLUMNS = ["sense", "kind", "word", "shown_as", "score", "lines"]
_AXIS_CHARACTERS = 100


def shares_figure(comparison: Comparison) -> dict[str, Any]:
    """Bars with their intervals. A bar's `customdata` is "group:sense", by index."""
    cut, rows = comparison.cut, comparison.rows()
    places = list(range(len(comparison.samples)))
    bars = []
    for index, sense in enumerate(cut):
        own = rows[index :: cut.k]
        shares, lows, highs = ([row[name] or 0 for row in own] for name in ("share", "low", "high"))
        bars.append(
            {
                "type": "bar",
                "name": plotly_text(f"{sense.number}  {_short(sense.label, 40)}"),
                "x": places,
                "y": shares,
                "customdata": [f"{place}:{index}" for place in places],
                "marker": {"color": sense_colour(sense.number)},
                "unselected": {"marker": {"opacity": 0.45}},
                "text": [str(sense.number)] * len(own),
                "textposition": "inside",
                "insidetextanchor": "start",
                "textangle": 0,
                "error_y": {
                    "array": [high - share for high, share in zip(highs, shares, strict=True)],
                    "arrayminus": [share - low for low, share in zip(lows, shares, strict=True)],
                    "color": NEUTRAL,
                    "thickness": 1.2,
                    "width": 2,
                },
                "hovertext": list(map(_hover, own)),
                "hoverinfo": "text",
            }
        )
    layout = {
        "height": 380,
        "margin": {"l": 0, "r": 0, "t": 10, "b": 0},
        "barmode": "group",
        "bargap": 0.25,
        "dragmode": False,
        "showlegend": True,
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        "xaxis": {
            "tickvals": places,
            "ticktext": [_tick(s, len(places)) for s in comparison.samples],
        },
        "yaxis": {"tickformat": ".0%", "range": [0, 1.02], "title": {"text": "Share of mentions"}},
    }
    return {"data": bars, "layout": layout}


def _short(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _tick(sample: Sample, groups: int) -> str:
    name, room = sample.name, max(22, _AXIS_CHARACTERS // groups)
    name = _short(name[::-1], room)[::-1] if "/" in name else _short(name, room)  # paths end apart
    return f"{plotly_text(name)}<br>n = {len(sample.lines):,}"


def _hover(row: dict[str, Any]) -> str:
    head = f"<b>{plotly_text(row['sense'])}</b> in {plotly_text(row['group'])}<br>"
    if not row["mentions"]:
        return head + "no mentions"
    return head + (
        f"{row['count']:,} of {row['mentions']:,} mentions: {row['share']:.0%}<br>"
        f"95% interval: {row['low']:.0%} to {row['high']:.0%}"
    )


def sample_rows(cut: Cut, sample: Sample, chosen: np.ndarray) -> list[dict[str, Any]]:
    """Some of a group's mentions, each in its sentence."""
    mentions, senses = sample.mentions[chosen], sample.senses[chosen]
    return list(concordance_rows(cut, sample.corpus, mentions, senses))


def polysemy_rows(found: Sequence[Polysemous]) -> list[dict[str, Any]]:
    rows = (
        (word.cut.word, word.clarity, word.mentions, _senses_in_brief(word.cut), word.cut.mentions)
        for word in found
    )
    return [dict(zip(POLYSEMY_COLUMNS, row, strict=True)) for row in rows]


def _senses_in_brief(cut: Cut) -> str:
    return " | ".join(f"#{sense.number} {sense.label} ({sense.share:.0%})" for sense in cut)


def shift_summary(shifts: Shifts) -> str:
    first, second = shifts.names
    if not shifts.tested:
        return (
            f"No word has {LEAST_MENTIONS} mentions both in {first} and in "
            f"{second}. Choose larger groups."
        )
    return (
        f"Of {shifts.tested:,} words tested, {len(shifts.found) or 'none'} "
        f"{'differs' if len(shifts.found) < 2 else 'differ'} between {first} and {second} "
        "by more than chance explains."
        + " Frequent words are counted in a sample of their lines."
        * any(s.sample for s in shifts.found)
    )


def company_rows(
    model: CuratedModel, cut: Cut, progress: Progress = silent
) -> list[dict[str, Any]]:
    """Each sense's collocations, scored by logDice, and its nearest senses, by cosine."""
    rows: list[tuple[Any, ...]] = []
    for index, neighbours in enumerate(nearest_senses(model, cut, progress=progress)):
        sense = cut[index].id
        for found in collocations(model, cut, index):
            rows.append(
                (sense, "collocation", found.word, found.pattern, found.log_dice, len(found.lines))
            )
        for near in neighbours:
            shown = f"{near.sense.id} ({near.sense.label})"
            rows.append((sense, "nearest sense", near.word, shown, near.cosine, None))
    return [dict(zip(COMPANY_COLUMNS, row, strict=True)) for row in rows]
