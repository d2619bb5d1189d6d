"""How a piece looks, so that it can be found again without a network."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.labels import Array
from vision.watch.pictures import FLOOR, Snapshot

SIDE = 18  # pixels across the part of a piece that is kept
MATCH = 0.75  # the least correlation of a piece with itself,
LIKELY = 0.82  # the least when it is not where it was,
CLOSE = 0.87  # and one that leaves little doubt
TINT = 0.2  # how far one colour's logarithm may stray from another's
SHADING = 0.7
TURN = 0.22  # radians between the turns that are tried


@dataclass(frozen=True)
class Match:
    score: float
    x: float
    y: float
    turn: float


def _contrast(patch: Array) -> float:
    return sum(cv2.meanStdDev(patch)[1].flat)


def correlate(view: Array, patch: Array) -> tuple[float, float, float]:
    """The best score, and how far from the view's middle it is, in pixels. What is far fainter does not match."""
    middle = (len(view) - len(patch)) / 2
    if view.ndim == 3 and len(view) > 2 * len(patch):  # a wide search is three times as quick in grey
        _, dx, dy = correlate(*(cv2.cvtColor(one, cv2.COLOR_BGR2GRAY) for one in (view, patch)))
        return correlate(view[int(middle + dy) :, int(middle + dx) :][: len(patch), : len(patch)], patch)[0], dx, dy
    _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(view, patch, cv2.TM_CCOEFF_NORMED))
    found = _contrast(view[y : y + len(patch), x : x + len(patch)])
    return score if found > 0.2 * _contrast(patch) > 0 else 0, x - middle, y - middle


class Template:
    """The middle `part` of a piece's width. Outlines are left out, since all the faces of a die share one."""

    def __init__(self, picture: Snapshot, x: float, y: float, size: float, part: float) -> None:
        self.size, self._step = size, part * size / SIDE
        self.x, self.y, self._whole = x, y, self._view(picture, x, y, SIDE + 8)
        self.colour = self._colour_at(picture, x, y)

    def _colour_at(self, picture: Snapshot, x: float, y: float) -> Array:
        return np.log(np.array(cv2.mean(picture.cut_thumb(x, y, SIDE * self._step, 6))[:3]) + FLOOR) - picture.light

    def coloured_like(self, picture: Snapshot, match: Match) -> bool:
        difference = self._colour_at(picture, match.x, match.y) - self.colour
        return bool(np.ptp(difference) < TINT and abs(difference.mean()) < 2 * TINT)

    def _view(self, picture: Snapshot, x: float, y: float, side: int) -> Array:
        """Most of the shading is taken out: it is alike on every face, and a shadow or a lamp's band alters it."""
        view = cv2.GaussianBlur(picture.cut_grey(x, y, side * self._step, side), (3, 3), 0)
        return cv2.addWeighted(view, 0.5, cv2.blur(view, (9, 9)), -0.5 * SHADING, 128)

    def _turned(self, turn: float) -> Array:
        middle = (len(self._whole) - 1) / 2
        place = cv2.getRotationMatrix2D((middle, middle), np.degrees(turn), 1)
        place[:, 2] -= middle - (SIDE - 1) / 2
        return cv2.warpAffine(self._whole, place, (SIDE, SIDE))

    def score_in(self, picture: Snapshot) -> float:
        """Just where it was cut."""
        return self.find(picture, self.x, self.y, 0.15).score

    def find(self, picture: Snapshot, x: float, y: float, reach: float, turns: tuple[float, ...] = (0,)) -> Match:
        """The best match within `reach` widths of a place. Other turns are tried only if the first nearly matches."""
        view = self._view(picture, x, y, SIDE + 2 * round(reach * self.size / self._step))
        best = Match(-1, x, y, 0)
        for turn in turns:
            score, dx, dy = correlate(view, self._turned(turn))
            if score > best.score:
                best = Match(score, x + dx * self._step, y + dy * self._step, turn)
            if not MATCH / 2 < best.score < CLOSE:
                break
        return best

    def likeness(self, other: "Template", turn: float = 0) -> float:
        """The correlation of this, turned, with the other, allowing for a slight push."""
        if not 0.8 < self._step / other._step < 1.25:
            return 0
        return max(correlate(other._whole, self._turned(turn + more * TURN))[0] for more in (0, -1, 1))
