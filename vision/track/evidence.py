"""What a tracker is told about a frame. Places are on the table, so they stay put when the camera moves."""

from dataclasses import dataclass
from enum import Enum, auto

from vision.reading import Detection


class Sight(Enum):
    SEEN = auto()
    COVERED = auto()  # something larger lies over its place
    ALTERED = auto()  # its place is in the open, but it does not look as it did: blurred, or tumbling
    SEEMS_BARE = auto()  # its place has the table's colour, as some hands have, or an arm is near it
    BARE = auto()  # its place looks just as it did before it came


@dataclass(frozen=True)
class Glimpse:
    """A known piece, looked for by its pixels."""

    sight: Sight
    x: float = 0.0
    y: float = 0.0
    turned: bool = False  # since the frame before
    changed: bool = False  # its look is not quite what it was
    free: bool = True  # nothing touches it


@dataclass(frozen=True)
class Sighting:
    """A piece at rest, as the reader saw it. The rest matters only if it is a new one."""

    detection: Detection
    since: float  # it has lain like this from then, at least
    landed: bool = False  # it came to rest by itself in the open, and was not carried, pushed or uncovered
    free: bool = True
    old: bool = False  # it has lain there since watching began
    resembles: frozenset[int] = frozenset()  # the tracks whose look it shares, at about the same turn
    attended: bool = False  # an arm was near as it stopped, so it may have been put or pushed there
    carried: bool = False  # it was seen to come in a hand
