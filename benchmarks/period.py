"""Reads cards that have no indices: rendered pip cards untaught, or a folder of photos before and after its lessons.

The folder holds DECK/CARD.jpg and lessons/DECK/CARD/*.jpg. With every second card left untaught, none may be misread.
"""

import argparse
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from vision import images
from vision.detect import stills, teaching
from vision.detect.taught import Taught
from vision.labels import CARDS, Array


def outcome(image: Array, card: str, taught: Taught | None = None) -> str:
    reading = stills.read(image, "cards", taught)
    if not reading.sure:
        return "asked"
    return "right" if reading.values == (card,) else "wrong" if reading.values else "empty"


def photos(folder: Path) -> None:
    for deck in sorted((folder / "lessons").iterdir()):
        taught, lessons = Taught(), sorted(deck.glob("*/*"))
        skipped = sum(not teaching.teach(taught, "cards", one.parent.name, images.load(one)) for one in lessons)
        print(f"{deck.name}: {skipped} of {len(lessons)} lessons skipped")
        some = sorted({one.parent.name for one in lessons})[::2]
        halves = [Taught([one for one in taught.samples if (one.value in some) == half]) for half in (True, False)]
        for name, each in (("untaught", [Taught()]), ("half taught", halves), ("taught", [taught])):
            cards = (folder / deck.name).iterdir()
            print(f"  {name}:", dict(Counter(outcome(images.load(p), p.stem, one) for p in cards for one in each)))


def renders(decks: int, seed: int) -> None:
    from training.render.old_cards import OldDeck, on_a_table

    for covered in (False, True):
        rng, outcomes = np.random.default_rng(seed), Counter[str]()
        for deck in (OldDeck(rng) for _ in range(decks)):
            for card in rng.choice(CARDS[:40], 5, replace=False).tolist():
                outcomes[outcome(on_a_table(rng, deck.card(rng, card, covered)), card)] += 1
        print("a corner covered:" if covered else "whole:", dict(outcomes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--decks", type=int, default=40, help="to render, with five cards of each")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    photos(args.folder) if args.folder else renders(args.decks, args.seed)


if __name__ == "__main__":
    main()
