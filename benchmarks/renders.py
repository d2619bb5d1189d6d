"""Reads rendered stills of the d13 and the dreidel, each a new die in a font that no network trains on."""

import cv2
import numpy as np

from training.render import clutter, textures
from training.render.camera import photograph
from training.render.dice import Die
from vision import stills
from vision.labels import LETTERS

STILLS = 300
DICE = (("d13", "ball", 20), ("d13", "prism", 6), ("dreidel", "dreidel", 30))  # and the steepest tilt, in degrees


def main() -> None:
    cv2.setNumThreads(1)
    for plain in (True, False):
        for kind, shape, steepest in DICE:
            rng, right, wrong = np.random.default_rng(0), 0, 0
            for _ in range(STILLS):
                die = Die(rng, shape, held_out=True, plain=plain)
                face = int(rng.integers(len(die.names)))
                sprite = die.render(
                    rng, face, spin=rng.uniform(0, 7), tilt=np.radians(rng.uniform(0, steepest)), size=220
                )
                scene = textures.table_top(rng, (300, 400))
                clutter.lay(
                    scene,
                    sprite.pixels,
                    clutter.placing(
                        sprite.centre, (rng.uniform(90, 310), rng.uniform(90, 210)), rng.uniform(90, 140) / sprite.span
                    ),
                )
                reading = stills.read(photograph(rng, scene, 1), kind)
                correct = reading.values == (LETTERS.get(die.value(face)) or int(die.value(face)),)
                right, wrong = right + (reading.sure and correct), wrong + (reading.sure and not correct)
            print(
                f"{shape:8} {'plain' if plain else 'any finish':11} "
                f"right and sure {right / STILLS:.1%}, sure and wrong {wrong / STILLS:.1%}"
            )


if __name__ == "__main__":
    main()
