"""Start-up and one input, with 1,000 and with 100,000 inputs stored in one night."""

import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median

from games.actions import Choose, Open, Roll
from games.catalogue import GAMES
from potboy.journal import Journal
from potboy.keeper import Keeper


def measure(path: Path, stored: int) -> str:
    chance, keeper = Random(0), Keeper(GAMES, Journal())
    keeper.open(Open(("Ann", "Bob", "Cat")), Choose("dreidel"))
    for _ in range(stored - 1):
        keeper.apply(Roll((chance.randint(1, 4),)))
    keeper.apply(Roll((4,)))
    keeper.journal.copy_to(path)
    starts, inputs = [], []
    for _ in range(50):
        started = time.perf_counter()
        keeper = Keeper.at_table(GAMES, path)
        starts.append(time.perf_counter() - started)
        with closing(keeper.journal):
            for face in (1, 2, 3, 4):
                started = time.perf_counter()
                keeper.apply(Roll((face,)))
                inputs.append(time.perf_counter() - started)
    return f"{stored:7} stored: start-up {median(starts) * 1000:.2f} ms, an input {median(inputs) * 1000:.2f} ms"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for count in (1000, 100_000):
            print(measure(Path(scratch) / f"{count}.db", count))
