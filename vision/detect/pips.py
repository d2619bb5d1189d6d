"""Reads a French-suited card that has no indices by its pips: their shape and colour, their number and their layout.

The ink is parted into blots in several ways, since stencilled pips fall into pieces and crowded ones run together.
A card is named only if, in one of those ways, every blot is accounted for.
"""

from dataclasses import dataclass
from functools import cache, reduce

import cv2
import numpy as np

from vision.detect import nets
from vision.detect.likeness import ink, unit
from vision.detect.oblongs import Oblong, uncovered
from vision.labels import SUITS, Array

FILE = nets.WEIGHTS / "pips.png"  # a row of shapes for each of SUITS, and one of shapes that are no pips
TALL, RIM, SIDE = 200, 3, 24  # in pixels: the card, its edge, and one pip as it is compared
INKED = 0.3  # how far below the paper a pip is, at least
SMALLEST = 90  # pixels in a pip
SPECK = 0.35  # of a pip's area: a stain, a duty stamp or an index
ALIKE, LEAD = 0.8, 0.7  # a pip's least correlation with its suit, and the most of the next one's unlikeness it has
FOOT = 0.35  # how much the foot of a pip counts beside its head
ASTRAY = 0.27  # how far a pip may be from its place, where the outermost are at 1
MOST_COVERED = 0.2  # of the card
FIGURE = 0.6  # of a court's length, the least that its figure has
CORNER = (0.3, 0.45)  # how far out its pip lies, where the edges are at 1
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
    """Stems differ from deck to deck, and it is the head that tells a spade from a club."""
    soft = cv2.GaussianBlur(shape.astype(np.float32), (0, 0), 1, borderType=cv2.BORDER_CONSTANT)
    return unit(((soft - 128) * np.interp(range(SIDE), (0.4 * SIDE, 0.8 * SIDE), (1, FOOT))[:, None]).ravel())


@cache
def _shapes() -> Array:
    sheet = cv2.imdecode(np.frombuffer(FILE.read_bytes(), np.uint8), cv2.IMREAD_GRAYSCALE)
    assert sheet is not None
    rows = sheet.reshape(len(SUITS) + 1, SIDE, -1, SIDE).swapaxes(1, 2)
    return np.array([[_compared(shape) for shape in row] for row in rows])


def _blots(mask: Array, rim: Array, how: int, size: int) -> list[_Blot]:
    """Parting decides only which ink belongs together. It would wear a spade into a club, so shapes are as printed."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(mask, how, disc))
    blots = []
    for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > SMALLEST * SPECK) + 1:
        (x, y, width, height, area), own = stats[label], labels == label
        near = np.s_[max(0, y - size) : y + height + size, max(0, x - size) : x + width + size]
        shape = shape_of(cv2.dilate(own[near] * np.uint8(255), disc, iterations=2) * mask[near])
        likeness = (_shapes() @ np.c_[_compared(shape), _compared(shape[::-1])]).max((1, 2)) * (
            0.55 < width / height < 1.4 and area > SMALLEST
        )
        blots.append(_Blot(own, np.array([x + width / 2, y + height / 2]), area, likeness, (rim & own).any()))
    return blots


def _colours(inked: Array) -> dict[str, Array]:
    """Where the ink is that of the red suits, and of the black."""
    blue, green, red = np.moveaxis(inked, -1, 0)
    return {"HD": (red < 0.7 * green) & (green > 0.65 * blue), "SC": abs(red - green) < 0.22 * green}


def _suit(pips: list[_Blot], inked: Array) -> str | None:
    """Shape and colour must agree. Cups, coins and bells are of several colours."""
    core = cv2.erode(np.any([pip.mask for pip in pips], 0).view(np.uint8), np.ones((3, 3), np.uint8)) > 0
    likeness = np.mean([pip.likeness for pip in pips], 0)
    (rival, own), suit = np.sort(likeness)[-2:], SUITS[likeness[:-1].argmax()]
    coloured = any(suit in suits and agreeing.mean() > 0.85 for suits, agreeing in _colours(inked[core]).items())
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


def _named(blots: list[_Blot], inked: Array, hidden: Array) -> str | None:
    likely = [one for one in blots if one.likeness[:-1].max() > ALIKE - 0.1]
    if not likely:
        return None
    # The middle of a card is the last part to be covered, and indices lie furthest from it.
    area = min(likely, key=lambda one: np.hypot(*(one.place - np.array(inked.shape[1::-1]) / 2))).area
    pips = [one for one in likely if 0.6 < one.area / area < 1.6]
    others = [one for one in blots if one.area > SPECK * area and not any(one is pip for pip in pips)]
    covered = np.any([hidden, *(one.mask for one in others)], 0)
    if covered.mean() > MOST_COVERED or not all(one.at_rim for one in others):
        return None
    reach = np.ones((round(area**0.5),) * 2, np.uint8)
    ranks, suit = _ranks(pips, cv2.dilate(covered.view(np.uint8), reach) > 0), _suit(pips, inked)
    if not suit or len(ranks) != 1 or (rank := ranks.pop()) > 1.5 * len(pips):
        return None
    return f"{'A' if rank == 1 else rank}{suit}"


def _court(mask: Array, inked: Array, rim: Array) -> str | None:
    """A court has a figure in its middle, and a pip towards a corner. Only its colour may part that from the rest."""
    half = np.array(inked.shape[1::-1]) / 2
    stats = cv2.connectedComponentsWithStats(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)))[2]
    x, _, width, height, _ = stats[1 + stats[1:, cv2.CC_STAT_AREA].argmax()]
    if height < FIGURE * len(mask) or not x < half[0] < x + width:
        return None
    inks = (mask * colour for colour in _colours(inked).values())
    blots = (blot for one in inks for parting in PARTINGS[1:] for blot in _blots(one, rim, *parting))
    corners = (one for one in blots if (np.abs(one.place / half - 1) > CORNER).all() and one.area > 2 * SMALLEST)
    pips = {(suit, *(one.place > half)) for one in corners if (suit := _suit([one], inked))}
    suits = {suit for suit, _, _ in pips}
    return suits.pop() if len(suits) == 1 and len(pips) <= 2 else None


def read(image: Array, card: Oblong) -> str | None:
    """The card, or only the suit of a court. None for another kind of suit, or any doubt."""
    shape = round(TALL * card.width / card.size), TALL
    patch, shown = (card.patch(one, shape)[RIM:-RIM, RIM:-RIM] for one in (image, uncovered(image, card)))
    inked, rim = ink(patch, TALL // 4), cv2.erode(shown, np.ones((3, 3), np.uint8), borderValue=0) == 0
    depth = reduce(cv2.max, cv2.split(inked)) * shown
    if not (depth > INKED).any():
        return None
    mask = (depth > max(INKED, 0.6 * np.median(depth[depth > INKED]))).view(np.uint8)
    names = {_named(_blots(mask, rim, *parting), inked, shown == 0) for parting in PARTINGS} - {None}
    if not names and not card.under:
        return _court(mask, inked, rim)
    return names.pop() if len(names) == 1 else None
