"""A night of 990 visitors: its size, and what a newcomer, a throw, the reckoning, `ledger` and `league` then cost."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random

from display.screen.window import screenshot
from games.engine import settle, standing
from games.engine.actions import Choose, Close, Open, Pay, Roll, Seat
from games.rules.catalogue import GAMES
from potboy.app.loop import Loop
from potboy.config.settings import Settings
from potboy.play import guest_names
from potboy.play.session import Begin, Session
from potboy.play.table import Table
from potboy.store import mirror
from potboy.store.journal import Journal

VISITORS, THROWS = 990, 6  # throws for each visitor
LIMIT = 1000  # milliseconds in which to settle up


def milliseconds(work: Callable[[], object]) -> float:
    """Of this thread's processor time. Closing also starts a backup, in another."""
    started = time.thread_time()
    work()
    return (time.thread_time() - started) * 1000


def peak(command: str, journal: Path) -> float:
    """Of the command's memory, in MB. The league has no tally of the night yet."""
    code = "import sys; from potboy import cli; cli.main(sys.argv[1:]); print(open('/proc/self/status').read())"
    out = subprocess.check_output([sys.executable, "-c", code, command, "--journal", journal], text=True)
    return int(out.rpartition("VmHWM:")[2].split()[0]) / 1000


def night(folder: Path, leavers_pay: bool) -> float:
    """Returns what closing took, until its page was drawn."""
    chance, path = Random(0), folder / f"{leavers_pay}.db"
    session = Session(GAMES, Journal())
    session.take(Begin(Open(("Ann", "Bob", "Cat", "Dan")), Choose("dreidel")))
    words = Settings().wording
    for _ in range(VISITORS - 5):
        session.take(guest_names.stranger(session.night.standing, words))
        for _ in range(THROWS):
            session.take(Roll((chance.randint(1, 4),)))
        session.take(Seat(leaver := chance.choice(session.night.standing.players), "gone"))
        if leavers_pay and (dues := standing.dues(session.night.standing, session.night.purses, leaver)):
            session.take(Pay(dues))
    session.journal.copy_to(path)
    with closing(Journal(path)) as journal:
        session = Session.resuming(GAMES, journal)
        panel = Loop(Table(session, Settings())).panel
        screenshot(panel.page(), folder / "page.png")

        def shown(work: Callable[[], object]) -> float:
            return milliseconds(work) + milliseconds(lambda: screenshot(panel.page(), folder / "page.png"))

        joining = shown(lambda: session.take(guest_names.stranger(session.night.standing, words)))
        throwing = shown(lambda: session.take(Roll((3,))))
        closing_up = shown(lambda: session.take(Close()))
        size = path.stat().st_size + mirror.path_of(path).stat().st_size
        now = session.night.standing
        owed = standing.balances(now, now.purses)
        print(
            f"{len(now.purses)} purses, {sum(map(bool, owed.values()))} unsettled, "
            f"{len(settle.payments(owed))} payments, {size / 1e6:.1f} MB in both copies: "
            f"a newcomer {joining:.0f} ms, a throw {throwing:.0f} ms, the reckoning {closing_up:.0f} ms"
        )
    print(", ".join(f"{command} {peak(command, path):.0f} MB" for command in ("ledger", "league")))
    return closing_up


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        times = [night(Path(scratch), leavers_pay) for leavers_pay in (False, True)]
    gains = {str(coins): coins for coins in range(-8, 9) if coins}
    times.append(milliseconds(lambda: settle.payments(gains)))
    print(f"The fewest payments for {len(gains)} unsettled purses: {times[-1]:.0f} ms")
    sys.exit(max(times) > LIMIT)
