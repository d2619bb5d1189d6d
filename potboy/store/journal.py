"""The journal: every input of every night. Rows are only ever added, so an undo or a mend is one more of them."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain, count, takewhile
from pathlib import Path
from typing import Any

from games.engine.actions import SIDES, Roll
from games.engine.data import to_data
from games.engine.events import PutBack
from games.engine.night import Step, standing_of
from games.engine.words import phrase
from potboy.store import backups, deltas, files, losses, mirror, recovery, rows
from potboy.store.deltas import Base
from potboy.store.files import Foreign, InUse, JournalError
from potboy.store.log import Busy, Log
from potboy.store.losses import Loss
from potboy.store.reports import NotSaving, Report, UsingSpare
from potboy.store.rows import LOST, NOTES, TRIALS, Row

BASES = 64
TWINS = {"d4": "dreidel", "dreidel": "d4"}  # Dreidel is played with either, so they share one count


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Gone(JournalError):
    """What was being read has just been found to build on a lost row."""

    def __init__(self) -> None:
        super().__init__(phrase("the game has moved on"))


class Journal(Log):
    def __init__(
        self, path: Path | None = None, write: bool = True, patient: bool = False, busy: Busy = nullcontext
    ) -> None:
        self._bases: dict[int, Base] = {}  # by row, the latest to be worked out
        self._in_doubt = False  # some night may be `undecided`
        super().__init__(path, write, patient, busy)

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
                yield self._readable(row)
            row = self._follow(night, row.after)

    def _follow(self, night: int, number: int) -> Row | None:
        """Test throws go on across a lost row, and so do nights that were healed before format 4."""
        row = self.row(number) if number else None
        return self.newest(night, before=number) if row and row.night == LOST else row

    def tail(self, night: int, start: int | None = None) -> list[Step]:
        """A night's steps from the last that ended between rounds."""
        revision, found = self.revision, list[Row]()
        for row in self.path_back(night, start):
            found += [row] if row.is_step else []
            if row.is_step and row.data["standing"]:
                break
        else:
            found = []
        with suppress(Gone):
            steps = [row.step for row in reversed(found)]
            if revision == self.revision:
                return steps
        if start or revision == self.revision:
            raise Gone
        return self.tail(night)  # reading came upon damage, and what it had read may not stand now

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
        base = self._base(after) if any(len(step.purses) > deltas.CROWD for step, _ in steps) else None
        for number, (step, origin) in enumerate(steps, self.size + 1):
            data = to_data(step)
            packed = base and deltas.packed(data, base)
            added.append(
                Row(number, night, at, after, packed or data, origin or number, party=party, packed=bool(packed))
            )
            after, base = number, base and Base.of(data, base if packed else None)
        if mend:
            added.append(Row(self.size + len(added) + 1, night, at, after, origin=mend[1], was=stood, party=party))
        self.append(added, picture)
        return added

    def go_back(self, night: int, to: int, party: str = "") -> None:
        self.append([Row(self.size + 1, night, _now(), to, party=party)])

    def _readable(self, row: Row) -> Row:
        return replace(row, unpack=self._unpack) if row.packed else row

    def _unpack(self, row: Row) -> Any:
        base = self._base(row.after)
        assert base is not None
        return deltas.unpacked(row.data, base)

    def _base(self, number: int) -> Base | None:
        """The state after a row, worked forward from the last step before it that was stored whole."""
        chain: list[Row] = []
        while number and number not in self._bases and not (chain and chain[-1].is_step and not chain[-1].packed):
            chain.append(self.row(number))
            if chain[-1].night == LOST:
                raise Gone
            number = chain[-1].after
        base = self._bases.get(number)
        for row in (row for row in reversed(chain) if row.is_step):
            base = Base.of(deltas.unpacked(row.data, base), base) if row.packed and base else Base.of(row.data)
            self._bases[row.id] = base
            if len(self._bases) > BASES:
                del self._bases[next(iter(self._bases))]
        return base

    def history(self, night: int) -> Iterator[tuple[Row, bool]]:
        """A night's steps, oldest first, each with whether it stands. An undone mend is only its closing row."""
        revision, found = self.revision, {row.id: self._readable(row) for row in self.scan(night)}
        if any(self.row(row.after).night != LOST for row in found.values() if row.after and row.after not in found):
            self._connect(damaged=True)  # the index has lost sight of a row
        if revision != self.revision:
            found = {row.id: self._readable(row) for row in self.scan(night)}
        standing = _standing_ids([(row.id, row.after) for row in found.values()])
        for number in [number for row in found.values() for number in row.cut or ()]:
            found.pop(number, None)
        head, undone = None, set()
        for row in found.values():
            if row.is_undo and head and head.was and head.was == row.after:
                undone |= {head.id, *takewhile(lambda n: n in found and found[n].more, count(head.id - 1, -1))}
            head = found.get(row.after) if row.is_undo else row
        return ((row, row.id in standing) for row in found.values() if (row.was if row.id in undone else row.is_step))

    # Rows that both copies have lost

    def _opened(self) -> None:
        self._bases = {}
        known = self.note("lost", []) if self.newest(LOST) else []
        lost = [row.id for row in self.scan(LOST) if row.data is None or row.id in known or self._is_in_play(row)]
        self._in_doubt = bool(lost)
        if lost != known:
            self._cut(lost)

    def _is_in_play(self, lost: Row) -> bool:
        """Whether a row that was lost before format 4 lies in a round that was never finished."""
        start = next((row.id for row in self.path_back(lost.data) if row.is_step and row.data["standing"]), 0)
        return 0 < start < lost.id

    def _cut(self, lost: list[int]) -> None:
        first, latest = lost[0], self.newest()
        while first > 1 and self.row(first - 1).more:
            first -= 1
        playing = self.newest(before=first)
        cuts = losses.cuts(self.rows_from(first), set(lost), playing.night if playing else 0)
        added: list[Row] = []
        for night in sorted(
            {*cuts, *([latest.night] if latest else [])}, key=lambda n: bool(latest and n == latest.night)
        ):
            whole = self.newest(night, before=cuts[night][0] if night in cuts else None)
            after, party = (whole.after if whole.is_undo else whole.id, whole.party) if whole else (0, "")
            added.append(Row(self.size + len(added) + 1, night, _now(), after, party=party, cut=cuts.get(night)))
        self.append([*added, Row(self.size + len(added) + 1, NOTES, _now(), data=lost, note="lost")])
        self.revision += 1
        self.reports += (self._loss(row) for row in added if row.cut)

    def _loss(self, cut: Row) -> Loss:
        later = [self.row(number) for number in cut.cut or ()]
        known: list[Row] = []  # the last path to the night's end, back to a row that is missing
        row = next((row for row in reversed(later) if row.night != LOST and not row.more), None)
        while row and row.night != LOST and row.id in (cut.cut or ()):
            known[:0] = [row] if row.is_step else []
            row = self.row(row.after) if row.after else None
        start = next((n for n, row in enumerate(known) if row.data["standing"] and not row.packed), len(known))
        last = next((row.deed for row in self.path_back(cut.night, cut.id) if row.is_step), None)
        deeds = (row.deed if row.is_step else None if row.night == LOST else PutBack() for row in later)
        return Loss(cut.night, last, tuple(deeds), tuple(map(self._readable, known[start:])))

    def losses(self, night: int) -> list[Loss]:
        return [self._loss(row) for row in self.scan(night) if row.cut] if self.newest(LOST) else []

    def lost(self, night: int) -> int:
        """Rows that were lost before format 4, when play went on across them."""
        return sum(row.data == night for row in self.scan(LOST))

    def undecided(self) -> Loss | None:
        """The latest that the keeper has not answered, and that no later play has."""
        ends = sorted(self.ends().values(), reverse=True) if self._in_doubt else ()
        cut = next((row for row in map(self.row, ends) if row.cut), None)
        self._in_doubt = cut is not None
        return self._loss(cut) if cut else None

    def decide(self, loss: Loss, accept: bool) -> None:
        """With `accept`, the night takes up its last known state. The latest night stays the latest."""
        latest = self.latest_night()
        if accept and loss.known:
            self.write(loss.night, [(row.step, row.origin) for row in loss.known], loss.known[-1].party)
        for night in dict.fromkeys([loss.night, latest or loss.night]):
            head = self.head(night)
            self.go_back(night, head.id if head else 0, head.party if head else "")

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
    if not (path.exists() or mirror.end(path) or recovery.others(path)):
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
