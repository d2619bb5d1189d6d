"""Playing for chips: going out, coming back after a void, and the champion. Each takes a standing to the next."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from games.engine import seating
from games.engine.events import Crowned, Event, Seated
from games.engine.game import Game
from games.engine.seating import Changed
from games.engine.standing import Standing, shared_out, transfers


def put_out(standing: Standing, names: Iterable[str], game: Game, round_number: int) -> Changed:
    """Anyone who watches takes a place that this frees."""
    out = dict.fromkeys(names, round_number)
    after = replace(standing, seats=standing.seats | dict.fromkeys(out, "broke"), broke=standing.broke | out)
    after, called = seating.called_in(after, game)
    return after, tuple(Seated(name, after.seats[name]) for name in (*out, *called))


def staking(standing: Standing, game: Game, short_of: Callable[[Standing], Iterable[str]]) -> Changed:
    """Between rounds, puts out all who are `short_of` the next round's opening stakes."""
    happened: tuple[Event, ...] = ()
    while short := list(short_of(standing)):
        standing, more = put_out(standing, short, game, standing.rounds)
        happened += more
    return standing, happened


def revived(standing: Standing, game: Game | None) -> Changed:
    """Brings back whoever went out in a round that has been voided."""
    back = [name for name, number in standing.broke.items() if number > standing.rounds]
    seated = [name for name in back if standing.seats[name] == "broke"]
    room = standing.room(game) if game else 0
    states = {name: "in" if place < room else "watching" for place, name in enumerate(seated)}
    broke = {name: number for name, number in standing.broke.items() if name not in back}
    return replace(standing, seats=standing.seats | states, broke=broke), tuple(map(Seated, states, states.values()))


def crowned(standing: Standing, last_round: tuple[str, ...]) -> Changed:
    """Those who remain share the pots, and the largest purse wins. If none remain, the `last_round`'s players do."""
    finalists = standing.remaining or last_round
    purses = shared_out(finalists, standing.purses, standing.pots)
    best = max(purses[name] for name in finalists)
    champions = sorted(name for name in finalists if purses[name] == best)
    after = replace(
        standing, purses=purses, pots={}, paused={}, closed=True, before=None, champions=standing.champions + champions
    )
    return after, (*transfers(standing, after), Crowned(tuple(champions)))
