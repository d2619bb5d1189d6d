"""Colours, table tops and the stuff that dice are made of. Images are BGR floats from 0 to 1."""

import colorsys

import cv2
import numpy as np
from numpy.random import Generator

from vision.labels import Array


def hsv(hue: float, saturation: float, value: float) -> Array:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)


def colour(rng: Generator) -> Array:
    pick = rng.random()
    if pick < 0.2:
        return hsv(rng.normal(0.12, 0.1), rng.uniform(0, 0.18), rng.uniform(0.75, 1))
    if pick < 0.33:
        return hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.02, 0.2))
    if pick < 0.4:
        return hsv(rng.random(), rng.uniform(0, 0.15), rng.uniform(0.2, 0.75))
    return hsv(rng.random(), rng.uniform(0.1, 1) ** 0.5, rng.uniform(0.25, 1))


def brightness(bgr: Array) -> float:
    return float(bgr[0] * 0.114 + bgr[1] * 0.587 + bgr[2] * 0.299)


def noise(rng: Generator, shape: tuple[int, int], across: int, down: int = 0) -> Array:
    """Smooth noise with about this many bumps each way."""
    coarse = rng.standard_normal((down or across, across), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def blend(a: Array, b: Array, share: Array) -> Array:
    """Two colours mixed by a one-channel image."""
    return cv2.transform(np.clip(share, 0, 1).astype(np.float32), np.stack([b - a, a], 1).astype(np.float32))


def material(rng: Generator, base: Array, plain: float) -> Array:
    """Plain, marbled, pearl, speckled or wooden stock for a die."""
    shape, pick = (96, 96), rng.random()
    other = colour(rng) if rng.random() < 0.35 else np.clip(base * rng.uniform(0.3, 1.7) + rng.uniform(0, 0.2), 0, 1)
    if rng.random() < plain:
        share = 0.04 + 0.02 * noise(rng, shape, 6)
    elif pick < 0.12:  # two plastics poured together
        other, share = colour(rng), 0.5 + noise(rng, shape, 3) * rng.uniform(0.5, 4)
    elif pick < 0.6:
        swirl = noise(rng, shape, int(rng.integers(3, 9))) + 0.3 * noise(rng, shape, 18)
        share = (0.5 + 0.5 * np.sin(swirl * rng.uniform(1, 4))) * rng.uniform(0.3, 1)
    elif pick < 0.85:
        share = (noise(rng, shape, int(rng.integers(25, 80))) - rng.uniform(0.1, 1.5)) * rng.uniform(0.2, 1.3)
    else:
        share = 0.3 + 0.2 * noise(rng, shape, 3, 40)
    return blend(base, other, share)


def period_stock(rng: Generator) -> tuple[Array, bool]:
    """Bone, wood or metal, and whether it shines."""
    shape, pick = (96, 96), rng.random()
    stains = 0.25 + 0.22 * noise(rng, shape, 5) + 0.15 * noise(rng, shape, 4, int(rng.integers(20, 70)))
    if pick < 0.45:
        base = hsv(rng.normal(0.11, 0.015), rng.uniform(0.1, 0.5), rng.uniform(0.7, 0.98))
    elif pick < 0.75:
        base = hsv(rng.normal(0.075, 0.02), rng.uniform(0.35, 0.8), rng.uniform(0.3, 0.9))
        stains += 0.3 * np.sin(np.arange(96) * rng.uniform(0.3, 1.2) + 2 * noise(rng, shape, 4))
    else:
        base = hsv(rng.normal(0.1, 0.03), rng.choice([0.05, 0.6]), rng.uniform(0.4, 0.85))
        stains += 0.2 * noise(rng, shape, 40)
    return blend(base, base * (0.6, 0.72, 0.8) * rng.uniform(0.7, 1.1), stains), pick > 0.75


def table_top(rng: Generator, shape: tuple[int, int], like: Array | None = None) -> Array:
    """Wood, felt, paper, stone or patterned cloth; or a plain surface in a colour `like` this."""
    base, pick, big = colour(rng), rng.random(), (int(max(shape) * 1.45),) * 2
    if like is not None:
        base, pick = np.clip(like * rng.uniform(0.8, 1.15), 0, 1), pick * 0.4
    other = np.clip(base * rng.uniform(0.4, 1.5) + rng.uniform(0, 0.1), 0, 1)
    if pick < 0.3:
        return blend(base, other, 0.3 + 0.08 * noise(rng, shape, 4))
    if pick < 0.52:
        fine = noise(rng, shape, int(max(shape) / rng.uniform(1.2, 6)))
        return blend(base, other, 0.5 + fine * rng.uniform(0.05, 0.5) + 0.15 * noise(rng, shape, 8))
    if pick < 0.8:
        base = hsv(rng.normal(0.075, 0.025), rng.uniform(0.15, 0.8), rng.uniform(0.25, 0.95))
        other = base * np.float32(rng.uniform(0.2, 0.8))
        share = 0.4 + 0.2 * noise(rng, big, 3, int(rng.integers(8, 40)))
        share += rng.uniform(0.03, 0.3) * noise(rng, big, int(rng.integers(4, 30)), big[0] // 2)
    elif pick < 0.85:  # a bold print
        other = colour(rng)
        share = 5 * noise(rng, big, int(rng.integers(6, 30)), int(rng.integers(6, 60))) * (noise(rng, big, 7) > -0.3)
    elif pick < 0.89:
        share = 0.5 + 0.5 * np.sin(3 * noise(rng, big, int(rng.integers(4, 14))) + noise(rng, big, 40))
    elif pick < 0.95:  # stripes
        other, wave = colour(rng), np.arange(big[1], dtype=np.float32) * np.exp(rng.uniform(-1.8, 0.2))
        share = (np.sin(wave + noise(rng, big, 4) * rng.uniform(0, 2)) - rng.uniform(0, 0.7)) * 3
    else:
        other = colour(rng) if rng.random() < 0.5 else other
        tile = cv2.resize(
            rng.random((int(rng.integers(2, 7)),) * 2, np.float32).round(),
            (int(rng.integers(5, 60)),) * 2,
            interpolation=int(rng.integers(0, 3)),
        )
        share = np.tile(tile, (big[0] // len(tile) + 1,) * 2)[: big[0], : big[0]]
    turn = cv2.getRotationMatrix2D((big[0] / 2, big[0] / 2), rng.uniform(0, 180), 1)
    turn[:, 2] -= (big[0] - shape[1]) / 2, (big[0] - shape[0]) / 2
    return blend(base, other, cv2.warpAffine(share, turn, shape[::-1]))


def photo_patch(rng: Generator, photos: list[Array], shape: tuple[int, int]) -> Array:
    """A piece of a real photo, turned, scaled and perhaps recoloured."""
    photo = photos[rng.integers(len(photos))]
    x, y = rng.uniform(0, photo.shape[1]), rng.uniform(0, photo.shape[0])
    place = cv2.getRotationMatrix2D((x, y), rng.uniform(0, 360), np.exp(rng.uniform(-0.7, 0.7)))
    place[:, 2] += shape[1] / 2 - x, shape[0] / 2 - y
    patch = cv2.warpAffine(photo, place, shape[::-1], borderMode=cv2.BORDER_REFLECT)
    mix = np.eye(3)[rng.permutation(3) if rng.random() < 0.3 else np.arange(3)]
    return cv2.transform(patch.astype(np.float32), mix / 255)
