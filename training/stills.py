"""Draws the stills in fixtures/stills, in fonts that no network trains on: python -m training.stills."""

import json
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from training.render import clutter, textures
from training.render.cards import TALL, Deck, Style
from training.render.dice import Die
from training.render.rigs import Rig, value_of
from vision.labels import Array

FOLDER = Path(__file__).parent.parent / "fixtures" / "stills"
HAND = ("AS", "JH", "QD", "KC")
DECKS = {
    "french": Style("1 V D R"),
    "dutch": Style("A B V H"),
    "german": Style("A B D K"),
    "swedish": Style("E Kn D K"),
    "russian": Style("T B Д K"),
    "four-colour": Style(four_colour=True),
    "beside": Style(beside=True, giant=True),
    "strange": Style(strange=1),
}


def _save(name: str, image: Array) -> None:
    pixels = image if image.dtype == np.uint8 else (np.clip(image, 0, 1) * 255).astype(np.uint8)
    cv2.imwrite(str(FOLDER / f"{name}.webp"), pixels, [cv2.IMWRITE_WEBP_QUALITY, 80])


def _cloth(rng: Generator, shape: tuple[int, int]) -> Array:
    return textures.table_top(rng, shape, like=np.array([0.25, 0.4, 0.15], np.float32))


def _hand(rng: Generator, style: Style) -> Array:
    scene, deck = _cloth(rng, (340, 960)), Deck(rng, held_out=True, plain=True, style=style)
    for number, name in enumerate(HAND):
        card = clutter.with_shadow(deck.card(rng, name).pixels, 0.3, 5, (1, 1))
        clutter.lay(scene, card, clutter.placing((deck.wide / 2 + 12, TALL / 2 + 12), (120 + 240 * number, 170), 1))
    return scene


def _cubes(rng: Generator, step: float, period: bool) -> Array:
    """A 1 to a 6 in two rows, `step` apart."""
    scene, die = _cloth(rng, (400, 520)), Die(rng, "d6", pips=True, plain=True, period=period)
    for face in range(6):
        sprite = die.render(rng, face, spin=rng.normal(0, 0.04), tilt=0.05, glare=False)
        zoom, at = 70 / np.ptp(sprite.outline[:, 0]), (260 + (face % 3 - 1) * step, 200 + (face // 3 - 0.5) * step)
        clutter.lay(scene, sprite.pixels, clutter.placing(sprite.centre, at, zoom))
    return scene


def _oddments(rng: Generator) -> Array:
    scene = _cloth(rng, (480, 720))
    clutter.print_on(rng, scene, 40)
    for x in (120, 360, 600):
        domino = Die(rng, "domino", pips=True, plain=True).render(rng, 0, spin=rng.uniform(0, 7), size=220)
        clutter.lay(scene, domino.pixels, clutter.placing(domino.centre, (x, 100), 1))
        clutter.lay(scene, clutter.struck_thing(rng), clutter.placing((60, 60), (x, 260), 0.8))
        clutter.lay(scene, clutter.key_or_pen(rng), clutter.placing((60, 160), (x, 390), 0.7, 1.4))
    return scene


def _throws(rng: Generator) -> None:
    """One prism all over the view of a camera tilted by 18 degrees. Only the window round each throw is kept."""
    rig, die, windows, rows = Rig(rng, 18, steady=True), Die(rng, "prism", held_out=True, plain=True), [], []
    for face in rng.integers(13, size=40).tolist():
        frame, drawn = rig.throw(die, face, rig.anywhere())
        windows.append(frame[drawn])
        rows.append({"left": int(drawn[1].start), "top": int(drawn[0].start), "value": value_of(die, face)})
    _save("prism-throws", np.hstack(windows))
    (FOLDER / "prism-throws.json").write_text(json.dumps(rows) + "\n")


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for seed, (name, style) in enumerate(DECKS.items()):
        _save(name, _hand(np.random.default_rng(seed), style))
    _save("touching", _cubes(np.random.default_rng(0), 71, period=False))
    _save("period", _cubes(np.random.default_rng(3), 130, period=True))
    _save("oddments", _oddments(np.random.default_rng(0)))
    _throws(np.random.default_rng(4))


if __name__ == "__main__":
    main()
