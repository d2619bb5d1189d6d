"""Judges whether what lies on the table is in focus."""

import cv2
import numpy as np

from vision.labels import Array

FINE, COARSE = 1.0, 2.5  # pixels of smoothing, under each of which an edge's slope is taken
STEEPEST = 200  # pixels that are judged. They fall on pips, ink and the rims of pieces
LEAST_SLOPE = 4.0  # grey levels a pixel, after coarse smoothing. A bare table has less
SOFT = 1.8  # pixels of blur. Sharp photographs measure up to 1.2
WINDOW, GLANCE = 160, 4  # pixels across the part that is judged, and between those looked at to find it


def blur(frame: Array) -> float | None:
    """The spread of the steepest edges, as a Gaussian's sigma in pixels. None when nothing is in view.

    An edge's slope goes as 1 / sqrt(blur² + smoothing²), so two smoothings give the blur whatever the contrast.
    """
    grey = _grey(_boldest_part(frame))
    fine, coarse = (_slopes(grey, smoothing).ravel() for smoothing in (FINE, COARSE))
    steepest = np.argpartition(fine, -min(STEEPEST, fine.size))[-STEEPEST:]
    if np.median(coarse[steepest]) < LEAST_SLOPE:
        return None
    ratio = float(np.median(fine[steepest] / np.maximum(coarse[steepest], 1e-3))) ** 2
    return float(np.sqrt(max(0, COARSE**2 - ratio * FINE**2) / max(ratio - 1, 1e-3)))


def _grey(image: Array) -> Array:
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).astype(np.float32)


def _boldest_part(frame: Array) -> Array:
    slopes = _slopes(_grey(frame[::GLANCE, ::GLANCE]), FINE)
    *_, boldest = cv2.minMaxLoc(cv2.blur(slopes, (WINDOW // GLANCE // 4,) * 2))
    x, y = (max(0, GLANCE * at - WINDOW // 2) for at in boldest)
    return frame[y : y + WINDOW, x : x + WINDOW]


def _slopes(grey: Array, smoothing: float) -> Array:
    smooth = cv2.GaussianBlur(grey, (0, 0), smoothing)
    return cv2.magnitude(*(cv2.Sobel(smooth, -1, dx, 1 - dx, scale=1 / 8) for dx in (0, 1)))
