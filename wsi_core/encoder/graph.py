"""Write a checkpoint as an ONNX graph that multiplies 8-bit integers.

Inputs: `embedded` (lines, tokens, width); `attention_bias` (lines, heads or 1, tokens, tokens);
`pooling` (lines, probes, tokens), the weights by which each probe averages the tokens.
The last layer computes only the tokens that a probe reads: `chosen` (lines, those, tokens) picks
them, with their own `chosen_bias` and `chosen_pooling`. A tuned model also takes `casing`.
Outputs: one (lines, probes, width) array a layer.
"""

from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from wsi_core.encoder.checkpoint import Checkpoint, to_integers

_FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators
_ZERO, _ONE, _MIDDLE = np.float32(0), np.float32(1), np.uint8(128)
_GELU_DIP = np.float32(0.17)  # how far it goes below zero
_LAST_AXIS = np.array([-1])


def transformer_graph(checkpoint: Checkpoint, casing_layer: int | None) -> bytes:
    graph, pooled = _Graph(checkpoint), []
    states = graph.normalised("embedded", "embeddings.LayerNorm")
    for layer in range(checkpoint.layers):
        if layer == casing_layer:
            states = graph.add("Add", states, "casing")
        is_last = layer == checkpoint.layers - 1
        states = graph.layer(states, layer, is_last)
        pooled.append(graph.add("MatMul", "chosen_pooling" if is_last else "pooling", states))
    inputs = ["embedded", "attention_bias", "pooling", "chosen", "chosen_bias", "chosen_pooling"]
    return graph.serialised(inputs + ["casing"] * (casing_layer is not None), pooled)


def summing_graph(width: int) -> bytes:
    """One dense layer with the largest weights, each of whose outputs sums its `states`."""
    weights = {
        "sum.weight": np.ones((width, width), np.float32),
        "sum.bias": np.zeros(1, np.float32),
    }
    graph = _Graph(Checkpoint(weights, layers=0, heads=0, epsilon=0, first_position=0))
    return graph.serialised(["states"], graph.products("states", "sum"))


class _Graph:
    """Each method appends operators, and returns the name of their result."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def layer(self, states: str, layer: int, is_last: bool) -> str:
        query, key, value = (f"{layer}.{part}" for part in ("query", "key", "value"))
        if is_last:
            others, states = self.products(states, key, value), self.add("MatMul", "chosen", states)
            queries = self.products(states, query)[0]
        else:
            queries, *others = self.products(states, query, key, value)
        bias = "chosen_bias" if is_last else "attention_bias"
        attention = self.add(
            *("MultiHeadAttention", self.biased(queries, query), *others, "", "", bias),
            num_heads=self.checkpoint.heads,
            domain=_FUSED,
        )
        # The keys' bias cancels in the softmax, and the values' passes through it unchanged.
        attended, widen, narrow = (f"{layer}.{part}" for part in ("attended", "widen", "narrow"))
        passed = self._parameters(attended)[0] @ self._parameters(value)[1]
        update = self.biased(self.products(attention, attended)[0], attended, passed)
        states = self.residual(states, update, attended)
        wide = self.add("Gelu", self.biased(self.products(states, widen)[0], widen), domain=_FUSED)
        largest = self.add("Max", self.add("ReduceMax", wide, _LAST_AXIS), _GELU_DIP)
        update = self.biased(self.products(wide, narrow, largest=largest)[0], narrow)
        return self.residual(states, update, narrow)

    def residual(self, states: str, update: str, part: str) -> str:
        return self.normalised(self.add("Add", states, update), f"{part}_norm")

    def normalised(self, states: str, part: str) -> str:
        epsilon = self.checkpoint.epsilon
        return self.add("LayerNormalization", states, *self._parameters(part), epsilon=epsilon)

    def biased(self, product: str, part: str, more: np.ndarray | np.float32 = _ZERO) -> str:
        return self.add("Add", product, self._parameters(part)[1] + more)

    def products(self, states: str, *parts: str, largest: str = "") -> list[str]:
        """Multiply the same states, which are rounded to 8 bits once, by several matrices.

        Each token has its own scale. The runtime's one scale a batch is spoilt by BERT's few huge
        activations, and would make a line's vector depend on the other lines.
        """
        largest = largest or self.add("ReduceMax", self.add("Abs", states), _LAST_AXIS)
        scale = self.add("Mul", largest, np.float32(1 / 127))
        scales = self.add("Reshape", scale, _LAST_AXIS)
        middles = self.add("Expand", _MIDDLE, self.add("Shape", scales))
        rows = self.add(
            "QuantizeLinear", self.add("Flatten", states, axis=-1), scales, middles, axis=0
        )
        rounded, results = self.add("Reshape", rows, self.add("Shape", states)), []
        for weight, _ in map(self._parameters, parts):
            integers, steps = to_integers(weight)
            product = self.add(
                "MatMulIntegerToFloat", rounded, integers.T, _ONE, steps, _MIDDLE, domain=_FUSED
            )
            results.append(self.add("Mul", product, scale))
        return results

    def add(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        result = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def serialised(self, inputs: list[str], outputs: list[str]) -> bytes:
        sources, results = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
            for names in (inputs, outputs)
        )
        return helper.make_model(
            helper.make_graph(self.nodes, "encoder", sources, results, self.constants),
            ir_version=10,
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)],
        ).SerializeToString()

    def _constant(self, values: np.ndarray | np.generic) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def _parameters(self, part: str) -> tuple[np.ndarray, np.ndarray]:
        return self.checkpoint.weights[f"{part}.weight"], self.checkpoint.weights[f"{part}.bias"]
