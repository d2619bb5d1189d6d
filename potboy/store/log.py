"""The journal's rows, kept safe: on disk when that is possible, and in a backlog until it is."""

import os
import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

from games.engine.words import phrase
from potboy.store import backups, files, recovery, rows
from potboy.store.files import Damaged, Foreign, InUse, JournalError
from potboy.store.rows import TRIALS, Row

RETRY = 3.0  # seconds between attempts to write a backlog
REMEMBERED = 2000  # rows written, which can stand in for any that the disk spoils
BATCH = 500  # rows read at a time
Busy = Callable[[], AbstractContextManager[object]]
T = TypeVar("T")


@dataclass(frozen=True)
class Recovered:
    kept_as: Path | None  # None if the file had vanished
    lost: dict[int, int]  # rows, by night
    end_known: bool
    last: Row | None = None  # the newest step


@dataclass(frozen=True)
class NotSaving:
    why: JournalError


@dataclass(frozen=True)
class SavingAgain:
    pass


@dataclass(frozen=True)
class NoBackup:
    why: JournalError


@dataclass(frozen=True)
class UsingSpare:
    why: JournalError
    spare: Path


Report = Recovered | NotSaving | SavingAgain | NoBackup | UsingSpare


class Log:
    """With no path it is in memory. A `patient` log never fails: it says what is wrong in `reports`, and goes on.

    Any other raises JournalError, and one that may not `write` changes no file. `busy` is entered around opening
    the file, which takes long when a large one must be upgraded or recovered.
    """

    def __init__(
        self, path: Path | None = None, write: bool = True, patient: bool = False, busy: Busy = nullcontext
    ) -> None:
        self.path, self._write, self._patient = path and Path(os.path.realpath(path)), write, patient
        self.busy = busy
        self.reports: list[Report] = []
        self.fault: JournalError | None = None  # why nothing can be written just now
        self.revision = 0  # goes up whenever rows that have been read may have changed
        self._db, self._stored, self._nights = files.in_memory(), 0, 0  # and its last row and night
        self._lock: sqlite3.Connection | None = None
        self._backlog: list[Row] = []
        self._pictures: dict[int, bytes] = {}
        self._remembered: deque[Row] = deque(maxlen=REMEMBERED)
        self._unsaved_size, self._tried = 0, 0.0  # bytes of a rebuilt journal that is only in memory
        self._told_of_damage = False  # that is not yet put right on disk
        self._backup_due, self._backer = False, threading.Thread()
        self._healed = False  # since a backup was last asked for; a disk that spoils that too is not tried for ever
        self._backup_faults: SimpleQueue[JournalError] = SimpleQueue()
        try:
            if self.path:
                self._connect()
        except BaseException:
            self.close()
            raise

    @property
    def size(self) -> int:
        return self._stored + len(self._backlog)

    @property
    def saving(self) -> bool:
        return self.path is not None and self.fault is None

    # Reading

    def _read(self, query: Callable[[sqlite3.Connection], T]) -> T:
        try:
            with files.explained(self.path):
                return query(self._db)
        except JournalError as error:
            if not (self._patient or (self._write and isinstance(error, Damaged))):
                raise
        self._connect(damaged=True)
        with files.explained(self.path):
            return query(self._db)

    def row(self, number: int) -> Row:
        def find(db: sqlite3.Connection) -> Row:
            for row in files.select(db, "id = ?", number):
                if row.id == number:
                    return row
            raise Damaged(self.path)

        return self._backlog[number - self._stored - 1] if number > self._stored else self._read(find)

    def newest(self, night: int | None = None, note: str = "", before: int | None = None) -> Row | None:
        """Of a night, or of any night. `note` is a note's name."""
        limit = self.size if before is None else before - 1
        for row in reversed(self._backlog):
            if row.id <= limit and (row.night > TRIALS if night is None else (row.night, row.note) == (night, note)):
                return row
        where, values = ("+night > ?", [TRIALS]) if night is None else ("night = ? AND note = ?", [night, note])
        query = f"{where} AND id <= ? ORDER BY id DESC LIMIT 1"
        return self._read(lambda db: next(files.select(db, query, *values, min(limit, self._stored)), None))

    def outline(self) -> list[tuple[int, int, str, int, int, str]]:
        """Every row's `columns`, oldest first, which is much quicker than reading the rows."""
        query = "SELECT id, night, note, after, origin, throw FROM log WHERE id <= ? ORDER BY id"
        stored = self._read(lambda db: db.execute(query, (self._stored,)).fetchall())
        return [*stored, *(row.columns for row in self._backlog)]

    def ends(self) -> dict[int, int]:
        """The id of each night's newest row, in the order of the nights."""
        query = (
            "WITH RECURSIVE nights(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM nights WHERE n < ?) "
            "SELECT n, (SELECT max(id) FROM log WHERE night = n AND note = '' AND id <= ?) FROM nights"
        )
        ends = dict(self._read(lambda db: db.execute(query, (self.last_night(), self._stored)).fetchall()))
        ends |= {row.night: row.id for row in self._backlog if row.night > TRIALS}
        return {night: end for night, end in ends.items() if end}

    def scan(self, night: int, note: str = "") -> Iterator[Row]:
        """Oldest first."""
        query, done = f"night = ? AND note = ? AND id > ? AND id <= ? ORDER BY id LIMIT {BATCH}", 0
        while batch := self._read(lambda db: list(files.select(db, query, night, note, done, self._stored))):  # noqa: B023
            yield from batch
            done = batch[-1].id
        yield from (row for row in self._backlog if row.id > done and (row.night, row.note) == (night, note))

    def last_night(self) -> int:
        return max([self._nights, *(row.night for row in self._backlog)])

    def picture(self, origin: int) -> bytes | None:
        query = "SELECT jpeg, sum FROM pictures WHERE origin = ?"
        jpeg, checksum = self._read(lambda db: db.execute(query, (origin,)).fetchone()) or (None, 0)
        sound = isinstance(jpeg, bytes) and files.picture_sum(origin, jpeg) == checksum
        return self._pictures.get(origin, jpeg if sound else None)

    def copy_to(self, target: Path) -> None:
        with files.explained(target):
            files.copy(self._db, target)
            with closing(sqlite3.connect(target)) as copy:
                copy.execute("DELETE FROM log WHERE id > ?", (self._stored,))
                files.insert(copy, self._backlog, self._pictures)

    def detach(self) -> None:
        """Goes on in memory, and never touches the file again."""
        memory = sqlite3.connect(":memory:")
        with files.explained(self.path):
            self._db.backup(memory)
        self.close()
        self._db, self._lock, self.path = memory, None, None

    # Writing

    def append(self, added: list[Row], picture: bytes | None = None) -> None:
        """All or none. Their ids go on from `size`, and the picture is the first one's."""
        self._backlog += [*(replace(row, more=True) for row in added[:-1]), added[-1]]
        if picture and len(picture) <= files.LARGEST_PICTURE:
            self._pictures = dict([*self._pictures.items(), (added[0].origin, picture)][-files.MOST_PICTURES :])
        if self.fault:
            return
        try:
            try:
                self._flush()
            except Damaged:
                self._connect(damaged=True)
        except JournalError as error:
            if not self._patient:
                self._backlog, self._pictures = self._backlog[: -len(added)], {}
                raise
            self._fail(error)

    def _flush(self) -> None:
        with files.explained(self.path):
            try:
                files.insert(self._db, self._backlog, self._pictures)
            except sqlite3.OperationalError:
                if not self._pictures:
                    raise
                files.insert(self._db, self._backlog, {})  # the coins may fit where the pictures do not
        self._remembered.extend(self._backlog)
        self._stored, self._nights, self._backlog, self._pictures = self.size, self.last_night(), [], {}

    def _fail(self, error: JournalError) -> None:
        if self.fault is None:
            self.reports.append(NotSaving(error))
        self.fault = error

    # Opening, and opening again

    def _connect(self, damaged: bool = False) -> None:
        with self.busy():
            self._take_up(damaged)

    def _take_up(self, damaged: bool) -> None:
        """Opens the file as well as it can be had, and writes the backlog if it can."""
        assert self.path is not None
        try:
            with files.explained(self.path):
                self._lock = self._lock or (files.lock(self.path) if self._write else None)
            fault = None
        except JournalError as error:
            if not self._patient:
                raise
            fault = error
        if isinstance(fault, InUse) and not damaged:
            return self._fail(fault)
        if self._backer.is_alive():
            self._backer.join()
        try:
            try:
                self._reopen(damaged, fault)
            except Damaged:
                if damaged or not self._write:
                    raise
                self._reopen(True, fault)
        except JournalError as error:
            if not self._patient or (isinstance(error, Foreign) and not self.revision):
                raise
            return self._fail(error)
        if self.fault:
            self.reports.append(SavingAgain())
        self.fault = None

    def _reopen(self, damaged: bool, fault: JournalError | None) -> None:
        """Whatever it raises, a patient log is left with all that can be read."""
        self._db.close()
        try:
            self._db, late, fault = self._load(damaged, fault)
            self._join(late)
        except JournalError as error:
            self._db.close()
            if (
                self._patient
                and (damaged or not isinstance(error, Damaged))
                and (self.revision or not isinstance(error, Foreign))
            ):
                self._db = self._rebuild(False).db
                self._join([])
            raise
        if fault:
            raise fault
        if self._write:
            self._flush()

    def _load(
        self, damaged: bool, fault: JournalError | None
    ) -> tuple[sqlite3.Connection, list[Row], JournalError | None]:
        """A database to read, rows that go on from it, and why it cannot be written, if it cannot."""
        path = self.path
        assert path is not None
        version, late = (files.VERSION, []) if damaged else self._inspect()
        self._unsaved_size = 0
        if damaged or version == 1:
            rebuilt = self._rebuild(version == 1)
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

    def _inspect(self) -> tuple[int, list[Row]]:
        """The file's format, 0 for a new one, and any rows of its write-ahead log that SQLite does not count.

        SQLite passes over a log in silence from its first spoilt byte on, just as it does a write that was cut off.
        """
        path, version, last = self.path, 0, 0
        assert path is not None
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
        if (last < self._stored and version != 1) or (late and late[-1].id != last + len(late)):
            raise Damaged(path)
        if not version and (late or recovery.others(path)):
            raise Damaged(path)
        return version, late

    def _rebuild(self, old: bool) -> recovery.Rebuilt:
        assert self.path is not None
        return recovery.rebuild(self.path, self._remembered, self._stored, old)

    def _install(self, rebuilt: recovery.Rebuilt, fault: JournalError | None) -> JournalError | None:
        """Puts a rebuilt journal in place. Returns why it could not."""
        path = self.path
        assert path is not None
        if files.size(path) and not (rebuilt.size or rebuilt.upgraded):
            raise Foreign(phrase("{path}: not a Potboy journal, or damaged beyond recovery", path=str(path)))
        kept_as = files.unused(path, recovery.OLD_COPY if rebuilt.upgraded else ".damaged")
        if not (rebuilt.upgraded or self._told_of_damage):
            steps = (row for row in files.select(rebuilt.db, "+night > ? ORDER BY id DESC", TRIALS) if row.is_step)
            report = Recovered(
                kept_as if os.path.exists(path) else None, rebuilt.lost, rebuilt.end_known, next(steps, None)
            )
            steps.close()
            self.reports.append(report)
        try:
            if fault:
                raise fault
            with files.explained(path):
                files.install(rebuilt.db, path, kept_as)
        except JournalError as error:
            self._unsaved_size, self._told_of_damage = (
                2 * files.PAGE * rebuilt.db.execute("PRAGMA page_count").fetchone()[0],
                not rebuilt.upgraded,
            )
            return error
        self._backup_due, self._told_of_damage = self._patient, False
        return None

    def _join(self, late: list[Row]) -> None:
        """Sets the backlog after all that the file now holds, which is more if another Potboy has written to it."""
        with files.explained(self.path):
            stored, known, known_night, backlog = files.last_id(self._db), self._stored, self._nights, self._backlog
            last_night = max([0, *(row.night for row in files.select(self._db, "1 ORDER BY night DESC LIMIT 1"))])
            theirs = [*files.select(self._db, "id > ? ORDER BY id", known), *late] if backlog else []
            while backlog and theirs and backlog[0].line == theirs[0].line:  # a write that only seemed to fail
                known, known_night = known + 1, max(known_night, backlog[0].night)
                backlog, theirs = backlog[1:], theirs[1:]
            if theirs:
                nights = max(0, max(row.night for row in theirs) - known_night)
                trial = next((row.id for row in reversed(theirs) if row.night == TRIALS), 0)
                backlog = list(rows.renumbered(backlog, known, len(theirs), known_night, nights))
                backlog = [replace(row, after=row.after or trial) if row.night == TRIALS else row for row in backlog]
                self._pictures = {n + len(theirs) * (n > known): jpeg for n, jpeg in self._pictures.items()}
                self._remembered.clear()
        self._stored, self._nights, self._backlog = stored, last_night, [*late, *backlog]
        self.revision += 1

    # Upkeep

    def back_up(self) -> None:
        """Verifies the whole file and backs it up, in the background, as soon as all of it is written."""
        self._backup_due, self._healed = self.path is not None, False
        self._start_backup()

    def _start_backup(self) -> None:
        def work(path: Path) -> None:
            try:
                backups.take(path)
            except JournalError as error:
                self._backup_faults.put(error)

        if self._backup_due and not self.fault and not self._backer.is_alive():
            self._backup_due = False
            self._backer = threading.Thread(target=work, args=(self.path,), name="backup", daemon=True)
            self._backer.start()

    def tend(self, now: float) -> None:
        """To be called often. Heals what a backup found, and writes the backlog once there is room."""
        while not self._backup_faults.empty():
            if isinstance(error := self._backup_faults.get(), Damaged) and not self._healed:
                self._connect(damaged=True)
                self._backup_due = self._healed = True
            else:
                self.reports.append(NoBackup(error))
        if self.fault and abs(now - self._tried) >= RETRY:
            self._tried = now
            self._retry()
        self._start_backup()

    def _retry(self) -> None:
        if self.path and files.has_room(self.path, self._unsaved_size + 8 * files.PAGE):
            self._connect(damaged=self._told_of_damage)

    def settle(self) -> None:
        """Waits for the background check, and for all that follows from it."""
        while self._backer.is_alive() or not self._backup_faults.empty() or (self._backup_due and not self.fault):
            if self._backer.is_alive():
                self._backer.join()
            self.tend(self._tried)

    def close(self) -> None:
        if self.fault and self._backlog:
            self._retry()
        if self._backer.is_alive():
            self._backer.join(2)  # a backup that is cut off is simply not there
        self._db.close()
        if self._lock:
            self._lock.close()
