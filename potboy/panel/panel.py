"""The four buttons' front end: presses and readings in, a page and speech out."""

import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from display.page import Label, Page, WaitingPieces
from display.screen import lettering
from games.engine.actions import Join, Pay, Personal, Refused, Rename, Seat
from games.engine.words import Text, listed, phrase, plural
from potboy.camera.orders import CameraState, Observation
from potboy.errors import EXPECTED
from potboy.inbox import Callback, Notice
from potboy.panel.announcer import Announcer
from potboy.panel.attendant import Attendant, Calling
from potboy.panel.devices import Devices
from potboy.panel.dialogs import asking, entry, home, rescue
from potboy.panel.dialogs.menus import Menus
from potboy.panel.dialogs.playing import Playing
from potboy.panel.dialogs.reckoning import Farewell
from potboy.panel.dialogs.sign import InnSign
from potboy.panel.ui import CameraDialog, Dialog, Ui, VoiceOutput
from potboy.play.referee import Referee, not_counted
from potboy.play.session import Begin, Change
from potboy.play.table import Table
from potboy.store.losses import Loss
from potboy.text import money_wording, wording

HEARD = {"language", "engine", "piper_model", "speaker", "volume"}  # a change to one is followed by a test line
RESTS_AFTER = 10.0  # seconds
log = logging.getLogger(__name__)


