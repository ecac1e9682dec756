"""The words whose senses stand apart most clearly."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.model import Model
from wsi_core.progress import Progress, silent
from wsi_core.senses.cut import THIN_EVIDENCE, Cut, cut_tree
from wsi_core.senses.forest import Forest
from wsi_core.senses.refined import Refined
from wsi_core.storage import offsets_of
from wsi_core.tagging.lexicon import bare_induction

_HALF_EVIDENCE = 30  # mentions of the smaller side, at which a split counts half


@dataclass(frozen=True)
class Polysemous:
    cut: Cut
    clarity: float  # from 0 to 1

    def to_dict(self) -> dict[str, Any]:
        senses = [{"id": s.id, "label": s.label, "share": s.share} for s in self.cut]
        counted = {"clarity": self.clarity, "mentions": self.cut.mentions}
        return {"word": self.cut.word, **counted, "senses": senses}


def stored_trees(model: Model, progress: Progress = silent) -> Forest:
    """Every word's tree, grown now if need be."""
    if model.method().name != Refined.name:
        raise WsiError(
            f"{model.name} was built with --preset paper, which gives every word two senses. "
            "To rank words, build a model without it."
        )
    model.grow_trees(progress=progress)
    assert model.forest is not None
    return model.forest


def clarities(forest: Forest) -> np.ndarray:
    """For each term, the clearest split of its suggested cut; 0 if it has one sense.

    A split is clear if its sides are far apart, both common, and stable under resampling.
    """
    arrays = forest.arrays
    words = np.flatnonzero(arrays["sizes"])
    sizes, ks = arrays["sizes"][words].astype(np.int64), arrays["suggested_k"].astype(np.int64)
    leaves, nodes, merges = (offsets_of(n)[:-1] for n in (sizes, 2 * sizes - 1, sizes - 1))
    counts = np.zeros(int((2 * sizes - 1).sum()))
    counts[np.arange(sizes.sum()) + (nodes - leaves).repeat(sizes)] = arrays["counts"]
    totals, best = np.add.reduceat(counts, nodes), np.zeros(len(words))
    for step in range(int(sizes.max()) - 1):
        some = np.flatnonzero((sizes - 1 > step) & (ks > 1))
        sides = nodes[some, None] + arrays["merges"][merges[some] + step]
        counts[nodes[some] + sizes[some] + step] = counts[sides].sum(axis=1)
        smaller = counts[sides].min(axis=1)
        balance = np.sqrt(np.minimum(4 * smaller / np.maximum(totals[some], 1), 1))
        stability = np.nan_to_num(arrays["stability"][sides], nan=1).min(axis=1)
        distance = arrays["heights"][merges[some] + step].clip(0, 1)
        clarity = distance * balance * stability * smaller / (smaller + _HALF_EVIDENCE)
        best[some] = np.maximum(best[some], clarity * (step >= sizes[some] - ks[some]))
    return np.bincount(words, best, len(arrays["sizes"]))


def most_polysemous(
    model: Model, limit: int = 50, least_mentions: int = THIN_EVIDENCE, progress: Progress = silent
) -> list[Polysemous]:
    """Each with its kept cut, or else its suggested one. A word kept as one sense is left out."""
    scores = clarities(stored_trees(model, progress))
    scores *= model.vocabulary.counts[: len(scores)] >= least_mentions
    kept, found = set(model.inventory.words()), list[Polysemous]()
    for term in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist():
        if len(found) == limit:
            break
        word = model.vocabulary.terms[term]
        cut = (
            model.senses(word)
            if word in kept
            else cut_tree(bare_induction(model, term), examples=0)
        )
        if cut.k > 1:
            found.append(Polysemous(cut, round(float(scores[term]), 3)))
    return found
