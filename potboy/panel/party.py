"""Choosing the players, the game and its terms."""

from collections.abc import Callable
from functools import partial

from display.page import Wheel
from games import standing
from games.actions import Choose, Open, Refused, Seat
from games.game import Game, check_seats, seat_range, settle_rules
from games.words import Text, phrase
from potboy.panel.panel import Key, Panel
from potboy.panel.widgets import AMOUNTS, Item, Listing, Number, Pages, Turning
from potboy.session import Begin

LETTERS = "abcdefghijklmnopqrstuvwxyz '-áàâäåæçčðéèêëíîïłñóôöøřšßþúüýž23456789"
AMOUNT_NAMES = {"stake": phrase("Stake"), "buy_in": phrase("Buy-in")}


def rules(panel: Panel, key: str) -> None:
    if key not in panel.session.games:
        raise Refused(phrase("the game {key} is no longer installed", key=key))
    game = panel.session.games[key]
    panel.open(Pages(panel, game.title, panel.words.in_coin(game.text).splitlines()))


class Spelling(Turning):
    title, prompt = phrase("A new name"), phrase("Spell the name, then hold the first button.")

    def __init__(self, panel: Panel, done: Callable[[str], object]) -> None:
        super().__init__(panel)
        self._done, self._name = done, ""

    def size(self) -> int:
        return len(LETTERS)

    def _letters(self) -> list[str]:
        capital = self._name[-1:] in ("", " ", "-")
        return [letter.upper() if capital and letter != "ß" else letter for letter in LETTERS]

    def _add(self) -> None:
        if len(self._name) == standing.LONGEST_NAME:
            raise Refused(phrase("a name has at most {most} letters", most=standing.LONGEST_NAME))
        self._name += self._letters()[self.cursor]

    def _finish(self) -> None:
        if not self._name.strip():
            raise Refused(phrase("add a letter first"))
        self._done(" ".join(self._name.split()))

    def _rub_out(self) -> None:
        self._name = self._name[:-1]

    def keys(self) -> list[Key]:
        return [
            Key(phrase("Add letter"), self._add, phrase("Done"), self._finish),
            *self.turning_keys(),
            Key(phrase("Rub out"), self._rub_out, phrase("Cancel"), self.panel.back) if self._name else self.back_key(),
        ]

    def body(self) -> Wheel:
        return Wheel(tuple(letter.replace(" ", "_") for letter in self._letters()), self.cursor, self._name + "_")


def new_night(panel: Panel) -> None:
    known: list[str] = panel.session.journal.note("names", [])
    seated: list[str] = []

    def toggle(name: str) -> None:
        if name in seated:
            seated.remove(name)
        else:
            standing.opened(Open((*seated, name)))
            seated.append(name)

    def spelled(name: str) -> None:
        name = next((other for other in known if standing.same_name(name, other)), name)
        if name not in seated:
            toggle(name)
        if name not in known:
            known.append(name)
        panel.back()

    def done() -> None:
        if not any(game.fits(len(seated)) for game in panel.session.games.values()):
            raise Refused(phrase("seat at least two players first"))
        choose_game(panel, tuple(seated), fresh=True)

    def items() -> list[Item]:
        names: list[Item] = [
            (
                phrase("{player}: seat {seat}", player=name, seat=seated.index(name) + 1) if name in seated else name,
                partial(toggle, name),
            )
            for name in known
        ]
        return [
            (phrase("A new name…"), lambda: panel.open(Spelling(panel, spelled))),
            *names,
            (phrase("Done: {seated} seated", seated=len(seated)), done),
        ]

    panel.open(Listing(panel, phrase("Who is playing?"), items, phrase("Choose them clockwise, the dealer first.")))


def choose_game(panel: Panel, players: tuple[str, ...], fresh: bool = False) -> None:
    def label(game: Game) -> Text:
        if game.fits(len(players)):
            return game.title
        return phrase("{game} (needs {seats})", game=game.title, seats=seat_range(game))

    def chosen(game: Game) -> None:
        check_seats(game, len(players))
        panel.open(Terms(panel, game, players if fresh else None))

    games = sorted(panel.session.games.values(), key=lambda game: not game.fits(len(players)))
    panel.open(
        Listing(
            panel,
            phrase("Which game?"),
            lambda: [(label(game), partial(chosen, game)) for game in games],
        )
    )


class Terms(Listing):
    """With `players`, these are the terms of a new night."""

    def __init__(self, panel: Panel, game: Game, players: tuple[str, ...] | None) -> None:
        super().__init__(panel, game.title, self._items)
        now = None if players else panel.session.night.standing
        self._game, self._players = game, players
        self._amounts = {"stake": now.stake if now else 1, "buy_in": 0}
        self._rules = settle_rules(game, panel.settings.rules.get(game.key, {}))
        if now and now.game == game.key:
            self._rules |= {name: value for name, value in now.rules.items() if value in game.house_rules.get(name, ())}

    def _play(self) -> None:
        choice = Choose(self._game.key, self._amounts["stake"], dict(self._rules))
        if self._players:
            self.panel.play(Begin(Open(self._players, self._amounts["buy_in"]), choice))
        else:
            self.panel.play(choice)

    def _set_amount(self, name: str) -> None:
        self.panel.open(
            Number(
                self.panel,
                AMOUNT_NAMES[name],
                AMOUNTS if name == "stake" else (0, *AMOUNTS),
                self._amounts[name],
                partial(self._amounts.__setitem__, name),
            )
        )

    def _next_value(self, rule: str) -> None:
        values = self._game.house_rules[rule]
        self._rules[rule] = values[(values.index(self._rules[rule]) + 1) % len(values)]

    def _items(self) -> list[Item]:
        amounts: list[Item] = [
            (phrase("{name}: {value}", name=AMOUNT_NAMES[name], value=coins), partial(self._set_amount, name))
            for name, coins in self._amounts.items()
            if self._players or name == "stake"
        ]
        house_rules: list[Item] = [
            (phrase("House rule: {rule} = {value}", rule=rule, value=value), partial(self._next_value, rule))
            for rule, value in self._rules.items()
        ]
        return [
            (phrase("Play"), self._play),
            *amounts,
            *house_rules,
            (phrase("Read the rules"), partial(rules, self.panel, self._game.key)),
        ]


def seats_menu(panel: Panel) -> None:
    seats = panel.session.night.standing.seats

    def seat(name: str, state: str = "in") -> None:
        panel.play(Seat(next((other for other in seats if standing.same_name(name, other)), name), state))

    def player(name: str) -> None:
        moves = {"in": phrase("Play again"), "out": phrase("Sit out"), "gone": phrase("Leave: the purse stands")}
        panel.open(
            Listing(
                panel,
                name,
                lambda: [(label, partial(seat, name, state)) for state, label in moves.items() if state != seats[name]],
            )
        )

    def newcomer() -> None:
        known: list[Item] = [
            (name, partial(seat, name)) for name in panel.session.journal.note("names", []) if name not in seats
        ]
        panel.open(
            Listing(
                panel,
                phrase("Who joins?"),
                lambda: [(phrase("A new name…"), lambda: panel.open(Spelling(panel, seat))), *known],
            )
        )

    states = {"in": phrase("playing"), "out": phrase("sitting out"), "gone": phrase("left")}
    panel.open(
        Listing(
            panel,
            phrase("Players"),
            lambda: [
                (phrase("Someone joins…"), newcomer),
                *(
                    (phrase("{name}: {value}", name=name, value=states[state]), partial(player, name))
                    for name, state in seats.items()
                ),
            ],
        )
    )
