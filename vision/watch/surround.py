"""Compares a piece's place with its own past: how the piece came, whether anything touches it, and when it has gone."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from vision.labels import Array
from vision.track.evidence import Visibility
from vision.watch.arrival import Approach
from vision.watch.pictures import FLOOR, Snapshot
from vision.watch.templates import CLOSE

SIDE, WIDTHS = 20, 2.4  # a place is so many pixels, and so many of its piece's widths, across
_GRID = (np.arange(SIDE) - (SIDE - 1) / 2) * WIDTHS / SIDE
_AWAY = np.hypot(_GRID, _GRID[:, None]).ravel()
_CORE = _AWAY < 0.38
CORE, RING = (_CORE / _CORE.sum()).astype(np.float32), (_AWAY > 0.65) & (_AWAY < 1.2)
BRIGHTER, TINTED = 0.14, 0.035  # a change of log brightness that counts, and one of hue, in radians
NOISE = 2.0  # levels, which count for more in the dark
DEEP = 90  # levels below which a hard shadow has no hue to speak of
BANDS = 0.25  # how much brighter a lamp's flicker may make a place than the rest of the picture
RELIT = 0.6  # pictures whose light differs by more say nothing about each other
FREE, OPEN = 0.87, 0.68  # of the ring that is table: when nothing touches a piece, and when nothing covers it
Disc = tuple[float, float, float]
_AROUND = np.ones((3, 3), np.uint8)


class Surround:
    """Where a piece was found at rest. `others` are pieces that may lie beside it.

    A `loose` piece has table all round it, as a die has and a card's index has not.
    """

    def __init__(self, past: Approach, others: list[Disc], loose: bool, reached: Callable[[Snapshot], bool]) -> None:
        self.x, self.y, self.size, self.since, self._light = past.x, past.y, past.size, past.since, past.now.light
        self._loose, unturned = loose, loose and past.came_unturned(others)
        left, top = past.now.origin + (past.x, past.y)
        xs, ys = left + _GRID * past.size, top + _GRID[:, None] * past.size
        in_view = RING & ((xs >= 0) & (xs < past.now.frame.shape[1]) & (ys >= 0) & (ys < len(past.now.frame))).ravel()
        self._whole_ring = in_view if in_view.any() else RING
        self._rest, ring = self._patch(past.now), self._ring(others)
        attended = loose and reached(past.now)  # then a picture with the same arm in it does not show the table
        patches = [self._patch(one) for one in past.early if self._comparable(one) and not (attended and reached(one))]
        early = np.array(patches, np.float32).reshape(-1, *self._rest.shape)
        same, table = self._compare(self._rest, early, ring)
        in_hand = attended and len(early) and (table @ ring).max() < (FREE if past.unturned > CLOSE else OPEN)
        early, around = early[same @ CORE < FREE], (same @ ring)[same @ CORE < FREE]
        bare = early[around > around.max(initial=0) - (1 - FREE)]
        self.old = past.from_start and not (around > FREE).any()
        self.carried = unturned and (around.max(initial=0) < FREE - 0.1 or attended)
        self.landed = loose and not (self.carried or in_hand) and self._landed(past.coming, bare, ring)
        lately = (self._patch(one)[None] for one in past.coming[-2:] if loose)
        self.openness = float(min((self._compare(self._rest, one, ring)[1][0] @ ring for one in lately), default=0))
        self._free = self.old or self.landed or not loose
        if self.old:  # what lies under it can only be guessed
            early = np.where(_AWAY < 0.65, np.median(self._rest[:, ring > 0], axis=1)[:, None], self._rest)[None]
        elif not loose:
            early = early[_table_coloured(early, self._light) | (np.arange(len(early)) == 0)]
        self._before = bare if self.landed and not self.old else early

    def _landed(self, coming: Sequence[Snapshot], bare: Array, ring: Array) -> bool:
        """A moment before, its place was empty, or else it was rolling there with nothing reaching in to it."""
        outer = np.where(_AWAY > 0.95, ring, 0)
        for patch in map(self._patch, filter(self._comparable, coming[:-4:-1])):
            (same,), (table,) = self._compare(self._rest, patch[None], ring)
            if table @ outer > FREE * outer.sum():
                return True
            if same @ CORE < FREE:
                return bool(table @ ring > OPEN and (self._compare(patch, bare, ring)[0] @ CORE > OPEN).any())
        return False

    def _compare(self, now: Array, then: Array, ring: Array) -> tuple[Array, Array]:
        """For each earlier patch and each pixel: whether it is the same, and whether it is that or merely shaded."""
        light = now[3] - then[:, 3]
        light = np.abs(light - np.clip(_middle(light[:, ring > 0]), -BANDS, BANDS))
        darker, brighter = np.minimum(now[3], then[:, 3]), np.maximum(now[3], then[:, 3])
        tint = np.sqrt(np.square(now[:3] - then[:, :3]).sum(1)) - NOISE * np.exp(-darker)
        grain = np.minimum(now[4:], then[:, 4:])
        same = (light < BRIGHTER + grain[:, 3]) & (tint < TINTED + np.maximum(grain[:, 3] / 3, grain[:, :3].max(1)))
        table = np.maximum(_middle(darker[:, ring > 0]), np.log(np.linalg.norm(np.exp(self._light))))
        shaded = (tint < TINTED + 0.1 * light) | ((light > 1) & (darker < np.log(DEEP)))
        return same, same | (shaded & (brighter < table + BANDS + BRIGHTER))

    def _comparable(self, picture: Snapshot) -> bool:
        return bool(abs((picture.light - self._light).mean()) < RELIT)

    def _patch(self, picture: Snapshot) -> Array:
        """In the light that the piece came in: three rows of hue, then log brightness, then the grain of each."""
        pixels = picture.cut_thumb(self.x, self.y, WIDTHS * self.size, SIDE).reshape(-1, 3).T
        levels = np.maximum((pixels + np.float32(FLOOR)) * np.exp(self._light - picture.light)[:, None] - FLOOR, 1)
        length = np.sqrt(np.square(levels).sum(0))
        colours = np.vstack([levels / length, np.log(length + FLOOR)])
        grain = cv2.morphologyEx(colours.T.reshape(SIDE, SIDE, 4), cv2.MORPH_GRADIENT, _AROUND)
        return np.vstack([colours, grain.reshape(-1, 4).T / 2])

    def _ring(self, others: list[Disc]) -> Array:
        """As weights that add up to 1."""
        ring = self._whole_ring.copy()
        for x, y, size in others:
            if abs(complex(x - self.x, y - self.y)) < WIDTHS * self.size:
                away = np.hypot(_GRID * self.size + self.x - x, _GRID[:, None] * self.size + self.y - y)
                ring &= away.ravel() > 0.65 * size
        ring = ring if ring.sum() > RING.sum() / 5 else self._whole_ring
        return ring / np.float32(ring.sum())

    def free(self, picture: Snapshot, others: list[Disc], reached: Callable[[Snapshot], bool]) -> bool:
        """Whether the piece landed by itself, or has since had table all round it. `reached` says if an arm is near."""
        if not self._free and not len(self._before):
            self._free = not reached(picture)
        elif not self._free and not (self.carried and reached(picture)):
            patch, ring = self._patch(picture), self._ring(others)
            same, table = (mask @ ring for mask in self._compare(patch, self._before, ring))
            clear = (table > FREE) & (same > OPEN)
            if not clear.any() and not reached(picture):  # amid hard shadows, or on a busy cloth
                clear = table == table.max()
            if clear.any():
                self._free, self._rest, self._before = True, patch, self._before[clear]
        return self._free

    def without(self, picture: Snapshot, others: list[Disc]) -> Visibility:
        """What has become of the piece, now that it cannot be found."""
        if not self._comparable(picture):
            return Visibility.ALTERED
        patch, ring = self._patch(picture), self._ring(others)
        same, table = self._compare(patch, np.concatenate([self._rest[None], self._before]), ring)
        around, core = same @ ring, same @ CORE
        bare = (around[1:] > OPEN) & (core[1:] > np.maximum(np.minimum(FREE, around[1:] - 0.1), core[0] + 0.2))
        grained = np.abs(patch[3] - self._before[:, 3]).mean(1) < 0.5 * self._before[:, 3].std(1) + BRIGHTER / 3
        if (bare & grained).any():
            return Visibility.BARE
        if bare.any() and self._loose:  # a hand can hide all that is near an index, so there it proves nothing
            return Visibility.SEEMS_BARE
        return Visibility.ALTERED if table[0] @ ring > FREE - 0.1 and around.max() > OPEN else Visibility.COVERED


def _middle(rows: Array) -> Array:
    return np.sort(rows)[:, rows.shape[1] // 2, None]


def _table_coloured(patches: Array, light: Array) -> Array:
    """Which patches are of the colour of most of the picture, and so no hand or card."""
    levels = np.exp(light) - FLOOR + 1
    length, middles = np.linalg.norm(levels), np.median(patches, axis=2)
    alike = np.linalg.norm(middles[:, :3] - levels / length, axis=1) < 2 * TINTED
    return alike & (np.abs(middles[:, 3] - np.log(length + FLOOR)) < 2 * BRIGHTER)
