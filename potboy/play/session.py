"""The night in play: an input in, events out. It knows no screen, button or camera."""

import random
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from games.engine import coins, mending
from games.engine.actions import COINS, Action, Answer, Call, Cards, Choose, Open, Pay, Refused, Roll
from games.engine.data import Record
from games.engine.events import Crowned, Event, MendUndone, Remark, Seated, TakenBack
from games.engine.game import Game
from games.engine.night import Night, Step, may_undo
from games.engine.question import Choice, Question
from games.engine.standing import Standing, transfers
from games.engine.words import phrase
from potboy.store import league, rows
from potboy.store.files import JournalError
from potboy.store.journal import Journal
from potboy.store.losses import Loss
from potboy.store.reports import Report
from potboy.store.rows import Row


class Begin(Record):
    """A new night."""

    opening: Open
    choice: Choose


class Undo(Record):
    """Takes back the last input, or the whole of a mend."""


class Mend(Record):
    """Replaces the input `back` inputs ago, where 1 is the last; strikes it out, with no answer; or inserts one.

    A payment can only be struck out. With `swap`, that input and the answer before it were the other way round.
    """

    back: int
    answer: Answer | None = None
    insert: bool = False
    swap: bool = False


Input = Action | Begin | Undo | Mend
MENDABLE = 30  # how many inputs back a mend can reach. Undo goes further


@dataclass(frozen=True)
class Change:
    """An input that was taken, and all that came of it."""

    input: Input
    events: tuple[Event, ...]
    origin: int = 0  # names the answer that was made, mended or taken back, for as long as the journal lasts


def _undone(row: Row) -> Event:
    return TakenBack(row.step.deed) if row.is_step else MendUndone()


