"""A day at a fair with no keeper: 200 parties come, play, make mistakes and walk off, on the real loop.

Every new page is painted. Readings stand in for the camera, except in `--idle`, which compares processor time.
"""

import argparse
import os
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path
from random import Random

from benchmarks.hands import Hands
from display.screen.window import Window
from games.engine import standing
from games.engine.actions import Call, Open
from games.engine.player import random_answer
from games.rules.catalogue import GAMES
from potboy.app.loop import Loop
from potboy.camera.simulated_camera import SimulatedCamera
from potboy.cli.demo import Demo
from potboy.config.settings import Settings
from potboy.panel.devices import Leaving
from potboy.panel.dialogs.asking import Querying
from potboy.panel.dialogs.choosing import Casting
from potboy.panel.dialogs.entry import EnteringInPlay
from potboy.panel.dialogs.home import Reckoning
from potboy.panel.dialogs.playing import Playing
from potboy.panel.dialogs.sign import InnSign
from potboy.panel.dialogs.widgets import Listing
from potboy.play.commands import ChooseGame
from potboy.play.session import Session
from potboy.play.table import Table
from potboy.store.journal import Journal
from potboy.store.ledger import Ledger

PARTIES, HOURS = 200, 12
MOST_PRESSES = {1: 4, 2: 5}  # from the sign to the first throw
MOST_MEMORY = 300


def memory() -> float:
    """In MB."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


class Party:
    def __init__(self, hands: Hands, chance: Random) -> None:
        self._hands, self._chance, self.size = hands, chance, chance.randint(1, 6)

    def reach_the_sign(self) -> None:
        """The last party may have left only a moment ago. No press here may be a dead end."""
        hands = self._hands
        for _ in range(6):
            if isinstance(hands.ui.dialog, InnSign):
                return
            if isinstance(hands.ui.dialog, Reckoning):
                hands.key("Play again")
            elif label := next(filter(hands.has, ("Still here", "Home", "Discard", "Pay later", "Cancel")), ""):
                hands.key(label)
            else:
                hands.key("Menu")
                hands.choose("We are a new party")
        raise AssertionError(f"a dead end: {hands.panel.page()}")

    def sit_down(self) -> int:
        """Returns the presses that it took to play the first game on the list."""
        hands, chance, hands.presses = self._hands, self._chance, 0
        for _ in range(self.size):
            hands.key("Sit down")
        hands.key("Play")
        if self.size > 1:
            hands.press(chance.randrange(3))
        assert isinstance(games := hands.ui.dialog, Listing)
        presses = hands.presses + 1
        hands.choose(chance.choice([label for label in games.labels() if "(needs" not in label]))
        if hands.has("Knock-out") and chance.random() < 0.5:
            hands.key("Knock-out")
        while isinstance(hands.ui.dialog, Casting):
            hands.press(0)
        now = hands.session.night.standing
        assert isinstance(hands.ui.dialog, Playing | EnteringInPlay) and len(now.people) == self.size, (
            hands.panel.page()
        )
        assert set(now.purses.values()) == {now.buy_in} and not (now.paid or now.pots), "another party's debt"
        return presses

    def act(self) -> None:
        hands, chance = self._hands, self._chance
        dialog, question, luck = hands.ui.dialog, hands.session.question, chance.random()
        if luck < 0.04:
            hands.press(chance.randrange(4), held=chance.random() < 0.5)
        elif luck < 0.05 and hands.ui.at_home and isinstance(dialog, Playing):
            hands.key("Menu")
            hands.choose(chance.choice(["Seat a newcomer", "Someone leaves"]))
            hands.press(0) if not hands.ui.at_home else None
        elif isinstance(dialog, Querying):
            hands.press(0 if dialog.keys()[0].tap else 3)
        elif not isinstance(dialog, Playing):
            way_out = ("Paid", "Home", "Cancel", "Carry on", "Still here", "Back", "Done", "Undo", "Sit down")
            hands.key(next(filter(hands.has, way_out)))
        elif hands.panel.referee.result_up or question is None:
            hands.press(0)
        elif not hands.session.night.awaits_the_house:
            answer = random_answer(question, chance)
            hands.give(answer, sure=isinstance(answer, Call) or chance.random() < 0.95)

    def leave(self) -> None:
        if self._chance.random() < 0.4 and isinstance(self._hands.ui.dialog, Playing):
            self._hands.key("Menu")
            self._hands.choose("Close the night")
            self._hands.key("Yes")


def day(journal: Journal, parties: int, window: bool = True) -> tuple[Counter[int], list[float], float]:
    """The most presses by the size of a party, the memory after each, and the hours that it all took."""
    hands, chance = Hands(Table(Session(GAMES, journal), Settings())), Random(0)
    hands.loop.window = Window() if window else None
    most, used = Counter[int](), []
    for number in range(1, parties + 1):
        party = Party(hands, chance)
        party.reach_the_sign()
        most[party.size] = max(most[party.size], party.sit_down())
        for _ in range(chance.randint(0, 60)):
            party.act()
            hands.wait(2, step=1)
        party.leave()
        hands.wait(max(0, (number + chance.uniform(-0.5, 0.5)) * HOURS * 3600 / PARTIES - hands.now), step=2.5)
        hands.loop.devices.leaving = None
        used.append(memory())
    for night in journal.ends():
        book = Ledger.of(journal, night)
        assert sum(book.last.purses.values()) + standing.total(book.last.pots) == book.state.buy_in * len(
            book.last.purses
        )
    return most, used, hands.now / 3600


def processor_share(busy: bool, seconds: float = 30) -> float:
    """Of one core, with the real threads, watcher and screen. The simulated camera's own drawing is in both figures."""
    table, chance = Table(Session(GAMES, Journal()), Settings()), Random(0)
    film = SimulatedCamera(chance)
    film.live, loop = True, Loop(table, lambda: film, open_window=Window)
    demo, marks = Demo(loop, film, chance, auto=False, shots=None), []
    if busy:
        ChooseGame("dreidel", opening=Open(("Ann", "Bob", "Cat"))).act(table)

    def measure() -> None:
        for pause in (12, seconds):  # an idle table rests after ten seconds
            time.sleep(pause)
            marks.append(time.process_time())
        loop.devices.leaving = Leaving.QUIT

    threading.Thread(target=measure).start()
    loop.camera.start()
    loop.run(demo.between if busy else lambda: None)
    loop.close()
    return (marks[1] - marks[0]) / seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--idle", action="store_true")
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    if parser.parse_args().idle:
        busy, idle = processor_share(busy=True), processor_share(busy=False, seconds=60)
        print(
            f"A busy table takes {busy:.1%} of a core, and an idle one {idle:.1%}, which is {idle / busy:.0%} of that."
        )
        return idle > busy / 5
    with tempfile.TemporaryDirectory() as folder:
        most, used, hours = day(journal := Journal.at_table(Path(folder) / "journal.db"), PARTIES)
        print(f"{PARTIES} parties and {journal.last_night()} nights in {hours:.1f} hours. Every night adds up.")
        journal.close()
    print("Presses to the first throw:", ", ".join(f"{presses} for {size}" for size, presses in sorted(most.items())))
    print(
        "Memory after each quarter of the day:",
        ", ".join(f"{mb:.0f} MB" for mb in used[PARTIES // 4 - 1 :: PARTIES // 4]),
    )
    return max(used) > MOST_MEMORY or any(most[size] > limit for size, limit in MOST_PRESSES.items())


if __name__ == "__main__":
    sys.exit(main())
