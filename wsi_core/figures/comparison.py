"""A comparison as a chart, and the tables of the words worth a look."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any, TypeAlias

import numpy as np

from wsi_core.comparing.change import A_NAME, FORMULA, LESSER_KINDS, WORD_CLASS
from wsi_core.comparing.company import collocations, nearest_senses
from wsi_core.comparing.fields import MOST_GROUPS
from wsi_core.comparing.keyness import KeyWord
from wsi_core.comparing.moves import Move
from wsi_core.comparing.polysemy import Polysemous
from wsi_core.comparing.screening import LEAST_MENTIONS
from wsi_core.comparing.shares import Comparison, Sample
from wsi_core.comparing.shifts import Shift, Shifts
from wsi_core.figures.style import plotly_text
from wsi_core.inventory.curated import CuratedModel
from wsi_core.progress import Progress, silent
from wsi_core.reading.report import counted
from wsi_core.senses.concordance import concordance_rows
from wsi_core.senses.cut import Cut, Sense
from wsi_core.senses.palette import NEUTRAL, sense_colour

POLYSEMY_COLUMNS = ["word", "clarity", "mentions", "senses", "shares_from"]
COMPANY_COLUMNS = ["sense", "kind", "word", "shown_as", "score", "lines"]
KEY_COLUMNS = ["kind", *(field.name for field in fields(KeyWord))]
_MOVES = ("rose", "fell")
SHIFT_COLUMNS = [
    *(field.name for field in fields(Shift) if field.name not in _MOVES),
    *(f"{side}_{field.name}" for side in _MOVES for field in fields(Move)),
]
_AXIS_CHARACTERS = 100
_BANDED_BINS = 20
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star", "cross")

Json: TypeAlias = dict[str, Any]


def shares_figure(comparison: Comparison) -> dict[str, Any]:
    """Lines over three or more bins, or else bars. `customdata` is "group:sense", by index."""
    is_timeline = comparison.middles is not None and len(comparison.samples) > 2
    traces, axis = (_lines if is_timeline else _bars)(comparison)
    layout = {
        "height": 380,
        "margin": {"l": 0, "r": 0, "t": 10, "b": 0},
        "barmode": "group",
        "bargap": 0.25,
        "dragmode": False,
        "hovermode": "closest",
        "showlegend": True,
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "itemsizing": "constant"},
        "xaxis": axis,
        "yaxis": {
            "tickformat": ".0%",
            "range": [-0.04 * is_timeline, 1.04],
            "title": {"text": "Share of mentions"},
        },
    }
    return {"data": traces, "layout": layout}


def _bars(comparison: Comparison) -> tuple[list[Json], Json]:
    cut, rows = comparison.cut, comparison.rows()
    places = list(range(len(comparison.samples)))
    bars = []
    for index, sense in enumerate(cut):
        own = rows[index :: cut.k]
        shares, lows, highs = ([row[name] or 0 for row in own] for name in ("share", "low", "high"))
        bars.append(
            {
                "type": "bar",
                "name": _legend(sense),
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
    return bars, _named_ticks(comparison, places)


def _lines(comparison: Comparison) -> tuple[list[Json], Json]:
    """A bin without mentions has no point. Many bins get no bands, which would hide the lines."""
    assert comparison.middles is not None
    cut, rows, middles = comparison.cut, comparison.rows(), comparison.middles
    totals = np.array([len(sample.lines) for sample in comparison.samples])
    places, are_few = np.flatnonzero(totals).tolist(), len(totals) <= _BANDED_BINS
    x, sizes = middles[places].tolist(), 5 + 9 * np.sqrt(totals[places] / totals.max(initial=1))
    bands, lines = [], []
    for index, sense in enumerate(cut):
        own, colour = [rows[place * cut.k + index] for place in places], sense_colour(sense.number)
        shared = {"type": "scatter", "legendgroup": str(sense.number)}
        bands.append(
            shared
            | {
                "x": x + x[::-1],
                "y": [row["low"] for row in own] + [row["high"] for row in own[::-1]],
                "mode": "none",
                "fill": "toself",
                "fillcolor": colour,
                "opacity": 0.12,
                "hoverinfo": "skip",
                "showlegend": False,
            }
        )
        lines.append(
            shared
            | {
                "name": _legend(sense),
                "x": x,
                "y": [row["share"] for row in own],
                "customdata": [f"{place}:{index}" for place in places],
                "mode": "lines+markers",
                "line": {"color": colour, "width": 2 if are_few else 0.7},
                "marker": {
                    "symbol": _SYMBOLS[(sense.number - 1) % len(_SYMBOLS)],
                    "size": sizes.round(1).tolist(),
                    "opacity": 1,
                },
                "unselected": {"marker": {"opacity": 0.45}},
                "hovertext": list(map(_hover, own)),
                "hoverinfo": "text",
            }
        )
    has_names = len(totals) <= MOST_GROUPS
    axis = _named_ticks(comparison, middles.tolist()) if has_names else {"tickformat": "~g"}
    return bands * are_few + lines, axis


def _legend(sense: Sense) -> str:
    return plotly_text(f"{sense.number}  {_short(sense.label, 40)}")


def _named_ticks(comparison: Comparison, places: Sequence[float]) -> Json:
    return {"tickvals": places, "ticktext": [_tick(s, len(places)) for s in comparison.samples]}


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
    sure = sum(shift.significant for shift in shifts.found)
    return (
        f"Of {counted(shifts.tested, 'word')} tested, {f'{sure:,}' if sure else 'none'} "
        f"{'differs' if sure < 2 else 'differ'} between {first} and {second} "
        "by more than chance explains."
        + " Frequent words are counted in a sample of their lines."
        * any(s.sample for s in shifts.found)
    )


def shift_rows(found: Iterable[Shift]) -> Iterator[Json]:
    """Flat, for a file."""
    for shift in found:
        row = shift.to_dict()
        for side in _MOVES:
            row |= {f"{side}_{name}": value for name, value in (row.pop(side) or {}).items()}
        yield {column: row.get(column) for column in SHIFT_COLUMNS}


def shift_note(shift: Shift) -> str:
    """In a few words, what a reader should know before the figures."""
    if not shift.significant:
        return "may be chance"
    if shift.kind in LESSER_KINDS:
        return shift.kind
    marks = [move.mark for move in (shift.rose, shift.fell) if move and move.mark]
    return f"{' and '.join(marks)} sense" if marks else ""


def shift_verdict(shift: Shift) -> str:
    chance = "p < 0.001" if shift.p_value < 0.001 else f"p = {shift.p_value:.2g}"
    verdicts = {
        None: "Chance could explain the difference.",
        WORD_CLASS: "The shift is only one of word class.",
        A_NAME: "The shift is only in a name.",
        FORMULA: f"The shift is only in one formula, “{shift.formula}”.",
    }
    return f"Change {shift.change:.2f}, {chance}. {verdicts.get(shift.kind, '')}".strip()


def move_shares(move: Move) -> str:
    return f"{move.first_share:.0%} → {move.second_share:.0%}"


def key_rows(words: Iterable[KeyWord], terms: Iterable[KeyWord]) -> list[Json]:
    kinds = {"word": words, "term": terms}
    return [{"kind": kind} | own.to_dict() for kind, found in kinds.items() for own in found]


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
