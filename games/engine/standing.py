"""A night between rounds, as plain data, and what is owed in it."""

import unicodedata
from collections.abc import Iterable
from dataclasses import field, replace
from typing import Any

from games.engine import settle
from games.engine.actions import CHIPS, MONEY, SLATE, USUAL_CHIPS, Join, Open, Refused, Seat
from games.engine.data import Record
from games.engine.events import Account, Payment, Pot, Purse, Transfer
from games.engine.game import MOST_SEATS, Game
from games.engine.words import Phrase, listed, phrase

LONGEST_NAME = 40
MOST_COINS = 1_000_000  # for a stake or a buy-in
MOST_PURSES = 1000  # counting those who left

Pots = dict[str, dict[str, int]]  # by game, then by the pot's name


class Standing(Record):
    """During a round it keeps the purses, pots and deal of the round's start, while its seats may change."""

    seats: dict[str, str] = field(
        default_factory=dict
    )  # clockwise; "in", "watching", "out", "broke", "beaten" or "gone"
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
    asked: tuple[Join | Seat, ...] = ()  # during the round, to be granted when it ends
    paid: dict[str, int] = field(default_factory=dict)  # real coins handed over, less those received
    emblems: dict[str, str] = field(default_factory=dict)
    formerly: dict[str, list[str]] = field(default_factory=dict)  # a player's earlier names, oldest first
    ready_made: list[str] = field(default_factory=list)  # names, present or earlier, that the table gave
    founders: list[str] = field(default_factory=list)  # who opened the night
    learnt: list[str] = field(default_factory=list)  # a game's key, and on a second line who has finished a round of it
    money: str = SLATE
    broke: dict[str, int] = field(default_factory=dict)  # who ran out of chips, and in which round
    champions: list[str] = field(default_factory=list)  # once for each title
    paused: dict[str, list[str]] = field(default_factory=dict)  # games left in mid-round, and who had staked in each
    told: list[list[Any]] = field(default_factory=list)  # unpaid dues, as [the leaver, payer, payee, coins]
    handed: list[list[Any]] = field(default_factory=list)  # the payments in `paid`, as [payer, payee, coins]
    house: list[str] = field(default_factory=list)  # the seats that the table plays, or has played, itself
    size: int = 0  # how many were willing when the game was chosen. The house makes room for any more
    knock_out: str = ""  # "on", or "won" when only the champion is left
    match: dict[str, int] = field(default_factory=dict)  # its two players, and their purses when it began

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(name for name, state in self.seats.items() if state == "in")

    @property
    def willing(self) -> tuple[str, ...]:
        """The players, and those for whom this game has no room."""
        return tuple(name for name, state in self.seats.items() if state in ("in", "watching"))

    @property
    def people(self) -> tuple[str, ...]:
        """Those who are willing, or were until a knock-out beat them, without the house."""
        states = ("in", "watching", "beaten")
        return tuple(name for name, state in self.seats.items() if state in states and name not in self.house)

    @property
    def learners(self) -> bool:
        """Whether any player has yet to finish a round of this game. Before format 4, that went by the game alone."""
        new = (name for name in self.players if name not in self.house and f"{self.game}\n{name}" not in self.learnt)
        return self.game not in self.learnt and any(new)

    def room(self, game: Game) -> int:
        """How many more may play."""
        return (2 if self.knock_out == "on" else 0 if self.knock_out else game.seats[1]) - len(self.players)

    @property
    def present(self) -> tuple[str, ...]:
        return tuple(name for name, state in self.seats.items() if state != "gone")

    @property
    def remaining(self) -> tuple[str, ...]:
        """Those who have neither left nor run out of chips."""
        return tuple(name for name, state in self.seats.items() if state not in ("gone", "broke"))

    @property
    def names_used(self) -> list[str]:
        """No two people share a name in one night, even one after the other."""
        earlier = (name for names in self.formerly.values() for name in names)
        return [*self.seats, *earlier, *(action.player for action in self.asked)]

    @property
    def dealer(self) -> str:
        return self.playing_from(self.dealers.get(self.game) or next(iter(self.seats)))

    def playing(self, game: str) -> tuple[str, ...]:
        """The people who would play a game if it were chosen now. Those who watch come back for any other game."""
        same = game == self.game and not self.knock_out
        return tuple(name for name in self.people if not same or self.seats[name] == "in")

    def playing_from(self, player: str) -> str:
        """This player, or the next to their left who is playing."""
        names = list(self.seats)
        start = names.index(player)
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


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def same_name(a: str, b: str) -> bool:
    return folded(a) == folded(b)


def usual_buy_in(money: str) -> int:
    return USUAL_CHIPS if money == CHIPS else 0


def opened(action: Open) -> Standing:
    check_coins(phrase("the buy-in"), action.buy_in, 0)
    if not action.players:
        raise Refused(phrase("a night needs players"))
    if len(action.players) > MOST_SEATS:
        raise Refused(phrase("the table seats at most {most} players", most=MOST_SEATS))
    if action.money not in MONEY:
        raise Refused(
            phrase("the money is kept as {ways}, not {given}", ways=listed(MONEY, "or"), given=repr(action.money))
        )
    standing = Standing(buy_in=action.buy_in, founders=list(action.players), money=action.money)
    for name in action.players:
        standing = newcomer(standing, name, action.emblems.get(name, ""), name in action.ready_made)
    return standing


