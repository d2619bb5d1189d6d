"""Cutting patches out of pictures and packing them for a network."""

import cv2
import numpy as np

from vision.labels import Array


def turning(turn: float) -> Array:
    cos, sin = np.cos(turn), np.sin(turn)
    return np.array([[cos, sin], [-sin, cos]])


def cut(
    image: Array, x: float, y: float, zoom: float, shape: tuple[int, int], turn: float = 0, stretch: Array | None = None
) -> tuple[Array, Array]:
    """A patch of `shape` (width, height) about (x, y), and the transform from the image to it.

    Something turned clockwise by `turn` radians comes out upright. `stretch` is a further 2x2 distortion.
    """
    linear = turning(turn) * zoom
    if stretch is not None:
        linear = stretch @ linear
    place = np.empty((2, 3))
    place[:, :2] = linear
    place[:, 2] = np.array([shape[0] - 1, shape[1] - 1]) / 2 - linear @ (x, y)
    local = place
    if zoom < 0.7:  # warping alone would alias, so shrink the neighbourhood first
        reach = np.hypot(*shape) / zoom * 0.6
        left, top = (int(np.clip(v - reach, 0, n - 1)) for v, n in zip((x, y), image.shape[1::-1], strict=True))
        part = image[top : max(int(y + reach), top) + 1, left : max(int(x + reach), left) + 1]
        image = shrink(part, min(1, zoom * 1.15))
        kx, ky = part.shape[1] / image.shape[1], part.shape[0] / image.shape[0]
        local = place @ np.array([[kx, 0, left + (kx - 1) / 2], [0, ky, top + (ky - 1) / 2], [0, 0, 1]])
    return cv2.warpAffine(image, local, shape, borderMode=cv2.BORDER_REPLICATE), place


def flattening(normal: Array, share: float = 0.75) -> Array:
    """The stretch that undoes a `share` of the foreshortening of a face, given the x and y of its normal."""
    lean = float(normal @ normal) + 1e-9
    return np.eye(2) + np.outer(normal, normal) / lean * (max(1 - lean, 0.2) ** (-share / 2) - 1)


def shrink(image: Array, zoom: float) -> Array:
    """Resizes without aliasing. Exact halvings are several times quicker than OpenCV's general area filter."""
    size = max(1, round(image.shape[1] * zoom)), max(1, round(image.shape[0] * zoom))
    while image.shape[1] >= size[0] * 1.7 and image.shape[0] >= size[1] * 1.7:
        image = cv2.resize(image, (max(size[0], image.shape[1] // 2), max(size[1], image.shape[0] // 2)))
    return cv2.resize(image, size)


def pack(patches: list[Array]) -> Array:
    """Patches as one NCHW batch, each brought to zero mean and about unit spread, so that exposure does not matter."""
    batch = np.empty((len(patches), *patches[0].shape), np.float32)
    for out, patch in zip(batch, patches, strict=True):
        means, spreads = cv2.meanStdDev(patch)
        spread = float(np.sqrt((spreads**2).mean() + 0.25 * means.var())) + 3
        np.multiply(patch, np.float32(1 / spread), out=out)
        out -= np.float32(means.mean() / spread)
    return batch.transpose(0, 3, 1, 2)


def pack_scenes(scenes: list[Array]) -> Array:
    """Whole pictures as one NCHW batch. The square root lifts what lies in shadow."""
    return np.stack([cv2.LUT(scene, _LIFT) for scene in scenes]).transpose(0, 3, 1, 2)


_LIFT = (np.sqrt((np.arange(256) + 4) / 259) * 5 - 3).astype(np.float32)
