"""Reads rendered stills of the d13 and the dreidel, each a new die in a font that no network trains on."""

from collections import Counter

import cv2
import numpy as np
from numpy.random import Generator

from training.render import clutter, textures
from training.render.camera import photograph
from training.render.dice import Die
from vision.detect import stills
from vision.labels import LETTERS, Array

STILLS = 1000
DICE = (("d13", "ball", 20), ("d13", "prism", 6), ("dreidel", "dreidel", 30))  # and the steepest tilt, in degrees
CONDITIONS = (("plain, diffuse light", True, False), ("plain, glare", True, True), ("any finish, glare", False, True))


def still(rng: Generator, shape: str, steepest: float, plain: bool, glare: bool) -> tuple[Array, int]:
    """A die 100 to 140 pixels wide through a random camera, and its value."""
    die = Die(rng, shape, held_out=True, plain=plain)
    face, tilt = int(rng.integers(len(die.names))), np.radians(rng.uniform(0, steepest))
    sprite = die.render(rng, face, spin=rng.uniform(0, 7), tilt=tilt, size=220, glare=glare)
    scene, at = textures.table_top(rng, (300, 400)), (rng.uniform(90, 310), rng.uniform(90, 210))
    clutter.lay(scene, sprite.pixels, clutter.placing(sprite.centre, at, rng.uniform(100, 140) / sprite.span))
    return photograph(rng, scene, 1), LETTERS.get(die.value(face)) or int(die.value(face))


def main() -> None:
    cv2.setNumThreads(1)
    for condition, plain, glare in CONDITIONS:
        for kind, shape, steepest in DICE:
            rng, outcomes = np.random.default_rng(0), Counter[str]()
            for _ in range(STILLS):
                image, value = still(rng, shape, steepest, plain, glare)
                reading = stills.read(image, kind)
                outcomes["asked" if not reading.sure else "right" if reading.values == (value,) else "wrong"] += 1
            rates = ", ".join(f"{outcomes[outcome] / STILLS:.1%} {outcome}" for outcome in ("right", "asked", "wrong"))
            print(f"{shape:8} {condition:21} {rates}", flush=True)


if __name__ == "__main__":
    main()
