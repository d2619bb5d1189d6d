"""Random presses and readings, through mends, restarts, damage and full disks."""

import logging
from collections import Counter
from contextlib import nullcontext
from functools import cache
from random import Random

import pytest
from support.helpers import BURN, NAMES, Bench, full_disk

from games.engine import cards, standing
from games.engine.actions import SIDES, Call, Choose, Open
from games.engine.night import Night
from games.engine.player import random_answer
from games.rules.catalogue import GAMES
from potboy import checks
from potboy.panel.controls import Controls
from potboy.panel.dialogs.entry import EnteringInPlay
from potboy.play.session import Begin, Mend, Undo
from potboy.store.reports import Recovered, SavingAgain

SPELLS, PRESSES = 100, 1000


def plain_replay(session):
    """The night's inputs that stand, played from the start with no journal, undo or mend."""
    opening, *actions = (row.step.action for row in reversed(session.recent(10**6)))
    night = Night.open(GAMES, opening)
    for action in actions:
        night.apply(action)
    return night


def state(night):
    return night.last, night.standing, night.question


def at_home(bench):
    return bench.ui.at_home or isinstance(bench.ui.dialog, EnteringInPlay)


def mash(bench, random, met):
    panel = bench.panel
    for _ in range(PRESSES):
        if bench.ui.at_home and bench.night.question and random.random() < 0.3:
            if not isinstance(thrown := random_answer(bench.night.question, random), Call):
                bench.see(*thrown.values, sure=random.random() < 0.8)
        elif random.random() < 0.01:  # out of turn, or under some other screen
            request = bench.camera.order.request
            faces = cards.DECK if request.kind == "cards" else range(1, SIDES[request.kind] + 1)
            bench.see(*random.choices(faces, k=request.count), sure=random.random() < 0.8)
        panel.press(random.choices(range(4), (5, 3, 3, 1))[0], random.random() < (0.3 if bench.ui.at_home else 0.07))
        bench.devices.leaving, page, night = None, bench.page, bench.night
        met[page.title] += 1
        assert any(label.live and label.tap for label in page.labels)
        assert sum(night.purses.values()) + standing.total(night.pots) == night.standing.buy_in * len(night.purses)
    bench.screen()
    for _ in range(40):  # no dead end: the last button alone leads back to the first screen
        if not at_home(bench):
            panel.press(BURN, held=True)
    assert at_home(bench), bench.page.title


def damage(path, random):
    data = bytearray(path.read_bytes())
    if random.random() < 0.3:
        del data[random.randrange(len(data)) :]
    for _ in range(random.choice([1, 50]) * bool(data)):
        data[random.randrange(100, len(data))] ^= random.randrange(1, 256)
    path.write_bytes(data)


@pytest.mark.slow
def test_mashing_the_buttons_100000_times_breaks_nothing_and_loses_nothing(ram, caplog, monkeypatch):
    monkeypatch.setattr(checks, "reader", cache(checks.reader))  # its answer is the same every time
    monkeypatch.setattr(Controls, "connect", lambda *_: "")  # no pin is used, and gpiozero is slow to close
    caplog.set_level(logging.ERROR)
    random, met, left = Random(5), Counter(), None
    for spell in range(SPELLS):
        path = ram / f"{spell // 4}.db"
        with Bench(path, camera=False) as bench:
            session, tend = bench.session, bench.session.tend
            session.listeners.append(lambda change: met.update([type(change.input)]))
            session.tend = lambda now, tend=tend: [met.update([type(told)]) or told for told in tend(now)]
            bench.journal.back_up()
            bench.journal.settle()
            bench.wait(0.1)
            if spell % 4:
                assert state(bench.night) == left, spell
            else:
                key = list(GAMES)[spell // 4 % 10]
                bench.session.take(Begin(Open(NAMES[: GAMES[key].seats[1]], spell), Choose(key)))
            with full_disk() if random.random() < 0.3 else nullcontext():
                mash(bench, random, met)
            bench.wait(4)
            assert bench.journal.saving and state(bench.night) == state(plain_replay(session)), spell
            left, spoil = state(bench.night), random.random() < 0.5
            if spoil:
                bench.journal.back_up()
            bench.journal.settle()
        if spoil:
            damage(path, random)
    met[Recovered] = len(list(ram.glob("*.damaged")))  # some are told of before the count begins
    titles = {"The reckoning", "Mend", "A new name", "Players", "Does it count?", "Who is leaving?"}
    titles |= {*(game.title for game in GAMES.values())}
    assert titles <= set(met) and min(met[kind] for kind in (Undo, Mend, Recovered, SavingAgain)) >= 10, met
