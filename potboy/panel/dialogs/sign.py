"""The inn sign, which is up between parties."""

from dataclasses import replace
from functools import partial
from random import Random

from display.page import Label, Page, Scene, Sign
from games.engine.actions import Choose, Open
from games.engine.night import Night
from games.engine.simulation import Players
from games.engine.words import Text, listed, phrase
from games.rules.catalogue import GAMES
from potboy.panel.attendant import Attendant
from potboy.panel.dialogs.choosing import new_night, play
from potboy.panel.dialogs.menus import Menus
from potboy.panel.dialogs.widgets import NEXT, PREVIOUS, Item, Listing
from potboy.panel.ui import CameraDialog, Key, Ui
from potboy.play import guest_names, regulars
from potboy.store import league
from potboy.text import league_wording, wording
from potboy.views.table import TableView
from vision.reading import Reading, Request

SIGN_FOR, SHOW_FOR, PACE = 20.0, 40.0, 2.5  # seconds of the sign, then of a game, and between that game's inputs
INVITATION = phrase("Press the first button, and sit down.")


class Exhibition:
    """A game that the table plays by itself, for passers-by. It is no night, and nothing of it is kept."""

    def __init__(self, ui: Ui, number: int) -> None:
        offered = [game for game in ui.table.settings.on_offer(ui.table.session.games) if game.key in GAMES]
        game = (offered := offered or list(GAMES.values()))[number % len(offered)]
        guests = list(guest_names.NAMES.items())[: min(game.seats[1], max(3, game.seats[0]))]
        emblems = {ui.words.say(name): emblem for emblem, name in guests}
        self._night, self._players = Night.open(GAMES, Open(tuple(emblems), 10, emblems)), Players(Random(number))
        self._night.apply(Choose(game.key))
        self._words, self.number, self.inputs = ui.table.settings.wording, number, 0
        self.step()

    def step(self) -> None:
        last = self._night.apply(self._players.answer(self._night))
        view, self.inputs = TableView.of(self._night), self.inputs + 1
        self.title, self.scene = phrase("Just for show: {game}", game=view.title), view.scene(self._words)
        self.news = self._words.transcript([last.deed, *last.results])


class InnSign(Listing, CameraDialog):
    ways = NEXT, PREVIOUS

    def __init__(self, ui: Ui, menus: Menus, attendant: Attendant) -> None:
        first: list[Item] = [
            (phrase("Sit down and play"), partial(new_night, ui, seat_one=True)),
            (phrase("New night, by name"), partial(new_night, ui)),
        ]
        super().__init__(ui, "Potboy", lambda: [*first, *menus.table_items()])
        self._menus, self._attendant, session = menus, attendant, ui.table.session
        self._show: Exhibition | None = None
        self._shown_at = ui.now
        self._thrown: Text = ""
        self._last_key = Key(why=phrase("this is the first screen"))
        self.prompt = phrase("Dice and cards. Press a button to play.")
        self._best = league_wording.best_today(league.today(session.journal))
        again = regulars.same_again(session.journal, ui.table.settings.fixed_money)
        if session.tonight:
            self._last_key = Key(phrase("Carry on"), attendant.bring_back)
            self.prompt = phrase(
                "{players}: press Carry on to go back to your game.",
                players=listed(session.tonight.people[:3] or session.tonight.present[:1]),
            )
        elif again and again.game in session.games:
            self._last_key = Key(phrase("Same again"), partial(play, ui, again))
        if session.has_night and not session.tonight:
            first.append((phrase("The last reckoning"), attendant.bring_back))

    def request(self) -> Request:
        return Request("d6")

    def see(self, reading: Reading) -> None:
        """Any kind of die gets an answer, though only a common one is read."""
        if reading.sure:
            self._thrown = phrase("You threw {throw}!", throw=wording.pieces(reading.values))
        elif reading.values:
            self._thrown = phrase("A fine throw!")
        else:
            return
        self._show, self.cursor = None, 0
        self.ui.say([self._thrown], INVITATION)

    def tick(self, now: float) -> None:
        number, into = divmod(min(self._attendant.quiet_for, now - self._shown_at), SIGN_FOR + SHOW_FOR)
        if into < SIGN_FOR:
            self._show = None
            return
        self._thrown, self.cursor = "", 0
        if self._show is None or self._show.number != number:
            self._show = Exhibition(self.ui, int(number))
        elif into - SIGN_FOR >= self._show.inputs * PACE:
            self._show.step()

    def keys(self) -> list[Key]:
        choose, *turning, _ = super().keys()
        return [replace(choose, label=phrase("Sit down")) if self.cursor == 0 else choose, *turning, self._last_key]

    def body(self) -> Sign | Scene:
        if self._show:
            return self._show.scene
        motto = self.ui.words.say(phrase("All comers welcome"))
        return Sign(self.labels(), self.cursor, motto=motto, code=self._menus.guest_code()[0])

    def page(self, labels: tuple[Label, ...]) -> Page:
        self.news = self.ui.table.settings.wording.say(self._best)
        page, say = super().page(labels), self.ui.words.say
        if self._show:
            return replace(page, title=say(self._show.title), news=self._show.news, prompt=say(INVITATION))
        if self._thrown:
            return replace(page, news=say(self._thrown), prompt=say(INVITATION))
        return replace(page, coach=say(self._menus.guest_code()[1]))
