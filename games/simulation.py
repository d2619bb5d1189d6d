"""Plays many rounds through the real engine, to show how a game treats each seat."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from random import Random

from games import blackjack, cards, chance, standing
from games.actions import Answer, Call, Cards, Choose, Open, Refused, Roll
from games.game import Game
from games.night import Night
from games.question import Choice, Lay, Question
from games.thirty_one import count

STICK_AT = {"blackjack": 17, "one-and-thirty": 26, "bone-ace": 26}
HAND_SIZES = {"alouette": 9, "maw": 5, "ruff": 12, "beast": 5}


@dataclass(frozen=True)
class Outcome:
    rounds: int
    winnings: list[tuple[float, float]]  # by place in the order of play: mean coins a round, and its standard error
    inputs: float  # a round
    throws: float
    rollovers: float  # the share of rounds that left coins in a pot


class Players:
    """Plain players. They hold real hands, follow suit, stick at a fixed total, and otherwise choose at random."""

    def __init__(self, night: Night, random: Random) -> None:
        self._night, self._random = night, random
        self._hands: dict[str, list[str]] = {}

    def answer(self, question: Question) -> Answer:
        night, game = self._night, self._night.standing.game
        if not night.in_round or (isinstance(question, Lay) and not question.seen and game in HAND_SIZES):
            self._hands = {}
        if game == "blackjack" and isinstance(question, Choice):
            return Call(self._blackjack_call(question))
        if game in ("one-and-thirty", "bone-ace"):
            return self._thirty_one(question)
        if game in HAND_SIZES and isinstance(question, Lay) and (question.seen or game == "alouette"):
            return Cards((self._follow(question),))
        return chance.answer(question, self._random)

    def _blackjack_call(self, question: Choice) -> str:
        throws = [item for item in self._night.view.rows[question.player].items if isinstance(item, int)]
        worth = blackjack.totals(throws, int(self._night.standing.rules["ace"]))[1]
        return "burn" if "burn" in question.labels else "stick" if worth >= STICK_AT["blackjack"] else "twist"

    def _draw(self, number: int, unseen: list[str] | tuple[str, ...]) -> list[str]:
        held = {card for hand in self._hands.values() for card in hand}
        return self._random.sample([card for card in unseen if card not in held], number)

    def _thirty_one(self, question: Question) -> Answer:
        for player in () if self._hands else self._night.standing.players:
            self._hands[player] = self._draw(3, cards.DECK)
        hand = self._hands[question.player]
        if isinstance(question, Lay):
            return Cards(tuple(hand[: question.count]))
        assert isinstance(question, Choice)
        if count(tuple(hand)) < STICK_AT[self._night.standing.game] and "twist" in question.labels:
            hand += self._draw(1, cards.DECK)
            return Call("twist")
        return Call("show" if count(tuple(hand)) >= 31 else "stick")

    def _follow(self, question: Lay) -> str:
        night, view = self._night, self._night.view
        for player in () if any(self._hands.values()) else night.standing.players:
            self._hands[player] = self._draw(HAND_SIZES[night.standing.game], question.unseen)
        hand, players = self._hands[question.player], night.standing.players
        ahead = sum(len(self._hands[player]) < len(hand) for player in players)

        def suit(card: str) -> str:
            return cards.suit(view.trump if view.ranking and card == "AH" else card)

        choices = hand
        if ahead and view.trump:
            led = str(view.rows[players[players.index(question.player) - ahead]].items[0])
            duties = [suit(led), suit(view.trump)] if view.ranking else [suit(led)]
            choices = next((held for duty in duties if (held := [card for card in hand if suit(card) == duty])), hand)
        card = self._random.choice(choices)
        hand.remove(card)
        return card


def simulate(
    game: Game,
    seats: int,
    choice: Choose,
    rounds: int,
    random: Random,
    progress: Callable[[int], None] = lambda done: None,
) -> Outcome:
    """Places are counted from whoever deals or throws first, since the deal's rotation evens out fixed seats."""
    night = Night.open({game.key: game}, Open(tuple(f"Seat {seat + 1}" for seat in range(seats))))
    night.apply(choice)
    players, sums, squares = Players(night, random), [0] * seats, [0] * seats
    inputs = throws = rollovers = 0
    for done in range(1, rounds + 1):
        start = night.standing
        while night.standing is start:
            if night.question is None:
                raise Refused(night.waiting)
            step = night.apply(players.answer(night.question))
            inputs, throws = inputs + 1, throws + isinstance(step.action, Roll)
        first = start.players.index(start.dealer)
        for place, name in enumerate(start.players[first:] + start.players[:first]):
            gain = night.purses[name] - start.purses[name]
            sums[place], squares[place] = sums[place] + gain, squares[place] + gain * gain
        rollovers += standing.total(night.pots) > 0
        del night.steps[:-1]
        progress(done)
    winnings = [
        (total / rounds, sqrt(max(square - total * total / rounds, 0) / max(rounds - 1, 1) / rounds))
        for total, square in zip(sums, squares, strict=True)
    ]
    return Outcome(rounds, winnings, inputs / rounds, throws / rounds, rollovers / rounds)
