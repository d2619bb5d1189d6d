"""A row of the journal. Each is one line that vouches for itself, so it can be found even in a ruined file."""

import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from games.engine.data import from_data
from games.engine.events import Event, Transfer
from games.engine.night import Step
from games.engine.standing import Standing

TRIALS, NOTES, LOST = 0, -1, -2  # in place of a night: a die thrown only to test it, a note, and a row lost to damage
_START = re.compile(rb"potboy2 ([0-9]{1,12}) ([0-9a-f]{8}) ")


@dataclass(frozen=True)
class Row:
    """A night is a tree of rows, each `after` another. What stands is the path from its newest row to its first.

    A row with `data` is a step. One with `was` closes a mend, and one with neither is an undo. An undo with `cut`
    was made by damage.
    """

    id: int
    night: int
    at: str
    after: int = 0
    data: Any = None  # a step as JSON, a note's value, or for a row lost before format 4 its likely night
    origin: int = 0  # the row at which this input was first made; it outlasts a mend
    was: int = 0  # where the night stood before the mend
    party: str = ""  # the game and players that the night is left with, until it is closed
    note: str = ""
    more: bool = False  # the next row was written with this one
    packed: bool = False  # its purses and standing are only what changed, and `unpack` gives the whole
    cut: list[int] | None = None  # the rows that are missing, or that built on those
    unpack: Callable[["Row"], Any] | None = field(default=None, compare=False)

    @property
    def step(self) -> Step:
        """A packed one is large, so it is not kept."""
        step: Step = from_data(self.unpack(self)) if self.unpack else self._step
        return step

    @cached_property
    def _step(self) -> Any:
        return from_data(self.data)

    @property
    def deed(self) -> Event:
        """As the step's, but it needs no other row."""
        deed: Event = from_data(next(one for one in self.data["events"] if one["is"] != Transfer.__name__))
        return deed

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
        stored = {name: value for name in _STORED if (value := getattr(self, name)) != _BLANK.get(name, ...)}
        return _line(self.id, json.dumps(stored, separators=(",", ":")).encode())


_STORED = [one.name for one in fields(Row) if one.compare]
_BLANK = {one.name: one.default for one in fields(Row) if one.default is not MISSING}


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


def carve(data: bytes) -> tuple[dict[int, bytes], set[int]]:
    """The sound lines in any bytes, and the ids that other lines claim."""
    lines, claimed = {}, set()
    for start in _START.finditer(data):
        if sound(line := data[start.start() : data.find(b"\n", start.end()) + 1]):
            lines[int(start[1])] = line
        else:
            claimed.add(int(start[1]))
    return lines, claimed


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
