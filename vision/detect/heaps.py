"""Finds cards that lie on one another, as in a trick, where none has an outline of its own.

Each square corner in the picture is tried as a card's. Its rim then earns a mark at every pixel: for an edge, for
plain paper, where an edge may be faint or hidden, or against it for anything else.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import cv2
import numpy as np

from vision import crops
from vision.detect import oblongs
from vision.detect.finder import same
from vision.detect.oblongs import PROPORTIONS, Oblong
from vision.labels import Array

LONG = 120  # pixels along a card as it is sought,
SIDE = 480  # and along the picture while a card's size is not known
STRAIGHT, GAP = 14, 14  # pixels: the shortest side of a corner, and the most by which one that is rounded falls short
SQUARE = 0.15  # the most that the cosine of a corner's angle may be
MOST_EDGES, MOST_CORNERS = 200, 40
STEP = 3.5  # the least change across an edge, of 255
EDGE, PAPER, OTHER = 1.0, -0.15, -1.5  # the marks
TINT = 0.2  # how far paper strays from the paper in its corner, as a share of that
ALIKE = 0.06  # how far one card's size may seem from the next
OWN = 0.13  # the least mean mark of a card, but for the edges of better ones
STRAY = (0.012, 3)  # in cards, the area of paper beside a heap that may be of a card beneath it
PLAINLY = 0.2  # by how much the marks of a card that lies on another beat that one's, where they cross
WHOLLY, PARTLY = 0.85, 0.45  # mean marks: of a card that is surely of the right size, and of any that lies on top
UNLIKELY = -2  # the logarithm of the odds of being a face, below which a card is taken for a back
NEAR = 3  # pixels within which two rims are one
RIM = 4  # pixels outside a corner that are looked at
_SPECK = np.ones((3, 3), np.uint8)
_ACROSS = np.repeat(np.array([[-1], [0], [1]], np.float32) / 7, 7, 1)  # along a side, curved ink and noise cancel out


@dataclass(frozen=True, eq=False)
class Deck:
    """What a table's cards have in common."""

    width: float
    length: float
    paper: Array  # its colour

    @classmethod
    def of(cls, image: Array, card: Oblong) -> "Deck":
        paper = cv2.dilate(card.patch(image, (20, 30)), _SPECK)
        return cls(card.width, card.size, np.median(paper.reshape(-1, 3), axis=0))


@dataclass(frozen=True, eq=False)
class _Fit:
    card: Oblong
    rim: Array  # x and y
    marks: Array
    sides: int  # how many are mostly edge. The corner of a pale table has two

    def own(self, better: list["_Fit"]) -> float:
        """Its mean mark, but for where it runs along the rim of a better card, or beneath one."""
        counts = np.ones(len(self.rim))
        for other in better:
            depth = other.card.depth(self.rim)
            counts *= (depth < -NEAR) | (depth > NEAR) & self.lies_on(other)
        return float((self.marks * counts).mean())

    def lies_on(self, other: "_Fit") -> bool:
        """Whether its rim plainly does better where it runs through the other card, than that one's through it."""
        mine, its = (one.marks[two.card.depth(one.rim) > NEAR] for one, two in ((self, other), (other, self)))
        return bool(len(mine) and len(its) and mine.mean() > its.mean() + PLAINLY)


def _edges(image: Array, paper: Array | None) -> Array:
    """The ends of the longest straight ones. If the `paper` is known, they have it on one side."""
    lines = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, 0.8, 0.6, 1).detect(reduce(cv2.min, cv2.split(image)))[0]
    ends = np.zeros((0, 2, 2)) if lines is None else lines.reshape(-1, 2, 2)
    lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    if paper is not None:
        x, y = np.clip(ends.mean(1), 0, np.array(image.shape[1::-1]) - 1).astype(int).T
        lengths *= cv2.dilate(cv2.inRange(image, tuple(paper / 2), (255, 255, 255)), _SPECK, iterations=2)[y, x] > 0
    return ends[np.argsort(-lengths)[: min(MOST_EDGES, (lengths > STRAIGHT).sum())]]


