"""Everything that can happen to a night, as plain values."""

from dataclasses import asdict, dataclass, field
from typing import Any

from games import cards as deck
from games import words
from potboy.errors import PotboyError

SIDES = {"d4": 4, "d6": 6, "d8": 8, "d12": 12, "d13": 13, "d20": 20, "dreidel": 4}
CALLS = ("stick", "twist", "split", "burn", "show")
DREIDEL_FACES = ("nun", "heh", "shin", "gimel")


class Refused(PotboyError):
    """An action that cannot be taken now. Nothing has changed, and the message says why."""


@dataclass(frozen=True)
class Roll:
    values: tuple[int, ...]


@dataclass(frozen=True)
class Cards:
    """One card played or one hand shown. `recount` accepts a hand whose size the pressed twists do not explain."""

    values: tuple[str, ...]
    recount: bool = False


@dataclass(frozen=True)
class Call:
    name: str


@dataclass(frozen=True)
class Open:
    players: tuple[str, ...]
    buy_in: int = 0


@dataclass(frozen=True)
class Choose:
    game: str
    stake: int = 1
    rules: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Seat:
    """Someone joins or returns ("in"), sits out ("out") or leaves ("gone")."""

    player: str
    state: str


@dataclass(frozen=True)
class Void:
    pass


@dataclass(frozen=True)
class Close:
    pass


Answer = Roll | Cards | Call
Action = Answer | Open | Choose | Seat | Void | Close
_TYPES = {kind.__name__.lower(): kind for kind in (Roll, Cards, Call, Open, Choose, Seat, Void, Close)}


def to_data(action: Action) -> dict[str, Any]:
    return {"do": type(action).__name__.lower(), **asdict(action)}


def from_data(data: dict[str, Any]) -> Action:
    fields: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value for key, value in data.items() if key != "do"
    }
    action: Action = _TYPES[data["do"]](**fields)
    return action


def faces(die: str) -> tuple[str, ...]:
    return DREIDEL_FACES if die == "dreidel" else tuple(map(str, range(1, SIDES[die] + 1)))


def describe(answer: Answer, die: str = "") -> str:
    """An answer as a dealer would call it."""
    if isinstance(answer, Roll):
        return words.listed(DREIDEL_FACES[value - 1] if die == "dreidel" else value for value in answer.values)
    return words.listed(map(deck.spoken, answer.values)) if isinstance(answer, Cards) else answer.name
