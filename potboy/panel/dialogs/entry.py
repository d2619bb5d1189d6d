"""Entering a throw, a card or a hand with the four buttons, or with a finger."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from display.page import Label, Page, Pieces
from games.engine import cards
from games.engine.actions import SIDES, Answer, face
from games.engine.question import Lay, Throw
from games.engine.words import Text, phrase
from potboy.panel.dialogs.picker import Picker
from potboy.panel.dialogs.widgets import Number, picture
from potboy.panel.ui import Dialog, Key, Ui
from potboy.play.draft import Draft
from potboy.text import wording
from vision.labels import Array
from vision.reading import Value

Done = Callable[[Answer], object]


def begin(ui: Ui, question: Throw | Lay, done: Done, guess: tuple[Value, ...] = (), photo: Array | None = None) -> None:
    """For an answer that is not the game's next, such as a mend's."""
    ui.open(Entering(ui, Draft(question, guess, photo), done))


class Entering(Dialog):
    """A die, or a card's suit and then its rank. The last press of the last piece gives the answer."""

    title = phrase("By hand")

    def __init__(self, ui: Ui, draft: Draft, done: Done) -> None:
        super().__init__(ui)
        self._draft, self._done, self._picture = draft, done, picture(draft.picture)
        self._die = draft.question.die if isinstance(draft.question, Throw) else ""
        self._start_piece()

    @property
    def stale(self) -> bool:
        return self._draft.dropped

    def _start_piece(self) -> None:
        self._suit, say = "", self.ui.words.say
        labels: Mapping[Value, Text]
        if self._die:
            labels = {value: say(face(self._die, value)).capitalize() for value in range(1, SIDES[self._die] + 1)}
        else:
            labels = {suit: say(name).capitalize() for suit, name in cards.SUITS.items()}
        self._picker = Picker(labels, self._add if self._die else self._choose_suit)

    def _choose_suit(self, suit: Value) -> None:
        self._suit = str(suit)
        self._picker = Picker({rank + self._suit: rank for rank in cards.RANKS}, self._add)

    def _add(self, value: Value) -> None:
        self._start_piece()
        if answer := self._draft.add(value):
            self._done(answer)

    @property
    def _begun(self) -> bool:
        return self._picker.begun or bool(self._suit) or self._draft.place > self._draft.first

    def _back(self) -> None:
        if self._picker.begun:
            self._picker.widen()
        elif self._begun:
            self._draft.place -= not self._suit
            self._start_piece()
        else:
            self._draft.dropped = True

    def _resize(self, sizes: range) -> None:
        ahead = [size for size in sizes if size > self._draft.place][:12]
        self.ui.open(Number(self.ui, phrase("How many cards?"), ahead, self._draft.count, self._draft.resize))

    def _holds(self) -> list[Key]:
        draft, question = self._draft, self._draft.question
        guess = draft.values[draft.place :]
        keep = Key(phrase("As it is"), partial(self._add, guess[0])) if guess else Key()
        sizes = question.sizes if isinstance(question, Lay) else None
        resize = Key(phrase("How many"), partial(self._resize, sizes)) if sizes else Key()
        return [Key(phrase("Back"), self._back), keep, resize, Key(phrase("Cancel"), draft.drop)]

    def keys(self) -> list[Key]:
        pairs = zip(self._picker.keys(), self._holds(), strict=True)
        return [replace(tap, hold_label=hold.label, hold=hold.tap) for tap, hold in pairs]

    def pad(self) -> Sequence[Key]:
        return self._picker.pad()

    def body(self) -> Pieces:
        draft = self._draft
        shown = [*draft.values[: draft.count], *["?"] * (draft.place >= len(draft.values))]
        return Pieces(tuple(shown), self._die, self._picture, draft.place)

    def _question(self) -> Text:
        question = self._draft.question
        if isinstance(question, Throw):
            return phrase("What did {player} throw?", player=question.hand or question.player)
        if self._suit:
            return phrase("{player}'s card: which of the {suit}?", player=question.player, suit=cards.SUITS[self._suit])
        return phrase("{player}'s card: which suit?", player=question.player)

    def page(self, labels: tuple[Label, ...]) -> Page:
        draft, self.prompt = self._draft, self._question()
        if draft.count > 1 and not self._die:
            self.news = phrase("Card {place} of {all}.", place=draft.place + 1, all=draft.count)
        return super().page(labels)


class EnteringInPlay(Entering):
    """The game's own screen, with values on the buttons. Its holds work as ever, until a piece is begun."""

    for_the_game = decides = slow_holds = True

    def _holds(self) -> list[Key]:
        own = super()._holds()
        if self._begun:
            return own
        undo, mend, _, menu = (Key(key.hold_label or key.label, key.hold or key.tap) for key in self.ui.home.keys())
        return [undo, mend, own[2] if own[2].tap else own[3], menu]

    def page(self, labels: tuple[Label, ...]) -> Page:
        own, game, draft = super().page(labels), self.ui.home.page(labels), self._draft
        if not self._begun:
            return replace(game, pad=own.pad)
        so_far = self.ui.words.sentence(wording.pieces(draft.values[: draft.place], self._die)) if draft.place else ""
        return replace(game, pad=own.pad, prompt=own.prompt, news=f"{so_far} {own.news}".strip(), coach="")
