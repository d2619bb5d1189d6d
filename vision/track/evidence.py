"""What a tracker is told about a frame, as plain values. Places are on the table, whatever the camera does."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from vision.reading import Detection, Doubt
from vision.track.tuning import TUNING


class Visibility(Enum):
    SEEN = auto()
    COVERED = auto()  # something larger lies over its place
    ALTERED = auto()  # its place is in the open, but it does not look as it did: blurred, or tumbling
    SEEMS_BARE = auto()  # its place has the table's colour, as some hands have, or an arm is near it
    BARE = auto()  # its place looks just as it did before it came


@dataclass(frozen=True)
class Entrance:
    """How a piece came to where it was first read."""

    since: float  # when it stopped
    found: float  # when it was first read
    old: bool = False  # it has lain there since watching began
    landed: bool = False  # it came to rest by itself in the open, and was not carried, pushed or uncovered
    carried: bool = False  # it was seen to come in a hand
    attended: bool = False  # an arm was near as it stopped
    openness: float = 0.0  # the share of its surroundings that lay as they do now while it came
    unturned: float = 0.0  # its correlation with the likest thing near it just before it stopped
    likeness: Mapping[int, float] = field(default_factory=dict)  # its correlation with lost traces, by their numbers
    colour: tuple[float, ...] = (0.0, 0.0, 0.0)  # logarithms of blue, green and red, less those of the light


@dataclass(frozen=True)
class Trace:
    """A die or a card's index, while its pixels can be followed. One that is lost and read again is another."""

    number: int  # greater for a later one
    detection: Detection  # all its readings as one, where it was last seen
    entrance: Entrance
    still_since: float
    seen: float  # when it last was
    read: float  # when it last was
    visibility: Visibility = Visibility.SEEN
    free: bool = True  # it has lain with nothing touching it
    covered: bool = False  # at some time since it was last seen
    bare_since: float | None = None
    moved: float = -math.inf  # when it last slid
    astray: bool = False  # it was followed to where the reader has not confirmed it, so it may be something else

    @property
    def in_sight(self) -> bool:
        return self.visibility is Visibility.SEEN

    @property
    def rest(self) -> float:
        """Seconds for which it was last seen to lie still, and a little more, since frames' times are rounded."""
        return self.seen - self.still_since + 1e-3

    @property
    def clear(self) -> bool:
        """Whether its face is known, even if it is not a die of the kind that is wanted."""
        found = self.detection
        return not found.doubt or (found.doubt is Doubt.WRONG_KIND and found.presence > TUNING.plain and self.free)


@dataclass(frozen=True)
class Evidence:
    t: float
    traces: tuple[Trace, ...] = ()  # one that is left out is gone for good
    rolling: bool = False  # a die is on the move


def widths(one: Detection, other: Detection) -> float:
    """How far apart two pieces are, in sizes of the first."""
    return math.hypot(one.x - other.x, one.y - other.y) / float(max(one.size, 1))


def same_face(one: Detection, other: Detection) -> bool:
    """Marks tell, even when the two were read as different kinds of die."""
    if one.mark is not None and one.mark == other.mark:
        return True
    return one.value == other.value and Doubt.WRONG_KIND not in (one.doubt, other.doubt)
