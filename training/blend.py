"""Averages a shipped network with the earlier copy that it grew from: python -m training.blend EARLIER.onnx."""

import argparse
from pathlib import Path

import onnx
from onnx.numpy_helper import from_array, to_array

from vision.detect.nets import WEIGHTS


def blend(earlier: Path, shipped: Path) -> None:
    before, after = onnx.load(earlier), onnx.load(shipped)
    for old, new in zip(before.graph.initializer, after.graph.initializer, strict=True):
        new.CopyFrom(from_array((to_array(old) + to_array(new)) / 2, new.name))
    onnx.save(after, shipped)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path, help="named as the network is, such as old/pointer.onnx")
    path = parser.parse_args().earlier
    blend(path, WEIGHTS / path.name)
