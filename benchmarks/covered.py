"""Reads rendered cards whose only index in sight is partly under a fingertip. Any other card's name is a misread."""

import argparse
from collections import Counter

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.renders import rates
from training.render import clutter, textures
from training.render.camera import photograph
from training.render.cards import Deck
from vision.detect import cards
from vision.detect.reader import Reader
from vision.labels import CARDS

SIDE, SPAN = 160, 40


def outcome(rng: Generator, deck: Deck, name: str) -> str:
    card, scene = deck.card(rng, name), textures.table_top(rng, (SIDE, SIDE))
    x, y, _, _, _, size = card.indices[0]
    corner = clutter.placing((x + 12, y + 12), (SIDE / 2, SIDE / 2), SPAN / size, rng.uniform(0, 7))
    clutter.lay(scene, clutter.with_shadow(card.pixels, 0.3, 5, (1, 1)), corner)
    turn = rng.uniform(0, 7)
    tip = SIDE / 2 + np.array([-np.sin(turn), np.cos(turn)]) * rng.uniform(-0.05, 0.4) * SPAN
    clutter.lay(scene, clutter.hand(rng), clutter.placing((104, 28), tip, SPAN / 22, turn))
    reading = cards.summarise(Reader().read_cards(photograph(rng, scene, 1), SPAN))
    if not reading.sure:
        return "asked"
    return "missed" if not reading.values else "right" if reading.values == (name,) else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decks", type=int, default=10)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    rng = np.random.default_rng(0)
    decks = [Deck(rng, held_out=True, plain=True) for _ in range(args.decks)]
    print(rates(Counter(outcome(rng, deck, name) for deck in decks for name in CARDS)))


if __name__ == "__main__":
    main()
