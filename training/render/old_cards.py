"""Pip cards as made before indices: stencilled, uneven, all one way up, on tinted paper with square corners."""

import cv2
import numpy as np
from numpy.random import Generator

from training.render import clutter, textures
from training.render.camera import photograph
from training.render.cards import LAYOUTS
from training.render.suits import SIZE, suit_signs
from vision.labels import Array

TALL = 300


def stencils(rng: Generator) -> dict[str, Array]:
    """The four signs. Half of all clubs are cut as three leaves and a foot, which hardly meet."""
    signs = suit_signs(rng)
    if rng.random() < 0.5:
        club, middle = np.zeros((2 * SIZE, 2 * SIZE), np.uint8), np.array([SIZE, SIZE])
        long, wide, out, foot, stem = rng.uniform((19, 15, 22, 8, 36), (25, 21, 30, 18, 54)).astype(int).tolist()
        droop = rng.uniform(-5, 15)
        for degrees in (-90, droop, 180 - droop):
            at = (middle + out * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])).astype(int)
            cv2.ellipse(club, at.tolist(), (long, wide), degrees, 0, 360, 255, -1, cv2.LINE_AA)
            cv2.line(club, at.tolist(), middle.tolist(), 255, int(rng.integers(5, 14)))
        cv2.fillPoly(club, [middle + [(-3, 0), (3, 0), (foot, stem), (-foot, stem)]], 255, cv2.LINE_AA)
        x, y, width, height = cv2.boundingRect(club)
        signs["C"] = club[y : y + height, x : x + width]
    return signs


def daubed(rng: Generator, sign: Array, size: float, shape: tuple[int, int], at: Array) -> Array:
    """From 0 to 1 over a page of `shape`: a sign this tall, a little askew, with a ragged edge."""
    place = cv2.getRotationMatrix2D((sign.shape[1] / 2, len(sign) / 2), rng.normal(0, 4), size / len(sign))
    place[:, 2] += at - np.array(sign.shape[::-1]) / 2
    soft = cv2.GaussianBlur(cv2.warpAffine(sign, place, shape).astype(np.float32) / 255, (0, 0), size / 40)
    ragged = cv2.resize(rng.normal(rng.uniform(-0.1, 0.15), 0.08, (40, 30)), shape, interpolation=cv2.INTER_CUBIC)
    return np.clip((soft + ragged - 0.5) * 5 + 0.5, 0, 1) * (soft > 0.02)


class OldDeck:
    def __init__(self, rng: Generator) -> None:
        self._signs, self._wide = stencils(rng), round(TALL * rng.uniform(0.58, 0.7))
        self._paper = rng.uniform(0.75, 0.95) * (1 - rng.uniform(0, 1) * np.array([0.25, 0.08, 0]))
        self._inks = {
            "red": rng.uniform((0.1, 0.1, 0.75), (0.3, 0.35, 0.95)),
            "black": np.full(3, rng.uniform(0.1, 0.3)),
        }
        self._size, self._reach = TALL * rng.uniform(0.14, 0.19), rng.uniform((0.27, 0.33), (0.33, 0.38))

    def card(self, rng: Generator, name: str, covered: bool = False) -> Array:
        """With an alpha channel. A `covered` one has a fingertip on a corner."""
        rank, suit, shape = name[:-1], name[-1], np.array([self._wide, TALL])
        stains = cv2.resize(rng.normal(1, 0.025, (7, 5)), shape.tolist(), interpolation=cv2.INTER_CUBIC)
        face, middle = self._paper * stains[..., None], shape / 2 + rng.normal(0, 2, 2)
        for place in LAYOUTS.get(rank, [(0, 0)]):
            at = middle + self._reach * shape * place + rng.normal(0, 1.5, 2)
            pip = daubed(rng, self._signs[suit], self._size * rng.uniform(0.95, 1.05), (self._wide, TALL), at)
            face *= 1 - pip[..., None] * rng.uniform(0.85, 1) * (1 - self._inks["red" if suit in "HD" else "black"])
        if covered:
            corner, skin = shape * rng.integers(2, size=2), rng.uniform(0.4, 0.9) * np.array([0.5, 0.62, 0.85])
            cv2.circle(face, corner.tolist(), int(TALL * rng.uniform(0.15, 0.26)), skin.tolist(), -1)
        return np.dstack([face, np.ones((TALL, self._wide))]).astype(np.float32)


def on_a_table(rng: Generator, card: Array) -> Array:
    """A photo in which it lies at any turn, 170 to 300 pixels long."""
    scene = textures.table_top(rng, (480, 640))
    place = cv2.getRotationMatrix2D((card.shape[1] / 2, TALL / 2), rng.uniform(0, 360), rng.uniform(170, 300) / TALL)
    place[:, 2] += np.array(scene.shape[1::-1]) / 2 - (card.shape[1] / 2, TALL / 2) + rng.uniform(-40, 40, 2)
    clutter.lay(scene, card, place)
    return photograph(rng, scene, 1)
