"""The game in play, and the questions that a reading can raise."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from display.page import Board, Label, Page, Pieces
from games import cards, words
from games.actions import Call, Cards, Refused, Roll, describe
from games.question import Choice, Lay, Question, Throw, WrongCount
from potboy import doubts
from potboy.dialogs import menus
from potboy.dialogs.base import Dialog, Item, Key, Turning, picture
from potboy.dialogs.entry import by_hand
from potboy.dialogs.mending import Mending
from vision.reading import Reading, Request

if TYPE_CHECKING:
    from potboy.table import Table


def wanted(table: "Table") -> Request | None:
    question = table.question
    if isinstance(question, Throw):
        return Request(table.settings.kind(question.die), question.count)
    if isinstance(question, Lay):
        return Request("cards", question.count, question.holding, tuple(question.seen))
    return Request("cards", 0) if isinstance(question, Choice) and "show" in question.labels else None


def as_answer(question: Question, reading: Reading) -> Roll | Cards:
    if isinstance(question, Throw):
        return Roll(tuple(map(int, reading.values)))
    return Cards(tuple(map(str, reading.values)))


class Playing(Dialog):
    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        night, question = table.keeper.current, table.question
        last, game = night.steps[-1], table.keeper.games.get(night.standing.game)
        self.title = game.title if game else night.standing.game
        self.prompt = question.prompt if question else words.sentence(night.waiting)
        pots = night.pots.get(night.standing.game, {})
        self._pot, self._result = f"Pot {sum(pots.values())}", bool(last.result or night.view.renege)
        thrown = next(
            (
                step
                for step in reversed(night.steps)
                if step.die or (step.standing and step is not last) or not step.player
            ),
            last,
        )
        thrown = thrown if thrown is last or not thrown.standing else last
        self._board = Board(
            deepcopy(night.view),
            tuple((name, night.purses[name]) for name in night.standing.players),
            dict(pots),
            question.player if question else "",
            thrown.action.values if isinstance(thrown.action, Roll) else (),
            thrown.die,
        )
        self._odds = ""
        if isinstance(question, Throw | Choice) and question.odds:
            with suppress(Exception):  # a house game's faulty odds are not worth stopping for
                self._odds = str(question.odds())

    def body(self) -> Board:
        return self._board

    def page(self, labels: tuple[Label, ...]) -> Page:
        table = self.table
        news = f"{table.news} {self._odds}" if table.odds and not self._result else table.news
        return Page(self.title, self._board, labels, self.prompt, news, pot=self._pot, urgent=self._result)

    def keys(self) -> list[Key]:
        table, question = self.table, self.table.question
        menu = partial(menus.night_menu, table)
        if isinstance(question, Choice):
            calls = ("stick", "twist", "show" if "show" in question.labels else "split", "burn")
            taps = [self._call(question, call) for call in calls]
        else:
            why = f"there is no call to make. {self.prompt.rstrip('.')}"
            enter = partial(by_hand, table, question, table.play) if question else None
            taps = [Key(why=why), Key(why=why), Key("By hand", enter, why=why), Key("Menu", menu)]
        holds: tuple[Item, ...] = (
            ("Undo", table.undo),
            ("Mend", lambda: table.open(Mending(table))),
            ("Rules", partial(menus.rules, table, table.keeper.current.standing.game)),
            ("Menu", menu),
        )
        return [
            key if key.label == label else replace(key, hold_label=label, hold=hold)
            for key, (label, hold) in zip(taps, holds, strict=True)
        ]

    def _call(self, question: Choice, call: str) -> Key:
        try:
            question.check(Call(call))
        except Refused as refusal:
            return Key(call.capitalize(), why=str(refusal))
        return Key(question.labels[call], partial(self.table.play, Call(call)))

    def want(self) -> Request | None:
        return wanted(self.table)

    def see(self, reading: Reading) -> None:
        table, question = self.table, self.table.question
        if not isinstance(question, Throw | Lay):
            table.warn(f"That throw was not counted. {self.prompt}")
        elif isinstance(question, Lay) and question.count == 1 and len(reading.values) > 1 and reading.sure:
            table.open(Whose(table, question, reading))
        elif (
            reading.sure
            and isinstance(question, Throw)
            and question.die == "d13"
            and max(map(int, reading.values)) > 13
        ):
            table.warn("Over 13: throw again.")
        else:
            offer(table, question, reading)


def offer(table: "Table", question: Question, reading: Reading) -> None:
    """Plays a sure reading. Anything else, and anything that the game refuses, is put to the players."""
    why = doubts.note(reading)
    try:
        if reading.sure:
            table.play(as_answer(question, reading), reading)
            return
    except Refused as refusal:
        why = str(refusal) if isinstance(refusal, WrongCount) else words.sentence(str(refusal))
    table.open(Asking(table, question, reading, why))


class Asking(Dialog):
    """The camera's picture and its best guess."""

    title = "Is this right?"

    def __init__(self, table: "Table", question: Question, reading: Reading, why: str) -> None:
        super().__init__(table)
        self._question, self._reading, self._answer = question, reading, as_answer(question, reading)
        self._die, self._why, self._yes = question.die if isinstance(question, Throw) else "", "", "Yes"
        try:
            question.check(self._answer)
        except WrongCount:
            self._answer, self._yes = Cards(tuple(map(str, reading.values)), recount=True), "Count it"
        except Refused as refusal:
            self._why = str(refusal)
        self._body = Pieces(reading.values, self._die, picture(reading.picture))
        self.news = why
        self.prompt = (
            question.prompt
            if self._why
            else "Count this hand?"
            if self._yes != "Yes"
            else "Is this the hand?"
            if len(reading.values) > 2
            else f"Is it {describe(self._answer, self._die)}?"
        )
        table.say([self.news], self.prompt)

    def body(self) -> Pieces:
        return self._body

    def _take(self, answer: Roll | Cards | Call) -> None:
        self.table.play(answer, self._reading, asked=True)

    def keys(self) -> list[Key]:
        return [
            Key(self._yes, None if self._why else partial(self._take, self._answer), why=self._why),
            Key(why="is it right? If not, enter it by hand"),
            Key(
                "By hand",
                partial(by_hand, self.table, self._question, self._take, self._reading.values, self._body.picture),
            ),
            Key("Discard", self.table.back),
        ]

    def want(self) -> Request | None:
        return wanted(self.table)

    def see(self, reading: Reading) -> None:
        """A spoilt throw may be thrown again, and a hand laid afresh. Any other reading may be the next player's."""
        if self._reading.spoilt or (isinstance(self._question, Lay) and self._question.count > 1):
            self.table.back()
            self.table.dialog.see(reading)
        else:
            self.table.warn("That was not counted: first say whether this is right.")


class Whose(Turning):
    """Several cards landed together."""

    title = "Who played which?"

    def __init__(self, table: "Table", question: Lay, reading: Reading) -> None:
        super().__init__(table)
        self._reading, self._picture = reading, picture(reading.picture)
        self.prompt = f"Which is {question.player}'s card?"
        table.say([], self.prompt)

    def size(self) -> int:
        return len(self._reading.values)

    def body(self) -> Pieces:
        return Pieces(self._reading.values, "", self._picture, self.cursor)

    def _choose(self) -> None:
        table, card = self.table, str(self._reading.values[self.cursor])
        table.play(Cards((card,)), replace(self._reading, values=(card,), detections=()))
        rest = tuple(value for value in self._reading.values if value != card)
        if table.keeper.current.in_round and isinstance(table.question, Lay) and table.question.count == 1:
            table.dialog.see(replace(self._reading, values=rest, detections=()))
        else:
            table.warn(f"{table.news} The {words.listed(cards.spoken(str(c)) for c in rest)} did not count.")

    def keys(self) -> list[Key]:
        return [Key("This one", self._choose), *self.turning_keys(), Key("Discard", self.table.back)]
