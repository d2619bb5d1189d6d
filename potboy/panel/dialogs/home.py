"""The screen that the table comes back to: the start, the game in play, or the reckoning."""

from functools import partial

from display.page import Sign
from games.engine.words import listed, phrase
from potboy.panel.dialogs import menus, phone_menu
from potboy.panel.dialogs.choosing import new_night
from potboy.panel.dialogs.playing import Playing
from potboy.panel.dialogs.reckoning import Standings
from potboy.panel.dialogs.widgets import NEXT, PREVIOUS, Item, Listing
from potboy.panel.panel import Dialog, Homes, Key, Panel
from potboy.play import regulars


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
    ways = NEXT, PREVIOUS

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel, "Potboy", self._items)
        again = regulars.same_again(panel.session.journal)
        self._again = again if again and again.choice.game in panel.session.games else None
        self.prompt = phrase("Dice and cards. Press a button to play.")
        if self._again:
            self.prompt = phrase("Welcome back, {players}.", players=listed(self._again.opening.players))

    def _items(self) -> list[Item]:
        panel, again = self.panel, self._again
        items: list[Item] = [(phrase("New night"), partial(new_night, panel)), *menus.table_items(panel)]
        if again:
            name = panel.session.games[again.choice.game].name
            items.insert(0, (phrase("Same again: {game}", game=name), partial(panel.play, again)))
        return items

    def body(self) -> Sign:
        motto = self.panel.words.say(phrase("All comers welcome"))
        return Sign(self.labels(), self.cursor, motto=motto, code=phone_menu.guest_code(self.panel))

    def back_key(self) -> Key:
        return super().back_key() if self.panel.session.has_night else Key(why=phrase("this is the first screen"))


class Reckoning(Standings):
    slow_holds = True

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel, phrase("The reckoning"))

    def keys(self) -> list[Key]:
        panel = self.panel
        return [
            Key(phrase("Play again"), lambda: panel.open(Start(panel)), phrase("Undo"), panel.undo),
            *super().keys()[1:3],
            Key(phrase("Shut down"), partial(menus.shut_down, panel)),
        ]
