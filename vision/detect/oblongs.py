"""Finds whatever has a card's outline. The finder knows cards by their print, and passes over a deck unlike its own."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision import crops
from vision.detect import inspector
from vision.detect.finder import Spot
from vision.detect.likeness import ink
from vision.labels import FACE_SHAPE, Array

SIDE = 400  # pixels along the picture as it is searched,
SHORTEST = 32  # and along the smallest card in that
PROPORTIONS = (0.45, 0.82)  # a card's width over its length, from a Venetian one to a poker card seen at a slant
FILLED = 0.89  # of the rectangle round it, the least that a card fills. An oval fills 0.79
MOST = 60  # outlines that are inspected, from the largest down
LEVELS = 9  # at which each channel is cut
STEP = 5  # the least change across a card's edge, of 255
BARE, PAPER = 0.12, 4  # the share of plain paper that speaks neither for a face nor against, and that clue's weight
PLAIN, STRONG = 0.15, 0.45  # how far below the paper plain paper is at most, and strong ink at least
ASKEW = 0.025  # of a card's length, how far its edge and its shadow may be from where they are taken to be
PRINTED = 0.01  # the least share of strong ink on a face


@dataclass(frozen=True)
class Oblong(Spot):
    """`size` is its length."""

    width: float
    under: tuple["Oblong", ...] = ()  # the cards that lie on it

    def depth(self, points: Array) -> Array:
        """How far inside it each lies."""
        offsets = np.abs((points - (self.x, self.y)) @ crops.turning(self.turn).T)
        return ((self.width / 2, self.size / 2) - offsets).min(-1)

    def holds(self, x: float, y: float) -> bool:
        return bool(self.depth(np.array([x, y])) > 0)

    def patch(self, image: Array, shape: tuple[int, int]) -> Array:
        """Upright, and stretched to fill `shape`."""
        zoom = shape[1] / self.size
        return crops.cut(image, self.x, self.y, zoom, shape, self.turn, np.diag([shape[0] / self.width / zoom, 1]))[0]


def uncovered(image: Array, face: Spot) -> Array:
    """A mask over the picture of what no card hides of a face."""
    mask = np.ones(image.shape[:2], np.uint8)
    for top in face.under if isinstance(face, Oblong) else ():
        sides = np.add((top.width, top.size), 2 * ASKEW * top.size).tolist()
        corners = cv2.boxPoints(((float(top.x), float(top.y)), sides, float(np.degrees(top.turn))))
        cv2.fillConvexPoly(mask, corners.round().astype(np.int32), 0)
    return mask


def _contours(planes: list[Array]) -> Iterator[Array]:
    """Paper differs from a table in lightness or in tint, by a step of any height, or only by its edge's shadow."""
    masks = [cv2.dilate(cv2.Canny(cv2.merge(planes), 3 * STEP, 9 * STEP), np.ones((2, 2), np.uint8))]
    for plane in planes:
        low, high, *_ = cv2.minMaxLoc(plane)
        levels = np.linspace(low, high, int(min(LEVELS, (high - low) / STEP)) + 2)[1:-1]
        masks += [(plane > level).view(np.uint8) for level in levels]
    for mask in masks:
        found = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        yield from (one for one in found if len(one) > 2 * SHORTEST)


def _outlines(image: Array) -> list[Oblong]:
    """Those that lie wholly in view. Of two outlines of one thing, or a frame printed on a card, the outer is kept."""
    small = cv2.GaussianBlur(crops.shrink(image, min(1, SIDE / max(image.shape))), (3, 3), 0)
    planes = [cv2.min(cv2.min(small[..., 0], small[..., 1]), small[..., 2])]
    planes += [cv2.addWeighted(small[..., 2], 0.5, small[..., other], -0.5, 128) for other in (0, 1)]
    steps = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    zoom, found = image.shape[1] / small.shape[1], []
    for contour in _contours(planes):
        (x, y), sides, degrees = cv2.minAreaRect(hull := cv2.convexHull(contour))
        wide, tall = sorted(sides)
        filled = cv2.contourArea(hull) / (wide * tall + 1)
        if tall < SHORTEST or not PROPORTIONS[0] <= wide / tall <= PROPORTIONS[1] or filled < FILLED:
            continue
        inside = hull.min() > 0 and (hull.max((0, 1)) < np.array(small.shape[1::-1]) - 1).all()
        solid = cv2.contourArea(contour) > 0.7 * wide * tall
        if inside and solid and np.percentile(steps[contour[:, 0, 1], contour[:, 0, 0]].max(1), 25) >= STEP:
            turn = float(np.radians(degrees + 90 * (sides[0] > sides[1])))
            place = (x + 0.5) * zoom - 0.5, (y + 0.5) * zoom - 0.5
            found.append(Oblong(*place, tall * zoom, turn, filled, wide * zoom))
    kept: list[Oblong] = []
    for one in sorted(found, key=lambda one: -one.size):
        alike = [other for other in found if other.distance(one) < 0.1 * one.size and 0.9 < other.size / one.size <= 1]
        if not any(other.distance(one) < 0.1 * other.size and one.size > 0.6 * other.size for other in kept):
            kept.append(max(alike, key=lambda other: other.heat))
    return kept


def odds(image: Array, oblong: Oblong) -> float:
    """Their logarithm, that it is a face. The inspector knows only French suits, so print on plain paper counts too.

    A back is blank, or patterned all over.
    """
    inked = ink(oblong.patch(image, FACE_SHAPE)[5:-5, 5:-5], 31).max(2)
    paper = PAPER * float(np.log((inked < PLAIN).mean() / BARE + 0.01))
    return inspector.odds(image, oblong, "face") + (paper if (inked > STRONG).mean() > PRINTED else min(paper, 0))


def find(image: Array) -> list[Oblong]:
    """The cards that lie face up and apart, the likeliest first. A card outranks its own pips, and the mat under it."""
    each = {one: odds(image, one) for one in _outlines(image)[:MOST]}
    kept: list[Oblong] = []
    for one in sorted((one for one in each if each[one] > 0), key=lambda one: -each[one]):
        if not any(one.holds(other.x, other.y) or other.holds(one.x, one.y) for other in kept):
            kept.append(one)
    return kept
