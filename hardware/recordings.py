"""Frames from a video file or a folder."""

import os
import re
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import cv2
from numpy.typing import NDArray

from hardware.source import CameraError, Frame

FRAME_RATE = 15.0  # of a folder, and of a video that does not say
SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff")
MOST_PIXELS = 36_000_000  # in a video's frame, so 8K fits
TEXT_CODECS = (b"ansi", b"bint", b"xbin", b"idf\0")  # FFmpeg will show a text file as a film of a terminal
LOOK_AHEAD = 100  # frames tried after one that fails, to tell damage from the end
TS_PACKETS = ((0, 188), (4, 192))  # where the sync byte is, and the length: as broadcast, and from a camcorder
_OPTIONS = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
Loader = Callable[[Path], NDArray[Any]]


def _capture(path: Path) -> Any:
    """FFmpeg alone: Debian's OpenCV would go on to try the name as a GStreamer pipeline, and complain aloud."""
    return cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)


def _check_size(path: Path, width: float, height: float) -> None:
    if width * height > MOST_PIXELS:
        raise CameraError(
            f"{path}: {width:.0f}x{height:.0f} is over a video's limit of {MOST_PIXELS // 10**6} megapixels"
        )


def _stated_size(path: Path) -> tuple[float, float]:
    """From the container alone. Opening a video in earnest decodes a frame, which may be what there is no room for."""
    before, os.environ[_OPTIONS] = os.environ.get(_OPTIONS, ""), "codec_whitelist;none"
    try:
        capture = _capture(path)
    finally:
        os.environ[_OPTIONS] = before
    size = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    capture.release()
    return size


def _matroska_end(file: BinaryIO, size: int) -> int:
    """Where its segment ends. One that was written as it was filmed has no length, so its last element says."""
    end = 0
    while end < size:
        file.seek(end)
        head = file.read(16).ljust(17, b"\x80")
        name = 9 - head[0].bit_length()  # the leading zeros of a name, or of a length, give its own length
        digits = 9 - head[name].bit_length()
        if name > 4 or digits > 8:  # a trailer, or damage
            return end
        unknown = 2 ** (7 * digits) - 1
        length = int.from_bytes(head[name : name + digits]) & unknown
        end += name + digits + (0 if length == unknown else length)
        if head[:4] == b"\x18\x53\x80\x67" and length != unknown:
            break
    return end


def _cut_short(path: Path) -> bool:
    """Whether an MP4, AVI, Matroska or MPEG-TS file is shorter than it says it is, or ends within a packet.

    FFmpeg ends such a film as it ends a whole one, and its count of frames is too high for any trimmed film as well.
    """
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(1024)
        if start[:4] == b"RIFF":
            return size < 8 + int.from_bytes(start[4:8], "little") < 2**32 - 1
        if start[:4] == b"\x1a\x45\xdf\xa3":
            return _matroska_end(file, size) > size
        for first, packet in TS_PACKETS:
            if set(start[first::packet]) == {0x47}:
                return size % packet > 0
        end = 0
        while start[4:8] == b"ftyp" and end + 16 <= size:
            file.seek(end)
            length, kind, long_length = struct.unpack(">I4sQ", file.read(16))
            length = long_length if length == 1 else length
            if length < 8 or not kind.isalnum():  # it runs to the end, or is a phone's own trailer
                return False
            end += length
        return end > size


class VideoFile:
    def __init__(self, path: Path) -> None:
        _check_size(path, *_stated_size(path))
        self._path, self._capture, self._count = path, _capture(path), 0
        codec = (int(self._capture.get(cv2.CAP_PROP_FOURCC)) % 2**32).to_bytes(4, "little")
        if not self._capture.isOpened() or codec in TEXT_CODECS:
            raise CameraError(
                f"{path}: " + ("the video is cut short" if _cut_short(path) else "not a video that can be read")
            )
        _check_size(path, self._capture.get(cv2.CAP_PROP_FRAME_WIDTH), self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._step, self._t = 1 / (rate if 0 < rate <= 1000 else FRAME_RATE), 0.0

    def read(self) -> Frame | None:
        ok, image = self._capture.read()
        if not ok:
            self._check_end()
            return None
        # Phones film at a variable rate. A bare stream has no stamps, and OpenCV 4.6 gives a film's last frames none.
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        self._t = stamp if stamp > self._t else self._t + (self._step if self._count else 0)
        self._count += 1
        return Frame(image, self._t)

    def _check_end(self) -> None:
        if not self._count:
            raise CameraError(f"{self._path}: the video has no frame that can be read")
        if _cut_short(self._path):
            raise CameraError(f"{self._path}: the video is cut short after {self._t:.1f} s")
        if any(self._capture.grab() for _ in range(LOOK_AHEAD)):
            raise CameraError(f"{self._path}: the video is damaged after {self._t:.1f} s")

    def settle(self) -> None:
        """A recording's exposure is past changing."""

    def close(self) -> None:
        self._capture.release()


def _in_number_order(path: Path) -> list[str | int]:
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"([0-9]+)", path.name.lower()))]


class Folder:
    """Pictures in the order of their names, with 2 before 10. `frames` gives other files and times instead."""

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
