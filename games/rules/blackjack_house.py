"""How the house calls at Black Jack. It takes the call with the best share of the pot, from the hands on the table.

A pot that rolls over is worth an even share. For the dealer, who plays last, the rest is exact. Any other seat
supposes that those who follow will twist until they have 17, and at least as much as the hand to beat.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import NamedTuple

from games.engine.question import Advice
from games.engine.words import Phrase, phrase

Strength = tuple[int, int]  # a hand's worth, 0 when bust, and for a 21 its throws
BUST, CAUTIOUS = (0, 0), 17


class Race(NamedTuple):
    best: Strength  # of those who have played
    shared: bool  # nobody has that alone
    later: int  # players who have yet to play
    players: int


class _Holding(NamedTuple):
    low: int = 0
    ace: bool = False
    throws: int = 0

    @property
    def worth(self) -> int:
        return self.low + 10 if self.ace and self.low <= 11 else self.low


@cache
def _after(hand: _Holding, throw: int, ace: int, most_throws: int) -> _Holding:
    """More throws than the best 21 has are all as good."""
    value = 1 if throw == ace else min(throw, 10)
    return _Holding(hand.low + value, hand.ace or throw == ace, min(hand.throws + 1, max(2, most_throws)))


@cache
def _next(hand: _Holding, ace: int, most_throws: int) -> Counter[_Holding]:
    return Counter(_after(hand, throw, ace, most_throws) for throw in range(1, 14))


@cache
def _strength(hand: _Holding) -> Strength:
    return BUST if hand.worth > 21 else (hand.worth, hand.throws if hand.worth == 21 else 0)


@cache
def _chances(target: int, ace: int, hand: _Holding) -> tuple[float, float]:
    """That a later player beats a total, and that they equal it. Of two 21s, each outcome is taken to be as likely."""
    if hand.worth >= max(target, CAUTIOUS):
        return (1 / 3, 1 / 3) if hand.worth == target == 21 else (target < hand.worth <= 21, hand.worth == target)
    beats, ties = zip(*(_chances(target, ace, _after(hand, throw, ace, 0)) for throw in range(1, 14)), strict=True)
    return sum(beats) / 13, sum(ties) / 13


def _share(mine: Strength, race: Race, ace: int) -> float:
    top = max(mine, race.best)
    beats, ties = _chances(top[0], ace, _Holding())
    unbeaten, alone = (1 - beats) ** race.later, (1 - beats - ties) ** race.later
    if mine > race.best:
        return alone + (unbeaten - alone) / race.players
    return (unbeaten if mine == race.best or race.shared else unbeaten - alone) / race.players


def advice(throws: Sequence[int], other_half: Strength, calls: Collection[str], race: Race, ace: int) -> Advice:
    most = max(race.best[1], other_half[1]) + 1
    share = cache(lambda strength: _share(strength, race, ace))

    def playing(outcome: Callable[[Strength], float]) -> Callable[[_Holding], float]:
        """Gives what a twist is worth, if every later call is the best."""

        def twisting(hand: _Holding) -> float:
            return sum(ways * holding(after) for after, ways in _next(hand, ace, most).items()) / 13

        @cache
        def holding(hand: _Holding) -> float:
            stuck = outcome(_strength(hand)) if hand.throws > 1 else 0
            return stuck if hand.low >= 21 else max(stuck, twisting(hand))

        return twisting

    def beside(first: Strength) -> Callable[[Strength], float]:
        return lambda second: share(max(first, second))

    hand = _Holding()
    for throw in throws:
        hand = _after(hand, throw, ace, most)
    twisting, half = playing(beside(other_half)), _after(_Holding(), throws[0], ace, most)
    worth = {"stick": beside(other_half)(_strength(hand)), "twist": twisting(hand)}
    if "burn" in calls:
        worth["burn"] = twisting(_Holding())
    if "split" in calls:
        worth["split"] = playing(cache(lambda first: playing(beside(first))(half)))(half)
    call = max(worth, key=lambda call: round(worth[call], 9))
    return Advice(call, _why(call, max(_strength(hand), other_half), hand.worth, race))


def _why(call: str, mine: Strength, total: int, race: Race) -> Phrase:
    if call == "split":
        return phrase("Two hands are better than one.")
    if call == "burn":
        return phrase("14 is a poor start.")
    if call == "stick":
        if mine > race.best:
            return phrase("{total} leads.", total=mine[0]) if race.later else phrase("{total} wins.", total=mine[0])
        return phrase("A draw is worth more than the risk.") if mine == race.best else phrase("No throw can help.")
    if mine < race.best:
        return phrase("There is {total} to beat.", total=race.best[0])
    return phrase("A draw is not enough.") if mine == race.best else phrase("{total} will hardly hold.", total=total)
