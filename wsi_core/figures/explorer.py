"""What the browser needs to show a cut, and to show any other while the slider moves."""

from secrets import token_hex
from typing import Any

import numpy as np
from msgspec import Raw

from wsi_core.caching import cached_while_alive
from wsi_core.dictionaries.matching import Match, Matcher
from wsi_core.figures.network import ego_graph, frame_size
from wsi_core.figures.style import PLOTLY_CONFIG
from wsi_core.figures.tree import Dendrogram, plain_k
from wsi_core.inventory.kept import KeptCut
from wsi_core.senses.cut import Cut
from wsi_core.senses.induction import Induction
from wsi_core.senses.labels import node_labels, typical_of
from wsi_core.senses.palette import COLOURS, NEUTRAL, ink_on
from wsi_core.storage.files import to_json

PALETTE = [(colour, ink_on(colour)) for colour in (NEUTRAL, *COLOURS)]
_CARD_TOPICS = 3
_CARD_FORMS = 4


@cached_while_alive
def every_cut(induction: Induction) -> Raw:
    """The figures, a frame of the tree for each k, and a sketch of each node's card."""
    tree, dendrogram = induction.tree, Dendrogram.of(induction)
    one_sense = np.ones(tree.max_k, int)
    graph, counts = ego_graph(induction, one_sense), (tree.members > 0) @ tree.counts
    frames = []
    for k in range(1, tree.max_k + 1):
        numbers = tree.groups(k) + 1
        traces = dendrogram.traces(numbers, k)
        frames.append({"numbers": numbers.tolist(), "traces": traces, "nodes": tree.nodes(k)})
    scene = {
        "id": token_hex(8),
        "layout": dendrogram.layout(),
        "labels": dendrogram.labels,
        "config": PLOTLY_CONFIG | {"displayModeBar": False},
        "dots": dendrogram.dots(one_sense),
        "cutPlaces": dendrogram.cut_places,
        "frames": frames,
        "network": {"nodes": graph.nodes, "edges": graph.edges, "options": graph.options},
        "frameSize": frame_size(tree.max_k),
        "nodes": [
            {
                "label": label,
                "pos": tree.word_class(tree.members[node]),
                "words": typical_of(induction, node),
                "count": counts[node],
                "share": counts[node] / max(1, counts[-1]),
                "stability": tree.stability[node].astype(float).round(2),  # JSON has NaN as null
            }
            for node, label in enumerate(node_labels(induction))
        ],
    }
    return Raw(to_json(scene))


def frame_of(cut: Cut) -> dict[str, Any]:
    """This cut's own frame. After corrections it is none of the tree's."""
    numbers = cut.numbers(cut.leaf_senses)
    traces = Dendrogram.of(cut.induction).traces(numbers, plain_k(cut))
    return {"numbers": numbers.tolist(), "traces": traces}


def sense_cards(cut: Cut, matcher: Matcher | None = None) -> list[dict[str, Any]]:
    cards, depths = list[dict[str, Any]](), dict[str | None, int]()
    matches = {match.sense.id: _offer(match) for match in matcher.match(cut)} if matcher else {}
    links = {own.id: own.links for own in cut.entry.senses} if isinstance(cut, KeptCut) else {}
    for place, sense in enumerate(cut):
        depths[sense.id] = depths.get(sense.parent, -1) + 1
        card: dict[str, Any] = sense.to_dict() | {
            "number": sense.number,
            "depth": depths[sense.id],
            "leaves": sense.leaves,
            "rawCount": cut.raw_counts[place],
            "lines": sum(sense.forms.values()),
            "forms": list(sense.forms.items())[:_CARD_FORMS],
            "capitalised": sum(count for form, count in sense.forms.items() if form[0].isupper()),
            "examples": [line.parts for line in sense.best_lines.values()],
            "match": matches.get(sense.id),
            "links": links.get(sense.id, ()),
        }
        cards.append(card | {"topics": card["topics"][:_CARD_TOPICS]})
    return cards


def _offer(match: Match) -> dict[str, Any]:
    entries = [
        {"id": entry.id, "pos": entry.pos, "definition": entry.definition, "fit": fit}
        for entry, fit in zip(match.entries, match.fits, strict=True)
    ]
    return {"entries": entries, "linked": match.linked, "isDoubtful": match.is_doubtful}
