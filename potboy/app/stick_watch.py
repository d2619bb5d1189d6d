"""Watches for the USB stick, and copies each new backup to it."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from games.engine.words import phrase
from potboy.inbox import Callback, Inbox, Notice
from potboy.store import backups, stick
from potboy.store.files import JournalError
from potboy.store.journal import Journal
from potboy.text import wording

EVERY = 2.0  # seconds


class StickWatch:
    """It has a thread of its own, since a stick that is pulled out can hold up a write for a long time.

    A table that has had no night gives the stick's backups to `offer`, and adds none of its own.
    """

    def __init__(
        self,
        journal: Journal,
        inbox: Inbox,
        others: Callable[[], Mapping[str, Path]],
        offer: Callable[[list[Path]], object],
    ) -> None:
        self._journal, self._inbox, self._others, self._offer = journal, inbox, others, offer
        self._stick: Path | None = None
        self._copied: object = None  # the backup that it has, by its time and size
        self._stopping = threading.Event()

    def start(self) -> None:
        def run() -> None:
            while not self._stopping.wait(EVERY):
                self.look()

        threading.Thread(target=run, name="stick", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def look(self) -> None:
        found, path = stick.find(), self._journal.path
        if found != self._stick:
            self._stick, self._copied = found, None
            if found:
                self._inbox.put(Callback(partial(self._inserted, stick.held(found))))
        elif found and path and self._journal.last_night() and not self._journal.backing_up:
            self._copy(backups.names(path)[0], found)

    def _inserted(self, held: list[Path]) -> None:
        if self._journal.last_night():
            self._journal.back_up()
        elif held:
            self._offer(held)

    def _copy(self, backup: Path, to: Path) -> None:
        with suppress(FileNotFoundError):  # there is no backup yet
            if (stamp := ((found := backup.stat()).st_mtime_ns, found.st_size)) == self._copied:
                return
            first, self._copied = self._copied is None, stamp
            try:
                stick.save(to, backup, self._others())
                if first:  # a later one comes at closing time, and must not cover the reckoning
                    self._inbox.put(Notice(phrase("The USB stick has a backup.")))
            except JournalError as error:
                self._inbox.put(Notice(phrase("No backup was made on the USB stick. {why}.", why=wording.cause(error))))
