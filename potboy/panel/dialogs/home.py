"""The home screens other than the game itself: the inn sign, the reckoning, and one for when another fails."""

from dataclasses import replace
from functools import partial

from display.page import Body, Sign
from games.engine.coins import Direction
from games.engine.events import Crowned, Event, Seated
from games.engine.words import listed, phrase
from potboy.panel.dialogs.choosing import new_night, play
from potboy.panel.dialogs.menus import Menus
from potboy.panel.dialogs.reckoning import Standings
from potboy.panel.dialogs.widgets import NEXT, PREVIOUS, Item, Listing
from potboy.panel.ui import Key, Ui
from potboy.play import regulars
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


class Start(Listing):
    ways = NEXT, PREVIOUS

    def __init__(self, ui: Ui, menus: Menus) -> None:
        first: list[Item] = [(phrase("New night"), partial(new_night, ui))]
        super().__init__(ui, "Potboy", lambda: [*first, *menus.table_items()])
        self._menus, self.prompt = menus, phrase("Dice and cards. Press a button to play.")
        again, games = (
            regulars.same_again(ui.table.session.journal, ui.table.settings.fixed_money),
            ui.table.session.games,
        )
        if again and again.opening and again.game in games:
            self.prompt = phrase("Welcome back, {players}.", players=listed(again.opening.players))
            first.insert(0, (phrase("Same again: {game}", game=games[again.game].name), partial(play, ui, again)))

    def body(self) -> Sign:
        motto = self.ui.words.say(phrase("All comers welcome"))
        return Sign(self.labels(), self.cursor, motto=motto, code=self._menus.guest_code())

    def back_key(self) -> Key:
        return Key(why=phrase("this is the first screen")) if self.ui.at_home else super().back_key()


class Reckoning(Standings):
    """With real coins, it says how the pots are shared. After a game for chips, its first page is the champion's."""

    slow_holds = True

    def __init__(self, ui: Ui, menus: Menus, events: tuple[Event, ...]) -> None:
        super().__init__(ui, phrase("The reckoning"))
        self._menus, self._podium, night = menus, None, ui.table.session.night
        last, words = night.last, ui.words
        self.news = " ".join(words.events(one for one in events if isinstance(one, Direction)))
        if night.standing.champions:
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
            Key(phrase("Play again"), lambda: ui.open(Start(ui, menus)), phrase("Undo"), partial(ui.do, TakeBack())),
            *super().keys()[1:3],
            Key(phrase("Shut down"), menus.shut_down),
        ]
