"""The four suit signs, drawn afresh for each deck."""

import cv2
import numpy as np
from numpy.random import Generator

from training.render import glyphs
from vision.labels import Array

SIGNS = dict(zip("SHDC", "♠♥♦♣", strict=True))
SIZE = 96


def _curve(*points: tuple[float, float]) -> Array:
    t = np.linspace(0, 1, 16)[:, None]
    a, b, c, d = np.array(points)
    return (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d


def _fill(page: Array, half: Array) -> None:
    """Fills an outline given by its right half, with x from -1 to 1 and y from 0 to 1."""
    whole = np.vstack([half, half[::-1] * (-1, 1)]) * (SIZE * 0.45, SIZE * 0.9) + (SIZE / 2, SIZE * 0.05)
    cv2.fillPoly(page, [(whole * 16).astype(np.int32)], 255, cv2.LINE_AA, 4)


def _heart(rng: Generator) -> Array:
    notch, widest, pinch = rng.uniform(0.15, 0.32), rng.uniform(0.24, 0.34), rng.uniform(0.12, 0.45)
    return np.vstack(
        [
            _curve((0, notch), (0.15, -0.1), (1, -0.08), (1, widest)),
            _curve((1, widest), (1, widest + 0.25), (pinch, rng.uniform(0.66, 0.8)), (0, 1)),
        ]
    )


def _stem(rng: Generator) -> Array:
    foot = rng.uniform(0.18, 0.48)
    return np.vstack([_curve((0.05, 0.5), (0.06, 0.8), (foot * 0.4, 0.95), (foot, 1)), [(0, 1)]])


def suit_signs(rng: Generator) -> dict[str, Array]:
    if rng.random() < 0.25:
        font = glyphs.pick_font(rng, "♠♥♦♣")
        signs = "♣♥♦♠" if "FreeSerifBold" in font else "♠♥♦♣"  # that font has the two black ones swapped
        return {suit: glyphs.glyph(font, sign) for suit, sign in zip(SIGNS, signs, strict=True)}
    pages = {suit: np.zeros((SIZE, SIZE), np.uint8) for suit in SIGNS}
    _fill(pages["H"], _heart(rng))
    _fill(pages["S"], (_heart(rng) * (1, -1) + (0, 1)) * (1, rng.uniform(0.76, 0.9)))
    _fill(pages["S"], _stem(rng))
    hollow = rng.uniform(0, 0.11)
    side = _curve((0, 0), (0.33 - hollow, 0.17 + hollow / 2), (0.67 - hollow, 0.33 + hollow / 2), (1, 0.5))
    _fill(pages["D"], np.vstack([side, (side * (1, -1) + (0, 1))[::-1]]))
    radius, low = rng.uniform(0.19, 0.245) * SIZE, rng.uniform(0.54, 0.62) * SIZE
    for x, y in ((SIZE / 2, radius + 4), (radius + 4, low), (SIZE - radius - 4, low)):
        cv2.circle(pages["C"], (round(x), round(y)), round(radius), 255, -1, cv2.LINE_AA)
        cv2.line(pages["C"], (round(x), round(y)), (SIZE // 2, round(low * 0.92)), 255, int(rng.integers(7, 16)))
    _fill(pages["C"], _stem(rng))
    return {suit: glyphs.trim(page) for suit, page in pages.items()}
