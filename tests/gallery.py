"""Every scene, reached through the real panel. To look at them: `PYTHONPATH=. python tests/gallery.py FOLDER`."""

import argparse
from itertools import islice
from pathlib import Path
from random import Random

from helpers import Bench, answer

from display.window import screenshot
from games.actions import Choose, Open
from games.catalogue import GAMES
from games.simulation import Players
from games.standing import Standing
from potboy import tavern
from potboy.session import Begin
from potboy.settings import Settings

SIZES = {"small": (800, 480), "upright": (480, 800), "large": (1920, 1080)}
SPLIT = "8, 2, 2, 2, split, 3, twist, 1, twist, 1, twist, 4, twist, 2, twist, 1, twist, 3, stick, 11, twist, 5"


def seated(bench, key, count, stake=1):
    """Strangers, under their ready-made names."""
    joins = list(islice(tavern.strangers(Standing(), bench.panel.words), count))
    names = tuple(join.player for join in joins)
    bench.panel.play(Begin(Open(names, 0, {join.player: join.emblem for join in joins}, names), Choose(key, stake)))


def rounds(settings, keys=GAMES):
    """The first, a middle and the last page of a round of each game, with the fewest players and with the most."""
    for key in keys:
        for count in sorted({*GAMES[key].seats, *[5] * (key == "maw")}):
            with Bench(camera=False, settings=settings) as bench:
                seated(bench, key, count, 1 if count < 6 else 2)
                players, pages = Players(Random(3)), [bench.page]
                while not bench.night.standing.rounds:
                    bench.panel.play(players.answer(bench.night))
                    pages.append(bench.page)
            for moment, place in (("start", 0), ("middle", (len(pages) - 1) * 3 // 4), ("end", -1)):
                yield f"{key}-{count}-{moment}", pages[place]


def rarities(settings):
    for name, key, count, inputs in (
        ("split", "blackjack", 3, SPLIT),
        ("renege", "maw", 2, "2H, 3S, 4D, 5C, 6S"),
    ):
        with Bench(camera=False, settings=settings) as bench:
            seated(bench, key, count)
            for text in inputs.split(", "):
                bench.panel.play(answer(text))
            yield f"{key}-{name}", bench.page


def pages(settings):
    yield from rounds(settings)
    yield from rarities(settings)


def main():
    parser = argparse.ArgumentParser(description="Saves a picture of every scene at each size.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", default="en")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, page in pages(Settings(language=args.language)):
        for shape, size in SIZES.items():
            screenshot(page, args.folder / f"{name}-{shape}.png", size)


if __name__ == "__main__":
    main()
