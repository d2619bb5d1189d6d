"""Generations of the journal. A backup is made only of a journal that verifies, and that holds all of the last."""

import errno
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue

from potboy.store import atomic, files, mirror
from potboy.store.files import Damaged, JournalError
from potboy.store.rows import LOST, Row

GENERATIONS = 4


def names(path: Path) -> list[Path]:
    """Newest first."""
    return [files.beside(path, f".backup.{age}" if age > 1 else ".backup") for age in range(1, GENERATIONS + 1)]


def existing(path: Path) -> list[Path]:
    return [name for name in names(path) if name.is_file()]


def _verified(backup: Path) -> list[Row] | None:
    """Its last row, in a list that is empty if it has none. None if it does not verify."""
    try:
        with files.explained(backup), closing(files.for_reading(backup)) as db:
            return list(files.select(db, "id = ?", files.verify(db, backup)))
    except JournalError:
        return None


def take(path: Path) -> None:
    """Reads the whole file, so the table runs it in the background. Raises Damaged, and then touches no backup."""
    generations, partial = names(path), files.beside(path, ".partial")
    with files.explained(path), atomic.locked(path.parent):  # the table and `doctor` may both be at it
        if not files.size(path):
            raise Damaged(path)
        if copied := mirror.end(path):
            mirror.verify(path, copied[0])
        with closing(files.for_reading(path)) as db:
            db.execute("BEGIN")  # so that what is copied is what was verified
            rows = files.verify(db, path)
            newest, last = next(((b, end) for b in existing(path) if (end := _verified(b)) is not None), (None, []))
            if last and last[0].id > rows and _agrees(newest, db, rows):
                raise Damaged(path)  # sound as far as it goes, but cut short
            foreign = bool(last) and not (last[0].id <= rows and _agrees(newest, db, last[0].id))
            if not rows or (newest == generations[0] and last and not foreign and last[0].id == rows):
                return
            files.copy(db, partial)
        if _verified(partial) is None:
            partial.unlink()
            raise OSError(errno.EIO, "the copy does not verify")
        if newest and foreign:  # of some other journal, which may be nowhere else
            newest.rename(files.unused(path, ".earlier"))
        _age(generations)
        partial.replace(generations[0])
        atomic.sync(path.parent)


def _agrees(backup: Path | None, db: sqlite3.Connection, number: int) -> bool:
    """Whether a backup and the journal have the same row at this place."""
    assert backup is not None
    with closing(files.for_reading(backup)) as other:
        pair = [row for source in (db, other) for row in files.select(source, "id = ?", number)]
    return not pair or pair[0] == pair[-1] or any(row.night == LOST for row in pair)


def _age(generations: list[Path]) -> None:
    """Moves each down into the first gap, or else over the oldest."""
    gap = next((age for age, name in enumerate(generations) if not name.exists()), len(generations) - 1)
    for age in range(gap, 0, -1):
        generations[age - 1].replace(generations[age])


class Backer:
    """Takes backups on a thread of its own. What goes wrong is put in `faults`."""

    def __init__(self) -> None:
        self.due = False
        self.faults: SimpleQueue[JournalError] = SimpleQueue()
        self._thread = threading.Thread()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def start_if_due(self, path: Path) -> None:
        def work() -> None:
            try:
                take(path)
            except JournalError as error:
                self.faults.put(error)

        if self.due and not self.running:
            self.due, self._thread = False, threading.Thread(target=work, name="backup", daemon=True)
            self._thread.start()

    def wait(self, seconds: float | None = None) -> None:
        if self.running:
            self._thread.join(seconds)
