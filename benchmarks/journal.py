"""Start-up, one input, a backup and a recovery as the journal grows, and undo as a round does."""

import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from games.engine.actions import Choose, Open, Roll
from games.rules.catalogue import GAMES
from potboy.play.session import Begin, Session, Undo
from potboy.store import backups
from potboy.store.journal import Journal


def milliseconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return (time.process_time() - started) * 1000


def dreidel() -> Session:
    session = Session(GAMES, Journal())
    session.take(Begin(Open(("Ann", "Bob", "Cat")), Choose("dreidel")))
    return session


def growth(path: Path, stored: int) -> str:
    chance, session = Random(0), dreidel()
    for _ in range(stored - 1):
        session.take(Roll((chance.randint(1, 4),)))
    session.take(Roll((4,)))
    session.journal.copy_to(path)
    starts, inputs = [], []
    for _ in range(50):
        started = time.process_time()
        session = Session.resuming(GAMES, Journal.at_table(path))
        starts.append((time.process_time() - started) * 1000)
        with closing(session.journal):
            inputs += [milliseconds(partial(session.take, Roll((face,)))) for face in (1, 2, 3, 4)]
    backup = milliseconds(partial(backups.take, path))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    recovery = milliseconds(lambda: Journal.at_table(path).close())
    return (
        f"{stored:7} stored, {path.stat().st_size / 1e6:.1f} MB: start-up {median(starts):.2f} ms, "
        f"an input {median(inputs):.2f} ms, a backup {backup / 1000:.2f} s, a recovery {recovery / 1000:.2f} s"
    )


def undoing(inputs: int) -> str:
    """The next question and the board are fetched after each undo, as the screen fetches them."""
    session = dreidel()
    for _ in range(inputs):
        session.take(Roll((3,)))
    spent = milliseconds(lambda: [(session.take(Undo()), session.question, session.night.board) for _ in range(inputs)])
    mixed = milliseconds(lambda: [session.take(given) for given in (Roll((3,)), Roll((1,)), Undo()) * inputs])
    return f"{inputs:7} undos in one round: {spent / 1000:.2f} s in a row, {mixed / 1000:.2f} s with two throws to each"


if __name__ == "__main__":
    for count in (750, 3000, 12_000):
        print(undoing(count), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for count in (1000, 10_000, 100_000):
            print(growth(Path(scratch) / f"{count}.db", count), flush=True)
