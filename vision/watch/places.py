"""Compares a piece's place with its own past: how the piece came, whether anything touches it, and when it has gone."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.labels import Array
from vision.track.evidence import Sight
from vision.watch.looks import CLOSE, MATCH, correlate
from vision.watch.pictures import FLOOR, Picture

SIDE, WIDTHS = 20, 2.4  # a place is so many pixels, and so many of its piece's widths, across
_GRID = (np.arange(SIDE) - (SIDE - 1) / 2) * WIDTHS / SIDE
_AWAY = np.hypot(_GRID, _GRID[:, None]).ravel()
_CORE = _AWAY < 0.38
CORE, RING = (_CORE / _CORE.sum()).astype(np.float32), (_AWAY > 0.65) & (_AWAY < 1.2)
BRIGHTER, TINTED = 0.14, 0.035  # a change of log brightness that counts, and one of hue, in radians
NOISE = 2.0  # levels, which count for more in the dark
BANDS = 0.25  # how much brighter a lamp's flicker may make a place than the rest of the picture
RELIT = 0.6  # pictures whose light differs by more say nothing about each other
FREE, OPEN = 0.87, 0.68  # of the ring that is table: when nothing touches a piece, and when nothing covers it
UNTOUCHED = 0.97  # and when it is plainly as it was
EARLIER = 0.4  # seconds before a piece stopped, in which its place cannot be taken for bare table
CARRIED = 1.5  # widths that a piece travels without changing its look, if it is in a hand
MOST_BEFORE = 8
Disc = tuple[float, float, float]
_AROUND = np.ones((3, 3), np.uint8)


def _compare(now: Array, then: Array, ring: Array) -> tuple[Array, Array]:
    """For each earlier patch and each pixel: whether it is the same, and whether it is that or merely shaded."""
    light = now[3] - then[:, 3]
    around = light[:, ring > 0]
    light = np.abs(light - np.clip(np.sort(around)[:, around.shape[1] // 2, None], -BANDS, BANDS))
    tint = np.sqrt(np.square(now[:3] - then[:, :3]).sum(1))
    grain = np.minimum(now[4], then[:, 4])
    tint -= NOISE * np.exp(-np.minimum(now[3], then[:, 3]))
    same = (light < BRIGHTER + grain) & (tint < TINTED + grain / 3)
    return same, same | (tint < TINTED + 0.07 * light)


class Place:
    """Where a piece was found at rest, in the last of `history`. `others` are pieces that may lie beside it.

    A `loose` piece has table around it, as a die has and a card's index has not. `occupied` is when a piece was
    last seen there: if that was only just now, this one is more likely it, part hidden, than one that has landed.
    """

    def __init__(
        self, history: Sequence[Picture], disc: Disc, others: list[Disc], loose: bool, occupied: float, doubtful: bool
    ) -> None:
        self.x, self.y, self.size = x, y, size = disc
        self._light, self._loose = history[-1].light, loose
        self._rest, ring = self._patch(history[-1]), self._ring(others)
        look = history[-1].cut_thumb(x, y, 0.9 * size, 12)
        first = len(history) - 1
        while first and self._find(look, history[first - 1], x, y, 2)[0] > MATCH:
            first -= 1
        self.since = history[first].t
        from_start = not first or self._find(look, history[0], x, y, 2)[0] > MATCH
        early = [one for one in history[1:first] if one.t < self.since - EARLIER]
        past = [history[0], *early[: -2 : 1 + len(early) // 12], *early[-2:], history[max(0, first - 1)]]
        self.familiar = doubtful and any(self._find(look, one, x, y, 2)[0] > CLOSE for one in past[:-1])
        patches = np.array([self._patch(one) for one in past])
        same, table = _compare(self._rest, patches, ring)
        absent = (same @ CORE < FREE) & [self._comparable(one) for one in past] & bool(first)
        absent[0] &= not from_start
        unlike = absent.copy()
        self.old = from_start and not (absent & (same @ ring > FREE)).any()
        self._carried = loose and self._came_unturned(look, history[: first + 1])
        around = same @ ring
        absent[:-1] &= (around[:-1] > around[:-1].max() - (1 - FREE)) | (not loose)
        self.landed = loose and bool(absent[-1]) and not self._carried and occupied < self.since - EARLIER / 2
        if self.landed:  # a moment before, its place was empty, or it was there with nothing reaching in to it
            outer = np.where(_AWAY > 0.95, ring, 0)
            empty = _compare(patches[-1], patches[:-1][absent[:-1]], ring)[0] @ CORE > OPEN
            self.landed = bool(table[-1] @ outer > FREE * outer.sum() or (table[-1] @ ring > OPEN and empty.any()))
        self._free = self.old or self.landed or not loose
        if not loose:
            absent[1:] &= _table_coloured(patches[1:], self._light)
        elif not self.landed:
            absent = unlike
        self._before = _unlike_each_other(patches[:-1][absent[:-1]])
        if self.old:  # what lies under it can only be guessed
            self._before = np.where(_AWAY < 0.65, np.median(self._rest[:, ring > 0], axis=1)[:, None], self._rest)[None]

    def _comparable(self, picture: Picture) -> bool:
        return bool(abs((picture.light - self._light).mean()) < RELIT)

    def _patch(self, picture: Picture) -> Array:
        """In the light that the piece came in: three rows of hue, then log brightness, then its grain."""
        pixels = picture.cut_thumb(self.x, self.y, WIDTHS * self.size, SIDE).reshape(-1, 3).T
        levels = np.maximum((pixels + np.float32(FLOOR)) * np.exp(self._light - picture.light)[:, None] - FLOOR, 1)
        length = np.sqrt(np.square(levels).sum(0))
        light = np.log(length + FLOOR)
        grain = cv2.morphologyEx(light.reshape(SIDE, SIDE), cv2.MORPH_GRADIENT, _AROUND).ravel() / 2
        return np.vstack([levels / length, light, grain])

    def _ring(self, others: list[Disc]) -> Array:
        """As weights that add up to 1."""
        ring = RING.copy()
        for x, y, size in others:
            if abs(complex(x - self.x, y - self.y)) < WIDTHS * self.size:
                away = np.hypot(_GRID * self.size + self.x - x, _GRID[:, None] * self.size + self.y - y)
                ring &= away.ravel() > 0.65 * size
        ring = ring if ring.sum() > RING.sum() / 5 else RING
        return ring / np.float32(ring.sum())

    def _find(self, look: Array, picture: Picture, x: float, y: float, reach: int) -> tuple[float, float, float]:
        step, side = 0.9 * self.size / len(look), len(look) + 2 * reach
        score, dx, dy = correlate(picture.cut_thumb(x, y, side * step, side), look)
        return score, x + dx * step, y + dy * step

    def _came_unturned(self, look: Array, history: Sequence[Picture]) -> bool:
        x, y = self.x, self.y
        for picture in history[-2:-8:-1]:
            score, x, y = self._find(look, picture, x, y, 50)
            if score < CLOSE:
                return False
            if np.hypot(x - self.x, y - self.y) > CARRIED * self.size:
                return True
        return False

    def free(self, picture: Picture, others: list[Disc]) -> bool:
        """Whether the table has shown all round the piece, or else it landed by itself."""
        if not self._free and len(self._before):
            patch, ring = self._patch(picture), self._ring(others)
            same, table = (
                mask @ ring for mask in _compare(patch, np.concatenate([self._rest[None], self._before]), ring)
            )
            # A hand of the table's own colour is known by its going.
            let_go = not self._carried or same[0] < UNTOUCHED
            clear = (same[1:] > UNTOUCHED) | (let_go & (table[1:] > FREE) & (same[1:] > OPEN))
            if clear.any():
                self._free, self._rest, self._before = True, patch, self._before[clear]
        return self._free

    def without(self, picture: Picture, others: list[Disc]) -> Sight:
        """What has become of the piece, now that it cannot be found."""
        if not self._comparable(picture):
            return Sight.ALTERED
        patch, ring = self._patch(picture), self._ring(others)
        same, table = _compare(patch, np.concatenate([self._rest[None], self._before]), ring)
        around, core = same @ ring, same @ CORE
        bare = (around[1:] > OPEN) & (core[1:] > np.maximum(np.minimum(FREE, around[1:] - 0.1), core[0] + 0.2))
        if not self._loose:  # a hand can hide all that is near an index, so the table's very grain must be back
            unlike = np.abs(patch[3] - self._before[:, 3])
            bare &= unlike.mean(1) < 0.5 * self._before[:, 3].std(1) + BRIGHTER / 3
        if bare.any():
            return Sight.BARE
        return Sight.ALTERED if table[0] @ ring > FREE - 0.1 and around.max() > OPEN else Sight.COVERED


def _table_coloured(patches: Array, light: Array) -> Array:
    """Which patches are of the colour of most of the picture, and so no hand or card."""
    levels = np.exp(light) - FLOOR + 1
    length, middles = np.linalg.norm(levels), np.median(patches, axis=2)
    alike = np.linalg.norm(middles[:, :3] - levels / length, axis=1) < 2 * TINTED
    return alike & (np.abs(middles[:, 3] - np.log(length + FLOOR)) < 2 * BRIGHTER)


def _unlike_each_other(patches: Array) -> Array:
    """The newest few, and the oldest."""
    kept: list[Array] = []
    for patch in patches[::-1]:
        if not any(cv2.norm(patch[3], other[3], cv2.NORM_L1) < SIDE**2 * BRIGHTER / 5 for other in kept):
            kept.append(patch)
    return np.array(kept[: MOST_BEFORE - 2] + kept[MOST_BEFORE - 2 :][-2:], np.float32).reshape(-1, *patches.shape[1:])
