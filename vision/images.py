"""Opens stills, refusing what is missing or too large before any of it is decoded, and what is damaged after."""

import ctypes
import struct
import warnings
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image

from vision import crops
from vision.errors import BadImage
from vision.labels import Array

MOST_PIXELS = 100_000_000  # of a JPEG, which can be decoded at half size
LIMITS = {"PNG": 50_000_000, "BMP": 50_000_000, "TIFF": 50_000_000, "WEBP": 25_000_000}  # each takes under 500 MB
MOST_BYTES = 400_000_000
KEPT_PIXELS = 13_000_000  # more adds nothing to a reading
SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff")
FORMATS = ("JPEG", "PNG", "BMP", "WEBP", "TIFF")
# By EXIF orientation. ImageOps.exif_transpose would also write the tags back, and fails on some phones' odd ones.
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_NO_MEMORY = "there is not enough memory to open this picture"
_DECODER_BYTES = 12  # a pixel, at most, that a decoder needs for itself

Image.MAX_IMAGE_PIXELS = None  # the limit is ours, and names the size
warnings.filterwarnings("ignore", module=r"PIL\.")  # each failure gets one line, ours
with suppress(OSError, AttributeError):  # libtiff would print its own, and Pillow has no switch for that
    ctypes.CDLL(str(Image.core.__file__)).TIFFSetErrorHandler(None)


def load(path: Path) -> Array:
    """Upright 8-bit BGR, whatever the file's rotation, depth or channels."""
    try:
        if not path.is_file():
            raise BadImage(f"{path}: " + ("not a file" if path.exists() else "no such file"))
        if not 0 < (size := path.stat().st_size) <= MOST_BYTES:
            raise BadImage(f"{path}: the file is " + (f"over {MOST_BYTES // 10**6} MB" if size else "empty"))
        with path.open("rb") as file:
            image = _decode(path, file)
        area = image.shape[0] * image.shape[1]
        return crops.shrink(image, (KEPT_PIXELS / area) ** 0.5) if area > KEPT_PIXELS else image
    except OSError as error:
        raise BadImage(f"{path}: {error.strerror}") from None
    except (MemoryError, cv2.error):
        raise BadImage(f"{path}: {_NO_MEMORY}") from None


def _decode(path: Path, file: BinaryIO) -> Array:
    pixels = 0
    try:
        with Image.open(file, formats=FORMATS) as picture:
            width, height = picture.size
            pixels, most = width * height, LIMITS.get(picture.format or "", MOST_PIXELS)
            if pixels > most:
                jpeg = f" (a JPEG may have {MOST_PIXELS // 10**6} megapixels)" if most < MOST_PIXELS else ""
                raise BadImage(f"{path}: {width}x{height} is over the limit of {most // 10**6} megapixels{jpeg}")
            if pixels > KEPT_PIXELS * 2:
                picture.draft(picture.mode, (width // 2, height // 2))
            picture.load()
            turn = _turn(picture)
            image = _halved(picture) if picture.width * picture.height > KEPT_PIXELS * 2 else _bgr(picture)
        return image if turn is None else np.array(Image.fromarray(image).transpose(turn))
    except BadImage:
        raise
    except Image.UnidentifiedImageError:
        file.seek(0)
        start = file.read(16)
        if not any(accept(start) for name in FORMATS if (accept := Image.OPEN[name][1])):
            raise BadImage(f"{path}: not a JPEG, PNG, BMP, WebP or TIFF image") from None
    except (OSError, SyntaxError, ValueError, EOFError, struct.error):
        # A decoder that runs out of memory only says that it failed, and WebP's does so before it gives the size.
        if not _room_for(pixels or MOST_PIXELS):
            raise BadImage(f"{path}: {_NO_MEMORY}" + ("" if pixels else ", unless it is damaged")) from None
    raise BadImage(f"{path}: the image is truncated or damaged")


def _room_for(pixels: int) -> bool:
    with suppress(MemoryError):
        return np.empty(pixels * _DECODER_BYTES, np.uint8).size > 0
    return False


def _turn(picture: Image.Image) -> Image.Transpose | None:
    """A TIFF is turned as it loads, and damaged tags are no reason to refuse sound pixels."""
    with suppress(SyntaxError, ValueError, TypeError, struct.error):
        return None if picture.format == "TIFF" else _UPRIGHT.get(picture.getexif().get(0x112, 1))
    return None


def _halved(picture: Image.Image) -> Array:
    """A band at a time, since each conversion of the whole would take as much memory again."""
    width, height = picture.width // 2 * 2, picture.height // 2 * 2
    bands = (_bgr(picture.crop((0, top, width, min(top + 256, height)))) for top in range(0, height, 256))
    return np.vstack([cv2.resize(band, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for band in bands])


def _bgr(picture: Image.Image) -> Array:
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
        return cv2.cvtColor((np.asarray(picture) >> 8).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    if not (picture.mode.endswith("A") or "transparency" in picture.info):
        return cv2.cvtColor(np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB")), cv2.COLOR_RGB2BGR)
    rgba = np.asarray(picture.convert("RGBA"))
    image = cv2.cvtColor(rgba, cv2.COLOR_RGBA2BGR)
    image[rgba[..., 3] < 32] = 128  # hides whatever colour lies under transparent pixels
    return image


def encode(image: Array, suffix: str = ".jpg", quality: int = 85) -> bytes:
    return cv2.imencode(suffix, image, [cv2.IMWRITE_JPEG_QUALITY, quality] if suffix == ".jpg" else [])[1].tobytes()


def decode(data: bytes) -> Array | None:
    """A picture that `encode` made, or None if it is damaged."""
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) if data else None
