"""Phones on the four buttons: switching them on, their codes and the hotspot."""

from functools import partial

from display import page
from games.engine.words import Text, phrase
from potboy.panel import qr_codes
from potboy.panel.devices import PhoneSwitch
from potboy.panel.dialogs import code
from potboy.panel.dialogs.widgets import Confirm, Item, Listing
from potboy.panel.ui import Dialog, Do, Key, Ui

TURN = 8.0  # seconds for which the sign shows each of two codes
MOBILE_DATA = phrase("If the page will not open, turn mobile data off.")
KEEPER_SHOWN = 45.0  # seconds for which the keeper's code stays on the screen


class Showing(Dialog):
    """The guests' code. Play goes on behind it. It closes when a throw or a card counts, or after `seconds`."""

    title, keeper = phrase("Phones"), False
    invitation = phrase("Scan this to follow the game, read the rules or ask for a seat.")

    def __init__(self, ui: Ui, phones: PhoneSwitch, seconds: float | None = None) -> None:
        super().__init__(ui)
        self._phones, self._turns = phones, 0
        self._seconds, self._opened = seconds, None if seconds else 0.0
        self.for_the_game = ui.dialog.for_the_game

    def tick(self, now: float) -> None:
        self._opened = now if self._opened is None else self._opened
        if self._seconds and now - self._opened > self._seconds:
            self.ui.back()

    def _code(self, modules: qr_codes.Modules, *lines: Text) -> page.Code:
        return page.Code(modules, tuple(map(self.ui.words.say, lines)))

    def _link(self, host: str) -> page.Code:
        hotspot, where = self._phones.hotspot, phrase("Be on the same network as {address}.", address=host)
        if hotspot and host == hotspot.address:
            where = phrase("Be on the network {name}. {advice}", name=hotspot.name, advice=MOBILE_DATA)
        return self._code(qr_codes.of_link(self._phones.url(host, self.keeper)), self.invitation, where)

    def _codes(self) -> list[page.Code]:
        """One for each address. On the hotspot, guests first get one for joining it."""
        links, hotspot = list(map(self._link, self._phones.hosts())), self._phones.hotspot
        if not hotspot or self.keeper:
            return links
        joining = self._code(
            qr_codes.of_wifi(hotspot.name, hotspot.password),
            phrase("Scan this to join the table's Wi-Fi, and then the next code."),
            phrase("Network: {name}", name=hotspot.name),
            phrase("Password: {password}", password=hotspot.password),
        )
        return [joining, *links]

    def body(self) -> page.Code | page.Text:
        if self._phones.switching_hotspot:
            why_not = phrase("The hotspot is being switched. That takes a moment.")
        elif shown := self._codes():
            return shown[self._turns % len(shown)]
        else:
            why_not = phrase("The table is on no network. Its hotspot is under Options.")
        return page.Text((self.ui.words.say(why_not),))

    def _turn(self) -> None:
        self._turns += 1

    def keys(self) -> list[Key]:
        return [
            Key(phrase("Done"), self.ui.back),
            Key(phrase("Next code"), self._turn if len(self._codes()) > 1 else None),
            Key(phrase("Options"), code.guarded(self.ui, partial(_options, self.ui, self._phones))),
            self.back_key(),
        ]


class ShowingKeeper(Showing):
    title, keeper = phrase("The keeper's link"), True
    invitation = phrase("For the keeper alone. Whoever scans this can mend the game and see the camera.")


def _show(ui: Ui, phones: PhoneSwitch, first: Do = lambda: None) -> None:
    if not phones.on:
        phones.switch(True)
    first()
    ui.go_home()
    ui.open(Showing(ui, phones))


def _options(ui: Ui, phones: PhoneSwitch) -> None:
    def keeper() -> None:
        ui.go_home()
        ui.open(ShowingKeeper(ui, phones, KEEPER_SHOWN))

    def hotspot() -> None:
        switch = partial(_show, ui, phones, partial(phones.switch_hotspot, not phones.wants_hotspot))
        if phones.wants_hotspot:
            switch()
            return
        text = phrase("The table makes a Wi-Fi network of its own, and leaves any that it is on.")
        ui.open(Confirm(ui, phrase("Start the hotspot?"), text, switch))

    def renew() -> None:
        text = phrase("The old links stop working, the keeper's too, and every phone must scan again.")
        ui.open(Confirm(ui, phrase("Make new links?"), text, partial(_show, ui, phones, phones.renew)))

    def switch_off() -> None:
        phones.switch(False)
        ui.go_home()

    def items() -> list[Item]:
        return [
            (phrase("Show the keeper's link"), partial(code.guard, ui, keeper, needs_a_code=True)),
            (
                phrase("Hotspot: on")
                if phones.hotspot
                else phrase("Hotspot: starting")
                if phones.wants_hotspot
                else phrase("Hotspot: off"),
                hotspot,
            ),
            (phrase("Make new links"), renew),
            (phrase("Switch phones off"), switch_off),
        ]

    if isinstance(ui.dialog, ShowingKeeper):  # or Back would bring it up again
        ui.back()
    ui.open(Listing(ui, phrase("Phones"), items))


def item(ui: Ui, phones: PhoneSwitch) -> Item:
    show = partial(_show, ui, phones)
    return (phrase("Phones: on"), show) if phones.on else (phrase("Phones: off"), code.guarded(ui, show))


def for_the_sign(phones: PhoneSwitch | None, now: float) -> tuple[qr_codes.Modules, Text]:
    """A code for a corner of the sign, and what to say of it. On the hotspot, it takes turns with the Wi-Fi's."""
    if not (phones and phones.on and (hosts := phones.hosts())):
        return (), ""
    if hotspot := phones.hotspot:
        if now // TURN % 2 == 0:
            return qr_codes.of_wifi(hotspot.name, hotspot.password), phrase(
                "First scan this, to join the table's Wi-Fi."
            )
        return qr_codes.of_link(phones.url(hosts[0])), phrase("Then scan this. {advice}", advice=MOBILE_DATA)
    return qr_codes.of_link(phones.url(hosts[0])), ""
