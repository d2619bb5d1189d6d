"""Entering a throw, a card or a hand with the four buttons."""

from collections.abc import Callable
from functools import partial

from display.page import Label, Page, Pieces
from games.engine import cards
from games.engine.actions import SIDES, Answer
from games.engine.question import Lay, Throw
from games.engine.words import phrase
from potboy.panel.dialogs.widgets import LESS, MORE, Number, Turning, picture
from potboy.panel.ui import Dialog, Key, Ui
from potboy.play.draft import Draft
from vision.labels import Array
from vision.reading import Value

Done = Callable[[Answer], object]


def begin(
    ui: Ui,
    question: Throw | Lay,
    then: Callable[[Draft], object],
    guess: tuple[Value, ...] = (),
    photo: Array | None = None,
) -> None:
    """Starts a draft, after asking the size of a hand that may have several."""

    def start(count: int = 0) -> None:
        then(Draft(question, guess, photo, count))

    if isinstance(question, Lay) and question.sizes:
        ui.open(Number(ui, phrase("How many cards?"), question.sizes[:12], question.count, start))
    else:
        start()


def dialog(ui: Ui, draft: Draft, done: Done) -> Dialog:
    return (ThrowEntry if isinstance(draft.question, Throw) else CardEntry)(ui, draft, done)


def opener(ui: Ui, done: Done) -> Callable[[Draft], object]:
    """For a draft that is not the game's answer, such as a mend's."""
    return lambda draft: ui.open(dialog(ui, draft, done))


class Entering(Turning):
    title = phrase("By hand")

    def __init__(self, ui: Ui, draft: Draft, done: Done) -> None:
        super().__init__(ui)
        self._draft, self._done, self._picture = draft, done, picture(draft.picture)

    @property
    def stale(self) -> bool:
        return self._draft.dropped

    def _add(self, value: Value) -> None:
        if answer := self._draft.add(value):
            self._done(answer)

    def _back(self) -> None:
        if self._draft.place > self._draft.first:
            self._draft.place -= 1
        else:
            self._draft.dropped = True

    def _home(self) -> None:
        self._draft.dropped = True
        self.ui.go_home()

    def back_key(self) -> Key:
        return Key(phrase("Back"), self._back, phrase("Home"), self._home)


class ThrowEntry(Entering):
    @property
    def _die(self) -> str:
        assert isinstance(self._draft.question, Throw)
        return self._draft.question.die

    def size(self) -> int:
        return SIDES[self._die]

    def turn(self, steps: int) -> None:
        values, place = self._draft.values, self._draft.place
        values[place] = (int(values[place]) - 1 + steps) % self.size() + 1

    def keys(self) -> list[Key]:
        draft = self._draft
        label = phrase("Enter") if draft.place == draft.count - 1 else phrase("Next die")
        return [
            Key(label, partial(self._add, draft.values[draft.place])),
            *self.turning_keys(MORE, LESS),
            self.back_key(),
        ]

    def body(self) -> Pieces:
        return Pieces(tuple(self._draft.values), self._die, self._picture, self._draft.place)

    def page(self, labels: tuple[Label, ...]) -> Page:
        self.prompt = phrase("What did {player} throw?", player=self._draft.question.player)
        return super().page(labels)


class CardEntry(Entering):
    """A rank by turning, then a suit by its own button."""

    def __init__(self, ui: Ui, draft: Draft, done: Done) -> None:
        super().__init__(ui, draft, done)
        self._start_card()

    def _start_card(self) -> None:
        guesses = self._draft.values[self._draft.place :]
        self.cursor, self._choosing_suit = cards.RANKS.index(cards.rank(str(guesses[0]))) if guesses else 0, False

    def _stage(self, choosing_suit: bool) -> None:
        self._choosing_suit = choosing_suit

    def _suit(self, suit: str) -> None:
        self._stage(False)
        self._add(cards.RANKS[self.cursor] + suit)
        self._start_card()

    def _back(self) -> None:
        super()._back()
        self._start_card()

    def size(self) -> int:
        return len(cards.RANKS)

    def keys(self) -> list[Key]:
        if self._choosing_suit:
            back = partial(self._stage, False)
            return [
                Key(self.ui.words.say(name).capitalize(), partial(self._suit, suit), phrase("Back"), back)
                for suit, name in cards.SUITS.items()
            ]
        turning = self.turning_keys(phrase("Higher"), phrase("Lower"))
        return [Key(phrase("This rank"), partial(self._stage, True)), *turning, self.back_key()]

    def body(self) -> Pieces:
        place = self._draft.place
        return Pieces((*self._draft.values[:place], cards.RANKS[self.cursor] + "?"), "", self._picture, place)

    def page(self, labels: tuple[Label, ...]) -> Page:
        draft, player = self._draft, self._draft.question.player
        self.prompt = phrase("{player}'s card: which rank?", player=player)
        if self._choosing_suit:
            self.prompt = phrase("{player}'s card: which suit?", player=player)
        if draft.count > 1:
            self.news = phrase("Card {place} of {all}.", place=draft.place + 1, all=draft.count)
        return super().page(labels)
