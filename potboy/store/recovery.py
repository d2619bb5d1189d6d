"""Builds a sound journal from all that verifies in a damaged or older one, its second copy and its backups."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from potboy.store import backups, files, format1, mirror, rows
from potboy.store.rows import LOST, Row

OLD_COPY = ".format-1"


@dataclass(frozen=True)
class Rebuilt:
    db: sqlite3.Connection  # in memory
    size: int  # rows
    missing: int  # rows that are newly so
    end_known: bool  # nothing can have come after the last row
    upgraded: bool  # it was a sound journal of format 1


@dataclass
class _Found:
    lines: dict[int, bytes] = field(default_factory=dict)  # left unparsed, so that a large journal fits in memory
    pictures: dict[int, bytes] = field(default_factory=dict)
    claimed: set[int] = field(default_factory=set)

    def add(self, other: "_Found") -> bool:
        """Fills gaps. It returns False, and does nothing, if the two disagree and so are not of one journal."""
        differing = [n for n, line in other.lines.items() if self.lines.get(n, line) != line]
        if not all(_is_lost(self.lines[n]) or _is_lost(other.lines[n]) for n in differing):
            return False
        self.lines = other.lines | self.lines | {n: other.lines[n] for n in differing if _is_lost(self.lines[n])}
        self.pictures, self.claimed = other.pictures | self.pictures, self.claimed | other.claimed
        return True


def _is_lost(line: bytes) -> bool:
    return rows.parse(line).night == LOST


def _carved(*paths: Path) -> _Found:
    """From the bare bytes. A write-ahead log may hold rows that were never committed."""
    found = _Found()
    for path in paths:
        lines, claimed = rows.carve(files.contents(path))
        found.lines, found.claimed = lines | found.lines, found.claimed | claimed
    return found


def _listed(path: Path) -> _Found:
    """Through SQLite, which can also join up rows and pictures that span pages."""
    found = _Found()
    if not files.size(path):  # SQLite would delete an empty database's log
        return found
    with suppress(sqlite3.Error, UnicodeError, MemoryError), closing(files.for_reading(path)) as db:
        db.text_factory = bytes
        for number, line in files.salvaged(db, "log", "line"):
            found.claimed.add(number)
            if sound := rows.sound(line):
                found.lines[sound] = line
        for origin, jpeg, checksum in files.salvaged(db, "pictures", "jpeg, sum"):
            if isinstance(jpeg, bytes) and files.picture_sum(origin, jpeg) == checksum:
                found.pictures[origin] = jpeg
    return found


def _read(path: Path) -> tuple[_Found, int | None]:
    """All that a database and its second copy hold, and the last row that they had, if that is known."""
    carved, found, end = _carved(path, files.beside(path, "-wal")), _listed(path), mirror.end(path)
    end = end if found.add(_carved(mirror.path_of(path))) else None
    found.lines, found.claimed = carved.lines | found.lines, found.claimed | carved.claimed
    return found, end and end[0]


def _read_format1(paths: list[Path]) -> tuple[_Found, bool]:
    """What they hold together, and whether the first was sound by itself."""
    old, paths = format1.Contents(), [path for path in paths if files.size(path)]
    complete = bool(paths) and old.read(paths[0])
    sound = complete and not old.claimed and len(old.steps) == max(old.steps, default=0)
    for path in () if sound else paths[1:]:
        old.read(path)
    return _Found({row.id: row.line for row in old.rows()}, old.pictures), sound


def others(path: Path) -> list[Path]:
    """The files that show that there should be a journal here."""
    return [other for other in (files.beside(path, ".new"), *backups.names(path)) if files.size(other)]


def rebuild(path: Path, at_least: int = 0, old: bool = False) -> Rebuilt:
    """The journal is known to have had `at_least` so many rows. `old` means format 1."""
    found, end, upgraded = _Found(), None, False
    if old:
        found, upgraded = _read_format1([path, *others(path)])
    if not old or not (upgraded or found.lines):
        (found, end), upgraded = _read(path), False
        for other in others(path):
            found.add(_read(other)[0])
        if not found.lines:
            found.add(_read_format1([path, files.beside(path, OLD_COPY), *others(path)])[0])
        elif len(found.lines) < max(found.lines):
            found.add(_read_format1([files.beside(path, OLD_COPY)])[0])
    last = max(found.lines, default=0)
    unfinished = bool(last) and rows.parse(found.lines[last]).more
    size = max(files.reach(last, found.claimed), last + unfinished, end or 0, at_least)
    db, missing = files.in_memory(), size - len(found.lines)
    files.insert(db, _with_gaps_filled(found.lines, size), found.pictures)
    return Rebuilt(db, size, missing, end is not None or bool(at_least), upgraded)


def _with_gaps_filled(lines: dict[int, bytes], size: int) -> Iterator[Row]:
    """A row stands in for each that is lost, so that the file is sound again. `losses` has what follows from that."""
    for number in range(1, size + 1):
        yield rows.parse(lines.pop(number)) if number in lines else Row(number, LOST, "")
