"""A row of the journal. Each is one line that vouches for itself, so it can be found even in a ruined file."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from games.data import from_data
from games.night import Step
from games.standing import Standing

TRIALS, NOTES, LOST = 0, -1, -2  # in place of a night: a die thrown only to test it, a note, and a row lost to damage
_START = re.compile(rb"potboy2 ([0-9]{1,12}) ([0-9a-f]{8}) ")


@dataclass(frozen=True)
class Row:
    """A night is a tree of rows, each `after` another. What stands is the path from its newest row to its first.

    A row with `data` is a step. One with `was` closes a mend, and one with neither is an undo.
    """

    id: int
    night: int
    at: str
    after: int = 0
    data: Any = None  # a step as JSON, a note's value, or the night that a lost row was probably in
    origin: int = 0  # the row at which this input was first made; it outlasts a mend
    was: int = 0  # where the night stood before the mend
    party: str = ""  # the game and players that the night is left with, until it is closed
    note: str = ""
    more: bool = False  # the next row was written with this one

    @cached_property
    def step(self) -> Step:
        step: Step = from_data(self.data)
        return step

    @property
    def is_step(self) -> bool:
        return self.night >= TRIALS and self.data is not None

    @property
    def is_undo(self) -> bool:
        return self.night >= TRIALS and self.data is None and not self.was

    @property
    def columns(self) -> tuple[int, int, str, int, int, str]:
        """What it is looked up by. The last is a throw, such as "d6 3 4"."""
        throw = [self.data["die"], *self.data["action"]["values"]] if self.is_step and self.data["die"] else []
        return self.id, self.night, self.note, self.after, self.origin, " ".join(map(str, throw))

    def line(self) -> bytes:
        fields = {
            name: value for name in self.__dataclass_fields__ if (value := getattr(self, name)) != _BLANK.get(name, ...)
        }
        text = json.dumps(fields, separators=(",", ":")).encode()
        return b"potboy2 %d %08x %b\n" % (self.id, zlib.crc32(text), text)


_BLANK = {"after": 0, "data": None, "origin": 0, "was": 0, "party": "", "note": "", "more": False}


def parse(line: object) -> Row | None:
    """None unless the line is just as it was written."""
    start = _START.match(line) if isinstance(line, bytes) and line.endswith(b"\n") else None
    if start is None or zlib.crc32(text := start.string[start.end() : -1]) != int(start[2], 16):
        return None
    row = Row(**json.loads(text))
    return row if row.id == int(start[1]) else None


def carve(data: bytes, beyond: int = 0) -> tuple[dict[int, Row], set[int]]:
    """The sound rows in any bytes, and the ids that other lines claim. Ids up to `beyond` are passed over."""
    rows, claimed = {}, set()
    for start in _START.finditer(data):
        if (number := int(start[1])) > beyond:
            if row := parse(data[start.start() : data.find(b"\n", start.end()) + 1]):
                rows[number] = row
            else:
                claimed.add(number)
    return rows, claimed


def whole(rows: Iterable[Row]) -> list[Row]:
    """Without any last rows whose transaction is incomplete."""
    kept = list(rows)
    while kept and kept[-1].more:
        kept.pop()
    return kept


def renumbered(rows: Iterable[Row], last: int, ids: int, last_night: int, nights: int) -> Iterator[Row]:
    """Moves the ids beyond `last`, and the nights beyond `last_night`, up by so many."""
    for row in rows:
        moved: dict[str, Any] = {
            name: at + ids for name in ("id", "after", "origin", "was") if (at := getattr(row, name)) > last
        }
        yield replace(row, night=row.night + nights * (row.night > last_night), **moved)


def party(standing: Standing) -> str:
    return "" if standing.closed else party_of(standing.game, standing.players)


def party_of(game: str, players: tuple[str, ...]) -> str:
    return "\n".join((game, *players))
