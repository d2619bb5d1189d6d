"""The messages between the table and the server, and the table's end of their pipe, which never waits."""

import logging
import socket
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing import Pipe
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from games.engine.words import Text
from potboy import processes

FAREWELL = 1.0  # seconds that the server has in which to send the last change and end
T = TypeVar("T")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Errand:
    """A method of `Errands`, for the main thread to call unless the server has given up waiting."""

    number: int
    method: Callable[..., Any]
    given: tuple[Any, ...]
    named: dict[str, Any]
    until: float  # by the monotonic clock, which both processes share


@dataclass(frozen=True)
class Later(Generic[T]):
    """An answer that is worked out on the sending thread, so that the game does not wait for it."""

    work: Callable[[], T]


@dataclass(frozen=True)
class Reply:
    number: int
    answer: Any = None
    refusal: Text | None = None


class ServerProcess:
    """Starts the server on a listening socket. `heard` is called on another thread."""

    def __init__(self, listener: socket.socket, host: str, heard: Callable[["ServerProcess", Errand], object]) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            self.process = processes.start("potboy.phones.server.main", [theirs.fileno(), listener.fileno()], host)
        self._heard = heard
        self._latest: dict[type, object] = {}
        self._outbox: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._ending = False
        threading.Thread(target=self._write, name="to phones", daemon=True).start()
        threading.Thread(target=self._read, name="from phones", daemon=True).start()

    def publish(self, state: object) -> None:
        """Replaces any of its kind that has not yet gone, so nothing piles up behind a stalled server."""
        self._latest[type(state)] = state
        self._outbox.put(partial(self._send_latest, type(state)))

    def reply(self, reply: Reply) -> None:
        self._outbox.put(partial(self._send_reply, reply))

    def close(self) -> threading.Thread:
        """Returns the thread that sees the process out."""

        def see_out() -> None:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(FAREWELL)
            self.process.kill()
            self.process.wait()

        self._outbox.put(self._say_goodbye)
        usher = threading.Thread(target=see_out, name="phones ending", daemon=True)
        usher.start()
        return usher

    def _send_latest(self, kind: type) -> None:
        if (state := self._latest.pop(kind, None)) is not None:
            self._pipe.send(state)

    def _send_reply(self, reply: Reply) -> None:
        self._pipe.send(Reply(reply.number, reply.answer.work()) if isinstance(reply.answer, Later) else reply)

    def _say_goodbye(self) -> None:
        self._ending = True
        self._pipe.send(None)

    def _write(self) -> None:
        while not self._ending:
            try:
                self._outbox.get()()
            except OSError:
                pass  # the process has ended, which its owner finds out
            except Exception:
                log.exception("something could not be sent to the phones")

    def _read(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._heard(self, self._pipe.recv())
