"""Each network's output, with the one encoder that training uses and the one decoder that reading uses.

A target is laid out as the output is. It holds chances where the output holds logits, and NaN for what is not known.
"""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from vision.labels import (
    DIE_SPAN,
    FINDER_STRIDE,
    FOREIGN_MARKS,
    INSPECTED,
    MARKS,
    NO_MARK,
    POINTER_SIZE,
    POINTER_SPAN,
    SHAPES,
    SIGNS,
    SUITS,
    Array,
)

FEATURES = 128  # follow a patch reader's other outputs; teaching compares them


class Layout:
    """Named runs of columns."""

    def __init__(self, **widths: int) -> None:
        ends = np.cumsum(list(widths.values())).tolist()
        self.width = ends[-1]
        self._runs = {name: slice(end - width, end) for (name, width), end in zip(widths.items(), ends, strict=True)}

    def split(self, rows: Any) -> dict[str, Any]:
        """Views of an array or a tensor."""
        return {name: rows[..., run] for name, run in self._runs.items()}

    def join(self, **parts: Any) -> Array:
        row = np.full(self.width, np.nan, np.float32)
        for name, part in parts.items():
            row[self._runs[name]] = part
        return row


def softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)


def sigmoid(logits: Any) -> Array:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def _one_hot(label: int, classes: int) -> Array:
    return np.arange(classes) == label


# The finders: for each class of thing, planes of heat, x, y, size, and the cosine and sine of its turn.

FINDER_PLANES = 6
_FINDER_SIZE = 32


