"""The journal's file: its format, its lock, and opening, verifying and replacing it safely."""

import errno
import os
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from games.engine.words import phrase
from potboy.errors import UserError
from potboy.store import rows
from potboy.store.atomic import sync
from potboy.store.rows import Row

APPLICATION, VERSION = 0x506F7462, 4
SAME_TABLES = (2, 3, VERSION)  # formats that differ only in what a row may hold
TABLES = (
    "CREATE TABLE log (id INTEGER PRIMARY KEY, night INTEGER NOT NULL, note TEXT NOT NULL, "
    "after INTEGER NOT NULL, origin INTEGER NOT NULL, throw TEXT NOT NULL, line BLOB NOT NULL)",
    "CREATE INDEX log_by_night ON log (night, note, id)",
    "CREATE TABLE pictures (origin INTEGER PRIMARY KEY, jpeg BLOB NOT NULL, sum INTEGER NOT NULL)",
)
MIRROR = ".copy"  # ends the name of the second copy
PAGE = 8192  # bytes: a row that fits in one page can be found again whatever becomes of the others
MOST_PICTURES, LARGEST_PICTURE = 300, 60_000  # so 18 MB at most


class JournalError(UserError):
    """The journal cannot be used. It is left as it is."""


class Damaged(JournalError):
    def __init__(self, path: Path | None) -> None:
        super().__init__(
            phrase("{path}: the journal is damaged. The table, or `potboy doctor`, recovers it", path=str(path))
        )


class Foreign(JournalError):
    """The file is not one that this Potboy may write to, so another beside it would do."""


class InUse(JournalError):
    pass


@contextmanager
def explained(path: Path | None) -> Iterator[None]:
    """Turns whatever SQLite or the disk raises into a JournalError."""
    try:
        yield
    except (sqlite3.Error, OSError, UnicodeError, MemoryError) as error:
        name, where = getattr(error, "sqlite_errorname", None) or "", str(path)
        if (
            "FULL" in name
            or "IOERR" in name
            or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
        ):
            raise JournalError(phrase("{path}: the disk is full or failing", path=where)) from error
        if "READONLY" in name or "CANTOPEN" in name or isinstance(error, OSError):
            raise JournalError(
                phrase("{path}: cannot be written: the disk or folder is read-only, or this is not a file", path=where)
            ) from error
        if "BUSY" in name or "LOCKED" in name:
            raise InUse(phrase("{path}: another Potboy is using this journal", path=where)) from error
        raise Damaged(path) from error


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def unused(path: Path, suffix: str) -> Path:
    names = (beside(path, f"{suffix}.{number}" if number > 1 else suffix) for number in count(1))
    return next(name for name in names if not (os.path.lexists(name) or os.path.lexists(beside(name, "-wal"))))


def size(path: Path) -> int:
    """0 for anything but a file that can be reached."""
    return os.path.getsize(path) if os.path.isfile(path) else 0


def contents(path: Path) -> bytes:
    """Never for a database that this process has open, since closing a file drops all of a process's locks on it."""
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError:
        return b""


def header_sound(path: Path) -> bool:
    """SQLite takes a change to these two bytes for a later format, and then says only that the file is read-only."""
    with path.open("rb") as file:
        return set(file.read(20)[18:]) <= {1, 2}


def lock(path: Path) -> sqlite3.Connection:
    """Held until it is closed or the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    held = sqlite3.connect(beside(path, ".lock"), timeout=0)
    try:
        held.execute("PRAGMA journal_mode = OFF")
        held.execute("BEGIN EXCLUSIVE")
    except BaseException:
        held.close()
        raise
    return held


def has_room(path: Path, needed: int) -> bool:
    """A quick look at whether writing is worth another try."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
        return shutil.disk_usage(path.parent).free > needed
    except OSError:
        return False


def _create(db: sqlite3.Connection) -> None:
    marks = (f"PRAGMA application_id = {APPLICATION}", f"PRAGMA user_version = {VERSION}")
    db.executescript(";".join((f"PRAGMA page_size = {PAGE}", "BEGIN", *TABLES, *marks, "COMMIT")))


def in_memory() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    _create(db)
    return db


def for_reading(path: Path) -> sqlite3.Connection:
    """WAL mode wants a shared-memory file. Where the disk allows none, nobody is writing, and none is needed."""
    logged = beside(path, "-wal").exists()
    for how in ("", "&vfs=unix-none" if logged else "&immutable=1"):
        db = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro{how}", uri=True, timeout=2)
        try:
            db.execute(f"PRAGMA locking_mode = {'EXCLUSIVE' if how else 'NORMAL'}")
            db.execute("PRAGMA writable_schema = ON")  # so that a file cut short is read as far as it goes
            db.execute("PRAGMA schema_version")
            return db
        except sqlite3.Error as error:
            db.close()
            if how or not isinstance(error, sqlite3.OperationalError):
                raise
    raise AssertionError


