"""Opens the journal's file. One that is damaged, or of format 1, is first rebuilt."""

import os
import sqlite3
from collections import deque
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from games.engine.words import phrase
from potboy.store import files, recovery, rows
from potboy.store.files import Damaged, Foreign, JournalError
from potboy.store.reports import Recovered, Report
from potboy.store.rows import TRIALS, Row

REMEMBERED = 2000  # rows written, which can stand in for any that the disk spoils


class Opener:
    """`tell` is given what was recovered, and `replaced` is called once a rebuilt file is in place."""

    def __init__(
        self, path: Path, write: bool, tell: Callable[[Report], object], replaced: Callable[[], object]
    ) -> None:
        self.path, self._write, self._tell, self._replaced = path, write, tell, replaced
        self.remembered: deque[Row] = deque(maxlen=REMEMBERED)
        self.damaged_on_disk = False  # the players have been told, but the rebuilt journal is only in memory
        self._unsaved_size = 0  # bytes of a rebuilt journal that is only in memory
        self._lock: sqlite3.Connection | None = None

    @property
    def has_room(self) -> bool:
        return files.has_room(self.path, self._unsaved_size + 8 * files.PAGE)

    def lock(self) -> None:
        with files.explained(self.path):
            self._lock = self._lock or (files.lock(self.path) if self._write else None)

    def close(self) -> None:
        if self._lock:
            self._lock.close()

    def load(
        self, damaged: bool, fault: JournalError | None, stored: int
    ) -> tuple[sqlite3.Connection, list[Row], JournalError | None]:
        """A database to read, rows that go on from it, and why it cannot be written, if it cannot.

        `stored` is how many rows the file is known to have held.
        """
        path = self.path
        version, late = (files.VERSION, []) if damaged else self._inspect(stored)
        self._unsaved_size = 0
        if damaged or version == 1:
            rebuilt = self.rebuild(stored, version == 1)
            if not (self._write or rebuilt.upgraded):
                raise Damaged(path)
            if not self._write or (fault := self._install(rebuilt, fault)):
                return rebuilt.db, [], fault
            rebuilt.db.close()
        try:
            with files.explained(path):
                if self._write and not fault:
                    return files.for_writing(path), late, None
        except Damaged:
            raise
        except JournalError as error:
            fault = error
        with files.explained(path):
            return files.for_reading(path) if version else files.in_memory(), late, fault

    def _inspect(self, stored: int) -> tuple[int, list[Row]]:
        """The file's format, 0 for a new one, and any rows of its write-ahead log that SQLite does not count.

        SQLite passes over a log in silence from its first spoilt byte on, just as it does a write that was cut off.
        """
        path, version, last = self.path, 0, 0
        logged = files.contents(files.beside(path, "-wal"))  # before SQLite has a chance to discard it
        with files.explained(path):
            if not self._write and not path.is_file():
                raise JournalError(phrase("{path}: no such journal", path=str(path)))
            if self._lock and files.beside(path, "-journal").exists():  # only a writer can roll a cut-off write back
                with closing(sqlite3.connect(path)) as db:
                    db.execute("PRAGMA schema_version")
            if files.size(path):
                with closing(files.for_reading(path)) as db:
                    version = files.version(db, path)
                    last = files.last_id(db) if version == files.VERSION else 0
                if version and not files.header_sound(path):
                    raise Damaged(path)
        lines = rows.carve(logged, last)[0]
        rows.drop_unfinished(lines)
        late = [rows.parse(line) for _, line in sorted(lines.items())]
        if (last < stored and version != 1) or (late and late[-1].id != last + len(late)):
            raise Damaged(path)
        if not version and (late or recovery.others(path)):
            raise Damaged(path)
        return version, late

    def rebuild(self, stored: int, old: bool = False) -> recovery.Rebuilt:
        return recovery.rebuild(self.path, self.remembered, stored, old)

    def _install(self, rebuilt: recovery.Rebuilt, fault: JournalError | None) -> JournalError | None:
        """Puts a rebuilt journal in place. Returns why it could not."""
        path = self.path
        if files.size(path) and not (rebuilt.size or rebuilt.upgraded):
            raise Foreign(phrase("{path}: not a Potboy journal, or damaged beyond recovery", path=str(path)))
        kept_as = files.unused(path, recovery.OLD_COPY if rebuilt.upgraded else ".damaged")
        if not (rebuilt.upgraded or self.damaged_on_disk):
            steps = (row for row in files.select(rebuilt.db, "+night > ? ORDER BY id DESC", TRIALS) if row.is_step)
            report = Recovered(
                kept_as if os.path.exists(path) else None, rebuilt.lost, rebuilt.end_known, next(steps, None)
            )
            steps.close()
            self._tell(report)
        try:
            if fault:
                raise fault
            with files.explained(path):
                files.install(rebuilt.db, path, kept_as)
        except JournalError as error:
            self._unsaved_size, self.damaged_on_disk = (
                2 * files.PAGE * rebuilt.db.execute("PRAGMA page_count").fetchone()[0],
                not rebuilt.upgraded,
            )
            return error
        self.damaged_on_disk = False
        self._replaced()
        return None
