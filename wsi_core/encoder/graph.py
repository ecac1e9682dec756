"""Writing a checkpoint's layers for `Layers`: an ONNX graph a matrix, and the rest in one file."""

from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import save_file

from wsi_core.encoder.checkpoint import Checkpoint, to_integers
from wsi_core.encoder.layers import MATRICES, PARAMETERS, TRIAL, TRIAL_WIDTH


def save_layers(checkpoint: Checkpoint, folder: Path) -> None:
    weights = checkpoint.weights
    parameters = {name: values for name, values in weights.items() if "norm." in name.lower()}
    for layer in range(checkpoint.layers):
        for name in MATRICES:
            matrix, bias = (_part(checkpoint, layer, name, kind) for kind in ("weight", "bias"))
            integers, steps = to_integers(matrix)
            (folder / f"{layer}.{name}.onnx").write_bytes(_product_graph(integers))
            parameters |= {f"{layer}.{name}.steps": steps, f"{layer}.{name}.bias": bias}
    save_file(parameters, folder / PARAMETERS)
    (folder / TRIAL).write_bytes(_product_graph(np.full((TRIAL_WIDTH, TRIAL_WIDTH), 127, np.int8)))


def _part(checkpoint: Checkpoint, layer: int, name: str, kind: str) -> np.ndarray:
    if name != "projected":
        return checkpoint.weights[f"{layer}.{name}.{kind}"]
    query, key, value = (_part(checkpoint, layer, own, kind) for own in ("query", "key", "value"))
    return np.concatenate([query * (checkpoint.heads / len(query)) ** 0.5, key, value])


def _product_graph(integers: np.ndarray) -> bytes:
    constants = {
        "weights": integers.T,
        "middle": np.array(128, np.uint8),
        "zero": np.array(0, np.int8),
    }
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["rounded", *constants], ["products"])],
        "product",
        [helper.make_tensor_value_info("rounded", TensorProto.UINT8, None)],
        [helper.make_tensor_value_info("products", TensorProto.INT32, None)],
        [numpy_helper.from_array(values, name) for name, values in constants.items()],
    )
    opsets = [helper.make_opsetid("", 18)]
    return helper.make_model(graph, ir_version=10, opset_imports=opsets).SerializeToString()
