"""The game in play, and the questions that a reading can raise."""

from dataclasses import replace
from functools import partial

from display.page import Label, Page, Pieces, Scene
from games.actions import Answer, Call, Cards, Refused, Roll
from games.night import Night
from games.question import Choice, Lay, Question, Throw, WrongCount
from games.round import LABELS, GameFault
from games.words import Text, phrase
from potboy import wording
from potboy.judging import Accept, Apportion, Confirm, NotAwaited, ThrowAgain, judge
from potboy.panel import menus, party
from potboy.panel.entry import by_hand
from potboy.panel.mending import Mending
from potboy.panel.panel import Dialog, Key, Panel
from potboy.panel.widgets import Turning, picture
from vision.reading import Reading, Request

BUTTONS = {"stick": 0, "twist": 1, "split": 2, "show": 2, "burn": 3}


def scene(night: Night, words: wording.Wording) -> Scene:
    thrown = next((step for step in reversed(night.steps) if step.die and not step.standing), night.last)
    places = {name: replace(place, note=words.say(place.note)) for name, place in night.board.places.items()}
    return Scene(
        replace(night.board, places=places),
        tuple((name, night.purses[name]) for name in night.standing.players),
        dict(night.pots.get(night.standing.game, {})),
        night.question.player if night.question else "",
        thrown.action.values if isinstance(thrown.action, Roll) else (),
        thrown.die,
        night.last.events,
    )


class AtPlay(Dialog):
    """While one of these is open, the camera looks for what the game awaits."""

    for_the_game = True

    def request(self) -> Request | None:
        question = self.panel.session.question
        if isinstance(question, Throw):
            return Request(self.panel.settings.kind(question.die), question.count)
        if isinstance(question, Lay):
            return Request("cards", question.count, question.holding, tuple(question.seen))
        return Request("cards", 0) if isinstance(question, Choice) and "show" in question.labels else None


class Playing(AtPlay):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        night, question = panel.session.night, panel.session.question
        game = panel.session.games.get(night.standing.game)
        self.title = game.title if game else night.standing.game
        self.prompt = question.prompt if question else panel.words.sentence(night.waiting)
        self._scene, self._urgent = scene(night, panel.words), bool(night.last.results or night.last.renege)
        self._odds: Text | None = None

    def body(self) -> Scene:
        return self._scene

    def page(self, labels: tuple[Label, ...]) -> Page:
        panel, say = self.panel, self.panel.words.say
        news = panel.news
        if panel.odds and not self._urgent:
            self._odds = panel.session.night.odds() if self._odds is None else self._odds
            news = f"{news} {panel.words.in_coin(say(self._odds))}"
        pot = say(phrase("Pot {coins}", coins=sum(self._scene.pots.values())))
        return replace(super().page(labels), news=news, pot=pot, urgent=self._urgent)

    def keys(self) -> list[Key]:
        panel, question = self.panel, self.panel.session.question
        menu = Key(phrase("Menu"), partial(menus.night_menu, panel))
        holds = [
            Key(phrase("Undo"), panel.undo),
            Key(phrase("Mend"), lambda: panel.open(Mending(panel))),
            Key(phrase("Rules"), partial(party.rules, panel, panel.session.night.standing.game)),
            menu,
        ]
        if isinstance(question, Choice):
            calls = ("stick", "twist", "show" if "show" in question.labels else "split", "burn")
            taps = [self._call(question, call) for call in calls]
        else:
            why = phrase("there is no call to make. {prompt}", prompt=self.prompt)
            enter = partial(by_hand, panel, question, panel.play) if question else None
            taps = [Key(why=why), Key(why=why), Key(phrase("By hand"), enter, why=why), menu]
        return [
            tap if tap is hold else replace(tap, hold_label=hold.label, hold=hold.tap)
            for tap, hold in zip(taps, holds, strict=True)
        ]

    def _call(self, question: Choice, call: str) -> Key:
        try:
            question.check(Call(call))
        except Refused as refusal:
            return Key(LABELS[call], why=refusal.reason)
        return Key(question.labels[call], partial(self.panel.play, Call(call)))

    def see(self, reading: Reading) -> None:
        panel, question = self.panel, self.panel.session.question
        verdict = judge(question, reading)
        if isinstance(verdict, Accept):
            try:
                return panel.play(verdict.answer, reading)
            except GameFault as fault:
                verdict = Confirm(None, fault)
        if isinstance(verdict, ThrowAgain):
            return panel.warn(phrase("Over {sides}: throw again.", sides=verdict.sides))
        if isinstance(verdict, NotAwaited) or question is None:
            return panel.warn(phrase("That throw was not counted. {prompt}", prompt=self.prompt))
        if isinstance(verdict, Apportion):
            return panel.open(Apportioning(panel, question, reading))
        return panel.open(Asking(panel, question, reading, verdict))


