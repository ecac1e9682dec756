"""A converted model's layers. ONNX Runtime multiplies their matrices, as 8-bit integers."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from wsi_core.encoder import kernels

PARAMETERS, TRIAL = "parameters.safetensors", "trial.onnx"
TRIAL_WIDTH = 64
MATRICES = "projected", "attended", "widen", "narrow"  # the first gives queries, keys and values


@dataclass(frozen=True)
class _Dense:
    session: Any
    steps: np.ndarray  # of each output's integer weights
    bias: np.ndarray

    def __call__(self, states: np.ndarray) -> np.ndarray:
        rounded, scales = np.empty(states.shape, np.uint8), np.empty(len(states), np.float32)
        kernels.round_rows(states, rounded, scales)
        (products,) = self.session.run(["products"], {"rounded": rounded})
        kernels.rescale(products, scales, self.steps, self.bias)
        return products.view(np.float32)


class Layers:
    def __init__(self, folder: Path, count: int, heads: int, epsilon: float) -> None:
        self._count, self._heads, self._epsilon = count, heads, epsilon
        self._parameters = parameters = load_file(folder / PARAMETERS)
        is_wary = _sums_overflow(folder)
        self._dense = {
            part: _Dense(
                _session(folder / f"{part}.onnx", is_wary),
                parameters[f"{part}.steps"],
                parameters[f"{part}.bias"],
            )
            for part in (f"{layer}.{name}" for layer in range(count) for name in MATRICES)
        }

    def run(
        self, embedded: np.ndarray, bias: np.ndarray, read: np.ndarray, added: dict[int, np.ndarray]
    ) -> Iterator[np.ndarray]:
        """After each layer, the states of the tokens to `read`, for lines of equal length.

        The tokens of all lines are laid end to end. `bias` (lines, heads or 1, tokens, tokens) is
        added to the attention scores, and each of `added` to the states that enter its layer.
        """
        states = self._normalised(embedded, "embeddings.LayerNorm")
        bias = np.ascontiguousarray(np.moveaxis(bias, -1, 0))
        for layer in range(self._count):
            project, attend, widen, narrow = (self._dense[f"{layer}.{name}"] for name in MATRICES)
            states = states + added[layer] if layer in added else states
            mixed = _attention(project(states), bias, self._heads)
            if is_last := layer == self._count - 1:
                states, mixed = states[read], mixed[read]
            states += attend(mixed)
            wide = widen(self._normalised(states, f"{layer}.attended_norm"))
            kernels.gelu(wide.ravel())
            states += narrow(wide)
            self._normalised(states, f"{layer}.narrow_norm")
            yield states if is_last else states[read]

    def _normalised(self, states: np.ndarray, part: str) -> np.ndarray:
        gain, shift = self._parameters[f"{part}.weight"], self._parameters[f"{part}.bias"]
        kernels.normalise(states, gain, shift, self._epsilon)
        return states


def _attention(projected: np.ndarray, bias: np.ndarray, heads: int) -> np.ndarray:
    """Keys are the first axis of the scores and the bias, so that NumPy's loops are long."""
    tokens, lines = bias.shape[:2]
    queries, keys, values = projected.reshape(lines, tokens, 3, heads, -1).transpose(2, 0, 3, 1, 4)
    scores = np.empty((tokens, lines, heads, tokens), np.float32)
    np.matmul(keys, queries.mT, out=scores.transpose(1, 2, 0, 3))
    if bias.any():
        scores += bias
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    mixed = np.empty((lines, tokens, heads, values.shape[-1]), np.float32)
    np.matmul(scores.transpose(1, 2, 3, 0), values, out=mixed.swapaxes(1, 2))
    return mixed.reshape(lines * tokens, -1)


def _session(graph: Path, is_wary: bool) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read as the runtime starts
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch a core scales better
    options.enable_cpu_mem_arena = False  # or each matrix would hold memory of its own
    options.log_severity_level = 4
    options.add_session_config_entry("session.x64quantprecision", str(int(is_wary)))
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _sums_overflow(folder: Path) -> bool:
    """The fastest 8-bit products do, silently, on x86 processors that lack VNNI."""
    largest = np.full((TRIAL_WIDTH, TRIAL_WIDTH), 255, np.uint8)
    (sums,) = _session(folder / TRIAL, is_wary=False).run(None, {"rounded": largest})
    return bool((sums != TRIAL_WIDTH * 127**2).any())
