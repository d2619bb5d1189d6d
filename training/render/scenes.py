"""Labelled training scenes, and what those of dice and of cards have in common."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from training.render import clutter, textures
from training.render.camera import photograph
from vision.labels import Array

INDEX, FACE, DECOY, NO_FACE = 0, 1, 2, 3


@dataclass
class Specimen:
    """A picture and what is in it.

    `things` is rows of (class, x, y, size, turn, label, visible). The class is 0 for a die or a card's
    index, 1 for a card's face, 2 for a place that a finder might take for a die or an index, and 3 for a card's back
    or a banknote. An index's label counts
    through SIGNS by SUITS; a die's counts through SHAPES by the mark reader's classes.
    A close-up of a die has `marks`, as in Sprite, `shape` and `tilt`.
    """

    jpeg: bytes
    things: Array = field(default_factory=lambda: np.zeros((0, 7), np.float32))
    marks: Array = field(default_factory=lambda: np.zeros((0, 8), np.float32))
    shape: int = 0
    tilt: float = 0

    def image(self) -> Array:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))


def encode(image: Array, quality: int = 95) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


class Studio:
    """Makes scenes. `backdrops` are real photos that hold none of what is sought; `art` is court pictures."""

    def __init__(
        self, rng: Generator, backdrops: list[Array], art: list[Array] | None = None, held_out: bool = False
    ) -> None:
        self.rng, self._backdrops, self._art, self._held_out = rng, backdrops, art, held_out

    def _table(self, side: int, real: float, scale: float) -> Array:
        """A bare table, perhaps printed or with a tray on it. `scale` is about a die's width."""
        rng = self.rng
        if self._backdrops and rng.random() < real:
            scene = textures.photo_patch(rng, self._backdrops, (side, side))
        else:
            scene = textures.table_top(rng, (side, side))
        if rng.random() < 0.15:
            clutter.tray(rng, scene)
        if rng.random() < 0.06:
            clutter.grille(rng, scene, scale * rng.uniform(0.12, 0.7) + 2, rng.uniform(0.15, 0.6))
        if rng.random() < 0.13:
            clutter.print_on(rng, scene, scale * rng.uniform(0.4, 1.2))
        return scene

    def _finish(self, scene: Array, softest: float) -> bytes:
        return encode(photograph(self.rng, scene, softest), int(self.rng.integers(35, 98)))
