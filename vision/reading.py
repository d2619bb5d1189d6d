"""What the camera is asked for, and what it reports."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto

from vision.labels import Array

Value = int | str


class Doubt(Enum):
    """Why a reading is put to the players."""

    UNCLEAR = auto()  # a mark or an index is hard to read
    UNREAD = auto()  # something lies there that gives no value at all
    MAYBE_PIECE = auto()  # something else may be a die or a card
    COCKED = auto()
    CUT_OFF = auto()  # partly out of view
    WRONG_KIND = auto()
    CROWDED = auto()  # more pieces than the reader takes
    TOO_DIM = auto()  # nothing shows, but the picture is dark
    HELD = auto()  # a hand may be holding the die
    TIPPED = auto()  # the die turned over where it lay
    UNMOVED = auto()  # one die of the throw hardly moved
    SAME_AGAIN = auto()  # the last throw's faces, which may have been moved rather than thrown
    TOO_FEW = auto()
    TOO_MANY = auto()
    TOO_SMALL = auto()  # too few pixels across to be read surely


class WatchState(Enum):
    READY = "ready"
    MOVING = "moving"
    READ = "read"
    CLUTTERED = "clear the tray"
    DARK = "too dark"


@dataclass(frozen=True)
class Request:
    """`count` dice of a kind, or cards: one at a time, or a hand. A count of 0 awaits nothing."""

    kind: str
    count: int = 1
    holding: tuple[str, ...] = ()  # cards already on the table that belong to the hand
    gone: tuple[str, ...] | None = None  # cards that the game has seen since the shuffle, if it says


@dataclass(frozen=True)
class Detection:
    """One die, or one card's index, where it lies in one picture. The value is "" when there is not even a guess."""

    value: Value
    x: float
    y: float
    size: float  # across a die, or an index's height
    confidence: float  # the chance that the value is right
    doubt: Doubt | None = None  # None when it may be acted on
    turn: float = 0.0
    crop: Array | None = field(default=None, compare=False, repr=False)  # what a confirmation would teach
    presence: float = 1.0  # the chance that it is a die or a card at all
    mark: int | None = None  # which of MARKS a die shows, whatever kind was asked for
    face: tuple[float, float, float] | None = None  # the middle and length of an index's card, if that was found
    bearing: int | None = None  # towards whoever laid a card, in degrees clockwise from the picture's top
    other: Value = ""  # the next likeliest value, where the first is in doubt
    suit: str = ""  # of a court that has no index and was not taught
    place: tuple[float, float] | None = None  # of a die in the whole frame, by which the reader knows it again

    @property
    def whole(self) -> bool:
        """Whether it is a card's whole face, and no index."""
        return self.face is not None and math.dist(self.face[:2], (self.x, self.y)) < self.size / 4


@dataclass(frozen=True)
class Reading:
    """`values` is the best guess, which may be empty. `request` is what was asked for."""

    request: Request
    values: tuple[Value, ...]
    doubt: Doubt | None = None
    detections: tuple[Detection, ...] = ()
    spoilt: bool = False  # the throw itself was at fault, so it may be thrown again
    picture: Array | None = field(default=None, compare=False, repr=False)

    @property
    def sure(self) -> bool:
        return self.doubt is None
