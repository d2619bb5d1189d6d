"""A night between rounds, as plain data, and what can be done to it there."""

import unicodedata
from dataclasses import dataclass, field, replace

from games.actions import Open, Refused, Seat
from games.data import Record
from games.events import Account, Pot, Purse
from games.game import MOST_SEATS
from games.words import Phrase, phrase

LONGEST_NAME = 40
MOST_COINS = 1_000_000  # for a stake or a buy-in
MOST_PURSES = 16  # counting those who left; it keeps the search for the fewest payments quick

Pots = dict[str, dict[str, int]]  # by game, then by the pot's name


@dataclass(frozen=True)
class Standing(Record):
    seats: dict[str, str] = field(default_factory=dict)  # clockwise; each is "in", "out" or "gone"
    purses: dict[str, int] = field(default_factory=dict)
    pots: Pots = field(default_factory=dict)
    dealers: dict[str, str] = field(default_factory=dict)  # by game: who deals or throws first next
    buy_in: int = 0
    game: str = ""
    stake: int = 1
    rules: dict[str, str] = field(default_factory=dict)
    rounds: int = 0
    reneges: list[str] = field(default_factory=list)
    closed: bool = False
    before: "Standing | None" = None  # at the start of the last finished round, while it can be voided

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(name for name, state in self.seats.items() if state == "in")

    @property
    def dealer(self) -> str:
        """Whoever is due to deal, or the next to their left who is playing."""
        names = list(self.seats)
        start = names.index(self.dealers.get(self.game, names[0]))
        return next(name for name in names[start:] + names[:start] if self.seats[name] == "in")


def check_coins(what: Phrase, coins: int, least: int) -> None:
    if type(coins) is not int or not least <= coins <= MOST_COINS:
        raise Refused(
            phrase(
                "{what} is whole coins from {least} to {most}, not {given}",
                what=what,
                least=least,
                most=MOST_COINS,
                given=coins,
            )
        )


def same_name(a: str, b: str) -> bool:
    return unicodedata.normalize("NFKC", a).casefold() == unicodedata.normalize("NFKC", b).casefold()


def opened(action: Open) -> Standing:
    check_coins(phrase("the buy-in"), action.buy_in, 0)
    if not action.players:
        raise Refused(phrase("a night needs players"))
    standing = Standing(buy_in=action.buy_in)
    for name in action.players:
        standing = _joined(standing, name)
    return standing


def _joined(standing: Standing, name: str) -> Standing:
    if not name.strip() or any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in name):
        raise Refused(phrase("{name} is not a name: it is blank or holds a control character", name=repr(name)))
    if len(name) > LONGEST_NAME:
        raise Refused(
            phrase(
                "a name has at most {most} letters, and {name}... has {given}",
                most=LONGEST_NAME,
                name=name[:20],
                given=len(name),
            )
        )
    if any(same_name(name, other) for other in standing.seats):
        raise Refused(phrase("the name {name} is repeated: each player needs their own", name=name))
    if len(standing.seats) >= MOST_PURSES:
        raise Refused(phrase("a night keeps at most {most} purses", most=MOST_PURSES))
    return _seated(replace(standing, purses=standing.purses | {name: standing.buy_in}), name, "in")


def _seated(standing: Standing, name: str, state: str) -> Standing:
    standing = replace(standing, seats=standing.seats | {name: state})
    if len(standing.players) > MOST_SEATS:
        raise Refused(phrase("the table seats at most {most} players", most=MOST_SEATS))
    if not standing.players:
        raise Refused(phrase("the last player cannot leave: close the night"))
    return standing


def reseated(standing: Standing, action: Seat) -> Standing:
    if action.state not in ("in", "out", "gone"):
        raise Refused(phrase("a player is in, out or gone, not {given}", given=repr(action.state)))
    if action.player in standing.seats:
        return _seated(standing, action.player, action.state)
    if action.state != "in":
        raise Refused(phrase("{player} is not at this table", player=action.player))
    return _joined(standing, action.player)


def total(pots: Pots) -> int:
    return sum(sum(piles.values()) for piles in pots.values())


def shared_out(seats: dict[str, str], purses: dict[str, int], pots: Pots) -> dict[str, int]:
    """The purses once every pot is shared among those still at the table, odd coins from the first seat."""
    present = [name for name, state in seats.items() if state != "gone"]
    each, odd = divmod(total(pots), len(present))
    return purses | {name: purses[name] + each + (seat < odd) for seat, name in enumerate(present)}


def accounts(purses: dict[str, int], pots: Pots) -> dict[Account, int]:
    held: dict[Account, int] = {Purse(player): coins for player, coins in purses.items()}
    return held | {Pot(game, name): coins for game, piles in pots.items() for name, coins in piles.items()}
