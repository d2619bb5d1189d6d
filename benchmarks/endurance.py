"""Memory over some hours' worth of throws (8) without the pauses, and how soon SIGTERM ends a stalled table."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import cv2

from display.screen.window import Window
from games.engine.actions import Choose, Open
from games.engine.player import random_answer
from games.engine.question import Lay, Throw
from games.rules.catalogue import GAMES
from hardware.source import Frame
from potboy.app.loop import Loop
from potboy.camera.simulated_camera import SimulatedCamera
from potboy.config.settings import Settings
from potboy.play.session import Begin, Session
from potboy.play.table import Table
from potboy.store.journal import Journal

INPUTS_AN_HOUR = 360


class LargeCamera(SimulatedCamera):
    def read(self) -> Frame:
        frame = super().read()
        return Frame(cv2.resize(frame.image, (1280, 960)), frame.t)


def memory(folder: Path, hours: int) -> None:
    chance = Random(0)
    session, film = Session(GAMES, Journal(folder / "journal.db")), LargeCamera(chance)
    loop = Loop(Table(session, Settings()), lambda: film, open_window=Window)
    for hour in range(hours):
        for number in range(INPUTS_AN_HOUR):
            if number in (0, 12):  # a few cards each hour, so that every network is loaded
                session.take(Begin(Open(("Ann", "Bob", "Cat", "Dan")), Choose("gluckhaus" if number else "alouette")))
                film.sweep()
                film.rest(0.2)
            question = session.question
            assert isinstance(question, Throw | Lay)
            values = vars(random_answer(question, chance))["values"]
            film.throw(question.die, values) if isinstance(question, Throw) else film.lay(values)
            while not film.idle:
                loop.camera.step()
                loop.step()
            loop.panel.ui.go_home()
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
        print(f"hour {hour + 1}: {resident / 1e6:.0f} MB", flush=True)
    print(f"peak: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")
    loop.close()


def stopping(folder: Path) -> None:
    code = (
        "import sys, time; from hardware import cameras; from potboy import cli; "
        "cameras.open_source = lambda *a: print(flush=True) or time.sleep(600); sys.exit(cli.main([]))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code],
        env={**os.environ, "POTBOY_HOME": str(folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as table:
        assert table.stdout
        table.stdout.readline()
        started = time.monotonic()
        table.terminate()
        print(f"SIGTERM during a stall: status {table.wait()} after {time.monotonic() - started:.1f} s")


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        memory(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 8)
        stopping(Path(scratch))
