"""The questions that a reading can raise."""

from dataclasses import replace
from functools import partial

from display.page import Menu, Pieces
from games.engine import cards
from games.engine.actions import Cards
from games.engine.question import Lay, Throw, WrongCount
from games.engine.words import Text, phrase
from potboy.panel.dialogs.widgets import Turning, picture
from potboy.panel.ui import Dialog, Do, Key, Ui
from potboy.play import guest_names
from potboy.play.draft import Draft
from potboy.play.judging import Apportion, AskPlayers, court_suit, second_guess
from potboy.play.referee import Query, Referee, WhichHand, WhoPlayed
from potboy.play.waiting import ConfirmReason
from potboy.text import wording
from vision.reading import Value

_REASONS = {
    ConfirmReason.OTHER_CALL: phrase("This came before the call."),
    ConfirmReason.ELSEWHERE: phrase("This came while another screen was open."),
    ConfirmReason.CHANGED: phrase("This came before the last change."),
    ConfirmReason.RESTART: phrase("This was waiting when the table stopped."),
    ConfirmReason.SPARE: phrase("This was thrown with the last die."),
    ConfirmReason.OTHER_HAND: phrase("This lay beside another hand."),
}


def dialog(ui: Ui, referee: Referee, query: Query, discard: Do) -> Dialog:
    kinds = {AskPlayers: Asking, Apportion: Apportioning, WhoPlayed: Attributing, WhichHand: PickingAHand}
    if isinstance(query.verdict, AskPlayers) and query.question.count == 1 and court_suit(query.pending.reading):
        return NamingACourt(ui, referee, query, discard)
    return kinds[type(query.verdict)](ui, referee, query, discard)


class Querying(Dialog):
    """A question about the first reading that waits."""

    for_the_game = decides = True

    def __init__(self, ui: Ui, referee: Referee, query: Query, discard: Do) -> None:
        super().__init__(ui)
        self._referee, self._query, self._reading = referee, query, query.pending.reading
        self._die = query.question.die if isinstance(query.question, Throw) else ""
        self._picture, self._discard = picture(self._reading.picture), Key(phrase("Discard"), discard)
        self.about = [query.pending]
        self.title, self.news, self.prompt = self._wording()
        ui.say([self.news], self.prompt)

    def _wording(self) -> tuple[Text, Text, Text]:
        """The title, the news and the prompt."""
        raise NotImplementedError

    @property
    def stale(self) -> bool:
        return self._referee.query is not self._query


class Asking(Querying):
    """The camera's picture and its best guess."""

    @property
    def _verdict(self) -> AskPlayers:
        assert isinstance(self._query.verdict, AskPlayers)
        return self._query.verdict

    def _wording(self) -> tuple[Text, Text, Text]:
        words, reading, reason, refusal = (
            self.ui.words,
            self._reading,
            self._query.pending.reason,
            self._verdict.refusal,
        )
        trouble = words.sentence(refusal.reason) if refusal and reading.sure else wording.doubt(reading)
        news = " ".join(map(words.say, filter(None, [reason and _REASONS[reason], trouble])))
        return phrase("Does it count?") if reason else phrase("Is this right?"), news, self._prompt()

    def _prompt(self) -> Text:
        values, reason, player = self._reading.values, self._query.pending.reason, self._query.question.player
        if self._verdict.answer is None:
            return self._query.question.prompt
        if isinstance(self._verdict.refusal, WrongCount) or (len(values) > 1 and not self._die and reason):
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
        return Pieces(self._reading.values, self._die, self._picture)

    def _other_key(self) -> Key:
        if (other := second_guess(self._query.question, self._reading)) is None:
            return Key(why=phrase("is it right? If not, enter it by hand"))
        values: tuple[Value, ...] = other.values
        changed = [new for new, old in zip(values, self._reading.values, strict=True) if new != old]
        label = phrase("No: {guess}", guess=wording.pieces(values if self._die else changed, self._die))
        return Key(label, partial(self._referee.count, self._reading, other, confirmed=True))

    def keys(self) -> list[Key]:
        referee, answer, refusal = self._referee, self._verdict.answer, self._verdict.refusal
        unusual = self._query.pending.reason or isinstance(refusal, WrongCount)
        return [
            Key(
                phrase("Count it") if unusual else phrase("Yes"),
                partial(referee.count, self._reading, answer, confirmed=True) if answer else None,
                why=refusal.reason if refusal else "",
            ),
            self._other_key(),
            Key(
                phrase("By hand"),
                lambda: referee.start_draft(
                    Draft(self._query.question, self._reading.values, self._reading.picture), self._reading
                ),
            ),
            self._discard,
        ]


