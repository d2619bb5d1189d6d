"""How long the league takes to open with 3,000 nights: `python -m benchmarks.league [JOURNAL]`.

The journal is kept, and used again, if it is named. Exits 1 if anything takes a second.
"""

import os
import resource
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.journal import milliseconds
from games.engine.actions import Choose, Close, Join, Open, Rename, Seat
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.app.loop import Loop
from potboy.config.settings import Settings
from potboy.panel.dialogs import league
from potboy.panel.panel import Panel
from potboy.play import guest_names
from potboy.play.session import Begin, Session
from potboy.play.table import Table
from potboy.store.journal import Journal

NIGHTS, REGULARS, WALK_UPS, LAST_NIGHT = 3000, 200, 4, 1000
REPEATS = 5


def night(session: Session, chance: Random, inputs: int) -> None:
    """Four regulars play Black Jack, and then Dreidel with strangers who come and go. One takes a name."""
    players, words = Players(chance), Settings().wording
    regulars = tuple(f"Regular {number}" for number in chance.sample(range(REGULARS), 5))
    session.take(Begin(Open(regulars[:4]), Choose("blackjack")))
    while not session.night.standing.rounds:
        session.take(players.answer(session.night))
    session.take(Choose("dreidel"))
    for place in range(WALK_UPS):
        stranger: Join = guest_names.stranger(session.night.standing, words)
        session.take(stranger)
        for _ in range(inputs // WALK_UPS):
            session.take(players.answer(session.night))
        session.take(Seat(stranger.player, "gone") if place else Rename(stranger.player, regulars[4]))


def fill(path: Path) -> None:
    session, chance = Session(GAMES, Journal()), Random(0)
    for _ in range(NIGHTS - 1):
        night(session, chance, 16)
        session.take(Close())
    night(session, chance, LAST_NIGHT)
    session.journal.copy_to(path)


def command(path: Path, *flags: str) -> float:
    """In a new process, with Python's start. Its bytecode is kept from run to run, as an installed program's is."""
    kept = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(path.with_name("bytecode"))}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    arguments = [sys.executable, "-m", "potboy", "league", "--journal", str(path), *flags]
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL, env=os.environ | kept)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def at_table(path: Path, item: int) -> float:
    """From the press on the menu's item, through one on the league's own, to the page."""

    def show(panel: Panel) -> None:
        league.menu(panel.ui)
        for button in (*[1] * item, 0):
            panel.press(button)
        panel.page()

    with closing(Journal.at_table(path)) as journal:
        journal.detach()  # so that no run leaves the last night tallied for the next
        panel = Loop(Table(Session.resuming(GAMES, journal), Settings())).panel
        return milliseconds(partial(show, panel)) / 1000


def main(path: Path) -> int:
    if not path.exists():
        fill(path)
    ways = {
        "at the table, by player": partial(at_table, path, 0),
        "at the table, by game": partial(at_table, path, 1),
        "at the table, past nights": partial(at_table, path, 2),
        "potboy league --json": partial(command, path, "--json"),
        "potboy league --csv": partial(command, path, "--csv"),
        "potboy league": partial(command, path),
    }
    print(f"{NIGHTS} nights, {path.stat().st_size / 1e6:.0f} MB. Processor time, the median of {REPEATS}:")
    times = {name: median(way() for _ in range(REPEATS)) for name, way in ways.items()}
    print("\n".join(f"{name:28}{seconds:.2f} s" for name, seconds in times.items()))
    return int(max(times.values()) >= 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(scratch) / "league.db"))
