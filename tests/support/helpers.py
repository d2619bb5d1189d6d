import os
import resource
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

import pygame
import pytest
from gpiozero.pins.mock import MockFactory

from display.screen.painter import paint
from games.engine import cards
from games.engine.actions import Call, Cards, Choose, Open, Roll
from games.engine.night import Night
from games.rules.catalogue import GAMES
from potboy.app.loop import Loop
from potboy.camera import simulated_camera
from potboy.camera.orders import Observation
from potboy.config.settings import Settings, load
from potboy.panel.controls import DOUBLE_TAP
from potboy.panel.dialogs.mending import Previewing
from potboy.play.session import Begin, Session
from potboy.play.table import Table
from potboy.store.journal import Journal
from potboy.text.wording import ENGLISH
from vision import images
from vision.reading import Doubt, Reading

ROOT = Path(__file__).parents[2]
FIXTURES, SHARED = ROOT / "fixtures", ROOT.parent / "shared"
POTBOY = [sys.executable, "-m", "potboy"]
NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon")
STICK, TWIST, SPLIT, BURN = range(4)
needs_shared = pytest.mark.skipif(
    not (SHARED / "photos").is_dir(), reason="the real photos are not beside the checkout"
)


def environment(**more):
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (ROOT, ROOT / "tests"))), **more}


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


def write(path, inputs, game="dreidel", players=NAMES[:3], stake=1):
    """Adds a night to a journal, and returns it as it then stands."""
    with closing(Journal(path)) as journal:
        session = Session(GAMES, journal)
        session.take(Begin(Open(players), Choose(game, stake)))
        for given in inputs:
            session.take(answer(given) if isinstance(given, str) else given)
        return session.night


@contextmanager
def full_disk():
    """No file can be written to at all."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def said(night):
    """What the table says of the last input."""
    return ENGLISH.events(night.last.events)


def photo(path, *names):
    """Saves a picture of pieces from the pack."""
    path.parent.mkdir(parents=True, exist_ok=True)
    image = simulated_camera.compose(
        [(name, 250 + 190 * place, 320, 25 + 40 * place) for place, name in enumerate(names)]
    )
    path.write_bytes(images.encode(image, path.suffix))
    return path


class Said:
    def __init__(self):
        self.lines, self.sounded, self.hushes = [], [], 0

    def say(self, lines, prompt=""):
        self.lines += [*(line.words for line in lines), prompt]

    def sound(self, events):
        self.sounded += events

    def hush(self):
        self.hushes += 1


class Bench:
    """The real loop, watcher and reader, with mock pins, pictures from the pack and a clock of its own."""

    def __init__(
        self, journal=None, settings=None, camera=True, games=GAMES, taught=None, settings_file=None, now=0.0, **loop
    ):
        self.journal = Journal.at_table(journal) if journal else Journal()
        self.session = Session.resuming(games, self.journal)
        if settings is None:
            settings = load(settings_file, games) if settings_file and settings_file.exists() else Settings()
        self.table = Table(self.session, settings, settings_file)
        self.film, self.voice = simulated_camera.SimulatedCamera(Random(1)), Said()
        self.now, self.pins = now, MockFactory()
        self.pins.reset()  # gpiozero 1.6 shares one set of pins among all factories
        source = (lambda: self.film) if camera else None
        self.loop = Loop(self.table, source, taught_file=taught, voice=self.voice, clock=lambda: self.now, **loop)
        self.camera, self.inbox, self.devices = self.loop.camera, self.loop.inbox, self.loop.devices
        self.panel, self.ui, self.referee = self.loop.panel, self.loop.panel.ui, self.loop.panel.referee
        trouble = self.loop.controls.connect(lambda: self.pins)
        assert not trouble, trouble
        self.wait(0.1)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.loop.close()
        self.pins.close()

    @property
    def night(self):
        return self.session.night

    @property
    def page(self):
        return self.panel.page()

    def begin(self, game, players=NAMES[:3], **rules):
        self.session.take(Begin(Open(tuple(players)), Choose(game, 1, rules)))
        self.wait(0.2)
        return self

    def wait(self, seconds=0.0):
        end = self.now + seconds
        while self.now < end or not self.film.idle:
            self.now += 1 / simulated_camera.RATE
            self.camera.step()
            self.loop.step()

    def pin(self, button):
        return self.pins.pin(self.table.settings.pins[button])

    def press(self, *buttons, hold=False):
        for button in buttons:
            if self.ui.dialog.decides:  # as people do, who are not tapping twice
                self.wait(DOUBLE_TAP)
            self.pin(button).drive_low()
            self.wait(0.05 if not hold else 2 if self.ui.dialog.slow_holds else 0.9)
            self.pin(button).drive_high()
            self.wait(0.1)

    def key(self, label):
        """Presses the button that bears this label, or holds it."""
        labels = self.page.labels
        button = next(i for i, shown in enumerate(labels) if label in (shown.tap, shown.hold))
        self.press(button, hold=labels[button].tap != label)

    def choose(self, *starts):
        for start in starts:
            dialog = self.ui.dialog
            assert any(item.startswith(start) for item in dialog.labels()), dialog.labels()
            while not dialog.labels()[dialog.cursor].startswith(start):
                self.press(TWIST)
            self.press(STICK)

    def spell(self, name):
        for letter in name.replace(" ", "_"):
            if letter == "_" or letter not in self.page.pad:
                self.press(TWIST, hold=True)
            self.pick(letter)
        self.key("Done")

    def pick(self, *labels):
        """Comes to each of the pad's keys by the four buttons."""
        for label in labels:
            pad, ends = self.page.pad, ()
            while len(ends) != 1:
                ranges = [shown.tap.split("–") for shown in self.page.labels if shown.live]
                ends = next(one for one in ranges if pad.index(one[0]) <= pad.index(label) <= pad.index(one[-1]))
                self.press(ranges.index(ends))

    def enter(self, *values):
        """By hand."""
        for value in values:
            if isinstance(value, str):
                self.press(list(cards.SUITS).index(cards.suit(value)))
            self.pick(cards.rank(value) if isinstance(value, str) else self.page.pad[value - 1])

    def throw(self, *values):
        self.film.throw(self.camera.order.request.kind, values)
        self.wait()

    def lay(self, *cards, trump=False):
        if self.night.last.may_sweep or len(cards) > 1:
            self.film.sweep(keep=bool(getattr(self.night.board, "trump", "")))
        self.film.lay(cards, trump)
        self.wait()

    def see(self, *values, sure=True, **more):
        """A reading, as if from the camera."""
        order = self.camera.order
        self.inbox.put(Observation(Reading(order.request, values, None if sure else Doubt.UNCLEAR, **more), order))
        self.loop.step()

    def agree(self):
        """To the mend whose preview is on the screen."""
        assert isinstance(self.ui.dialog, Previewing)
        self.key("Yes")

    def screen(self, size=(800, 480)):
        """All the words that are really drawn."""
        return " ".join(text for text, _, _ in paint(pygame.Surface(size), self.page).written)
