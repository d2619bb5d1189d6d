"""Opens a source by the name that a user gives it."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
from numpy.typing import NDArray

from hardware.picamera import PiCamera
from hardware.recordings import Folder, Loader, VideoFile
from hardware.source import CameraError, CameraFault, Frame, Source
from hardware.webcam import Webcam

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # each failure gets one line, ours


def flipped(image: NDArray[Any], flip: str) -> NDArray[Any]:
    """`flip` is "none", "horizontal", "vertical" or "both"."""
    return image if flip == "none" else cv2.flip(image, {"horizontal": 1, "vertical": 0, "both": -1}[flip])


def is_film(name: str) -> bool:
    return name != "none" and not is_live(name)


def is_live(name: str) -> bool:
    return (
        name in ("auto", "picamera")
        or name.isdecimal()
        or (name.startswith("/dev/") and not name.startswith("/dev/shm/"))
    )


def open_source(name: str, load: Loader, width: int = 1280, mains: int = 50) -> Source:
    """`name` is "picamera", "auto", a webcam's number or device, a video file or a folder. `load` opens a picture."""
    if name == "picamera":
        return PiCamera(width, mains)
    if name == "auto":
        return _any_camera(width, mains)
    if is_live(name):
        return Webcam(min(int(name), 999) if name.isdecimal() else name, (width, width * 3 // 4))
    path = Path(name)
    try:
        if path.is_dir():
            return Folder(path, load)
        if not path.is_file():
            raise CameraError(
                f"{name}: no such file or folder; a camera is `picamera`, a webcam's number or its device",
                CameraFault.NO_SUCH_SOURCE,
            )
    except OSError as error:
        raise CameraError(f"{name}: {error.strerror}") from None
    return VideoFile(path)


def _any_camera(width: int, mains: int) -> Source:
    try:
        return PiCamera(width, mains)
    except CameraError as error:
        # A Pi has many video devices that are no camera; only webcams are listed by id.
        webcams = sorted(Path("/dev/v4l/by-id").glob("*index0"))
        if error.fault is CameraFault.BUSY or (not webcams and error.fault is not CameraFault.NO_LIBRARY):
            raise
        return Webcam(str(webcams[0]) if webcams else 0, (width, width * 3 // 4))


class Paced:
    """A recording shown at the speed at which it was filmed."""

    def __init__(self, open_recording: Callable[[], Source]) -> None:
        self._source, self._started = open_recording(), time.monotonic()

    def read(self) -> Frame | None:
        frame = self._source.read()
        if frame:
            time.sleep(min(1, max(0, self._started + frame.t - time.monotonic())))
        return frame

    def settle(self) -> None:
        self._source.settle()

    def close(self) -> None:
        self._source.close()