class NamingACourt(Asking):
    """An old court shows its suit, but not its rank."""

    def _wording(self) -> tuple[Text, Text, Text]:
        reason = self._query.pending.reason
        prompt = phrase("Which court of {suit} is it?", suit=cards.SUITS[court_suit(self._reading)])
        return phrase("Which card?"), _REASONS[reason] if reason else "", prompt

    def body(self) -> Pieces:
        return Pieces(tuple(rank + court_suit(self._reading) for rank in "JQK"), "", self._picture)

    def keys(self) -> list[Key]:
        by_hand, count = super().keys()[2], partial(self._referee.count, self._reading, confirmed=True)
        courts = (
            Key(cards.INDEXES[rank], partial(count, Cards((rank + court_suit(self._reading),)))) for rank in "JQK"
        )
        return [*courts, replace(self._discard, hold_label=by_hand.label, hold=by_hand.tap)]


class Apportioning(Querying, Turning):
    """Several cards landed together, or several dice when one was due."""

    def _wording(self) -> tuple[Text, Text, Text]:
        if self._die:
            return phrase("Does it count?"), wording.doubt(self._reading), phrase("Which die counts now?")
        return phrase("Who played which?"), "", phrase("Which is {player}'s card?", player=self._query.question.player)

    def size(self) -> int:
        return len(self._reading.values)

    def body(self) -> Pieces:
        return Pieces(self._reading.values, self._die, self._picture, self.cursor)

    def keys(self) -> list[Key]:
        choose = partial(self._referee.count_one, self._query, self.cursor)
        return [Key(phrase("This one"), choose), *self.turning_keys(), self._discard]


class Attributing(Querying, Turning):
    """A card came from another player's side. The table's guess is first, and then whoever's turn it is."""

    def __init__(self, ui: Ui, referee: Referee, query: Query, discard: Do) -> None:
        assert isinstance(query.verdict, WhoPlayed)
        now = ui.table.session.night.standing
        self._emblems = guest_names.emblems(now, [query.verdict.guess, query.question.player, *now.players])
        self._names = list(self._emblems)
        super().__init__(ui, referee, query, discard)
        self.about = ()

    def _wording(self) -> tuple[Text, Text, Text]:
        guess, turn, values = self._names[0], self._query.question.player, self._reading.values
        news = phrase("It is {player}'s turn, but that came from {guess}'s side.", player=turn, guess=guess)
        card = phrase("Who played the {card}?", card=wording.pieces(values)) if len(values) == 1 else ""
        return phrase("Who played it?"), news, card or phrase("Who played it?")

    def size(self) -> int:
        return len(self._names)

    def body(self) -> Menu:
        turn, say = self._query.question.player, self.ui.words.say
        items = (one if one == turn else say(phrase("{player}: keep it waiting", player=one)) for one in self._names)
        return Menu(tuple(items), self.cursor, tuple(self._emblems.values()))

    def _choose(self) -> None:
        owner, question = self._names[self.cursor], self._query.question
        self._referee.played_by(self._query, owner)
        if owner != question.player:
            self.ui.say([phrase("That waits for {player}'s turn.", player=owner)], question.prompt)

    def keys(self) -> list[Key]:
        return [Key(phrase("Choose"), self._choose), *self.turning_keys(), self._discard]


class PickingAHand(Querying, Turning):
    """Hands were laid out before they were asked for. The last choice is that they are all one."""

    def __init__(self, ui: Ui, referee: Referee, query: Query, discard: Do) -> None:
        assert isinstance(query.verdict, WhichHand)
        hands = query.verdict.hands
        self._choices = [(hand,) for hand in hands] + ([hands] if hands[1:] else [])
        self._announce_discard = discard
        super().__init__(ui, referee, query, discard)
        self.about = hands

    def _wording(self) -> tuple[Text, Text, Text]:
        prompt = phrase("Is this {player}'s hand?", player=self._query.question.player)
        return phrase("Whose hand?"), phrase("Hands that lie apart are counted apart."), prompt

    def size(self) -> int:
        return len(self._choices)

    def body(self) -> Pieces:
        return Pieces(tuple(card for hand in self._choices[self.cursor] for card in hand.reading.values))

    def _drop(self) -> None:
        self._referee.waiting.put_first(self._choices[self.cursor][0])
        self._announce_discard()

    def keys(self) -> list[Key]:
        question, waiting = self._query.question, self._referee.waiting
        assert isinstance(question, Lay)
        turning = self.turning_keys() if self._choices[1:] else [Key(), Key()]
        yes = Key(phrase("Yes"), partial(waiting.give, self._choices[self.cursor], question))
        return [yes, *turning, Key(self._discard.label, self._drop)]
