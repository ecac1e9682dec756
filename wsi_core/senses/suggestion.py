"""How many senses to suggest. The constants were chosen on development data."""

from math import log

import numpy as np

FEWEST_MENTIONS = 30  # below this, no split can be told from chance
_LEAST_SHARE = 0.06  # of a group that can show a word to be ambiguous
_AMBIGUOUS = 0.72
_DISTINCT = 0.60
_USUAL_MENTIONS = 2000
_DOUBT = 0.05  # added to the bar each time the mentions fall by a factor of e
_MOST_DOUBT = 0.08


def separation(distances: np.ndarray, masses: np.ndarray, members: np.ndarray) -> float:
    """The greatest mean distance between a sizeable node and all the rest."""
    masses = masses / masses.sum()
    shares = members @ masses
    across = ((members * masses) @ distances * (1 - members)) @ masses
    sizeable = np.minimum(shares, 1 - shares) > _LEAST_SHARE
    return float((across[sizeable] / (shares * (1 - shares))[sizeable]).max(initial=0))


def suggest_k(
    distances: np.ndarray,
    masses: np.ndarray,
    members: np.ndarray,
    heights: np.ndarray,
    mentions: int,
) -> int:
    """First ask whether the word is ambiguous at all, and only then where to cut.

    Any word's contexts vary by subject, so one height for both questions splits too many. A rarer
    word gives less evidence and is less often ambiguous, so it must clear a higher bar.
    """
    doubt = min(max(_DOUBT * log(_USUAL_MENTIONS / mentions), -_MOST_DOUBT), _MOST_DOUBT)
    if mentions < FEWEST_MENTIONS or separation(distances, masses, members) < _AMBIGUOUS + doubt:
        return 1
    return max(2, 1 + int(np.count_nonzero(heights > _DISTINCT)))
