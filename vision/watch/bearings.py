"""The direction from a card towards whoever laid it: up the arm, or back along its slide."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.watch.details import AROUND
from vision.watch.pictures import Snapshot

BEFORE, AFTER = 0.3, 0.15  # seconds about its coming to rest in which movement tells of it
PLAIN = 0.5  # of the mean of unit vectors, the length at which they agree on a direction
REACH = 3  # the power of its distance by which movement counts: an arm reaches far, where a stray hand stays near


def bearing(history: Sequence[Snapshot], x: float, y: float, length: float, since: float) -> int | None:
    """In degrees clockwise from the picture's top, for a card whose middle came to a place at a time.

    Going back in time, it takes the movement that touches the card, then what touched that, and so on.
    """
    trail, ways = np.zeros_like(history[-1].moving), []
    for picture in reversed([one for one in history if since - BEFORE < one.t < since + AFTER]):
        left, top = (picture.origin + (x, y)) * picture.zoom / 2
        radius = 0.6 * length * picture.zoom / 2
        cv2.circle(trail, (round(left), round(top)), round(radius), 1, -1)
        labels = cv2.connectedComponents(cv2.dilate(picture.moving, AROUND, iterations=2))[1]
        trail = (np.isin(labels, labels[trail > 0]) & (labels > 0)).view(np.uint8)
        rows, columns = np.nonzero(trail)
        offsets = (top - rows) + 1j * (columns - left)
        ways.append(offsets[np.abs(offsets) > radius])
    every = np.concatenate([np.zeros(0), *ways])
    way = np.average(every / np.abs(every), weights=np.abs(every) ** REACH) if len(every) else 0
    return round(float(np.angle(way, deg=True))) % 360 if abs(way) >= PLAIN else None
