"""Choosing the game, who plays it, and its terms."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from display.page import Bill, Games, Seating
from games.engine import standing
from games.engine.actions import Open, Refused
from games.engine.game import Game, seat_range
from games.engine.standing import Standing
from games.engine.words import Coins, Text, phrase
from potboy.panel.dialogs import rules, seats
from potboy.panel.dialogs.widgets import AMOUNTS, NEXT, PREVIOUS, Confirm, Item, Listing, Number, Pages
from potboy.panel.ui import Key, Ui
from potboy.play.commands import ChooseGame, between_rounds
from potboy.text import money_wording
from potboy.views.seats import guests

WHICH = {2: phrase("Which two?"), 4: phrase("Which four?")}


def new_night(ui: Ui) -> None:
    def seated(opening: Open) -> None:
        def keep(money: str) -> None:
            _choose_game(ui, replace(opening, money=money, buy_in=standing.usual_buy_in(money)))

        if fixed := ui.table.settings.fixed_money:
            keep(fixed)
        else:
            ui.open(MoneyChoice(ui, keep))

    ui.open(seats.Gathering(ui, seated))


class MoneyChoice(Pages):
    decides = True

    def __init__(self, ui: Ui, done: Callable[[str], object]) -> None:
        super().__init__(ui, money_wording.ASK, list(money_wording.MEANINGS.values()))
        self._done = done
        ui.say([], money_wording.ASK)

    def keys(self) -> list[Key]:
        ways = (Key(label, partial(self._done, money)) for money, label in money_wording.CHOICES.items())
        return [*ways, self.back_key()]


def play(ui: Ui, command: ChooseGame) -> None:
    if not (doubt := command.doubt(ui.table)):
        ui.do(command)
        return
    rules = ui.table.session.games[command.game].book.in_force(command.choice(ui.table).rules)
    text = " ".join(map(ui.words.sentence, [*rules, phrase("The settings may have meant otherwise."), doubt]))
    ui.open(Confirm(ui, phrase("Play by these rules?"), text, partial(ui.do, command)))


def change_game(ui: Ui) -> None:
    _choose_game(ui, None)


def _game_in_play(ui: Ui) -> Game:
    if (game := ui.table.session.games.get(between_rounds(ui.table).game)) is None:
        raise Refused(phrase("choose another game"))
    return game


def change_terms(ui: Ui) -> None:
    ui.open(TermsMenu(ui, ChooseGame(_game_in_play(ui).key)))


def change_players(ui: Ui) -> None:
    game = _game_in_play(ui)
    ui.open(
        Casting(ui, game, ui.table.session.night.standing, lambda names: ui.do(ChooseGame(game.key, players=names)))
    )


def _choose_game(ui: Ui, opening: Open | None) -> None:
    """With an `opening`, it is a new night's first."""
    now = standing.opened(opening) if opening else between_rounds(ui.table)
    seated = len(now.willing)

    def label(game: Game) -> Text:
        if seated >= game.seats[0]:
            return game.name
        return phrase("{game} (needs {seats})", game=game.name, seats=seat_range(game))

    def chosen(game: Game) -> None:
        def cast(players: tuple[str, ...]) -> None:
            ui.open(TermsMenu(ui, ChooseGame(game.key, players=players, opening=opening)))

        if seated > game.seats[1]:
            ui.open(Casting(ui, game, now, cast))
        else:
            cast(now.willing)

    games = sorted(ui.table.session.games.values(), key=lambda game: (seated < game.seats[0], seated > game.seats[1]))
    ui.open(GameList(ui, phrase("Which game?"), games, chosen, label))


