"""Plays many rounds through the real engine, to show how a game treats each seat."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from random import Random

from games.engine import standing
from games.engine.actions import Answer, Choose, Open, Refused, Roll
from games.engine.game import Game
from games.engine.night import Night
from games.engine.player import Player
from games.engine.round import Terms


@dataclass(frozen=True)
class Outcome:
    rounds: int
    winnings: list[tuple[float, float]]  # by place in the order of play: mean coins a round, and its standard error
    inputs: float  # a round
    throws: float
    rollovers: float  # the share of rounds that left coins in a pot


class Players:
    """Answers a night's questions with its game's own simulated player, a fresh one for each round."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._round: tuple[Terms, Player] | None = None

    def answer(self, night: Night) -> Answer:
        if night.question is None or night.terms is None:
            raise Refused(night.waiting)
        if self._round is None or self._round[0] is not night.terms:
            self._round = night.terms, night.games[night.terms.game].player(night.terms, self._random)
        return self._round[1].answer(night.question, night.asking_board)


def simulate(
    game: Game,
    seats: int,
    choice: Choose,
    rounds: int,
    random: Random,
    round_done: Callable[[], object] = lambda: None,
) -> Outcome:
    """Places are counted from whoever deals or throws first, since the deal's rotation evens out fixed seats."""
    night = Night.open({game.key: game}, Open(tuple(f"Seat {seat + 1}" for seat in range(seats))))
    night.apply(choice)
    players, sums, squares = Players(random), [0] * seats, [0] * seats
    inputs = throws = rollovers = 0
    for _ in range(rounds):
        start = night.standing
        while night.standing is start:
            step = night.apply(players.answer(night))
            inputs, throws = inputs + 1, throws + (1 if isinstance(step.action, Roll) else 0)
        first = start.players.index(start.dealer)
        for place, name in enumerate(start.players[first:] + start.players[:first]):
            gain = night.purses[name] - start.purses[name]
            sums[place], squares[place] = sums[place] + gain, squares[place] + gain * gain
        rollovers += 1 if standing.total(night.pots) else 0
        night.forget_finished_rounds()
        round_done()
    winnings = [
        (total / rounds, sqrt(max(square - total * total / rounds, 0) / max(rounds - 1, 1) / rounds))
        for total, square in zip(sums, squares, strict=True)
    ]
    return Outcome(rounds, winnings, inputs / rounds, throws / rounds, rollovers / rounds)
