"""Phones on the four buttons: switching them on, their codes, the hotspot, and guests who ask for a seat."""

from functools import partial

from display import page
from games.engine.words import Text, phrase, plural
from potboy.panel import qr_codes
from potboy.panel.dialogs.widgets import Confirm, Item, Listing
from potboy.panel.panel import Dialog, Do, Key, Panel
from potboy.phones.host.service import Phones
from potboy.phones.links import Role
from vision.reading import Reading, Request

KEEPER_SHOWN = 45.0  # seconds for which the keeper's code stays on the screen


class Showing(Dialog):
    """The guests' code. Play goes on behind it, and a throw or a card puts it away, as do so many `seconds`."""

    title, role = phrase("Phones"), Role.GUEST
    invitation = phrase("Scan this to follow the game, read the rules or ask for a seat.")

    def __init__(self, panel: Panel, phones: Phones, seconds: float | None = None) -> None:
        super().__init__(panel)
        self._phones, self._behind, self._turns = phones, panel.dialog, 0
        self._seconds, self._opened = seconds, None if seconds else 0.0
        self.for_the_game = self._behind.for_the_game

    def request(self) -> Request | None:
        return self._behind.request()

    def see(self, reading: Reading) -> None:
        self.panel.back()
        self._behind.see(reading)

    def tick(self, now: float) -> None:
        self._opened = now if self._opened is None else self._opened
        if self._seconds and now - self._opened > self._seconds:
            self.panel.back()

    def _code(self, modules: qr_codes.Modules, *lines: Text) -> page.Code:
        return page.Code(modules, tuple(map(self.panel.words.say, lines)))

    def _link(self, host: str) -> page.Code:
        hotspot, where = self._phones.hotspot, phrase("Be on the same network as {address}.", address=host)
        if hotspot and host == hotspot.address:
            where = phrase("Be on the network {name}.", name=hotspot.name)
        return self._code(qr_codes.of_link(self._phones.url(self.role, host)), self.invitation, where)

    def _codes(self) -> list[page.Code]:
        """One for each address. On the hotspot, guests first get one for joining it."""
        links, hotspot = list(map(self._link, self._phones.hosts())), self._phones.hotspot
        if not hotspot or self.role is Role.KEEPER:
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
        return page.Text((self.panel.words.say(why_not),))

    def _turn(self) -> None:
        self._turns += 1

    def keys(self) -> list[Key]:
        return [
            Key(phrase("Done"), self.panel.back),
            Key(phrase("Next code"), self._turn if len(self._codes()) > 1 else None),
            Key(phrase("Options"), partial(_options, self.panel, self._phones)),
            self.back_key(),
        ]


class ShowingKeeper(Showing):
    title, role = phrase("The keeper's link"), Role.KEEPER
    invitation = phrase("For the keeper alone. Whoever scans this can mend the game and see the camera.")


def _show(panel: Panel, phones: Phones, first: Do = lambda: None) -> None:
    if not phones.on:
        phones.switch_on()
    first()
    panel.go_home()
    panel.open(Showing(panel, phones))


def _options(panel: Panel, phones: Phones) -> None:
    def keeper() -> None:
        panel.go_home()
        panel.open(ShowingKeeper(panel, phones, KEEPER_SHOWN))

    def hotspot() -> None:
        switch = partial(_show, panel, phones, partial(phones.switch_hotspot, not phones.hotspot))
        if phones.hotspot:
            switch()
            return
        text = phrase("The table makes a Wi-Fi network of its own, and leaves any that it is on.")
        panel.open(Confirm(panel, phrase("Start the hotspot?"), text, switch))

    def renew() -> None:
        text = phrase("The old links stop working, the keeper's too, and every phone must scan again.")
        panel.open(Confirm(panel, phrase("Make new links?"), text, partial(_show, panel, phones, phones.renew)))

    def switch_off() -> None:
        phones.switch_off()
        panel.go_home()

    def items() -> list[Item]:
        return [
            (phrase("Show the keeper's link"), keeper),
            (phrase("Hotspot: on") if phones.hotspot else phrase("Hotspot: off"), hotspot),
            (phrase("Make new links"), renew),
            (phrase("Switch phones off"), switch_off),
        ]

    if isinstance(panel.dialog, ShowingKeeper):  # or Back would bring it up again
        panel.back()
    panel.open(Listing(panel, phrase("Phones"), items))


def items(panel: Panel) -> list[Item]:
    phones = panel.appliance.phones
    if phones is None:
        return []
    return [(phrase("Phones: on") if phones.on else phrase("Phones: off"), partial(_show, panel, phones))]


def guest_code(panel: Panel) -> qr_codes.Modules:
    """For a corner of another screen. It is empty while phones are off."""
    phones = panel.appliance.phones
    hosts = phones.hosts() if phones and phones.on else []
    return qr_codes.of_link(phones.url(Role.GUEST, hosts[0])) if phones and hosts else ()


def asking(panel: Panel) -> list[Item]:
    """For the head of a night's menu, while anyone asks for a seat."""
    phones = panel.appliance.phones
    if phones is None or not phones.desk.asks.names:
        return []
    asks = phones.desk.asks

    def answer(name: str) -> None:
        def decline() -> None:
            asks.decline(name)
            panel.go_home()

        grant = phrase("Give back the purse of that name") if asks.returns(name) else phrase("Give a seat")
        answers: list[Item] = [(grant, partial(asks.grant, name)), (phrase("Turn away"), decline)]
        panel.open(Listing(panel, name, lambda: answers))

    def choose() -> None:
        guests: list[Item] = [(name, partial(answer, name)) for name in asks.names]
        if len(guests) == 1:
            guests[0][1]()
        elif guests:
            panel.open(Listing(panel, phrase("Asking for a seat"), lambda: guests))

    return [(plural("{count} guest asks for a seat", "{count} guests ask for a seat", len(asks.names)), choose)]
