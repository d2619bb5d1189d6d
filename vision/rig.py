"""Checks of the camera's view: light, focus, the size of a die, a mirror, and whether it has been knocked."""

from enum import Enum, auto

import cv2
import numpy as np

from vision import crops
from vision.detect import dice, indices
from vision.detect.pose import CameraPose
from vision.labels import SIGNS, Array

LEAST_DIE = 60  # pixels across
LEAST_LIGHT, MOST_GLARE = 60, 0.15
KNOCK = 0.04  # of the picture's width
Area = tuple[float, float, float, float]  # left, top, right and bottom, from 0 to 1


class Light(Enum):
    GOOD = auto()
    DARK = auto()
    GLARING = auto()


def playing_area(frame: Array, area: Area) -> Array:
    h, w = frame.shape[:2]
    return frame[int(area[1] * h) : max(int(area[3] * h), 1), int(area[0] * w) : max(int(area[2] * w), 1)]


def light(frame: Array) -> Light:
    bright = frame[::8, ::8].max(2)
    if np.percentile(bright, 99) < LEAST_LIGHT:
        return Light.DARK
    return Light.GLARING if (bright > 252).mean() > MOST_GLARE else Light.GOOD


def sharpness(frame: Array) -> int:
    """Higher is sharper. It compares only views of one scene."""
    grey = cv2.GaussianBlur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (0, 0), 1)
    edges = np.abs(cv2.Laplacian(grey, cv2.CV_16S, ksize=3)[::2, ::2])
    return round(100 * float(np.percentile(edges, 99.9)) / (float(np.percentile(grey[::8, ::8], 99)) + 10))


def die_size(frame: Array) -> int | None:
    """In pixels across, if one is in view."""
    found = [one for one in dice.sight_dice(frame) if dice.likelihood(one, []) > 0.5]
    return round(found[0].spot.size) if found else None


def mirrored(frame: Array) -> bool | None:
    """Whether the numerals and letters in view read backwards. None if they cannot tell, as an 8 or pips cannot."""
    backwards, forwards = _backwards(frame), _backwards(cv2.flip(frame, 1))
    return backwards > forwards if abs(backwards - forwards) > 0.6 else None


def _backwards(frame: Array) -> float:
    """About how many indices and dice are seen as in a mirror."""
    read = indices.read(frame, indices.search(frame)[0])
    return float(
        sum(index.signs[SIGNS.index("mirrored")] for index in read if index.spot.heat > 0.4)
        + sum(die.presence * die.mirrored for die in dice.read_all(frame, "d20", CameraPose()))
    )


class Aim:
    """Notices when the whole view has shifted from where it was first seen."""

    def __init__(self) -> None:
        self._home: Array | None = None
        self._doubts = 0

    def knocked(self, frame: Array) -> bool:
        """True once for each knock. Call it with still frames."""
        small = cv2.cvtColor(crops.shrink(frame, 160 / frame.shape[1]), cv2.COLOR_BGR2GRAY)
        now = np.log(small.astype(np.float32) + 14)
        # Clipping gives the table's grain as much say as a bright card that has merely been pushed.
        now = np.clip(now - cv2.GaussianBlur(now, (0, 0), 3), -0.03, 0.03)
        if self._home is None or self._home.shape != now.shape:
            self._home = now
        shift, strength = cv2.phaseCorrelate(self._home.copy(), now.copy())
        self._doubts = self._doubts + 1 if strength > 0.25 and np.hypot(*shift) > KNOCK * 160 else 0
        if self._doubts < 2:
            return False
        self._home, self._doubts = now, 0
        return True
