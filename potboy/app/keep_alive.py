"""Tells systemd that the table is at work, during something too long for the main loop to do so."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from hardware import system

EVERY = 5.0  # seconds
LONGEST = 20 * 60  # seconds, after which the watchdog may have its way


@contextmanager
def keep_alive() -> Iterator[None]:
    done = threading.Event()

    def pulse() -> None:
        for _ in range(round(LONGEST / EVERY)):
            if done.wait(EVERY):
                return
            system.notify(f"WATCHDOG=1\nEXTEND_TIMEOUT_USEC={round(6 * EVERY * 1e6)}")

    threading.Thread(target=pulse, name="keep alive", daemon=True).start()
    try:
        yield
    finally:
        done.set()
