"""The sense that rose and the one that fell, at the cut that shows them best."""

from dataclasses import dataclass, replace

import numpy as np

from wsi_core.comparing.change import sense_directions
from wsi_core.comparing.estimates import least_difference
from wsi_core.comparing.shares import Comparison, Sample
from wsi_core.numeric import cosines
from wsi_core.senses.cut import cut_tree

_ABSENT = 0.02  # a share that is no more than the tagger's mistakes...
_SEVERAL_TIMES = 5  # ...if the other group's is so many times as large
_NEARLY = 0.8  # of the best pair's merit, for a coarser cut to be shown
_ACROSS_CLASSES = 0.3  # what is left of the merit of a pair such as a noun and a verb


@dataclass(frozen=True)
class Move:
    """One sense's shares in the two groups."""

    sense: str
    label: str
    first_share: float
    second_share: float
    mark: str | None  # "new" or "lost", if one group all but lacks it and the other surely has it

    @classmethod
    def of(cls, comparison: Comparison, index: int, is_significant: bool) -> "Move":
        sense, (first, second) = comparison.cut[index], (s.estimates for s in comparison.samples)
        before, after = (round(float(own.shares[index]), 4) for own in (first, second))
        is_sure = is_significant and least_difference(first, second)[index] > 0
        return cls(sense.id, sense.label, before, after, _mark(before, after) if is_sure else None)


def _mark(before: float, after: float) -> str | None:
    if min(before, after) > min(_ABSENT, max(before, after) / _SEVERAL_TIMES):
        return None
    return "new" if after > before else "lost"


def telling_pair(tested: Comparison, *, within_class: bool) -> tuple[Comparison, list[int]]:
    """A cut from the suggested one on, with the sense that rose and the one that fell, if any.

    A pair tells more, the more surely its shares move and the farther apart its senses lie.
    """
    cut, tree = tested.cut, tested.cut.induction.tree
    coarser = [np.arange(cut.k)]
    if not cut.kept:
        leaves = [sense.leaves[0] for sense in cut]
        coarser[:0] = (tree.groups(k)[leaves] for k in range(max(tree.suggested_k, 2), cut.k))
    sums = sense_directions(tested.samples[0].reader.model, cut) * [[s.count] for s in cut]
    classes, options, merits = np.array([sense.pos for sense in cut]), [], []
    for groups in coarser:
        first, second = samples = tuple(sample.merged(groups) for sample in tested.samples)
        members = np.eye(first.k)[groups].T
        distances = (1 - cosines(members @ sums)).clip(1e-3)
        if within_class:
            own = classes[members.argmax(axis=1)]
            distances *= np.where(own[:, None] == own, 1, _ACROSS_CLASSES)
        gains = _sure_gains(first, second)
        merits.append(np.sqrt(np.outer(gains.clip(0), (-gains).clip(0))) * distances)
        options.append(samples)
    best = np.array([own.max() for own in merits])
    chosen = int(np.argmax(best >= _NEARLY * best.max()))
    if (k := options[chosen][0].k) != cut.k:
        cut = cut_tree(cut.induction, k, examples=0)
    pair = list(divmod(int(merits[chosen].argmax()), k)) if best.max() else []
    return replace(tested, cut=cut, samples=options[chosen]), pair


def _sure_gains(first: Sample, second: Sample) -> np.ndarray:
    """Halfway between the gain in each share and the least that its interval allows."""
    gains = second.estimates.shares - first.estimates.shares
    return (gains + np.sign(gains) * least_difference(first.estimates, second.estimates)) / 2
