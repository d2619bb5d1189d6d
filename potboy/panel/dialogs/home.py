"""The home screens other than the game and the inn sign: the reckoning, and one for when another fails."""

from dataclasses import replace
from functools import partial

from display.page import Body
from games.engine.coins import Direction
from games.engine.events import Crowned, Event, Seated
from games.engine.words import phrase
from potboy.panel.dialogs.choosing import new_night
from potboy.panel.dialogs.menus import Menus
from potboy.panel.dialogs.reckoning import Standings
from potboy.panel.dialogs.widgets import Item, Listing
from potboy.panel.ui import Do, Key, Ui
from potboy.play.commands import TakeBack
from potboy.views.table import TableView


class Failsafe(Listing):
    """Shows nothing of the night, and offers the ways out of whatever state could not be shown."""

    def __init__(self, ui: Ui, menus: Menus) -> None:
        items: list[Item] = [
            (phrase("Try again"), ui.go_home),
            (phrase("Undo"), partial(ui.do, TakeBack())),
            (phrase("Menu"), menus.night),
            (phrase("New night"), partial(new_night, ui)),
            (phrase("Shut down"), menus.shut_down),
        ]
        super().__init__(ui, phrase("The game cannot be shown"), lambda: items)


class Reckoning(Standings):
    """With real coins, it says how the pots are shared. After a game for chips, its first page is the champion's."""

    slow_holds = True

    def __init__(self, ui: Ui, menus: Menus, events: tuple[Event, ...], done: Do) -> None:
        super().__init__(ui, phrase("The reckoning"))
        self._menus, self._done, self._podium, night = menus, done, None, ui.table.session.night
        last, words = night.last, ui.words
        self.news = " ".join(words.events(one for one in events if isinstance(one, Direction)))
        if any(isinstance(event, Crowned) for event in last.events):
            self._podium = TableView.of(night).podium(events, ui.table.session.version)
            self.news = " ".join(words.events(one for one in last.events if isinstance(one, Crowned)))
            self.prompt = words.transcript(
                [last.deed, *last.results, *(one for one in last.events if isinstance(one, Seated))]
            )
            self.title = phrase("Hurrah!")

    def body(self) -> Body:
        if self._podium:
            return self._podium if self.turned == 0 else replace(self._ranking, page=self.turned - 1)
        return super().body()

    def keys(self) -> list[Key]:
        ui, menus = self.ui, self._menus
        return [
            Key(phrase("Play again"), self._done, phrase("Undo"), partial(ui.do, TakeBack())),
            *super().keys()[1:3],
            Key(phrase("Shut down"), menus.shut_down),
        ]
