"""Decides what each reading means for the game: it counts, it waits, it is dropped, or the players are asked.

No screen holds any of this, so opening one, or a change from a phone, loses nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf

from games.engine import standing
from games.engine.actions import Answer, Call, Cards, Choose, Close, Join, Pay, Refused, Rename, Roll, Void
from games.engine.events import Event, MatchCalled, Renamed, Reordered, Seated
from games.engine.question import Choice, Lay, Throw
from games.engine.words import Text, phrase
from potboy.camera.orders import Observation, Order
from potboy.play import hands, regulars
from potboy.play.draft import Draft
from potboy.play.judging import Accept, Apportion, AskPlayers, Both, NotAwaited, ThrowAgain, apart, judge
from potboy.play.session import Begin, Change, Mend, Undo
from potboy.play.sides import Sides
from potboy.play.table import Table
from potboy.play.waiting import ConfirmReason, Pending, Waiting
from potboy.store.taught import TaughtStore
from potboy.text import wording
from vision import images
from vision.reading import Reading, Request


@dataclass(frozen=True)
class WhoPlayed:
    """It came from another player's side of the table."""

    guess: str


@dataclass(frozen=True)
class WhichHand:
    """Several hands lie on the table. The likeliest is first."""

    hands: tuple[Pending, ...]


@dataclass(frozen=True, eq=False)
class Query:
    """What the players must settle about the first reading that waits."""

    question: Throw | Lay
    pending: Pending
    verdict: AskPlayers | Apportion | WhoPlayed | WhichHand

    def is_about(self, first: Pending, question: Throw | Lay, waiting: Waiting) -> bool:
        same_hands = not isinstance(self.verdict, WhichHand) or set(self.verdict.hands) == set(waiting.loose_hands)
        return self.pending is first and self.question is question and same_hands


def not_counted(readings: Sequence[Reading]) -> Text:
    values = [wording.pieces(one.values, one.request.kind) for one in readings if one.values]
    return phrase("Not counted: {pieces}.", pieces=tuple(values)) if values else phrase("That was not counted.")


def _reseats(events: Sequence[Event]) -> bool:
    """People shuffle along the bench when anyone sits down or gets up."""
    return any(isinstance(event, Seated | Reordered | Renamed) for event in events)


