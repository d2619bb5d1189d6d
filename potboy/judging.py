"""What a reading means for the open question. The panel, the audit and a script's photos all ask here."""

from dataclasses import dataclass

from games.actions import SIDES, Cards, Refused, Roll
from games.question import Lay, Question, Throw, WrongCount
from vision.reading import Reading


@dataclass(frozen=True)
class Accept:
    answer: Roll | Cards


@dataclass(frozen=True)
class Confirm:
    """To be put to the players. `answer` is what a yes would play, and None where the game could not take it."""

    answer: Roll | Cards | None
    refusal: Refused | None = None


@dataclass(frozen=True)
class Apportion:
    """Several cards landed together, and the players must say whose is whose."""


@dataclass(frozen=True)
class ThrowAgain:
    """A larger die stands in for the game's, and showed a face that the game's has not."""

    value: int
    sides: int


@dataclass(frozen=True)
class NotAwaited:
    """The game awaits a call, or the other sort of piece, or nothing."""


Verdict = Accept | Confirm | Apportion | ThrowAgain | NotAwaited


def judge(question: Question | None, reading: Reading) -> Verdict:
    answer: Roll | Cards
    if isinstance(question, Throw) and reading.request.kind != "cards":
        answer = Roll(tuple(map(int, reading.values)))
        if reading.sure and max(answer.values, default=0) > SIDES[question.die]:
            return ThrowAgain(max(answer.values), SIDES[question.die])
    elif isinstance(question, Lay) and reading.request.kind == "cards":
        answer = Cards(tuple(map(str, reading.values)))
        if reading.sure and question.count == 1 < len(answer.values):
            return Apportion()
    else:
        return NotAwaited()
    try:
        question.check(answer)
    except WrongCount as refusal:
        return Confirm(Cards(tuple(map(str, answer.values)), recount=True), refusal)
    except Refused as refusal:
        return Confirm(None, refusal)
    return Accept(answer) if reading.sure else Confirm(answer)
