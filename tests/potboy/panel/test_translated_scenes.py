"""Every scene and dialog in another language: nothing is left in English, and nothing is clipped."""

from collections import Counter
from itertools import count
from random import Random

import pygame
import pytest
from support import gallery, pseudo
from support.helpers import STICK, Bench
from support.phones import LOOPBACK

from display.screen.painter import paint
from games.engine import cards
from games.engine.actions import Call
from games.engine.player import random_answer
from games.rules.catalogue import GAMES
from hardware import network, speakers
from potboy.config.keeper_code import KeeperCode
from potboy.config.settings import Settings
from potboy.panel.attendant import Calling
from potboy.panel.dialogs.asking import Attributing, NamingACourt, PickingAHand
from potboy.panel.dialogs.choosing import MoneyChoice
from potboy.panel.dialogs.home import Failsafe
from potboy.panel.dialogs.rescue import Reviewing
from potboy.panel.dialogs.teaching import Comparing
from potboy.panel.dialogs.widgets import Listing
from potboy.panel.ui import CameraDialog, Dialog
from potboy.text import languages

SHAPES = gallery.SIZES["small"], gallery.SIZES["upright"]
# Random presses seldom come to these.
IN_THE_GALLERY = {Attributing, Calling, Comparing, MoneyChoice, NamingACourt, PickingAHand, Reviewing}
SPELL, MOST = 250, 20_000  # presses at each game in turn, and in all


def kinds(dialog=Dialog):
    return {dialog, *(kind for child in dialog.__subclasses__() for kind in kinds(child))}


def name_of(text):
    return getattr(text, "template", "")


def moves(dialog):
    """What can be done in a dialog, each under a name that does not vary with the players or their coins."""
    for button, key in enumerate(dialog.keys()):
        if isinstance(dialog, Listing) and button == STICK:
            yield from (
                ((name_of(label), min(line, 12)), (STICK, False, line))
                for line, (label, _) in enumerate(dialog.items())
            )
        else:
            yield (name_of(key.label), button), (button, False, None)
        if key.hold:
            yield (name_of(key.hold_label), button), (button, True, None)


def show_something(bench, random):
    """Sure or not, and now and then with a piece too many."""
    bench.panel.tick(bench.now)
    question = bench.session.question
    if question and bench.camera.order.request.count and not isinstance(bench.ui.dialog, CameraDialog):
        shown = [random_answer(question, random) for _ in range(random.choice((1, 1, 1, 2)))]
        if not isinstance(shown[0], Call):
            bench.see(*(value for one in shown for value in one.values), sure=random.random() < 0.7)


def wander(bench):
    """Presses whatever has been pressed least. Yields each new kind of page, until it has met every game and dialog."""
    panel, settings, random, tried, seen = bench.panel, bench.table.settings, Random(1), Counter(), set()
    phones = bench.loop.connect_phones()
    phones.address, phones.tend = LOOPBACK, lambda: None  # so no server is started
    unmet = {kind for kind in kinds() if kind.__module__.startswith("potboy.")} - IN_THE_GALLERY
    for step in count():
        if not unmet and step >= SPELL * len(GAMES):
            return
        assert step < MOST, f"it never came to {unmet}"
        if step % SPELL == SPELL // 2:
            game = list(GAMES.values())[step // SPELL % len(GAMES)]
            gallery.seated(bench, game.key, min(game.seats[0] + 1, game.seats[1]))
        if step == SPELL:
            bench.ui.go_home(Failsafe(bench.ui, panel.menus))
        if step % 5 == 0:
            show_something(bench, random)
        dialog, page = bench.ui.dialog, bench.page
        where = type(dialog), name_of(dialog.title), name_of(dialog.prompt)
        if (kind := (where, page.labels, page.prompt[-9:], page.news[-9:])) not in seen:
            seen.add(kind)
            unmet -= set(type(dialog).__mro__)
            yield page
        name, (button, held, line) = min(moves(dialog), key=lambda move: tried[where, move[0]] + random.random())
        tried[where, name] += 1
        if line is not None:
            dialog.cursor = line
        spoken = len(bench.voice.lines)
        panel.press(button, held)
        if bench.table.settings.language != settings.language:  # what was said in another is forgotten
            del bench.voice.lines[spoken:]
            bench.ui.go_home()
        bench.table.settings, bench.table.code, bench.devices.leaving = settings, KeeperCode(), None
        bench.table.code.set("11111")
        bench.ui.keeper_here = random.random() < 0.9


@pytest.fixture(autouse=True)
def no_devices(monkeypatch):
    hotspot = network.Hotspot("1", "2", LOOPBACK[0])
    monkeypatch.setattr(network, "switch_hotspot", lambda on: hotspot if on else None)
    monkeypatch.setattr(speakers, "connected", list)
    offered = languages.available()
    pseudo.install(monkeypatch)
    monkeypatch.setattr(languages, "available", lambda: offered)  # the settings would refuse it


@pytest.mark.slow
@pytest.mark.parametrize("code", [pseudo.CODE, *languages.codes()[1:]])
def test_nothing_is_clipped_or_left_in_english(code):
    settings = Settings(language=code)
    with Bench(settings=settings) as bench:
        pages = list(wander(bench))
    pages += [page for _, page in gallery.pages(settings)]
    texts, cut = set(bench.voice.lines), set()
    for screen in map(pygame.Surface, SHAPES):
        for page in pages:
            canvas = paint(screen, page)
            texts.update(text for text, _, _ in canvas.written)
            cut.update(canvas.cut)
    assert not cut
    if code == pseudo.CODE:
        assert not list(filter(english, texts))


def english(text):
    """One or two letters are the speller's."""
    own = "Potboy", "espeak-ng", *cards.DECK, *languages.available().values()
    return [word for word in pseudo.untranslated(text, own) if len(word) > 2]
