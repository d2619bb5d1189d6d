"""Copies a folder of labelled photos as they would look by candlelight, for the scorer: candlelight PHOTOS COPY."""

import shutil
import sys
from pathlib import Path

import cv2
import numpy as np

from training import photos
from training.render.camera import candlelit

if __name__ == "__main__":
    source, copy = map(Path, sys.argv[1:3])
    rng = np.random.default_rng(0)
    for photo in photos.listed(source):
        target = copy / photo.path.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(target), candlelit(rng, photo.image()))
    shutil.copyfile(source / "labels.jsonl", copy / "labels.jsonl")
