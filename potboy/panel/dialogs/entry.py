"""Entering a throw, a card, a hand or a call with the four buttons."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from display.page import Picture, Pieces
from games.engine import cards
from games.engine.actions import SIDES, Answer, Call, Cards, Refused, Roll
from games.engine.question import Choice, Lay, Question, Throw
from games.engine.words import phrase
from potboy.panel.dialogs.widgets import LESS, MORE, Listing, Number, Turning
from potboy.panel.panel import Key, Panel
from vision.reading import Value

Done = Callable[[Answer], object]


def by_hand(
    panel: Panel, question: Question, done: Done, guess: tuple[Value, ...] = (), picture: Picture | None = None
) -> None:
    if isinstance(question, Throw):
        panel.open(ThrowEntry(panel, question, done, guess, picture))
    elif isinstance(question, Choice):
        panel.open(
            Listing(
                panel,
                phrase("By hand"),
                lambda: [(label, partial(done, Call(call))) for call, label in question.labels.items()],
                question.prompt,
            )
        )
    elif isinstance(question, Lay) and question.sizes:

        def counted(count: int) -> None:
            panel.open(CardEntry(panel, replace(question, count=count), done, guess, picture, count != question.count))

        panel.open(Number(panel, phrase("How many cards?"), question.sizes[:12], question.count, counted))
    elif isinstance(question, Lay):
        panel.open(CardEntry(panel, question, done, guess, picture))


class ThrowEntry(Turning):
    title = phrase("By hand")

    def __init__(
        self, panel: Panel, question: Throw, done: Done, guess: tuple[Value, ...], picture: Picture | None
    ) -> None:
        super().__init__(panel)
        self._question, self._done, self._picture, self._place = question, done, picture, 0
        self._values = [min(int(value), self.size()) for value in (*guess, *[1] * question.count)[: question.count]]
        self.prompt = phrase("What did {player} throw?", player=question.player)

    def size(self) -> int:
        return SIDES[self._question.die]

    def turn(self, steps: int) -> None:
        self._values[self._place] = (self._values[self._place] - 1 + steps) % self.size() + 1

    def _move(self, steps: int) -> None:
        if self._place + steps < 0:
            self.panel.back()
        elif self._place + steps == len(self._values):
            self._done(Roll(tuple(self._values)))
        else:
            self._place += steps

    def keys(self) -> list[Key]:
        last = self._place == len(self._values) - 1
        return [
            Key(phrase("Enter") if last else phrase("Next die"), partial(self._move, 1)),
            *self.turning_keys(MORE, LESS),
            replace(self.back_key(), tap=partial(self._move, -1)),
        ]

    def body(self) -> Pieces:
        return Pieces(tuple(self._values), self._question.die, self._picture, self._place)


class CardEntry(Turning):
    """A rank by turning, then a suit by its own button."""

    title = phrase("By hand")

    def __init__(
        self,
        panel: Panel,
        question: Lay,
        done: Done,
        guess: tuple[Value, ...],
        picture: Picture | None,
        recount: bool = False,
    ) -> None:
        super().__init__(panel)
        self._question, self._done, self._picture, self._recount = question, done, picture, recount
        self._guess = [*question.holding, *(str(card) for card in guess if card not in question.holding)]
        self._cards = list(question.holding)
        self._next()

    def _next(self) -> None:
        place, question = len(self._cards), self._question
        self.cursor = cards.RANKS.index(cards.rank(self._guess[place])) if place < len(self._guess) else 0
        self._stage(False)
        self.news = phrase("Card {place} of {all}.", place=place + 1, all=question.count) if question.count > 1 else ""

    def _stage(self, choosing_suit: bool) -> None:
        self._choosing_suit = choosing_suit
        if choosing_suit:
            self.prompt = phrase("{player}'s card: which suit?", player=self._question.player)
        else:
            self.prompt = phrase("{player}'s card: which rank?", player=self._question.player)

    def size(self) -> int:
        return len(cards.RANKS)

    def _suit(self, suit: str) -> None:
        card, question = cards.RANKS[self.cursor] + suit, self._question
        self._stage(False)
        if card in self._cards:
            raise Refused(phrase("the {card} is in this hand already", card=cards.spoken(card)))
        replace(question, count=1, holding=()).check(Cards((card,)))
        if len(self._cards) + 1 == question.count:
            self._done(Cards((*self._cards, card), self._recount))
        else:
            self._cards.append(card)
            self._next()

    def _back(self) -> None:
        if len(self._cards) == len(self._question.holding):
            self.panel.back()
        else:
            self._cards.pop()
            self._next()

    def keys(self) -> list[Key]:
        if self._choosing_suit:
            return [
                Key(
                    self.panel.words.say(name).capitalize(),
                    partial(self._suit, suit),
                    phrase("Back"),
                    partial(self._stage, False),
                )
                for suit, name in cards.SUITS.items()
            ]
        return [
            Key(phrase("This rank"), partial(self._stage, True)),
            *self.turning_keys(phrase("Higher"), phrase("Lower")),
            replace(self.back_key(), tap=self._back),
        ]

    def body(self) -> Pieces:
        return Pieces((*self._cards, cards.RANKS[self.cursor] + "?"), "", self._picture, len(self._cards))
