"""A game's description."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from random import Random

from games.engine.actions import Refused
from games.engine.player import Player
from games.engine.round import Asking, LocalRun, Round, Running, Terms
from games.engine.rulebook import Rulebook
from games.engine.words import Phrase, Text, listed, phrase, plural

Play = Asking[None]
MOST_SEATS = 10


@dataclass(frozen=True)
class DropIn:
    """For a game that people join and leave between throws. `rest` plays a round on from `table.dealer`."""

    pot: str  # for a newcomer's stake
    rest: Callable[[Round], Play]

    def resume(self, staked: Collection[str], table: Round) -> Play:
        """Plays on, after a stake from each who is not among those who have `staked`."""
        for player in table.players:
            if player not in staked:
                table.put(player, table.stake, self.pot)
        yield from self.rest(table)


@dataclass(frozen=True, kw_only=True)
class Game:
    """`play` is a generator function that runs one round. Each house rule lists its values, the default first.

    `player` makes the simulated player for one round. A `rulebook` stands in for `text` and `house_rules`. A game
    that `runs_on` needs no press between rounds.
    """

    key: str
    title: str
    seats: tuple[int, int]
    play: Callable[[Round], Play]
    text: str = ""
    house_rules: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    player: Callable[[Terms, Random], Player] = Player
    rulebook: Rulebook | None = None
    drop_in: DropIn | None = None
    runs_on: bool = False
    has_house: bool = True  # the table can play a seat, which it cannot where hands stay hidden
    house_deals: bool = False

    def __post_init__(self) -> None:
        if self.rulebook:
            object.__setattr__(self, "text", self.rulebook.text)
            rules = {name: tuple(sentences) for name, sentences in self.rulebook.house_rules.items()}
            object.__setattr__(self, "house_rules", self.house_rules or rules)
        if not re.fullmatch(r"[a-z][a-z0-9-]*", self.key):
            raise ValueError(f"a game's key is lower-case letters, digits and hyphens, not {self.key!r}")
        if not 1 <= self.seats[0] <= self.seats[1] <= MOST_SEATS:
            raise ValueError(f"seats is the fewest and the most players, up to {MOST_SEATS}, not {self.seats}")
        if not (isinstance(self.title, str) and isinstance(self.text, str)):
            raise ValueError("a game's title and text are strings")
        for name, values in self.house_rules.items():
            if isinstance(values, str) or not values or not all(isinstance(value, str) for value in values):
                raise ValueError(f"house rule {name} needs a tuple of strings")

    @property
    def book(self) -> Rulebook:
        return self.rulebook or Rulebook.plain(self.title, self.text, self.house_rules)

    @property
    def name(self) -> Text:
        return self.rulebook.title if self.rulebook else self.title

    def start(self, terms: Terms) -> Running:
        return LocalRun(self.title, self.play, terms)

    def fits(self, players: int) -> bool:
        return self.seats[0] <= players <= self.seats[1]


def seat_range(game: Game) -> Phrase:
    fewest, most = game.seats
    if fewest == most:
        return plural("{count} player", "{count} players", most)
    return phrase("{fewest} to {most} players", fewest=fewest, most=most)


def check_seats(game: Game, players: int) -> None:
    if not game.fits(players):
        raise Refused(
            phrase("{game} needs {seats}, not {given}", game=game.name, seats=seat_range(game), given=players)
        )


def settle_rules(game: Game, chosen: Mapping[str, str]) -> dict[str, str]:
    """Every house rule of a game, as chosen or by default."""
    for name, value in chosen.items():
        if name not in game.house_rules:
            known = (
                phrase("it has {rules}", rules=listed(game.house_rules)) if game.house_rules else phrase("it has none")
            )
            raise Refused(
                phrase("{game} has no house rule {rule}: {known}", game=game.title, rule=repr(name), known=known)
            )
        if value not in game.house_rules[name]:
            allowed = listed(game.house_rules[name], "or")
            raise Refused(
                phrase("house rule {rule} is {allowed}, not {given}", rule=name, allowed=allowed, given=repr(value))
            )
    return {name: chosen.get(name, values[0]) for name, values in game.house_rules.items()}
