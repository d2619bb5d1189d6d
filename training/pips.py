"""Draws the shapes with which the pips of a card are compared."""

import cv2
import numpy as np
from numpy.random import Generator

from training.render.old_cards import daubed, stencils
from vision.detect import pips
from vision.labels import SUITS, Array

DECKS = 96


def _no_pip(rng: Generator) -> Array:
    """From a domino's spot to a square."""
    x, y = np.abs(np.mgrid[-1:1:96j, -1:1:96j]) ** rng.uniform(1.7, 4)
    return (x + y < 1).astype(np.uint8) * 255


def main() -> None:
    rng, columns = np.random.default_rng(0), []
    for _ in range(DECKS):
        signs = [*map(stencils(rng).__getitem__, SUITS), _no_pip(rng)]
        drawn = [daubed(rng, one, 60, (160, 160), np.full(2, 80)) for one in signs]
        columns.append(np.vstack([pips.shape_of((one > 0.5).astype(np.uint8) * 255) for one in drawn]))
    cv2.imwrite(str(pips.FILE), np.hstack(columns))


if __name__ == "__main__":
    main()
