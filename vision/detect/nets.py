"""Runs the shipped networks."""

import gzip
import threading
from pathlib import Path

import cv2
import numpy as np

from vision.labels import Array

WEIGHTS = Path(__file__).parent / "weights"
_loaded: dict[str, cv2.dnn.Net] = {}
_lock = threading.Lock()  # a Net holds its input, so two threads cannot share one


def file(name: str) -> Path:
    return WEIGHTS / f"{name}.onnx.gz"


def model(name: str) -> bytes:
    return gzip.decompress(file(name).read_bytes())


def load(name: str) -> cv2.dnn.Net:
    if name not in _loaded:
        _loaded[name] = cv2.dnn.readNetFromONNX(np.frombuffer(model(name), np.uint8))
    return _loaded[name]


def run(name: str, batch: Array, most: int = 32) -> Array:
    """A network's output for an NCHW batch, taken `most` at a time to bound memory."""
    outputs = []
    with _lock:
        net = load(name)
        for start in range(0, len(batch), most):
            net.setInput(np.ascontiguousarray(batch[start : start + most]))
            outputs.append(net.forward().copy())
    return np.concatenate(outputs)
