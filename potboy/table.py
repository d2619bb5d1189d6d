"""The table: presses and readings in, a page and speech out. One thread owns it, and it touches no device."""

from dataclasses import replace
from typing import Protocol

from display.page import Label, Page
from display.voice import CHIME
from games import words
from games.actions import Action, Answer, Call, Cards, Choose, Open, Refused, Roll, Void, describe
from games.night import Step
from games.question import Question
from potboy import ledger
from potboy.dialogs.base import Dialog
from potboy.dialogs.home import home
from potboy.eye import Eye, Orders, Seen
from potboy.keeper import Keeper
from potboy.pupil import Pupil
from potboy.settings import Settings
from vision import images
from vision.reading import Reading, Request
from vision.rig import Area

NOTICE = 12.0  # seconds for which a message covers the news, unless a press clears it


class Speaker(Protocol):
    def say(self, news: list[str], prompt: str = "") -> None: ...

    def hush(self) -> None: ...


class Table:
    def __init__(
        self, keeper: Keeper, eye: Eye, pupil: Pupil, settings: Settings, voice: Speaker | None = None
    ) -> None:
        self.keeper, self.eye, self.pupil, self.settings, self._voice = keeper, eye, pupil, settings, voice
        self.screen = 0  # changes whenever the buttons' meanings may have
        self.asked = 0  # changes with every new question
        self.news, self.leaving = "", ""  # `leaving` becomes "quit" or "power off"
        self.muted, self.odds = keeper.note("muted", False), keeper.note("odds", settings.odds)
        self.area: Area = tuple(keeper.note("area", (0, 0, 1, 1)))
        self._notice, self._notice_until, self._now, self._troubles = "", 0.0, 0.0, {""}
        self._dialogs: list[Dialog] = []
        self.go_home()
        self.tick(0)

    @property
    def dialog(self) -> Dialog:
        return self._dialogs[-1]

    @property
    def question(self) -> Question | None:
        return self.keeper.night.question if self.keeper.night else None

    def open(self, dialog: Dialog) -> None:
        self._dialogs.append(dialog)
        self.screen += 1

    def back(self) -> None:
        if len(self._dialogs) > 1:
            self._dialogs.pop()
            self.screen += 1

    def go_home(self) -> None:
        self._dialogs = [home(self)]
        self.screen += 1

    def press(self, button: int, held: bool = False, screen: int | None = None) -> None:
        """`screen` is what it was when the button went down: a press meant for an earlier one does nothing."""
        self._notice = ""
        try:
            if screen not in (None, self.screen):
                raise Refused("the game moved on during that press: press again")
            key = self.dialog.keys()[button]
            action = key.hold if held and key.hold else key.tap
            if action is None:
                raise Refused(key.why)
            action()
        except Refused as refusal:
            self.warn(words.sentence(str(refusal)))
        self._instruct()

    def see(self, event: Seen | str) -> None:
        if isinstance(event, str):
            self.warn(event)
        elif event.tag == self.asked:
            self.dialog.see(event.reading)
        self._instruct()

    def tick(self, now: float) -> None:
        self._now = now
        for trouble in {self.keeper.trouble, self.pupil.trouble} - self._troubles:
            self._troubles.add(trouble)
            self.warn(trouble)
        self.dialog.tick(now)
        self._instruct()

    def _instruct(self) -> None:
        want = self.dialog.want() or Request(self.eye.orders.want.kind, 0)
        self.eye.orders = Orders(want, self.asked, self.area)

    def page(self) -> Page:
        dialog, notice = self.dialog, self._notice if self._now < self._notice_until else ""
        labels = tuple(Label(key.label, key.hold_label, key.tap is not None) for key in dialog.keys())
        page = dialog.page(labels)
        unsaved = self.keeper.trouble and self.keeper.journal.path is None
        return replace(
            page,
            news=self.settings.in_coin(notice or page.news),
            urgent=bool(notice) or page.urgent,
            camera="Not saving! " * bool(unsaved) + self.eye.state.capitalize(),
        )

    def warn(self, text: str) -> None:
        self._notice, self._notice_until = text, self._now + NOTICE
        self.say([], text)

    def say(self, news: list[str], prompt: str = "") -> None:
        if self._voice and not self.muted:
            self._voice.say([self.settings.in_coin(line) for line in news], prompt)

    def hush(self) -> None:
        if self._voice:
            self._voice.hush()

    def begin(self, opening: Open, choice: Choose) -> None:
        self._announce(self.keeper.open(opening, choice))
        self._remember_party()

    def play(self, action: Action, reading: Reading | None = None, asked: bool = False) -> None:
        """Takes an action, or raises Refused. `asked` says that the players confirmed or corrected the reading."""
        picture = images.encode(reading.picture) if reading and reading.picture is not None else None
        kind = self.eye.orders.want.kind
        entry = self.keeper.apply(action, picture)
        if reading and isinstance(action, Roll | Cards):
            self.pupil.remember(entry.origin, kind, reading)
            if asked:
                self.pupil.learn(entry.origin, action.values)
        if isinstance(action, Void):
            self.hush()
        if not isinstance(action, Roll | Cards | Call):
            self._remember_party()
        self._announce(entry.step)

    def undo(self) -> None:
        entry = self.keeper.undo()
        self.pupil.unlearn(entry.origin)
        self.hush()
        self._moved_on([f"Taken back: {ledger.told(entry.step)}."])

    def amend(self, back: int, answer: Answer | None, insert: bool = False) -> None:
        origin = self.keeper.recent(back)[-1].origin
        dropped = self.keeper.amend(back, answer, insert)
        if not insert:
            self.pupil.learn(origin, answer.values if isinstance(answer, Roll | Cards) else ())
        self.hush()
        lost = [f"{words.count(dropped, 'later input')} no longer fitted."] * bool(dropped)
        self._moved_on(["Put right.", *lost, *self.keeper.current.steps[-1].said])

    def _announce(self, step: Step) -> None:
        action, night = step.action, self.keeper.current
        called = [words.sentence(describe(action, step.die))] if isinstance(action, Roll | Cards) else []
        sweep = night.view.may_sweep and isinstance(action, Cards)
        if sweep:
            self.say([CHIME])
        self._moved_on([*called, *step.said])
        # The pieces are drawn, so words are spent on them only when nothing else was said.
        said = [line for line in step.said if not step.result or line in step.result or night.view.renege]
        self.news = " ".join(said or called) + " Sweep the cards." * (sweep and not step.result)

    def _moved_on(self, news: list[str]) -> None:
        self.news, self._notice = " ".join(news), ""
        self.asked += 1
        self.go_home()
        self.say(news, self.question.prompt if self.question else "")

    def _remember_party(self) -> None:
        now = self.keeper.current.standing
        self.keeper.set_note("names", list(dict.fromkeys([*now.seats, *self.keeper.note("names", [])]))[:40])
        self.keeper.set_note(
            "party",
            {"players": now.players, "buy_in": now.buy_in, "game": now.game, "stake": now.stake, "rules": now.rules},
        )
