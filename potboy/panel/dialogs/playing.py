"""The game in play."""

from dataclasses import replace
from functools import partial

from display.page import Label, Page, Scene
from games.engine.actions import Call, Cards, Refused
from games.engine.events import MatchCalled
from games.engine.question import Choice, Lay, Throw
from games.engine.round import LABELS
from games.engine.words import Text, phrase
from potboy.panel.announcer import Announcer
from potboy.panel.dialogs import choosing, mending, rules, seats
from potboy.panel.dialogs.reckoning import Farewell
from potboy.panel.dialogs.widgets import confirm
from potboy.panel.ui import Dialog, Do, Key, Ui
from potboy.play.commands import CloseNight, TakeBack
from potboy.play.draft import Draft
from potboy.play.referee import Referee
from potboy.text import coaching
from potboy.views.table import TableView

BUTTONS = {"stick": 0, "twist": 1, "split": 2, "show": 2, "burn": 3}
THINKING = 1.5  # seconds that the house takes over a call


class Playing(Dialog):
    for_the_game = decides = slow_holds = True

    def __init__(self, ui: Ui, referee: Referee, announcer: Announcer, menu: Do) -> None:
        super().__init__(ui)
        self._referee, self._announcer, self._menu, self._session = referee, announcer, menu, ui.table.session
        night = self._session.night
        view = TableView.of(night)
        self.title, self.prompt = view.title, announcer.prompt
        self._opening = [] if night.in_round or referee.result_up else coaching.opening(night)
        self._scene = view.scene(ui.words, announcer.events, self._session.version)
        self._may_swap = isinstance(night.last.action, Cards) and night.in_round and bool(self._session.swappable(1))
        self._race, self._shown_at = view.race, ui.now
        if night.standing.knock_out == "won":
            self._scene = view.podium(announcer.events, self._session.version)
        self._odds: Text | None = None

    def body(self) -> Scene:
        return self._scene

    def page(self, labels: tuple[Label, ...]) -> Page:
        announcer, words, night = self._announcer, self.ui.words, self._session.night
        renege, news = (
            night.last.renege in announcer.events,
            [announcer.news, *map(words.say, [*self._opening, self._race])],
        )
        if self.ui.table.settings.odds and not (renege or self._referee.result_up):
            self._odds = night.odds() if self._odds is None else self._odds
            news.append(words.in_coin(words.say(self._odds)))
        return replace(
            super().page(labels),
            news=" ".join(filter(None, news)),
            pot=words.say(phrase("Pot {coins}", coins=sum(self._scene.pots.values()))),
            urgent=renege,
            coach=announcer.coach_line,
        )

    def tick(self, now: float) -> None:
        if self._session.night.awaits_the_house and not self._referee.result_up and now - self._shown_at >= THINKING:
            self._session.call_for_the_house()

    def remind(self, what: Text) -> None:
        """Of something seen while a result is up. It takes the prompt's place, so that the result stays in sight."""
        self.prompt = phrase("{what} Press {button} first.", what=what, button=self._go_on().label or phrase("Players"))
        self.ui.say([], self.prompt)

    def keys(self) -> list[Key]:
        ui, referee, question = self.ui, self._referee, self._session.question
        menu = Key(phrase("Menu"), self._menu)
        holds = [
            Key(phrase("Undo"), partial(ui.do, TakeBack())),
            Key(phrase("Mend"), lambda: ui.open(mending.Mending(ui))),
            Key(phrase("Discard"), self._announcer.discard)
            if referee.waiting.first
            else Key(phrase("Rules"), partial(rules.show, ui, self._scene.game)),
            menu,
        ]
        if self._session.night.awaits_the_house and not referee.result_up:
            taps = [Key(why=self.prompt)] * 3 + [menu]
        elif isinstance(question, Choice) and not referee.result_up:
            calls = ("stick", "twist", "show" if "show" in question.labels else "split", "burn")
            taps = [self._call(question, call) for call in calls]
        elif isinstance(question, Throw | Lay) and not referee.result_up:
            idle = Key(why=phrase("there is no call to make. {prompt}", prompt=self.prompt))
            swap = Key(phrase("Swap"), partial(mending.swap, ui)) if self._may_swap else idle
            taps = [idle, swap, Key(phrase("By hand"), lambda: referee.start_draft(Draft(question))), menu]
        else:
            change = Key(phrase("Other game"), partial(choosing.change_game, ui))
            taps = [self._go_on(), Key(phrase("Players"), partial(seats.show, ui)), change, menu]
        return [
            tap if tap is hold else replace(tap, hold_label=hold.label, hold=hold.tap)
            for tap, hold in zip(taps, holds, strict=True)
        ]

    def _go_on(self) -> Key:
        ui, referee = self.ui, self._referee
        if referee.leavers:
            return Key(phrase("Settle up"), lambda: ui.open(Farewell(ui, referee.leavers[0], referee.see_off)))
        if self._session.question:
            fresh = any(isinstance(event, MatchCalled) for event in self._session.night.last.events)
            return Key(phrase("Next match") if fresh else phrase("Next round"), self._announcer.start_round)
        if self._session.night.standing.knock_out == "won":
            return Key(phrase("Finish"), partial(confirm, ui, CloseNight()))
        return Key(why=self._session.night.waiting)

    def _call(self, question: Choice, call: str) -> Key:
        try:
            question.check(Call(call))
        except Refused as refusal:
            return Key(LABELS[call], why=refusal.reason)
        return Key(question.labels[call], partial(self._session.take, Call(call)))
