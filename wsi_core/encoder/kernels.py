"""What a transformer does between its matrix products, in place. Each row is a token.

ONNX Runtime's own operators take as long for this as for the products. Importing this module
takes half a second.
"""

import numpy as np
from numba import njit
from scipy.special import ndtr

_compiled = njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
_f = np.float32  # a plain number would widen a whole loop to 64 bits

# The normal distribution as 1/2 + x P(x²), which errs far less than rounding to bytes does.
_TAIL = 4
_POINTS = _TAIL * np.cos(np.linspace(0, 1.5, 100))
_POWERS = tuple(map(_f, np.polyfit(_POINTS**2, (ndtr(_POINTS) - 0.5) / _POINTS, 7, w=_POINTS**2)))


@_compiled
def round_rows(states: np.ndarray, rounded: np.ndarray, scales: np.ndarray) -> None:
    """To bytes around 128.

    Each token has its own scale. One scale a batch is spoilt by BERT's few huge activations, and
    would make a line's vector depend on the other lines.
    """
    bits = states.view(np.int32)  # without their signs, floats are in the order of their bits
    for token in range(len(states)):
        largest = np.int32(0)
        for dimension in range(states.shape[1]):
            largest = max(largest, np.int32(bits[token, dimension] & 0x7FFFFFFF))
        scales[token] = max(np.int32(largest).view(np.float32), _f(1e-12)) / _f(127)
        inverse = _f(1) / scales[token]
        for dimension in range(states.shape[1]):
            rounded[token, dimension] = np.int32(states[token, dimension] * inverse + _f(128.5))


@_compiled
def rescale(products: np.ndarray, scales: np.ndarray, steps: np.ndarray, bias: np.ndarray) -> None:
    """Replace integer products with the bits of floats."""
    for token in range(len(products)):
        scale = scales[token]
        for dimension in range(products.shape[1]):
            value = _f(products[token, dimension]) * scale * steps[dimension] + bias[dimension]
            products[token, dimension] = _f(value).view(np.int32)


@_compiled
def gelu(values: np.ndarray) -> None:
    for at in range(len(values)):
        value = max(values[at], _f(-_TAIL))
        within, slope = min(value, _f(_TAIL)), _f(0)
        for power in _POWERS:
            slope = slope * (within * within) + power
        values[at] = value * (_f(0.5) + within * slope)


@_compiled
def normalise(states: np.ndarray, gain: np.ndarray, shift: np.ndarray, epsilon: float) -> None:
    width = states.shape[1]
    for token in range(len(states)):
        mean = variance = _f(0)
        for dimension in range(width):
            mean += states[token, dimension] / _f(width)
        for dimension in range(width):
            variance += (states[token, dimension] - mean) ** 2 / _f(width)
        inverse = _f(1) / np.sqrt(variance + _f(epsilon))
        for dimension in range(width):
            value = (states[token, dimension] - mean) * inverse
            states[token, dimension] = value * gain[dimension] + shift[dimension]
