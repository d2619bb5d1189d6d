"""Kills a playing keeper at random moments, and checks what comes back: kills.py JOURNAL COUNT."""

import os
import signal
import sys
import time
from pathlib import Path
from random import Random

from games import chance
from games.actions import Choose, Open
from games.catalogue import GAMES
from games.night import Night
from potboy.keeper import Keeper

path, kills, random = Path(sys.argv[1]), int(sys.argv[2]), Random(0)
OPENING, CHOICE = Open(("Ann", "Bob", "Cat")), Choose("blackjack")


def next_input(night, number):
    """The same for whoever asks. None is an undo."""
    return None if number % 11 == 10 else chance.answer(night.question, Random(number))


def play_until_killed(number, announce):
    keeper = Keeper.at_table(GAMES, path)
    if keeper.night is None:
        keeper.open(OPENING, CHOICE)
    while True:
        action = next_input(keeper.night, number)
        keeper.apply(action) if action else keeper.undo()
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
    keeper = Keeper.at_table(GAMES, path)
    assert not keeper.trouble, keeper.trouble
    if keeper.night:
        record = list(keeper.journal.record(keeper.number))
        if len(record) - 2 + sum(bool(struck) for _, struck in record) > done:
            advance()  # one input may be stored and not yet announced
        assert (keeper.night.steps[-1], keeper.night.question) == (model.steps[-1], model.question)
    else:
        assert done == 0
    keeper.journal.close()
assert done > kills / 2
print(kills, "kills survived")
