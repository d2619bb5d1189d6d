"""Follows a newly found piece back through the pictures before it."""

import math
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from vision.watch.pictures import Snapshot
from vision.watch.templates import CLOSE, MATCH, correlate

SIDE, PART = 12, 0.7  # so many pixels take in so much of a piece's width
EARLIER = 0.4  # seconds before a piece stopped, in which its place cannot be taken for bare table
CARRIED = 1.5  # widths that a piece travels without turning, if it is in a hand
MOST_EARLY = 6


class Approach:
    """Of a piece that lies in the last picture of `history`. `coming` is the pictures before it lay so."""

    def __init__(self, history: Sequence[Snapshot], x: float, y: float, size: float) -> None:
        self.now, self.x, self.y, self.size = history[-1], x, y, size
        self._look = self.now.cut_thumb(x, y, PART * size, SIDE)
        first = len(history) - 1
        while first and self._shows(history[first - 1]):
            first -= 1
        self.since, self.coming = history[first].t, history[:first]
        self.from_start = not first or self._shows(history[0])
        early = [one for one in history[1:first] if one.t < self.since - EARLIER]
        self.early = [history[0]] * (not self.from_start) + early[: -2 : 1 + len(early) // MOST_EARLY] + early[-2:]

    @cached_property
    def unturned(self) -> float:
        """Its correlation with the likest thing near it just before it stopped: high if it slid, low if it rolled."""
        return float(self._find(self.coming[-1], self.x, self.y, CARRIED)[0]) if self.coming else 0

    def _find(self, picture: Snapshot, x: float, y: float, widths: float) -> tuple[float, float, float]:
        step = PART * self.size / SIDE
        side = SIDE + 2 * round(widths * self.size / step)
        score, dx, dy = correlate(picture.cut_thumb(x, y, side * step, side), self._look)
        return score, x + dx * step, y + dy * step

    def _shows(self, picture: Snapshot, least: float = MATCH) -> bool:
        return self._find(picture, self.x, self.y, 0.15)[0] > least

    def familiar(self) -> bool:
        """Whether this very look was here some time before, and may merely have been uncovered."""
        return self.from_start or any(self._shows(picture, CLOSE) for picture in self.early)

    def came_unturned(self, others: Sequence[tuple[float, float, float]]) -> bool:
        """`others` are the middles and sizes of pieces that might be taken for it."""
        x, y, on_the_way = self.x, self.y, []
        for picture in self.coming[:-7:-1]:
            score, x, y = self._find(picture, x, y, 4)
            if score < MATCH or any(math.dist((x, y), other[:2]) < other[2] / 2 for other in others):
                return False
            away = math.dist((x, y), (self.x, self.y)) / self.size
            on_the_way += [score] * (away > CARRIED / 2)
            if away > CARRIED and max(score, fmean(on_the_way)) > CLOSE:
                return True
        return False
