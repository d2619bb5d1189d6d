"""Simulated players. A game may bring one that plays it sensibly; any game can be played at random."""

from random import Random

from games.engine.actions import SIDES, Answer, Call, Cards, Roll
from games.engine.board import Board
from games.engine.question import Choice, Lay, Question, Throw
from games.engine.round import Terms


def random_answer(question: Question, chance: Random) -> Answer:
    """A legal answer: fair dice, a shuffled deck, and any call."""
    if isinstance(question, Throw):
        return Roll(tuple(chance.randint(1, SIDES[question.die]) for _ in range(question.count)))
    if isinstance(question, Lay):
        return Cards((*question.holding, *chance.sample(question.unseen, question.count - len(question.holding))))
    assert isinstance(question, Choice)
    return Call(chance.choice(list(question.labels)))


class Player:
    """Plays every seat for one round. It sees what the table sees, and holds the hands that the table cannot."""

    def __init__(self, terms: Terms, chance: Random) -> None:
        self.terms, self.chance = terms, chance
        self.hands: dict[str, list[str]] = {player: [] for player in terms.players}

    def answer(self, question: Question, board: Board) -> Answer:
        return random_answer(question, self.chance)

    def draw(self, number: int, unseen: list[str] | tuple[str, ...]) -> list[str]:
        """Cards that nobody holds. A player who takes over in mid-round may find too few, and then shares some."""
        held = {card for hand in self.hands.values() for card in hand}
        free = [card for card in unseen if card not in held] or unseen
        return self.chance.sample(free, min(number, len(free)))
