"""The tables and charts of a comparison of classifiers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wsi_core.figures.style import plotly_text
from wsi_core.hybrid import COMPLIANCES
from wsi_core.senses.palette import NEUTRAL, sense_colour
from wsi_core.supervised.comparison import Scoreboard
from wsi_core.supervised.lines import WordLines
from wsi_core.supervised.validation import Trial

type Row = dict[str, Any]

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x")
HEIGHT = 260


def score_rows(table: Scoreboard) -> Iterator[Row]:
    for name, trial in table.trials.items():
        yield {
            "word": table.lines.word,
            "features": table.features,
            "classifier": name,
            "lines": len(table.lines),
            "majority": trial.majority,
            "alone": trial.alone,
            "alone_p": trial.p_value(trial.alone),
            "hybrid": trial.hybrid,
            "hybrid_p": trial.p_value(trial.hybrid),
            "lambda": trial.compliance,
            "lambda_least": float(trial.compliances.min()),
            "lambda_most": float(trial.compliances.max()),
            "optimistic": float(trial.curve.max()),
        }


def readable_scores(table: Scoreboard) -> list[dict[str, str]]:
    return [
        {
            "Classifier": row["classifier"],
            "Alone": f"{row['alone']:.1%}",
            "p alone": _p(row["alone_p"]),
            "Hybrid": f"{row['hybrid']:.1%}",
            "p hybrid": _p(row["hybrid_p"]),
            "λ in folds": _range(row["lambda_least"], row["lambda_most"]),
            "Optimistic": f"{row['optimistic']:.1%}",
        }
        for row in score_rows(table)
    ]


def _range(least: float, most: float) -> str:
    return f"{least:.2f}" if least == most else f"{least:.2f}–{most:.2f}"


def _p(value: float) -> str:
    return f"{value:.3f}" if value >= 0.001 else f"{value:.0e}" if value > 1e-99 else "<1e-99"


def table_title(table: Scoreboard) -> str:
    titles = {
        "topological": "Table 1: topological features",
        "semantic": "Table 2: semantic features",
    }
    return titles.get(table.features, "The default classifier")


def baseline(table: Scoreboard) -> str:
    trial = next(iter(table.trials.values()))
    return f"{len(table.lines):,} lines; the majority sense has {trial.majority:.1%}"


def curve_rows(table: Scoreboard) -> list[Row]:
    curves = {name: trial.curve.tolist() for name, trial in table.trials.items()}
    return [
        {"lambda": compliance, **{name: curve[step] for name, curve in curves.items()}}
        for step, compliance in enumerate(COMPLIANCES.tolist())
    ]


def curve_figure(table: Scoreboard) -> dict[str, Any]:
    def line(name: str, accuracies: list[float], **style: Any) -> dict[str, Any]:
        return {"name": name, "x": COMPLIANCES.tolist(), "y": accuracies, **style}

    trials = list(table.trials.items())
    data = [
        line(
            name,
            trial.curve.tolist(),
            mode="lines+markers",
            line={"color": sense_colour(number)},
            marker={"symbol": _SYMBOLS[number - 1]},
        )
        for number, (name, trial) in enumerate(trials, 1)
    ]
    majority = [trials[0][1].majority] * len(COMPLIANCES)
    data.append(line("Majority", majority, mode="lines", line={"color": NEUTRAL, "dash": "dot"}))
    layout = {
        "height": HEIGHT,
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "hovermode": "x unified",
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        "xaxis": {"title": {"text": "λ, the weight of the class graphs"}},
        "yaxis": {"tickformat": ".0%", "hoverformat": ".1%"},
    }
    return {"data": data, "layout": layout}


def confusion_rows(lines: WordLines, trial: Trial) -> list[Row]:
    return [
        {
            "True sense": sense,
            **{f"as {name}": n for name, n in zip(lines.senses, row, strict=True)},
        }
        for sense, row in zip(lines.senses, trial.confusion.tolist(), strict=True)
    ]


def confusion_figure(lines: WordLines, trial: Trial) -> dict[str, Any]:
    counts, numbers = trial.confusion, range(1, len(lines.senses) + 1)
    names = [plotly_text(name if len(name) < 20 else name[:18] + "…") for name in lines.senses]
    short = names
    if sum(map(len, names)) > 30:
        short, names = list(map(str, numbers)), list(map("{}  {}".format, names, numbers))
    cells = {
        "type": "heatmap",
        "z": (counts / counts.sum(axis=1, keepdims=True)).tolist(),
        "text": counts.tolist(),
        "texttemplate": "%{text}",
        "textfont": {"size": 15 if len(names) < 8 else 10},
        "hovertemplate": "%{text} lines, %{z:.0%} of the row<extra></extra>",
        "colorscale": [[0, "#E8F0F7"], [1, sense_colour(1)]],  # opaque: plotly picks the ink by it
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    axis = {
        "tickvals": list(range(len(names))),
        "showgrid": False,
        "zeroline": False,
    }
    layout = {
        "height": max(HEIGHT, 18 * len(names)),
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "xaxis": axis | {"title": {"text": "Predicted"}, "ticktext": short, "tickangle": 0},
        "yaxis": axis | {"title": {"text": "True"}, "ticktext": names, "autorange": "reversed"},
    }
    return {"data": [cells], "layout": layout}


def mistake_rows(lines: WordLines, trial: Trial, reach: int = 400) -> list[Row]:
    """The lines that the hybrid got wrong, cut at `reach` bytes a side."""
    answers = trial.hybrid_answers
    wrong = np.flatnonzero(answers != lines.labels)
    return [
        {
            "Row": lines.rows[index],
            "True": lines.senses[lines.labels[index]],
            "Predicted": lines.senses[answers[index]],
            "Before": line.parts[0].strip(),
            "Word": line.word,
            "After": line.parts[2].strip(),
        }
        for index, line in zip(wrong, lines.mentions[wrong].paragraphs(reach), strict=True)
    ]
