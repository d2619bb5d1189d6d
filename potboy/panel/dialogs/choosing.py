"""Choosing the game, who plays it, and its terms."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from display.page import Bill, Games, Seating
from games.engine import standing
from games.engine.actions import Choose, Open, Refused
from games.engine.game import Game, check_seats, seat_range
from games.engine.night import Night
from games.engine.standing import Standing
from games.engine.words import Coins, Text, phrase
from potboy.panel.dialogs import rules, seats
from potboy.panel.dialogs.widgets import AMOUNTS, NEXT, PREVIOUS, Item, Listing, Number
from potboy.panel.panel import Panel
from potboy.play.session import Begin
from potboy.text import coaching

WHICH = {2: phrase("Which two?"), 4: phrase("Which four?")}


def new_night(panel: Panel) -> None:
    panel.open(seats.Gathering(panel, partial(_choose_game, panel)))


def between_rounds(panel: Panel) -> None:
    if panel.session.night.in_round:
        raise Refused(phrase("finish the round first, or void it"))


def change_game(panel: Panel) -> None:
    between_rounds(panel)
    _choose_game(panel, None)


def _game_in_play(panel: Panel) -> Game:
    between_rounds(panel)
    if (game := panel.session.night.game) is None:
        raise Refused(phrase("choose another game"))
    return game


def change_terms(panel: Panel) -> None:
    panel.open(Terms(panel, _game_in_play(panel), None, panel.session.night.standing.players))


def change_players(panel: Panel) -> None:
    now = panel.session.night.standing
    panel.open(
        Casting(
            panel, _game_in_play(panel), now, lambda names: panel.play(Choose(now.game, now.stake, now.rules, names))
        )
    )


def _choose_game(panel: Panel, opening: Open | None) -> None:
    """With an `opening`, it is a new night's first."""
    now = standing.opened(opening) if opening else panel.session.night.standing
    seated = len(now.willing)

    def label(game: Game) -> Text:
        if seated >= game.seats[0]:
            return game.name
        return phrase("{game} (needs {seats})", game=game.name, seats=seat_range(game))

    def chosen(game: Game) -> None:
        if seated > game.seats[1]:
            panel.open(Casting(panel, game, now, lambda names: panel.open(Terms(panel, game, opening, names))))
        else:
            check_seats(game, seated)
            panel.open(Terms(panel, game, opening, now.willing))

    games = sorted(panel.session.games.values(), key=lambda game: (seated < game.seats[0], seated > game.seats[1]))
    panel.open(GameList(panel, phrase("Which game?"), games, chosen, label))


class GameList(Listing):
    def __init__(
        self,
        panel: Panel,
        title: Text,
        games: Sequence[Game],
        chosen: Callable[[Game], object],
        label: Callable[[Game], Text] = lambda game: game.name,
    ) -> None:
        super().__init__(panel, title, lambda: [(label(game), partial(chosen, game)) for game in games])
        say = panel.words.say
        self._bills = tuple(
            Bill(game.key, say(game.book.needs or seat_range(game)), say(game.book.length), say(game.book.origin))
            for game in games
        )

    def body(self) -> Games:
        return Games(self.labels(), self.cursor, bills=self._bills)


class Casting(Listing):
    """More are seated than the game takes. It asks for the players, or for those who watch if they are fewer."""

    ways = NEXT, PREVIOUS

    def __init__(self, panel: Panel, game: Game, now: Standing, done: Callable[[tuple[str, ...]], object]) -> None:
        names, room = now.willing, game.seats[1]
        super().__init__(panel, WHICH.get(room, game.name), lambda: [(one, partial(self._tick, one)) for one in names])
        self._guests, self._done = seats.guests(panel, now, {}, names), done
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


class Terms(Listing):
    """With an `opening`, these are the terms of a new night."""

    def __init__(self, panel: Panel, game: Game, opening: Open | None, players: tuple[str, ...]) -> None:
        super().__init__(panel, game.name, self._items)
        self._game, self._opening = game, opening
        usual = panel.settings.rules.get(game.key, {}) if opening else rules.house_rules(panel, game.key)
        chosen = {
            name: usual[name] if usual.get(name) in values else values[0] for name, values in game.house_rules.items()
        }
        self._choice = Choose(game.key, 1 if opening else panel.session.night.standing.stake, chosen, players)
        self._change()

    def _change(self, stake: int = 0) -> None:
        choice = self._choice = replace(self._choice, stake=stake or self._choice.stake)
        trial = Night.open(self.panel.session.games, Open(choice.players))
        trial.apply(choice)
        self.prompt = coaching.price(trial)

    def _play(self) -> None:
        self.panel.play(Begin(self._opening, self._choice) if self._opening else self._choice)

    def _next_value(self, rule: str) -> None:
        values = self._game.house_rules[rule]
        value = values[(values.index(self._choice.rules[rule]) + 1) % len(values)]
        self._choice = replace(self._choice, rules=self._choice.rules | {rule: value})
        self._change()

    def _buy_in(self, opening: Open) -> None:
        def done(coins: int) -> None:
            self._opening = replace(opening, buy_in=coins)

        self.panel.open(Number(self.panel, phrase("Buy-in"), (0, *AMOUNTS), opening.buy_in, done))

    def _items(self) -> list[Item]:
        panel, choice, opening = self.panel, self._choice, self._opening
        items: list[Item] = [
            (phrase("Play"), self._play),
            (phrase("Read the rules"), partial(rules.show, panel, choice.game, choice.rules)),
            (
                phrase("Stake: {coins}", coins=Coins(choice.stake)),
                lambda: panel.open(Number(panel, phrase("Stake"), AMOUNTS, choice.stake, self._change)),
            ),
        ]
        if opening:
            items.append((phrase("Buy-in: {coins}", coins=Coins(opening.buy_in)), partial(self._buy_in, opening)))
        sentences = self._game.book.house_rules
        return items + [
            (sentences[rule][value], partial(self._next_value, rule)) for rule, value in choice.rules.items()
        ]
