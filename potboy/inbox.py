"""The one queue. Other threads only put these into it, and the main loop takes them out in order."""

from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue

from games.engine.words import Text
from potboy.camera.orders import Observation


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