def _corners(ends: Array) -> list[Array]:
    """Each as the transform from its own frame, whose axes run along its sides. The longest come first."""
    starts = np.concatenate([ends[:, 0], ends[:, 1]])
    sides = np.concatenate([ends[:, 1], ends[:, 0]]) - starts
    lengths = np.linalg.norm(sides, axis=1)
    ways = sides / lengths[:, None]
    sines = np.outer(ways[:, 0], ways[:, 1]) - np.outer(ways[:, 1], ways[:, 0])
    near = np.linalg.norm(starts[:, None] - starts, axis=2) < 1.5 * GAP
    found: list[Array] = []
    pairs = np.argwhere(near & (sines > np.sqrt(1 - SQUARE**2)))
    for one, other in sorted(pairs, key=lambda two: -lengths[two].prod()):
        run = np.linalg.solve(np.c_[ways[one], -ways[other]], starts[other] - starts[one])
        frame = np.c_[ways[one], ways[other], starts[one] + run[0] * ways[one]]
        if -GAP < run.min() and run.max() < RIM:
            found.append(frame)
    return found


def _inside(image: Array, frame: Array) -> Array:
    """The colour just within a corner."""
    place = frame @ np.array([[1, 0, 3], [0, 1, 3], [0, 0, 1]])
    return np.sort(cv2.warpAffine(image, place, (10, 10), flags=cv2.WARP_INVERSE_MAP).reshape(-1, 3), axis=0)[70]


def _of_paper(colours: Array, paper: Array, leeway: float) -> Array:
    shades = np.log((colours + 4.0) / (paper + 4))
    return (np.ptp(shades, axis=-1) < leeway / 2) & (np.abs(shades[..., 1]) < leeway)


def _marks(planes: Sequence[Array], paper: Array) -> tuple[Array, Array]:
    """For a side that runs along a row: with the card below it, and with the card above."""
    steps = reduce(cv2.max, (np.abs(cv2.filter2D(plane, cv2.CV_32F, _ACROSS)) for plane in planes))
    slant = cv2.blur(np.abs(cv2.Sobel(planes[1], cv2.CV_32F, 1, 0, ksize=1)), (7, 1))
    edges = cv2.dilate((steps > STEP + 1.5 * slant).view(np.uint8), np.ones((2, 1), np.uint8))
    marks = edges * np.float32(EDGE - OTHER)
    below, above = (cv2.max(marks, np.roll(paper, way, 0))[RIM:, RIM:] + OTHER for way in (-2, 2))
    return below, above


def _fits(image: Array, frame: Array, widths: range, lengths: range) -> list[_Fit]:
    """The best card with a corner there, lying each way."""
    place, side = frame @ np.array([[1, 0, -RIM], [0, 1, -RIM], [0, 0, 1]]), lengths.stop + 2 * RIM
    patch = cv2.warpAffine(
        image, place, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )
    tint = _inside(image, frame)
    paper = cv2.inRange(patch, tuple(tint * (1 - TINT)), tuple(tint * (1 + TINT))) * np.float32((PAPER - OTHER) / 255)
    top, bottom = _marks(cv2.split(patch), paper)
    left, right = _marks(cv2.split(cv2.transpose(patch)), cv2.transpose(paper))
    sums = (top[0].cumsum() + bottom.cumsum(1)) + (left[0].cumsum() + right.cumsum(1)).T  # by the far corner
    fits = []
    for across, down in ((widths, lengths), (lengths, widths)):
        xs, ys = np.meshgrid(across, down)
        shapes = np.minimum(xs, ys) / np.maximum(xs, ys)
        best = np.where((PROPORTIONS[0] < shapes) & (shapes < PROPORTIONS[1]), sums[ys, xs], -np.inf).argmax()
        x, y = int(xs.flat[best]), int(ys.flat[best])
        rim = np.c_[np.r_[:x, :x, np.repeat((0, x), y)], np.r_[np.repeat((0, y), x), :y, :y]]
        marks = np.concatenate(sides := [top[0, :x], bottom[y, :x], left[0, :y], right[x, :y]])
        along, other = frame[:, int(y > x)], frame[:, int(y <= x)]
        way = along + (other[::-1] * (1, -1)) * np.sign(along @ (other[::-1] * (1, -1)))
        middle, turn = (frame @ (x / 2, y / 2, 1)).tolist(), float(np.arctan2(way[0], -way[1]))
        card = Oblong(middle[0], middle[1], max(x, y), turn, float(marks.mean()), min(x, y))
        fits.append(_Fit(card, rim @ frame[:, :2].T + frame[:, 2], marks, sum(side.mean() > PARTLY for side in sides)))
    return fits


