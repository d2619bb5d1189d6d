"""Cheap watching on a thumbnail: what moves, what has changed, and what is a hand.

Brightness is compared as logarithms, in which a change of light is the same step everywhere and can be taken out.
"""

import cv2
import numpy as np

from vision import crops
from vision.labels import Array

WIDTH = 160
DARK = 22  # the brightest fiftieth of a readable picture is above this
FURNITURE = 12.0  # seconds after which something large that has not moved is no longer taken for a hand
_LOG = np.log(np.arange(256, dtype=np.float32) + 14)
_GROW = np.ones((3, 3), np.uint8)


def _strength(difference: Array) -> Array:
    blue, green, red = cv2.split(cv2.absdiff(difference, 0 * difference))
    return cv2.max(cv2.max(blue, green), red)


def _edges(image: Array) -> Array:
    return _strength(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, _GROW))


def _local_change(now: Array, then: Array) -> Array:
    """A mask of differences too sharp to be light or a soft shadow, and too strong to be noise."""
    difference = cv2.subtract(now, then)
    strength = _strength(cv2.subtract(difference, cv2.blur(difference, (9, 9))))
    changed = (strength > max(0.07, 4.5 * float(np.median(strength[::5, ::5])))).view(np.uint8)
    return changed & (cv2.boxFilter(changed, -1, (3, 3), normalize=False) >= 3)


class Motion:
    """Masks are of the thumbnail, which is `zoom` times the frame's size."""

    def __init__(self, frame: Array, t: float) -> None:
        self.zoom = WIDTH / max(frame.shape)
        self._measure(frame)
        self.reference = self.now.copy()  # the table as last looked at, without hands
        self._anchor = self.now  # the last frame in which anything moved
        self.hand = np.zeros(self.now.shape[:2], np.uint8)
        self.stirred = self.hand.copy()  # wherever anything has moved since it was last looked at
        self.moved = self.table_moved = t  # when anything last moved, and anything but a hand
        self.moving_frames = 0  # since the last look

    def _measure(self, frame: Array) -> None:
        size = [max(8, round(side * self.zoom)) for side in frame.shape[1::-1]]
        if self.zoom < 0.25:  # sixteen samples of each block are enough
            frame = cv2.resize(frame, (size[0] * 2, size[1] * 2))
        small = cv2.resize(crops.shrink(frame, size[0] / frame.shape[1]), size)
        self.now = cv2.LUT(small, _LOG)
        self.dark = np.count_nonzero(small[::2, ::2] > DARK) < small.size / 4 / 150

    def feed(self, frame: Array, t: float) -> bool:
        """Whether anything moved. Comparing with the last frame that moved catches a slow creep too."""
        self._measure(frame)
        moving = _local_change(self.now, self._anchor)
        if not moving.any():
            if t - self.moved > FURNITURE and self.hand.any():
                self.hand[:] = 0
            return False
        before, self.hand = self.hand, self._find_hand()
        self._anchor, self.moved = self.now, t
        self.stirred |= moving
        self.moving_frames += 1
        if (moving > cv2.dilate(self.hand | before, _GROW, iterations=5)).any():
            self.table_moved = t
        return True

    def difference(self) -> Array:
        """From the reference, with any change in the overall light taken out."""
        difference = cv2.subtract(self.now, self.reference)
        return difference - np.median(difference[::4, ::4].reshape(-1, 3), axis=0)

    def _find_hand(self) -> Array:
        """A hand is large, reaches in from the edge, has a sharp outline of its own, and is not merely darker."""
        difference = self.difference()
        strength = _strength(difference)
        mask = (strength > max(0.13, 3 * float(np.median(strength[::5, ::5])))).view(np.uint8)
        mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _GROW)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        hand = np.zeros_like(mask)
        for label in range(1, count):
            x, y, w, h, area = stats[label]
            if not 0.012 < area / mask.size < 0.6 or (x and y and x + w < mask.shape[1] and y + h < mask.shape[0]):
                continue
            blob = (labels == label).view(np.uint8)
            inside = difference[blob > 0]
            shadow = (inside.max(1) < 0) & (inside.min(1) > -1.1) & (np.ptp(inside, axis=1) < 0.05 - 0.2 * inside.min(1))
            outline = cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, _GROW, borderType=cv2.BORDER_REPLICATE)
            sharp, here, before = (cv2.mean(_edges(image), outline)[0] for image in (difference, self.now, self.reference))
            if shadow.mean() < 0.85 and sharp > 0.12 and here > before:
                hand |= blob
        return hand

    def changes(self) -> Array:
        """Where the table, clear of any hand, has both moved and ended up different."""
        clear = 1 - cv2.dilate(self.hand, _GROW, iterations=5)
        return _local_change(self.now, self.reference) & cv2.dilate(self.stirred, _GROW) & clear

    def accept(self) -> None:
        """Takes all that is clear of a hand as looked at."""
        covered = cv2.dilate(self.hand, _GROW, iterations=5)
        light = np.median(cv2.subtract(self.now, self.reference)[::4, ::4].reshape(-1, 3), axis=0)
        self.reference = np.where(covered[..., None], self.reference + light, self.now)
        self.stirred &= covered
        self.moving_frames = 0

    def disc(self, x: float, y: float, radius: float) -> Array:
        """A boolean mask of a circle given in the frame's pixels."""
        mask = np.zeros(self.hand.shape, np.uint8)
        cv2.circle(mask, (int(x * self.zoom), int(y * self.zoom)), max(1, round(radius * self.zoom)), 1, -1)
        return mask.view(bool)

    def hand_near(self, x: float, y: float, radius: float) -> bool:
        return bool(self.hand[self.disc(x, y, radius)].any())

    def vacated(self, x: float, y: float, span: float) -> bool:
        """Whether something that lay here has plainly gone: its place now looks like the untouched table around it."""
        inner = self.disc(x, y, span * 0.36)
        ring = self.disc(x, y, span * 1.5) & ~self.disc(x, y, span * 0.85)
        if not ring.any() or not inner.any():
            return False
        difference = self.difference()
        if (np.abs(difference[ring]).max(1) > 0.15).mean() > 0.12:
            return False
        now, then = (np.abs(image[inner] - np.median(image[ring], axis=0)).max(1).mean()
                     for image in (self.now, self.reference))
        return bool(now < 0.45 * then and np.abs(difference[inner]).max(1).mean() > 0.08)

    def box(self, mask: Array, margin: float, frame: Array) -> tuple[int, int, Array]:
        """The part of the frame around a mask, and its left and top."""
        x, y, w, h = (side / self.zoom for side in cv2.boundingRect(mask))
        left, top = max(0, int(x - margin)), max(0, int(y - margin))
        return left, top, frame[top:int(y + h + margin) + 1, left:int(x + w + margin) + 1]
