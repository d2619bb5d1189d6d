"""Rebuilds a trainable network from the shipped weights, so that training can carry on without a checkpoint."""

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

ROW_NORM = 1.5  # about where Muon and its weight decay leave a filter
NORMS = (nn.BatchNorm1d, nn.BatchNorm2d)


@torch.no_grad()
def restore(network: nn.Module, model: bytes, inputs: Tensor) -> None:
    """Export folds each batch norm into its convolution. They are parted again by the statistics of `inputs`."""
    graph = onnx.load_from_string(model).graph
    stored = {tensor.name: torch.from_numpy(np.array(to_array(tensor))) for tensor in graph.initializer}
    nodes = iter(node for node in graph.node if node.op_type in ("Conv", "Gemm", "MatMul", "BatchNormalization"))
    folded: list[Tensor] = []

    def load(layer: nn.Module, given: tuple[Tensor]) -> None:
        if isinstance(layer, nn.BatchNorm2d):
            mean, variance = given[0].mean((0, 2, 3)), given[0].var((0, 2, 3))
            scale, bias = folded
            values = [scale * (variance + layer.eps).sqrt(), bias + scale * mean, mean, variance]
        else:
            node = next(nodes)
            values = [stored[name] for name in node.input[1:]]
            if node.op_type == "MatMul":
                values = [values[0].T]
            elif node.op_type == "Conv" and layer.bias is None:
                scale = values[0].flatten(1).norm(dim=1).clamp(min=1e-6) / ROW_NORM
                folded[:], values = [scale, values[1]], [values[0] / scale[:, None, None, None]]
        for target, value in zip(layer.state_dict().values(), values, strict=False):  # a norm also counts its batches
            target.copy_(value)

    # The file lists layers in the order in which they run, so each is loaded just as its turn comes.
    layers = [layer for layer in network.modules() if isinstance(layer, (nn.Conv2d, nn.Linear, *NORMS))]
    hooks = [layer.register_forward_pre_hook(load) for layer in layers]
    network.eval()(inputs)
    network.train()
    for hook in hooks:
        hook.remove()
