"""What the camera is told to look for, and what it reports."""

from dataclasses import dataclass, field
from enum import Enum, auto

from vision.reading import Reading, Request


class CameraState(Enum):
    """What there is to say of a camera that gives no frames. While it gives them, the watcher says."""

    STARTING = auto()
    FOCUSING = auto()
    ABSENT = auto()
    ENDED = auto()


@dataclass(frozen=True)
class Order:
    """What the camera is to look for. `number` changes whenever what it then sees would be for something else."""

    number: int = 0
    request: Request = field(default_factory=lambda: Request("d6", 0))
    version: int = 0  # the session's


@dataclass(frozen=True)
class Observation:
    reading: Reading
    order: Order  # that stood when its frame arrived
    t: float = 0.0  # of that frame
    aim: int = 0  # goes up whenever the camera is knocked, or its picture is flipped or cropped anew
