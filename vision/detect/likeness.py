"""How alike two marks, or two indices, are: by what a reader makes of them, and by their pixels."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision import crops
from vision.detect import indices, marks
from vision.detect.calibration import Clues
from vision.detect.indices import Index
from vision.labels import MARK_PICTURE, MARK_SIZE, NO_MARK, SIGNS, Array

TURNS, SIDE, SLACK = 24, 22, 2  # a mark is compared at so many turns, at this size, shifted this far each way
_ROUND = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)) < SIDE * 0.48
_NAMED = SIGNS.index("other")


@dataclass(frozen=True)
class Look:
    """Of one picture, or of several along a first axis. Everything but `named` has unit length."""

    named: Array  # the chance of each thing that the reader can name
    features: Array
    pixels: Array  # by part of the picture, then by view. A taught mark has many turns, and a seen one many shifts

    @classmethod
    def stack(cls, looks: list["Look"]) -> "Look":
        return cls(*(np.array([getattr(look, name) for look in looks]) for name in ("named", "features", "pixels")))

    def __getitem__(self, rows: Array) -> "Look":
        return Look(self.named[rows], self.features[rows], self.pixels[rows])


def unit(rows: Array) -> Array:
    rows = rows - rows.mean(-1, keepdims=True)
    return (rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-6)).astype(np.float32)


def compare(seen: Look, taught: Look) -> Clues:
    """For each of a stack of taught pictures. A picture is as alike as its least alike part."""
    pixels = (taught.pixels @ seen.pixels.swapaxes(-1, -2)).max((-1, -2)).min(-1)
    agreed = taught.named @ seen.named
    return {
        "pixels": -np.log(1.02 - pixels),
        "features": -np.log(1.01 - taught.features @ seen.features),
        "named alike": agreed,
        "named apart": taught.named.sum(-1) * seen.named.sum() - agreed,
    }


def _detail(picture: Array) -> Array:
    """Fine structure, without the lighting."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return cv2.GaussianBlur(grey, (0, 0), 1) - cv2.GaussianBlur(grey, (0, 0), 4.5)


def _within(picture: Array, side: int, zoom: float, turn: float = 0) -> Array:
    middle = (MARK_PICTURE - 1) / 2
    place = crops.turning(turn) * zoom
    return cv2.warpAffine(
        picture, np.c_[place, (side - 1) / 2 - place.sum(1) * middle], (side, side), borderMode=cv2.BORDER_REPLICATE
    )


def taught_mark(picture: Array) -> Look:
    read = marks.look([_within(picture, MARK_SIZE, 1, step * np.pi / 2) for step in range(4)], [4])
    detail = _detail(picture)
    turns = [_within(detail, SIDE, SIDE / MARK_SIZE, step * 2 * np.pi / TURNS)[_ROUND] for step in range(TURNS)]
    return Look(read.chances[0, :NO_MARK], unit(read.features[0]), unit(np.array([turns])))


def seen_mark(picture: Array, chances: Array, features: Array) -> Look:
    detail = _detail(picture)
    wide = np.array([_within(detail, SIDE + 2 * SLACK, SIDE / MARK_SIZE * zoom) for zoom in (0.92, 1, 1.08)])
    shifts = sliding_window_view(wide, (SIDE, SIDE), (1, 2))[..., _ROUND]
    return Look(chances[:NO_MARK], unit(features), unit(shifts.reshape(1, -1, _ROUND.sum())))


def ink(patch: Array, reach: int = 21) -> Array:
    """How far each pixel falls below the paper around it, by channel."""
    paper = cv2.blur(cv2.dilate(patch, np.ones((reach, reach), np.uint8)), (15, 15)).astype(np.float32)
    return cv2.GaussianBlur(1 - patch / (paper + 1), (0, 0), 0.6)


def _index(patch: Array, signs: Array, suits: Array, features: Array, shifts: slice) -> Look:
    """The rank's half and the suit's are compared apart, so that neither can speak for the other."""
    grey = ink(patch).sum(2)[4:44, 3:29]
    halves = [sliding_window_view(half, (18, 22))[shifts, shifts] for half in (grey[:22], grey[18:])]
    return Look(np.outer(signs[:_NAMED], suits).ravel(), unit(features), unit(np.reshape(halves, (2, -1, 18 * 22))))


def taught_index(picture: Array) -> Look:
    read = indices.look([picture])
    return _index(picture, read.signs[0], read.suits[0], read.features[0], slice(2, 3))


def seen_index(index: Index) -> Look:
    return _index(index.patch, index.signs, index.suits, index.features, slice(None))
