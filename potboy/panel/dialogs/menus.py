"""The menu of a night in play, and the items that it shares with the inn sign."""

from collections.abc import Callable
from functools import partial

from games.engine.actions import SIDES, kind_name
from games.engine.words import Text, phrase
from hardware import system
from potboy.panel import qr_codes
from potboy.panel.devices import Devices, Leaving
from potboy.panel.dialogs import choosing, code, league, phone_menu, reckoning, rules, seats, settings_menu
from potboy.panel.dialogs.auditing import Auditing
from potboy.panel.dialogs.checkup import Checkup
from potboy.panel.dialogs.code import guarded
from potboy.panel.dialogs.guide import Guide
from potboy.panel.dialogs.teaching import taught_menu, teach
from potboy.panel.dialogs.widgets import Confirm, Item, Listing, choose_from, confirm
from potboy.panel.ui import Do, Ui
from potboy.play.commands import CloseNight, SitDown, VoidRound
from potboy.views.seats import unsettled
from vision.labels import DICE


class Menus:
    """Hands each dialog the one device that it needs. `see_off` is told of a leaver who will pay later."""

    def __init__(self, ui: Ui, devices: Devices, see_off: Callable[[str], object], to_the_sign: Do) -> None:
        self._to_the_sign = to_the_sign
        self._ui, self._devices, self._see_off = ui, devices, see_off

    def night(self) -> None:
        ui = self._ui
        ui.open(Listing(ui, phrase("Menu"), lambda: [*seats.requests(ui), *self._night_items(), *self.table_items()]))

    def _night_items(self) -> list[Item]:
        ui, night = self._ui, self._ui.table.session.night
        owing: list[Item] = [(name, partial(self._farewell, name)) for name in unsettled(night.standing, night.purses)]
        watched = "watching" in night.standing.seats.values() and not night.standing.knock_out
        changes: list[Item | None] = [
            (phrase("Change the game"), partial(choosing.change_game, ui)),
            (phrase("Change who plays"), partial(choosing.change_players, ui)) if watched else None,
            (phrase("Stake and house rules"), partial(choosing.change_terms, ui)),
        ]
        items: list[Item | None] = [
            (phrase("Seat a newcomer"), partial(ui.do, SitDown())),
            (phrase("Someone leaves"), partial(seats.someone_leaves, ui)),
            (phrase("Players"), partial(seats.show, ui)),
            (phrase("Settle with a leaver"), partial(choose_from, ui, phrase("Who settles up?"), owing))
            if owing
            else None,
            (phrase("Purses and results"), partial(reckoning.so_far, ui)),
            *(changes if night.may_change_game else ()),
            (phrase("Void the round"), partial(confirm, ui, VoidRound())),
            (phrase("Close the night"), partial(confirm, ui, CloseNight())),
            (phrase("We are a new party"), self._to_the_sign),
        ]
        return list(filter(None, items))

    def _farewell(self, leaver: str) -> None:
        self._ui.open(reckoning.Farewell(self._ui, leaver, self._see_off))

    def table_items(self) -> list[Item]:
        """What can be done with or without a night."""
        ui, phones = self._ui, self._devices.phones
        return [
            (phrase("Rules"), self.rules),
            (phrase("League and past nights"), partial(league.menu, ui)),
            (phrase("Dice and cards"), self._dice),
            (phrase("Camera"), guarded(ui, self.guide)),
            *([phone_menu.item(ui, phones)] if phones else []),
            *(settings_menu.switch(ui, key) for key in ("muted", "odds", "coach")),
            (phrase("Settings"), guarded(ui, self._settings)),
            (phrase("Shut down"), self.shut_down),
        ]

    def rules(self) -> None:
        ui, games = self._ui, list(self._ui.table.session.games.values())
        ui.open(choosing.GameList(ui, phrase("Rules"), games, lambda game: rules.show(ui, game.key)))

    def guide(self) -> None:
        self._ui.open(Guide(self._ui, self._devices.camera, partial(self._devices.test_sound, self._ui)))

    def teach(self, kind: str) -> None:
        teach(self._ui, self._devices.camera, self._devices.taught, kind)

    def _audit(self, die: str) -> None:
        self._ui.open(Auditing(self._ui, die))

    def guest_code(self) -> tuple[qr_codes.Modules, Text]:
        return phone_menu.for_the_sign(self._devices.phones, self._ui.now)

    def _dice(self) -> None:
        ui = self._ui
        audits: list[Item] = [(kind_name(die), partial(self._audit, die)) for die in SIDES]
        lessons: list[Item] = [(kind_name(kind), partial(self.teach, kind)) for kind in (*DICE, "cards")]
        items: list[Item] = [
            (phrase("Audit or test a die"), partial(choose_from, ui, phrase("Which die?"), audits)),
            (phrase("Teach a die or a deck"), guarded(ui, partial(choose_from, ui, phrase("Teach which?"), lessons))),
            (phrase("What has been taught"), guarded(ui, partial(taught_menu, ui, self._devices.taught))),
        ]
        choose_from(ui, phrase("Dice and cards"), items)

    def _settings(self) -> None:
        ui = self._ui
        more: list[Item] = [(phrase("Check the table"), lambda: ui.open(Checkup(ui, self._devices)))]
        more.append((phrase("The keeper's code"), partial(code.choose, ui)))
        if system.is_service():
            more.append((phrase("Login prompt"), self._login_prompt))
        settings_menu.show(ui, more)

    def shut_down(self) -> None:
        advice = phrase("Wait for the green light to stop before you pull the plug.")
        code.guard(self._ui, partial(self._confirm_leaving, phrase("Shut down?"), Leaving.POWER_OFF, advice))

    def _login_prompt(self) -> None:
        advice = phrase(
            "You need a keyboard. The table comes back when you type exit, or in two minutes if nobody logs in."
        )
        self._confirm_leaving(phrase("Leave for a login prompt?"), Leaving.CONSOLE, advice)

    def _confirm_leaving(self, title: Text, leaving: Leaving, advice: Text) -> None:
        def leave() -> None:
            self._devices.leaving = leaving
            self._ui.back()

        saving = self._ui.table.session.journal.saving
        kept = phrase("The night is saved.") if saving else phrase("Tonight is NOT saved.")
        self._ui.open(Confirm(self._ui, title, phrase("{kept} {advice}", kept=kept, advice=advice), leave))
