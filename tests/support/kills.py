"""Kills a playing session at random moments, and checks what comes back: kills.py JOURNAL COUNT."""

import os
import signal
import sys
import time
from pathlib import Path
from random import Random

from games.engine.actions import Choose, Open
from games.engine.night import Night
from games.engine.player import random_answer
from games.rules.catalogue import GAMES
from potboy.play.session import Begin, Session, Undo
from potboy.store.journal import Journal

path, kills, random = Path(sys.argv[1]), int(sys.argv[2]), Random(0)
OPENING, CHOICE = Open(("Ann", "Bob", "Cat")), Choose("blackjack")


def next_input(night, number):
    """The same for whoever asks. None is an undo."""
    return None if number % 11 == 10 else random_answer(night.question, Random(number))


def play_until_killed(number, announce):
    session = Session.resuming(GAMES, Journal.at_table(path))
    if not session.has_night:
        session.take(Begin(OPENING, CHOICE))
    while True:
        action = next_input(session.night, number)
        session.take(action or Undo())
        os.write(announce, b".")
        number += 1


def advance():
    global done
    action = next_input(model, done)
    model.apply(action) if action else model.undo()
    done += 1


model, done = Night.open(GAMES, OPENING), 0
model.apply(CHOICE)
for _ in range(kills):
    heard, announce = os.pipe()
    if not (child := os.fork()):
        play_until_killed(done, announce)
    os.close(announce)
    announced = len(os.read(heard, 1)) if random.random() < 0.7 else 0  # the rest die while starting up
    time.sleep(random.uniform(0, 0.008))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    for _ in range(announced + len(os.read(heard, 1 << 16))):
        advance()
    os.close(heard)
    session = Session.resuming(GAMES, Journal.at_table(path))
    assert not (reports := session.tend(0)), reports
    if session.has_night:
        if session.journal.size - 2 > done:
            advance()  # one input may be stored and not yet announced
        assert (session.night.last, session.night.question) == (model.last, model.question)
    else:
        assert done == 0
    session.journal.close()
assert done > kills / 2
print(kills, "kills survived")
