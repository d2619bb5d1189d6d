"""The journal's second copy: every row again, a line each, in a plain file. Damage to one copy then loses nothing.

A row goes here after SQLite has it, so this file is never ahead. Its last line names its last row, and is the only one
that is ever written over. So a cut shows wherever it falls.
"""

import errno
import os
import re
import sqlite3
import zlib
from contextlib import suppress
from pathlib import Path

from potboy.store import atomic, files, rows
from potboy.store.files import Damaged

_PAGE = 4096
_END = re.compile(rb"(end ([0-9]{12}) ([0-9a-f]{8})) ([0-9a-f]{8})\n")


def _end_line(last: int, line: bytes) -> bytes:
    text = b"end %012d %08x" % (last, zlib.crc32(line))
    return b"%b %08x\n" % (text, zlib.crc32(text))


_END_SIZE = len(_end_line(0, b""))


def path_of(journal: Path) -> Path:
    return files.beside(journal, files.MIRROR)


def _claim(line: bytes) -> tuple[int, int] | None:
    found = _END.fullmatch(line)
    return (int(found[2]), int(found[3], 16)) if found and zlib.crc32(found[1]) == int(found[4], 16) else None


def end(journal: Path) -> tuple[int, int] | None:
    """The id of its last row and that line's checksum, or None if it does not end as it was written."""
    with suppress(OSError), path_of(journal).open("rb") as file:
        file.seek(-_END_SIZE, os.SEEK_END)
        return _claim(file.read())
    return None


def finish(journal: Path, db: sqlite3.Connection) -> None:
    """Completes the copy of the database's last write, if a kill or a power cut stopped that between two pages."""
    if not (written := files.size(path_of(journal)) // _PAGE * _PAGE):
        return
    last = files.last_id(db)
    before = next((row.id for row in files.select(db, "id < ? ORDER BY id DESC", last) if not row.more), 0)
    if not (lines := [row.line for row in files.select(db, "id > ? ORDER BY id", before)]):
        return
    (start,) = db.execute("SELECT total(length(CAST(line AS BLOB))) FROM log WHERE id <= ?", (before,)).fetchone()
    start, whole = int(start), b"".join(lines) + _end_line(last, lines[-1])
    with path_of(journal).open("r+b", buffering=0) as file:
        torn = start < written and file.seek(0, os.SEEK_END) <= max(written, start + _END_SIZE)
        if torn and whole.startswith(os.pread(file.fileno(), written - start, start)):
            os.pwrite(file.fileno(), whole, start)


def _line(db: sqlite3.Connection, number: int) -> bytes:
    return next((row.line for row in files.select(db, "id = ?", number)), b"")


def is_another_journals(journal: Path, db: sqlite3.Connection) -> bool:
    with suppress(OSError), path_of(journal).open("rb") as file:
        first = file.readline(1 << 20)
        return rows.sound(first) == 1 and _line(db, 1) not in (first, b"")
    return False


def agrees(db: sqlite3.Connection, claimed: tuple[int, int] | None) -> bool:
    """Whether the database has the row that `end` gave."""
    return claimed is not None and zlib.crc32(_line(db, claimed[0])) == claimed[1]


def verify(journal: Path, last: int) -> None:
    """Reads it as far as a row that it is known to hold."""
    with path_of(journal).open("rb") as file:
        if any(rows.sound(file.readline()) != number for number in range(1, last + 1)):
            raise Damaged(journal)


def follow(journal: Path, db: sqlite3.Connection) -> None:
    """Adds the rows that it lacks, and waits until they are on the disk. If that fails, it is left as it was."""
    if not os.path.exists(path := f"{journal}{files.MIRROR}"):
        atomic.replace_whole(Path(path), _end_line(0, b""))
    with open(path, "r+b", buffering=0) as file:
        place = max(0, file.seek(0, os.SEEK_END) - _END_SIZE)
        if (claimed := _claim(ending := os.pread(file.fileno(), _END_SIZE, place))) is None:
            raise Damaged(journal)
        last = claimed[0]
        lacking = db.execute("SELECT CAST(line AS BLOB) FROM log WHERE id > ? ORDER BY id", (last,))
        while batch := [line for (line,) in lacking.fetchmany(500)]:
            if any(rows.sound(line) != number for number, line in enumerate(batch, last + 1)):
                raise Damaged(journal)  # in the database, which must not spread to its copy
            last += len(batch)
            lines, new_ending = b"".join(batch), _end_line(last, batch[-1])
            try:
                if os.pwrite(file.fileno(), lines + new_ending, place) < len(lines) + _END_SIZE:
                    raise OSError(errno.ENOSPC, "no room")
            except OSError:
                file.truncate(place + _END_SIZE)
                os.pwrite(file.fileno(), ending, place)
                raise
            place, ending = place + len(lines), new_ending
        os.fsync(file.fileno())
