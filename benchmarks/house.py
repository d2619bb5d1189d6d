"""What the house wins a round, beside what the simulated player wins in the same seat, and its slowest call."""

import sys
import time
from math import hypot, sqrt
from random import Random
from statistics import fmean, stdev

from games.engine.actions import CHIPS, Call, Choose, Join, Open
from games.engine.events import Why, Won
from games.engine.night import Night
from games.engine.simulation import Players
from games.engine.standing import MOST_COINS
from games.rules.catalogue import GAMES

HOUSE = "Potboy"
TABLES = (  # the game, how many people, and whether the house that is measured deals
    ("blackjack", 2, True),
    ("blackjack", 1, False),
    ("one-and-thirty", 1, False),
    ("bone-ace", 1, False),
)


def winnings(key: str, people: int, deals: bool, rounds: int, clever: bool) -> tuple[float, float, float]:
    """The mean, its standard error, and the most seconds that a call took. Every other seat is simulated."""
    night = Night.open(GAMES, Open(("Ann", "Bob")[:people], MOST_COINS, money=CHIPS))
    seats = (HOUSE,) if deals or key != "blackjack" else ("Dealer", HOUSE)
    night.apply(Choose(key, house=tuple(map(Join, seats))))
    players, gains, slowest = Players(Random(int(clever))), [], 0.0
    for _ in range(rounds):
        start = night.standing
        while night.standing is start:
            if clever and night.awaits_the_house and night.question and night.question.player == HOUSE:
                began = time.thread_time()
                call = night.advice().call
                slowest = max(slowest, time.thread_time() - began)
                night.apply(Call(call))
            else:
                night.apply(players.answer(night))
        bones = (one for step in night.steps for one in step.events if isinstance(one, Won) and one.why is Why.BONE)
        luck = sum(one.coins * (one.player == HOUSE) - 1 for one in list(bones)[-1:])  # no call has a say in it
        gains.append(night.purses[HOUSE] - start.purses[HOUSE] - luck)
        night.forget_finished_rounds()
    return fmean(gains), stdev(gains) / sqrt(rounds), slowest


if __name__ == "__main__":
    count, missed = int(sys.argv[1]) if sys.argv[1:] else 100_000, False
    for table in TABLES:
        (plain, plain_error, _), (mean, error, longest) = (winnings(*table, count, clever) for clever in (False, True))
        errors = (mean - plain) / hypot(error, plain_error)
        missed |= errors <= 3 or longest > 0.05
        print(
            f"{table[0]}{', dealing' * table[2]}: {mean:+.3f} a round, where the simulated player has {plain:+.3f}. "
            f"That is {errors:.0f} standard errors. The slowest call took {longest * 1000:.0f} ms.",
            flush=True,
        )
    sys.exit(missed)
