"""A sense tree as a plotly figure: the root at the left, a row a leaf, and the cut as a line."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wsi_core.figures.leaves import Leaf, describe_leaves
from wsi_core.figures.style import FONT, plotly_text
from wsi_core.senses.cut import Cut
from wsi_core.senses.induction import Induction
from wsi_core.senses.labels import typical_of
from wsi_core.senses.palette import NEUTRAL, ink_on, sense_colour
from wsi_core.senses.tree import SenseTree

_STEM = 0.09  # the root's own branch, where the cut into one sense lies
_LABEL_CHARACTERS = 27


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """Places run from 0 at the root to 1 at the leaves, and rows from 0 at the top."""

    tree: SenseTree
    leaves: list[Leaf]

    @classmethod
    def of(cls, induction: Induction) -> "Dendrogram":
        return cls(induction.tree, describe_leaves(induction))

    @cached_property
    def parents(self) -> dict[int, int]:
        merges = enumerate(self.tree.merges.tolist(), start=self.tree.max_k)
        return {child: node for node, children in merges for child in children}

    @cached_property
    def places(self) -> list[float]:
        """By height, with room added so that every cut has its own place, most for the first."""
        gaps = np.diff(self.tree.heights.astype(float), prepend=0)
        gaps /= max(gaps.sum(), 1e-9)
        gaps[:1] = gaps[:1].clip(0.04, 0.08)  # below the first merge there is nothing to see
        rises = np.cumsum(gaps + 0.6 / (np.arange(len(gaps), 0, -1) + 3))
        return [1.0] * self.tree.max_k + (1 - rises / rises[-1:]).round(3).tolist()

    @cached_property
    def rows(self) -> list[float]:
        """The heavier branch of each split is on top."""
        tree, order = self.tree, list[int]()
        waiting = [2 * tree.max_k - 2]
        while waiting:
            if (node := waiting.pop()) < tree.max_k:
                order.append(node)
            else:
                children = tree.merges[node - tree.max_k].tolist()
                waiting += sorted(children, key=lambda child: tree.node_masses[child])
        rows = np.argsort(order).tolist()
        for left, right in tree.merges.tolist():
            rows.append(round((rows[left] + rows[right]) / 2, 2))
        return rows

    @cached_property
    def cut_places(self) -> list[float]:
        """For each k from 1: halfway between the last merge undone and the next."""
        stops = [-_STEM, *self.places[: self.tree.max_k - 1 : -1], 1.0]
        return np.convolve(stops, [0.5, 0.5], "valid").round(4).tolist()

    @cached_property
    def labels(self) -> list[str]:
        return list(map(_short_label, self.leaves))

    def traces(self, numbers: np.ndarray, k: int | None) -> list[dict[str, Any]]:
        """Branches and badges for these sense numbers, one a leaf. `k` places the cut line."""
        under = np.where(self.tree.members > 0, numbers, np.nan)
        lowest = np.nanmin(under, axis=1)
        owners = np.where(lowest == np.nanmax(under, axis=1), lowest, 0).astype(int).tolist()
        tops = [
            node
            for node, owner in enumerate(owners)
            if owner and (node not in self.parents or owners[self.parents[node]] != owner)
        ]
        if k is None:
            starts = [(self._branch(node)[1][0] + self.places[node]) / 2 for node in tops]
        else:
            starts = [self.cut_places[k - 1]] * len(tops)
        return [
            self._cut_line(k),
            *self._branches(owners, dict(zip(tops, starts, strict=True))),
            self._badges(starts, tops, [owners[node] for node in tops]),
        ]

    def _branch(self, node: int) -> list[tuple[float, float]]:
        """From the parent's fork, along the fork, and out to the node."""
        parent = self.parents.get(node, node)
        start, row = -_STEM if parent == node else self.places[parent], self.rows[node]
        return [(start, self.rows[parent]), (start, row), (self.places[node], row)]

    def _branches(self, owners: list[int], starts: dict[int, float]) -> list[dict[str, Any]]:
        points: dict[str, list[Any]] = defaultdict(list, {NEUTRAL: []})
        for node, owner in enumerate(owners):
            branch, lift = self._branch(node), (None, None)
            if node in starts:  # grey as far as its badge
                badge = starts[node], self.rows[node]
                points[NEUTRAL] += [*branch[:2], badge, lift]
                branch = [badge, branch[2]]
            points[sense_colour(owner)] += [*branch, lift]
        return [
            {
                "x": [x for x, _ in line],
                "y": [y for _, y in line],
                "mode": "lines",
                "line": {"color": colour, "width": 1.4 if colour == NEUTRAL else 2.2},
                "hoverinfo": "skip",
            }
            for colour, line in points.items()
        ]

    def _cut_line(self, k: int | None) -> dict[str, Any]:
        return {
            "name": "cut",
            "x": [self.cut_places[k - 1]] * 2 if k else [],
            "y": [-1, self.tree.max_k],
            "mode": "lines",
            "line": {"color": NEUTRAL, "width": 1.5, "dash": "4px,3px"},
            "hoverinfo": "skip",
        }

    def dots(self, numbers: np.ndarray) -> dict[str, Any]:
        most = max(leaf.share for leaf in self.leaves) or 1
        return {
            "name": "leaves",
            "x": self.places[: len(numbers)],
            "y": self.rows[: len(numbers)],
            "mode": "markers",
            "marker": {
                "color": [sense_colour(number) for number in numbers.tolist()],
                "size": [round(5 + 9 * (leaf.share / most) ** 0.5) for leaf in self.leaves],
                "opacity": 1,
                "line": {"width": 0},
            },
            "hovertext": ["<br>".join(map(plotly_text, leaf.description)) for leaf in self.leaves],
            "hoverinfo": "text",
        }

    def _badges(self, places: list[float], nodes: list[int], numbers: list[int]) -> dict[str, Any]:
        colours = [sense_colour(number) for number in numbers]
        return {
            "name": "senses",
            "x": places,
            "y": [self.rows[node] for node in nodes],
            "mode": "markers+text",
            "text": [str(number) for number in numbers],
            "textfont": {
                "color": [ink_on(colour) for colour in colours],
                "size": 11,
                "weight": 700,
            },
            "marker": {"color": colours, "size": 17, "line": {"width": 0}},
            "hoverinfo": "skip",
        }

    def layout(self) -> dict[str, Any]:
        size = self.tree.max_k
        spare = max(0.7, (8 - size) / 2)  # a few leaves stay together in the middle
        bare = {"showgrid": False, "zeroline": False, "fixedrange": True}
        return {
            "height": max(240, 20 * size),
            "margin": {"l": 4, "r": 165, "t": 4, "b": 4},
            "font": {"family": FONT, "size": 12.5},
            "showlegend": False,
            "dragmode": False,
            "hovermode": "closest",
            "hoverlabel": {"align": "left", "bgcolor": "#2A2F3A", "font": {"family": FONT}},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "xaxis": bare | {"range": [-_STEM - 0.01, 1.04], "visible": False},
            "yaxis": bare
            | {
                "range": [size - 1 + spare, -spare],
                "side": "right",
                "ticklabelstandoff": 3,
                "ticklabeloverflow": "allow",  # spares measuring every label
                "tickvals": self.rows[:size],
                "ticktext": list(map(plotly_text, self.labels)),
            },
        }


