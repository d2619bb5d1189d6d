"""Films tricks of cards that have no indices, each laid partly over those before, and counts what is read.

The cards are rendered pip cards, untaught, or else are cut out of a folder of photos as `benchmarks.period` takes it.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.films import card_acts, filmed
from benchmarks.watching import judge, show, watch
from training.render import clutter
from training.render.filming import Conditions
from training.render.films import CardFilm, Piece
from training.render.old_cards import TALL, OldDeck
from vision import images
from vision.detect import oblongs, teaching
from vision.detect.taught import Taught
from vision.labels import CARDS, Array
from vision.reading import Request

Pack = dict[str, Array]  # each card's picture, TALL pixels long, as bytes with an alpha channel


class OldFilm(CardFilm):
    def __init__(self, rng: Generator, pack: Pack) -> None:
        super().__init__(rng, (960, 720), 200, Conditions.any(rng))
        self._pack, self._stock = pack, rng.permutation(list(pack)).tolist()

    def _card(self, at: Array) -> tuple[str, Piece]:
        name = self._stock.pop()
        pixels = clutter.with_shadow(self._pack[name], 0.3, 5, (1, 1))
        return name, Piece(
            pixels, (pixels.shape[1] / 2, len(pixels) / 2), self._tall / TALL, at, self.rng.uniform(0, 7)
        )


def rendered(rng: Generator) -> Pack:
    deck = OldDeck(rng)
    return {card: cv2.convertScaleAbs(deck.card(rng, card), alpha=255) for card in CARDS[:40]}


def cut_out(folder: Path) -> Pack:
    pack = {}
    for path in sorted(folder.iterdir()):
        card = oblongs.find(photo := images.load(path))[0]
        face = card.patch(photo, (round(TALL * card.width / card.size), TALL))[2:-2, 2:-2]
        pack[path.stem] = cv2.cvtColor(
            cv2.convertScaleAbs(face, alpha=225 / np.percentile(face, 95)), cv2.COLOR_BGR2BGRA
        )
    return pack


def packs(folder: Path | None) -> Iterator[tuple[str, Pack | None, Taught | None]]:
    if not folder:
        yield "rendered", None, None
        return
    for deck in sorted((folder / "lessons").iterdir()):
        pack, taught = cut_out(folder / deck.name), Taught()
        for lesson in sorted(deck.glob("*/*")):
            teaching.teach(taught, "cards", lesson.parent.name, images.load(lesson))
        yield from ((deck.name, pack, None), (f"{deck.name[:8]}, taught", pack, taught))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--films", type=int, default=10, help="of each deck, with 13 cards in each")
    parser.add_argument("--seed", type=int, default=0, help="of the first film")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for name, pack, taught in packs(args.folder):
        for seed in range(args.seed, args.seed + args.films):
            rng = np.random.default_rng(seed)
            film = OldFilm(rng, pack or rendered(rng))
            reports = watch(filmed(film, card_acts(film), {}), Request("cards"), "all", 1, taught).reports
            tallies[name].update(outcome for outcome, _, _ in judge(film.truth, reports))
    show(tallies)


if __name__ == "__main__":
    main()
