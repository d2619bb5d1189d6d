"""Choosing the players, the game and its terms."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from display.page import Wheel
from games import standing
from games.actions import Choose, Open, Refused, Seat
from games.game import Game, check_seats, seat_range, settle_rules
from potboy.dialogs.base import AMOUNTS, Item, Key, Listing, Number, Pages, Turning

if TYPE_CHECKING:
    from potboy.table import Table

LETTERS = "abcdefghijklmnopqrstuvwxyz '-áàâäåæçčðéèêëíîïłñóôöøřšßþúüýž23456789"


class Spelling(Turning):
    title, prompt = "A new name", "Spell the name, then hold the first button."

    def __init__(self, table: "Table", done: Callable[[str], object]) -> None:
        super().__init__(table)
        self._done, self._name = done, ""

    def size(self) -> int:
        return len(LETTERS)

    def _letters(self) -> list[str]:
        capital = self._name[-1:] in ("", " ", "-")
        return [letter.upper() if capital and letter != "ß" else letter for letter in LETTERS]

    def _add(self) -> None:
        if len(self._name) == standing.LONGEST_NAME:
            raise Refused(f"a name has at most {standing.LONGEST_NAME} letters")
        self._name += self._letters()[self.cursor]

    def _finish(self) -> None:
        if not self._name.strip():
            raise Refused("add a letter first")
        self._done(" ".join(self._name.split()))

    def _rub_out(self) -> None:
        self._name = self._name[:-1]

    def keys(self) -> list[Key]:
        return [
            Key("Add letter", self._add, "Done", self._finish),
            *self.turning_keys(),
            Key("Rub out", self._rub_out, "Cancel", self.table.back) if self._name else self.back_key(),
        ]

    def body(self) -> Wheel:
        return Wheel(tuple(letter.replace(" ", "_") for letter in self._letters()), self.cursor, self._name + "_")


def new_night(table: "Table") -> None:
    known: list[str] = table.keeper.note("names", [])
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
        table.back()

    def done() -> None:
        if not any(game.seats[0] <= len(seated) <= game.seats[1] for game in table.keeper.games.values()):
            raise Refused("seat at least two players first")
        choose_game(table, tuple(seated), fresh=True)

    def items() -> list[Item]:
        names: list[Item] = [
            (f"{name}: seat {seated.index(name) + 1}" if name in seated else name, partial(toggle, name))
            for name in known
        ]
        return [
            ("A new name…", lambda: table.open(Spelling(table, spelled))),
            *names,
            (f"Done: {len(seated)} seated", done),
        ]

    table.open(Listing(table, "Who is playing?", items, "Choose them clockwise, the dealer first."))


def choose_game(table: "Table", players: tuple[str, ...], fresh: bool = False) -> None:
    def fits(game: Game) -> bool:
        return game.seats[0] <= len(players) <= game.seats[1]

    def chosen(game: Game) -> None:
        check_seats(game, len(players))
        table.open(Terms(table, game, players if fresh else None))

    games = sorted(table.keeper.games.values(), key=lambda game: not fits(game))
    table.open(
        Listing(
            table,
            "Which game?",
            lambda: [
                (game.title if fits(game) else f"{game.title} (needs {seat_range(game)})", partial(chosen, game))
                for game in games
            ],
        )
    )


class Terms(Listing):
    """With `players`, these are the terms of a new night."""

    def __init__(self, table: "Table", game: Game, players: tuple[str, ...] | None) -> None:
        super().__init__(table, game.title, self._items)
        now = None if players else table.keeper.current.standing
        self._game, self._players = game, players
        self._amounts = {"Stake": now.stake if now else 1, "Buy-in": 0}
        self._rules = settle_rules(game, table.settings.rules.get(game.key, {}))
        if now and now.game == game.key:
            self._rules |= {name: value for name, value in now.rules.items() if value in game.house_rules.get(name, ())}

    def _play(self) -> None:
        choice = Choose(self._game.key, self._amounts["Stake"], dict(self._rules))
        if self._players:
            self.table.begin(Open(self._players, self._amounts["Buy-in"]), choice)
        else:
            self.table.play(choice)

    def _set_amount(self, name: str) -> None:
        self.table.open(
            Number(
                self.table,
                name,
                AMOUNTS if name == "Stake" else (0, *AMOUNTS),
                self._amounts[name],
                partial(self._amounts.__setitem__, name),
            )
        )

    def _next_value(self, rule: str) -> None:
        values = self._game.house_rules[rule]
        self._rules[rule] = values[(values.index(self._rules[rule]) + 1) % len(values)]

    def _items(self) -> list[Item]:
        table, game = self.table, self._game
        amounts: list[Item] = [
            (f"{name}: {coins}", partial(self._set_amount, name))
            for name, coins in self._amounts.items()
            if self._players or name == "Stake"
        ]
        rules: list[Item] = [
            (f"House rule: {rule} = {value}", partial(self._next_value, rule)) for rule, value in self._rules.items()
        ]
        return [
            ("Play", self._play),
            *amounts,
            *rules,
            ("Read the rules", lambda: table.open(Pages(table, game.title, game.text.splitlines()))),
        ]


def seats_menu(table: "Table") -> None:
    seats = table.keeper.current.standing.seats

    def seat(name: str, state: str = "in") -> None:
        table.play(Seat(next((other for other in seats if standing.same_name(name, other)), name), state))

    def player(name: str) -> None:
        moves = {"in": "Play again", "out": "Sit out", "gone": "Leave: the purse stands"}
        table.open(
            Listing(
                table,
                name,
                lambda: [(label, partial(seat, name, state)) for state, label in moves.items() if state != seats[name]],
            )
        )

    def newcomer() -> None:
        known: list[Item] = [
            (name, partial(seat, name)) for name in table.keeper.note("names", []) if name not in seats
        ]
        table.open(
            Listing(table, "Who joins?", lambda: [("A new name…", lambda: table.open(Spelling(table, seat))), *known])
        )

    states = {"in": "playing", "out": "sitting out", "gone": "left"}
    table.open(
        Listing(
            table,
            "Players",
            lambda: [
                ("Someone joins…", newcomer),
                *((f"{name}: {states[state]}", partial(player, name)) for name, state in seats.items()),
            ],
        )
    )
