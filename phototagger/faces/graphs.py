"""Reading the published ONNX files, and running rebuilt versions of them."""

import importlib.machinery
import importlib.util
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

# onnxruntime reports to its maker unless this is set before the import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from phototagger.common.arrays import Floats

Tensor = NDArray[Any]


def _file_format() -> Any:
    """ONNX's protobuf classes alone. Its package would take each worker 0.7 s to import, for unused number types."""
    package = importlib.util.find_spec("onnx")
    spec = package and importlib.machinery.PathFinder.find_spec("onnx.onnx_ml_pb2", package.submodule_search_locations)
    assert spec and spec.loader
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


_onnx = _file_format()
TYPE_CODES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7}
_TYPES = {code: name for name, code in TYPE_CODES.items()}


class Node(NamedTuple):
    operator: str
    inputs: Sequence[str]
    result: str
    attributes: dict[str, Any]  # as protobuf messages


class Graph:
    """Operators in running order, and their constants by name."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.constants: dict[str, Tensor] = {}

    @classmethod
    def published(cls, path: Path) -> "Graph":
        """The files keep their weights in quantised blocks; this expands them once instead of on every run."""
        source, graph = _onnx.ModelProto.FromString(path.read_bytes()).graph, cls()
        constants = graph.constants = {tensor.name: _to_array(tensor) for tensor in source.initializer}
        for node in source.node:
            if node.op_type == "DequantizeLinear":
                levels, scales, zeros = (constants.pop(name) for name in node.input)
                blocks = np.subtract(levels.reshape(*scales.shape, -1), zeros[..., None], dtype=np.float32)
                blocks *= scales[..., None]
                constants[node.output[0]] = blocks.reshape(levels.shape)
            elif node.op_type == "Reshape" and node.input[0] in constants:
                constants[node.output[0]] = constants[node.input[0]].reshape(constants[node.input[1]])
            else:
                graph.nodes.append(Node(node.op_type, node.input, node.output[0], {a.name: a for a in node.attribute}))
        return graph

    def add(self, operator: str, *inputs: str | Tensor | np.generic, like: Node | None = None, **numbers: int) -> str:
        """Appends an operator with the attributes of `like` and these, and returns the name of its result."""
        result = f"step{len(self.nodes)}"
        names = [value if isinstance(value, str) else f"{result}.{i}" for i, value in enumerate(inputs)]
        for name, value in zip(names, inputs, strict=True):
            if not isinstance(value, str):
                self.constants[name] = np.asarray(value)
        attributes = {name: _onnx.AttributeProto(name=name, type="INT", i=number) for name, number in numbers.items()}
        self.nodes.append(Node(operator, names, result, (like.attributes if like else {}) | attributes))
        return result

    def leading_to(self, results: Sequence[str]) -> list[Node]:
        wanted, kept = set(results), []
        for node in reversed(self.nodes):
            if node.result in wanted:
                wanted.update(node.inputs)
                kept.append(node)
        return kept[::-1]


def _to_array(tensor: Any) -> Tensor:
    kind = _TYPES[tensor.data_type]
    listed = tensor.float_data or tensor.int32_data or tensor.int64_data
    return (np.array(listed, kind) if listed else np.frombuffer(tensor.raw_data, kind)).reshape(tensor.dims)


class Network:
    """A graph ready to run on one core, on batches of pictures of any size."""

    def __init__(self, graph: Graph, source: str, results: Sequence[str]) -> None:
        model, nodes = _onnx.ModelProto(ir_version=10, opset_import=[{"version": 21}]), graph.leading_to(results)
        floats = {"tensor_type": {"elem_type": TYPE_CODES["float32"]}}
        pictures = model.graph.input.add(name=source, type=floats).type.tensor_type.shape.dim
        for size in ({"dim_param": "count"}, {"dim_value": 3}, {"dim_param": "height"}, {"dim_param": "width"}):
            pictures.add(**size)
        for name in results:
            model.graph.output.add(name=name, type=floats)
        for operator, inputs, result, attributes in nodes:
            model.graph.node.add(op_type=operator, input=inputs, output=[result], attribute=attributes.values())
        for name in {name for node in nodes for name in node.inputs} & graph.constants.keys():
            value = graph.constants[name]
            kind = TYPE_CODES[value.dtype.name]
            model.graph.initializer.add(name=name, dims=value.shape, data_type=kind, raw_data=value.tobytes())
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would keep a buffer for every picture size it has seen
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        self._source = source

    def run(self, pictures: Floats) -> list[Floats]:
        results: list[Floats] = self._session.run(None, {self._source: pictures})
        return results
