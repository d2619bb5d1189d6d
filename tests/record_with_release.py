"""Records random nights in format 1: record_with_release.py FOLDER FIRST_SEED COUNT PRESSES.

It runs on the code of commit 8f23370, which must come first on PYTHONPATH. Presses are random, and so are readings,
which take the place of that release's watcher. Each night's folder gets `ended.json`, and `table.db`, its journal.
"""

import json
import sys
from contextlib import closing
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
from games.actions import SIDES, Choose, Open
from games.catalogue import GAMES
from potboy.journal import Journal
from potboy.keeper import Keeper
from potboy.loop import Loop
from potboy.pupil import Pupil
from potboy.settings import Settings
from potboy.table import Table

from games import cards
from hardware.buttons import Press
from hardware.source import Frame
from potboy import eye, ledger, recording
from vision.reading import Reading

NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve")


def reading(want, random):
    count = want.count if random.random() < 0.85 else want.count + 1
    if want.kind == "cards":
        unseen = [card for card in cards.DECK if card not in (want.gone or ()) or random.random() < 0.05]
        drawn = random.sample(unseen, min(len(unseen), max(1, count - len(want.holding))))
        return Reading(tuple(dict.fromkeys((*want.holding, *drawn))), random.random() < 0.8)
    values = tuple(random.randint(1, SIDES[want.kind]) for _ in range(max(1, count)))
    spoilt = len(values) != want.count
    return Reading(values, not spoilt and random.random() < 0.8, spoilt=spoilt)


def night(folder, seed, presses):
    random, due = Random(seed), []
    watcher = SimpleNamespace(feed=lambda *_: due.pop() if due else None, state="moving")
    watcher.tracker = SimpleNamespace(expect=lambda want: None)
    eye.watcher_for = lambda *_: watcher
    times = iter(range(10**6))
    source = SimpleNamespace(read=lambda: Frame(np.full((24, 32, 3), 128, np.uint8), next(times) / 15), close=list)
    folder.mkdir(parents=True)
    keeper, pupil = Keeper(GAMES, Journal()), Pupil(None)
    table = Table(keeper, eye.Eye(lambda: source, pupil.taught), pupil, Settings())
    if seed % 11 < 10:  # otherwise it starts from the very first screen
        game = list(GAMES.values())[seed % 11]
        table.begin(Open(NAMES[: min(max(3, game.seats[0]), game.seats[1])], 10), Choose(game.key, 2))
    recorder, loop = recording.Recorder(folder / "take", table, None), Loop(table)
    table.eye.tap, loop.listener = recorder.frame, recorder.event
    for _ in range(presses):
        at_play = type(table.dialog).__name__ in ("Playing", "Asking")
        if random.random() < (0.5 if at_play and table.eye.orders.want.count else 0.02):
            table.eye.step()
            due.append(reading(table.eye.orders.want, random))
            table.eye.step()
            loop.step()
            table.eye.step()
        else:
            held = random.random() < (0.25 if at_play else 0.08)
            loop._press(Press(random.choices(range(4), (5, 4, 3, 2))[0], held, table.screen))
    recorder.close()
    with closing(keeper.journal):
        keeper.journal.copy_to(folder / "table.db")
        ended = keeper.night and ledger.summary(keeper.night.steps[-1], keeper.night.standing)
        (folder / "ended.json").write_text(json.dumps(ended))


if __name__ == "__main__":
    first, count, presses = map(int, sys.argv[2:])
    for seed in range(first, first + count):
        night(Path(sys.argv[1]) / str(seed), seed, presses)