class GameList(Listing):
    def __init__(
        self,
        ui: Ui,
        title: Text,
        games: Sequence[Game],
        chosen: Callable[[Game], object],
        label: Callable[[Game], Text] = lambda game: game.name,
    ) -> None:
        super().__init__(ui, title, lambda: [(label(game), partial(chosen, game)) for game in games])
        say = ui.words.say
        self._bills = tuple(
            Bill(game.key, say(game.book.needs or seat_range(game)), say(game.book.length), say(game.book.origin))
            for game in games
        )

    def body(self) -> Games:
        return Games(self.labels(), self.cursor, bills=self._bills)


class Casting(Listing):
    """More are seated than the game takes. It asks for the players, or for those who watch if they are fewer."""

    ways = NEXT, PREVIOUS

    def __init__(self, ui: Ui, game: Game, now: Standing, done: Callable[[tuple[str, ...]], object]) -> None:
        names, room = now.willing, game.seats[1]
        super().__init__(ui, WHICH.get(room, game.name), lambda: [(one, partial(self._tick, one)) for one in names])
        self._guests, self._done = guests(now, {}, names, ui.words), done
        self._ticked: list[str] = []
        self._by_watchers = len(names) - room < room
        self._wanted = len(names) - room if self._by_watchers else room
        self.prompt, self.news = phrase("Choose who plays."), phrase("The rest come back for the next game.")
        if self._by_watchers:
            self.title, self.prompt = phrase("Who watches?"), phrase("Choose who watches until the next game.")
            self.news = phrase("{game} has room for {seats}.", game=game.name, seats=room)

    def _tick(self, name: str) -> None:
        self._ticked = [one for one in self._ticked if one != name] if name in self._ticked else [*self._ticked, name]
        self.turn(1)
        if len(self._ticked) == self._wanted:
            ticked, self._ticked = self._ticked, []
            self._done(tuple(one.name for one in self._guests if (one.name in ticked) != self._by_watchers))

    def body(self) -> Seating:
        return Seating(
            tuple(replace(one, note="", chosen=one.name in self._ticked) for one in self._guests), self.cursor
        )


class TermsMenu(Listing):
    """The stake, the house rules, and for a new night the buy-in."""

    def __init__(self, ui: Ui, command: ChooseGame) -> None:
        self._game = ui.table.session.games[command.game]
        super().__init__(ui, self._game.name, self._items)
        self._set(command)

    def _set(self, command: ChooseGame) -> None:
        (self.prompt,) = command.preview(self.ui.table, self.ui.words)
        self._command, self._choice = command, command.choice(self.ui.table)

    def _next_value(self, rule: str) -> None:
        values, rules = self._game.house_rules[rule], self._choice.rules
        value = values[(values.index(rules[rule]) + 1) % len(values)]
        self._set(replace(self._command, rules=rules | {rule: value}))

    def _stake(self) -> None:
        def done(coins: int) -> None:
            self._set(replace(self._command, stake=coins))

        self.ui.open(Number(self.ui, phrase("Stake"), AMOUNTS, self._choice.stake, done))

    def _buy_in(self, opening: Open) -> None:
        def done(coins: int) -> None:
            self._set(replace(self._command, opening=replace(opening, buy_in=coins)))

        self.ui.open(Number(self.ui, phrase("Buy-in"), (0, *AMOUNTS), opening.buy_in, done))

    def _items(self) -> list[Item]:
        choice, opening = self._choice, self._command.opening
        now = standing.opened(opening) if opening else self.ui.table.session.night.standing
        say = self.ui.words.keeping(now.money).say
        items: list[Item] = [
            (phrase("Play"), partial(play, self.ui, self._command)),
            (phrase("Read the rules"), partial(rules.show, self.ui, choice.game, choice.rules, now)),
            (say(phrase("Stake: {coins}", coins=Coins(choice.stake))), self._stake),
        ]
        if opening:
            items.append((say(phrase("Buy-in: {coins}", coins=Coins(opening.buy_in))), partial(self._buy_in, opening)))
        sentences = self._game.book.house_rules
        return items + [
            (sentences[rule][value], partial(self._next_value, rule)) for rule, value in choice.rules.items()
        ]
