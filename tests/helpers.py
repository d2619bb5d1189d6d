import os
import sys
from pathlib import Path
from random import Random

import pygame
import pytest
from gpiozero.pins.mock import MockFactory

from display.painter import paint
from games.actions import Call, Cards, Choose, Open, Roll
from games.catalogue import GAMES
from games.night import Night
from potboy import stage
from potboy.eye import Eye
from potboy.journal import Journal
from potboy.keeper import Keeper
from potboy.loop import Loop
from potboy.pupil import Pupil
from potboy.settings import Settings
from potboy.table import Table
from vision import images

ROOT = Path(__file__).parent.parent
FIXTURES, SHARED = ROOT / "fixtures", ROOT.parent / "shared"
POTBOY = [sys.executable, "-m", "potboy"]
NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon")
STICK, TWIST, SPLIT, BURN = range(4)
needs_shared = pytest.mark.skipif(
    not (SHARED / "photos").is_dir(), reason="the real photos are not beside the checkout"
)


def environment(**more):
    return {**os.environ, "PYTHONPATH": str(ROOT), **more}


def answer(text):
    """ "3 4" is a throw, "AS 10H" is cards, and any other word is a call."""
    words = text.split()
    if words[0].isdigit():
        return Roll(tuple(map(int, words)))
    return Cards(tuple(words)) if words[0].isupper() else Call(text)


def played(game, players, inputs="", stake=1, **rules):
    night = Night.open(GAMES, Open(NAMES[:players]))
    night.apply(Choose(game, stake, rules))
    return play(night, inputs)


def play(night, inputs):
    for text in filter(str.strip, inputs.split(",")):
        night.apply(answer(text.strip()))
    return night


def photo(path, *names):
    """Saves a picture of pieces from the pack."""
    path.parent.mkdir(parents=True, exist_ok=True)
    image = stage.compose([(name, 250 + 190 * place, 320, 25 + 40 * place) for place, name in enumerate(names)])
    path.write_bytes(images.encode(image, path.suffix))
    return path


class Said:
    def __init__(self):
        self.lines, self.hushes = [], 0

    def say(self, news, prompt=""):
        self.lines += [*news, prompt]

    def hush(self):
        self.hushes += 1


class Bench:
    """The real loop, watcher and reader, with mock pins, pictures from the pack and a clock of its own."""

    def __init__(self, journal=None, settings=None, camera=True, games=GAMES, taught=None):
        self.keeper = Keeper.at_table(games, journal) if journal else Keeper(games, Journal(), lenient=True)
        self.stage, self.voice, self.now, self.pins = stage.Stage(Random(1)), Said(), 0.0, MockFactory()
        self.pins.reset()  # gpiozero 1.6 shares one set of pins among all factories
        pupil = Pupil(taught)
        eye = Eye((lambda: self.stage) if camera else None, pupil.taught)
        self.table = Table(self.keeper, eye, pupil, settings or Settings(), self.voice)
        self.loop = Loop(self.table, clock=lambda: self.now)
        trouble = self.loop.connect_buttons(lambda: self.pins)
        assert not trouble, trouble
        self.wait(0.1)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.loop.close()
        self.pins.close()

    @property
    def night(self):
        return self.keeper.night

    @property
    def page(self):
        return self.table.page()

    def begin(self, game, players=NAMES[:3], **rules):
        self.table.begin(Open(tuple(players)), Choose(game, 1, rules))
        self.wait(0.2)
        return self

    def wait(self, seconds=0.0):
        end = self.now + seconds
        while self.now < end or not self.stage.idle:
            self.now += 1 / stage.RATE
            self.table.eye.step()
            self.loop.step()

    def pin(self, button):
        return self.pins.pin(self.table.settings.pins[button])

    def press(self, *buttons, hold=False):
        for button in buttons:
            self.pin(button).drive_low()
            self.wait(0.9 if hold else 0.05)
            self.pin(button).drive_high()
            self.wait(0.1)

    def key(self, label):
        """Presses the button that bears this label, or holds it."""
        labels = self.page.labels
        button = next(i for i, shown in enumerate(labels) if label in (shown.tap, shown.hold))
        self.press(button, hold=labels[button].tap != label)

    def choose(self, *starts):
        for start in starts:
            assert any(item.startswith(start) for item in self.page.body.items), self.page.body.items
            while not self.page.body.items[self.page.body.cursor].startswith(start):
                self.press(TWIST)
            self.press(STICK)

    def spell(self, name):
        for letter in name:
            while self.page.body.values[self.page.body.cursor] != letter:
                self.press(TWIST)
            self.press(STICK)
        self.key("Done")

    def throw(self, *values):
        self.stage.throw(self.table.eye.orders.want.kind, values)
        self.wait()

    def lay(self, *cards, trump=False):
        if self.night.view.may_sweep or len(cards) > 1:
            self.stage.sweep(keep=bool(self.night.view.trump))
        self.stage.lay(cards, trump)
        self.wait()

    def screen(self, size=(800, 480)):
        """All the words that are really drawn."""
        return " ".join(text for text, _, _ in paint(pygame.Surface(size), self.page).written)
