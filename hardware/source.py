"""The one seam that every camera and recording is behind."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Protocol, runtime_checkable

from numpy.typing import NDArray

from hardware.errors import HardwareError

STALL = 2.0  # seconds without a frame, after which a camera has stopped
STOP_THE_SERVICE = "If the potboy service is running, it has the camera: stop it with `sudo systemctl stop potboy`."


class CameraFault(Enum):
    MISSING = auto()
    BUSY = auto()
    NO_LIBRARY = auto()
    CLASH = auto()  # picamera2 was built for another numpy
    WOULD_NOT_START = auto()
    STALLED = auto()
    NO_SUCH_SOURCE = auto()
    UNREADABLE = auto()  # a recording


class CameraError(HardwareError):
    """A source cannot be opened, or has stopped. The message says what to do about it."""

    def __init__(self, message: str, fault: CameraFault = CameraFault.UNREADABLE) -> None:
        super().__init__(message)
        self.fault = fault


@dataclass(frozen=True)
class Frame:
    image: NDArray[Any]  # 8-bit BGR
    t: float  # seconds, on the source's own clock


class Source(Protocol):
    def read(self) -> Frame | None:
        """The next frame, or a live source's newest. None at the end of a recording. Raises CameraError on a stall."""

    def settle(self) -> None:
        """Called between throws, when exposure may be set afresh."""

    def close(self) -> None: ...


class Focus(Enum):
    BY_HAND = auto()  # the lens has no motor
    FOLLOWING = auto()  # it has not been asked to focus yet, and follows whatever is in view
    SEARCHING = auto()
    LOCKED = auto()
    FAILED = auto()


@runtime_checkable
class Lens(Protocol):
    """A source that may be able to focus itself."""

    focus: Focus

    def refocus(self) -> None:
        """Starts one search, which goes on as frames are read, and then holds the lens still."""

    def hold_focus(self) -> None:
        """Keeps a lens that is following where it is."""
