"""What a person might do with a cut: look at a finer one, or merge two senses."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from wsi_core.encoder.word_classes import NAME
from wsi_core.numeric import cosines
from wsi_core.senses.cut import Cut
from wsi_core.senses.labels import LABEL_WORDS, node_labels
from wsi_core.senses.tree import sense_centres

_FINER_CUTS = 5
_LEAST_SHARE = 0.04
_FEWEST_LINES = 8
_LEAST_STABILITY = 0.6
_SHARED_SYNONYMS = 2  # of the first three


@dataclass(frozen=True)
class FinerCut:
    """The coarsest cut that shows a stable, distinct group within a word's one sense."""

    k: int
    label: str
    share: float

    def __str__(self) -> str:
        return (
            f"A cut into {self.k} senses shows a distinct group: {self.label} ({self.share:.0%})."
        )


def finer_cut(cut: Cut) -> FinerCut | None:
    tree, bar = cut.induction.tree, cut.induction.method.noticeable
    classes = [sense.pos for sense in cut if sense.pos != NAME]
    if cut.kept or cut.k != tree.suggested_k or len(classes) > len(set(classes)):
        return None
    counts, distances = tree.members @ tree.counts, 1 - cosines(tree.node_centroids)
    for k in range(cut.k + 1, min(cut.k + _FINER_CUTS, tree.max_k) + 1):
        node, rest = sorted(tree.merges[tree.max_k - k].tolist(), key=lambda side: counts[side])
        share = float(counts[node] / counts[-1])
        is_sizeable = share >= _LEAST_SHARE and counts[node] >= _FEWEST_LINES
        is_clear = tree.stability[node] >= _LEAST_STABILITY and distances[node, rest] >= bar
        if is_sizeable and is_clear and tree.word_class(tree.members[node]) != NAME:
            return FinerCut(k, node_labels(cut.induction)[node], round(share, 4))
    return None


def near_duplicates(cut: Cut) -> list[tuple[str, str]]:
    """Pairs of senses that are probably one. The commoner comes first."""
    tree, bar = cut.induction.tree, cut.induction.method.noticeable
    members = (cut.leaf_senses == np.arange(cut.k)[:, None]).astype(np.float32)
    distances = 1 - cosines(sense_centres(members, tree.masses, tree.centroids))
    pairs: list[tuple[str, str]] = []
    for one, two in combinations(sorted(range(cut.k), key=lambda at: -cut[at].count), 2):
        first, second = cut[one], cut[two]
        shared = {*first.synonyms[:LABEL_WORDS]} & {*second.synonyms[:LABEL_WORDS]}
        is_alike = len(shared) >= _SHARED_SYNONYMS or distances[one, two] < bar / 2
        is_new = all(second.id != later for _, later in pairs)
        if (
            is_alike
            and is_new
            and first.pos == second.pos != NAME
            and first.phrase == second.phrase
        ):
            pairs.append((first.id, second.id))
    return pairs
