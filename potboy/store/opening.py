"""Opens the journal's file. One that is damaged, or of format 1, is first rebuilt."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from games.engine.words import phrase
from potboy.store import files, mirror, recovery
from potboy.store.files import Damaged, Foreign, JournalError
from potboy.store.reports import ReadRound, Recovered, Report
from potboy.store.rows import TRIALS


def _recovered(rebuilt: recovery.Rebuilt, kept_as: Path | None) -> Recovered:
    with closing(files.select(rebuilt.db, "+night > ? ORDER BY id DESC", TRIALS)) as newest_first:
        last = next((row for row in newest_first if row.is_step), None)
    return Recovered(kept_as, rebuilt.missing, rebuilt.end_known, last)


class Opener:
    """`tell` is given what was recovered, and `replaced` is called once a rebuilt file is in place."""

    def __init__(
        self, path: Path, write: bool, tell: Callable[[Report], object], replaced: Callable[[], object]
    ) -> None:
        self.path, self._write, self._tell, self._replaced = path, write, tell, replaced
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
    ) -> tuple[sqlite3.Connection, JournalError | None]:
        """A database to read, and why it cannot be written, if it cannot.

        `stored` is how many rows the file is known to have held.
        """
        path = self.path
        version = files.VERSION if damaged else self._inspect(stored)
        self._unsaved_size = 0
        if damaged or version == 1:
            rebuilt = self.rebuild(stored, version == 1)
            if files.size(path) and not (rebuilt.size or rebuilt.upgraded):
                raise Foreign(phrase("{path}: not a Potboy journal, or damaged beyond recovery", path=str(path)))
            if not self._write or (fault := self._install(rebuilt, fault)):
                if not (self._write or rebuilt.upgraded):
                    self._tell(ReadRound(_recovered(rebuilt, None)))
                return rebuilt.db, fault
            rebuilt.db.close()
        try:
            with files.explained(path):
                if self._write and not fault:
                    return files.for_writing(path), None
        except Damaged:
            raise
        except JournalError as error:
            fault = error
        with files.explained(path):
            return files.for_reading(path) if version else files.in_memory(), fault

    def _inspect(self, stored: int) -> int:
        """The file's format, or 0 for a new one.

        SQLite passes over a write-ahead log in silence from its first spoilt byte on. Only the second copy shows that.
        """
        path, version, last = self.path, 0, 0
        logged, end = files.size(files.beside(path, "-wal")), mirror.end(path)  # before a running table adds more
        agreed = end is not None and not end[0]
        with files.explained(path):
            if not self._write and not path.is_file():
                raise JournalError(phrase("{path}: no such journal", path=str(path)))
            if self._lock and files.beside(path, "-journal").exists():  # only a writer can roll a cut-off write back
                with closing(sqlite3.connect(path)) as db:
                    db.execute("PRAGMA schema_version")
            if files.size(path):
                with closing(files.for_reading(path)) as db:
                    version = files.version(db, path)
                    if version == files.VERSION:
                        last, foreign = files.last_id(db), mirror.is_another_journals(path, db)
                        if end is None and self._lock and not foreign:
                            mirror.finish(path, db)
                            end = mirror.end(path)
                        agreed = foreign or mirror.agrees(db, end)
                        logged = logged and last and db.execute("PRAGMA user_version").fetchone()[0] == version
                        if foreign and self._lock:
                            mirror.path_of(path).rename(files.unused(path, ".earlier" + files.MIRROR))
                if version and not files.header_sound(path):
                    raise Damaged(path)
        if version == 1:
            return version
        expected = mirror.path_of(path).exists() or (logged and version)  # a file that was closed cleanly may be alone
        if last < stored or (expected and not agreed) or (not version and recovery.others(path)):
            raise Damaged(path)
        return version

    def rebuild(self, stored: int, old: bool = False) -> recovery.Rebuilt:
        return recovery.rebuild(self.path, stored, old)

    def _install(self, rebuilt: recovery.Rebuilt, fault: JournalError | None) -> JournalError | None:
        """Puts a rebuilt journal in place. Returns why it could not."""
        path = self.path
        kept_as = files.unused(path, recovery.OLD_COPY if rebuilt.upgraded else ".damaged")
        if not (rebuilt.upgraded or self.damaged_on_disk):
            self._tell(_recovered(rebuilt, kept_as if os.path.exists(path) else None))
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
