"""The paper's Figure 2 for any word: the features behind its ego network, and the edges."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wsi_core.dive.ego import ego_network, feature_words, global_similarity
from wsi_core.dive.space import Space
from wsi_core.figures.style import plotly_text
from wsi_core.figures.topics import topic_name
from wsi_core.senses.palette import COLOURS, translucent

TOPICS = 15  # as in the paper
_FEATURE_WORDS = 24


@dataclass(frozen=True)
class Grid:
    """Numbers with a row for each of a word's top topics."""

    topics: list[str]
    columns: list[str]
    values: np.ndarray

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"topic (id: words)": topic, **dict(zip(self.columns, row, strict=True))}
            for topic, row in zip(self.topics, self.values.round(4).tolist(), strict=True)
        ]

    def figure(self) -> dict[str, Any]:
        cells = {
            "type": "heatmap",
            "x": [plotly_text(column) for column in self.columns],
            "y": [plotly_text(topic) for topic in self.topics],
            "z": self.values.round(3).tolist(),
            "zmin": 0,
            "xgap": 1,
            "ygap": 1,
            "colorscale": [[0, translucent(COLOURS[0], 0.04)], [1, translucent(COLOURS[0], 1)]],
            "colorbar": {"thickness": 8, "outlinewidth": 0},
            "hovertemplate": "%{y}<br>%{x}<br>%{z}<extra></extra>",
        }
        axis = {"type": "category", "fixedrange": True, "showgrid": False, "dtick": 1}
        layout = {
            "height": 90 + 20 * len(self.topics),
            "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
            "xaxis": axis | {"tickangle": -50},
            "yaxis": axis | {"autorange": "reversed"},
        }
        return {"data": [cells], "layout": layout}


@dataclass(frozen=True)
class Evidence:
    features: Grid  # equation 4
    edges: Grid  # equation 5
    global_edges: Grid  # equation 3


def evidence(space: Space, term: int) -> Evidence | None:
    """Like topics are put side by side. A word too rare to have DIVE values has no evidence."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    profile = space.dive[term]
    if not profile.any():
        return None
    ego = ego_network(space, profile)
    similarity = ego.similarity[:TOPICS, :TOPICS].astype(float)
    order = np.arange(len(similarity))
    if len(order) > 2:
        distances = (similarity.max() - similarity)[np.triu_indices(len(order), 1)]
        order = leaves_list(linkage(distances, "average"))
    topics = ego.topics[order]
    names = [topic_name(space, topic, 3) for topic in topics.tolist()]
    short = [topic_name(space, topic, 1) for topic in topics.tolist()]
    words, features = feature_words(space, profile, _FEATURE_WORDS)
    features = features[:, order].astype(float)
    by_topic = np.argsort(features.argmax(axis=1), kind="stable")
    return Evidence(
        features=Grid(names, [words[word] for word in by_topic], features[by_topic].T),
        edges=Grid(names, short, similarity[np.ix_(order, order)]),
        global_edges=Grid(names, short, global_similarity(space, topics).astype(float)),
    )
