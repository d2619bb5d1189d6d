"""Everything that can be done to a night, as plain values."""

from dataclasses import field

from games.engine.data import Record
from games.engine.events import Payment
from games.engine.words import Phrase, Text, phrase, term

SIDES = {"d4": 4, "d6": 6, "d8": 8, "d12": 12, "d13": 13, "d20": 20, "dreidel": 4}
CALLS = {
    "stick": phrase("stick"),
    "twist": phrase("twist"),
    "split": phrase("split"),
    "burn": phrase("burn"),
    "show": phrase("show"),
}
DREIDEL_FACES = {"nun": phrase("nun"), "heh": phrase("heh"), "shin": phrase("shin"), "gimel": phrase("gimel")}
DREIDEL_LETTERS = "נהשג"
SLATE, COINS, CHIPS = MONEY = "slate", "coins", "chips"  # the ways to keep the money
USUAL_CHIPS = 10  # the buy-in, unless one is set


class Refused(Exception):
    """An action that cannot be taken now. Nothing has changed, and `reason` says why."""

    def __init__(self, reason: Text) -> None:
        super().__init__(reason)
        self.reason = reason


class Roll(Record):
    values: tuple[int, ...]


class EarlyRoll(Roll):
    """A throw that was made before the call that it follows."""


class Cards(Record):
    """One card played or one hand shown. `recount` accepts a hand whose size the pressed twists do not explain."""

    values: tuple[str, ...]
    recount: bool = False


class Call(Record):
    name: str


class Open(Record):
    players: tuple[str, ...]
    buy_in: int = 0
    emblems: dict[str, str] = field(default_factory=dict)
    ready_made: tuple[str, ...] = ()  # the names that the table gave
    money: str = SLATE


class Join(Record):
    """Someone sits down, or comes back, in the seat that the game gives a newcomer. If it is full, they watch."""

    player: str
    emblem: str = ""
    ready_made: bool = False


class Choose(Record):
    """If it names `players`, the rest watch until the next choice. A drop-in game's round waits for its return."""

    game: str
    stake: int = 1
    rules: dict[str, str] = field(default_factory=dict)
    players: tuple[str, ...] = ()
    house: tuple[Join, ...] = ()  # the seats that the table plays itself. Any others of its own are given up
    knock_out: bool = False  # all who are willing play, two at a time


class Seat(Record):
    """Someone sits out ("out") or leaves ("gone"). With "in" they play from their old seat, or else the last."""

    player: str
    state: str


class Rename(Record):
    player: str
    name: str
    emblem: str = ""  # or the same as before
    ready_made: bool = False


class Reorder(Record):
    players: tuple[str, ...]


class Pay(Record):
    """Real coins have been handed over. No purse changes, but the reckoning leaves them out."""

    payments: tuple[Payment, ...]


class PassDeal(Record):
    """Gives a player the next deal or first throw. A mend uses it to leave later rounds as they were played."""

    player: str


class Void(Record):
    pass


class Close(Record):
    pass


Answer = Roll | Cards | Call
Personal = Join | Seat | Rename | Reorder | Pay  # these may come during a round
Arrangement = Personal | Open | Choose | PassDeal | Void | Close
Action = Answer | Arrangement


def kind_name(kind: str) -> Text:
    """A die that goes by its sides is called the same in every language."""
    return {"dreidel": term("a kind of piece", "dreidel"), "cards": term("a kind of piece", "cards")}.get(kind, kind)


def face(die: str, value: int) -> Phrase | int:
    return list(DREIDEL_FACES.values())[value - 1] if die == "dreidel" else value


def faces(die: str) -> tuple[Text, ...]:
    return tuple(DREIDEL_FACES.values()) if die == "dreidel" else tuple(map(str, range(1, SIDES[die] + 1)))
