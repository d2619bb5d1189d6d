"""A camera fixed over a table, and dice thrown anywhere in its view."""

import numpy as np
from numpy.random import Generator

from training.render import clutter, textures
from training.render.camera import photograph
from training.render.dice import Die
from vision.labels import LETTERS, Array

WIDTH, HEIGHT = 1280, 960
FOCAL = WIDTH / 2 / np.tan(np.radians(33))  # Camera Module 3
WINDOW = 256  # only this much of a frame is drawn, around the die


def value_of(die: Die, face: int) -> int:
    return LETTERS.get(die.value(face)) or int(die.value(face).removeprefix("pips"))


class Rig:
    """The mount leans by `tilt` degrees, in any direction. A `steady` rig keeps its table top and its exposure."""

    def __init__(self, rng: Generator, tilt: float, steady: bool = False, spans: tuple[int, int] = (100, 140)) -> None:
        bearing, lean = rng.uniform(0, 2 * np.pi), np.radians(tilt)
        self.up = np.array([np.sin(lean) * np.cos(bearing), np.sin(lean) * np.sin(bearing), -np.cos(lean)])
        self._rng, self._spans, self._seed = rng, spans, int(rng.integers(2**31)) if steady else None

    def anywhere(self) -> Array:
        return self._rng.uniform(85, (WIDTH - 85, HEIGHT - 85))

    def throw(
        self, die: Die, face: int, at: Array, glare: bool = False, cocked: float = 0
    ) -> tuple[Array, tuple[slice, slice]]:
        """A frame with the die at a place in it, and the rows and columns that were drawn.

        `cocked` tips the die that share of the way over to another face.
        """
        rng, outward = self._rng, at - (WIDTH / 2, HEIGHT / 2) + 1e-6
        off_axis, radial = np.arctan(np.hypot(*outward) / FOCAL), outward / np.hypot(*outward)
        # The die is traced as an eye turned towards it would see it. The flat sensor then draws that out radially.
        along = self.up[:2] @ radial
        lean = self.up[:2] + radial * (along * (np.cos(off_axis) - 1) - self.up[2] * np.sin(off_axis))
        tilt, roll = np.arcsin(np.hypot(*lean)), np.arctan2(lean[0], -lean[1])
        sprite = die.render(rng, face, spin=rng.uniform(0, 7), tilt=tilt, roll=roll, lean=cocked, size=200, glare=glare)
        linear = (
            (np.eye(2) + np.outer(radial, radial) * (1 / np.cos(off_axis) - 1))
            * rng.uniform(*self._spans)
            / sprite.span
        )
        left, top = np.clip(at - WINDOW / 2, 0, (WIDTH - WINDOW, HEIGHT - WINDOW)).astype(int)
        camera = rng if self._seed is None else np.random.default_rng(self._seed)
        scene = textures.table_top(camera, (WINDOW, WINDOW))
        clutter.lay(scene, sprite.pixels, np.c_[linear, at - (left, top) - linear @ sprite.centre])
        frame, drawn = np.empty((HEIGHT, WIDTH, 3), np.uint8), np.s_[top : top + WINDOW, left : left + WINDOW]
        window = photograph(camera, scene, 1)
        frame[:] = np.tile(window[0, 0], (WIDTH, 1))
        frame[drawn] = window
        return frame, drawn
