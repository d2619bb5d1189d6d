"""The game in play."""

from dataclasses import replace
from functools import partial

from display.page import Label, Page, Scene
from games.engine.actions import Call, Refused
from games.engine.question import Choice
from games.engine.round import LABELS
from games.engine.words import Text, phrase
from potboy.panel import scenes
from potboy.panel.dialogs import asking, choosing, menus, reckoning, rules, seats
from potboy.panel.dialogs.entry import by_hand
from potboy.panel.dialogs.mending import Mending
from potboy.panel.panel import Dialog, Key, Panel
from potboy.play import guest_names
from potboy.text import coaching, wording

BUTTONS = {"stick": 0, "twist": 1, "split": 2, "show": 2, "burn": 3}


class Playing(Dialog):
    for_the_game = decides = slow_holds = True

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        night = panel.session.night
        self.title = night.game.name if night.game else night.standing.game
        self._opening = [] if night.in_round or panel.result_up else coaching.opening(night)
        self._scene = scenes.scene(
            panel, panel.events, guest_names.emblems(night.standing), lambda name: wording.POTS.get(name, name)
        )
        self._odds: Text | None = None
        self.prompt = panel.prompt

    def body(self) -> Scene:
        return self._scene

    def page(self, labels: tuple[Label, ...]) -> Page:
        panel, say, night = self.panel, self.panel.words.say, self.panel.session.night
        renege, news = night.last.renege in panel.events, [panel.news, *map(say, self._opening)]
        if panel.odds and not (renege or panel.result_up):
            self._odds = night.odds() if self._odds is None else self._odds
            news.append(panel.words.in_coin(say(self._odds)))
        return replace(
            super().page(labels),
            news=" ".join(filter(None, news)),
            pot=say(phrase("Pot {coins}", coins=sum(self._scene.pots.values()))),
            urgent=renege,
            coach=panel.words.in_coin(say(panel.coach_line)),
            preview=panel.camera.preview,
        )

    def not_counted(self, what: Text) -> None:
        """It is told in place of the prompt, so that the result stays up."""
        self.prompt = phrase("{what} Press {button} first.", what=what, button=self._go_on().label or phrase("Players"))
        self.panel.say([], self.prompt)

    def attend(self) -> bool:
        panel, question, first = self.panel, self.panel.session.question, self.panel.waiting.first
        if panel.leavers and not (panel.result_up and panel.session.night.last.results):
            reckoning.see_off(panel, panel.leavers[0])
        elif first and question and not isinstance(question, Choice):
            asking.offer(panel, question, first)
        else:
            return False
        return True

    def keys(self) -> list[Key]:
        panel, question = self.panel, self.panel.session.question
        menu = Key(phrase("Menu"), partial(menus.night_menu, panel))
        holds = [
            Key(phrase("Undo"), panel.undo),
            Key(phrase("Mend"), lambda: panel.open(Mending(panel))),
            Key(phrase("Discard"), panel.discard)
            if panel.waiting.first
            else Key(phrase("Rules"), partial(rules.show, panel, panel.session.night.standing.game)),
            menu,
        ]
        if panel.result_up or question is None:
            change = Key(phrase("Other game"), partial(choosing.change_game, panel))
            taps = [self._go_on(), Key(phrase("Players"), partial(seats.show, panel)), change, menu]
        elif isinstance(question, Choice):
            calls = ("stick", "twist", "show" if "show" in question.labels else "split", "burn")
            taps = [self._call(question, call) for call in calls]
        else:
            why = phrase("there is no call to make. {prompt}", prompt=self.prompt)
            enter = partial(by_hand, panel, question, panel.play)
            taps = [Key(why=why), Key(why=why), Key(phrase("By hand"), enter), menu]
        return [
            tap if tap is hold else replace(tap, hold_label=hold.label, hold=hold.tap)
            for tap, hold in zip(taps, holds, strict=True)
        ]

    def _go_on(self) -> Key:
        panel = self.panel
        if panel.leavers:
            return Key(phrase("Settle up"), partial(reckoning.see_off, panel, panel.leavers[0]))
        if panel.session.question:
            return Key(phrase("Next round"), panel.start_round)
        return Key(why=panel.session.night.waiting)

    def _call(self, question: Choice, call: str) -> Key:
        try:
            question.check(Call(call))
        except Refused as refusal:
            return Key(LABELS[call], why=refusal.reason)
        return Key(question.labels[call], partial(self.panel.play, Call(call)))
