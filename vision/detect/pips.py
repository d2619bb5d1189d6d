"""Reads a French-suited card that has no indices by its pips: their shape and colour, their number and their layout.

The ink is parted into blots in several ways, since stencilled pips fall into pieces and crowded ones run together.
A card is named only if, in one of those ways, every blot is accounted for.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from vision.detect import nets
from vision.detect.likeness import ink, unit
from vision.detect.oblongs import Oblong
from vision.labels import SUITS, Array

FILE = nets.WEIGHTS / "pips.png"  # a row of shapes for each of SUITS, and one of shapes that are no pips
TALL, RIM, SIDE = 200, 3, 24  # in pixels: the card, its edge, and one pip as it is compared
INKED = 0.3  # how far below the paper a pip is, at least
SMALLEST = 90  # pixels in a pip
SPECK = 0.35  # of a pip's area: a stain, a duty stamp or an index
ALIKE, LEAD = 0.8, 0.8  # a pip's least correlation with its suit, and the most of the next one's unlikeness it has
ASTRAY = 0.27  # how far a pip may be from its place, where the outermost are at 1
MOST_COVERED = 0.2  # of the card
PARTINGS = ((cv2.MORPH_CLOSE, 1), (cv2.MORPH_CLOSE, 3), (cv2.MORPH_CLOSE, 5), (cv2.MORPH_OPEN, 5))
# The heights of the pips down each side, and down the middle. A layout may also be the other way up.
_TWO, _THREE, _FOUR = (-1, 1), (-1, 0, 1), (-1, -1 / 3, 1 / 3, 1)
_COLUMNS: list[tuple[tuple[float, ...], tuple[float, ...]]] = [
    *(((), middle) for middle in ((0,), _TWO, _THREE)),
    *((_TWO, middle) for middle in ((), (0,))),
    *((_THREE, middle) for middle in ((), (-0.5,), (-0.5, 0.5), _THREE)),
    *((_FOUR, middle) for middle in ((), (0,), (-0.62, 0.62))),
]
LAYOUTS = [np.array([(x, y) for x in (-1, 1) for y in side] + [(0, y) for y in middle]) for side, middle in _COLUMNS]


@dataclass(frozen=True)
class _Blot:
    mask: Array  # over the whole card
    place: Array
    area: int
    likeness: Array  # to each row of FILE
    at_rim: bool


def shape_of(mask: Array) -> Array:
    """Stretched to fill a square, whatever its proportions."""
    x, y, width, height = cv2.boundingRect(mask)
    return cv2.resize(mask[y : y + height, x : x + width], (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _compared(shape: Array) -> Array:
    return unit(cv2.GaussianBlur(shape.astype(np.float32), (0, 0), 1, borderType=cv2.BORDER_CONSTANT).ravel())


@cache
def _shapes() -> Array:
    sheet = cv2.imdecode(np.frombuffer(FILE.read_bytes(), np.uint8), cv2.IMREAD_GRAYSCALE)
    assert sheet is not None
    rows = sheet.reshape(len(SUITS) + 1, SIDE, -1, SIDE).swapaxes(1, 2)
    return np.array([[_compared(way) for shape in row for way in (shape, shape[::-1])] for row in rows])


def _blots(mask: Array, how: int, size: int) -> list[_Blot]:
    """Parting decides only which ink belongs together. It would wear a spade into a club, so shapes are as printed."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(mask, how, disc))
    blots = []
    for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > SMALLEST * SPECK) + 1:
        (x, y, width, height, area), own = stats[label], (labels == label).view(np.uint8) * 255
        shape = _compared(shape_of(cv2.dilate(own, disc, iterations=2) * mask))
        likeness = (_shapes() @ shape).max(1) * (0.55 < width / height < 1.4 and area > SMALLEST)
        at_rim = min(x, y) == 0 or x + width == mask.shape[1] or y + height == len(mask)
        blots.append(_Blot(own > 0, np.array([x + width / 2, y + height / 2]), area, likeness, at_rim))
    return blots


def _suit(pips: list[_Blot], inked: Array) -> str | None:
    """Shape and colour must agree. Cups, coins and bells are of several colours."""
    core = cv2.erode(np.any([pip.mask for pip in pips], 0).view(np.uint8), np.ones((3, 3), np.uint8)) > 0
    blue, green, red = inked[core].T
    colours = {"HD": (red < 0.7 * green) & (green > 0.65 * blue), "SC": abs(red - green) < 0.22 * green}
    likeness = np.mean([pip.likeness for pip in pips], 0)
    (rival, own), suit = np.sort(likeness)[-2:], SUITS[likeness[:-1].argmax()]
    coloured = any(suit in suits and agreeing.mean() > 0.85 for suits, agreeing in colours.items())
    return suit if coloured and own > max(ALIKE, likeness[-1]) and 1 - own < LEAD * (1 - rival) else None


def _ranks(pips: list[_Blot], covered: Array) -> set[int]:
    """Of each layout in which every pip has a place, and every other place is covered."""
    half = np.array(covered.shape[::-1]) / 2
    places = np.array([pip.place for pip in pips]) - half
    reach = np.where((furthest := np.abs(places).max(0)) > 0.3 * half, furthest, 0.65 * half)
    ranks = set()
    for layout in (one * (1, way) for one in LAYOUTS for way in (1, -1)):
        near = np.abs(places[:, None] / reach - layout).max(2) < ASTRAY
        x, y = (layout * reach + half).astype(int).T
        if near.any(1).all() and near.sum(0).max() == 1 and (near.any(0) | covered[y, x]).all():
            ranks.add(len(layout))
    return ranks


def _named(blots: list[_Blot], inked: Array) -> str | None:
    likely = [one for one in blots if one.likeness[:-1].max() > ALIKE - 0.1]
    if not likely:
        return None
    # The middle of a card is the last part to be covered, and indices lie furthest from it.
    area = min(likely, key=lambda one: np.hypot(*(one.place - np.array(inked.shape[1::-1]) / 2))).area
    pips = [one for one in likely if 0.6 < one.area / area < 1.6]
    others = [one for one in blots if one.area > SPECK * area and not any(one is pip for pip in pips)]
    covered = np.any([np.zeros(inked.shape[:2], bool), *(one.mask for one in others)], 0)
    if covered.mean() > MOST_COVERED or not all(one.at_rim for one in others):
        return None
    reach = np.ones((round(area**0.5),) * 2, np.uint8)
    ranks, suit = _ranks(pips, cv2.dilate(covered.view(np.uint8), reach) > 0), _suit(pips, inked)
    if not suit or len(ranks) != 1 or (rank := ranks.pop()) > 1.5 * len(pips):
        return None
    return f"{'A' if rank == 1 else rank}{suit}"


def read(image: Array, card: Oblong) -> str | None:
    """None for a court, another kind of suit, or any doubt."""
    inked = ink(card.patch(image, (round(TALL * card.width / card.size), TALL))[RIM:-RIM, RIM:-RIM], TALL // 4)
    depth = inked.max(2)
    if not (depth > INKED).any():
        return None
    mask = (depth > max(INKED, 0.6 * np.median(depth[depth > INKED]))).view(np.uint8)
    names = {_named(_blots(mask, *parting), inked) for parting in PARTINGS} - {None}
    return names.pop() if len(names) == 1 else None
