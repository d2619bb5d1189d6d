"""The panel: presses and observations in, a page and speech out. A client of the session; it touches no device."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum, auto
from math import inf
from typing import Protocol

from display.audio.voice import CHIME
from display.page import Body, Label, Page
from display.page import WaitingPieces as Shown
from display.screen import lettering
from games.engine.actions import Answer, Call, Cards, Choose, Close, Join, Pay, Refused, Rename, Roll, Seat, Void
from games.engine.events import CameEarly, Event, Seated
from games.engine.question import Choice, Lay, Throw
from games.engine.words import Text, listed, phrase, plural
from potboy.camera.worker import CameraWorker
from potboy.config.settings import Settings
from potboy.errors import EXPECTED
from potboy.inbox import Callback, Notice, Observation, Order
from potboy.panel.devices import Appliance
from potboy.play import regulars
from potboy.play.session import Begin, Change, Input, Mend, Session, Undo
from potboy.play.waiting import ConfirmReason, Pending, Waiting
from potboy.store.taught import TaughtStore
from potboy.text import coaching, wording
from vision import images
from vision.reading import Reading, Request
from vision.rig import Area

NOTICE = 12.0  # seconds for which a message covers the news, unless a press clears it
LASTING = CameEarly | Seated  # told beside a result
Do = Callable[[], object]
log = logging.getLogger(__name__)


class Speaker(Protocol):
    def say(self, news: list[str], prompt: str = "") -> None: ...

    def sound(self, events: Sequence[Event]) -> None: ...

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
    for_the_game = False  # what the camera sees while this is open may count unasked
    decides = False  # one tap here changes the night, so the second tap of a double must not reach it
    own_camera = False  # what the camera sees is this dialog's, and not the game's
    slow_holds = False  # a hold here undoes something, so a slow press must not be taken for one
    about: Pending | None = None  # what it asks about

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
        """What its `own_camera` should look for. With None it only keeps track."""
        return None

    def see(self, reading: Reading) -> None:
        self.panel.warn(phrase("That was not counted: finish with this screen first."))

    def not_counted(self, what: Text) -> None:
        """Something was seen while a result is up."""
        self.panel.warn(what)

    def attend(self) -> bool:
        """Deals with one thing that is waiting for it. False when there is none."""
        return False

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
        self.coach = session.journal.note("coach", "first")
        self.events: tuple[Event, ...] = ()  # of the last change
        self.waiting = Waiting(session)
        self.leavers: list[str] = []  # who have yet to be told whom to pay
        self.result_up = False  # nothing counts until a press starts the next round
        if session.has_night:
            self._hold_result(not isinstance(session.night.last.action, Choose))
            self._note_leavers(session.night.last.events)
        self._interruptions = 0  # changes to the night after which a reading on its way may no longer fit
        self._in_play_from: float = inf  # the first of the orders, up to the present one, that were for a round in play
        self._last_call: tuple[int, Call] | None = None  # and the version that it led to
        self._coached: set[str] = set()  # lines spoken in this round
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

    def back_to(self, dialog: Dialog) -> None:
        while dialog in self._dialogs[:-1]:
            self.back()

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
            if isinstance(error, EXPECTED) and not showing:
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

    def press(self, button: int, held: bool = False, screen: int | None = None, lingered: bool = False) -> None:
        """`screen` is what it was when the button went down: a press meant for an earlier one does nothing.

        Nor does one that `lingered` too long for a tap, since it may be a hold that was thought better of.
        """
        self._notice = ""
        with self.guard():
            if screen not in (None, self.screen):
                raise Refused(phrase("the game moved on during that press: press again"))
            key = self.dialog.keys()[button]
            action = key.hold if held and key.hold else key.tap
            if action is None:
                raise Refused(key.why)
            if lingered and key.hold and not held:
                raise Refused(phrase("tap for {tap}, or hold longer for {hold}", tap=key.label, hold=key.hold_label))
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
        order, pending = observation.order, Pending(observation.reading)
        current = order.number == self.camera.order.number
        if self.dialog.own_camera and current:
            return self.dialog.see(observation.reading)
        if self.result_up and not self.dialog.own_camera:
            return self.dialog.not_counted(self.not_counted([pending]))
        if order.number < self._in_play_from or not order.request.count:
            return self.warn(self.not_counted([pending]))
        if not (current and self.dialog.for_the_game):
            pending = Pending(observation.reading, ConfirmReason.ELSEWHERE if current else ConfirmReason.CHANGED)
        if self._last_call and order.version < self._last_call[0]:
            pending = pending.after(self._last_call[1])
        if self.waiting.add(pending, asking=self.dialog.about is not None) and not pending.of_cards:
            self.say([phrase("That replaces the last throw.")])
        return None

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
            self._interrupt()
            self.go_home()
        if self.taught.trouble != self._taught_trouble:
            self._taught_trouble = self.taught.trouble
            troubles += filter(None, [self.taught.trouble])
        if troubles:
            log.warning("%s", " ".join(troubles))
            self.warn(" ".join(troubles), lasting=True)

    def _instruct(self) -> None:
        """Lets the game take what waits, and then tells the camera what to look for.

        Readings in a row answer questions in a row. Anything else between them gives the order a new number.
        """
        order, request = self.camera.order, None
        with self.guard(showing=True):
            while self.dialog.attend():
                pass
            self.waiting.note()
            request = self.dialog.request() if self.dialog.own_camera else self._awaited()
        request = request or Request(order.request.kind, 0)
        owner = self.dialog if self.dialog.own_camera else self.result_up or self.session.question is None
        purpose = owner, request.kind, request.count, self._interruptions
        number, self._purpose = order.number + (purpose != self._purpose), purpose
        self._in_play_from = inf if owner else min(self._in_play_from, number)
        self.camera.order = Order(number, request, self.area, self.session.version)

    def _awaited(self) -> Request | None:
        """While a call is open, the next piece may come early, and is taken to be like the last."""
        question = self.session.question
        if isinstance(question, Throw):
            return Request(self.settings.kind(question.die), question.count)
        if isinstance(question, Lay):
            return Request("cards", question.count, self.waiting.laid_early or question.holding, tuple(question.seen))
        if not isinstance(question, Choice):
            return None
        if "show" in question.labels:
            return Request("cards")
        for step in reversed(self.session.night.steps):
            if isinstance(step.action, Roll):
                return Request(self.settings.kind(step.die), len(step.action.values))
            if isinstance(step.action, Cards):
                return Request("cards")
        return None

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
        waiting = tuple(Shown(one.reading.values, one.die) for one in self.waiting.items if one is not dialog.about)
        return replace(
            page,
            news=notice or page.news,
            urgent=bool(notice) or page.urgent,
            waiting=waiting,
            waiting_label=say(phrase("Waiting")) if waiting else "",
            large_type=self.settings.large_type,
            language=self.words,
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

    def play(self, given: Input) -> None:
        """Gives the session an input, or raises Refused."""
        self.session.take(given)

    def undo(self) -> None:
        self.play(Undo())

    def count(self, pending: Pending, answer: Answer, confirmed: bool = False) -> None:
        """Plays the first thing that waits. The players may have `confirmed` or corrected its reading."""
        if pending is not self.waiting.first:
            raise Refused(phrase("the game has moved on"))
        reading = pending.reading
        origin = self.waiting.count(answer, None if reading.picture is None else images.encode(reading.picture)).origin
        self.taught.remember(origin, reading.request.kind, reading)
        if confirmed and isinstance(answer, Roll | Cards) and not (reading.sure and answer.values == reading.values):
            self.taught.learn(origin, answer.values)

    def discard(self) -> None:
        self.news = self.words.say(self.not_counted(self.waiting.items[:1]))
        self.waiting.discard()
        self.say([self.news], self.prompt)

    def not_counted(self, dropped: Sequence[Pending]) -> Text:
        values = [wording.pieces(one.reading.values, one.die) for one in dropped if one.reading.values]
        return phrase("Not counted: {pieces}.", pieces=tuple(values)) if values else phrase("That was not counted.")

    def start_round(self) -> None:
        self.result_up, self.news, self.events = False, "", ()
        self.go_home()
        self.hush()
        self.say([*coaching.opening(self.session.night), *self._new_coaching()], self.prompt)

    @property
    def prompt(self) -> Text:
        """What the night is waiting for."""
        night = self.session.night
        if night.question is None:
            return "" if night.standing.closed else self.words.sentence(night.waiting)
        if self.result_up and self.leavers and night.last.results:
            return phrase("{player}, settle up before you go.", player=self.leavers[0])
        return phrase("Another round?") if self.result_up else night.question.prompt

    @property
    def coach_line(self) -> Text:
        night = self.session.night
        result = bool(night.last.results) and (self.result_up or bool(self.events))
        if not coaching.is_on(self.coach, night, result):
            return ""
        reason = coaching.reason(night) if night.in_round or result else ""
        return reason or (night.question.hint if night.question and not result and not self.result_up else "")

    def _new_coaching(self) -> list[str]:
        """A line is spoken once in a round."""
        if not self.session.night.in_round and not self.result_up:
            self._coached.clear()
        line = self.words.in_coin(self.words.say(self.coach_line))
        fresh = [line] if line and line not in self._coached else []
        self._coached.add(line)
        return fresh

    # What the session calls, whichever of its clients made the change

    def _interrupt(self) -> None:
        self._interruptions += 1
        self.waiting.doubt(ConfirmReason.CHANGED)

    def _hold_result(self, hold: bool) -> None:
        """A film has nobody to press for the next round."""
        night = self.session.night
        runs_on = not self.camera.live or (night.game is not None and night.game.runs_on)
        self.result_up = hold and not (night.in_round or runs_on)

    def _note_leavers(self, events: Sequence[Event]) -> None:
        now = self.session.night.standing
        names = [*self.leavers, *(event.player for event in events if isinstance(event, Seated))]
        self.leavers = [name for name in dict.fromkeys(names) if now.seats.get(name) == "gone" and not now.closed]

    def _follow(self, change: Change) -> list[Pending]:
        """Returns what was waiting, and now never can count."""
        given = change.input
        self._note_leavers(change.events)
        if isinstance(given, Answer | Void | Mend | Close):
            self._hold_result(True)
        else:  # after an answer is taken back, its round is in play again even if it was the first
            self._hold_result(self.result_up and not isinstance(given, Begin | Choose))
        if isinstance(given, Call):
            self._last_call = self.session.version, given
            self.waiting.called(given)
        elif not (self.waiting.counting or isinstance(given, Join | Pay | Rename)):
            self._interrupt()
        if self.result_up or isinstance(given, Begin | Choose | Void | Close):
            self._in_play_from = inf
            return self.waiting.clear()
        return []

    def _announce(self, change: Change) -> None:
        given, words, night = change.input, self.words, self.session.night
        step, dropped = night.last, self._follow(change)
        if isinstance(given, Void | Undo | Mend):
            self.hush()
        spoken: list[Text] = list(shown := words.events(change.events))
        if isinstance(given, Answer):
            called, sweep = list(filter(None, [words.called(step.deed)])), step.may_sweep and isinstance(given, Cards)
            spoken = [*[CHIME] * sweep, *called, *spoken]
            if step.results and not step.renege:
                shown = words.events(
                    event for event in step.events if event in step.results or isinstance(event, LASTING)
                )
            # The pieces are drawn, so words are spent on them only when nothing else was said.
            shown = [*(shown or called), *[words.say(phrase("Sweep the cards."))] * (sweep and not step.results)]
        elif isinstance(given, Begin | Choose):
            shown, spoken = [], [*spoken, *coaching.opening(night)]
        elif isinstance(given, Close):
            spoken += wording.closing(night.standing)
        lost = [words.say(self.not_counted(dropped))] if dropped else []
        self.news, self._notice, self.events = " ".join([*shown, *lost]), "", change.events
        self.go_home()
        if self._voice and not self.muted:
            self._voice.sound(change.events)
        self.say([*spoken, *lost, *self._new_coaching()], self.prompt)
        self._learn_from(change)
        if isinstance(given, Begin | Join | Seat | Rename):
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
            regulars.remember(self.session.journal, self.session.night.standing)