def finder_cells(side: int) -> Array:
    return (np.arange(side // FINDER_STRIDE) + 0.5) * FINDER_STRIDE - 0.5


def encode_finder(kind: int, x: float, y: float, size: float, turn: float, spread: float, side: int) -> Array:
    """The planes for one thing, whose heat has this `spread` in pixels."""
    cells = finder_cells(side)
    planes = np.empty((FINDER_PLANES, len(cells), len(cells)), np.float32)
    away = (cells - x) ** 2 + (cells[:, None] - y) ** 2
    planes[0] = np.exp(-(away - away.min()) / (2 * spread**2))
    planes[1], planes[2] = (x - cells) / FINDER_STRIDE, (y - cells[:, None]) / FINDER_STRIDE
    planes[3] = np.log(size / _FINDER_SIZE) * 2
    angle = turn * (kind + 1)  # a card's face, the second class, looks the same either way up
    planes[4], planes[5] = np.cos(angle), np.sin(angle)
    return planes


def decode_finder(kind: int, planes: Array, least_heat: float) -> Array:
    """Rows of (x, y, size, turn, heat), one for each peak."""
    heat = sigmoid(planes[0])
    rows, columns = np.nonzero((heat >= least_heat) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    _, dx, dy, size, cos, sin = planes[:, rows, columns]
    x, y = ((cell + 0.5 + shift) * FINDER_STRIDE - 0.5 for cell, shift in ((columns, dx), (rows, dy)))
    return np.c_[x, y, _FINDER_SIZE * np.exp(size / 2), np.arctan2(sin, cos) / (kind + 1), heat[rows, columns]]


# The pointer: each cell says whether the top mark is there, whether any mark is, where the nearest one is and which
# way its face looks. Then come the die's shape, its centre and size, and the extent of its marks.

CELLS = (POINTER_SIZE // 4) ** 2
POINTER_PLANES = 6
POINTER = Layout(top=CELLS, mark=CELLS, way=2 * CELLS, normal=2 * CELLS, shape=len(SHAPES), fit=3, extent=1)
_GRID = np.mgrid[1.5:POINTER_SIZE:4, 1.5:POINTER_SIZE:4][::-1].reshape(2, -1).astype(np.float32)
_MIDDLE = (POINTER_SIZE - 1) / 2
# On a round die a face's normal is about its offset from the centre, over this. The network gives what is left over.
_DEPTH = 0.75 * DIE_SPAN / 2 * POINTER_SIZE / POINTER_SPAN


@dataclass(frozen=True)
class Pointing:
    """What the pointer sees, in the pixels of its patch."""

    shapes: Array  # the chance of each of SHAPES
    centre: Array
    scale: float  # of the die, against the size at which it should have been cut out
    extent: float
    votes: Array  # a row a cell: a mark's x and y, its normal's x and y, the chance of a mark, and of the top one


def encode_pointer(shape: int, centre: Array, scale: float, extent: float, marks: Array) -> Array:
    """`marks` is rows of (x, y, the normal's x and y, share in deciding the die). Either of the last may be NaN."""
    parts: dict[str, Any] = {"shape": _one_hot(shape, len(SHAPES))}
    if shape:
        parts["fit"] = [*(centre - _MIDDLE) / 8, np.log(scale) * 4]
    if len(marks):
        ways = marks[:, :2, None] - _GRID
        away = (ways**2).sum(1)
        nearest, near = away.argmin(0), np.exp(-away.min(0) / (2 * 3**2))
        top = marks[:, 4] @ np.exp(-away / (2 * 2.3**2))
        normals = marks[:, 2:4] - (marks[:, :2] - centre) / (_DEPTH * scale)
        close = np.where(near > 0.12, 1, np.nan)
        parts |= {
            "top": top / (top.sum() + 1e-9),
            "mark": near + 0 * normals.sum(),  # a photo without normals does not list every mark
            "way": (ways[nearest, :, np.arange(CELLS)].T / 4 * close).ravel(),
            "normal": (normals[nearest].T * 4 * close).ravel(),
            "extent": np.log(extent / 24) * 4,
        }
    return POINTER.join(**parts)


def decode_pointer(row: Array) -> Pointing:
    parts = POINTER.split(row)
    centre, scale = parts["fit"][:2] * 8 + _MIDDLE, float(np.exp(parts["fit"][2] / 4))
    places = _GRID + parts["way"].reshape(2, -1) * 4
    normals = parts["normal"].reshape(2, -1) / 4 + (places - centre[:, None]) / (_DEPTH * scale)
    votes = np.vstack([places, normals, sigmoid(parts["mark"]), softmax(parts["top"])]).T
    return Pointing(softmax(parts["shape"]), centre, scale, float(24 * np.exp(parts["extent"][0] / 4)), votes)


# The inspector: for each of INSPECTED, whether that is what lies in the middle of its patch.

INSPECTOR = Layout(**dict.fromkeys(INSPECTED, 1))


def encode_inspector(what: str, truth: bool) -> Array:
    return INSPECTOR.join(**{what: truth})


def decode_inspector(row: Array, what: str) -> float:
    return float(INSPECTOR.split(row)[what][0])


# The mark reader: MARKS, then a mirrored mark, then the foreign signs.

MIRRORED_MARK = len(MARKS)
MARK = Layout(mark=len(MARKS) + 1 + FOREIGN_MARKS)


@dataclass(frozen=True)
class MarkAnswers:
    chances: Array  # of each of MARKS. Whatever is foreign or mirrored counts as "none"
    mirrored: Array
    features: Array


def encode_mark(label: int) -> Array:
    return MARK.join(mark=_one_hot(label, MARK.width))


def decode_marks(rows: Array) -> MarkAnswers:
    every = softmax(MARK.split(rows)["mark"])
    chances = every[:, : len(MARKS)].copy()
    chances[:, NO_MARK] += every[:, len(MARKS) :].sum(1)
    return MarkAnswers(chances, every[:, MIRRORED_MARK], rows[:, MARK.width :])


# The index reader: its sign and suit, and where it lies in the patch.

INDEX = Layout(sign=len(SIGNS), suit=len(SUITS), fit=4)
_INDEX_SCALES = np.array([1 / 4, 1 / 4, 5, 4], np.float32)


@dataclass(frozen=True)
class IndexAnswers:
    signs: Array
    suits: Array
    fits: Array  # pixels to the right of the patch's middle and below it, log size, and clockwise turn
    features: Array


def encode_index(sign: str, suits: Array | None = None, fit: Array | None = None) -> Array:
    return INDEX.join(
        sign=_one_hot(SIGNS.index(sign), len(SIGNS)),
        suit=np.nan if suits is None else suits,
        fit=np.nan if fit is None else fit * _INDEX_SCALES,
    )


def decode_indices(rows: Array) -> IndexAnswers:
    parts = INDEX.split(rows)
    return IndexAnswers(
        softmax(parts["sign"]), softmax(parts["suit"]), parts["fit"] / _INDEX_SCALES, rows[:, INDEX.width :]
    )
