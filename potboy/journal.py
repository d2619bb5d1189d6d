"""The journal: every input of every night. Nothing is deleted but old pictures; an undone input is struck out."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from games import actions
from games.actions import SIDES, Roll
from games.night import Step
from games.standing import Standing
from potboy import storage

MOST_PICTURES, LARGEST_PICTURE = 300, 60_000  # so 18 MB at most
TWINS = {"d4": "dreidel", "dreidel": "d4"}  # Dreidel is played with either, so they share one count
TRIALS = 0  # stands for the night when a die is thrown only to test it


@dataclass(frozen=True)
class Entry:
    """`origin` is the row at which this input was first made. It outlasts being replayed after a correction."""

    step: Step
    origin: int = 0


def party(game: str, players: tuple[str, ...]) -> str:
    return json.dumps([game, *players])


def _dump(step: Step) -> str:
    return json.dumps(
        {**vars(step), "action": actions.to_data(step.action), "standing": step.standing and asdict(step.standing)},
        separators=(",", ":"),
    )


def _standing(data: dict[str, Any] | None) -> Standing | None:
    return None if data is None else replace(Standing(**data), before=_standing(data["before"]))


def _load(text: str, checksum: int) -> Step:
    if zlib.crc32(text.encode()) != checksum:  # SQLite does not notice a changed digit
        raise sqlite3.DatabaseError
    data = json.loads(text)
    return Step(
        **data
        | {
            "action": actions.from_data(data["action"]),
            "standing": _standing(data["standing"]),
            "said": tuple(data["said"]),
            "reneges": tuple(data["reneges"]),
        }
    )


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Journal:
    """With no path, it is kept in memory. Every method may raise JournalError."""

    def __init__(self, path: Path | None = None, write: bool = True) -> None:
        self.path, self._lock = path, None
        with self._guard():
            if path is None:
                self._db = storage.in_memory()
            elif write:
                self._db, self._lock = storage.for_writing(path)
            else:
                self._db = storage.for_reading(path)

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise storage.explained(self.path, error) from error

    def _one(self, query: str, *values: object) -> Any:
        with self._guard():
            row = self._db.execute(query, values).fetchone()
        return row[0] if row else None

    def close(self) -> None:
        self._db.close()
        if self._lock:
            self._lock.close()

    def copy_to(self, path: Path) -> None:
        with self._guard():
            copy = sqlite3.connect(path)
            self._db.backup(copy)
            copy.close()

    def latest_night(self) -> int | None:
        night: int | None = self._one("SELECT id FROM nights ORDER BY latest DESC LIMIT 1")
        return night

    def unfinished_night(self, game: str, players: tuple[str, ...]) -> int | None:
        night: int | None = self._one(
            "SELECT id FROM nights WHERE party = ? ORDER BY latest DESC LIMIT 1", party(game, players)
        )
        return night

    def write(
        self,
        night: int | None,
        standing: Standing,
        entries: list[Entry],
        *,
        strike: int = 0,
        why: str = "",
        picture: bytes | None = None,
    ) -> tuple[int, list[Entry]]:
        """In one transaction, strikes out a night's last inputs and adds others. None begins a night.

        The picture goes with the first entry. Returns the night, and the entries with their origins.
        """
        with self._guard(), self._db as db:
            if night is None:
                night = db.execute("INSERT INTO nights (began) VALUES (?)", (_now(),)).lastrowid
            assert night is not None
            self._strike(night, strike, why)
            stored = [self._insert(night, entry) for entry in entries]
            db.execute(
                "UPDATE nights SET party = ?, latest = (SELECT max(latest) + 1 FROM nights) WHERE id = ?",
                (None if standing.closed else party(standing.game, standing.players), night),
            )
            if picture and len(picture) <= LARGEST_PICTURE:
                row = db.execute(
                    "INSERT OR REPLACE INTO pictures (origin, jpeg) VALUES (?, ?)", (stored[0].origin, picture)
                )
                db.execute("DELETE FROM pictures WHERE id <= ? - ?", (row.lastrowid, MOST_PICTURES))
        return night, stored

    def _strike(self, night: int, count: int, why: str) -> None:
        self._db.execute(
            "UPDATE steps SET struck = ? WHERE id IN "
            "(SELECT id FROM steps WHERE night = ? AND struck = '' ORDER BY id DESC LIMIT ?)",
            (why, night, count),
        )

    def _insert(self, night: int, entry: Entry) -> Entry:
        row, text = self._last_row() + 1, _dump(entry.step)
        self._db.execute(
            "INSERT INTO steps VALUES (?, ?, ?, '', ?, ?, ?, ?)",
            (row, night, _now(), entry.origin or row, entry.step.die, text, zlib.crc32(text.encode())),
        )
        return Entry(entry.step, entry.origin or row)

    def _last_row(self) -> int:
        return int(self._one("SELECT max(id) FROM steps") or 0)

    def tail(self, night: int, skip: int = 0) -> list[Entry]:
        """A night's inputs back to the last that ended between rounds, leaving out the newest `skip`."""
        entries = []
        with self._guard():
            rows = self._db.execute(
                "SELECT step, sum, origin FROM steps WHERE night = ? AND struck = '' "
                "ORDER BY id DESC LIMIT -1 OFFSET ?",
                (night, skip),
            )
            for text, checksum, origin in rows:
                entries.append(Entry(_load(text, checksum), origin))
                if entries[-1].step.standing:
                    break
            rows.close()
            if (entries and not entries[-1].step.standing) or not (entries or skip):
                raise sqlite3.DatabaseError
        return entries[::-1]

    def has_night(self, night: int) -> bool:
        return self._one("SELECT 1 FROM nights WHERE id = ?", night) is not None

    def record(self, night: int) -> Iterator[tuple[Entry, str]]:
        """All of a night, oldest first, each input with why it was struck out, if it was."""
        with self._guard():
            for text, checksum, origin, struck in self._db.execute(
                "SELECT step, sum, origin, struck FROM steps WHERE night = ? ORDER BY id", (night,)
            ):
                yield Entry(_load(text, checksum), origin), struck

    def picture(self, origin: int) -> bytes | None:
        jpeg: bytes | None = self._one("SELECT jpeg FROM pictures WHERE origin = ?", origin)
        return jpeg

    def note(self, name: str, default: Any = None) -> Any:
        """Something that the table remembers between nights."""
        text = self._one("SELECT value FROM notes WHERE name = ?", name)
        with self._guard():
            return default if text is None else json.loads(text)

    def set_note(self, name: str, value: object) -> None:
        with self._guard(), self._db as db:
            db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value)))

    def add_trial(self, die: str, value: int) -> None:
        with self._guard(), self._db:
            self._insert(TRIALS, Entry(Step(Roll((value,)), {}, {}, die=die)))

    def strike_trial(self) -> None:
        with self._guard(), self._db:
            self._strike(TRIALS, 1, "undone")

    def change_die(self, die: str) -> None:
        """Its throws so far no longer count towards its audit."""
        for name in {die, TWINS.get(die, die)}:
            self.set_note(f"changed {name}", self._last_row())

    def counts(self, die: str) -> list[int]:
        """How often each face has come up since the die was last changed. Only an input's final value counts."""
        counts, since = [0] * SIDES[die], self.note(f"changed {die}", 0)
        with self._guard():
            for value, count in self._db.execute(
                "SELECT face.value, count(*) FROM steps, json_each(step, '$.action.values') AS face "
                "WHERE steps.id > :since AND origin > :since AND die IN (:die, :twin) AND struck = '' GROUP BY 1",
                {"since": since, "die": die, "twin": TWINS.get(die)},
            ):
                counts[value - 1] = count
        return counts
