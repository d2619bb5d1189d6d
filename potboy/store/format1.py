"""Reads journals of format 1, which kept sentences and marked undone inputs in place, as rows of today's format."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from games.engine import actions, events
from games.engine.actions import Action, Call, Cards, Open, Roll
from games.engine.data import to_data
from games.engine.events import Event, Said
from games.engine.night import Step
from games.engine.standing import Standing
from potboy.store import files
from potboy.store.rows import NOTES, Row, party

_ACTIONS = {
    "roll": Roll,
    "cards": Cards,
    "call": Call,
    "open": Open,
    "choose": actions.Choose,
    "seat": actions.Seat,
    "void": actions.Void,
    "close": actions.Close,
}


def _corrected(text: bytes, checksum: int) -> bytes | None:
    """ASCII text as it was written, if it is unchanged or if its CRC-32 points to exactly one changed byte.

    The difference between the two checksums is wound back a byte at a time. Where it fits in a byte, it is the change.
    """
    difference, found = zlib.crc32(text) ^ checksum, []
    if not difference:
        return text
    for place in reversed(range(len(text))):
        for _ in range(8):
            difference = (difference ^ 0xEDB88320) << 1 | 1 if difference >> 31 else difference << 1
        if difference < 256:
            found.append(text[:place] + bytes([text[place] ^ difference]) + text[place + 1 :])
    return found[0] if len(found) == 1 and found[0].isascii() else None


def _standing(data: dict[str, Any] | None) -> Standing | None:
    return None if data is None else replace(Standing(**data), before=_standing(data["before"]))


def _deed(action: Action, player: str, die: str) -> tuple[Event, ...]:
    if isinstance(action, Roll):
        return (events.Thrown(player, die, action.values),)
    if isinstance(action, Cards):
        return (events.Laid(player, action.values),)
    if isinstance(action, Call):
        return (events.Called(player, action.name),)
    return (events.NightOpened(action.players),) if isinstance(action, Open) else ()


def _step(data: dict[str, Any]) -> Step:
    fields: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in data["action"].items()}
    action = _ACTIONS[fields.pop("do")](**fields)
    happened = (*_deed(action, data["player"], data["die"]), *map(Said, data["said"]))
    results = (Said(data["result"]),) if data["result"] else ()
    standing, reneges = _standing(data["standing"]), tuple(data["reneges"])
    return Step(action, data["purses"], data["pots"], standing, data["player"], data["die"], happened, results, reneges)


@dataclass
class Contents:
    """What verifies in some files of format 1. Where they differ, the first file that is read has its way."""

    steps: dict[int, tuple[int, str, bool, int, bytes]] = field(default_factory=dict)  # night, at, struck, origin, JSON
    order: dict[int, int] = field(default_factory=dict)  # of the nights, by when each was last played
    notes: dict[str, Any] = field(default_factory=dict)
    pictures: dict[int, bytes] = field(default_factory=dict)
    claimed: set[int] = field(default_factory=set)  # the ids of steps that do not verify

    def read(self, path: Path) -> bool:
        """Returns whether the file was read to its end."""
        try:
            with closing(files.for_reading(path)) as db:
                db.text_factory = bytes
                self._read(db)
                return db.execute("PRAGMA integrity_check(1)").fetchone()[0] == b"ok"
        except (sqlite3.Error, UnicodeError):
            return False

    def _read(self, db: sqlite3.Connection) -> None:
        columns = "night, at, struck, origin, step, sum"
        for number, night, at, struck, origin, text, checksum in files.salvaged(db, "steps", columns):
            sound = (
                _corrected(text, checksum % 2**32) if isinstance(text, bytes) and isinstance(checksum, int) else None
            )
            if sound and isinstance(night, int) and night >= 0 and isinstance(origin, int) and isinstance(at, bytes):
                self.steps.setdefault(number, (night, at.decode(errors="replace"), bool(struck), origin, sound))
            if sound != text or number not in self.steps:
                self.claimed.add(number)
        for night, latest in files.salvaged(db, "nights", "latest"):
            if isinstance(latest, int):
                self.order.setdefault(night, latest)
        for _, name, value in files.salvaged(db, "notes", "name, value"):
            with suppress(ValueError, TypeError, AttributeError):
                self.notes.setdefault(name.decode(), json.loads(value))
        for _, origin, jpeg in files.salvaged(db, "pictures", "origin, jpeg"):
            if isinstance(jpeg, bytes) and isinstance(origin, int):
                self.pictures.setdefault(origin, jpeg)

    def rows(self) -> Iterator[Row]:
        """Steps keep their ids. After them come the notes, and a row for each night that says where it stands."""
        heads: dict[int, Row] = {}
        at = ""
        for number, (night, at, struck, origin, text) in sorted(self.steps.items()):
            step, head = _step(json.loads(text)), heads.setdefault(night, Row(0, night, at))
            row = Row(
                number,
                night,
                at,
                head.id if number - 1 in self.steps or not head.id else number - 1,  # which is lost
                to_data(step),
                origin,
                party=party(step.standing) if step.standing else head.party,
            )
            heads[night] = head if struck else row
            yield row
        number = files.reach(max(self.steps, default=0), self.claimed)
        closing_rows: Iterable[Row] = (
            *(Row(0, NOTES, at, data=value, note=name) for name, value in self.notes.items()),
            *(
                Row(0, night, heads[night].at, heads[night].id, party=heads[night].party)
                for night in sorted(heads, key=lambda night: self.order.get(night, heads[night].id))
            ),
        )
        yield from (replace(row, id=place) for place, row in enumerate(closing_rows, number + 1))
