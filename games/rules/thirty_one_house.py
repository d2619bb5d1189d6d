"""How the house calls in the games to 31. It takes the call that wins most, from the cards that all can see.

It supposes that others take cards until they have 26, or one more than the best hand that is shown.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import prod
from typing import NamedTuple

from games.engine.question import Advice
from games.engine.words import phrase

CAUTIOUS = 26


class Rivals(NamedTuple):
    """Those before the house are the elder hands, and so win a tie."""

    shown: int  # the best total of those before it, or 0
    hidden: int  # how many before it have stuck
    later: int
    players: int


def advice(total: int | None, unseen: Sequence[int], rivals: Rivals) -> Advice:
    """`unseen` are the values of the cards that nobody has shown. A hidden hand has no `total`."""
    draws = {value: count / len(unseen) for value, count in Counter(unseen).items()}

    @cache
    def ends(target: int) -> list[float]:
        """The chance of stopping at each total."""
        chances = [1.0, *[0.0] * (target + 10)]
        for held in range(target):
            for value, chance in draws.items():
                chances[held + value] += chances[held] * chance
            chances[held] = 0
        return chances

    def within(target: int, least: int, most: int) -> float:
        return sum(ends(target)[least : most + 1])

    @cache
    def sticking(held: int) -> float:
        """In stakes."""
        if held == 31:
            return 2 * rivals.players - 1
        elder = within(CAUTIOUS, 0, held - 1) / max(within(CAUTIOUS, 0, 30), 1e-9)
        younger = 1 - within(max(CAUTIOUS, held + 1), held + 1, 31)
        return rivals.players * prod([rivals.shown < held < 31, elder**rivals.hidden, younger**rivals.later])

    @cache
    def twisting(held: int) -> float:
        after = ((held + value, chance) for value, chance in draws.items() if held + value <= 31)
        return sum(chance * max(sticking(new), twisting(new)) for new, chance in after)

    if total is None:
        least = next(held for held in range(3, 32) if sticking(held) >= twisting(held))
        return Advice("", phrase("The house would stick on {total} or more.", total=least))
    if sticking(total) >= twisting(total):
        return Advice("stick", phrase("Another card is not worth the risk."))
    if total <= rivals.shown:
        return Advice("twist", phrase("There is {total} to beat.", total=rivals.shown))
    return Advice("twist", phrase("{total} will hardly hold.", total=total))
