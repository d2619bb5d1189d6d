"""The one queue. Other threads only put these into it, and the main loop takes them out in order."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from queue import SimpleQueue

from games.engine.words import Text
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
    area: tuple[float, float, float, float] = (0, 0, 1, 1)
    version: int = 0  # the session's


@dataclass(frozen=True)
class Observation:
    reading: Reading
    order: Order  # that stood when its frame arrived
    t: float = 0.0  # of that frame


@dataclass(frozen=True)
class Edge:
    """A button going down or up."""

    button: int
    down: bool
    t: float
    screen: int  # that was showing


@dataclass(frozen=True)
class Notice:
    """Something to tell the players, from anywhere."""

    text: Text


@dataclass(frozen=True)
class Callback:
    """Work for the main thread, such as acting on what another thread has found."""

    run: Callable[[], object]


Message = Observation | Edge | Notice | Callback
Inbox = SimpleQueue[Message]
