"""Builds a sound journal from all that verifies in a damaged or older one, its write-ahead log and its backups."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from potboy.store import backups, files, format1, rows
from potboy.store.rows import LOST, TRIALS, Row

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
    lines: dict[int, bytes] = field(default_factory=dict)  # left unparsed, so that a large journal fits in memory
    pictures: dict[int, bytes] = field(default_factory=dict)
    claimed: set[int] = field(default_factory=set)
    complete: bool = False

    def add(self, other: "_Found") -> None:
        """Fills gaps, unless the two disagree anywhere, and so are not of one journal."""
        differing = [n for n, line in other.lines.items() if self.lines.get(n, line) != line]
        if all(_is_lost(self.lines[n]) or _is_lost(other.lines[n]) for n in differing):
            self.lines = other.lines | self.lines | {n: other.lines[n] for n in differing if _is_lost(self.lines[n])}
            self.pictures = other.pictures | self.pictures


def _is_lost(line: bytes) -> bool:
    return rows.parse(line).night == LOST


def _read(path: Path) -> _Found:
    """First as bare bytes, then through SQLite, which can also join up rows and pictures that span pages."""
    found = _Found()
    for part in (path, files.beside(path, "-wal")):
        lines, claimed = rows.carve(files.contents(part))
        found.lines |= lines
        found.claimed |= claimed
    if not files.size(path):  # SQLite would delete an empty database's log
        return found
    with suppress(sqlite3.Error, UnicodeError, MemoryError), closing(files.for_reading(path)) as db:
        db.text_factory = bytes
        listed = set()
        for number, line in files.salvaged(db, "log", "line"):
            listed.add(number)
            if line != found.lines.get(number) and (line := line if rows.sound(line) else rows.repaired(number, line)):
                found.lines[rows.sound(line)] = line
        for origin, jpeg, checksum in files.salvaged(db, "pictures", "jpeg, sum"):
            if isinstance(jpeg, bytes) and files.picture_sum(origin, jpeg) == checksum:
                found.pictures[origin] = jpeg
        found.claimed |= listed
        found.complete = bool(listed) and db.execute("PRAGMA integrity_check(1)").fetchone()[0] == b"ok"
    return found


def _read_format1(paths: list[Path]) -> tuple[_Found, bool]:
    """What they hold together, and whether the first was sound by itself."""
    old, paths = format1.Contents(), [path for path in paths if files.size(path)]
    complete = bool(paths) and old.read(paths[0])
    sound = complete and not old.claimed and len(old.steps) == max(old.steps, default=0)
    for path in () if sound else paths[1:]:
        old.read(path)
    return _Found({row.id: row.line for row in old.rows()}, old.pictures, complete=complete), sound


def others(path: Path) -> list[Path]:
    """The files that show that there should be a journal here."""
    return [other for other in (files.beside(path, ".new"), *backups.names(path)) if files.size(other)]


def rebuild(path: Path, remembered: Iterable[Row] = (), at_least: int = 0, old: bool = False) -> Rebuilt:
    """`remembered` rows are known to be this journal's, which had `at_least` so many. `old` means format 1."""
    found, upgraded = _Found(), False
    if old:
        found, upgraded = _read_format1([path, *others(path)])
    if not old or not (upgraded or found.lines):
        found, upgraded = _read(path), False
        found.lines |= {row.id: row.line for row in remembered}
        for other in others(path):
            found.add(_read(other))
        if not found.lines:
            found.add(_read_format1([path, files.beside(path, OLD_COPY), *others(path)])[0])
        elif len(found.lines) < max(found.lines):
            found.add(_read_format1([files.beside(path, OLD_COPY)])[0])
    size = max(files.reach(max(found.lines, default=0), found.claimed), at_least)
    rows.drop_unfinished(found.lines)
    db, lost = files.in_memory(), Counter[int]()
    files.insert(db, _with_gaps_filled(found.lines, size, lost), found.pictures)
    return Rebuilt(db, size, dict(lost), found.complete or bool(at_least), upgraded)


def _with_gaps_filled(lines: dict[int, bytes], size: int, lost: Counter[int]) -> Iterator[Row]:
    """A row stands in for each that is lost, so that the journal is whole again and the ledger can tell of the loss."""
    night, at = 1, ""
    for number in range(1, size + 1):
        if number in lines:
            row = rows.parse(lines.pop(number))
            night, at = row.night if row.night > TRIALS else night, row.at
        else:
            following = rows.parse(lines[number + 1]) if number + 1 in lines else None
            row = Row(number, LOST, at, data=following.night if following and following.after == number else night)
            lost[row.data] += 1
        yield row
