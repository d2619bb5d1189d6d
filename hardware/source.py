"""The one seam that every camera and recording is behind."""

from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray

from potboy.errors import PotboyError


class CameraError(PotboyError):
    """A source cannot be opened, or has stopped. The message says what to do about it."""


@dataclass(frozen=True)
class Frame:
    image: NDArray[Any]  # 8-bit BGR
    t: float  # seconds, on the source's own clock


class Source(Protocol):
    live: bool  # a camera keeps its own pace, and is worth opening again

    def read(self) -> Frame | None:
        """The next frame, or a live source's newest. None at the end of a recording. Raises CameraError on a stall."""

    def settle(self) -> None:
        """Called between throws, when exposure may be set afresh."""

    def close(self) -> None: ...
