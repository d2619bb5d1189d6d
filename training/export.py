"""Writes a checkpoint into the package as ONNX, once OpenCV is seen to agree with torch."""

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
import torch

from training.networks import build
from vision.detect.nets import WEIGHTS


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
    WEIGHTS.mkdir(exist_ok=True)
    partial = WEIGHTS / f"{name}.partial"
    partial.write_bytes(model.getvalue())
    partial.replace(WEIGHTS / f"{name}.onnx")
