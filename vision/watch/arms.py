"""What reaches in from the edge of a picture and is far larger than a die: an arm, a cup, or the shadow of one."""

import math

import cv2
import numpy as np

from vision.labels import Array
from vision.watch.boxes import Box
from vision.watch.details import AROUND, shifted
from vision.watch.pictures import LEVELS, History, Snapshot

HAND = 6  # a hand takes up so many times the room of a die, at least
LEAST, MOST = (2, 2, 5), (6, 6, 18)  # levels by which a hand differs from the table, in either hue or in brightness
SCATTER = 4  # between those, it differs by so many times what the table does from itself
REFRESH = 2.0  # seconds for which a picture of the table is used
AGES, CALMEST = range(12, 0, -1), 5  # seconds back to the pictures that may show the table, and how many are taken
_HUES = np.array([[1, -1, 0, 128], [0, -1, 1, 128], [1 / 3, 1 / 3, 1 / 3, 0]])


def _colours(picture: Snapshot) -> Array:
    """At a quarter of a thumbnail's size: two hues and the brightness, in the levels of a logarithm."""
    small = cv2.resize(picture.thumb, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    return cv2.transform(cv2.LUT(cv2.blur(small, (3, 3)), LEVELS), _HUES)


def _relit(colours: Array, like: Array) -> Array:
    """In the other picture's light, going by what most of the two differ by."""
    difference = cv2.subtract(like[::3, ::3], colours[::3, ::3], dtype=cv2.CV_16S).reshape(-1, 3)
    return cv2.add(colours, (*np.sort(difference, axis=0)[len(difference) // 2].tolist(), 0))


class Arms:
    """Tells them from the table, which is what most of the calmer old pictures show at each place."""

    def __init__(self, history: History) -> None:
        self._history, self._made = history, -math.inf
        self._table, self._origin = np.zeros(0), np.zeros(2)
        self._found: dict[Snapshot, tuple[Array, Array]] = {}

    def reach(self, picture: Snapshot, x: float, y: float, size: float) -> bool:
        """Whether one comes up to a piece that lies at a place on the table."""
        return self._at(picture, 0, x, y, size)

    def hide(self, picture: Snapshot, x: float, y: float, size: float) -> bool:
        """Whether one may lie over such a piece. Only the outline shows of a hand of the table's colour."""
        return self._at(picture, 1, x, y, size)

    def _at(self, picture: Snapshot, which: int, x: float, y: float, size: float) -> bool:
        if picture not in self._found:
            self._found = {one: rooms for one, rooms in self._found.items() if one in self._history.pictures}
            self._found[picture] = self._rooms(picture)
        zoom, box = picture.zoom / 4, Box.about(x + picture.origin[0], y + picture.origin[1], 0.6 * size)
        return bool(self._found[picture][which][box.slices(zoom)].max(initial=0) > HAND * (size * zoom) ** 2)

    def _rooms(self, picture: Snapshot) -> tuple[Array, Array]:
        """For each pixel, the room taken up by the arm that is there, and by the one whose outline takes it in."""
        colours = _colours(picture)
        table = shifted(self._bare_table(), (picture.origin - self._origin) * picture.zoom / 4, colours)
        table = _relit(table, colours)
        grain = cv2.min(*(cv2.morphologyEx(one, cv2.MORPH_GRADIENT, AROUND) for one in (table, colours)))
        difference = cv2.addWeighted(cv2.absdiff(colours, table), 1, grain, -0.5, 0)
        usual = np.sort(difference[::3, ::3].reshape(-1, 3), axis=0, kind="stable")
        limits = np.minimum(LEAST + SCATTER * usual[: len(usual) // 2].mean(0), MOST)
        alike = cv2.inRange(difference, (0, 0, 0), tuple(limits.tolist()))
        strange = cv2.resize(picture.strange * 255, alike.shape[::-1], interpolation=cv2.INTER_AREA)
        strange *= (
            cv2.extractChannel(cv2.morphologyEx(table, cv2.MORPH_GRADIENT, AROUND), 2) < LEAST[2]
        )  # on plain table
        mask = cv2.dilate(cv2.morphologyEx(~alike, cv2.MORPH_OPEN, AROUND) | strange, AROUND)
        arms, insides = np.zeros((2, *mask.shape), np.float32)
        for edge in sorted(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea):
            x, y, w, h = cv2.boundingRect(edge)
            if min(x, y) == 0 or x + w == mask.shape[1] or y + h == len(mask):
                hull = cv2.convexHull(edge)
                cv2.fillPoly(arms, [edge], cv2.contourArea(hull))
                cv2.fillConvexPoly(insides, hull, cv2.contourArea(hull))
        return arms, insides

    def _bare_table(self) -> Array:
        now = self._history.now
        if now.t - self._made > REFRESH:
            older = [self._history.ago(age) for age in AGES if age - 1 <= now.t - self._history.pictures[0].t]
            calmest = sorted(older, key=lambda one: cv2.countNonZero(one.strange))[
                : min(CALMEST, (len(older) + 1) // 2)
            ]
            light = _colours(now)
            aligned = (shifted(_colours(one), (now.origin - one.origin) * now.zoom / 4, light) for one in calmest)
            stack = np.sort([_relit(one, light) for one in aligned], axis=0, kind="stable")
            self._table, self._origin, self._made = stack[len(stack) // 2], now.origin, now.t
        return self._table
