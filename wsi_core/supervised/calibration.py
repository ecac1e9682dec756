"""From a classifier's probability for its answer to the chance that the answer is right."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

_UNCHANGED = np.array([0.0, 1.0])
_STIFFNESS = np.array([1.0, 16.0])  # how hard it is for a few lines to move the shift and the slope
_SUREST = 1e-4


@dataclass(frozen=True)
class Calibration:
    """Platt's scaling: a straight line through the log odds."""

    shift: float
    slope: float

    @classmethod
    def fit(cls, probabilities: np.ndarray, right: np.ndarray) -> "Calibration":
        """On held-out answers. The fewer there are, the less it changes."""
        signed = np.where(right, 1, -1) * np.array([np.ones(len(right)), _odds(probabilities)])

        def cost(line: np.ndarray) -> tuple[float, np.ndarray]:
            margins, pull = line @ signed, _STIFFNESS * (line - _UNCHANGED)
            loss = pull @ (line - _UNCHANGED) / 2 - log_expit(margins).sum()
            return loss, pull - signed @ expit(-margins)

        return cls(*minimize(cost, _UNCHANGED, jac=True).x)

    def __call__(self, probabilities: np.ndarray) -> np.ndarray:
        return expit(self.shift + self.slope * _odds(probabilities))


def _odds(probabilities: np.ndarray) -> np.ndarray:
    return logit(probabilities.clip(_SUREST, 1 - _SUREST))
