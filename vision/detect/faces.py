"""Looks at a card's whole face: whether it bears a picture, and its name in a deck that has no indices."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision import crops
from vision.detect.finder import Spot
from vision.detect.likeness import ink, unit
from vision.detect.oblongs import uncovered
from vision.labels import FACE_SHAPE, Array
from vision.reading import Value

GUESS = 0.7  # the least correlation that is offered as a guess
ALIKE = 0.86  # the least that names a face,
LEAD = 0.6  # and the most of the next best face's unlikeness that it may have
FLAW = 0.17  # of the ink of its most inked part, the most by which any pip-sized part of it may differ
PART = (15, 15)
LEAST_SHOWN = 0.5  # of a face that other cards lie on
EITHER = 0.03  # small copies that correlate so nearly alike are both aligned
SHORTLIST = 5  # values
MARGIN = 1.125
TWISTS = (-0.2, 0, 0.2)  # with no index to go by, the finder may have a face this far askew


def face_patch(image: Array, face: Spot, margin: float = 1.0) -> Array:
    shape = round(FACE_SHAPE[0] * margin), round(FACE_SHAPE[1] * margin)
    return crops.cut(image, face.x, face.y, 1.05 * FACE_SHAPE[1] / face.size, shape, face.turn)[0]


def pictured(image: Array, face: Spot) -> bool:
    """Whether there is ink both above and below the middle, where an ace is bare."""
    inked = ink(face_patch(image, face)).max(2) > 0.2
    bands = np.array_split(np.array_split(inked, 3, axis=1)[1], 7)
    return bool(min(bands[1].mean(), bands[-2].mean()) > 0.15)


def _rough(inked: Array) -> Array:
    return cv2.pyrDown(cv2.pyrDown(inked))


def prepared(picture: Array) -> tuple[Array, Array]:
    """A taught face's ink, and a small copy of it."""
    inked = ink(picture)[4:-4, 4:-4].copy()
    return inked, _rough(inked)


def _aligned_likeness(taught: Array, seen: Array, shown: Array, place: tuple[int, int]) -> tuple[float, float]:
    """Their correlation, and their worst flaw. A seven correlates well with an eight, but lacks a pip in one place."""
    warp = np.array([[1, 0, place[0]], [0, 1, place[1]], [0, 0, 1]], np.float32)
    enough = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 1e-3)
    try:
        _, found = cv2.findTransformECC(taught.sum(2), seen.sum(2), warp, cv2.MOTION_HOMOGRAPHY, enough, shown, 3)
    except cv2.error:  # too unlike to align
        return 0.0, 1.0
    aligned, hidden = (
        cv2.warpPerspective(one, found, taught.shape[1::-1], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        for one in (seen, 1 - shown)
    )
    a, b = np.zeros((2, *taught.shape), np.float32)
    a[hidden == 0], b[hidden == 0] = (unit(one[hidden == 0].ravel()).reshape(-1, 3) for one in (aligned, taught))
    apart, inked = (cv2.blur(one.sum(2), PART).max() for one in ((a - b) ** 2, (a - a.min()) ** 2 + (b - b.min()) ** 2))
    return float((a * b).sum()), float(2 * apart / (inked + 1e-9))


def _correlations(taught: Array, seen: Array, shown: Array) -> Array:
    """Of each taught row with each that is seen, where that one is shown."""
    counts = shown.sum(1) + 1e-6
    seen = (seen - ((seen * shown).sum(1) / counts)[:, None]) * shown
    spreads = np.maximum(taught**2 @ shown.T - (taught @ shown.T) ** 2 / counts, 0) * (seen**2).sum(1)
    return taught @ seen.T / np.sqrt(spreads + 1e-9)


def name(image: Array, face: Spot, values: list[Value], taught: list[tuple[Array, Array]]) -> tuple[str, bool]:
    """The likeliest value or "", and whether the face matches that one alone, in every part.

    Shortlists by sliding small copies over the face, either way up, then aligns the few best exactly.
    """
    turned, mask = [replace(face, turn=face.turn + twist) for twist in TWISTS], uncovered(image, face)
    inks, masks = (
        [ink(face_patch(image, one, MARGIN)) for one in turned],
        [face_patch(mask, one, MARGIN) for one in turned],
    )
    inks, masks = ([*each, *(one[::-1, ::-1].copy() for one in each)] for each in (inks, masks))
    small = np.array([rough for _, rough in taught])
    windows, shown = (
        np.array([sliding_window_view(_rough(one), small.shape[1:])[:, :, 0] for one in each])
        for each in (inks, [np.dstack([one] * 3).astype(np.float32) for one in masks])
    )
    scores = _correlations(*(each.reshape(-1, small[0].size) for each in (small, windows, shown)))
    if masks[1].mean() < LEAST_SHOWN:
        return "", False
    likeness: dict[Value, tuple[float, float]] = {}
    for n in np.argsort(-scores.max(1)):
        if values[n] not in likeness and len(likeness) < SHORTLIST:
            halves = scores[n].reshape(2, -1)  # a small copy may not show which way up a nine is
            bests = (
                half.argmax() + up * len(half) for up, half in enumerate(halves) if half.max() > halves.max() - EITHER
            )
            places = (np.unravel_index(best, windows.shape[:3]) for best in bests)
            likeness[values[n]] = max(
                _aligned_likeness(taught[n][0], inks[way], masks[way], (4 * int(x), 4 * int(y))) for way, y, x in places
            )
    value = max(likeness, key=likeness.__getitem__)
    (second, _), (best, flaw) = sorted([(0.0, 1.0), *likeness.values()])[-2:]
    return str(value) * (best > GUESS), best > ALIKE and 1 - best < LEAD * (1 - second) and flaw < FLAW