class Referee:
    """With `holds_results`, a round's result stays up until `start_round`. A film has nobody to press for that."""

    def __init__(self, table: Table, taught: TaughtStore, holds_results: bool) -> None:
        self._table, self._session, self._taught = table, table.session, taught
        self.has_players = holds_results
        self.waiting, self.order = Waiting(table.session), Order()
        self.sides, self._aim = Sides(), 0
        self.query: Query | None = None
        self.leavers: list[str] = []  # who have yet to be told whom to pay
        self.dropped: list[Reading] = []  # that were waiting, until the last change left them nothing to count for
        self._draft: Draft | None = None
        self._by_hand = False  # the last draft was finished, or dropped only by a change to the night
        self._corrects: Reading | None = None  # the reading that the draft is to replace
        self._interruptions = 0  # changes to the night after which a reading on its way may no longer fit
        self._in_play_from: float = inf  # the first of the unbroken run of orders that were for a round in play
        self._last_call: tuple[int, Call] | None = None  # and the session's version after it
        self._purpose: object = None  # of the present order
        if self._session.has_night:
            self._hold_result(not isinstance(self._session.night.last.action, Choose))
            self._note_leavers(self._session.night.last.events)
        self._session.listeners += [self._follow, self._learn]

    # The camera

    def instruct(self, borrower: object = None, request: Request | None = None) -> Order:
        """What the camera is to look for: the game's next pieces, or the `request` of whatever has borrowed it.

        Readings in a row answer questions in a row. Anything else between them gives the order a new number.
        """
        request = (request if borrower else self._awaited()) or Request(self.order.request.kind, 0)
        out_of_play = borrower or self.result_up or self._session.question is None
        purpose = out_of_play, request.kind, request.count, self._interruptions
        number = self.order.number if purpose == self._purpose else self.order.number + 1
        self._in_play_from = inf if out_of_play else min(self._in_play_from, number)
        self._purpose, self.order = purpose, Order(number, request, self._session.version)
        return self.order

    def _awaited(self) -> Request | None:
        """While a call is open, the next piece may come early, and is taken to be like the last."""
        question, kind = self._session.question, self._table.settings.kind
        if isinstance(question, Throw):
            return Request(kind(question.die), question.count)
        if isinstance(question, Lay):
            return Request("cards", question.count, self.waiting.laid_early or question.holding, tuple(question.seen))
        if not isinstance(question, Choice):
            return None
        if "show" in question.labels:
            return Request("cards")
        for step in reversed(self._session.night.steps):
            if isinstance(step.action, Roll):
                return Request(kind(step.die), len(step.action.values))
            if isinstance(step.action, Cards):
                return Request("cards")
        return None

    def is_for_the_game(self, order: Order) -> bool:
        return order.number >= self._in_play_from and order.request.count > 0

    def see(self, observation: Observation, attended: bool) -> bool:
        """Puts a reading in line, and returns whether it replaces a spoilt throw.

        If the game was not `attended`, because a menu was open, the players will be asked whether it counts.
        """
        order, pending = observation.order, Pending(observation.reading)
        if observation.aim != self._aim:
            self._aim = observation.aim
            self.sides.forget()
        if order.number != self.order.number:
            pending = replace(pending, reason=ConfirmReason.CHANGED)
        elif not attended:
            pending = replace(pending, reason=ConfirmReason.ELSEWHERE)
        if self._last_call and order.version < self._last_call[0]:
            pending = pending.after(self._last_call[1])
        return bool(self.waiting.add(pending, asking=self.query is not None)) and not pending.of_cards

    # What waits

    def advance(self) -> None:
        """Counts or drops what waits, as far as that can be done without asking. `query` is then what to ask."""
        if self.draft and not self.correcting:  # what is being entered may be the very piece that the camera now reads
            self.waiting.doubt(ConfirmReason.CHANGED)
        while (question := self._session.question) and (first := self.waiting.next_for(question.player)):
            if isinstance(question, Throw | Lay):
                if not (self.query and self.query.is_about(first, question, self.waiting)):
                    self.query = self._offer(question, first)
                if self.query:
                    break
            elif isinstance(question, Choice) and self._is_a_lead(question, first):
                self._session.take(Call(question.by_a_lead))
            else:
                self.query = None
                break
        else:
            self.query = None
        self.waiting.note()
        if not self.has_players and self._session.has_night and self._session.night.awaits_the_house:
            self._session.call_for_the_house()  # a film does not wait for it to think
            self.advance()

    def _is_a_lead(self, question: Choice, pending: Pending) -> bool:
        reading, played = pending.reading, (step.action for step in self._session.night.steps)
        return bool(
            question.by_a_lead
            and pending.of_cards
            and reading.sure
            and len(reading.values) == 1
            and not (pending.reason or Cards(tuple(map(str, reading.values))) in played)
            and (pending.owner or not self._suspect(question.player, reading))
        )

    def _suspect(self, turn: str, reading: Reading) -> str:
        return self.sides.suspect(reading, turn, self._session.night.standing.players)

    def _offer(self, question: Throw | Lay, pending: Pending) -> Query | None:
        if isinstance(question, Lay) and pending.of_cards and not pending.owner:
            if question.count > 1 and self._sort_hands(question, pending):
                return None
            if doubt := self._whose(question, pending):
                return Query(question, pending, doubt)
        verdict = judge(question, pending.reading)
        if isinstance(question, Throw) and pending.die not in ("", self._table.settings.kind(question.die)):
            verdict = AskPlayers(None, Refused(phrase("another die was awaited when this was thrown")))
        match verdict:
            case Accept(answer) if pending.reason:
                return Query(question, pending, AskPlayers(answer))
            case Accept(answer):
                try:
                    self.count(pending.reading, answer)
                except Refused as refusal:
                    return Query(question, pending, AskPlayers(None, refusal))
            case Both():
                self.waiting.split([replace(pending, reading=one) for one in apart(pending.reading)])
            case ThrowAgain(_, sides):
                self.waiting.discard()
                self._table.tell(phrase("Over {sides}: throw again.", sides=sides))
            case NotAwaited():
                self._table.tell(not_counted(self.waiting.discard()))
            case _:
                return Query(question, pending, verdict)
        return None

    def _sort_hands(self, question: Lay, first: Pending) -> bool:
        """Takes one step towards each hand on the table being one reading. False if there is none to take."""
        if first.is_one_card:
            self.waiting.gather(question.count, question.holding)
            return True
        parts = hands.apart(first.reading, question.holding) if len(first.reading.values) > question.count else []
        if parts[1:]:
            self.waiting.split([replace(first, reading=part) for part in parts])
        return bool(parts[1:])

    def _whose(self, question: Lay, pending: Pending) -> WhoPlayed | WhichHand | None:
        def unlikely(hand: Pending) -> tuple[bool, bool]:
            size = len({*hand.reading.values, *question.holding})
            return size != question.count, bool(self._suspect(question.player, hand.reading))

        loose = self.waiting.loose_hands
        if question.count > 1 and pending in loose and (loose[1:] or pending.reason is ConfirmReason.OTHER_HAND):
            return WhichHand(tuple(sorted(loose, key=unlikely)))
        several = question.count == 1 < len(pending.reading.values)  # the players will be asked which is whose
        guess = "" if question.dealt or several else self._suspect(question.player, pending.reading)
        return WhoPlayed(guess) if guess else None

    def played_by(self, query: Query, owner: str) -> None:
        """The players have answered `WhoPlayed`. It counts when that player's turn comes, which may be now."""
        self.sides.answered(right=owner != query.question.player)
        self.waiting.split([replace(query.pending, owner=owner)])

    def count(self, reading: Reading, answer: Answer, confirmed: bool = False) -> None:
        """Plays the first reading that waits as this answer. The players may have `confirmed` or corrected it."""
        if not self.waiting.first or reading is not self.waiting.first.reading:
            raise Refused(phrase("the game has moved on"))
        question = self._session.question
        origin = self.waiting.count(answer, None if reading.picture is None else images.encode(reading.picture)).origin
        if isinstance(question, Lay) and not question.dealt and not _reseats(self._session.night.last.events):
            self.sides.learn(origin, question.player, reading)
        self._taught.remember(origin, reading.request.kind, reading)
        if confirmed and isinstance(answer, Roll | Cards) and not (reading.sure and answer.values == reading.values):
            self._taught.learn(origin, answer.values)

    def count_one(self, query: Query, place: int) -> None:
        """Of several pieces that landed together, this one counts now. The rest wait their turn."""
        pending, values = query.pending, list(query.pending.reading.values)
        value = values.pop(place)
        answer = Cards((str(value),)) if pending.of_cards else Roll((int(value),))
        query.question.check(answer)
        if pending.of_cards:
            others = tuple(found for found in pending.reading.detections if found.value != value)
            rest = [replace(pending, reading=replace(pending.reading, values=tuple(values), detections=others))]
        else:
            rest = [replace(pending, reading=one, reason=ConfirmReason.SPARE) for one in apart(pending.reading)]
            del rest[place]
        chosen = replace(pending.reading, values=(value,), detections=())
        self.waiting.split([replace(pending, reading=chosen), *rest])
        self.count(chosen, answer)

    # Entering by hand

    @property
    def draft(self) -> Draft | None:
        """The answer to the open question that is half entered, if there is one."""
        return self._draft if self._draft and not self._draft.dropped else None

    def start_draft(self, draft: Draft, corrects: Reading | None = None) -> None:
        self._draft, self._corrects, self._by_hand = draft, corrects, False

    @property
    def correcting(self) -> bool:
        """The draft is to replace a reading."""
        return self._corrects is not None

    def go_on_by_hand(self) -> None:
        """With no camera, players who have entered one answer by hand are given the next to enter too."""
        question = self._session.question
        if self._by_hand and isinstance(question, Throw | Lay) and not (self.draft or self.result_up or self.query):
            self.start_draft(Draft(question))

    def enter(self, answer: Answer) -> None:
        """Plays the finished draft."""
        if self._corrects:
            self.count(self._corrects, answer, confirmed=True)
        else:
            self._session.take(answer)
            self._by_hand = True

    # Between rounds

    @property
    def result_up(self) -> bool:
        return self._table.result_up

    def start_round(self) -> None:
        self._table.result_up, self._table.cleared = False, True

    def see_off(self, leaver: str) -> None:
        self.leavers = [name for name in self.leavers if name != leaver]

    def _hold_result(self, hold: bool) -> None:
        night = self._session.night
        new_match = any(isinstance(event, MatchCalled) for event in night.last.events)
        runs_on = night.game is not None and night.game.runs_on and not new_match
        self._table.result_up = hold and self.has_players and not (night.in_round or runs_on)

    def _note_leavers(self, events: Sequence[Event]) -> None:
        now, purses = self._session.night.standing, self._session.night.purses
        names = dict.fromkeys([*self.leavers, *(event.player for event in events if isinstance(event, Seated))])
        gone = [name for name in names if now.seats.get(name) == "gone" and not now.closed]
        self.leavers = [name for name in gone if standing.dues(now, purses, name)]

    # Changes to the night, whoever made them

    def interrupt(self) -> None:
        """The night has changed under whatever waits or is on its way, so none of it counts unasked."""
        self._interruptions += 1
        self.waiting.doubt(ConfirmReason.CHANGED)
        if self.draft:
            self.draft.follow(self._session.question, self.draft.question.player)
        if self._session.has_night:
            self._hold_result(self.result_up)
            self._note_leavers(())

    def _follow(self, change: Change) -> None:
        given, afresh = change.input, isinstance(change.input, Begin | Choose | Void) or not self._session.tonight
        self._note_leavers(change.events)
        for event in change.events:
            if isinstance(event, Renamed):
                self.waiting.rename(event.player, event.name)
        if isinstance(given, Answer | Void | Mend | Close):
            self._hold_result(True)
        else:  # after an answer is taken back, its round is in play again even if it was the first
            self._hold_result(self.result_up and not afresh)
        drafting = self.draft is not None and not self.correcting
        if self.draft and (afresh or self.result_up or isinstance(given, Answer)):
            self.draft.dropped = True
        elif self.draft:
            player, names = self.draft.question.player, (one for one in change.events if isinstance(one, Renamed))
            self.draft.follow(self._session.question, next((one.name for one in names if one.player == player), player))
        self._by_hand |= drafting and self.draft is None
        if isinstance(given, Call):
            self._last_call = self._session.version, given
            self.waiting.called(given)
        elif not (self.waiting.counting or isinstance(given, Join | Pay | Rename)):
            self.interrupt()
        self.dropped = []
        if afresh or self.result_up:
            self._in_play_from, self.dropped = inf, self.waiting.discard(len(self.waiting.items))

    def _learn(self, change: Change) -> None:
        given = change.input
        if isinstance(given, Begin) or _reseats(change.events):
            self.sides.forget()
        elif isinstance(given, Undo | Mend):
            self.sides.forget(since=change.origin)
        if isinstance(given, Undo):
            self._taught.unlearn(change.origin)
        elif isinstance(given, Mend) and given.swap:
            self._taught.disown(since=change.origin)
        elif isinstance(given, Mend):
            self._taught.learn(change.origin, given.answer.values if isinstance(given.answer, Roll | Cards) else ())
        elif not isinstance(given, Answer):
            regulars.remember(self._session.journal, self._session.night.standing)
