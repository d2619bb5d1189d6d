"""How soon 50 phones on loopback see a change, and what they cost a press: `python -m benchmarks.phones`.

Two tables play the same Black Jack in step, one with its phones off, so that a busy machine slows both alike.
Exits 1 if a phone waits over 0.3 s, or the median press is over 10 ms slower.
"""

import os
import socket
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from random import Random
from statistics import median, quantiles
from typing import BinaryIO
from urllib.parse import urlsplit

from display.screen.window import Window
from games.engine.actions import Choose, Open
from games.engine.question import Choice
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.app.loop import Loop
from potboy.config.settings import Settings
from potboy.inbox import Edge
from potboy.play.session import Begin, Session
from potboy.play.table import Table
from potboy.store.journal import Journal
from potboy.text import languages

PHONES, STALLED, PRESSES = 50, 5, 60
SEEN, SLOWED = 0.3, 0.01  # seconds
NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal")
STICK = 0
_streams: list[BinaryIO] = []  # in the phones' own process


def connect(link: str) -> None:
    url, codes = urlsplit(link), languages.codes()
    for number in range(PHONES + STALLED):
        line = socket.create_connection((url.hostname, url.port or 0), 60)
        page = f"{url.path}live?language={codes[number % len(codes)]}"
        line.sendall(f"GET {page} HTTP/1.1\r\nHost: {url.netloc}\r\n\r\n".encode())
        _streams.append(line.makefile("rb"))


def last_to_see() -> float:
    """When every phone, but those that never read, has the next change."""
    for stream in _streams[:PHONES]:
        next(sent for sent in stream if sent.startswith(b"data: "))
    return time.monotonic()


class TimedTable:
    """The real loop and screen, on a clock that lets each scene come to rest."""

    def __init__(self) -> None:
        self.session, self._players, self._now = Session(GAMES, Journal()), Players(Random(0)), 0.0
        self.loop = Loop(Table(self.session, Settings()), open_window=Window, clock=lambda: self._now)
        self.phones = self.loop.connect_phones()
        self.session.take(Begin(Open(NAMES), Choose("blackjack")))
        self.presses: list[float] = []

    def move(self) -> float:
        """Sticks by the button, or else throws. Returns when it began."""
        for _ in range(2):
            self._now += 30
            self.loop.step()
        panel, version, began = self.loop.panel, self.session.version, time.monotonic()
        question = self.session.question
        if (
            pressed := isinstance(question, Choice)
            and "stick" in question.labels
            and not self.session.night.last.results
        ):
            for down in (True, False):
                self.loop.inbox.put(Edge(STICK, down, self._now, panel.ui.screen))
        else:
            self.session.take(self._players.answer(self.session.night))
        self.loop.step()
        self.presses += [time.monotonic() - began] * pressed
        assert self.session.version != version
        return began


def _spread(times: list[float]) -> str:
    figures = median(times), quantiles(times, n=20)[-1], max(times)
    return "median {:.1f} ms, 95% within {:.1f}, most {:.1f}".format(*(1000 * figure for figure in figures))


def main() -> int:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    alone, watched, waits = TimedTable(), TimedTable(), []
    with closing(watched.phones), ProcessPoolExecutor(1, get_context("spawn")) as phones:
        watched.phones.listen(("127.0.0.1", 0))
        watched.phones.tend()
        phones.submit(connect, watched.phones.url("127.0.0.1")).result()
        phones.submit(last_to_see).result()
        while len(watched.presses) < PRESSES:
            alone.move()
            seen = phones.submit(last_to_see)
            began = watched.move()
            waits.append(seen.result() - began)
    slower = [on - off for on, off in zip(watched.presses, alone.presses, strict=True)]
    print(f"{PHONES} phones in {len(languages.codes())} languages and {STALLED} stalled, by the wall clock:")
    print(f"{len(waits)} changes, from the input to the last phone: {_spread(waits)}")
    print(f"{PRESSES} presses, with phones off: {_spread(alone.presses)}")
    print(f"{PRESSES} presses, with phones on:  {_spread(watched.presses)}")
    print(f"The same press is slower by: {_spread(slower)}")
    return int(max(waits) > SEEN or median(slower) > SLOWED)


if __name__ == "__main__":
    sys.exit(main())