def check_name(name: str, taken: Iterable[str]) -> None:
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
    if folded(name) in map(folded, taken):
        raise Refused(phrase("the name {name} is repeated: each player needs their own", name=name))


def newcomer(standing: Standing, name: str, emblem: str = "", ready_made: bool = False) -> Standing:
    """With a new purse, in the last seat."""
    check_name(name, standing.names_used)
    if len(standing.seats) >= MOST_PURSES:
        raise Refused(phrase("a night keeps at most {most} purses", most=MOST_PURSES))
    return replace(
        standing,
        seats=standing.seats | {name: "in"},
        purses=standing.purses | {name: standing.buy_in},
        emblems=standing.emblems | ({name: emblem} if emblem else {}),
        ready_made=[*standing.ready_made, name] if ready_made else standing.ready_made,
    )


def balances(standing: Standing, purses: dict[str, int]) -> dict[str, int]:
    """What each has still to collect, or if it is below zero to pay. Only on a slate is anything owed."""
    if standing.money != SLATE:
        return dict.fromkeys(purses, 0)
    return {name: coins - standing.buy_in + standing.paid.get(name, 0) for name, coins in purses.items()}


def _left_over(standing: Standing, purses: dict[str, int], told: list[list[Any]]) -> dict[str, int]:
    """The balances, once these dues are paid."""
    balance = balances(standing, purses)
    for _, payer, payee, coins in told:
        balance[payer], balance[payee] = balance[payer] + coins, balance[payee] - coins
    return balance


def all_dues(standing: Standing, purses: dict[str, int]) -> list[list[Any]]:
    """How each leaver settles. What they were told stands, unless their own balance has changed or they are back.

    A leaver settles with those still seated, the largest opposite balance first. Coins in a pot, or owed by other
    leavers, may leave too little on the other side. The first then carries the rest.
    """
    gone = [name for name, state in standing.seats.items() if state == "gone"]
    told, stands = standing.told, set(gone)
    while True:
        told = [due for due in told if due[0] in stands]
        balance = _left_over(standing, purses, told)
        stands = {name for name in stands if not balance[name]}
        if all(due[0] in stands for due in told):
            break
    present = standing.present
    for leaver in (name for name in gone if balance[name]):
        sign, left, shares = (1 if balance[leaver] > 0 else -1), abs(balance[leaver]), {}
        for name in sorted(present, key=lambda name: sign * balance[name]):  # noqa: B023
            shares[name] = min(left, max(0, -sign * balance[name]))
            left -= shares[name]
        for place, (name, share) in enumerate(shares.items()):
            if coins := share + (0 if place else left):
                told.append([leaver, *((name, leaver) if sign > 0 else (leaver, name)), coins])
                balance[name] += sign * coins
    return told


def dues(standing: Standing, purses: dict[str, int], leaver: str) -> tuple[Payment, ...]:
    return tuple(Payment(*due) for name, *due in all_dues(standing, purses) if name == leaver)


def settling(standing: Standing, purses: dict[str, int]) -> list[tuple[str, str, int]]:
    """Who pays whom, when the pots are empty: first the dues that leavers were told of, and then the rest."""
    told = [(payer, payee, coins) for _, payer, payee, coins in standing.told]
    return told + settle.payments(_left_over(standing, purses, standing.told))


def total(pots: Pots) -> int:
    return sum(sum(piles.values()) for piles in pots.values())


def shared_out(among: tuple[str, ...], purses: dict[str, int], pots: Pots) -> dict[str, int]:
    """The purses once every pot is shared among these, odd coins from the first."""
    each, odd = divmod(total(pots), len(among))
    return purses | {name: purses[name] + (each + 1 if seat < odd else each) for seat, name in enumerate(among)}


def accounts(purses: dict[str, int], pots: Pots) -> dict[Account, int]:
    held: dict[Account, int] = {Purse(player): coins for player, coins in purses.items()}
    return held | {Pot(game, name): coins for game, piles in pots.items() for name, coins in piles.items()}


def transfers(before: Standing, after: Standing) -> tuple[Transfer, ...]:
    """Transfers that turn one spread of the coins into another. Someone who is in only one of them has the buy-in."""
    renamed = {old: name for name, earlier in after.formerly.items() for old in earlier}
    renamed |= {name: old for name, earlier in before.formerly.items() for old in earlier if old in after.purses}
    had = {name if name in after.purses else renamed.get(name, name): coins for name, coins in before.purses.items()}
    fresh = dict.fromkeys([*had, *after.purses], after.buy_in)
    was, now = accounts(fresh | had, before.pots), accounts(fresh | after.purses, after.pots)
    gains = {account: now.get(account, 0) - was.get(account, 0) for account in was | now}
    return () if sum(gains.values()) else tuple(Transfer(*payment) for payment in settle.greedily(gains))
