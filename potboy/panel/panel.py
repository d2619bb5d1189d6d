"""The panel: presses and observations in, a page and speech out. A client of the session; it touches no device."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum, auto
from math import inf
from typing import Protocol

from display import lettering
from display.page import Body, Label, Page
from display.voice import CHIME
from games.actions import Answer, Cards, Refused, Roll, Seat, Void
from games.words import Text, listed, phrase, plural
from potboy import wording
from potboy.appliance import Appliance
from potboy.camera_worker import CameraWorker
from potboy.errors import PotboyError
from potboy.inbox import Callback, Notice, Observation, Order
from potboy.session import Begin, Change, Input, Mend, Session, Undo
from potboy.settings import Settings
from potboy.store.taught import TaughtStore
from vision import images
from vision.reading import Reading, Request
from vision.rig import Area

NOTICE = 12.0  # seconds for which a message covers the news, unless a press clears it
REMEMBERED_NAMES = 40
Do = Callable[[], object]
log = logging.getLogger(__name__)


class Speaker(Protocol):
    def say(self, news: list[str], prompt: str = "") -> None: ...

    def hush(self) -> None: ...


class Leaving(Enum):
    QUIT = auto()
    POWER_OFF = auto()
    CONSOLE = auto()


@dataclass(frozen=True)
class Key:
    """One value gives a button both its label and its effect. With no `hold`, a long press is a tap."""

    label: Text = ""
    tap: Do | None = None
    hold_label: Text = ""
    hold: Do | None = None
    why: Text = phrase("that button does nothing here")


class Dialog:
    title: Text = ""
    prompt: Text = ""
    news: Text = ""
    for_the_game = False  # what the camera sees while this is open answers the game's question

    def __init__(self, panel: "Panel") -> None:
        self.panel = panel

    def keys(self) -> Sequence[Key]:
        raise NotImplementedError

    def body(self) -> Body:
        raise NotImplementedError

    def page(self, labels: tuple[Label, ...]) -> Page:
        say = self.panel.words.say
        return Page(say(self.title), self.body(), labels, say(self.prompt), say(self.news))

    def request(self) -> Request | None:
        """What the camera should look for. With None it only keeps track."""
        return None

    def see(self, reading: Reading) -> None:
        self.panel.warn(phrase("That was not counted: finish with this screen first."))

    def tick(self, now: float) -> None:
        """Called many times a second."""

    def back_key(self) -> Key:
        return Key(phrase("Back"), self.panel.back, phrase("Home"), self.panel.go_home)


@dataclass(frozen=True)
class Homes:
    """The dialog that the panel comes back to, and one that cannot fail, for when that one does."""

    usual: Callable[["Panel"], Dialog]
    failsafe: Callable[["Panel"], Dialog]


class Panel:
    def __init__(
        self,
        session: Session,
        camera: CameraWorker,
        taught: TaughtStore,
        settings: Settings,
        homes: Homes,
        voice: Speaker | None = None,
    ) -> None:
        self.session, self.camera, self.taught, self.settings = session, camera, taught, settings
        self._homes, self._voice, self.appliance = homes, voice, Appliance()
        self.screen = 0  # changes whenever the buttons' meanings may have
        self.news = ""
        self.leaving: Leaving | None = None
        self.muted, self.odds = session.journal.note("muted", False), session.journal.note("odds", settings.odds)
        self.area: Area = tuple(session.journal.note("area", (0, 0, 1, 1)))
        self._notice, self._notice_until, self._now, self._taught_trouble = "", 0.0, 0.0, ""
        self._version = session.version
        self._seeing, self._interruptions = False, 0  # changes to the night that did not come from the camera
        self._purpose: object = None
        self._dialogs: list[Dialog] = []
        session.listeners.append(self._announce)
        self.go_home()
        self._check_names()
        self.tick(0)

    @property
    def words(self) -> wording.Wording:
        return self.settings.wording

    # Dialogs

    @property
    def dialog(self) -> Dialog:
        return self._dialogs[-1]

    @property
    def at_home(self) -> bool:
        return len(self._dialogs) == 1

    def open(self, dialog: Dialog) -> None:
        self._dialogs.append(dialog)
        self.screen += 1

    def back(self) -> None:
        if not self.at_home:
            self._dialogs.pop()
            self.screen += 1

    def go_home(self) -> None:
        try:
            self._dialogs = [self._homes.usual(self)]
        except Exception:
            log.exception("the home screen failed")
            self._dialogs = [self._homes.failsafe(self)]
        self.screen, self._version = self.screen + 1, self.session.version

    @contextmanager
    def guard(self, showing: bool = False) -> Iterator[None]:
        """Around whatever a dialog does. A refusal is told, and a fault is logged and leads back to the game.

        `showing` marks work that is done unasked, and so would only fail again.
        """
        try:
            yield
        except Exception as error:
            if isinstance(error, PotboyError) and not showing:
                self.warn(self.words.sentence(wording.cause(error)))
                return
            log.exception("%s failed", type(self.dialog).__name__)
            if showing and self.at_home:
                self._dialogs = [self._homes.failsafe(self)]
                self.screen += 1
            else:
                self.go_home()
            self.warn(phrase("Something went wrong with that screen. The game is safe."))

    # What the main loop calls

    def press(self, button: int, held: bool = False, screen: int | None = None) -> None:
        """`screen` is what it was when the button went down: a press meant for an earlier one does nothing."""
        self._notice = ""
        with self.guard():
            if screen not in (None, self.screen):
                raise Refused(phrase("the game moved on during that press: press again"))
            key = self.dialog.keys()[button]
            action = key.hold if held and key.hold else key.tap
            if action is None:
                raise Refused(key.why)
            action()
        self._instruct()

    def receive(self, message: Observation | Notice | Callback) -> None:
        with self.guard():
            if isinstance(message, Notice):
                self.warn(message.text)
            elif isinstance(message, Callback):
                message.run()
            else:
                self._see(message)
        self._instruct()

    def _see(self, observation: Observation) -> None:
        self._instruct()
        if observation.order.number != self.camera.order.number:
            raise Refused(phrase("that was not counted: it came as the table was moving on"))
        self._seeing = True
        try:
            self.dialog.see(observation.reading)
        finally:
            self._seeing = False

    def tick(self, now: float) -> None:
        self._now = now
        with self.guard():
            self._tend(now)
        with self.guard(showing=True):
            self.dialog.tick(now)
        self._instruct()

    def _tend(self, now: float) -> None:
        troubles = [self.words.report(report) for report in self.session.tend(now)]
        if self.session.version != self._version:  # the journal was healed, and the night with it
            self._interruptions += 1
            self.go_home()
        if self.taught.trouble != self._taught_trouble:
            self._taught_trouble = self.taught.trouble
            troubles += filter(None, [self.taught.trouble])
        if troubles:
            log.warning("%s", " ".join(troubles))
            self.warn(" ".join(troubles), lasting=True)

    def _instruct(self) -> None:
        """Readings in a row answer questions in a row. Anything else between them makes the later one stale."""
        order, request = self.camera.order, None
        with self.guard(showing=True):
            request = self.dialog.request()
        request = request or Request(order.request.kind, 0)
        purpose = self.dialog.for_the_game or self.dialog, request.kind, request.count, self._interruptions
        number, self._purpose = order.number + (purpose != self._purpose), purpose
        self.camera.order = Order(number, request, self.area, self.session.version)

    def page(self) -> Page:
        for _ in range(2):  # a dialog may fail, and then the home screen too
            with self.guard(showing=True):
                return self._page()
        return self._page()

    def _page(self) -> Page:
        dialog, say, notice = self.dialog, self.words.say, self._notice if self._now < self._notice_until else ""
        page = dialog.page(
            tuple(Label(say(key.label), say(key.hold_label), key.tap is not None) for key in dialog.keys())
        )
        camera = wording.CAMERA[self.camera.state]
        return replace(
            page,
            news=notice or page.news,
            urgent=bool(notice) or page.urgent,
            camera=say(phrase("Not saving! {camera}", camera=camera) if self.session.journal.fault else camera),
        )

    # What dialogs call

    def warn(self, text: Text, lasting: bool = False) -> None:
        """A `lasting` notice stays until a press or the next input, and a later notice is added to it."""
        words, kept = self.words.say(text), self._notice if self._notice_until == inf else ""
        self._notice = kept if words in kept else f"{kept} {words}".strip()
        self._notice_until = inf if lasting or kept else self._now + NOTICE
        self.say([], words)

    def say(self, news: Sequence[Text], prompt: Text = "") -> None:
        if self._voice and not self.muted:
            self._voice.say(list(map(self.words.say, news)), self.words.say(prompt))

    def hush(self) -> None:
        if self._voice:
            self._voice.hush()

    def play(self, given: Input, reading: Reading | None = None, confirmed: bool = False) -> None:
        """Gives the session an input, or raises Refused. The players may have `confirmed` or corrected its reading."""
        picture = images.encode(reading.picture) if reading and reading.picture is not None else None
        origin = self.session.take(given, picture=picture).origin
        if reading and isinstance(given, Roll | Cards):
            self.taught.remember(origin, reading.request.kind, reading)
            if confirmed:
                self.taught.learn(origin, given.values)

    def undo(self) -> None:
        self.play(Undo())

    # What the session calls, whichever of its clients made the change

    def _announce(self, change: Change) -> None:
        given, words, step = change.input, self.words, self.session.night.last
        self._interruptions += not self._seeing
        if isinstance(given, Void | Undo | Mend):
            self.hush()
        spoken = shown = words.events(change.events)
        if isinstance(given, Answer):
            called, sweep = list(filter(None, [words.called(step.deed)])), step.may_sweep and isinstance(given, Cards)
            spoken = [*[CHIME] * sweep, *called, *spoken]
            if step.results and not step.renege:
                shown = words.events(event for event in step.events if event in step.results)
            # The pieces are drawn, so words are spent on them only when nothing else was said.
            shown = [*(shown or called), *[words.say(phrase("Sweep the cards."))] * (sweep and not step.results)]
        self.news, self._notice = " ".join(shown), ""
        self.go_home()
        self.say(spoken, self.session.question.prompt if self.session.question else "")
        self._learn_from(change)
        if isinstance(given, Begin | Seat):
            self._check_names()

    def _check_names(self) -> None:
        players = self.session.night.standing.players if self.session.has_night else ()
        if seats := [seat for seat, name in enumerate(players, 1) if not lettering.can_draw(name)]:
            self.warn(
                plural(
                    "The name in seat {seats} cannot be drawn: no installed font has its letters.",
                    "The names in seats {seats} cannot be drawn: no installed font has their letters.",
                    len(seats),
                    seats=listed(seats),
                )
            )

    def _learn_from(self, change: Change) -> None:
        given = change.input
        if isinstance(given, Undo):
            self.taught.unlearn(change.origin)
        elif isinstance(given, Mend):
            self.taught.learn(change.origin, given.answer.values if isinstance(given.answer, Roll | Cards) else ())
        elif not isinstance(given, Answer):
            now, journal = self.session.night.standing, self.session.journal
            journal.set_note("names", list(dict.fromkeys([*now.seats, *journal.note("names", [])]))[:REMEMBERED_NAMES])
            journal.set_note(
                "party",
                {
                    "players": now.players,
                    "buy_in": now.buy_in,
                    "game": now.game,
                    "stake": now.stake,
                    "rules": now.rules,
                },
            )
