"""Averages a shipped network with the earlier copy that it grew from: python -m training.blend EARLIER."""

import argparse
import gzip
from pathlib import Path

import onnx
from onnx.numpy_helper import from_array, to_array

from training.export import ship
from vision.detect import nets


def blend(earlier: Path) -> None:
    name = earlier.name.partition(".")[0]
    before, after = map(onnx.load_from_string, (gzip.decompress(earlier.read_bytes()), nets.model(name)))
    for old, new in zip(before.graph.initializer, after.graph.initializer, strict=True):
        new.CopyFrom(from_array((to_array(old) + to_array(new)) / 2, new.name))
    ship(name, after)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path, help="named as the network is, such as old/pointer.onnx.gz")
    blend(parser.parse_args().earlier)