class Session:
    """One thread owns it. Each change is in the journal before anyone hears of it."""

    def __init__(self, games: Mapping[str, Game], journal: Journal) -> None:
        self.games, self.journal = games, journal
        # It goes up with every change, so that an input can name the state that it answers. No two runs share one.
        self.version = secrets.randbelow(10**11)
        self.listeners: list[Callable[[Change], object]] = []
        self.number: int | None = None  # of the night in the journal
        self._night: Night | None = None
        self._revision = journal.revision
        self._latest = True  # it is the latest night, whose number may change if the journal has to be joined up

    @classmethod
    def resuming(cls, games: Mapping[str, Game], journal: Journal) -> "Session":
        """With the journal's latest night."""
        session = cls(games, journal)
        session.resume(journal.latest_night())
        if not session._latest:  # healing brought a later one to light
            session.resume(journal.latest_night())
        return session

    @property
    def has_night(self) -> bool:
        return self._night is not None

    @property
    def night(self) -> Night:
        """Only for looking at. It holds the round in play; `recent` reaches further back."""
        if self._night is None:
            raise Refused(phrase("no night is open"))
        return self._night

    @property
    def question(self) -> Question | None:
        return self._night.question if self._night else None

    @property
    def tonight(self) -> Standing | None:
        """The night's standing, or None if no night has begun or it is closed."""
        return self._night.standing if self._night and not self._night.standing.closed else None

    def resume(self, number: int | None) -> None:
        self._revision = self.journal.revision
        if number:
            self.journal.check_end(number)
        steps = [] if number is None else self.journal.tail(number)
        self._latest = number == self.journal.latest_night()
        if self._revision != self.journal.revision:  # reading came upon damage, and healed it
            return self.resume(number)
        self._night, self.number = (Night(self.games, steps), number) if steps else (None, None)
        self.version += 1

    def tend(self, now: float) -> list[Report]:
        """To be called often. Returns what there is to tell of the journal."""
        self.journal.tend(now)
        self._follow_healing()
        reports, self.journal.reports = self.journal.reports, []
        return reports

    def decide(self, loss: Loss, accept: bool) -> None:
        self.journal.decide(loss, accept)
        self.resume(self.journal.latest_night() if self._latest else self.number)

    def _follow_healing(self) -> None:
        if self._revision != self.journal.revision:
            self._revision, number = self.journal.revision, self.journal.latest_night() if self._latest else self.number
            if number and self._night and self.journal.tail(number) == self._night.steps:
                self.number = number
            elif number or self._night:
                self.resume(number)

    def call_for_the_house(self) -> Change:
        """In a game that gives it no advice, any legal call will do."""
        question, advice = self.night.question, self.night.advice()
        assert isinstance(question, Choice)
        call = advice.call or random.choice(list(question.labels))
        words = (
            phrase("{call}. {why}", call=question.labels[call], why=advice.why) if advice.why else question.labels[call]
        )
        return self.take(Call(call), remark=Remark(question.player, words))

    def take(
        self, given: Input, version: int | None = None, picture: bytes | None = None, remark: Remark | None = None
    ) -> Change:
        """Takes an input, or raises Refused and changes nothing. `version` is the one that its sender saw."""
        if self.number:
            self.journal.head(self.number)  # if this heals the journal, the input must meet the night as it then is
        self._follow_healing()
        if version not in (None, self.version):
            raise Refused(phrase("the game has moved on"))
        before = self._night.now if self._night and not isinstance(given, Begin) else None
        try:
            if isinstance(given, Begin):
                change = self._begin(given)
            elif isinstance(given, Undo):
                change = self._undo(given)
            elif isinstance(given, Mend):
                change = self._mend(given)
            else:
                change = self._apply(given, picture)
        except JournalError:
            self.resume(self.number)
            raise
        if before and isinstance(given, Undo | Mend):
            first, *rest = change.events
            change = replace(change, events=(first, *transfers(before, self.night.now), *rest))
        if remark:
            change = replace(change, events=(remark, *change.events))
        if before and before.money == COINS:
            change = replace(change, events=coins.directed(change.events, before, self.night.now))
        self.night.forget_finished_rounds()
        self.version, self._latest = self.version + 1, True
        if self.night.standing.closed:
            self.journal.back_up()
        for listener in self.listeners:
            listener(change)
        return change

    def recent(self, count: int) -> list[Row]:
        """The night's last steps that stand, newest first."""
        return list(islice((row for row in self.journal.path_back(self._open_night) if row.is_step), count))

    def night_before(self, back: int) -> Night:
        """A copy of the night as it stood before the input that lies `back` inputs ago."""
        return Night(self.games, self._around(back)[0])

    def mendable(self) -> dict[int, Step]:
        """The throws, cards, calls and payments that a mend can reach, by origin, newest first."""
        rows = self.recent(MENDABLE) if self._night else []
        return {row.origin: row.step for row in rows if isinstance(row.step.action, Answer | Pay)}

    def inputs_ago(self, origin: int) -> int:
        """How far back an input now lies, where 1 is the last."""
        for back, row in enumerate(self.recent(MENDABLE), 1):
            if row.origin == origin:
                return back
        raise Refused(phrase("that input has been taken back, or lies too far back to mend"))

    def swappable(self, back: int) -> int | None:
        """How far back the answer lies that this input could change places with, if there is one."""
        steps = (row.step for row in self.journal.path_back(self._open_night) if row.is_step)
        second = next(islice(steps, max(0, back - 1), None), None)
        for place, first in enumerate(steps, back + 1):
            if second is None or first.standing or not isinstance(second.action, Roll | Cards):
                break
            if first.player:
                alike = isinstance(first.action, Roll | Cards) and first.die == second.die
                return place if alike and first.action != second.action else None
        return None

    def question_before(self, origin: int) -> Question:
        """The one that an earlier input answered."""
        question = self.night_before(self.inputs_ago(origin)).question
        if question is None:
            raise Refused(phrase("that round can no longer be played again"))
        return question

    def try_out(self, given: Input) -> tuple[Event, ...]:
        """The events that an input would lead to. It raises Refused as `take` would, and changes nothing."""
        if isinstance(given, Begin):
            return Night.open(self.games, given.opening).apply(given.choice).events
        if isinstance(given, Undo):
            return (_undone(self._before_head()[0]),)
        if isinstance(given, Mend):
            return (self._plan(given)[0].outcome,)
        return Night(self.games, self.night.steps).apply(given).events

    @property
    def _open_night(self) -> int:
        if self.number is None:
            raise Refused(phrase("no night is open"))
        return self.number

    def _begin(self, given: Begin) -> Change:
        night = Night.open(self.games, given.opening)
        step, number = night.apply(given.choice), self.journal.last_night() + 1
        league.write_up(self.journal)
        self.journal.write(number, [(made, 0) for made in night.steps], rows.party(night.standing))
        self._night, self.number = night, number
        return Change(given, step.events)

    def _apply(self, action: Action, picture: bytes | None) -> Change:
        step = self.night.apply(action)
        (row,) = self.journal.write(self._open_night, [(step, 0)], rows.party(self.night.standing), picture=picture)
        return Change(action, step.events, row.origin)

    def _before_head(self) -> tuple[Row, list[Step]]:
        """The row that an undo would take back, and the steps of the round as they stood before it."""
        head = self.journal.head(self._open_night)
        assert head is not None
        if head.is_step and self.night.in_round:
            return head, list(self.night.steps[:-1])
        steps = self.journal.tail(self._open_night, head.was or head.after)
        if not steps or (head.is_step and not may_undo([steps[-1], head.step])):
            raise Refused(phrase("there is nothing to undo"))
        return head, steps

    def _undo(self, given: Undo) -> Change:
        head, steps = self._before_head()
        if head.is_step and self.night.in_round:
            self.night.undo()  # which is quicker than playing the round again
        else:
            self._night = Night(self.games, steps)
        self.journal.go_back(self._open_night, head.was or head.after, rows.party(self.night.standing))
        with suppress(Refused):  # the house would only make its call again, so what led to that goes too
            if self.night.awaits_the_house:
                return self._undo(given)
        return Change(given, (_undone(head),), head.origin)

    def _around(self, back: int) -> tuple[list[Step], list[Row]]:
        """The steps of its round that come before an input, and the rows from that input on."""
        later = self.recent(max(back, 0))[::-1]
        earlier = self.journal.tail(self._open_night, later[0].after) if later else []
        if len(later) != back or not earlier or not isinstance(later[0].step.action, Answer | Pay):
            raise Refused(phrase("only a throw, a card, a call or a payment can be mended"))
        return earlier, later

    def _plan(self, mend: Mend) -> tuple[mending.Plan, list[Step], list[Row]]:
        if mend.swap:
            first = self.swappable(mend.back)
            if first is None:
                raise Refused(phrase("only two throws, or two cards, of one round can change places"))
            earlier, later = self._around(first)
            return mending.swap(self.games, earlier, [row.step for row in later], first - mend.back), earlier, later
        earlier, later = self._around(mend.back)
        if mend.answer and not later[0].step.player:
            raise Refused(phrase("a payment can only be struck out"))
        return mending.plan(self.games, earlier, [row.step for row in later], mend.answer, mend.insert), earlier, later

    def _mend(self, given: Mend) -> Change:
        plan, earlier, later = self._plan(given)
        night = Night(self.games, [*earlier, *(step for _, step in plan.steps)])
        steps = [(step, 0 if place is None else later[place].origin) for place, step in plan.steps]
        origin = 0 if given.insert else later[0].origin
        self.journal.write(self._open_night, steps, rows.party(night.standing), mend=(later[0].after, origin))
        stood, self._night = self.night.last.events, night
        news = (
            one
            for one in night.last.events
            if one not in stood and (one in night.last.results or isinstance(one, Seated | Crowned))
        )
        return Change(given, (plan.outcome, *(news if steps else ())), origin)
