"""The journal's file: opening it safely, its lock, its format, and its backup."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from potboy.errors import UserError

APPLICATION, VERSION = 0x506F7462, 1
SCHEMA = f"""
BEGIN;
CREATE TABLE nights (id INTEGER PRIMARY KEY, began TEXT NOT NULL, party TEXT, latest INTEGER NOT NULL DEFAULT 0);
CREATE INDEX nights_by_party ON nights (party, latest);
CREATE INDEX nights_by_latest ON nights (latest);
CREATE TABLE steps (id INTEGER PRIMARY KEY, night INTEGER NOT NULL, at TEXT NOT NULL, struck TEXT NOT NULL DEFAULT '',
                    origin INTEGER NOT NULL, die TEXT NOT NULL, step TEXT NOT NULL, sum INTEGER NOT NULL);
CREATE INDEX steps_by_night ON steps (night, struck, id);
CREATE TABLE pictures (id INTEGER PRIMARY KEY, origin INTEGER NOT NULL UNIQUE, jpeg BLOB NOT NULL);
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class JournalError(UserError):
    """The journal cannot be used. It is left as it is."""


class Unreadable(JournalError):
    """The fault is in the file itself, so another file beside it would do."""


def backup_path(path: Path) -> Path:
    return path.with_name(path.name + ".backup")


def explained(path: Path | None, error: Exception) -> JournalError:
    name = getattr(error, "sqlite_errorname", "")
    if "FULL" in name or "IOERR" in name:
        return JournalError(f"{path}: the disk is full or failing ({error})")
    if "READONLY" in name or "CANTOPEN" in name or isinstance(error, OSError):
        return JournalError(f"{path}: cannot be written: the disk or folder is read-only, or this is not a file")
    if "BUSY" in name or "LOCKED" in name:
        return JournalError(f"{path}: another Potboy is using this journal")
    spare = f"; its last backup is {backup_path(path).name}" if path and backup_path(path).exists() else ""
    return Unreadable(f"{path}: the journal is damaged, and is kept as it is{spare}")


def _is_new(db: sqlite3.Connection, path: Path) -> bool:
    application, version = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version"))
    if not application and not version and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        return True
    if application != APPLICATION:
        raise Unreadable(f"{path}: not a Potboy journal")
    if version > VERSION:
        raise Unreadable(f"{path}: made by a newer Potboy (format {version}); upgrade to open it")
    return False


def in_memory() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    db.executescript(SCHEMA)
    return db


def for_reading(path: Path) -> sqlite3.Connection:
    if not path.is_file():
        raise JournalError(f"{path}: no such journal")
    # Reading in WAL mode writes a shared-memory file, which a read-only folder only has while Potboy runs.
    frozen = not os.access(path.parent, os.W_OK) and not path.with_name(path.name + "-shm").exists()
    db = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro" + "&immutable=1" * frozen, uri=True)
    try:
        if not _is_new(db, path):
            return db
    except BaseException:
        db.close()
        raise
    db.close()
    return in_memory()


def for_writing(path: Path) -> tuple[sqlite3.Connection, sqlite3.Connection]:
    """The journal, and a lock that is held until it is closed or the process dies."""
    try:
        if path.is_file():
            for_reading(path).close()  # so that a file which is not ours is never written to
    except sqlite3.OperationalError as error:
        if "READONLY" not in error.sqlite_errorname:  # a cut-off first write can be rolled back only by a writer
            raise
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = sqlite3.connect(f"{path.resolve()}.lock", timeout=0)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
        db = sqlite3.connect(path.resolve(), timeout=2)
        new = _is_new(db, path)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        if new:
            db.executescript(SCHEMA)
    except BaseException:
        lock.close()
        raise
    return db, lock


def check_and_back_up(path: Path) -> None:
    """Reads the whole file, so the table runs it in the background. A damaged journal never replaces its backup."""
    partial = path.with_name(path.name + ".partial")
    try:
        with closing(for_reading(path)) as db:
            if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError
            partial.unlink(missing_ok=True)
            with closing(sqlite3.connect(partial)) as copy:
                db.backup(copy)
        partial.replace(backup_path(path))
    except (sqlite3.Error, OSError) as error:
        raise explained(path, error) from None
