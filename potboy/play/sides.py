"""Which side of the table each player's cards come from. It is learnt from play."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, pi, sqrt
from statistics import median

from vision.reading import Reading

REMEMBERED = 48  # cards, of all players together
FIRST_SPREAD = 16.0  # degrees from a player's side that cards are taken to stray, until they are measured
LEAST_SPREAD = 12.0
WILD = 0.02  # the share of bearings that say nothing of who laid the card
OUT_OF_TURN = 0.12  # the chance of it before the bearing is known, set high because asking is cheap


def _between(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)


def _middle(bearings: Sequence[float]) -> float:
    """A median, on a circle."""
    about = min(bearings, key=lambda one: sum(_between(one, other) for other in bearings))
    return (about + median((one - about + 180) % 360 - 180 for one in bearings)) % 360


def bearing(reading: Reading) -> float | None:
    known = [found.bearing for found in reading.detections if found.bearing is not None]
    return _middle(known) if known else None


@dataclass(frozen=True)
class _Card:
    origin: int
    player: str
    bearing: float


class Sides:
    def __init__(self) -> None:
        self._cards: deque[_Card] = deque(maxlen=REMEMBERED)
        self._wrong = False  # the last guess that the players answered
        self._first_spread = FIRST_SPREAD

    def learn(self, origin: int, player: str, reading: Reading) -> None:
        if (came := bearing(reading)) is not None:
            self._cards.append(_Card(origin, player, came))

    def forget(self, since: int = 0) -> None:
        """What was learnt from the input of this origin, and from later ones."""
        self._cards = deque((card for card in self._cards if card.origin < since), REMEMBERED)
        self._first_spread = self._first_spread if since else FIRST_SPREAD

    def answered(self, right: bool) -> None:
        """After two wrong guesses running, people or the camera must have moved unannounced.

        Or there may be no sides at this table, so they are not taken on trust a second time.
        """
        if self._wrong and not right:
            self._cards.clear()
            self._first_spread = 180
        self._wrong = not (right or self._wrong)

    def suspect(self, reading: Reading, turn: str, players: Sequence[str]) -> str:
        """Whoever is likelier to have laid this than the player whose `turn` it is, or ""."""
        came = bearing(reading)
        if came is None:
            return ""
        known = {name: [card.bearing for card in self._cards if card.player == name] for name in players}
        sides = {name: _middle(bearings) for name, bearings in known.items() if bearings}
        strays = [_between(one, sides[name]) for name in sides for one in known[name] if len(known[name]) > 1]
        spread = max(LEAST_SPREAD, median([*[self._first_spread] * 3, *(stray / 0.6745 for stray in strays)]))

        def chance(name: str) -> float:
            prior = 1 - OUT_OF_TURN if name == turn else OUT_OF_TURN / (len(players) - 1)
            if name not in sides:
                return prior / 360
            width = spread * sqrt(1 + 1 / len(known[name]))
            fit = exp(-((_between(came, sides[name]) / width) ** 2) / 2) / (width * sqrt(2 * pi))
            return prior * ((1 - WILD) * fit + WILD / 360)

        likeliest = max([turn, *sides], key=chance)
        return "" if likeliest == turn else likeliest
