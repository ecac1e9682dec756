"""How many senses to suggest. The constants were chosen on development data."""

from math import log

import numpy as np

from wsi_core.senses.tree import SenseTree

FEWEST_MENTIONS = 30  # below this, no split can be told from chance
_LEAST_SHARE = 0.06  # of a group that can show a word to be ambiguous
_LEAST_STABILITY = 0.5  # likewise
_AMBIGUOUS = 0.72
_DISTINCT = 0.60
_USUAL_FREQUENCY = 2.5e-5
_DOUBT = 0.05  # added to the bar each time the frequency falls by a factor of e
_MOST_DOUBT = 0.08
LITTLE_TEXT = 5_000_000  # words


def separation(tree: SenseTree) -> float:
    """The greatest mean distance between a sizeable, stable node and all the rest."""
    shares, members = tree.node_masses, tree.members
    across = ((members * tree.masses) @ (1 - tree.similarity) * (1 - members)) @ tree.masses
    telling = (np.minimum(shares, 1 - shares) > _LEAST_SHARE) & (tree.stability >= _LEAST_STABILITY)
    return float((across[telling] / (shares * (1 - shares))[telling]).max(initial=0))


def suggest_k(tree: SenseTree, frequency: float, learned_from: int) -> int:
    """First ask whether the word is ambiguous at all, and only then where to cut.

    Any word's contexts vary by subject, so one height for both questions splits too many. A
    word with a lower `frequency` a token is less often ambiguous, so it must clear a higher bar.
    So must every word if the vectors were `learned_from` little text, for they then repeat its
    accidents.
    """
    doubt = min(max(_DOUBT * log(_USUAL_FREQUENCY / frequency), -_MOST_DOUBT), _MOST_DOUBT)
    height = _DISTINCT
    if learned_from < LITTLE_TEXT:
        doubt, height = _MOST_DOUBT, _DISTINCT + _MOST_DOUBT
    if separation(tree) < _AMBIGUOUS + doubt:
        return 1
    return max(2, 1 + int(np.count_nonzero(tree.heights > height)))


def stable_k(tree: SenseTree) -> int:
    """The finest cut, up to the suggested one, whose senses all come back on resampling."""
    cuts = range(tree.suggested_k, 1, -1)
    return next((k for k in cuts if tree.stability[tree.nodes(k)].min() >= _LEAST_STABILITY), 1)
