"""The screen that the table comes back to: the start, the game in play, or the reckoning."""

from functools import partial

from games.actions import Choose, Open
from games.words import listed, phrase
from potboy.panel import menus
from potboy.panel.panel import Dialog, Homes, Key, Panel
from potboy.panel.party import new_night
from potboy.panel.playing import Playing
from potboy.panel.widgets import Item, Listing, Pages
from potboy.session import Begin


def home(panel: Panel) -> Dialog:
    if not panel.session.has_night:
        return Start(panel)
    return Reckoning(panel) if panel.session.night.standing.closed else Playing(panel)


def failsafe(panel: Panel) -> Dialog:
    """Shows nothing of the night, and offers the ways out of whatever state could not be shown."""
    items: list[Item] = [
        (phrase("Try again"), panel.go_home),
        (phrase("Undo"), panel.undo),
        (phrase("Menu"), partial(menus.night_menu, panel)),
        (phrase("New night"), partial(new_night, panel)),
        (phrase("Shut down"), partial(menus.shut_down, panel)),
    ]
    return Listing(panel, phrase("The game cannot be shown"), lambda: items)


HOMES = Homes(home, failsafe)


class Start(Listing):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel, "Potboy", self._items)
        self._party = panel.session.journal.note("party")
        if self._party and self._party["game"] not in panel.session.games:
            self._party = None
        self.prompt = phrase("Welcome. Press a button.")
        if self._party:
            self.prompt = phrase("Welcome back, {players}.", players=listed(self._party["players"]))

    def _items(self) -> list[Item]:
        panel, party = self.panel, self._party
        again: list[Item] = []
        if party:
            same = Begin(
                Open(tuple(party["players"]), party["buy_in"]), Choose(party["game"], party["stake"], party["rules"])
            )
            again = [
                (phrase("Same again: {game}", game=panel.session.games[party["game"]].title), partial(panel.play, same))
            ]
        return [*again, (phrase("New night"), partial(new_night, panel)), *menus.table_items(panel)]

    def back_key(self) -> Key:
        return super().back_key() if self.panel.session.has_night else Key(why=phrase("this is the first screen"))


class Reckoning(Pages):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel, phrase("The reckoning"), menus.reckoning(panel))

    def keys(self) -> list[Key]:
        panel = self.panel
        return [
            Key(phrase("Play again"), lambda: panel.open(Start(panel)), phrase("Undo"), panel.undo),
            *super().keys()[1:3],
            Key(phrase("Shut down"), partial(menus.shut_down, panel)),
        ]
