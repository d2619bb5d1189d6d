"""Phones, as the table runs them: switching on and off, the links, and keeping the server told."""

import logging
import socket
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from queue import Empty
from typing import TypeVar

from games.engine.actions import Refused
from games.engine.events import Event
from games.engine.words import Text, phrase
from hardware import network
from hardware.network import Hotspot, HotspotError
from potboy.errors import EXPECTED, UserError
from potboy.inbox import Callback, Inbox
from potboy.phones import links
from potboy.phones.host.errands import Errands
from potboy.phones.ipc import Errand, Reply, ServerProcess
from potboy.phones.links import Kept, Role, Secrets
from potboy.phones.state import Shelf, State
from potboy.play.session import Begin, Change
from potboy.play.table import Table
from potboy.text import wording

Address = tuple[str, int]
EVERYWHERE: Address = ("0.0.0.0", 8021)  # where the menu switches them on
HOTSPOT_RETRY = 20.0  # seconds between tries at bringing back a hotspot that was left on
SOONEST, LATEST = 1.0, 60.0  # seconds before a server that has ended is started again, doubling while it fails
LOOK = 2.0  # seconds between looks at the machine's addresses
TOLD = 6  # changes that a page lists
T = TypeVar("T")
log = logging.getLogger(__name__)


class Phones:
    """For the main thread, which calls `tend` after showing each change. With no `file`, nothing is kept."""

    def __init__(self, table: Table, inbox: Inbox, errands: Errands, file: Path | None = None) -> None:
        self._table, self._inbox, self._errands, self._file = table, inbox, errands, file
        self.address = EVERYWHERE
        self.hotspot: Hotspot | None = None
        self.switching_hotspot = False
        self.server: ServerProcess | None = None
        self._kept = Kept()
        self._hotspot_tried, self._hotspot_fault = -inf, ""
        self._listener: socket.socket | None = None
        self._stamp: object = None
        self._started, self._pause = 0.0, SOONEST
        self._hosts: list[str] = []
        self._looked = -LOOK
        self._told: deque[tuple[Event, ...]] = deque(maxlen=TOLD)
        if table.session.has_night:
            self._told.append(table.session.night.last.events)
        table.session.listeners.append(self._hear)

    @property
    def on(self) -> bool:
        return self._listener is not None

    @property
    def wants_hotspot(self) -> bool:
        """It was left on. Until it is up, it is tried again and again, since the radio may be slow to wake."""
        return self._kept.hotspot

    def listen(self, address: Address) -> None:
        """For `--phones`, before `resume`. Nothing is served until then."""
        self.address = address
        self._open()

    def resume(self) -> None:
        """Loads the links that were kept. Phones come on if they were left on, or if `listen` was called."""
        asked = self.on
        try:
            self._kept = links.load(self._file) if self._file else self._kept
            if self._kept.on and not asked:
                self._open()
        except UserError as error:
            self._tell(error)
        if asked:
            self._keep()
            self.tend()
            host = next(iter(self.hosts()), "127.0.0.1")
            with suppress(OSError):
                print(f"Guests: {self.url(host)}\nKeeper: {self.url(host, keeper=True)}", file=sys.stderr)

    def switch(self, on: bool) -> None:
        if on:
            self._open()
        else:
            if (self.hotspot or self.wants_hotspot) and not self.switching_hotspot:
                self.switch_hotspot(False)
            self._keep(hotspot=False)
            self._shut()
            self._table.requests.forget_all()
        self._keep(on=on)

    def renew(self) -> None:
        """The old links stop working at once, and their live pages with them."""
        self._keep(secrets=Secrets())
        self._table.requests.forget_all()
        if self.server:
            self.server.publish(self._kept.secrets)

    def hosts(self) -> list[str]:
        """The addresses that a link may name, the likeliest first."""
        if self.address[0] not in ("0.0.0.0", "::"):
            return [self.address[0]]
        if time.monotonic() - self._looked >= LOOK:
            self._looked, self._hosts = time.monotonic(), network.addresses()
        return list(dict.fromkeys([*([self.hotspot.address] if self.hotspot else []), *self._hosts]))

    def url(self, host: str, keeper: bool = False) -> str:
        assert self._listener
        name, role = f"[{host}]" if ":" in host else host, Role.KEEPER if keeper else Role.GUEST
        return f"http://{name}:{self._listener.getsockname()[1]}/{self._kept.secrets.of(role)}/"

    def switch_hotspot(self, on: bool) -> None:
        def switch() -> None:
            try:
                self._inbox.put(Callback(partial(switched, network.switch_hotspot(on))))
            except HotspotError as error:
                why = phrase("the hotspot could not be switched: {why}", why=str(error))
                self._inbox.put(Callback(partial(switched, self.hotspot, why)))

        def switched(hotspot: Hotspot | None, why_not: Text = "") -> None:
            self.hotspot, self.switching_hotspot, self._looked = hotspot, False, -LOOK
            self._hotspot_tried, told, self._hotspot_fault = time.monotonic(), self._hotspot_fault, str(why_not)
            if why_not and not (retrying and told):
                self._tell(Refused(why_not))
            if not (on and why_not):
                self._keep(hotspot=on and self.on)
            if hotspot and on and not self.on:  # phones were switched off meanwhile
                self.switch_hotspot(False)

        if self.switching_hotspot:
            raise Refused(phrase("the hotspot is being switched: wait a moment"))
        self.switching_hotspot, retrying = True, on and self.wants_hotspot
        threading.Thread(target=switch, name="hotspot", daemon=True).start()

    def tend(self) -> None:
        """Never raises, and never waits."""
        try:
            if self.on:
                self._keep_serving()
                if self.wants_hotspot and not (self.hotspot or self.switching_hotspot):
                    self._retry_hotspot()
            table, session = self._table, self._table.session
            stamp = session.version, table.settings, table.requests.by_phone, table.result_up, table.cleared
            if self.server and self._stamp != stamp:
                self._stamp = stamp
                self.server.publish(State.of(table, tuple(self._told)))
        except Exception:
            log.exception("the phones could not be told of a change")

    def _retry_hotspot(self) -> None:
        if time.monotonic() - self._hotspot_tried >= HOTSPOT_RETRY:
            self.switch_hotspot(True)

    def _hear(self, change: Change) -> None:
        if isinstance(change.input, Begin):
            self._told.clear()
        self._told.appendleft(change.events)

    def meanwhile(self, wait: Callable[[], T], receive: Callable[..., object] = lambda message: message.run()) -> T:
        """For a command that waits on its input with no loop running. The inbox is emptied into `receive` meanwhile."""
        if not self.on:
            return wait()
        waited: Future[T] = Future()

        def work() -> None:
            try:
                waited.set_result(wait())
            except BaseException as error:
                waited.set_exception(error)
            self._inbox.put(Callback(lambda: None))

        threading.Thread(target=work, name="input", daemon=True).start()
        while True:
            self.tend()
            with suppress(Empty):
                receive(self._inbox.get(timeout=SOONEST))
            if waited.done():
                return waited.result()

    def close(self) -> None:
        """The hotspot is left as it is, so that phones stay on it through a restart."""
        if self.server:
            self.tend()
        if ending := self._shut():
            ending.join()

    def _open(self) -> None:
        host, port = self.address
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._listener = socket.create_server(self.address, family=family, backlog=256, dualstack_ipv6=host == "::")
        except (OSError, ValueError, TypeError) as error:  # the last two are for names that cannot be encoded
            why = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            raise UserError(
                phrase("phones cannot be served at {address}: {why}", address=f"{host}:{port}", why=why)
            ) from None
        self._started, self._pause = -inf, SOONEST

    def _shut(self) -> threading.Thread | None:
        ending = self.server.close() if self.server else None
        if self._listener:
            self._listener.close()
        self._listener = self.server = None
        return ending

    def _keep_serving(self) -> None:
        """The socket stays ours, so phones only wait while the server starts again."""
        now = time.monotonic()
        if self.server and (status := self.server.process.poll()) is not None:
            log.warning("The phones' server ended with status %s, and will be started again.", status)
            self.server.close()
            self.server = None
        if self._listener and not self.server and now - self._started >= self._pause:
            self._pause = SOONEST if now - self._started > 2 * LATEST else min(2 * self._pause, LATEST)
            self._started, self._stamp = now, None
            self.server = ServerProcess(self._listener, self.address[0], self._heard)
            self.server.publish(self._kept.secrets)
            self.server.publish(Shelf.of(self._table.session.games))

    def _heard(self, server: ServerProcess, errand: Errand) -> None:
        self._inbox.put(Callback(partial(self._run, server, errand)))

    def _run(self, server: ServerProcess, errand: Errand) -> None:
        """A refusal is for the phone that asked, and the players hear nothing of it."""
        try:
            if server is not self.server or time.monotonic() > errand.until:
                raise Refused(phrase("the table is busy: try again in a moment"))
            reply = Reply(errand.number, errand.method(self._errands, *errand.given, **errand.named))
        except EXPECTED as error:
            reply = Reply(errand.number, refusal=wording.cause(error))
        except Exception:
            log.exception("a phone's errand failed")
            reply = Reply(errand.number, refusal=phrase("Something went wrong with that page. The game is safe."))
        self.tend()  # so that the page which follows shows what was done
        server.reply(reply)

    def _keep(self, **changes: object) -> None:
        self._kept = replace(self._kept, **changes)  # type: ignore[arg-type]
        try:
            if self._file:
                links.save(self._file, self._kept)
        except UserError as error:
            self._tell(Refused(phrase("That holds only until the table is switched off. {why}.", why=str(error))))

    def _tell(self, error: Exception) -> None:
        log.warning("%s", error)
        self._table.tell(self._table.words.sentence(wording.cause(error)))


@contextmanager
def serving(table: Table, address: Address, lines: Iterator[T]) -> Iterator[Iterator[T]]:
    """For a script. Gives back its lines, and serves phones while it waits for each."""

    def between() -> Iterator[T]:
        phones.resume()
        while (line := phones.meanwhile(partial(next, lines, None))) is not None:
            yield line

    with closing(Phones(table, Inbox(), Errands(table, None, None))) as phones:
        phones.listen(address)
        yield between()
