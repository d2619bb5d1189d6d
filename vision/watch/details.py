"""Compares pictures by the fine detail of their logarithms, which a change of light leaves alone."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.labels import Array
from vision.watch.pictures import LEVELS, Snapshot

CHANGE = 6  # levels of detail, of which 80 make a factor of e
AROUND = np.ones((3, 3), np.uint8)


def _edges(detail: Array) -> Array:
    return cv2.morphologyEx(detail, cv2.MORPH_GRADIENT, AROUND)


def noise(difference: Array) -> int:
    sample = np.sort(difference[::7, ::7], axis=None, kind="stable")
    return int(sample[len(sample) // 2])


def _row_medians(image: Array) -> Array:
    sample = np.sort(image[:, ::6], kind="stable")
    return sample[:, [sample.shape[1] // 2]]


def levelled(then: Array, now: Array) -> Array:
    """Where cards come to fill half a row, its median jumps, and the whole row would seem to change."""
    jumps = _row_medians(cv2.subtract(now, then, dtype=cv2.CV_16S))
    return np.clip(then + jumps * (np.abs(jumps) >= CHANGE), 0, 255).astype(np.uint8)


def changed(now: Array, then: Array, slack: float) -> Array:
    """A mask. `slack` is how much of an edge that both pictures have may be put down to a slight shift."""
    difference = cv2.absdiff(now, then)
    if cv2.countNonZero(cv2.threshold(difference, CHANGE, 1, cv2.THRESH_BINARY)[1]) < 3:
        return np.zeros_like(now)
    least = CHANGE + 3 * noise(difference)
    mask = (cv2.addWeighted(difference, 1, cv2.min(_edges(now), _edges(then)), -slack, 0) > least).view(np.uint8)
    return mask & (cv2.boxFilter(mask, -1, (3, 3), normalize=False) >= 2)


def beyond_a_pixel(now: Array, then: Array) -> Array:
    """A mask of what is lighter or darker than anything beside it in the other picture."""
    excess = np.zeros_like(now)
    for one, other in ((now, then), (then, now)):
        lighter, darker = cv2.subtract(one, cv2.dilate(other, AROUND)), cv2.subtract(cv2.erode(other, AROUND), one)
        excess = cv2.max(excess, cv2.max(lighter, darker))
    return (excess > 2 * CHANGE).view(np.uint8)


def shifted(image: Array, shift: Array, fill: Array) -> Array:
    place = np.column_stack([np.eye(2), shift])
    return cv2.warpAffine(image, place, image.shape[1::-1], fill.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def shift_between(then: Array, now: Array) -> Array:
    """Clipping gives the table's grain as much say as a hand."""
    return np.array(cv2.phaseCorrelate(*(np.clip(one, 122, 134) - np.float32(128) for one in (then, now)))[0])


def detail_of(picture: Snapshot) -> Array:
    """About 128. What a whole row has in common is a lamp's band, and is taken out."""
    levels = cv2.LUT(picture.grey, LEVELS)
    detail = cv2.addWeighted(levels, 1, cv2.blur(levels, (9, 9)), -1, 128)
    return cv2.addWeighted(detail, 1, cv2.repeat(_row_medians(detail), 1, detail.shape[1]), -1, 128)


def widespread(mask: Array) -> bool:
    """Whether a mask reaches three corners of the picture, which no arm or head does."""
    h, w = (side // 3 for side in mask.shape)
    return (
        sum(
            cv2.countNonZero(part) > h * w / 200
            for part in (mask[:h, :w], mask[:h, -w:], mask[-h:, :w], mask[-h:, -w:])
        )
        > 2
    )


@dataclass
class Reference:
    """A picture's detail, and where the camera pointed. It is moved only by whole pixels, so it never blurs."""

    detail: Array
    origin: Array

    def aligned(self, origin: Array, now: Array) -> Array:
        whole = np.round(origin - self.origin)
        if whole.any():
            self.detail, self.origin = shifted(self.detail, whole, now), self.origin + whole
        rest = origin - self.origin
        return shifted(self.detail, rest, now) if np.abs(rest).max() > 0.1 else self.detail

    def take(self, origin: Array, now: Array, mask: Array) -> None:
        rest = self.origin - origin
        cv2.copyTo(shifted(now, rest, now) if np.abs(rest).max() > 0.1 else now, mask, self.detail)
