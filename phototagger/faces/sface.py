"""SFace, rebuilt to run in 8-bit integers.

The network is 27 blocks of convolution, batch normalisation and PReLU, then one dense layer. Each normalisation states
the mean and spread of its own output, which gives every channel an 8-bit scale without any calibration photos.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from phototagger.common.arrays import Floats, Pixels
from phototagger.faces.graphs import TYPE_CODES, Graph, Network, Node, Tensor

SIDE = 112
# Where SFace expects the eyes, the nose and the corners of the mouth.
TEMPLATE = np.array(
    [[38.2946, 51.6963], [73.5318, 51.5014], [56.0252, 71.7366], [41.5493, 92.3655], [70.7299, 92.2041]], np.float32
)
_SPREADS = 9.0  # of a channel, kept on each side of its mean: the tails are long
_BATCH = 4  # larger batches fall out of the processor's cache
_ONE, _ZERO = np.float32(1), np.uint8(128)


class SFace:
    def __init__(self, path: Path) -> None:
        published, graph = Graph.published(path), Graph()
        nodes, constants = published.nodes, published.constants
        flow = graph.add("QuantizeLinear", "pixels", _ONE, np.uint8(0))
        steps = np.full(3, 1 / 128, np.float32)  # the real value of one level of each channel
        for at in (i for i, node in enumerate(nodes) if node.operator == "Conv"):
            flow, steps = _add_block(graph, flow, steps, nodes[at : at + 3], constants)
        result = _add_dense(graph, flow, steps, nodes, constants)
        self._network = Network(graph, "pixels", [result])

    def embed(self, crops: Sequence[Pixels]) -> Floats:
        """128 values for each aligned RGB crop."""
        batches = (np.stack(crops[at : at + _BATCH]) for at in range(0, len(crops), _BATCH))
        return np.vstack([self._network.run(batch.transpose(0, 3, 1, 2).astype(np.float32))[0] for batch in batches])


def _affine(normalisation: Node, constants: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    spread, centre, mean, variance = (constants[name] for name in normalisation.inputs[1:])
    gain = spread / np.sqrt(variance + normalisation.attributes["epsilon"].f)
    return gain, centre - mean * gain


def _to_levels(weights: Tensor) -> tuple[Tensor, Tensor]:
    """Signed bytes, and the scale of each output channel.

    Without VNNI, x86 adds the products of neighbouring input channels in 16 bits, so no such pair may sum to over 128.
    """
    rows = weights.reshape(len(weights), -1)
    largest = np.maximum(rows.max(axis=1), -rows.min(axis=1))
    if weights.shape[1] % 2 == 0:
        largest = np.maximum(largest, np.abs(rows[:, ::2] + rows[:, 1::2]).max(axis=1))
    elif weights.shape[1] > 1:  # the first layer, where pairs straddle pixels
        largest = 2 * largest
    scales = np.maximum(largest / 127, 1e-6).astype(np.float32)
    return np.rint(rows / scales[:, None]).astype(np.int8).reshape(weights.shape), scales


def _add_convolution(graph: Graph, flow: str, weights: Tensor, bias: Tensor, like: Node | None, groups: int) -> str:
    levels, scales = _to_levels(weights)
    zeros, offsets = np.zeros(len(scales), np.int8), np.rint(bias / scales).astype(np.int32)
    inputs = flow, _ONE, _ZERO, levels, scales, zeros, _ONE, _ZERO, offsets
    return graph.add("QLinearConv", *inputs, like=like, group=groups)


def _add_block(
    graph: Graph, flow: str, steps: Tensor, block: Sequence[Node], constants: dict[str, Tensor]
) -> tuple[str, Tensor]:
    convolution, normalisation, activation = block
    groups = convolution.attributes["group"].i
    gain, bias = _affine(normalisation, constants)
    centre, variance = constants[normalisation.inputs[2]], constants[normalisation.inputs[4]]
    slopes = constants[activation.inputs[1]].ravel()

    reach = np.abs(centre) + _SPREADS * np.abs(gain) * np.sqrt(variance) + 1e-4
    # PReLU is max(x, slope * x) for slopes up to 1, and the same on the negated channel for those above.
    new_steps = np.where(slopes > 1, -slopes, 1) * reach / 127
    weights = constants[convolution.inputs[1]] * (gain / new_steps)[:, None, None, None]
    weights *= steps[:, None, None, None] if groups > 1 else steps[:, None, None]

    flow = _add_convolution(graph, flow, weights, bias / new_steps, convolution, groups)
    sloped = _add_convolution(graph, flow, slopes.reshape(-1, 1, 1, 1), np.zeros_like(slopes), None, len(slopes))
    return graph.add("Max", flow, sloped), new_steps


def _add_dense(graph: Graph, flow: str, steps: Tensor, nodes: list[Node], constants: dict[str, Tensor]) -> str:
    before, after = [_affine(node, constants) for node in nodes if node.operator == "BatchNormalization"][-2:]
    dense = next(node for node in nodes if node.operator == "Gemm")
    weights = constants[dense.inputs[1]].reshape(128, len(steps), -1)
    bias = constants[dense.inputs[2]] + (before[1] @ weights).sum(axis=1)
    weights *= (before[0] * steps)[:, None]
    levels, scales = _to_levels(weights.reshape(128, -1))
    sums = graph.add("MatMulInteger", graph.add("Flatten", flow), levels.T, _ZERO)
    scaled = graph.add("Mul", graph.add("Cast", sums, to=TYPE_CODES["float32"]), scales * after[0])
    return graph.add("Add", scaled, bias * after[0] + after[1])
