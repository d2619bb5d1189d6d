"""What a finger can land on."""

from dataclasses import dataclass
from enum import Enum, auto


class Part(Enum):
    BODY = auto()  # anywhere between the title and the words
    ITEM = auto()  # one of the things that a cursor moves over
    PAD = auto()  # a key that only a finger can press
    SEAT = auto()  # a player's name and purse


@dataclass(frozen=True)
class TouchSpot:
    part: Part
    index: int = 0


@dataclass(frozen=True)
class Swipe:
    steps: int  # how far it moves the cursor on


Gesture = TouchSpot | Swipe
