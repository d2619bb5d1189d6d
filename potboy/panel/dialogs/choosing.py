"""Choosing the game, who plays it, and its terms."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from display.page import Bill, Games, Seating
from games.engine import standing
from games.engine.actions import CHIPS, Open, Refused
from games.engine.game import Game, seat_range
from games.engine.standing import Standing
from games.engine.words import Coins, Text, phrase, plural
from potboy.panel.dialogs import code, rules, seats
from potboy.panel.dialogs.widgets import NEXT, PREVIOUS, Confirm, Item, Listing, Number, Pages
from potboy.panel.ui import Do, Key, Ui
from potboy.play.commands import ChangeSettings, ChooseGame, SitDown, between_rounds
from potboy.text import money_wording
from potboy.views.seats import guests
from potboy.views.settings import AMOUNTS

WHICH = {2: phrase("Which two?"), 4: phrase("Which four?")}


def new_night(ui: Ui, seat_one: bool = False) -> None:
    """Someone alone can only play the house, and so for chips."""

    def seated(opening: Open) -> None:
        def keep(money: str) -> None:
            _choose_game(ui, _keeping(ui, opening, money))

        if fixed := CHIPS if len(opening.players) == 1 else ui.table.settings.fixed_money:
            keep(fixed)
        else:
            ui.open(MoneyChoice(ui, keep))

    ui.open(bench := seats.Gathering(ui, seated))
    if seat_one:
        bench.take(SitDown())


def _keeping(ui: Ui, opening: Open, money: str) -> Open:
    return replace(opening, money=money, buy_in=standing.usual_buy_in(money) * min(ui.table.settings.stake, 1000))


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
    """With an `opening`, it is a new night's first, and begins at once on the keeper's terms."""
    now = standing.opened(opening) if opening else between_rounds(ui.table)
    seated = len(now.people)

    def lacking(game: Game) -> int:
        return 0 if game.has_house and now.money == CHIPS else max(0, game.seats[0] - seated)

    def label(game: Game) -> Text:
        if lacking(game):
            return plural("{game} (needs {count} more)", "{game} (needs {count} more)", lacking(game), game=game.name)
        return game.name

    def chosen(game: Game, terms: bool) -> None:
        def go(command: ChooseGame) -> None:
            if terms or not opening:
                ui.open(TermsMenu(ui, command))
            else:
                play(ui, command)

        command = ChooseGame(game.key, players=now.people, opening=opening)
        if lacking(game) and game.has_house and opening:
            text = phrase("The house will take the empty seats, but it plays only for chips. Nobody pays.")
            for_chips = replace(command, opening=_keeping(ui, opening, CHIPS))
            ui.open(Confirm(ui, phrase("Play just for fun?"), text, partial(go, for_chips)))
        elif seated > game.seats[1]:
            casting = Casting(ui, game, now, lambda players: go(replace(command, players=players)))
            casting.knock_out = partial(go, replace(command, knock_out=True)) if game.fits(2) else None
            ui.open(casting)
        else:
            go(command)

    offered = ui.table.settings.on_offer(ui.table.session.games)
    games = sorted(
        offered,
        key=lambda game: (bool(lacking(game)), bool(lacking(game)) and not game.has_house, seated > game.seats[1]),
    )
    listing = GameList(ui, phrase("Which game?"), games, partial(chosen, terms=False), label)
    listing.terms = partial(chosen, terms=True) if opening else None
    if now.money == CHIPS and any(game.has_house and seated < game.seats[0] for game in games):
        listing.prompt = phrase("The house takes any empty seat.")
    ui.open(listing)


class GameList(Listing):
    terms: Callable[[Game], object] | None = None  # for a hold

    def __init__(
        self,
        ui: Ui,
        title: Text,
        games: Sequence[Game],
        chosen: Callable[[Game], object],
        label: Callable[[Game], Text] = lambda game: game.name,
    ) -> None:
        super().__init__(ui, title, lambda: [(label(game), partial(chosen, game)) for game in games])
        say, self._games = ui.words.say, games
        self._bills = tuple(
            Bill(game.key, say(game.book.needs or seat_range(game)), say(game.book.length), say(game.book.origin))
            for game in games
        )

    def keys(self) -> list[Key]:
        choose, *rest = super().keys()
        if self.terms:
            choose = Key(phrase("Play"), choose.tap, phrase("Terms"), partial(self.terms, self._games[self.cursor]))
        return [choose, *rest]

    def body(self) -> Games:
        return Games(self.labels(), self.cursor, bills=self._bills)


class Casting(Listing):
    """More are seated than the game takes. It asks for the players, or for those who watch if they are fewer."""

    ways = NEXT, PREVIOUS
    knock_out: Do | None = None  # for a hold

    def __init__(self, ui: Ui, game: Game, now: Standing, done: Callable[[tuple[str, ...]], object]) -> None:
        names, room = now.people, game.seats[1]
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

    def keys(self) -> list[Key]:
        choose, *rest = super().keys()
        return [
            replace(choose, hold_label=phrase("Knock-out"), hold=self.knock_out) if self.knock_out else choose,
            *rest,
        ]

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
        items += [(sentences[rule][value], partial(self._next_value, rule)) for rule, value in choice.rules.items()]
        if (
            self._game.fits(2)
            and len(now.people) > 2
            and (self._game.fits(len(choice.players)) or not choice.knock_out)
        ):
            label = phrase("Knock-out: yes") if choice.knock_out else phrase("Knock-out: no")
            items.append((label, partial(self._set, replace(self._command, knock_out=not choice.knock_out))))
        return [*items, (phrase("Keep for every party"), code.guarded(self.ui, self._keep))]

    def _keep(self) -> None:
        choice = self._choice
        ChangeSettings({"stake": choice.stake, "rules": {choice.game: choice.rules}}).act(self.ui.table)
        self.news = phrase("New parties will begin with this stake and these rules.")