class Asking(AtPlay):
    """The camera's picture and its best guess."""

    title = phrase("Is this right?")

    def __init__(self, panel: Panel, question: Question, reading: Reading, verdict: Confirm) -> None:
        super().__init__(panel)
        self._question, self._reading, self._verdict = question, reading, verdict
        die, refusal = question.die if isinstance(question, Throw) else "", verdict.refusal
        self._body = Pieces(reading.values, die, picture(reading.picture))
        self._recount = isinstance(refusal, WrongCount)
        self.news = panel.words.sentence(refusal.reason) if refusal and reading.sure else wording.doubt(reading)
        if verdict.answer is None:
            self.prompt = question.prompt
        elif self._recount:
            self.prompt = phrase("Count this hand?")
        elif len(reading.values) > 2 and not die:
            self.prompt = phrase("Is this the hand?")
        else:
            self.prompt = phrase("Is it {guess}?", guess=wording.pieces(reading.values, die))
        panel.say([self.news], self.prompt)

    def body(self) -> Pieces:
        return self._body

    def _take(self, answer: Answer) -> None:
        self.panel.play(answer, self._reading, confirmed=True)

    def keys(self) -> list[Key]:
        answer, refusal = self._verdict.answer, self._verdict.refusal
        enter = partial(by_hand, self.panel, self._question, self._take, self._reading.values, self._body.picture)
        return [
            Key(
                phrase("Count it") if self._recount else phrase("Yes"),
                partial(self._take, answer) if answer else None,
                why=refusal.reason if refusal else "",
            ),
            Key(why=phrase("is it right? If not, enter it by hand")),
            Key(phrase("By hand"), enter),
            Key(phrase("Discard"), self.panel.back),
        ]

    def see(self, reading: Reading) -> None:
        """A spoilt throw may be thrown again, and a hand laid afresh. Any other reading may be the next player's."""
        if self._reading.spoilt or (isinstance(self._question, Lay) and self._question.count > 1):
            self.panel.back()
            self.panel.dialog.see(reading)
        else:
            self.panel.warn(phrase("That was not counted: first say whether this is right."))


class Apportioning(Turning):
    """Several cards landed together."""

    title = phrase("Who played which?")

    def __init__(self, panel: Panel, question: Question, reading: Reading) -> None:
        super().__init__(panel)
        self._reading, self._picture = reading, picture(reading.picture)
        self.prompt = phrase("Which is {player}'s card?", player=question.player)
        panel.say([], self.prompt)

    def size(self) -> int:
        return len(self._reading.values)

    def body(self) -> Pieces:
        return Pieces(self._reading.values, "", self._picture, self.cursor)

    def _choose(self) -> None:
        panel, card = self.panel, str(self._reading.values[self.cursor])
        panel.play(Cards((card,)), replace(self._reading, values=(card,), detections=()))
        rest, question = tuple(value for value in self._reading.values if value != card), panel.session.question
        if panel.session.night.in_round and isinstance(question, Lay) and question.count == 1:
            panel.dialog.see(replace(self._reading, values=rest, detections=()))
        else:
            panel.warn(phrase("{news} The {cards} did not count.", news=panel.news, cards=wording.pieces(rest)))

    def keys(self) -> list[Key]:
        return [Key(phrase("This one"), self._choose), *self.turning_keys(), Key(phrase("Discard"), self.panel.back)]
