"""Reads real photos as a poor camera would spoil them. Asking more is fine; being sure and wrong is not."""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import cv2

from training import photos
from training.spoil import SPOILERS
from vision.detect import stills


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="of labelled photos")
    parser.add_argument("--every", type=int, default=1, help="spoil each photo in only one of so many ways, by turns")
    parser.add_argument("--misses", action="store_true", help="name each photo that is sure and wrong")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for number, photo in enumerate(photo for folder in args.folders for photo in photos.listed(folder)):
        image = photo.image()
        for name in [name for step, name in enumerate(SPOILERS) if (number + step) % args.every == 0]:
            reading = stills.read(SPOILERS[name](image), photo.expect)
            outcome = photo.outcome(reading)
            tally[name][outcome] += 1
            if args.misses and outcome == "wrong":
                print(name, photo.path, photo.values, "read as", reading.values, flush=True)
    for name in SPOILERS:
        print(f"{name:13}" + ", ".join(f"{tally[name][outcome]} {outcome}" for outcome in ("right", "asked", "wrong")))


if __name__ == "__main__":
    main()
