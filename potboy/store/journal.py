"""The journal: every input of every night. Rows are only ever added, so an undo or a mend is one more of them."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext
from datetime import UTC, datetime
from itertools import chain, count, takewhile
from pathlib import Path
from typing import Any

from games.engine.actions import SIDES, Roll
from games.engine.data import to_data
from games.engine.night import Step, standing_of
from potboy.store import backups, files, recovery, rows
from potboy.store.files import Foreign, InUse, JournalError
from potboy.store.log import Busy, Log
from potboy.store.reports import NotSaving, Report, UsingSpare
from potboy.store.rows import LOST, NOTES, TRIALS, Row

TWINS = {"d4": "dreidel", "dreidel": "d4"}  # Dreidel is played with either, so they share one count


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Journal(Log):
    @classmethod
    def at_table(cls, path: Path, busy: Busy = nullcontext) -> "Journal":
        """Always opens. A file that is not ours to write to is left alone, and a spare is used beside it."""
        spare = path.with_name(f"{path.stem}-spare{path.suffix}")
        try:
            return cls(path, patient=True, busy=busy)
        except Foreign as error:
            why = error
        try:
            if not spare.exists() and (ours := recovery.rebuild(path)).size:  # it may only look newer
                with files.explained(spare):
                    files.copy(ours.db, spare)
            journal = cls(spare, patient=True, busy=busy)
            journal.reports.insert(0, UsingSpare(why, spare))
        except JournalError:
            journal = cls()
            journal.fault, journal.reports = why, [NotSaving(why)]
        return journal

    # Nights

    def latest_night(self) -> int | None:
        row = self.newest()
        return row.night if row else None

    def unfinished_night(self, game: str, players: tuple[str, ...]) -> int | None:
        """The latest of this game with these players, or else the latest that they opened."""
        ends = filter(None, map(self.newest, range(1, self.last_night() + 1)))
        ours = sorted((end for end in ends if end.party.partition("\n")[0] == game), key=lambda end: -end.id)
        same = (end.night for end in ours if end.party == rows.party_of(game, players) and self.tail(end.night))
        opened = (
            end.night for end in ours if (tail := self.tail(end.night)) and standing_of(tail).founders == [*players]
        )
        return next(chain(same, opened), None)

    def path_back(self, night: int, start: int | None = None) -> Iterator[Row]:
        """The steps and mends that stand, from the newest or from `start`, back to the night's first."""
        row = self.newest(night) if start is None else self._follow(night, start)
        while row:
            if not row.is_undo:
                yield row
            row = self._follow(night, row.after)

    def _follow(self, night: int, number: int) -> Row | None:
        row = self.row(number) if number else None
        return self.newest(night, before=number) if row and row.night == LOST else row

    def tail(self, night: int, start: int | None = None) -> list[Step]:
        """A night's steps from the last that ended between rounds."""
        steps = []
        for row in self.path_back(night, start):
            if row.is_step:
                steps.append(row.step)
                if row.step.standing:
                    return steps[::-1]
        return []

    def head(self, night: int) -> Row | None:
        return next(self.path_back(night), None)

    def write(
        self,
        night: int,
        steps: Sequence[tuple[Step, int]],
        party: str,
        *,
        mend: tuple[int, int] | None = None,
        picture: bytes | None = None,
    ) -> list[Row]:
        """Adds steps, each with its origin, or 0 if it is new.

        `mend` is the row that they follow in place of the night's head, and the origin of the input that was mended.
        """
        head = self.head(night)
        stood = head.id if head else 0
        added, after, at = [], mend[0] if mend else stood, _now()
        for number, (step, origin) in enumerate(steps, self.size + 1):
            added.append(Row(number, night, at, after, to_data(step), origin or number, party=party))
            after = number
        if mend:
            added.append(Row(self.size + len(added) + 1, night, at, after, origin=mend[1], was=stood, party=party))
        self.append(added, picture)
        return added

    def go_back(self, night: int, to: int, party: str = "") -> None:
        self.append([Row(self.size + 1, night, _now(), to, party=party)])

    def history(self, night: int) -> Iterator[tuple[Row, bool]]:
        """A night's steps, oldest first, each with whether it stands. An undone mend is only its closing row."""
        found = {row.id: row for row in self.scan(night)}
        standing = _standing_ids([(row.id, row.after) for row in found.values()])
        head, undone = None, set()
        for row in found.values():
            if row.is_undo and head and head.was and head.was == row.after:
                undone |= {head.id, *takewhile(lambda n: n in found and found[n].more, count(head.id - 1, -1))}
            head = found.get(row.after) if row.is_undo else row
        return ((row, row.id in standing) for row in found.values() if (row.was if row.id in undone else row.is_step))

    def lost(self, night: int) -> int:
        return sum(row.data == night for row in self.scan(LOST))

    # What the table remembers between nights

    def note(self, name: str, default: Any = None) -> Any:
        row = self.newest(NOTES, name)
        return default if row is None else row.data

    def set_note(self, name: str, value: object) -> None:
        plain = json.loads(json.dumps(value))
        if plain != self.note(name):
            self.append([Row(self.size + 1, NOTES, _now(), data=plain, note=name)])

    # The audit

    def add_trial(self, die: str, value: int) -> None:
        self.write(TRIALS, [(Step(Roll((value,)), {}, {}, die=die), 0)], "")

    def strike_trial(self) -> None:
        if head := self.head(TRIALS):
            self.go_back(TRIALS, head.after)

    def change_die(self, die: str) -> None:
        """Its throws so far no longer count towards its audit."""
        for name in sorted({die, TWINS.get(die, die)}):
            self.append([Row(self.size + 1, NOTES, _now(), note=f"changed {name}")])

    def counts(self, die: str) -> list[int]:
        """How often each face has come up since the die was last changed. Only an input's final value counts."""
        change = self.newest(NOTES, f"changed {die}")
        since = 0 if change is None else change.id if change.data is None else change.data
        links: dict[int, list[tuple[int, int]]] = {}
        throws = {}
        for number, night, _, after, origin, throw in self.outline():
            links.setdefault(night, []).append((number, after))
            kind, _, values = throw.partition(" ")
            if origin > since and kind in (die, TWINS.get(die)):
                throws[number] = values.split()
        standing = set().union(*map(_standing_ids, links.values()))
        counts = Counter(value for number in throws.keys() & standing for value in throws[number])
        return [counts[str(face)] for face in range(1, SIDES[die] + 1)]


def _standing_ids(links: list[tuple[int, int]]) -> set[int]:
    """From one night's rows and what each is after, oldest first. Where that row is lost, the one before it serves."""
    standing, wanted = set(), links[-1][0] if links else 0
    for number, after in reversed(links):
        if number <= wanted:
            standing.add(number)
            wanted = after
    return standing


def examine(path: Path) -> list[Report]:
    """Verifies a journal and backs it up, and heals it if need be. Raises JournalError if it cannot."""
    if not (path.exists() or recovery.others(path)):
        return []
    try:
        journal = Journal(path)
    except InUse:  # by the table, which heals its own
        backups.take(path.resolve())
        return []
    with closing(journal):
        journal.back_up()
        journal.settle()
        return journal.reports
