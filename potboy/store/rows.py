"""A row of the journal. Each is one line that vouches for itself, so it can be found even in a ruined file."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from games.engine.data import from_data
from games.engine.night import Step
from games.engine.standing import Standing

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

    @cached_property
    def line(self) -> bytes:
        fields = {
            name: value for name in self.__dataclass_fields__ if (value := getattr(self, name)) != _BLANK.get(name, ...)
        }
        return _line(self.id, json.dumps(fields, separators=(",", ":")).encode())


_BLANK = {"after": 0, "data": None, "origin": 0, "was": 0, "party": "", "note": "", "more": False}


def _line(number: int, text: bytes) -> bytes:
    return b"potboy2 %d %08x %b\n" % (number, zlib.crc32(text), text)


def sound(line: object) -> int:
    """The line's id if it is just as it was written, and otherwise 0."""
    start = _START.match(line) if isinstance(line, bytes) and line.endswith(b"\n") else None
    if start is None or zlib.crc32(text := start.string[start.end() : -1]) != int(start[2], 16):
        return 0
    return int(start[1]) if text.startswith(b'{"id":%b,' % start[1]) else 0


def parse(line: bytes) -> Row:
    """A line that is `sound`."""
    row = Row(**json.loads(line[line.index(b"{") :]))
    vars(row)["line"] = line
    return row


def corrected(text: bytes, checksum: int) -> bytes | None:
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


def repaired(number: int, line: object) -> bytes | None:
    """The line with this id as it was written, if at most one byte of it has changed."""
    if not isinstance(line, bytes):
        return None
    start = len(_line(number, b"")) - 1
    texts: list[bytes | None] = [line[start:-1]]
    with suppress(ValueError):
        texts.append(corrected(line[start:-1], int(line[start - 9 : start - 1], 16) % 2**32))
    for written in (_line(number, text) for text in texts if text):
        if sum(ours != theirs for ours, theirs in zip(written, line, strict=False)) <= 1 and sound(written):
            return written
    return None


def carve(data: bytes, beyond: int = 0) -> tuple[dict[int, bytes], set[int]]:
    """The sound lines in any bytes, and the ids that other lines claim. Ids up to `beyond` are passed over."""
    lines, claimed = {}, set()
    for start in _START.finditer(data):
        if (number := int(start[1])) > beyond:
            if sound(line := data[start.start() : data.find(b"\n", start.end()) + 1]):
                lines[number] = line
            else:
                claimed.add(number)
    return lines, claimed


def drop_unfinished(lines: dict[int, bytes]) -> None:
    """Takes out any last lines whose transaction is incomplete."""
    while lines and parse(lines[last := max(lines)]).more:
        del lines[last]


def renumbered(rows: Iterable[Row], last: int, ids: int, last_night: int, nights: int) -> Iterator[Row]:
    """Moves the ids beyond `last`, and the nights beyond `last_night`, up by so many."""
    for row in rows:
        moved: dict[str, Any] = {
            name: at + ids for name in ("id", "after", "origin", "was") if (at := getattr(row, name)) > last
        }
        yield replace(row, night=row.night + nights if row.night > last_night else row.night, **moved)


def party(standing: Standing) -> str:
    return "" if standing.closed else party_of(standing.game, standing.players)


def party_of(game: str, players: tuple[str, ...]) -> str:
    return "\n".join((game, *players))
