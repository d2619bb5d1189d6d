"""Playing with real coins: the moves that the table directs, so that the real pots always match its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from games.engine import events
from games.engine.events import Account, Event, Pot, Purse, Transfer
from games.engine.standing import Standing, accounts

RESTATED = events.PaidIn | events.RoomCleared | events.RoomStaked | events.StakedAgain | events.TookHalf


class Put(Event):
    """Each of the players puts so many coins in. With no players named, all who are playing do."""

    game: str  # the one in play, here and in the two below
    players: tuple[str, ...]
    coins: int
    pot: Pot


class Take(Event):
    """With `all`, the player empties these pots, which hold `coins` between them. Otherwise there is one pot."""

    game: str
    player: str
    coins: int
    pots: tuple[Pot, ...]
    all: bool


class HandOver(Event):
    """From purse to purse, or from pot to pot."""

    game: str
    source: Account
    target: Account
    coins: int


class SetAside(Event):
    """A game's pots keep their coins while another is played. With `back`, the game has returned."""

    game: str
    coins: int
    back: bool


Direction = Put | Take | HandOver | SetAside


def directed(happened: Sequence[Event], before: Standing, after: Standing) -> tuple[Event, ...]:
    """The events, with moves after each run of transfers. Events that would only say a move again are left out."""
    held, told = accounts({}, before.pots), list[Event]()
    for moving, run in groupby(happened, lambda event: isinstance(event, Transfer)):
        if not moving:
            told += (event for event in run if not isinstance(event, RESTATED))
            continue
        moves: list[Event] = []
        for transfer in (event for event in run if isinstance(event, Transfer)):
            held[transfer.source] = held.get(transfer.source, 0) - transfer.coins
            held[transfer.target] = held.get(transfer.target, 0) + transfer.coins
            told.append(transfer)
            moves[-1:] = _joined(moves[-1:], _move(after.game, transfer, emptied=not held[transfer.source]))
        everyone = set(after.players) if before.players == after.players and len(after.players) > 2 else None
        told += (
            replace(one, players=()) if isinstance(one, Put) and set(one.players) == everyone else one for one in moves
        )
    return (*told, *_set_aside(before, after))


def _move(game: str, transfer: Transfer, emptied: bool) -> Event:
    match transfer:
        case Transfer(Purse(player), Pot() as pot, coins):
            return Put(game, (player,), coins, pot)
        case Transfer(Pot() as pot, Purse(player), coins):
            return Take(game, player, coins, (pot,), emptied)
    return HandOver(game, transfer.source, transfer.target, transfer.coins)


def _joined(last: list[Event], move: Event) -> list[Event]:
    """Like stakes make one move, and so does emptying several of one game's pots."""
    match [*last, move]:
        case [Put(game, players, coins, pot), Put(_, (player,)) as new] if (coins, pot) == (new.coins, new.pot):
            if player not in players:
                return [Put(game, (*players, player), coins, pot)]
        case [Take(game, player, coins, pots, True), Take(_, _, more, (pot,), True) as new] if player == new.player:
            if pot.name.isdecimal() and all(one.name.isdecimal() and one.game == pot.game for one in pots):
                return [Take(game, player, coins + more, (*pots, pot), True)]
    return [*last, move]


def _set_aside(before: Standing, after: Standing) -> Iterator[SetAside]:
    for game in (before.game, after.game) if before.game != after.game else ():
        if coins := sum(after.pots.get(game, {}).values()):
            yield SetAside(game, coins, back=game == after.game)
