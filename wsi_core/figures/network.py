"""A word's ego network in pyvis: the tree's leaves, each joined to those most like it."""

from typing import TYPE_CHECKING, Any

import numpy as np

from wsi_core.figures.layout import arrange
from wsi_core.figures.leaves import Leaf, describe_leaves
from wsi_core.figures.style import FONT
from wsi_core.senses.cut import Cut
from wsi_core.senses.induction import Induction
from wsi_core.senses.palette import NEUTRAL, sense_colour

if TYPE_CHECKING:
    from pyvis.network import Network

_NEIGHBOURS = 3  # the network is complete; drawing every edge would hide its shape
_FRAME = (400, 440)  # pixels, for up to _ROOM_FOR nodes
_ROOM_FOR = 30
_OPTIONS = {
    "physics": {"enabled": False},
    "layout": {"improvedLayout": False, "randomSeed": 0},
    "nodes": {"borderWidth": 0, "font": {"face": FONT, "size": 13, "vadjust": -3}},
    "edges": {"smooth": False},
    "interaction": {"hover": True, "tooltipDelay": 120, "zoomView": False},
}


def strongest_edges(similarity: np.ndarray) -> list[tuple[int, int]]:
    others = np.where(np.eye(len(similarity), dtype=bool), -np.inf, similarity)
    nearest = np.argsort(-others, axis=1, kind="stable")[:, : min(_NEIGHBOURS, len(others) - 1)]
    pairs = ((a, b) for a, row in enumerate(nearest.tolist()) for b in row)
    return sorted({(min(pair), max(pair)) for pair in pairs})


def frame_size(nodes: int) -> tuple[float, float]:
    growth = max(1, nodes / _ROOM_FOR) ** 0.5
    return _FRAME[0] * growth, _FRAME[1] * growth


def _names(leaves: list[Leaf]) -> list[str]:
    """A word for each leaf. Larger leaves choose first, and avoid one that is taken."""
    names: dict[int, str] = {}
    for index in sorted(range(len(leaves)), key=lambda index: -leaves[index].count):
        words = leaves[index].words
        names[index] = next((word for word in words if word not in names.values()), words[0])
    return [names[index] for index in range(len(leaves))]


def ego_graph(induction: Induction, numbers: np.ndarray) -> "Network":
    """Positions depend on the tree alone, so other sense numbers change only the colours."""
    from pyvis.network import Network

    leaves, similarity = describe_leaves(induction), induction.tree.similarity
    names, shares = _names(leaves), np.array([leaf.share for leaf in leaves])
    radii = 8 + 13 * np.sqrt(shares / (shares.max() or 1))
    widths = np.maximum(2 * radii, [6.5 * len(name) for name in names])
    places = arrange(similarity, np.c_[widths + 10, 2 * radii + 24], frame_size(len(leaves)))
    colours = [sense_colour(number) for number in numbers.tolist()]

    # Directed only so that pyvis does not search all edges for a twin of each new one.
    graph = Network(directed=True)
    graph.options = _OPTIONS
    for node, (leaf, (x, y)) in enumerate(zip(leaves, places.round().tolist(), strict=True)):
        title, size = "\n".join(leaf.description), round(radii[node])
        graph.add_node(node, names[node], color=colours[node], title=title, size=size, x=x, y=y)
    edges = strongest_edges(similarity)
    weights = np.array([similarity[edge] for edge in edges], float)
    strengths = (weights - weights.min(initial=np.inf)) / (np.ptp(weights) or 1) if edges else []
    for (a, b), weight, strength in zip(edges, weights, strengths, strict=True):
        graph.add_edge(
            a,
            b,
            arrows="",
            width=round(float(0.7 + 3.8 * strength**2), 1),
            title=f"{names[a]} – {names[b]}: similarity {weight:.2f}",
            color={"color": colours[a] if colours[a] == colours[b] else NEUTRAL, "opacity": 0.45},
        )
    return graph


def edge_rows(cut: Cut) -> list[dict[str, Any]]:
    """Every edge, drawn or not."""
    tree, names = cut.induction.tree, _names(describe_leaves(cut.induction))
    return [
        {
            "node": a,
            "word": names[a],
            "other_node": b,
            "other_word": names[b],
            "similarity": round(float(tree.similarity[a, b]), 4),
        }
        for a in range(tree.max_k)
        for b in range(a + 1, tree.max_k)
    ]
