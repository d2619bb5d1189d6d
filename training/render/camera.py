"""What light, lens and sensor do to a scene."""

import cv2
import numpy as np
from numpy.random import Generator

from training.render import textures
from vision.labels import Array


def photograph(rng: Generator, scene: Array, softest: float) -> Array:
    """A float scene as bytes from a random camera. `softest` is the worst blur, in pixels."""
    shape = scene.shape[0], scene.shape[1]
    light = 1 + textures.noise(rng, shape, 2) * rng.uniform(0, 0.18)
    if rng.random() < 0.2:
        edge = textures.noise(rng, shape, int(rng.integers(2, 5))) * np.exp(rng.uniform(0.5, 3))
        light *= 1 - np.clip(edge, 0, 1) * rng.uniform(0.15, 0.65)
    image = scene * cv2.cvtColor(light, cv2.COLOR_GRAY2BGR)
    if rng.random() < 0.12:
        sheen = np.clip(textures.noise(rng, shape, 4) - 0.4, 0, 1) * rng.uniform(0.1, 0.6)
        image += (1 - image) * cv2.cvtColor(sheen.astype(np.float32), cv2.COLOR_GRAY2BGR)
    blur = softest * rng.random() ** 1.6
    if blur > 0.35:
        image = cv2.GaussianBlur(image, (0, 0), blur, sigmaY=blur * rng.uniform(0.6, 1.2))
    if rng.random() < 0.3:
        amount = rng.uniform(0.3, 1.5)
        image = cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), 1 + blur), -amount, 0)
    cast = np.exp(rng.normal(0, 0.07, 3))
    if rng.random() < 0.18:
        cast *= np.array([0.4, 0.72, 1]) ** rng.uniform(0.3, 1)
    saturation = 0.0 if rng.random() < 0.06 else np.exp(rng.normal(0, 0.25))
    gain = np.exp(rng.uniform(-1.5, -0.3) if rng.random() < 0.2 else rng.normal(-0.05, 0.2))
    lift, hiss = rng.uniform(-20, 25) * gain, np.exp(rng.uniform(-0.5, 2))
    if rng.random() < 0.1:  # a cheap webcam: burnt highlights, crushed blacks and blotches of colour
        saturation, gain, lift, hiss = (
            rng.uniform(1.2, 2.2),
            rng.uniform(1.2, 2),
            -rng.uniform(10, 70),
            rng.uniform(4, 14),
        )
    grey = np.tile([0.114, 0.587, 0.299], (3, 1))
    mix = (grey + saturation * (np.eye(3) - grey)) @ np.diag(cast) * gain * 255
    image = cv2.transform(image, np.hstack([mix, np.full((3, 1), lift)]))
    coarse = 1 + (blur + 1) * rng.random()
    grain = rng.standard_normal(
        (int(shape[0] / coarse), int(shape[1] / coarse), 3 if rng.random() < 0.5 else 1), np.float32
    )
    image += cv2.resize(grain * float(hiss), shape[::-1]).reshape(*shape, -1)
    curve = ((np.arange(256) / 255) ** np.exp(rng.normal(0, 0.2)) * 255).astype(np.uint8)
    return cv2.LUT(cv2.convertScaleAbs(cv2.max(image, 0 * image)), curve)


def candlelit(rng: Generator, photo: Array, grain: float = 1) -> Array:
    """A finished photo darkened to a third, warmed and made noisy. Shrinking a photo would lessen its `grain`."""
    dim = photo * np.array([0.45, 0.75, 1], np.float32) * 0.35
    noise = rng.standard_normal(dim.shape, np.float32) * np.sqrt(4 + 0.25 * dim) * grain
    return np.clip(dim + noise, 0, 255).astype(np.uint8)
