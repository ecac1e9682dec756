"""The two terms of a classification. Neither depends on λ, so a sweep over λ refits nothing."""

from dataclasses import dataclass

import numpy as np

COMPLIANCES = np.arange(21) / 20
"""The values of λ that are tried: the paper's steps of 0.05."""

_TIE = 1e-12


@dataclass(frozen=True)
class Memberships:
    low: np.ndarray
    """T, from the low level classifier: (points, classes)."""
    high: np.ndarray
    """C, from the class graphs: (points, classes)."""
    changes: np.ndarray
    """The absolute change of assortativity, clustering and mean degree: (points, classes, 3)."""
    links: np.ndarray
    """How many points of each class lie within ε: (points, classes)."""

    def blend(self, compliance: float) -> np.ndarray:
        """M, by Equation 1."""
        return (1 - compliance) * self.low + compliance * self.high

    def winners(self, compliance: float) -> np.ndarray:
        """The index of the class with the largest M. A tie goes to the larger T."""
        blended = self.blend(compliance)
        tied = blended >= blended.max(axis=1, keepdims=True) - _TIE
        return np.where(tied, self.low, -1).argmax(axis=1)

    def sweep(self) -> np.ndarray:
        """The winners at each of `COMPLIANCES`: (21, points)."""
        return np.array([self.winners(compliance) for compliance in COMPLIANCES])


def best_compliance(correct: np.ndarray) -> float:
    """The smallest λ with the most held-out points right, given (21, points) hits.

    It must beat λ = 0 by more than one standard error: among twenty, some λ wins by luck.
    """
    gains = correct.sum(axis=1) - correct[0].sum()
    errors = np.sqrt((correct != correct[0]).sum(axis=1))
    return float(COMPLIANCES[np.where(gains > errors, gains, 0).argmax()])
