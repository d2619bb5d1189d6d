"""Opens stills, refusing what is missing, damaged or too large before any of it is decoded."""

import os
import re
import struct
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import cv2
import numpy as np

from vision import crops
from vision.errors import BadImage
from vision.labels import Array

MOST_PIXELS = 100_000_000
MOST_BYTES = 400_000_000
KEPT_PIXELS = 13_000_000  # more adds nothing to a reading
SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff")
_DAMAGE = ("premature end", "corrupt jpeg data: bad")


def load(path: Path) -> Array:
    """Upright 8-bit BGR, whatever the file's rotation, depth or channels."""
    try:
        if not path.is_file():
            raise BadImage(f"{path}: " + ("not a file" if path.exists() else "no such file"))
        if path.stat().st_size > MOST_BYTES:
            raise BadImage(f"{path}: the file is over {MOST_BYTES // 10**6} MB")
        data = path.read_bytes()
    except OSError as error:
        raise BadImage(f"{path}: {error.strerror}") from None
    if not data:
        raise BadImage(f"{path}: the file is empty")
    try:
        size = _size(data)
    except (struct.error, IndexError, KeyError):
        raise BadImage(f"{path}: the image is truncated or damaged") from None
    if size is None:
        raise BadImage(f"{path}: not a JPEG, PNG, BMP, WebP or TIFF image")
    pixels = size[0] * size[1]
    if pixels > MOST_PIXELS:
        raise BadImage(f"{path}: {size[0]}x{size[1]} is over the limit of {MOST_PIXELS // 10**6} megapixels")
    image = _decode(data, pixels)
    if image is None:
        raise BadImage(f"{path}: the image is truncated or damaged")
    area = image.shape[0] * image.shape[1]
    return crops.shrink(image, (KEPT_PIXELS / area) ** 0.5) if area > KEPT_PIXELS else image


def encode(image: Array, suffix: str = ".jpg", quality: int = 85) -> bytes:
    return cv2.imencode(suffix, image, [cv2.IMWRITE_JPEG_QUALITY, quality] if suffix == ".jpg" else [])[1].tobytes()


def decode(data: bytes) -> Array | None:
    """A picture that `encode` made, or None if it is damaged."""
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) if data else None


def _decode(data: bytes, pixels: int) -> Array | None:
    raw, halve = np.frombuffer(data, np.uint8), data[:2] == b"\xff\xd8" and pixels > KEPT_PIXELS * 2
    with _codec_messages() as messages:
        try:
            image = cv2.imdecode(raw, cv2.IMREAD_REDUCED_COLOR_2 if halve else cv2.IMREAD_COLOR)
            # Only a plain decoding keeps alpha, and only a colour one applies the rotation.
            if image is not None and (data[:4] == b"RIFF" or (data[1:4] == b"PNG" and data[25] in (3, 4, 6))):
                image = _on_grey(image, cv2.imdecode(raw, cv2.IMREAD_UNCHANGED))
        except cv2.error:
            return None
        messages.seek(0)
        said = messages.read().decode(errors="replace").lower()
    return None if any(words in said for words in _DAMAGE) else image


def _on_grey(image: Array, plain: Array | None) -> Array:
    """Hides whatever colour lies under transparent pixels."""
    if plain is None or plain.dtype != np.uint8 or plain.shape[2:] != (4,) or not np.array_equal(plain[..., :3], image):
        return image
    image[plain[..., 3] < 32] = 128
    return image


@contextmanager
def _codec_messages() -> Iterator[IO[bytes]]:
    """The codecs report damage only by writing to standard error, so that is caught."""
    sys.stderr.flush()
    with tempfile.TemporaryFile() as caught:
        saved = os.dup(2)
        os.dup2(caught.fileno(), 2)
        try:
            yield caught
        finally:
            os.dup2(saved, 2)
            os.close(saved)


def _size(data: bytes) -> tuple[int, int] | None:
    """Width and height from the header, or None for an unknown format."""
    if data[:2] == b"\xff\xd8":
        return _jpeg_size(data)
    if data[:8] == b"\x89PNG\r\n\x1a\n":
        return struct.unpack_from(">II", data, 16)
    if data[:2] == b"BM" and data[14:18] in (b"\x28\0\0\0", b"\x38\0\0\0", b"\x6c\0\0\0", b"\x7c\0\0\0"):
        width, height = struct.unpack_from("<ii", data, 18)
        return width, abs(height)
    if data[:4] == b"RIFF" and data[8:12] == b"WEBP":
        return _webp_size(data)
    return _tiff_size(data) if data[:4] in (b"II*\0", b"MM\0*") else None


def _jpeg_size(data: bytes) -> tuple[int, int]:
    at, size = 2, None
    while marker := re.compile(rb"\xff[^\xff\0]").search(data, at):
        kind, at = data[marker.start() + 1], marker.end()
        if 0xC0 <= kind <= 0xCF and kind not in (0xC4, 0xC8, 0xCC):
            size = struct.unpack_from(">HH", data, at + 3)[::-1]
        # A decoder fills out a cut-off scan with grey and calls it a success, so the end marker is required.
        if kind == 0xDA and size and (size[0] * size[1] > MOST_PIXELS or data.find(b"\xff\xd9", at) > 0):
            return size[0], size[1]
        at += struct.unpack_from(">H", data, at)[0]
    raise IndexError


def _webp_size(data: bytes) -> tuple[int, int]:
    if data[12:16] == b"VP8X":
        return int.from_bytes(data[24:27], "little") + 1, int.from_bytes(data[27:30], "little") + 1
    if data[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack_from("<HH", data, 26)
    return width & 0x3FFF, height & 0x3FFF


def _tiff_size(data: bytes) -> tuple[int, int]:
    order = "<" if data[:2] == b"II" else ">"
    (start,) = struct.unpack_from(order + "I", data, 4)
    tags = {}
    for entry in range(struct.unpack_from(order + "H", data, start)[0]):
        tag, kind = struct.unpack_from(order + "HH", data, start + 2 + entry * 12)
        (tags[tag],) = struct.unpack_from(order + ("H" if kind == 3 else "I"), data, start + 10 + entry * 12)
    return tags[256], tags[257]