def for_writing(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=2)
    try:
        db.execute("PRAGMA synchronous = FULL")
        if not version(db, path):
            _create(db)
        if db.execute("PRAGMA user_version").fetchone()[0] != VERSION:
            db.execute(f"PRAGMA user_version = {VERSION}")
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA wal_autocheckpoint = 250")
    except BaseException:
        db.close()
        raise
    return db


def version(db: sqlite3.Connection, path: Path) -> int:
    """The format that the journal is read as, or 0 for an empty database."""
    application, number = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version"))
    tables = tuple(sql for (sql,) in db.execute("SELECT sql FROM sqlite_master"))
    if not (application or number or tables):
        return 0
    if application == APPLICATION and number > VERSION:
        raise Foreign(
            phrase(
                "{path}: made by a newer Potboy (format {number}); upgrade to open it", path=str(path), number=number
            )
        )
    if application == APPLICATION and number in (SAME_TABLES if tables == TABLES else (1,)):
        return VERSION if tables == TABLES else 1
    if application == APPLICATION or tables == TABLES:
        raise Damaged(path)
    raise Foreign(phrase("{path}: not a Potboy journal", path=str(path)))


def last_id(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT max(id) FROM log").fetchone()[0] or 0)


def select(db: sqlite3.Connection, where: str, *values: object) -> Generator[Row, None, None]:
    """Each row is checked against its checksum, and against the columns that it was found by."""
    for *columns, line in db.execute(f"SELECT * FROM log WHERE {where}", values):
        row = rows.parse(line) if rows.sound(line) else None
        if row is None or row.columns != tuple(columns):
            raise sqlite3.DatabaseError
        yield row


def picture_sum(origin: int, jpeg: bytes) -> int:
    return zlib.crc32(jpeg, origin & 0xFFFFFFFF)


def insert(db: sqlite3.Connection, added: Iterable[Row], pictures: dict[int, bytes]) -> None:
    """In one transaction."""
    with db:
        db.executemany("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?)", ((*row.columns, row.line) for row in added))
        if pictures:
            db.executemany(
                "INSERT OR REPLACE INTO pictures VALUES (?, ?, ?)",
                ((origin, jpeg, picture_sum(origin, jpeg)) for origin, jpeg in pictures.items()),
            )
            db.execute(
                "DELETE FROM pictures WHERE origin <= "
                "(SELECT origin FROM pictures ORDER BY origin DESC LIMIT 1 OFFSET ?)",
                (MOST_PICTURES,),
            )


def verify(db: sqlite3.Connection, path: Path) -> int:
    """Reads every page, row and picture, and returns how many rows there are."""
    if version(db, path) != VERSION or db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise Damaged(path)
    number = 0
    for number, row in enumerate(select(db, "1 ORDER BY id"), 1):
        if row.id != number:
            raise Damaged(path)
    for origin, jpeg, checksum in db.execute("SELECT origin, jpeg, sum FROM pictures"):
        if not isinstance(jpeg, bytes) or picture_sum(origin, jpeg) != checksum:
            raise Damaged(path)
    return number


def copy(db: sqlite3.Connection, target: Path) -> None:
    """As one plain file, safely on disk. If that fails, nothing of it is left."""
    for stale in ("", "-wal", "-shm", "-journal"):
        beside(target, stale).unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(target)) as duplicate:
            db.backup(duplicate)
            duplicate.execute("PRAGMA journal_mode = DELETE")
        sync(target)
    except BaseException:
        for left in ("", "-wal", "-shm", "-journal"):
            with suppress(OSError):
                beside(target, left).unlink()
        raise


def install(db: sqlite3.Connection, path: Path, kept_as: Path) -> None:
    """Puts a rebuilt journal in place of the old one, which is kept.

    After a power cut part-way, either the old one is still in place or the new one lies whole beside it.
    """
    partial, new = beside(path, ".new.partial"), beside(path, ".new")
    copy(db, partial)
    partial.replace(new)
    if path.exists():
        shutil.copymode(path, new)
    for suffix in ("", "-wal", "-journal", MIRROR):
        with suppress(FileNotFoundError):
            beside(path, suffix).rename(beside(kept_as, suffix))
    beside(path, "-shm").unlink(missing_ok=True)
    sync(path.parent)
    new.replace(path)
    sync(path.parent)


def salvaged(db: sqlite3.Connection, table: str, columns: str) -> Iterator[tuple[Any, ...]]:
    """The rows that SQLite can still reach from either end of a table. Each begins with its rowid.

    That is a whole number even when the schema is damaged, as the column that stands for it may not be.
    """
    for way in ("ASC", "DESC"):
        with suppress(sqlite3.Error, UnicodeError, MemoryError):
            yield from db.execute(f"SELECT rowid, {columns} FROM {table} ORDER BY rowid {way}")
            return


def reach(last: int, claimed: set[int]) -> int:
    """How far a journal went, given its last sound row. An unsound row's id is believed only if it comes next."""
    return next(number for number in count(last) if number + 1 not in claimed)
