"""The outline of something that has come to the table and that no network knows: a coin, or perhaps a piece."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.labels import Array
from vision.watch.boxes import Box
from vision.watch.pictures import LOG, Snapshot

SIDE = 64
ROUND = 0.03  # how far a coin's outline strays from an ellipse, on average, in radii


@dataclass(frozen=True)
class Outline:
    x: float
    y: float
    width: float
    length: float
    turn: float
    round: bool
    oblong: bool
    pale: bool  # lighter than the table, and darker in no colour


def outline(now: Snapshot, before: Snapshot, box: Box) -> Outline | None:
    """Of what has come to a part of the newest frame since an earlier picture. None for a shadow, or a gap left."""
    (x, y), width = np.subtract(box.middle, now.origin).tolist(), box.length * 1.4
    seen, was = (cv2.LUT(one.cut_thumb(x, y, width, SIDE), LOG) - one.light for one in (now, before))
    difference = cv2.GaussianBlur(seen - was, (5, 5), 0)
    light = difference.mean(2)
    strength = np.abs(difference).max(2)
    changed = strength > max(0.1, 0.4 * np.percentile(strength, 95))
    inside = _filled(changed)
    if inside is None:
        return None
    rim = cv2.morphologyEx(inside, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    if _edge(seen, rim) < _edge(was, rim) + 0.05:
        return None
    shade = (light < 0) & (np.ptp(difference, axis=2) < 0.04 - 0.15 * light)
    corners, step = cv2.boxPoints(cv2.minAreaRect(cv2.findNonZero(inside))), width / SIDE
    short, long = sorted((corners[1] - corners[0], corners[2] - corners[1]), key=np.linalg.norm)
    wide, tall = float(np.linalg.norm(short)), float(np.linalg.norm(long))
    dx, dy = ((corners.mean(0) - (SIDE - 1) / 2) * step).tolist()
    return Outline(
        x + dx,
        y + dy,
        wide * step,
        tall * step,
        float(np.arctan2(long[0], -long[1])),
        any(_round(one) for one in (inside, _filled(changed & ~shade), _filled(strength > 0.6 * strength.max()))),
        bool(0.55 < wide / tall < 0.86 and inside.sum() > 0.85 * wide * tall),
        bool(np.percentile(difference[inside > 0], 60, axis=0).min() > -0.1 and np.median(light[inside > 0]) > 0),
    )


def _filled(mask: Array) -> Array | None:
    """The mask's largest part with its gaps filled, if that is solid and ends within the box."""
    closed = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    contours = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not contours or cv2.contourArea(largest := max(contours, key=cv2.contourArea)) < SIDE**2 / 12:
        return None
    inside = cv2.fillConvexPoly(np.zeros_like(closed), cv2.convexHull(largest), 1)
    whole = not (inside[[0, -1]].any() or inside[:, [0, -1]].any())
    return inside if whole and cv2.contourArea(largest) > 0.7 * inside.sum() else None


def _edge(patch: Array, rim: Array) -> float:
    return float(cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)).max(2)[rim > 0].mean())


def _round(mask: Array | None) -> bool:
    if mask is None:
        return False
    points = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0][0]
    middle, axes, degrees = cv2.fitEllipse(points)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    unit = (points[:, 0] - middle) @ np.array([[cos, -sin], [sin, cos]]) / np.array(axes) * 2
    return bool(np.abs(np.hypot(*unit.T) - 1).mean() < ROUND)
