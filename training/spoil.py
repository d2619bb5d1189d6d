"""Ways in which a poor camera, or one badly set up, spoils a finished photo."""

from collections.abc import Callable

import cv2
import numpy as np

from training.render.camera import candlelit
from vision import crops
from vision.labels import Array


def _compressed(image: Array) -> Array:
    return np.asarray(cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 10])[1], cv2.IMREAD_COLOR))


SPOILERS: dict[str, Callable[[Array], Array]] = {
    "mirrored": lambda image: cv2.flip(image, 1),
    "blurred": lambda image: cv2.GaussianBlur(image, (0, 0), max(image.shape) / 300),
    "shrunk": lambda image: crops.shrink(image, 0.35),
    "over-exposed": lambda image: cv2.convertScaleAbs(image, alpha=2.2),
    "compressed": _compressed,
    "candlelit": lambda image: candlelit(np.random.default_rng(0), image),
}
