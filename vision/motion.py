"""Cheap watching on a thumbnail: what moves, what has changed, and what is a hand.

Brightness is compared as logarithms, in which a change of light is the same step everywhere and can be taken out.
"""

import cv2
import numpy as np

from vision import crops
from vision.detect.finder import Spot
from vision.labels import Array

WIDTH = 160
DARK = 22  # the brightest fiftieth of a readable picture is above this
SETTLE = 0.16  # seconds of stillness before a look
FURNITURE = 12.0  # seconds after which something large that has not moved is no longer taken for a hand
_FLOOR = 14  # added before the logarithm, or noise would swamp the dark
_LOG = np.log(np.arange(256, dtype=np.float32) + _FLOOR)
_GROW = np.ones((3, 3), np.uint8)


def _strength(difference: Array) -> Array:
    blue, green, red = cv2.split(np.abs(difference))
    return cv2.max(cv2.max(blue, green), red)


def _edges(image: Array) -> Array:
    return _strength(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, _GROW))


def _local_change(now: Array, then: Array, least: float) -> Array:
    """A mask of differences too sharp to be light or a soft shadow, and too strong to be noise."""
    difference = cv2.subtract(now, then)
    detail = cv2.absdiff(difference, cv2.blur(difference, (9, 9)))
    if np.count_nonzero(detail > least) < 3:  # most frames
        return np.zeros(now.shape[:2], np.uint8)
    levels = detail * cv2.exp(cv2.min(now, then))  # noise is about even in grey levels, not in their logarithms
    noise = float(np.median(levels[::5, ::5]))
    least += 0.4 * min(
        abs(float(np.median(difference[::5, ::5]))), 0.5
    )  # a flicker changes dark things less than light
    changed = (_strength(levels * (detail > least)) > max(least * 100, 8 * noise)).view(np.uint8)
    return changed & (cv2.boxFilter(changed, -1, (3, 3), normalize=False) >= 3)


