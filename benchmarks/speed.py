"""Times stills on one thread, as multiples of a yardstick: a program that prints MobileNetV2's milliseconds."""

import argparse
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from training import photos
from vision.detect import stills, teaching
from vision.detect.taught import MOST_A_VALUE, Taught
from vision.labels import values_of

ROUNDS = 4  # the yardstick is taken between them, since a shared machine's speed drifts


def full_set(kind: str, listed: list[photos.Photo]) -> Taught:
    """As many pictures as can be kept. Their names are arbitrary, since only the time is measured."""
    taught, singles = Taught(), [photo for photo in listed if photo.expect == kind][:12]
    pictures = [picture for photo in singles for picture in teaching.pictures(kind, photo.image())]
    for shape in {picture.shape for picture in pictures}:
        alike = [picture for picture in pictures if picture.shape == shape]
        for number, value in enumerate(values_of(kind) * MOST_A_VALUE):
            taught.add(kind, value, alike[number % len(alike)])
    taught.prepare(kind)
    return taught


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yardstick", type=Path)
    parser.add_argument("photos", type=Path, help="a folder of labelled photos")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    listed = [photo for photo in photos.listed(args.photos) if photo.expect == "cards" or len(photo.values) == 1]
    full = {kind: full_set(kind, listed) for kind in ("d20", "cards")}
    costs: dict[str, list[float]] = defaultdict(list)
    for start in range(ROUNDS):
        yardstick = float(subprocess.check_output([sys.executable, args.yardstick])) / 1000
        for photo in listed[start :: 2 * ROUNDS]:
            image, taken = photo.image(), []
            for taught in (None, full[photo.expect]) if photo.expect in full else (None,):
                started = time.process_time()
                stills.read(image, photo.expect, taught)
                taken.append(time.process_time() - started)
            costs["a still of cards" if photo.expect == "cards" else "a still of one die"].append(taken[0] / yardstick)
            costs[f"{photo.expect} taught, to untaught"] += [each / taken[0] for each in taken[1:]]
    print(f"{'':28}median  9 in 10")
    for name, each in sorted(costs.items()):
        if each:
            print(f"{name:28}" + "".join(f"{cost:6.2f}   " for cost in np.percentile(each, (50, 90))))


if __name__ == "__main__":
    main()
