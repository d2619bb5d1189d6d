"""Frames from a video file or a folder."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
from numpy.typing import NDArray

from hardware.source import CameraError, Frame

FRAME_RATE = 15.0  # of a folder, and of a video that does not say
SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff")
Loader = Callable[[Path], NDArray[Any]]


class VideoFile:
    live = False

    def __init__(self, path: Path) -> None:
        # FFmpeg alone: Debian's OpenCV would go on to try the name as a GStreamer pipeline, and complain aloud.
        self._path, self._capture, self._count = path, cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG), 0
        if not self._capture.isOpened():
            raise CameraError(f"{path}: not a video that can be read")
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._step, self._t = 1 / (rate if 0 < rate <= 1000 else FRAME_RATE), 0.0

    def read(self) -> Frame | None:
        ok, image = self._capture.read()
        if not ok and not self._count:
            raise CameraError(f"{self._path}: the video has no frame that can be read")
        # Phones film at a variable rate. A bare stream has no stamps, and OpenCV 4.6 gives a film's last frames none.
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        self._t = stamp if stamp > self._t else self._t + self._step * bool(self._count)
        self._count += 1
        return Frame(image, self._t) if ok else None

    def settle(self) -> None:
        """A recording's exposure is past changing."""

    def close(self) -> None:
        self._capture.release()


def _in_number_order(path: Path) -> list[str | int]:
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"([0-9]+)", path.name.lower()))]


class Folder:
    """Pictures in the order of their names, with 2 before 10. `frames` gives other files and times instead."""

    live = False

    def __init__(self, path: Path, load: Loader, frames: list[tuple[str, float]] | None = None) -> None:
        if frames is None:
            files = [p for p in path.iterdir() if p.suffix.lower() in SUFFIXES and not p.name.startswith(".")]
            frames = [
                (file.name, number / FRAME_RATE) for number, file in enumerate(sorted(files, key=_in_number_order))
            ]
        if not frames:
            raise CameraError(f"{path}: the folder holds no pictures")
        self._frames = (Frame(load(path / name), t) for name, t in frames)

    def read(self) -> Frame | None:
        return next(self._frames, None)

    def settle(self) -> None:
        """A recording's exposure is past changing."""

    def close(self) -> None:
        self._frames.close()
