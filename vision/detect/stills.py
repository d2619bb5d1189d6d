"""Reads a still of anything, and draws what was read on it."""

import cv2
import numpy as np

from vision import crops
from vision.detect import cards, dice
from vision.detect.taught import Taught
from vision.labels import Array
from vision.reading import Doubt, Reading, Request

DIM = 100  # when nothing in a picture is brighter than this, something may lie there unseen


def read(image: Array, kind: str, taught: Taught | None = None) -> Reading:
    reading = cards.read_cards(image, taught) if kind == "cards" else dice.read_dice(image, kind, taught)
    step = max(1, max(image.shape) // 200)
    if not reading.detections and np.percentile(image[::step, ::step].max(2), 99.5) < DIM:
        return Reading(Request(kind), (), Doubt.TOO_DIM)
    return reading


def annotated(image: Array, reading: Reading) -> Array:
    """A copy, 1200 pixels long, with a ring on each thing. What is unsure has a question mark."""
    zoom = 1200 / max(image.shape)
    page = crops.shrink(image, zoom)
    for thing in reading.detections:
        x, y, radius = round(thing.x * zoom), round(thing.y * zoom), round(thing.size * zoom * 0.62)
        label = f"{thing.value}{'?' if thing.doubt else ''}"
        for colour, width in (((0, 0, 0), 6), ((0, 160, 255) if thing.doubt else (80, 255, 80), 2)):
            cv2.circle(page, (x, y), radius, colour, width, cv2.LINE_AA)
            cv2.putText(
                page, label, (max(0, x - 20), max(30, y - radius - 8)), cv2.FONT_HERSHEY_SIMPLEX, 1, colour, width
            )
    return page
