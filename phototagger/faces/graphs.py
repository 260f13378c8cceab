"""Reading the published ONNX files, and running rebuilt versions of them."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

# onnxruntime reports to its maker unless this is set before the import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from phototagger.common.arrays import Floats

Tensor = NDArray[Any]


class Graph:
    """Operators in running order, and their constants by name."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, Tensor] = {}

    @classmethod
    def published(cls, path: Path) -> "Graph":
        """The files keep their weights in quantised blocks; this expands them once instead of on every run."""
        source, graph = onnx.load(path).graph, cls()
        constants = graph.constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in source.initializer}
        for node in source.node:
            if node.op_type == "DequantizeLinear":
                levels, scales, zeros = (constants.pop(name) for name in node.input)
                blocks = np.subtract(levels.reshape(*scales.shape, -1), zeros[..., None], dtype=np.float32)
                blocks *= scales[..., None]
                constants[node.output[0]] = blocks.reshape(levels.shape)
            elif node.op_type == "Reshape" and node.input[0] in constants:
                constants[node.output[0]] = constants[node.input[0]].reshape(constants[node.input[1]])
            else:
                graph.nodes.append(node)
        return graph

    def add(self, operator: str, *inputs: str | Tensor | np.generic, **attributes: Any) -> str:
        """Appends an operator, and returns the name of its result."""
        result = f"step{len(self.nodes)}"
        names = [value if isinstance(value, str) else f"{result}.{i}" for i, value in enumerate(inputs)]
        for name, value in zip(names, inputs, strict=True):
            if not isinstance(value, str):
                self.constants[name] = np.asarray(value)
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result


class Network:
    """A graph ready to run on one core, on batches of pictures of any size."""

    def __init__(self, graph: Graph, source: str, results: Sequence[str]) -> None:
        used = {name for node in graph.nodes for name in node.input}
        body = helper.make_graph(
            graph.nodes,
            "network",
            [helper.make_tensor_value_info(source, onnx.TensorProto.FLOAT, ["count", 3, "height", "width"])],
            [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in results],
            [numpy_helper.from_array(value, name) for name, value in graph.constants.items() if name in used],
        )
        model = helper.make_model(body, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would keep a buffer for every picture size it has seen
        # On x86 without VNNI, 8-bit sums saturate unless the runtime takes its slower, exact route.
        options.add_session_config_entry("session.x64quantprecision", "1")
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        self._source = source

    def run(self, pictures: Floats) -> list[Floats]:
        results: list[Floats] = self._session.run(None, {self._source: pictures})
        return results
