"""The journal's rows, kept safe: on disk when that is possible, and in a backlog until it is."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from potboy.store import files, mirror, rows
from potboy.store.backups import Backer
from potboy.store.files import Damaged, Foreign, InUse, JournalError
from potboy.store.opening import Opener
from potboy.store.reports import NoBackup, NotSaving, Report, SavingAgain
from potboy.store.rows import TRIALS, Row

RETRY = 3.0  # seconds between attempts to write a backlog
BATCH = 500  # rows read at a time
Busy = Callable[[], AbstractContextManager[object]]
T = TypeVar("T")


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
        self._backlog: list[Row] = []
        self._written: list[Row] = []  # the last to be stored, which the next input is sure to ask for
        self._pictures: dict[int, bytes] = {}
        self._opener = self.path and Opener(self.path, write, lambda news: self.reports.append(news), self._replaced)
        self._backer, self._tried = Backer(), 0.0
        self._copying = True  # the second copy has every row
        self._healed = False  # since a backup was last asked for. A disk that spoils that too is not tried for ever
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
            if not (self._patient or (self._opener and isinstance(error, Damaged))):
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
        for row in reversed(self._written + self._backlog):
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

    def scan(self, night: int, note: str = "", after: int = 0) -> Iterator[Row]:
        """Oldest first."""
        query, done = f"night = ? AND note = ? AND id > ? AND id <= ? ORDER BY id LIMIT {BATCH}", after
        while batch := self._read(lambda db: list(files.select(db, query, night, note, done, self._stored))):  # noqa: B023
            yield from batch
            done = batch[-1].id
        yield from (row for row in self._backlog if row.id > done and (row.night, row.note) == (night, note))

    def rows_from(self, first: int) -> Iterator[Row]:
        return map(self.row, range(first, self.size + 1))

    def check_end(self, night: int) -> None:
        """Heals an index that has lost sight of a night's newest row, which no other reading would notice."""
        found = self.newest(night)
        query = "SELECT max(id) FROM log WHERE id > ? AND id <= ? AND +night = ?"

        def check(db: sqlite3.Connection) -> None:
            if (
                self.revision == revision
                and db.execute(query, (found.id if found else 0, self._stored, night)).fetchone()[0]
            ):
                raise Damaged(self.path)

        revision = self.revision
        self._read(check)
        if self.size:
            self.row(self.size)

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
        self._db, self._opener, self.path = memory, None, None

    # Writing

    def append(self, added: list[Row], picture: bytes | None = None) -> None:
        """All or none. Their ids go on from `size`, and the picture is the first one's."""
        self._backlog += [*(replace(row, more=True) for row in added[:-1]), added[-1]]
        if picture and len(picture) <= files.LARGEST_PICTURE:
            self._pictures = dict([*self._pictures.items(), (added[0].origin, picture)][-files.MOST_PICTURES :])
        if self.fault or not self._write:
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
        self._written = self._backlog[-1:]
        self._stored, self._nights, self._backlog, self._pictures = self.size, self.last_night(), [], {}
        try:
            if self.path:
                with files.explained(self.path):
                    mirror.follow(self.path, self._db)
        except Damaged:
            raise
        except JournalError as error:  # the rows are saved, and the copy catches up with the next
            if self._copying:
                self.reports.append(NoBackup(error))
            self._copying = False
        else:
            self._copying = True

    def _fail(self, error: JournalError) -> None:
        if self.fault is None:
            self.reports.append(NotSaving(error))
        self.fault = error

    # Opening, and opening again

    def _connect(self, damaged: bool = False) -> None:
        assert self._opener
        with self.busy():
            self._take_up(self._opener, damaged)
            self._opened()

    def _opened(self) -> None:
        """Called whenever the file has been opened afresh, and so may have been healed."""

    def _take_up(self, opener: Opener, damaged: bool) -> None:
        """Opens the file as well as it can be had, and writes the backlog if it can."""
        try:
            opener.lock()
            fault = None
        except JournalError as error:
            if not self._patient:
                raise
            fault = error
        if isinstance(fault, InUse) and not damaged:
            return self._fail(fault)
        self._backer.wait()
        try:
            try:
                self._reopen(opener, damaged, fault)
            except Damaged:
                if damaged:
                    raise
                self._reopen(opener, True, fault)
        except JournalError as error:
            if not self._patient or (isinstance(error, Foreign) and not self.revision):
                raise
            return self._fail(error)
        if self.fault:
            self.reports.append(SavingAgain())
        self.fault = None

    def _reopen(self, opener: Opener, damaged: bool, fault: JournalError | None) -> None:
        """Whatever it raises, a patient log is left with all that can be read."""
        self._db.close()
        try:
            self._db, fault = opener.load(damaged, fault, self._stored)
            self._join()
        except JournalError as error:
            self._db.close()
            if (
                self._patient
                and (damaged or not isinstance(error, Damaged))
                and (self.revision or not isinstance(error, Foreign))
            ):
                self._db = opener.rebuild(self._stored).db
                self._join()
            raise
        if fault:
            raise fault
        if self._write:
            self._flush()

    def _join(self) -> None:
        """Sets the backlog after all that the file now holds, which is more if another Potboy has written to it."""
        with files.explained(self.path):
            stored, known, known_night, backlog = files.last_id(self._db), self._stored, self._nights, self._backlog
            last_night = max([0, *(row.night for row in files.select(self._db, "1 ORDER BY night DESC LIMIT 1"))])
            theirs = list(files.select(self._db, "id > ? ORDER BY id", known)) if backlog else []
            while backlog and theirs and backlog[0].line == theirs[0].line:  # a write that only seemed to fail
                known, known_night = known + 1, max(known_night, backlog[0].night)
                backlog, theirs = backlog[1:], theirs[1:]
            if theirs:
                nights = max(0, max(row.night for row in theirs) - known_night)
                trial = next((row.id for row in reversed(theirs) if row.night == TRIALS), 0)
                backlog = list(rows.renumbered(backlog, known, len(theirs), known_night, nights))
                backlog = [replace(row, after=row.after or trial) if row.night == TRIALS else row for row in backlog]
                self._pictures = {n + len(theirs) if n > known else n: jpeg for n, jpeg in self._pictures.items()}
        self._stored, self._nights, self._backlog = stored, last_night, backlog
        self._written, self.revision = [], self.revision + 1

    # Upkeep

    def _replaced(self) -> None:
        self._backer.due = self._patient

    @property
    def backing_up(self) -> bool:
        return self._backer.running

    def back_up(self) -> None:
        """Verifies the whole file and backs it up, in the background, as soon as all of it is written."""
        self._backer.due, self._healed = self.path is not None, False
        self._start_backup()

    def _start_backup(self) -> None:
        if self.path and not self.fault:
            self._backer.start_if_due(self.path)

    def tend(self, now: float) -> None:
        """To be called often. Heals what a backup found, and writes the backlog once there is room."""
        while not self._backer.faults.empty():
            if isinstance(error := self._backer.faults.get(), Damaged) and not self._healed:
                self._connect(damaged=True)
                self._backer.due = self._healed = True
            else:
                self.reports.append(NoBackup(error))
        if self.fault and abs(now - self._tried) >= RETRY:
            self._tried = now
            self._retry()
        self._start_backup()

    def _retry(self) -> None:
        if self._opener and self._opener.has_room:
            self._connect(damaged=self._opener.damaged_on_disk)

    def settle(self) -> None:
        """Waits for the background check, and for all that follows from it."""
        backer = self._backer
        while backer.running or not backer.faults.empty() or (backer.due and not self.fault):
            backer.wait()
            self.tend(self._tried)

    def close(self) -> None:
        if self.fault and self._backlog:
            self._retry()
        self._backer.wait(2)  # a backup that is cut off is simply not there
        self._db.close()
        if self._opener:
            self._opener.close()
