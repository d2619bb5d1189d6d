"""The questions that a reading can raise."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from display.page import Pieces
from games.engine.actions import Answer, Cards, Refused, Roll
from games.engine.question import Lay, Question, Throw, WrongCount
from games.engine.words import Text, phrase
from potboy.panel.dialogs.entry import by_hand
from potboy.panel.dialogs.widgets import Turning, picture
from potboy.panel.panel import Dialog, Key, Panel
from potboy.play.judging import Accept, Apportion, AskPlayers, Both, NotAwaited, ThrowAgain, apart, judge
from potboy.play.waiting import ConfirmReason, Pending
from potboy.text import wording

_REASONS = {
    ConfirmReason.OTHER_CALL: phrase("This came before the call."),
    ConfirmReason.ELSEWHERE: phrase("This came while another screen was open."),
    ConfirmReason.CHANGED: phrase("This came before the last change."),
    ConfirmReason.RESTART: phrase("This was waiting when the table stopped."),
    ConfirmReason.SPARE: phrase("This was thrown with the last die."),
}


def offer(panel: Panel, question: Question, pending: Pending) -> None:
    """Counts the first thing that waits, or drops it with a word, or asks about it."""
    if isinstance(question, Lay) and question.count > 1 and pending.is_one_card:
        return panel.waiting.gather(question.count, question.holding)
    reading = pending.reading
    verdict = judge(question, reading)
    if (
        isinstance(question, Throw)
        and not pending.of_cards
        and reading.request.kind != panel.settings.kind(question.die)
    ):
        verdict = AskPlayers(None, Refused(phrase("another die was awaited when this was thrown")))
    if isinstance(verdict, Accept) and not pending.reason:
        try:
            return panel.count(pending, verdict.answer)
        except Refused as refusal:
            verdict = AskPlayers(None, refusal)
    if isinstance(verdict, Both):
        return panel.waiting.split([replace(pending, reading=one) for one in apart(reading)])
    if isinstance(verdict, ThrowAgain):
        panel.waiting.discard()
        return panel.warn(phrase("Over {sides}: throw again.", sides=verdict.sides))
    if isinstance(verdict, NotAwaited):
        panel.waiting.discard()
        return panel.warn(panel.not_counted([pending]))
    if isinstance(verdict, Apportion):
        return panel.open(Apportioning(panel, question, pending))
    return panel.open(
        Asking(panel, question, pending, AskPlayers(verdict.answer) if isinstance(verdict, Accept) else verdict)
    )


class Querying(Dialog):
    """A question about the first thing that waits. It closes when that has gone."""

    for_the_game = decides = True
    about: Pending

    def __init__(self, panel: Panel, question: Question, pending: Pending) -> None:
        super().__init__(panel)
        self.question, self.about = question, pending
        self._die = question.die if isinstance(question, Throw) else ""
        self._picture = picture(pending.reading.picture)

    def attend(self) -> bool:
        if gone := self.panel.waiting.first is not self.about:
            self.panel.back()
        return gone

    def discard_key(self) -> Key:
        return Key(phrase("Discard"), self.panel.discard)


class Asking(Querying):
    """The camera's picture and its best guess."""

    title = phrase("Is this right?")

    def __init__(self, panel: Panel, question: Question, pending: Pending, verdict: AskPlayers) -> None:
        super().__init__(panel, question, pending)
        self._verdict, reading, refusal = verdict, pending.reading, verdict.refusal
        self._recount = isinstance(refusal, WrongCount)
        trouble = panel.words.sentence(refusal.reason) if refusal and reading.sure else wording.doubt(reading)
        self.news = " ".join(map(panel.words.say, filter(None, [pending.reason and _REASONS[pending.reason], trouble])))
        self.prompt = self._query()
        if pending.reason:
            self.title = phrase("Does it count?")
        panel.say([self.news], self.prompt)

    def _query(self) -> Text:
        values, reason, player = self.about.reading.values, self.about.reason, self.question.player
        if self._verdict.answer is None:
            return self.question.prompt
        if self._recount or (len(values) > 1 and not self._die and reason):
            return phrase("Count this as {player}'s hand?", player=player)
        if len(values) > 2 and not self._die:
            return phrase("Is this the hand?")
        guess = wording.pieces(values, self._die)
        if not reason:
            return phrase("Is it {guess}?", guess=guess)
        if self._die and reason in (ConfirmReason.OTHER_CALL, ConfirmReason.SPARE):
            return phrase("Count {guess} as the next throw?", guess=guess)
        if self._die:
            return phrase("Count {guess} as {player}'s throw?", guess=guess, player=player)
        return phrase("Count the {card} as {player}'s card?", card=guess, player=player)

    def body(self) -> Pieces:
        return Pieces(self.about.reading.values, self._die, self._picture)

    def _take(self, answer: Answer) -> None:
        self.panel.count(self.about, answer, confirmed=True)

    def keys(self) -> list[Key]:
        answer, refusal = self._verdict.answer, self._verdict.refusal
        enter = partial(by_hand, self.panel, self.question, self._take, self.about.reading.values, self._picture)
        return [
            Key(
                phrase("Count it") if self._recount or self.about.reason else phrase("Yes"),
                partial(self._take, answer) if answer else None,
                why=refusal.reason if refusal else "",
            ),
            Key(why=phrase("is it right? If not, enter it by hand")),
            Key(phrase("By hand"), enter),
            self.discard_key(),
        ]


class Apportioning(Querying, Turning):
    """Several cards landed together, or several dice when one was due. The rest wait their turn."""

    def __init__(self, panel: Panel, question: Question, pending: Pending) -> None:
        super().__init__(panel, question, pending)
        if self._die:
            self.title, self.prompt = phrase("Does it count?"), phrase("Which die counts now?")
            self.news = wording.doubt(pending.reading)
        else:
            self.title = phrase("Who played which?")
            self.prompt = phrase("Which is {player}'s card?", player=question.player)
        panel.say([self.news], self.prompt)

    def size(self) -> int:
        return len(self.about.reading.values)

    def body(self) -> Pieces:
        return Pieces(self.about.reading.values, self._die, self._picture, self.cursor)

    def _rest(self, others: Sequence[int | str]) -> list[Pending]:
        if self._die:
            dice = [replace(self.about, reading=one, reason=ConfirmReason.SPARE) for one in apart(self.about.reading)]
            return dice[: self.cursor] + dice[self.cursor + 1 :]
        return [replace(self.about, reading=replace(self.about.reading, values=tuple(others), detections=()))]

    def _choose(self) -> None:
        values = list(self.about.reading.values)
        value = values.pop(self.cursor)
        answer = Roll((int(value),)) if self._die else Cards((str(value),))
        self.question.check(answer)
        chosen = replace(self.about, reading=replace(self.about.reading, values=(value,), detections=()))
        self.panel.waiting.split([chosen, *self._rest(values)])
        self.panel.count(chosen, answer)

    def keys(self) -> list[Key]:
        return [Key(phrase("This one"), self._choose), *self.turning_keys(), self.discard_key()]
