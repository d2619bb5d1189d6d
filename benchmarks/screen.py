"""Times the screen through a round of every game at its fullest: each new page, and each frame of its animation."""

import argparse
import os
import time
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np
import pygame

from display.page import Hold, Mark, Page, Picture, Preview
from display.screen.window import Window
from games.engine.actions import Choose, Open
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.app.loop import PAUSE, Loop
from potboy.config.settings import Settings
from potboy.play.session import Begin, Session
from potboy.play.table import Table
from potboy.store.journal import Journal

INPUTS, SECONDS = 12, 5  # the last of each round, and how long each is left up


def pages(key: str) -> Iterator[Page]:
    session, players = Session(GAMES, Journal()), Players(Random(3))
    session.take(Begin(Open(tuple(f"Player {seat}" for seat in range(GAMES[key].seats[1]))), Choose(key, 2)))
    panel = Loop(Table(session, Settings())).panel
    while not session.night.standing.rounds:
        session.take(players.answer(session.night))
        yield panel.page()


def preview(shade: int) -> Preview:
    marks = tuple(Mark(f"{rank}H", rank / 10, 0.5, 0.04) for rank in range(2, 7))
    return Preview(Picture(bytes([shade]) * (280 * 200 * 3), (280, 200)), marks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yardstick", type=float, help="milliseconds for one MobileNetV2 pass on this machine")
    parser.add_argument("--size", type=int, nargs=2, default=(800, 480))
    args = parser.parse_args()
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    window, now = Window(), 0.0
    pygame.display.set_mode(args.size)
    costs: dict[str, list[float]] = {}

    def show(kind: str, page: Page) -> None:
        nonlocal now
        now, began = now + 2 * PAUSE, time.thread_time()
        drew = window.show(page, now)
        costs.setdefault(kind if drew else "nothing changed", []).append(time.thread_time() - began)

    for key in GAMES:
        for page in list(pages(key))[-INPUTS:]:
            page = replace(page, preview=preview(0), news=page.news.partition(".")[0], coach="")  # no pages that turn
            show("a new page", page)
            for _ in range(round(SECONDS / 2 / PAUSE)):
                show("animation", page)
        for step in range(1, 21):
            show("a hold and the live picture", replace(page, hold=Hold(0, step / 20), preview=preview(step)))
    for kind, seconds in costs.items():
        median, high, worst = np.percentile(seconds, (50, 99, 100)) * 1000 / args.yardstick
        print(f"{kind}: {len(seconds)} frames, median {median:.3f}, 99% {high:.3f}, worst {worst:.3f} yardsticks")


if __name__ == "__main__":
    main()
