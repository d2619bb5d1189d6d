"""What a reading means for the open question. The panel, the audit and a script's photos all ask here."""

from dataclasses import dataclass, replace

from games.engine.actions import SIDES, Cards, Refused, Roll
from games.engine.question import Lay, Question, Throw, WrongCount
from vision.reading import Doubt, Reading


@dataclass(frozen=True)
class Accept:
    answer: Roll | Cards


@dataclass(frozen=True)
class AskPlayers:
    """To be put to the players. `answer` is what a yes would play, and None where the game could not take it."""

    answer: Roll | Cards | None
    refusal: Refused | None = None


@dataclass(frozen=True)
class Apportion:
    """Several cards or dice landed together, and the players must say which counts now."""


@dataclass(frozen=True)
class Both:
    """Two dice landed together, and two throws were due."""


@dataclass(frozen=True)
class ThrowAgain:
    """A larger die stands in for the game's, and showed a face that the game's has not."""

    value: int
    sides: int


@dataclass(frozen=True)
class NotAwaited:
    """The game awaits a call, or the other sort of piece, or nothing."""


Verdict = Accept | AskPlayers | Apportion | Both | ThrowAgain | NotAwaited


def together(reading: Reading) -> bool:
    """Whether several dice came in place of one, and each is a fair throw, though it may be hard to read."""
    fair = [found for found in reading.detections if found.value != "" and found.doubt in (None, Doubt.UNCLEAR)]
    return reading.doubt is Doubt.TOO_MANY and reading.request.count == 1 < len(fair) == len(reading.detections)


def apart(reading: Reading) -> list[Reading]:
    """Dice that came `together`, as so many throws."""
    return [
        replace(reading, values=(one.value,), doubt=one.doubt, detections=(one,), spoilt=False)
        for one in reading.detections
    ]


def court_suit(reading: Reading) -> str:
    """Where all that is known of one card is that it is a court of some suit."""
    suits = [one.suit for one in reading.detections if one.presence > 0.5]
    return suits[0] if len(suits) == 1 and not reading.values else ""


def second_guess(question: Question, reading: Reading) -> Roll | Cards | None:
    """Where one piece alone is unclear, the answer that its next likeliest value would make."""
    unclear = [one for one in reading.detections if one.doubt and one.value in reading.values]
    if reading.doubt is not Doubt.UNCLEAR or len(unclear) != 1 or unclear[0].other == "":
        return None
    values = list(reading.values)
    values[values.index(unclear[0].value)] = unclear[0].other
    verdict = judge(question, replace(reading, values=tuple(values)))
    return verdict.answer if isinstance(verdict, AskPlayers) and not verdict.refusal else None


def judge(question: Question | None, reading: Reading) -> Verdict:
    answer: Roll | Cards
    if isinstance(question, Throw) and reading.request.kind != "cards":
        answer = Roll(tuple(map(int, reading.values)))
        if question.count == 1 and together(reading):
            return Both() if question.pair and len(answer.values) == 2 else Apportion()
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
        recount = Cards(tuple(map(str, answer.values)), recount=True)
        unpressed = reading.sure and len(answer.values) > question.count  # Twist need not be pressed
        return Accept(recount) if unpressed else AskPlayers(recount, refusal)
    except Refused as refusal:
        return AskPlayers(None, refusal)
    return Accept(answer) if reading.sure else AskPlayers(answer)
