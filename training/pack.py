"""Draws the demo's pack of pictures, in fonts that no network trains on: python -m training.pack."""

from pathlib import Path

import cv2
import numpy as np

from training.render import textures
from training.render.cards import Deck
from training.render.dice import Die
from vision.labels import CARDS, LETTERS, Array

PACK = Path(__file__).parent.parent / "potboy" / "camera" / "pack"
DICE = {"d4": "arch", "d6": "d6", "d8": "d8", "d12": "d12", "d13": "ball", "d20": "d20", "dreidel": "dreidel"}


def _save(name: str, image: Array) -> None:
    cv2.imwrite(str(PACK / f"{name}.webp"), image, [cv2.IMWRITE_WEBP_QUALITY, 80])


def main() -> None:
    PACK.mkdir(exist_ok=True)
    rng, shape = np.random.default_rng(3), (660, 880)
    grain = 0.5 + 0.2 * textures.noise(rng, shape, 3, 30) + 0.1 * textures.noise(rng, shape, 12, 260)
    _save(
        "table", (textures.blend(np.array([0.1, 0.2, 0.33]), np.array([0.18, 0.33, 0.5]), grain) * 255).astype(np.uint8)
    )
    for kind, solid in DICE.items():
        die = Die(rng, solid, pips=kind == "d6", held_out=True, plain=True)
        for face, name in enumerate(die.names):
            pixels = die.render(rng, face, spin=0, tilt=0.04, size=256, glare=False).pixels
            pixels = cv2.resize(pixels, (150, 150), interpolation=cv2.INTER_AREA)
            pixels[..., :3] /= np.maximum(pixels[..., 3:], 1e-3)
            _save(
                f"{kind}-{LETTERS.get(name) or name.removeprefix('pips')}",
                (np.clip(pixels, 0, 1) * 255).astype(np.uint8),
            )
    deck = Deck(np.random.default_rng(4), held_out=True, plain=True)
    for name in CARDS:
        _save(name, cv2.resize(deck.card(rng, name).pixels, None, fx=0.62, fy=0.62, interpolation=cv2.INTER_AREA))


if __name__ == "__main__":
    main()
