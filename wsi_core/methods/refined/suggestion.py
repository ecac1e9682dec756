"""How many senses to suggest."""

from math import log

import numpy as np

from wsi_core.methods.refined.settings import RefinedSettings
from wsi_core.senses.tree import SenseTree


def separation(tree: SenseTree, settings: RefinedSettings) -> float:
    """The greatest mean distance between a sizeable, stable node and all the rest."""
    shares, members = tree.node_masses, tree.members
    across = ((members * tree.masses) @ (1 - tree.similarity) * (1 - members)) @ tree.masses
    telling = np.minimum(shares, 1 - shares) > settings.least_share
    telling &= tree.stability >= settings.least_stability
    return float((across[telling] / (shares * (1 - shares))[telling]).max(initial=0))


def suggest_k(
    tree: SenseTree, frequency: float, learned_from: int, settings: RefinedSettings
) -> int:
    """First ask whether the word is ambiguous at all, and only then where to cut.

    Any word's contexts vary by subject, so one height for both questions splits too many. A
    word with a lower `frequency` a token is less often ambiguous, so it must clear a higher bar.
    So must every word if the vectors were `learned_from` little text, for they then repeat its
    accidents.
    """
    height, most = settings.distinct, settings.most_doubt
    doubt = min(max(settings.doubt * log(settings.usual_frequency / frequency), -most), most)
    if learned_from < settings.little_text:
        doubt, height = most, height + most
    if separation(tree, settings) < settings.ambiguous + doubt:
        return 1
    return max(2, 1 + int(np.count_nonzero(tree.heights > height)))


def stable_k(tree: SenseTree, settings: RefinedSettings) -> int:
    """The finest cut, up to the suggested one, whose senses all come back in the replicas."""
    cuts, least = range(tree.suggested_k, 1, -1), settings.least_stability
    return next((k for k in cuts if tree.stability[tree.nodes(k)].min() >= least), 1)