class Motion:
    """Masks are of the thumbnail, which is `zoom` times the frame's size."""

    def __init__(self, frame: Array, t: float) -> None:
        self.zoom = WIDTH / max(frame.shape)
        self._measure(frame)
        self.reference = self.now.copy()  # the table as last looked at, without hands
        self._bare = self.reference  # the same, but with what lay under each die before it came
        self._anchor = self.now  # the last frame in which anything moved
        self.hand = np.zeros(self.now.shape[:2], np.uint8)
        self.stirred = self.hand.copy()  # wherever anything has moved since it was last looked at
        self.busy = self.hand.copy()  # what never keeps still, such as a flame, or a top while it spins
        self._restless, self._last_moved = (
            np.zeros(self.hand.shape, np.float32),
            np.full(self.hand.shape, t - 1, np.float64),
        )
        self._held, self._occupied = self.hand.copy(), self.hand.copy()
        self._t = t
        self.moved = self.table_moved = t  # when anything last moved, and anything but a hand
        self.moving_frames = 0  # since the last look

    def _measure(self, frame: Array) -> None:
        size = [max(8, round(side * self.zoom)) for side in frame.shape[1::-1]]
        if self.zoom < 0.25:  # sixteen samples of each block are enough
            frame = cv2.resize(frame, (size[0] * 2, size[1] * 2))
        small = cv2.resize(crops.shrink(frame, size[0] / frame.shape[1]), size)
        self.now = cv2.LUT(small, _LOG)
        self._difference: Array | None = None
        self._gain: Array | None = None
        self.dark = np.count_nonzero(small[::2, ::2] > DARK) < small.size / 4 / 150

    def feed(self, frame: Array, t: float) -> bool:
        """Whether anything moved. Comparing with the last frame that moved catches a slow creep too."""
        self._measure(frame)
        moving = _local_change(self.now, self._anchor, 0.11)
        around = cv2.dilate(moving, _GROW, iterations=2)
        self._restless += (around - self._restless) * np.float32(min(1, (t - self._t) / 4))
        self._last_moved[around > 0], self._t = t, t
        self.busy = ((self._restless > 0.4) & (self._last_moved > t - 0.25)).view(np.uint8)
        if not moving.any():
            return False
        before, self.hand = self.hand, self._find_hand()
        self._anchor = self.now
        self.stirred |= moving
        self.moving_frames += 1
        moving = moving > cv2.dilate(((self._restless > 0.4) & (self.hand == 0)).view(np.uint8), _GROW, iterations=2)
        if moving.any():
            self.moved = t
        if (moving > cv2.dilate(self.hand | before, _GROW, iterations=5)).any():
            self.table_moved = t
        return True

    def difference(self) -> Array:
        """From the reference, with any change in the overall light taken out."""
        if self._difference is None:
            self._difference = self.now - self._relit(self.reference)
        return self._difference

    def _light(self) -> Array:
        """How many times brighter each colour is than in the reference, where there was no hand a frame ago."""
        if self._gain is None:
            now, then = (np.exp(image[::4, ::4]) - (_FLOOR - 1) for image in (self.now, self.reference))
            gains, clear = now / then, self.hand[::4, ::4] == 0
            self._gain = np.median(gains[clear] if clear.mean() > 0.1 else gains.reshape(-1, 3), axis=0)
        return self._gain

    def _relit(self, image: Array) -> Array:
        """Something seen in the reference's light, as it would look in the present light."""
        gain = self._light()
        levels = cv2.transform(np.exp(image), np.column_stack([np.diag(gain), (_FLOOR - 1) * (1 - gain)]))
        return np.log(np.minimum(levels, 255 + _FLOOR))

    def _find_hand(self) -> Array:
        """A hand is large, reaches in from the edge, has a sharp outline of its own, and is not merely darker."""
        difference = self.difference()
        strength = _strength(difference)
        mask = (strength > max(0.13, 5 * float(np.percentile(strength[::5, ::5], 12)))).view(np.uint8)
        mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _GROW)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        hand = np.zeros_like(mask)
        for label in range(1, count):
            x, y, w, h, area = stats[label]
            if not 0.012 < area / mask.size < 0.85 or (x and y and x + w < mask.shape[1] and y + h < mask.shape[0]):
                continue
            blob = (labels == label).view(np.uint8)
            inside = difference[blob > 0]
            shadow = (
                (inside.max(1) < 0) & (inside.min(1) > -1.1) & (np.ptp(inside, axis=1) < 0.05 - 0.2 * inside.min(1))
            )
            outline = cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, _GROW, borderType=cv2.BORDER_REPLICATE)
            sharp, here, before = (
                cv2.mean(_edges(image), outline)[0]
                for image in (
                    difference,
                    cv2.GaussianBlur(self.now, (7, 7), 0),
                    cv2.GaussianBlur(self.reference, (7, 7), 0),
                )
            )
            if shadow.mean() < 0.85 and sharp > 0.12 and here > before:
                hand |= blob
        return hand

    def _unsettled(self) -> Array:
        """Hands, flames and whatever has only just moved."""
        return self.hand | self.busy | (self._last_moved > self._t - SETTLE + 1e-6)

    def changes(self) -> Array:
        """Where the table, clear of any hand, has moved, stopped and ended up different."""
        clear = 1 - cv2.dilate(self._unsettled(), _GROW, iterations=5)
        return _local_change(self.now, self.reference, 0.07) & cv2.dilate(self.stirred, _GROW, iterations=2) & clear

    def hold(self, x: float, y: float, radius: float) -> None:
        """Keeps a place out of the next `accept`, because it could not be judged yet."""
        self._held |= self.disc(x, y, radius)

    def occupy(self, things: list[Spot]) -> None:
        """Says where things lie, so that the table under them is remembered."""
        self._occupied[:] = 0
        for spot in things:
            self._occupied |= self.disc(spot.x, spot.y, spot.size * 1.1)

    def accept(self) -> None:
        """Takes all that is still, and clear of a hand, as looked at."""
        covered = cv2.dilate(self._unsettled(), _GROW, iterations=5) | self._held
        self._held[:] = 0
        self._bare = cv2.copyTo(self._relit(self._bare), covered | self._occupied, self.now.copy())
        self.reference = cv2.copyTo(self._relit(self.reference), covered, self.now.copy())
        self.stirred &= covered
        self._difference = self._gain = None
        self.moving_frames = 0

    def disc(self, x: float, y: float, radius: float) -> Array:
        """A boolean mask of a circle given in the frame's pixels."""
        mask = np.zeros(self.hand.shape, np.uint8)
        cv2.circle(mask, (int(x * self.zoom), int(y * self.zoom)), max(1, round(radius * self.zoom)), 1, -1)
        return mask.view(bool)

    def hand_near(self, x: float, y: float, radius: float) -> bool:
        return bool(self._unsettled()[self.disc(x, y, radius)].any())

    def upset(self, x: float, y: float, span: float) -> float:
        """The share of the table around a thing that has changed."""
        ring = self.disc(x, y, span * 1.5) & ~self.disc(x, y, span * 0.85)
        return float((np.abs(self.difference()[ring]).max(1) > 0.15).mean()) if ring.any() else 1.0

    def _not_table(self, where: Array) -> Array:
        return np.abs(self.now[where] - self._relit(self._bare[where][None])[0]).max(1) > 0.12

    def vacated(self, x: float, y: float, span: float) -> bool:
        """Whether something that lay here has plainly gone: its place has changed, and nothing new is near it."""
        inner, around = self.disc(x, y, span * 0.4), self.disc(x, y, span * 1.4)
        changed = _strength(self.difference()) > 0.12
        if (
            not inner.any()
            or changed[inner].mean() < 0.25
            or changed[around].mean() > 0.5
            or abs(np.log(self._light())).max() > 0.45
        ):
            return False
        if (np.abs(self.reference[inner] - self._bare[inner]).max(1) > 0.12).mean() > 0.25:
            new = self._not_table(around)
        elif changed.mean() > 0.06:  # too much is astir for the guess below
            return False
        else:  # it was there from the first, so what lies under it can only be guessed
            untouched = self.now[around & ~changed]
            table = np.median(untouched, axis=0)
            grain = np.percentile(np.abs(untouched - table).max(1), 70)
            new = np.abs(self.now[around] - table).max(1) > max(0.14, 1.8 * grain)
        return bool((new & changed[around]).sum() < 0.2 * inner.sum())

    def reached(self, changes: Array, x: float, y: float, span: float) -> bool:
        """Whether a wide trail of change joins a thing to the edge, as does a hand of the table's own colour."""
        _, labels = cv2.connectedComponents(cv2.dilate(changes, _GROW, iterations=2))
        place = self.disc(x, y, span * 0.5)
        trail = np.isin(labels, labels[place]) & (labels > 0)
        return bool(trail.sum() > 7 * place.sum() and (trail[[0, -1]].any() or trail[:, [0, -1]].any()))

    def blobs(self, changes: Array) -> list[Spot]:
        """Each compact patch of change that is not bare table, sized as its cause, which may lie partly outside."""
        _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(changes, cv2.MORPH_CLOSE, _GROW))
        spots = []
        for x, y, w, h, area in stats[1:].tolist():
            side = max(w, h)
            if 7 <= side < WIDTH / 3 and area > 0.2 * side**2:
                left, top = (
                    x - (side - w) * (1 if x == 0 else 0 if x + w == changes.shape[1] else 0.5),
                    y - (side - h) * (1 if y == 0 else 0 if y + h == changes.shape[0] else 0.5),
                )
                spots.append(
                    Spot((left + side / 2) / self.zoom, (top + side / 2) / self.zoom, 0.8 * side / self.zoom, 0, 0.45)
                )
        places = ((spot, self.disc(spot.x, spot.y, spot.size * 0.5)) for spot in spots)
        return [spot for spot, place in places if place.any() and self._not_table(place).mean() > 0.05][:6]

    def box(self, mask: Array, margin: float, frame: Array) -> tuple[int, int, Array]:
        """The part of the frame around a mask, and its left and top."""
        x, y, w, h = (side / self.zoom for side in cv2.boundingRect(mask))
        left, top = max(0, int(x - margin)), max(0, int(y - margin))
        return left, top, frame[top : int(y + h + margin) + 1, left : int(x + w + margin) + 1]
