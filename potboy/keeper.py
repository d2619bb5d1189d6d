"""Keeps a night and its journal in step. Each change is on disk before it is returned."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from games.actions import Action, Answer, Call, Choose, Open, Refused
from games.game import Game
from games.night import Night, Step
from games.question import Question
from potboy.journal import Entry, Journal
from potboy.storage import JournalError, Unreadable

KEPT = 200  # steps held in memory; earlier ones are fetched when undo reaches them
T = TypeVar("T")


class Keeper:
    """A `lenient` keeper plays on in memory when the journal fails, and says why in `trouble`."""

    def __init__(self, games: Mapping[str, Game], journal: Journal, lenient: bool = False) -> None:
        self.games, self.journal, self._lenient = games, journal, lenient
        self.night: Night | None = None
        self.number: int | None = None  # of the night in the journal
        self.trouble = ""
        self._origins: list[int] = []  # one for each of night.steps

    @classmethod
    def at_table(cls, games: Mapping[str, Game], path: Path) -> "Keeper":
        """Takes up the latest night. An unreadable journal is kept as it is, and a spare one is used beside it."""
        trouble = ""
        for candidate in (path, path.with_name(f"{path.stem}-spare{path.suffix}")):
            journal = None
            try:
                journal = Journal(candidate)
                keeper = cls(games, journal, lenient=True)
                if (number := journal.latest_night()) is not None:
                    keeper.resume(number)
                keeper.trouble = trouble and f"{trouble}. Tonight is saved in {candidate.name}."
                return keeper
            except JournalError as error:
                trouble = trouble or str(error)
                if journal:
                    journal.close()
                if not isinstance(error, Unreadable):
                    break
        keeper = cls(games, Journal(), lenient=True)
        keeper.trouble = f"{trouble}. Play goes on, but nothing is saved."
        return keeper

    @property
    def current(self) -> Night:
        if self.night is None:
            raise Refused("no night is open")
        return self.night

    def resume(self, number: int) -> None:
        self._adopt(self.journal.tail(number))
        self.number = number

    def open(self, opening: Open, choice: Choose) -> Step:
        night = Night.open(self.games, opening)
        night.apply(choice)
        self.number, entries = self.stored(
            lambda journal: journal.write(None, night.standing, list(map(Entry, night.steps)))
        )
        self._adopt(entries)
        return entries[-1].step

    def apply(self, action: Action, picture: bytes | None = None) -> Entry:
        night = self.current
        step = night.apply(action)
        try:
            (entry,) = self._write(night, [Entry(step)], picture=picture)
        except JournalError:
            night.undo()
            raise
        self._origins.append(entry.origin)
        if step.standing and len(night.steps) > 2 * KEPT:
            cut = next(i for i in range(len(night.steps) - KEPT, -1, -1) if night.steps[i].standing)
            del night.steps[:cut], self._origins[:cut]
        return entry

    def undo(self) -> Entry:
        self.recent(3)
        shorter = Night(self.games, self.current.steps[:])
        entry = Entry(shorter.undo(), self._origins[-1])
        self._write(shorter, [], strike=1, why="undone")
        self.night = shorter
        self._origins.pop()
        return entry

    def recent(self, count: int) -> list[Entry]:
        """The night's last entries, newest first."""
        night = self.current
        while len(night.steps) < count and not isinstance(night.steps[0].action, Open):
            earlier = self.stored(lambda journal: journal.tail(self.number or 0, len(night.steps)))
            if not earlier:
                break
            night.steps[:0], self._origins[:0] = [e.step for e in earlier], [e.origin for e in earlier]
        return self._entries()[::-1][:count]

    def question_before(self, back: int) -> Question | None:
        """What was asked of the input that lies `back` inputs ago, where 1 is the last."""
        return self._rewound(back).question

    def amend(self, back: int, answer: Answer | None, insert: bool = False) -> int:
        """Replaces an earlier input, strikes it out, or inserts one before it, and plays the later ones again.

        Returns how many of those no longer fit and were dropped.
        """
        night, later = self._rewound(back), self._entries()[-back:]
        entries = [Entry(night.apply(answer), 0 if insert else later[0].origin)] if answer else []
        later = later if insert else later[1:]
        while later and (step := _again(night, later[0].step)):
            entries.append(Entry(step, later.pop(0).origin))
        entries = self._write(night, entries, strike=back, why="corrected")
        self.night, self._origins = night, self._origins[:-back] + [entry.origin for entry in entries]
        return len(later)

    def note(self, name: str, default: Any = None) -> Any:
        return self.stored(lambda journal: journal.note(name, default))

    def set_note(self, name: str, value: object) -> None:
        self.stored(partial(Journal.set_note, name=name, value=value))

    def stored(self, use: Callable[[Journal], T]) -> T:
        """Uses the journal. If that fails, a lenient keeper moves the night to memory and tries there."""
        try:
            return use(self.journal)
        except JournalError as error:
            if not self._lenient or self.journal.path is None:
                raise
            self.journal.close()
            self.journal, self.trouble = Journal(), f"{error}. Play goes on, but nothing more is saved."
        if self.night is not None:
            self.number, entries = self.journal.write(
                None, self.night.standing, [Entry(e.step) for e in self._entries()]
            )
            self._origins = [entry.origin for entry in entries]
        return use(self.journal)

    def _write(self, night: Night, entries: list[Entry], **how: Any) -> list[Entry]:
        return self.stored(lambda journal: journal.write(self.number, night.standing, entries, **how))[1]

    def _entries(self) -> list[Entry]:
        return list(map(Entry, self.current.steps, self._origins))

    def _adopt(self, entries: list[Entry]) -> None:
        self.night, self._origins = Night(self.games, [e.step for e in entries]), [e.origin for e in entries]

    def _rewound(self, back: int) -> Night:
        self.recent(back + 1)
        return Night(self.games, self.current.steps[:-back])


def _again(night: Night, step: Step) -> Step | None:
    """Plays an input again, unless it was meant for another question: another player's call, or another die."""
    question = night.question
    if (
        question
        and (
            getattr(question, "die", step.die) != step.die
            or (isinstance(step.action, Call) and question.player != step.player)
        )
        and step.player
    ):
        return None
    try:
        return night.apply(step.action)
    except Refused:
        return None
