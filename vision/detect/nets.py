"""Runs the shipped networks: in onnxruntime where that is installed, since it is quicker, and otherwise in OpenCV."""

import gzip
import threading
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path

import cv2
import numpy as np

from vision.labels import Array

WEIGHTS = Path(__file__).parent / "weights"
Network = Callable[[Array], Array]
_lock = threading.Lock()  # OpenCV's network holds its input, so two threads cannot share one


def file(name: str) -> Path:
    return WEIGHTS / f"{name}.onnx.gz"


def model(name: str) -> bytes:
    return gzip.decompress(file(name).read_bytes())


def in_opencv(onnx: bytes) -> Network:
    net = cv2.dnn.readNetFromONNX(np.frombuffer(onnx, np.uint8))

    def forward(batch: Array) -> Array:
        net.setInput(batch)
        return net.forward().copy()

    return forward


def in_onnxruntime(onnx: bytes) -> Network:
    """On as many threads as OpenCV has been given."""
    runtime = import_module("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = cv2.getNumThreads()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # they would keep the largest picture's memory
    session = runtime.InferenceSession(onnx, options, providers=["CPUExecutionProvider"])
    name = session.get_inputs()[0].name
    return lambda batch: session.run(None, {name: batch})[0]


@cache
def load(name: str) -> Network:
    try:
        return in_onnxruntime(model(name))
    except ImportError:
        return in_opencv(model(name))


def run(name: str, batch: Array, most: int = 32) -> Array:
    """A network's output for an NCHW batch, taken `most` at a time to bound memory."""
    with _lock:
        parts = (np.ascontiguousarray(batch[start : start + most], np.float32) for start in range(0, len(batch), most))
        return np.concatenate([load(name)(part) for part in parts])
