"""Writes a checkpoint into the package as ONNX, once OpenCV is seen to agree with torch."""

import gzip
import io
import warnings
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from onnx.numpy_helper import from_array, to_array

from potboy.store.atomic import replace_whole
from training.networks import build
from vision.detect import nets


def export(name: str, work: Path) -> None:
    network, (width, height) = build(name)
    network.load_state_dict(torch.load(work / f"{name}.pt"))
    network.eval()
    example, model = torch.randn(2, 3, height, width), io.BytesIO()
    free = {0: "n", 2: "height", 3: "width"} if name.endswith("finder") else {0: "n"}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracing exporter is deprecated, but it alone writes opset 13
        torch.onnx.export(
            network,
            (example,),
            model,
            input_names=["image"],
            opset_version=13,  # type: ignore[arg-type]
            dynamic_axes={"image": free},
            dynamo=False,
        )
    check = cv2.dnn.readNetFromONNX(np.frombuffer(model.getvalue(), np.uint8))
    check.setInput(example.numpy())
    np.testing.assert_allclose(check.forward(), network(example).detach().numpy(), atol=0.02, rtol=0.01)
    ship(name, onnx.load_from_string(model.getvalue()))


def ship(name: str, model: onnx.ModelProto) -> None:
    """OpenCV 4.6 reads no 16-bit weights. Rounded to 16 bits and compressed, 32-bit ones take as little room."""
    for tensor in model.graph.initializer:
        if len(tensor.dims) > 1:
            rounded = torch.tensor(to_array(tensor)).bfloat16().float()
            tensor.CopyFrom(from_array(rounded.numpy(), tensor.name))
    replace_whole(nets.file(name), gzip.compress(model.SerializeToString(), 6, mtime=0))
