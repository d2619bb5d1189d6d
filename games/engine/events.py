"""What happened, as data. Screens draw these, the journal stores them, and `potboy.text` puts them into words."""

from enum import Enum, auto

from games.engine.data import Record
from games.engine.words import Text


class Event(Record):
    pass


# Money


class Purse(Record):
    player: str


class Pot(Record):
    game: str
    name: str


Account = Purse | Pot


class Transfer(Event):
    """Coins move in no other way."""

    source: Account
    target: Account
    coins: int


class Payment(Record):
    """Of real coins, from hand to hand."""

    payer: str
    payee: str
    coins: int


class Paid(Event):
    payments: tuple[Payment, ...]


# Answers


class Thrown(Event):
    player: str
    die: str
    values: tuple[int, ...]
    hand: str = ""  # whose, if it was thrown for someone else


class CameEarly(Event):
    """The throw was made before the call."""


class Laid(Event):
    player: str
    cards: tuple[str, ...]


class Called(Event):
    player: str
    call: str


# The night


class NightOpened(Event):
    players: tuple[str, ...]


class GameChosen(Event):
    title: str
    stake: int
    game: str = ""


class Seated(Event):
    player: str
    state: str


class SeatAsked(Event):
    """It will be so when the round ends."""

    player: str
    state: str


class Renamed(Event):
    player: str
    name: str  # the same, if only the emblem changed


class Reordered(Event):
    players: tuple[str, ...]


class DealPassed(Event):
    player: str


class RoundVoided(Event):
    pass


class NightClosed(Event):
    shared: int


class Crowned(Event):
    """A knock-out is won, or too few have chips left to play on. The second ends the night."""

    players: tuple[str, ...]


class Remark(Event):
    """The house speaks. It is never stored."""

    player: str
    words: Text


class MatchCalled(Event):
    players: tuple[str, ...]
    final: bool


class TakenBack(Event):
    what: Event


class PurseChange(Record):
    player: str
    before: int
    after: int


class Mended(Event):
    """What a mend does."""

    purses: tuple[PurseChange, ...]
    dropped: tuple[Event, ...]  # later inputs that no longer fit
    voided: int  # rounds that it leaves with no ending
    was: tuple[Event, ...]  # the input that it changes or strikes out, or the two that change places
    now: tuple[Event, ...]  # the input that takes its place, or is added


class MendUndone(Event):
    pass


class PutBack(Event):
    """An undo or a mend, of which no more is known."""


# Results


class Why(Enum):
    """What a pot was won with. `Won.number` or `Won.card` completes some of them."""

    TOTAL = auto()
    ELDER_HAND = auto()
    THIRTY_ONE = auto()
    ELDER_THIRTY_ONE = auto()
    OTHERS_OUT = auto()
    OTHERS_OUT_AND_THIRTY_ONE = auto()
    MOST_THROWS = auto()
    BONE = auto()
    GIMEL = auto()
    WHOLE_HOUSE = auto()
    BORNE_OFF = auto()
    MOST_TRICKS = auto()
    THREE_TRICKS = auto()
    FOURTH_TRICK_LOST = auto()
    ALL_TRICKS = auto()
    POINTS = auto()
    CARD_TAKEN = auto()
    KING_OF_TRUMPS = auto()
    TRIOLET = auto()


class Won(Event):
    player: str
    coins: int
    why: Why
    number: int = 0
    card: str = ""


class WhyNot(Enum):
    ALL_BUST = auto()
    DRAW = auto()
    NO_THREE_TRICKS = auto()
    PRIZE_UNWON = auto()
    PILE_UNWON = auto()


class PotStays(Event):
    why: WhyNot
    pot: str = "pot"
    players: tuple[str, ...] = ()  # who drew
    number: int = 0  # and on what


class PotMatched(Event):
    """Maw's forfeit, for playing on and losing the fifth trick."""

    player: str
    coins: int


class RoundOver(Event):
    """The result of a round that named none."""


class Said(Event):
    """A house game's own words, or a sentence that format 1 stored."""

    text: str


# Cards


class TrumpsTurned(Event):
    card: str


class TrickWhy(Enum):
    HIGHEST_LED = auto()  # the best of the suit led
    ONLY_TRUMP = auto()
    HIGHEST_TRUMP = auto()
    HIGHEST_RANK = auto()  # where suits do not count
    FIRST_TRICK = auto()  # the last trick was tied, and goes to whoever took the first


class TrickWon(Event):
    player: str
    card: str
    why: TrickWhy
    tricks: int = 1  # with any that were set aside


class PlaysOn(Event):
    player: str


class TrickTied(Event):
    pass


class Reneged(Event):
    player: str
    played: str
    held: str


class CardsDone(Event):
    """The cards on the table may be swept."""


class Dealt(Event):
    """Five more each, from the same deck."""

    dealer: str


class AnotherHand(Event):
    pass


class HonourBidden(Event):
    """A reminder to the holder of the ace of trumps. It takes no answer."""


class HonourDeclared(Event):
    player: str


class HonourScored(Event):
    player: str
    points: int


class OwnedOut(Event):
    """Over 31, with the hand unshown."""

    player: str


class HandShown(Event):
    player: str
    total: int


# Dice


class Tied(Event):
    players: tuple[str, ...]
    value: int


class OrderSettled(Event):
    players: tuple[str, ...]


class HandBegun(Event):
    """In Black Jack, with the best total so far and who has it."""

    player: str
    to_beat: int
    leaders: tuple[str, ...]


class Totalled(Event):
    """A Black Jack hand's lowest total, and its worth."""

    player: str
    low: int
    high: int


class TookNothing(Event):
    player: str


class TookHalf(Event):
    player: str
    coins: int


class PaidIn(Event):
    player: str
    coins: int


class StakedAgain(Event):
    pass


class RoomStaked(Event):
    player: str
    coins: int
    room: int


class RoomCleared(Event):
    """Room 2 clears all but the 7."""

    player: str
    coins: int
    room: int


class MenMoved(Event):
    """The point of each man that moved."""

    player: str
    played_down: tuple[int, ...]
    borne_off: tuple[int, ...]
