"""Builds a sound journal from all that verifies in a damaged or older one, its write-ahead log and its backups."""

import sqlite3
from collections import Counter
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from potboy.store import backups, files, format1, rows
from potboy.store.rows import LOST, NOTES, TRIALS, Row

OLD_COPY = ".format-1"


@dataclass(frozen=True)
class Rebuilt:
    db: sqlite3.Connection  # in memory
    size: int  # rows
    lost: dict[int, int]  # how many rows are newly missing, by the night that they were probably in
    end_known: bool  # nothing can have come after the last row
    upgraded: bool  # it was a sound journal of format 1


@dataclass
class _Found:
    rows: dict[int, Row] = field(default_factory=dict)
    pictures: dict[int, bytes] = field(default_factory=dict)
    claimed: set[int] = field(default_factory=set)
    complete: bool = False

    def add(self, other: "_Found") -> None:
        """Fills gaps, unless the two disagree anywhere, and so are not of one journal."""
        shared = ((self.rows[number], other.rows[number]) for number in self.rows.keys() & other.rows.keys())
        if all(ours == theirs or LOST in (ours.night, theirs.night) for ours, theirs in shared):
            self.rows |= {n: row for n, row in other.rows.items() if n not in self.rows or self.rows[n].night == LOST}
            self.pictures = other.pictures | self.pictures


def _read(path: Path) -> _Found:
    """First as bare bytes, then through SQLite, which can also join up rows and pictures that span pages."""
    data = files.contents(path)
    carved, claimed = rows.carve(data + b"\n" + files.contents(files.beside(path, "-wal")))
    found = _Found(carved, claimed=claimed)
    if not data:  # SQLite would delete an empty database's log
        return found
    with suppress(sqlite3.Error, UnicodeError, MemoryError), closing(files.for_reading(path)) as db:
        db.text_factory = bytes
        listed = set()
        for number, line in files.salvaged(db, "log", "id, line"):
            listed.add(number)
            if row := rows.parse(line):
                found.rows[row.id] = row
        for origin, jpeg, checksum in files.salvaged(db, "pictures", "origin, jpeg, sum"):
            if isinstance(jpeg, bytes) and files.picture_sum(origin, jpeg) == checksum:
                found.pictures[origin] = jpeg
        found.claimed |= listed
        found.complete = bool(listed) and db.execute("PRAGMA integrity_check(1)").fetchone()[0] == b"ok"
    return found


def _read_format1(paths: list[Path]) -> tuple[_Found, bool]:
    """What they hold together, and whether the first was sound by itself."""
    old, paths = format1.Contents(), [path for path in paths if path.is_file() and path.stat().st_size]
    complete = bool(paths) and old.read(paths[0])
    sound = complete and not old.claimed and len(old.steps) == max(old.steps, default=0)
    for path in () if sound else paths[1:]:
        old.read(path)
    return _Found({row.id: row for row in old.rows()}, old.pictures, complete=complete), sound


def others(path: Path) -> list[Path]:
    """The files that show that there should be a journal here."""
    return [other for other in (files.beside(path, ".new"), *backups.names(path)) if other.is_file()]


def rebuild(path: Path, remembered: Iterable[Row] = (), at_least: int = 0, old: bool = False) -> Rebuilt:
    """`remembered` rows are known to be this journal's, which had `at_least` so many. `old` means format 1."""
    found, upgraded = _Found(), False
    if old:
        found, upgraded = _read_format1([path, *others(path)])
    if not old or not (upgraded or found.rows):
        found, upgraded = _read(path), False
        found.rows |= {row.id: row for row in remembered}
        for other in others(path):
            found.add(_read(other))
        if not found.rows:
            found.add(_read_format1([path, files.beside(path, OLD_COPY), *others(path)])[0])
        elif len(found.rows) < max(found.rows):
            found.add(_read_format1([files.beside(path, OLD_COPY)])[0])
    size = max(files.reach(max(found.rows, default=0), found.claimed), at_least)
    usable = _usable(rows.whole(row for _, row in sorted(found.rows.items())))
    gaps = _gaps(usable, size)
    db = files.in_memory()
    files.insert(db, (row for _, row in sorted((usable | gaps).items())), found.pictures)
    return Rebuilt(
        db, size, dict(Counter(gap.data for gap in gaps.values())), found.complete or bool(at_least), upgraded
    )


def _usable(found: list[Row]) -> dict[int, Row]:
    """A night is of use from its first surviving row that says who is playing what."""
    usable, begun = {}, {LOST, NOTES, TRIALS}
    for row in found:
        if row.night not in begun and row.is_step and row.data["standing"]:
            begun.add(row.night)
            usable[row.id] = row
        elif row.night in begun:
            usable[row.id] = row
    return usable


def _gaps(usable: dict[int, Row], size: int) -> dict[int, Row]:
    """A row in place of each that is lost, so that the journal is whole again and the ledger can tell of the loss."""
    named = {row.after: row.night for row in usable.values()}
    gaps, night, at = {}, 1, ""
    for number in range(1, size + 1):
        if row := usable.get(number):
            night, at = row.night if row.night > TRIALS else night, row.at
        else:
            gaps[number] = Row(number, LOST, at, data=named.get(number, night))
    return gaps
