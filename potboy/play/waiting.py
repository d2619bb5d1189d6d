"""What the camera has seen in a round and the game has not yet taken, in the order that it came.

Every reading for the game passes through here, and leaves only by counting or with a word to the players. The one that
is being asked about is simply the first. They are noted in the journal, so a power cut loses none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import takewhile

from games.engine.actions import Answer, Call, Cards, EarlyRoll, Refused, Roll
from games.engine.words import phrase
from potboy.play.judging import together
from potboy.play.session import Change, Session
from potboy.store.rows import NOTES
from vision.reading import Doubt, Reading, Request

MOST = 12
NOTE = "waiting"


class ConfirmReason(Enum):
    """Why even a sure reading is put to the players."""

    OTHER_CALL = auto()  # it came before a call that did not ask for it
    ELSEWHERE = auto()  # another screen was open
    CHANGED = auto()  # the game has been put back, or answered by hand
    RESTART = auto()
    SPARE = auto()  # it was thrown with another die, and only one was due


@dataclass(frozen=True, eq=False)
class Pending:
    reading: Reading
    reason: ConfirmReason | None = None
    early: bool = False  # it came before a call

    @property
    def of_cards(self) -> bool:
        return self.reading.request.kind == "cards"

    @property
    def die(self) -> str:
        return "" if self.of_cards else self.reading.request.kind

    @property
    def is_one_card(self) -> bool:
        return self.of_cards and self.reading.request.count == 1

    def after(self, call: Call) -> "Pending":
        asks_for_it = call.name == "twist" or (call.name == "show" and self.of_cards)
        return replace(self, early=True, reason=self.reason or (None if asks_for_it else ConfirmReason.OTHER_CALL))

    def gives_way_to(self, later: Reading, asked: bool) -> bool:
        """A spoilt throw may be thrown again, and a hand put straight. Anything else may be the next player's."""
        reading = self.reading
        if self.of_cards != (later.request.kind == "cards"):
            return False
        if self.of_cards:
            shared = not reading.values or bool(set(reading.values) & set(later.values))
            return min(reading.request.count, later.request.count) > 1 and shared
        return reading.spoilt and (asked or not together(reading))


class Waiting:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.items: list[Pending] = self._recalled()
        self._noted = list(self.items)
        self.counting = False  # the session is taking the first of them just now

    @property
    def first(self) -> Pending | None:
        return self.items[0] if self.items else None

    def add(self, pending: Pending, asking: bool = False) -> Pending | None:
        """Returns the one that it replaces, if any. `asking` says that the first is on the screen."""
        if self.items and not pending.reason:
            last = self.items[-1]
            if last.gives_way_to(pending.reading, asking and last is self.first):
                self.items[-1] = pending
                return last
        if len(self.items) >= MOST:
            raise Refused(phrase("that was not counted: too much is waiting already"))
        self.items.append(pending)
        return None

    def split(self, parts: Sequence[Pending]) -> None:
        """Puts these in place of the first."""
        self.items[:1] = parts

    def gather(self, count: int, holding: tuple[str, ...]) -> None:
        """Joins the first cards, which came one by one, into one hand."""
        first = self.items[0]
        run = [one.reading for one in takewhile(lambda one: one.is_one_card and one.reason is first.reason, self.items)]
        read = [reading for reading in run if reading.values] or run
        hand = Reading(
            Request("cards", count, holding),
            tuple(dict.fromkeys([*holding, *(value for reading in read for value in reading.values)])),
            next((reading.doubt for reading in read if reading.doubt), None),
            tuple(found for reading in read for found in reading.detections),
            picture=read[-1].picture,
        )
        self.items[: len(run)] = [replace(first, reading=hand)]

    @property
    def laid_early(self) -> tuple[str, ...]:
        """The start of a hand, to which its owner may still be adding."""
        first = self.first
        begun = first and first.of_cards and first.early and not first.reason and first.reading.request.count > 1
        return tuple(map(str, first.reading.values)) if first and begun else ()

    def discard(self, count: int = 1) -> list[Reading]:
        """Drops the first so many, and returns them."""
        dropped, self.items = self.items[:count], self.items[count:]
        return [one.reading for one in dropped]

    def doubt(self, reason: ConfirmReason) -> None:
        self.items = [replace(one, reason=one.reason or reason) for one in self.items]

    def called(self, call: Call) -> None:
        self.items = [one.after(call) for one in self.items]

    def count(self, answer: Answer, picture: bytes | None) -> Change:
        """Plays the first as this answer. If that fails, it is still there."""
        first, version, self.counting = self.items.pop(0), self._session.version, True
        try:
            given = EarlyRoll(answer.values) if first.early and isinstance(answer, Roll) else answer
            return self._session.take(given, picture=picture)
        finally:
            self.counting = False
            if self._session.version == version:
                self.items.insert(0, first)

    def note(self) -> None:
        """Saves the line in the journal, if it has changed."""
        if self.items != self._noted:
            self._noted = list(self.items)
            rows = [
                [one.reading.request.kind, one.reading.request.count, one.reading.values, one.reading.sure, one.early]
                for one in self.items
            ]
            self._session.journal.set_note(NOTE, {"night": self._session.number, "readings": rows} if rows else None)

    def _recalled(self) -> list[Pending]:
        journal, number = self._session.journal, self._session.number
        row = journal.newest(NOTES, NOTE)
        if not (number and row and row.data and row.data["night"] == number):
            return []
        items = [
            Pending(
                Reading(Request(kind, count), tuple(values), None if sure else Doubt.UNCLEAR),
                ConfirmReason.RESTART,
                early,
            )
            for kind, count, values, sure, early in row.data["readings"]
        ]
        head, last = journal.head(number), self._session.night.last.action
        counted = (
            head and head.id > row.id and isinstance(last, Roll | Cards) and last.values == items[0].reading.values
        )
        return items[1:] if counted else items  # the power went between its counting and the next note
