"""When each coin flies and each win is hailed, so that the picture and the sound agree."""

from collections.abc import Sequence
from dataclasses import dataclass

from games.engine.events import Account, Crowned, Event, Laid, Thrown, Transfer, Won

THROW, FLIGHT = 0.4, 0.6  # seconds
MOST_COINS = 24  # in flight from one input


@dataclass(frozen=True)
class Flight:
    """Of one coin."""

    start: float
    source: Account
    target: Account


def flights(events: Sequence[Event]) -> list[Flight]:
    """Stakes go in before winnings come out."""
    transfers = [event for event in events if isinstance(event, Transfer)]
    start = THROW / 2 if any(isinstance(event, Thrown | Laid) for event in events) else 0
    paid: set[Account] = set()
    found = []
    for transfer in transfers[:MOST_COINS]:
        if transfer.source in paid:
            start, paid = start + FLIGHT, set()
        paid.add(transfer.target)
        count = min(transfer.coins, max(1, MOST_COINS // len(transfers)), 10)
        found += [Flight(start + n * 0.4 / max(count, 5), transfer.source, transfer.target) for n in range(count)]
    return found


def winners(events: Sequence[Event]) -> tuple[str, ...]:
    won = [event.player for event in events if isinstance(event, Won)]
    return tuple(dict.fromkeys([*won, *(name for one in events if isinstance(one, Crowned) for name in one.players)]))


def hailed_at(events: Sequence[Event]) -> float:
    """When the last coin is half way home."""
    return max((flight.start for flight in flights(events)), default=0) + FLIGHT / 2
