"""What the camera has seen in a round and the game has not yet taken, in the order that it came.

Every reading for the game passes through here, and leaves only by counting or with a word to the players. The one that
is being asked about is simply the first. They are noted in the journal, so a power cut loses none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import takewhile
from typing import Any

from games.engine.actions import Answer, Call, Cards, EarlyRoll, Refused, Roll
from games.engine.question import Lay
from games.engine.words import phrase
from potboy.play import hands
from potboy.play.judging import together
from potboy.play.session import Change, Session
from potboy.store.rows import NOTES
from vision.reading import Detection, Doubt, Reading, Request, Value

MOST_THROWS, MOST_CARDS = 12, 52
NOTE = "waiting"


class ConfirmReason(Enum):
    """Why even a sure reading is put to the players."""

    OTHER_CALL = auto()  # it came before a call that did not ask for it
    ELSEWHERE = auto()  # another screen was open
    CHANGED = auto()  # the game has been put back, or answered by hand
    RESTART = auto()
    SPARE = auto()  # it was thrown with another die, and only one was due
    OTHER_HAND = auto()  # it lay on the table with another hand


@dataclass(frozen=True, eq=False)
class Pending:
    reading: Reading
    reason: ConfirmReason | None = None
    early: bool = False  # it came before a call
    owner: str = ""  # whose card or hand the players have said it is. It waits for that player's turn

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


def _noted(one: Pending) -> list[Any]:
    reading = one.reading
    places = [(found.value, *hands.place(found)) for found in reading.detections if one.of_cards]
    faces = [(value, round(middle.real), round(middle.imag), round(length)) for value, middle, length in places]
    return [reading.request.kind, reading.request.count, reading.values, reading.sure, one.early, one.owner, faces]


def _recalled(
    kind: str, count: int, values: list[Value], sure: bool, early: bool, owner: str = "", faces: Sequence[Any] = ()
) -> Pending:
    doubt = None if sure else Doubt.UNCLEAR
    found = tuple(Detection(value, x, y, 0, 0, doubt, face=(x, y, length)) for value, x, y, length in faces)
    return Pending(Reading(Request(kind, count), tuple(values), doubt, found), ConfirmReason.RESTART, early, owner)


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
        """Returns the last one that it replaces, if any. `asking` says that the first is on the screen."""
        rivals = [] if pending.reason else self.items if pending.of_cards else self.items[-1:]
        replaced = [one for one in rivals if one.gives_way_to(pending.reading, asking and one is self.first)]
        if replaced:
            self.items = [pending if one is replaced[0] else one for one in self.items if one not in replaced[1:]]
            return replaced[-1]
        if len(self.items) >= (MOST_CARDS if pending.of_cards else MOST_THROWS):
            raise Refused(phrase("that was not counted: too much is waiting already"))
        self.items.append(pending)
        return None

    def holds(self, reading: Reading) -> bool:
        return any(one.reading is reading for one in self.items)

    def next_for(self, player: str) -> Pending | None:
        """Puts first whatever was kept for this player, or else the earliest that is kept for nobody."""
        found = next((one for owner in (player, "") for one in self.items if one.owner == owner), None)
        if found and found is not self.first:
            self.put_first(found)
        return found

    def put_first(self, pending: Pending) -> None:
        self.items = [pending, *(one for one in self.items if one is not pending)]

    def split(self, parts: Sequence[Pending]) -> None:
        """Puts these in place of the first."""
        self.items[:1] = parts

    def gather(self, count: int, holding: tuple[str, ...]) -> None:
        """Joins the first cards, which came one by one, into one hand."""
        first = self.items[0]
        run = list(takewhile(lambda one: one.is_one_card and one.reason is first.reason, self.items))
        hand = hands.joined([one.reading for one in run], Request("cards", count, holding))
        self.items[: len(run)] = [replace(first, reading=hand)]

    @property
    def loose_hands(self) -> list[Pending]:
        """Those that might be anybody's."""
        return [one for one in self.items if one.of_cards and not (one.is_one_card or one.owner) and one.reading.values]

    def give(self, parts: Sequence[Pending], question: Lay) -> None:
        """The players have said that these are the hand that is asked for. The others will be asked about in turn."""
        hand = hands.joined([one.reading for one in parts], Request("cards", question.count, question.holding))
        loose = self.loose_hands
        self.items = [Pending(hand, owner=question.player)] + [
            replace(one, reason=ConfirmReason.OTHER_HAND) if one in loose else one
            for one in self.items
            if one not in parts
        ]

    def rename(self, was: str, name: str) -> None:
        self.items = [replace(one, owner=name) if one.owner == was else one for one in self.items]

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
        self.items = [one if one.reason else replace(one, reason=reason) for one in self.items]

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
            rows = list(map(_noted, self.items))
            self._session.journal.set_note(NOTE, {"night": self._session.number, "readings": rows} if rows else None)

    def _recalled(self) -> list[Pending]:
        journal, number = self._session.journal, self._session.number
        row = journal.newest(NOTES, NOTE)
        if not (number and row and row.data and row.data["night"] == number):
            return []
        items = [_recalled(*noted) for noted in row.data["readings"]]
        head, last = journal.head(number), self._session.night.last.action
        counted = (
            head and head.id > row.id and isinstance(last, Roll | Cards) and last.values == items[0].reading.values
        )
        return items[1:] if counted else items  # the power went between its counting and the next note
