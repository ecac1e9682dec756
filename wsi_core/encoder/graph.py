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
_ONE, _MIDDLE = np.float32(1), np.uint8(128)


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
    return graph.serialised(["states"], graph.dense("states", "sum"))


class _Graph:
    """Each method appends operators, and returns the name of their result."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def layer(self, states: str, layer: int, is_last: bool) -> str:
        query, key, value = (f"{layer}.{part}" for part in ("query", "key", "value"))
        if is_last:
            others, states = self.dense(states, key, value), self.add("MatMul", "chosen", states)
            projected = [*self.dense(states, query), *others]
        else:
            projected = self.dense(states, query, key, value)
        bias = "chosen_bias" if is_last else "attention_bias"
        attention = self.add(
            *("MultiHeadAttention", *projected, "", "", bias),
            num_heads=self.checkpoint.heads,
            domain=_FUSED,
        )
        states = self.residual(states, attention, f"{layer}.attended")
        wide = self.add("Gelu", *self.dense(states, f"{layer}.widen"), domain=_FUSED)
        return self.residual(states, wide, f"{layer}.narrow")

    def residual(self, states: str, update: str, part: str) -> str:
        return self.normalised(self.add("Add", states, *self.dense(update, part)), f"{part}_norm")

    def normalised(self, states: str, part: str) -> str:
        epsilon = self.checkpoint.epsilon
        return self.add("LayerNormalization", states, *self._parameters(part), epsilon=epsilon)

    def dense(self, states: str, *parts: str) -> list[str]:
        """Apply linear layers to the same states, which are rounded to 8 bits once.

        Each token has its own scale. The runtime's one scale a batch is spoilt by BERT's few huge
        activations, and would make a line's vector depend on the other lines.
        """
        largest = self.add("ReduceMax", self.add("Abs", states), np.array([-1]))
        scale = self.add("Mul", largest, np.float32(1 / 127))
        rounded = self.add("QuantizeLinear", self.add("Div", states, scale), _ONE, _MIDDLE)
        results = []
        for weight, bias in map(self._parameters, parts):
            integers, steps = to_integers(weight)
            product = self.add(
                "MatMulIntegerToFloat", rounded, integers.T, _ONE, steps, _MIDDLE, domain=_FUSED
            )
            results.append(self.add("Add", self.add("Mul", product, scale), bias))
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
