"""The topic table, the map of topics, and a word's topic profile."""

import re
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from wsi_core.dive.ego import relevant_topics
from wsi_core.dive.space import Space
from wsi_core.figures.layout import arrange
from wsi_core.figures.style import plotly_text
from wsi_core.numeric import unit
from wsi_core.senses.palette import COLOURS, NEUTRAL
from wsi_core.text.spelling import fold

_TOP = 10
_LATER = 100  # the paper shows words 101 to 105, to prove that a topic holds beyond its head
_NUMBERED = re.compile(r"(?:topic)? ?#?([0-9]{1,4})", re.IGNORECASE)
_MAP_FRAME = (820, 520)


@dataclass(frozen=True)
class TopicRow:
    id: int
    words: list[str]
    later_words: list[str]
    size: int  # the words that have a value above zero in it

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def topic_table(space: Space) -> list[TopicRow]:
    return [
        TopicRow(topic, space.topic_words(topic, _TOP), space.topic_words(topic, 5, _LATER), size)
        for topic, size in enumerate(np.count_nonzero(space.dive, axis=0).tolist())
    ]


def search_topics(space: Space, query: str) -> list[int]:
    """The topics whose first 105 words match every word typed, best first.

    A word matches in any inflection, or as the start of a longer one. A number is a topic's.
    """
    if numbered := _NUMBERED.fullmatch(query.strip()):
        return [topic for topic in [int(numbered[1])] if topic < space.topics]
    ranks = np.zeros(space.topics)
    for typed in fold(query).replace(",", " ").split():
        term = space.vocabulary.find(typed)
        whole = space.vocabulary.terms[term] if term else typed
        for topic in range(space.topics):
            words = space.topic_words(topic, _LATER + 5)
            starts = (_LATER + n for n, word in enumerate(words) if word.startswith(typed))
            ranks[topic] += words.index(whole) if whole in words else next(starts, np.inf)
    return np.argsort(ranks, kind="stable")[: np.isfinite(ranks).sum()].tolist()


def topic_profile(space: Space, term: int) -> dict[int, float]:
    """A word's DIVE value in each topic that is relevant to it, highest first."""
    profile = space.dive[term]
    return {topic: round(float(profile[topic]), 4) for topic in relevant_topics(profile).tolist()}


def topic_name(space: Space, topic: int, words: int = 4) -> str:
    return f"{topic}: {', '.join(space.topic_words(topic, words))}"


def profile_rows(space: Space, profile: dict[int, float]) -> list[dict[str, Any]]:
    return [
        {"topic": topic, "value": value, "words": " ".join(space.topic_words(topic, _TOP))}
        for topic, value in profile.items()
    ]


def profile_figure(space: Space, profile: dict[int, float], most: int = 15) -> dict[str, Any]:
    topics = list(profile)[:most]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [profile[topic] for topic in topics],
        "y": [plotly_text(topic_name(space, topic)) for topic in topics],
        "customdata": topics,
        "marker": {"color": COLOURS[0]},
        "hovertemplate": "Topic %{y}<br>DIVE value %{x:.2f}<extra></extra>",
    }
    layout = {
        "height": 50 + 22 * len(topics),
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "dragmode": False,
        "xaxis": {"title": {"text": "DIVE value", "standoff": 4}, "fixedrange": True},
        "yaxis": {"autorange": "reversed", "type": "category", "fixedrange": True},
    }
    return {"data": [bars], "layout": layout}


def map_points(space: Space, table: list[TopicRow]) -> list[dict[str, Any]]:
    """A place and a one-word name for each topic. Topics with like words lie together."""
    names: list[str] = []
    for row in table:
        names.append(next((word for word in row.words if word not in names), str(row.id)))
    vectors = unit(space.topic_vectors - space.topic_vectors.mean(axis=0))
    boxes = np.array([(8 + 5.8 * len(name), 29) for name in names])
    boxes *= min(1, (128 / len(names)) ** 0.5)
    places = arrange(vectors @ vectors.T, boxes, _MAP_FRAME).round(1).tolist()
    return [
        {
            "topic": row.id,
            "name": name,
            "x": x,
            "y": y,
            "size": row.size,
            "words": " ".join(row.words),
        }
        for row, name, (x, y) in zip(table, names, places, strict=True)
    ]


def map_figure(
    points: list[dict[str, Any]], profile: dict[int, float], chosen: int | None = None
) -> dict[str, Any]:
    """The topics of `profile` are blue and sized by its values; `chosen` is a diamond."""
    values = np.array([profile.get(point["topic"], 0) for point in points])
    is_chosen = np.array([point["topic"] == chosen for point in points])
    sizes = np.maximum(6 + 14 * np.sqrt(values / (values.max() or 1)), 14 * is_chosen)
    dots = {
        "x": [point["x"] for point in points],
        "y": [point["y"] for point in points],
        "customdata": [point["topic"] for point in points],
        "text": [plotly_text(point["name"]) for point in points],
        "hovertext": [plotly_text(f"Topic {p['topic']}: {p['words']}") for p in points],
        "hoverinfo": "text",
        "mode": "markers+text",
        "textposition": "bottom center",
        "textfont": {"size": 11.5},
        "marker": {
            "size": sizes.round().tolist(),
            "color": np.select([is_chosen, values > 0], COLOURS[1::-1], NEUTRAL).tolist(),
            "symbol": np.where(is_chosen, "diamond", "circle").tolist(),
            "opacity": 0.9,
            "line": {"width": 0},
        },
        "unselected": {"marker": {"opacity": 0.9}},
    }
    width, height = _MAP_FRAME
    layout = {
        "height": height + 20,
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "xaxis": {"visible": False, "range": [-10, width + 10]},
        "yaxis": {"visible": False, "range": [-15, height + 5]},
    }
    return {"data": [dots], "layout": layout}
