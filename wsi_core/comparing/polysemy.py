"""The words whose senses stand apart most clearly."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wsi_core.comparing.trees import AllTrees, stored_trees
from wsi_core.encoder.word_classes import NAME_INDEX
from wsi_core.inventory.curated import CuratedModel
from wsi_core.progress import Progress, silent
from wsi_core.senses.cut import Cut
from wsi_core.senses.forest import Forest
from wsi_core.senses.headword import Headword
from wsi_core.senses.tree import FEWEST_MENTIONS

_SHORTLIST = 10  # words examined for each one listed
_HALF_EVIDENCE = 30  # mentions of the smaller side, at which a split counts half


@dataclass(frozen=True)
class Polysemous:
    cut: Cut
    clarity: float  # from 0 to 1
    mentions: int  # in the corpus; the cut may count only a sample

    def to_dict(self) -> dict[str, Any]:
        senses = [{"id": s.id, "label": s.label, "share": s.share} for s in self.cut]
        counted = {
            "clarity": self.clarity,
            "mentions": self.mentions,
            "shares_from": self.cut.mentions,
        }
        return {"word": self.cut.word, **counted, "senses": senses}


def clarities(trees: AllTrees, leaf_counts: np.ndarray) -> np.ndarray:
    """For each tree, the clearest split of its suggested cut; 0 if that has one sense.

    A split is clear if its sides are far apart, both common, and stable under resampling.
    Word classes and names do not count.
    """
    arrays, counts = trees.forest.arrays, trees.sums(leaf_counts)
    totals, best = (
        np.add.reduceat(leaf_counts.astype(float), trees.first_leaves),
        np.zeros(len(trees.terms)),
    )
    for step in trees.steps():
        smaller = counts[step.sides].min(axis=1)
        balance = np.sqrt(np.minimum(4 * smaller / np.maximum(totals[step.trees], 1), 1))
        stability = np.nan_to_num(arrays["stability"][step.sides], nan=1).min(axis=1)
        distance = arrays["heights"][step.merges].clip(0, 1)
        clarity = distance * balance * stability * smaller / (smaller + _HALF_EVIDENCE)
        is_split = step.undone_at <= trees.suggested_ks[step.trees]
        is_split &= ~np.isin(trees.classes[step.joined], (-1, NAME_INDEX))
        best[step.trees] = np.maximum(best[step.trees], clarity * is_split)
    return best


def _without_boilerplate(trees: AllTrees, chosen: np.ndarray) -> np.ndarray:
    """These trees' leaf counts. A centroid of length 1 is one sentence repeated, not a sense."""
    arrays, starts = trees.forest.arrays, trees.first_leaves[chosen]
    counts = np.zeros(trees.sizes.sum())
    for leaves in map(slice, starts.tolist(), (starts + trees.sizes[chosen]).tolist()):
        lengths = np.linalg.norm(arrays["centroids"][leaves].astype(np.float32), axis=1)
        counts[leaves] = arrays["counts"][leaves] * np.interp(lengths, [0.9, 0.96], [1, 0.02])
    return counts


def most_polysemous(
    model: CuratedModel,
    limit: int = 50,
    least_mentions: int = FEWEST_MENTIONS,
    progress: Progress = silent,
    *,
    among: np.ndarray | None = None,
    forest: Forest | None = None,
) -> list[Polysemous]:
    """Each with its kept cut, or else its suggested one. A word kept as one sense is left out.

    `among` marks the terms that may be listed. With a `forest`, no other trees are grown.
    """
    trees = AllTrees(forest or stored_trees(model, progress))
    scores = clarities(trees, trees.by_leaf("counts"))
    scores *= model.vocabulary.counts[trees.terms] >= least_mentions
    if among is not None:
        scores *= among[trees.terms]
    shortlist = np.argsort(-scores)[: min(_SHORTLIST * max(limit, 50), np.count_nonzero(scores))]
    scores = clarities(trees, _without_boilerplate(trees, shortlist))
    kept, found = set(model.inventory.words()), list[Polysemous]()
    for tree in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist():
        if len(found) == limit:
            break
        word = model.vocabulary.terms[term := int(trees.terms[tree])]
        cut = model.quick_senses(Headword.of_term(model.vocabulary, term), is_kept=word in kept)
        if cut.k > 1:
            found.append(
                Polysemous(cut, round(float(scores[tree]), 3), int(model.vocabulary.counts[term]))
            )
    return found