class Panel:
    def __init__(self, table: Table, referee: Referee, devices: Devices, voice: VoiceOutput | None = None) -> None:
        self._table, self._session, self.referee, self.devices = table, table.session, referee, devices
        self.ui = Ui(table, voice, self._home)
        self.announcer, self.attendant = Announcer(self.ui, referee), Attendant(self.ui)
        self.menus = Menus(self.ui, devices, referee.see_off, self.attendant.put_up_the_sign)
        self._taught_trouble = ""
        self._names_checked: set[str] = set()
        table.tell = self.ui.warn
        table.settings_listeners.append(self._settings_changed)
        table.session.listeners.append(self._night_changed)
        self.ui.go_home()
        self._check_names()
        self.refresh()

    def _home(self) -> Dialog:
        """The start, the game in play or the reckoning."""
        self._version = self._session.version
        try:
            if self.attendant.away or not self._session.has_night:
                return InnSign(self.ui, self.menus, self.attendant)
            if self._session.tonight:
                return Playing(self.ui, self.referee, self.announcer, self.menus.night)
            return home.Reckoning(self.ui, self.menus, self.announcer.events, self.attendant.put_up_the_sign)
        except Exception:
            log.exception("the home screen failed")
            return home.Failsafe(self.ui, self.menus)

    @contextmanager
    def guard(self, showing: bool = False) -> Iterator[None]:
        """Around whatever a dialog does. A refusal is told, and a fault is logged and leads back to the game.

        `showing` marks work that is done unasked, and so would only fail again.
        """
        ui = self.ui
        try:
            yield
        except Exception as error:
            if isinstance(error, EXPECTED) and not showing:
                ui.warn(ui.words.sentence(wording.cause(error)))
                return
            log.exception("%s failed", type(ui.dialog).__name__)
            if self.referee.draft:
                self.referee.draft.dropped = True
            ui.go_home(home.Failsafe(ui, self.menus) if showing and ui.at_home else None)
            ui.warn(phrase("Something went wrong with that screen. The game is safe."))

    # What the main loop calls

    def press(self, button: int, held: bool = False, screen: int | None = None, lingered: bool = False) -> None:
        """`screen` is what it was when the button went down: a press meant for an earlier one does nothing.

        Nor does one that `lingered` too long for a tap, since it may be a hold that was thought better of.
        """
        self.ui.clear_notice()
        self.attendant.stir()
        with self.guard():
            if screen not in (None, self.ui.screen):
                raise Refused(phrase("the game moved on during that press: press again"))
            key = self.ui.dialog.keys()[button]
            action = key.hold if held and key.hold else key.tap
            if action is None:
                raise Refused(key.why)
            if lingered and key.hold and not held:
                raise Refused(phrase("tap for {tap}, or hold longer for {hold}", tap=key.label, hold=key.hold_label))
            action()
        self._catch_up()

    def press_pad(self, index: int) -> None:
        self.ui.clear_notice()
        with self.guard():
            for key in self.ui.dialog.pad()[index : index + 1]:
                assert key.tap
                key.tap()
        self._catch_up()

    def receive(self, message: Observation | Notice | Callback) -> None:
        with self.guard():
            if isinstance(message, Notice):
                self.ui.warn(message.text)
            elif isinstance(message, Callback):
                message.run()
            else:
                self.attendant.stir()
                if isinstance(self.ui.dialog, Calling):
                    self.ui.back()
                self._catch_up()
                self._see(message)
        screen = self.ui.screen
        self._catch_up()
        if (
            isinstance(message, Observation)
            and screen == self.ui.screen
            and self.referee.waiting.holds(message.reading)
        ):
            self.ui.say([], self._held_up_by())

    def _held_up_by(self) -> Text:
        """For players who have played on past an open question."""
        if not self.ui.dialog.for_the_game:
            return phrase("That waits until this screen is closed.")
        return phrase("That has to wait. {prompt}", prompt=self.ui.dialog.prompt)

    def _see(self, observation: Observation) -> None:
        dialog, referee = self.ui.dialog, self.referee
        if isinstance(dialog, CameraDialog) and observation.order.number == referee.order.number:
            dialog.see(observation.reading)
        elif referee.is_for_the_game(observation.order):
            if referee.see(observation, attended=dialog.for_the_game):
                self.ui.say([phrase("That replaces the last throw.")])
        elif isinstance(dialog, Playing) and referee.result_up:
            dialog.remind(not_counted([observation.reading]))
        else:
            self.ui.warn(not_counted([observation.reading]))

    def refresh(self) -> None:
        """For before the loop runs, when there is no time to tell."""
        with self.guard():
            self._tend(self.ui.now)
        self._catch_up()

    def tick(self, now: float) -> None:
        self.ui.now = now
        with self.guard():
            self._tend(now)
            if self.referee.has_players:
                self.attendant.tick()
        with self.guard(showing=True):
            self.ui.dialog.tick(now)
        self._catch_up()

    def _tend(self, now: float) -> None:
        troubles = [self.ui.words.report(report) for report in self._session.tend(now) if not isinstance(report, Loss)]
        if self._session.version != self._version:  # the journal was healed, and the night with it
            self.referee.interrupt()
            self.ui.go_home()
        if (trouble := self.devices.taught.trouble) != self._taught_trouble:
            self._taught_trouble = trouble
            troubles += filter(None, [trouble])
        if troubles:
            log.warning("%s", " ".join(troubles))
            self.ui.warn(" ".join(troubles), lasting=True)

    def _catch_up(self) -> None:
        """Lets the game take what waits, shows whatever it then needs of the players, and instructs the camera."""
        ui, camera = self.ui, self.devices.camera
        with self.guard(showing=True):
            if not isinstance(ui.home, home.Failsafe):  # nothing counts while the game cannot be seen
                self.referee.advance()
            while ui.dialog.stale and not ui.at_home:
                ui.back()
            if (ui.at_home or isinstance(ui.dialog, entry.EnteringInPlay)) and (
                loss := self._session.journal.undecided()
            ):
                ui.open(rescue.Reviewing(ui, loss))
            if ui.dialog.for_the_game and not isinstance(ui.dialog, Calling) and (due := self._due()):
                ui.open(due)
            borrower = ui.dialog if isinstance(ui.dialog, CameraDialog) else None
            camera.order = self.referee.instruct(borrower, borrower.request() if borrower else None)
        camera.settings = self._table.settings

    def _due(self) -> Dialog | None:
        ui, referee = self.ui, self.referee
        in_play = ui.at_home or isinstance(ui.dialog, entry.EnteringInPlay)
        if in_play and referee.leavers and not (referee.result_up and self._session.night.last.results):
            return Farewell(ui, referee.leavers[0], referee.see_off)
        if self.devices.camera.state in (CameraState.ABSENT, CameraState.ENDED):
            referee.go_on_by_hand()
        if referee.draft and not isinstance(ui.dialog, entry.Entering):
            return (entry.Entering if referee.correcting else entry.EnteringInPlay)(ui, referee.draft, referee.enter)
        if referee.query and not isinstance(ui.dialog, asking.Querying) and not referee.draft:
            return asking.dialog(ui, referee, referee.query, self.announcer.discard)
        return None

    @property
    def resting(self) -> bool:
        """The sign is up, and nobody has stirred for a while."""
        return isinstance(self.ui.dialog, InnSign) and self.attendant.quiet_for > RESTS_AFTER

    def page(self) -> Page:
        for _ in range(2):  # a dialog may fail, and then the home screen too
            with self.guard(showing=True):
                return self._page()
        return self._page()

    def _page(self) -> Page:
        dialog, say, notice, camera = self.ui.dialog, self.ui.words.say, self.ui.notice, self.devices.camera
        page = dialog.page(
            tuple(Label(say(key.label), say(key.hold_label), key.tap is not None) for key in dialog.keys())
        )
        state = wording.CAMERA[camera.state]
        unshown = [one for one in self.referee.waiting.items if one not in dialog.about]
        return replace(
            page,
            news=notice or page.news,
            urgent=bool(notice) or page.urgent,
            waiting=tuple(WaitingPieces(one.reading.values, one.die) for one in unshown),
            waiting_label=say(phrase("Waiting")) if unshown else "",
            preview=camera.preview if isinstance(dialog, Playing | entry.EnteringInPlay) else None,
            large_type=self._table.settings.large_type,
            language=self.ui.words,
            money=say(money_wording.NAMES[tonight.money])
            if (tonight := self._session.tonight) and not self.attendant.away
            else "",
            camera=say(phrase("Not saving! {camera}", camera=state) if self._session.journal.fault else state),
        )

    # Changes, whichever front end made them

    def _night_changed(self, change: Change) -> None:
        """A seat or a payment from a phone closes nothing that is open here."""
        self.ui.clear_notice()
        self.attendant.stir()
        self.attendant.set_away(self.attendant.away and isinstance(change.input, Pay))
        self.announcer.announce(change)
        if isinstance(change.input, Personal):
            self.ui.renew_home()
        else:
            self.ui.go_home()
        if isinstance(change.input, Begin | Join | Seat | Rename):
            self._check_names()

    def _settings_changed(self, keys: Collection[str]) -> None:
        if "language" in keys:  # what is on show was worded in the old one
            self.announcer.news = ""
            self.ui.go_home()
        if HEARD & set(keys):
            self.devices.test_sound(self.ui)
        elif "muted" in keys:
            self.ui.hush()

    def _check_names(self) -> None:
        players = self._session.night.standing.players if self._session.has_night else ()
        new, self._names_checked = set(players) - self._names_checked, self._names_checked | set(players)
        if seats := [seat for seat, name in enumerate(players, 1) if name in new and not lettering.can_draw(name)]:
            self.ui.warn(
                plural(
                    "The name in seat {seats} cannot be drawn: no installed font has its letters.",
                    "The names in seats {seats} cannot be drawn: no installed font has their letters.",
                    len(seats),
                    seats=listed(seats),
                )
            )
