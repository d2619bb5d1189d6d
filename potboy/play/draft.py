"""A throw or a hand that is being entered one piece at a time."""

from dataclasses import replace

from games.engine import cards
from games.engine.actions import SIDES, Cards, Refused, Roll
from games.engine.question import Lay, Question, Throw
from games.engine.words import phrase
from vision.labels import Array
from vision.reading import Value


class Draft:
    """The `values` before `place` are settled, and the rest are guesses."""

    def __init__(self, question: Throw | Lay, guess: tuple[Value, ...] = (), picture: Array | None = None) -> None:
        self.question, self.picture, self.count = question, picture, question.count
        self.dropped = False  # by the players, or because the game now asks something else
        self.values: list[Value]
        if isinstance(question, Throw):
            self.values = [min(int(value), SIDES[question.die]) for value in guess[: self.count]]
        else:
            self.values = [*question.holding, *(card for card in guess if card not in question.holding)]
        self.place = self.first = len(question.holding) if isinstance(question, Lay) else 0

    def resize(self, count: int) -> None:
        """For a hand whose size the pressed twists do not explain."""
        self.count = count

    def drop(self) -> None:
        self.dropped = True

    def add(self, value: Value) -> Roll | Cards | None:
        """Settles the next piece. If that is the last, it returns the whole answer."""
        question, settled = self.question, self.values[: self.place]
        if isinstance(question, Lay):
            if value in settled:
                raise Refused(phrase("the {card} is in this hand already", card=cards.spoken(str(value))))
            replace(question, count=1, holding=()).check(Cards((str(value),)))
        self.values[self.place : self.place + 1] = [value]
        if self.place + 1 < self.count:
            self.place += 1
            return None
        if isinstance(question, Throw):
            return Roll(tuple(map(int, self.values)))
        return Cards(tuple(map(str, (*settled, value))), recount=self.count != question.count)

    def follow(self, question: Question | None, player: str) -> None:
        """After a change to the night, it goes on only if the same is asked of its `player`, who may be renamed."""
        if isinstance(question, Throw | Lay) and (question.player, _asked(question)) == (player, _asked(self.question)):
            self.question = question
        else:
            self.dropped = True


def _asked(question: Throw | Lay) -> object:
    return question.count, question.die if isinstance(question, Throw) else (question.holding, set(question.seen))
