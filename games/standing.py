"""A night between rounds, as plain data, and what can be done to it there."""

import unicodedata
from dataclasses import dataclass, field, replace

from games.actions import Open, Refused, Seat
from games.game import MOST_SEATS

LONGEST_NAME = 40
MOST_COINS = 1_000_000  # for a stake or a buy-in
MOST_PURSES = 16  # counting those who left; it keeps the search for the fewest payments quick

Pots = dict[str, dict[str, int]]  # by game, then by the pot's name


@dataclass(frozen=True)
class Standing:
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


def check_coins(what: str, coins: int, least: int) -> None:
    if type(coins) is not int or not least <= coins <= MOST_COINS:
        raise Refused(f"the {what} is whole coins from {least} to {MOST_COINS}, not {coins}")


def same_name(a: str, b: str) -> bool:
    return unicodedata.normalize("NFKC", a).casefold() == unicodedata.normalize("NFKC", b).casefold()


def opened(action: Open) -> Standing:
    check_coins("buy-in", action.buy_in, 0)
    if not action.players:
        raise Refused("a night needs players")
    standing = Standing(buy_in=action.buy_in)
    for name in action.players:
        standing = _joined(standing, name)
    return standing


def _joined(standing: Standing, name: str) -> Standing:
    if not name.strip() or any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in name):
        raise Refused(f"{name!r} is not a name: it is blank or holds a control character")
    if len(name) > LONGEST_NAME:
        raise Refused(f"a name has at most {LONGEST_NAME} letters, and {name[:20]}... has {len(name)}")
    if any(same_name(name, other) for other in standing.seats):
        raise Refused(f"the name {name} is repeated: each player needs their own")
    if len(standing.seats) >= MOST_PURSES:
        raise Refused(f"a night keeps at most {MOST_PURSES} purses")
    return _seated(replace(standing, purses=standing.purses | {name: standing.buy_in}), name, "in")


def _seated(standing: Standing, name: str, state: str) -> Standing:
    standing = replace(standing, seats=standing.seats | {name: state})
    if len(standing.players) > MOST_SEATS:
        raise Refused(f"the table seats at most {MOST_SEATS} players")
    if not standing.players:
        raise Refused("the last player cannot leave: close the night")
    return standing


def reseated(standing: Standing, action: Seat) -> Standing:
    if action.state not in ("in", "out", "gone"):
        raise Refused(f"a player is in, out or gone, not {action.state!r}")
    if action.player in standing.seats:
        return _seated(standing, action.player, action.state)
    if action.state != "in":
        raise Refused(f"{action.player} is not at this table")
    return _joined(standing, action.player)


def total(pots: Pots) -> int:
    return sum(sum(piles.values()) for piles in pots.values())


def shared_out(seats: dict[str, str], purses: dict[str, int], pots: Pots) -> dict[str, int]:
    """The purses once every pot is shared among those still at the table, odd coins from the first seat."""
    present = [name for name, state in seats.items() if state != "gone"]
    each, odd = divmod(total(pots), len(present))
    return purses | {name: purses[name] + each + (seat < odd) for seat, name in enumerate(present)}
