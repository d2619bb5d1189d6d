"""How alike two marks, or two indices, are: by what a reader makes of them, and two marks by their pixels too."""

from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision import crops
from vision.detect import indices, marks
from vision.detect.calibration import Clues
from vision.detect.indices import NO_INDEX, Index
from vision.labels import MARK_PICTURE, MARK_SIZE, NO_MARK, SIGNS, Array

TURNS, SIDE, SLACK = 24, 22, 2  # a mark is compared at so many turns, at this size, shifted this far each way
_ROUND = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)) < SIDE * 0.48
RIVALS = 4
ZOOMS = (0.88, 1, 1.13)
FITTED = 26  # the middle of a taught mark, which is then fitted to the seen one exactly
_INNER = np.s_[(MARK_PICTURE - FITTED) // 2 : (MARK_PICTURE + FITTED) // 2]
_FADE = np.clip(1.9 - np.hypot(*(np.indices((FITTED, FITTED)) - (FITTED - 1) / 2)) / 7.5, 0, 1).astype(np.float32)
_NAMED = SIGNS.index("other")


@dataclass(frozen=True)
class Appearance:
    named: Array  # the chance of each thing that the reader can name
    features: Array  # of unit length
    detail: Array | None = None  # a mark's picture, without its lighting
    views: Array | None = None  # of that, each of unit length: a taught mark at many turns, a seen one at many shifts
    genuine: bool = True  # False for a supposed index that the reader takes for none


def unit(rows: Array) -> Array:
    rows = rows - rows.mean(-1, keepdims=True)
    return (rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-6)).astype(np.float32)


def shortlist(seen: Appearance, features: Array, values: Array) -> Array:
    """Of the taught pictures with these features and values, the best two of each of the few likeliest values."""
    best: dict[int, list[int]] = {}
    for n in np.argsort(-(features @ seen.features))[:64].tolist():
        best.setdefault(values[n], []).append(n)
    return np.array([n for pictures in list(best.values())[:RIVALS] for n in pictures[:2]])


def compare(seen: Appearance, taught: list[Appearance], values: Array) -> Clues:
    """With each of the taught pictures. A dim rig makes all less alike, so each one's lead over other values counts."""
    named, features = np.array([look.named for look in taught]), np.array([look.features for look in taught])
    agreed = named @ seen.named
    clues = {
        "features": -np.log(1.01 - features @ seen.features),
        "named alike": agreed,
        "named apart": named.sum(-1) * seen.named.sum() - agreed,
    }
    if seen.detail is not None:
        alike, strain = np.array([_fitted(seen, look) for look in taught]).T
        clues |= {"pixels": -np.log(1.02 - alike), "strain": strain}
    rivals = values[:, None] != values
    alone = clues["alone"] = 1.0 - rivals.any(1)  # with no rival to lead, the likeness itself must count for more
    for name in [name for name in ("features", "pixels") if name in clues]:
        runner_up = np.where(rivals, clues[name], -np.inf).max(1)
        clues[f"{name} lead"] = np.where(alone, 0, clues[name] - runner_up)
        clues[f"{name} alone"] = alone * clues[name]
    return clues


def _fitted(seen: Appearance, taught: Appearance) -> tuple[float, float]:
    """How well two marks correlate once one is laid on the other, and how far out of shape that drew it."""
    assert seen.views is not None and taught.views is not None and taught.detail is not None
    scores = taught.views @ seen.views.T
    turn, zoom, *shift = np.unravel_index(scores.argmax(), (TURNS, len(ZOOMS), 2 * SLACK + 1, 2 * SLACK + 1))
    linear = crops.turning(turn * 2 * np.pi / TURNS) / ZOOMS[zoom]
    middle = (MARK_PICTURE - 1) / 2 + (np.array(shift[::-1]) - SLACK) * MARK_SIZE / SIDE / ZOOMS[zoom]
    place = np.c_[linear, middle - linear.sum(1) * (FITTED - 1) / 2].astype(np.float32)
    template = np.ascontiguousarray(taught.detail[_INNER, _INNER])
    with suppress(cv2.error):  # too unlike to be fitted any better
        enough = (cv2.TERM_CRITERIA_COUNT, 5, 0)
        place = cv2.findTransformECC(template, seen.detail, place.copy(), cv2.MOTION_AFFINE, enough, None, 3)[1]
    laid = cv2.warpAffine(seen.detail, place, (FITTED, FITTED), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    stretches = np.log(np.linalg.svd(place[:, :2], compute_uv=False) + 1e-3)
    return float(unit((laid * _FADE).ravel()) @ unit((template * _FADE).ravel())), min(1, float(np.ptp(stretches)))


def _detail(picture: Array) -> Array:
    """Fine structure, without the lighting."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.GaussianBlur(grey, (0, 0), 4.5)


def _within(picture: Array, side: int, zoom: float, turn: float = 0) -> Array:
    middle = (MARK_PICTURE - 1) / 2
    place = crops.turning(turn) * zoom
    return cv2.warpAffine(
        picture, np.c_[place, (side - 1) / 2 - place.sum(1) * middle], (side, side), borderMode=cv2.BORDER_REPLICATE
    )


def taught_mark(picture: Array) -> Appearance:
    read = marks.look([_within(picture, MARK_SIZE, 1, step * np.pi / 2) for step in range(4)], [4])
    detail = _detail(picture)
    turns = [_within(detail, SIDE, SIDE / MARK_SIZE, step * 2 * np.pi / TURNS)[_ROUND] for step in range(TURNS)]
    return Appearance(read.chances[0, :NO_MARK], unit(read.features[0]), detail, unit(np.array(turns)))


def seen_mark(picture: Array, chances: Array, features: Array) -> Appearance:
    detail = _detail(picture)
    wide = np.array([_within(detail, SIDE + 2 * SLACK, SIDE / MARK_SIZE * zoom) for zoom in ZOOMS])
    shifts = sliding_window_view(wide, (SIDE, SIDE), (1, 2))[..., _ROUND]
    return Appearance(chances[:NO_MARK], unit(features), detail, unit(shifts.reshape(-1, _ROUND.sum())))


def ink(patch: Array, reach: int = 21) -> Array:
    """How far each pixel falls below the paper around it, by channel."""
    paper = cv2.blur(cv2.dilate(patch, np.ones((reach, reach), np.uint8)), (15, 15)).astype(np.float32)
    return cv2.GaussianBlur(1 - patch / (paper + 1), (0, 0), 0.6)


def _index(signs: Array, suits: Array, features: Array) -> Appearance:
    return Appearance(np.outer(signs[:_NAMED], suits).ravel(), unit(features), genuine=signs[NO_INDEX] < 0.5)


def taught_index(picture: Array) -> Appearance:
    read = indices.look([picture])
    return _index(read.signs[0], read.suits[0], read.features[0])


def seen_index(index: Index) -> Appearance:
    return _index(index.signs, index.suits, index.features)
