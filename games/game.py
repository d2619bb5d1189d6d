"""A game's description."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from games import words
from games.actions import Refused
from games.round import Asking, Round

Play = Asking[None]
MOST_SEATS = 10


@dataclass(frozen=True, kw_only=True)
class Game:
    """`play` is a generator function that runs one round. Each house rule lists its values, the default first."""

    key: str
    title: str
    seats: tuple[int, int]
    play: Callable[[Round], Play]
    text: str
    house_rules: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9-]*", self.key):
            raise ValueError(f"a game's key is lower-case letters, digits and hyphens, not {self.key!r}")
        if not 1 <= self.seats[0] <= self.seats[1] <= MOST_SEATS:
            raise ValueError(f"seats is the fewest and the most players, up to {MOST_SEATS}, not {self.seats}")
        if not (isinstance(self.title, str) and isinstance(self.text, str)):
            raise ValueError("a game's title and text are strings")
        for name, values in self.house_rules.items():
            if isinstance(values, str) or not values or not all(isinstance(value, str) for value in values):
                raise ValueError(f"house rule {name} needs a tuple of strings")


def seat_range(game: Game) -> str:
    fewest, most = game.seats
    return f"{fewest} players" if fewest == most else f"{fewest} to {most} players"


def check_seats(game: Game, players: int) -> None:
    if not game.seats[0] <= players <= game.seats[1]:
        raise Refused(f"{game.title} needs {seat_range(game)}, not {players}")


def settle_rules(game: Game, chosen: Mapping[str, str]) -> dict[str, str]:
    """Every house rule of a game, as chosen or by default."""
    for name, value in chosen.items():
        if name not in game.house_rules:
            known = f"it has {words.listed(game.house_rules)}" if game.house_rules else "it has none"
            raise Refused(f"{game.title} has no house rule {name!r}: {known}")
        if value not in game.house_rules[name]:
            raise Refused(f"house rule {name} is {words.listed(game.house_rules[name], 'or')}, not {value!r}")
    return {name: chosen.get(name, values[0]) for name, values in game.house_rules.items()}