def _scaled(card: Oblong, by: float) -> Oblong:
    x, y = (card.x + 0.5) * by - 0.5, (card.y + 0.5) * by - 0.5
    return replace(card, x=x, y=y, size=card.size * by, width=card.width * by)


def _tried(image: Array, widths: range, lengths: range, most: int, paper: Array | None = None) -> list[_Fit]:
    corners = _corners(_edges(image, paper))
    frames = [frame for frame in corners if paper is None or _of_paper(_inside(image, frame), paper, 3 * TINT)]
    fits = (fit for frame in frames[:most] for fit in _fits(image, frame, widths, lengths))
    return sorted(fits, key=lambda fit: -fit.marks.sum())


def _of_any_size(image: Array) -> Oblong | None:
    zoom = SIDE / max(image.shape)
    fits = _tried(crops.shrink(image, zoom), range(20, SIDE // 2), range(40, SIDE // 2), MOST_CORNERS // 3)
    cards = (_scaled(fit.card, 1 / zoom) for fit in fits[:3] if fit.sides > 2 and fit.card.size < SIDE // 2 - NEAR)
    return next((card for card in cards if face_up(image, card)), None)


def face_up(image: Array, card: Oblong) -> bool:
    """Whether it may be. Nothing can be told of one that others lie on."""
    return bool(card.under) or (card.heat > PARTLY and oblongs.odds(image, card) > UNLIKELY)


def find(image: Array, deck: Deck) -> list[Oblong]:
    """Cards either way up. Those that lie on top come first."""
    zoom, leeway = LONG / deck.length, np.array([1 - ALIKE, 1 + ALIKE])
    widths, lengths = (range(*(side * zoom * leeway).round().astype(int)) for side in (deck.width, deck.length))
    kept: list[_Fit] = []
    for fit in _tried(crops.shrink(image, zoom), widths, lengths, MOST_CORNERS, deck.paper):
        if fit.marks.sum() > 0 and fit.own(kept) > OWN:
            kept.append(fit)
    cards = {fit: _scaled(fit.card, 1 / zoom) for fit in kept}
    heap = (replace(cards[fit], under=tuple(cards[top] for top in kept if top.lies_on(fit))) for fit in kept)
    return sorted(heap, key=lambda card: len(card.under))


def measured(image: Array, card: Oblong) -> Deck | None:
    """None unless it has four straight edges. The part of a card that shows above a hand can be oblong too."""
    deck = Deck.of(image, card)
    return deck if any(one.heat > WHOLLY and same(card, one, ALIKE) for one in find(image, deck)) else None


def merged(lone: list[Oblong], heaped: list[Oblong]) -> list[Oblong]:
    """An outline fits a card better than a corner does. But a neat heap has an outline too, and that is no card's."""
    cards = [
        next((one for one in lone if same(one, card, ALIKE) and one.size < 1.1 * card.size and not card.under), card)
        for card in heaped
    ]
    return [one for one in lone if not any(one.holds(card.x, card.y) for card in cards)] + cards


def in_a_still(image: Array) -> list[Oblong]:
    """Every card that lies face up, where their size is not known."""
    lone = oblongs.find(image)
    heaped = find(image, Deck.of(image, lone[0])) if lone else []
    if not any(card.heat > WHOLLY for card in heaped) and (card := _of_any_size(image)):
        heaped = find(image, Deck.of(image, card)) if not lone or card.size > lone[0].size / 2 else heaped
    return [card for card in merged(lone, heaped) if card in lone or face_up(image, card)]


def hide_more(image: Array, cards: list[Oblong]) -> bool:
    """Whether paper like theirs sticks out from under the cards."""
    deck, zoom = Deck.of(image, cards[0]), LONG / cards[0].size
    small, cards = crops.shrink(image, zoom), [_scaled(card, zoom) for card in cards]
    free = oblongs.uncovered(small, replace(cards[0], under=tuple(cards)))
    paper = free * _of_paper(cv2.morphologyEx(small, cv2.MORPH_CLOSE, _SPECK), deck.paper, TINT)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(paper, cv2.MORPH_OPEN, _SPECK))
    beside = np.setdiff1d(labels[cv2.erode(free, _SPECK) == 0], [0, *labels[[0, -1]].flat, *labels[:, [0, -1]].flat])
    return any(STRAY[0] < area / (cards[0].width * LONG) < STRAY[1] for area in stats[beside, cv2.CC_STAT_AREA])