def _short_label(leaf: Leaf) -> str:
    labels = (", ".join(leaf.words[:size]) for size in (3, 2))
    return next((label for label in labels if len(label) <= _LABEL_CHARACTERS), leaf.words[0])


def plain_k(cut: Cut) -> int | None:
    """The k whose line gives this cut's groups of leaves. After corrections there may be none."""
    groups = cut.leaf_senses.tolist()
    k = len(set(groups))
    pairs = set(zip(groups, cut.induction.tree.groups(k).tolist(), strict=True))
    return k if len(pairs) == k else None


def tree_figure(cut: Cut) -> dict[str, Any]:
    """A figure for `plotly.graph_objects.Figure`, or for `Plotly.newPlot` as it is."""
    dendrogram = Dendrogram.of(cut.induction)
    numbers = cut.numbers(cut.leaf_senses)
    traces = [*dendrogram.traces(numbers, plain_k(cut)), dendrogram.dots(numbers)]
    return {"data": traces, "layout": dendrogram.layout()}


def tree_rows(cut: Cut) -> list[dict[str, Any]]:
    """The tree's numbers, a row a node."""
    tree, dendrogram = cut.induction.tree, Dendrogram.of(cut.induction)
    rows = []
    for node, members in enumerate(tree.members > 0):
        senses = {cut[index].id if index >= 0 else "" for index in cut.leaf_senses[members]}
        is_leaf = node < tree.max_k
        rows.append(
            {
                "node": node,
                "parent": dendrogram.parents.get(node),
                "height": 0 if is_leaf else round(float(tree.heights[node - tree.max_k]), 4),
                "mentions": int(tree.counts[members].sum()),
                "topic": int(tree.topics[node]) if is_leaf else None,
                "sense": senses.pop() if len(senses) == 1 else "",
                "words": " ".join(typical_of(cut.induction, node)),
            }
        )
    return rows
