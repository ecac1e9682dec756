"""A comparison as a chart, and the tables of the words worth a look."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from wsi_core.comparing.change import A_NAME, FORMULA, LESSER_KINDS, WORD_CLASS
from wsi_core.comparing.company import collocations, nearest_senses
from wsi_core.comparing.evidence import ShiftEvidence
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
from wsi_core.senses.cut import Cut
from wsi_core.senses.palette import NEUTRAL, sense_colour

POLYSEMY_COLUMNS = ["word", "clarity", "mentions", "senses", "shares_from"]
COMPANY_COLUMNS = ["sense", "kind", "word", "shown_as", "score", "lines"]
KEY_COLUMNS = ["kind", *(field.name for field in fields(KeyWord))]
_MOVES = ("rose", "fell")
SHIFT_COLUMNS = [
    *(field.name for field in fields(Shift) if field.name not in _MOVES),
    *(f"{side}_{field.name}" for side in _MOVES for field in fields(Move)),
]
EVIDENCE_COLUMNS = [
    "change_by_chance",
    *(f"{side}_{name}" for side in ("first", "second") for name in ("lines", "patterns")),
]
_AXIS_CHARACTERS = 100
_MOST_POINTS = 13
_HATCHINGS = ("", "/", ".", "\\", "x", "-", "+", "|")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star", "cross")

type Json = dict[str, Any]


def shares_figure(comparison: Comparison, stressed: Collection[int] = ()) -> Json:
    """Bars for groups, lines over a few bins, or stacked counts in many.

    A bar's or a point's `customdata` is "group:sense", by index. If some senses are `stressed`,
    the lines of the others are faint.
    """
    draw, rows, k = _style(comparison)[0], comparison.rows(), comparison.cut.k
    traces = []
    for index, sense in enumerate(comparison.cut):
        own = rows[index::k]
        traces.append(
            {
                "name": plotly_text(f"{sense.number}  {_short(sense.label, 40)}"),
                "customdata": [f"{place}:{index}" for place in range(len(own))],
                "unselected": {"marker": {"opacity": 0.45}},
                "hovertext": list(map(_hover, own)),
                "hoverinfo": "text",
            }
            | draw(comparison, index, own)
        )
        if draw is _line and stressed and index not in stressed:
            traces[-1] |= {"opacity": 0.3, "error_y": {"visible": False}}
    layout = {
        "height": 380,
        "margin": {"l": 0, "r": 0, "t": 10, "b": 0},
        "barmode": "group",
        "bargap": 0.25,
        "dragmode": False,
        "hovermode": "closest",
        "showlegend": True,
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
        "xaxis": {
            "tickvals": _places(comparison).tolist(),
            "ticktext": [_tick(s, len(comparison.samples)) for s in comparison.samples],
        },
        "yaxis": {
            "tickformat": ".0%",
            "range": [-0.04 * (draw is _line), 1.04],
            "title": {"text": "Share of mentions"},
        },
    }
    if draw is _stack:
        axes = {"xaxis": {"tickformat": "~g"}, "yaxis": {"title": {"text": "Mentions"}}}
        layout |= axes | {"barmode": "stack", "bargap": 0.1}
    return {"data": traces, "layout": layout}


def shares_caption(comparison: Comparison) -> str:
    return _style(comparison)[1]


def _style(comparison: Comparison) -> tuple[Callable[[Comparison, int, list[Json]], Json], str]:
    whiskers = (
        "Whiskers are 95% intervals, which are wider where a few documents hold most of the "
        "mentions."
    )
    if comparison.middles is None or len(comparison.samples) <= 2:
        return _bars, f"Click a bar to read its lines. {whiskers}"
    if len(comparison.samples) <= _MOST_POINTS:
        return _line, f"Click a point to read its lines. {whiskers}"
    return _stack, "Click a bar to read its lines, or point at it for its share and 95% interval."


def _places(comparison: Comparison) -> np.ndarray:
    is_scale = comparison.middles is not None and len(comparison.samples) > 2
    return np.asarray(comparison.middles) if is_scale else np.arange(len(comparison.samples))


def _bars(comparison: Comparison, index: int, rows: list[Json]) -> Json:
    number = comparison.cut[index].number
    return {
        "type": "bar",
        "x": _places(comparison).tolist(),
        "y": [row["share"] or 0 for row in rows],
        "marker": {"color": sense_colour(number)},
        "text": [str(number)] * len(rows),
        "textposition": "inside",
        "insidetextanchor": "start",
        "textangle": 0,
        "error_y": _whiskers(rows) | {"color": NEUTRAL, "thickness": 1.2, "width": 2},
    }


def _stack(comparison: Comparison, index: int, rows: list[Json]) -> Json:
    number = comparison.cut[index].number
    hatching = {
        "shape": _HATCHINGS[(number - 1) % len(_HATCHINGS)],
        "size": 5,
        "fillmode": "overlay",
    }
    return {
        "type": "bar",
        "x": _places(comparison).tolist(),
        "y": [row["count"] for row in rows],
        "marker": {"color": sense_colour(number), "pattern": hatching},
    }


def _line(comparison: Comparison, index: int, rows: list[Json]) -> Json:
    """The senses stand a little apart, so that their whiskers do not hide each other."""
    number, k, places = comparison.cut[index].number, comparison.cut.k, _places(comparison)
    step = np.diff(places).min() * min(0.06, 0.5 / k)
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": (places + step * (index - (k - 1) / 2)).tolist(),
        "y": [row["share"] for row in rows],
        "connectgaps": True,
        "line": {"color": sense_colour(number), "width": 2.5},
        "marker": {"symbol": _SYMBOLS[(number - 1) % len(_SYMBOLS)], "size": 10},
        "error_y": _whiskers(rows) | {"color": sense_colour(number), "thickness": 0.6, "width": 0},
    }


def _whiskers(rows: list[Json]) -> Json:
    shares, lows, highs = np.array(
        [[row[n] or 0 for row in rows] for n in ("share", "low", "high")]
    )
    return {"array": (highs - shares).tolist(), "arrayminus": (shares - lows).tolist()}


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


def evidence_row(evidence: ShiftEvidence) -> Json:
    """A shift's row, with a list of each group's lines and one of its patterns."""
    (row,) = shift_rows([evidence.shift])
    sides = (side.to_dict() for side in evidence.sides)
    cells = [side[name] for side in sides for name in ("lines", "patterns")]
    return row | dict(zip(EVIDENCE_COLUMNS, [evidence.change_by_chance, *cells], strict=True))


def shift_note(shift: Shift) -> str:
    """In a few words, what a reader should know before the figures."""
    if not shift.significant:
        return "may be chance"
    if shift.kind in LESSER_KINDS:
        return shift.kind
    marks = [move.mark for move in (shift.rose, shift.fell) if move and move.mark]
    return f"{marks[0]} sense" if len(marks) == 1 else " and ".join(marks)


def shift_verdict(evidence: ShiftEvidence) -> str:
    shift = evidence.shift
    p = "p < 0.001" if shift.p_value < 0.001 else f"p = {shift.p_value:.2g}"
    verdicts = {
        None: "Chance could explain the difference",
        WORD_CLASS: "The shift is only one of word class",
        A_NAME: "The shift is only in a name",
        FORMULA: f"The shift is only in one formula, “{shift.formula}”",
    }
    return (
        f"Change {shift.change:.2f}, against {evidence.change_by_chance:.2f} between random groups "
        f"of its lines. {verdicts.get(shift.kind, 'Its senses differ')} ({p})."
    )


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
